//! The books of the queue's tests, which are read when a job needs one.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use pawl_games::Book;
use pawl_proto::decode_book;
use tonic::{Code, Status};

use super::Service;
use crate::core::JobSpec;

/// The books that were used last are kept, up to this many lines in all.
const KEPT_LINES: usize = 4 * Book::MAX_LINES;

#[derive(Default)]
pub(super) struct Books(Mutex<VecDeque<(String, Arc<Book>)>>);

impl Service {
    /// The lock is held while a book is read, so that the jobs that want the same one read it once.
    pub(super) fn book(&self, id: &str) -> Result<Arc<Book>, Status> {
        let unusable =
            |why: String| Status::invalid_argument(format!("its book is unusable: {why}"));
        let mut recent = self.books.0.lock();
        let place = recent.iter().position(|(known, _)| known == id);
        let book = match place.and_then(|place| recent.remove(place)) {
            Some((_, book)) => book,
            None => {
                let bytes = self.read_file(id).map_err(|error| match error.code() {
                    Code::NotFound => unusable(error.message().to_owned()),
                    _ => error,
                })?;
                decode_book(&bytes).map_err(|why| unusable(why.to_string()))?.into()
            }
        };
        recent.push_front((id.to_owned(), Arc::clone(&book)));
        while recent.iter().map(|(_, book)| book.lines()).sum::<usize>() > KEPT_LINES {
            recent.pop_back();
        }
        Ok(book)
    }

    /// Gives `spec` the book of its test. If that is lost, the test ends and there is no job.
    pub(super) async fn with_book(&self, spec: JobSpec) -> Result<Option<JobSpec>, Status> {
        let Some((test, id)) = spec.needed_book() else { return Ok(Some(spec)) };
        let id = id.to_owned();
        match self.blocking(move |service| service.book(&id)).await {
            Ok(book) => Ok(Some(spec.with_book(book))),
            Err(lost) if lost.code() == Code::InvalidArgument => {
                self.core.ask(move |core| core.fail_test(test, lost.message())).await.map(|()| None)
            }
            Err(other) => Err(other),
        }
    }
}
