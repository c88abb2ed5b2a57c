//! What a reader says about how it has understood a file.

use std::sync::Arc;

use parking_lot::Mutex;

/// A file that needs more has too many kinds of line to describe.
const MAX_NOTES: usize = 20;

/// A sentence about what a reader took some part of a file to mean.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The sentence.
    pub text: String,
    /// The number of games that it is about, or 0 if it is about the whole file.
    pub games: u64,
}

/// The notes of one file, which all the parts of its reader share.
#[derive(Clone, Default)]
pub(super) struct Notes(Arc<Mutex<Vec<Note>>>);

impl Notes {
    pub(super) fn about_file(&self, text: &str) {
        self.add(text, 0);
    }

    pub(super) fn about_game(&self, text: &str) {
        self.add(text, 1);
    }

    pub(super) fn all(&self) -> Vec<Note> {
        self.0.lock().clone()
    }

    fn add(&self, text: &str, games: u64) {
        let mut notes = self.0.lock();
        match notes.iter().position(|note| note.text == text) {
            Some(place) => notes[place].games += games,
            None if notes.len() < MAX_NOTES => notes.push(Note { text: text.to_owned(), games }),
            None => {}
        }
    }
}
