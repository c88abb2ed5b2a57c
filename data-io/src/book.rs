//! Reading an opening book.

use std::path::Path;

use anyhow::{Context, ensure};
use pawl_games::chess::Chess;
use pawl_games::files::ReadOptions;
use pawl_games::{Book, GameKind, Opening, Purpose};
use pawl_numbers::thousands;
use pawl_proto::encode_book;
use tracing::{info, warn};

use crate::meter::Meter;
use crate::remarks::Remarks;
use crate::source::Source;

/// Reads the openings of a file of positions or games, and logs what was left out.
pub fn read_book(path: &Path) -> anyhow::Result<Book> {
    read(path).with_context(|| format!("cannot use the book {}", path.display()))
}

/// The same as the file that a test of the queue keeps, in which all the lines are the test's.
pub fn read_test_book(path: &Path) -> anyhow::Result<Vec<u8>> {
    Ok(encode_book(&read_book(path)?.all_for(Purpose::Rating, 0)))
}

fn read(path: &Path) -> anyhow::Result<Book> {
    let mut options = ReadOptions::default();
    options.positions_only = true;
    let meter = Meter::of(&[path.to_owned()])?;
    let mut source = Source::open(path, &meter, Some(GameKind::Chess), &options)?;
    let mut remarks = Remarks::default();
    let first = source.next(&mut remarks)?;
    let entries =
        first.into_iter().chain(std::iter::from_fn(|| source.next(&mut remarks).ok().flatten()));
    let mut read = 0;
    let book = Book::of::<Chess>(entries.inspect(|_| read += 1).map(Opening::from));
    if let Some(list) = remarks.skipped() {
        warn!("{list}");
    }
    ensure!(book.lines() > 0, "the game is over in every one of its positions");
    let left_out = match read - book.lines() {
        0 => String::new(),
        _ if book.lines() == Book::MAX_LINES => {
            format!(", a sample of its {}", thousands(read as u64))
        }
        count => {
            format!(", without {} that repeat another or end the game", thousands(count as u64))
        }
    };
    info!("Openings in {}: {}{left_out}", path.display(), thousands(book.lines() as u64));
    Ok(book)
}
