//! Reading and writing files of games and positions.

mod books;
mod gib;
mod pgn;
mod positions;
mod round_trips;

use pawl_games::files::{Reader, Skipped};
use pawl_games::{Entry, Record};

fn read(file: impl AsRef<[u8]>) -> Vec<Result<Entry, Skipped>> {
    Reader::new(file.as_ref()).unwrap().collect()
}

fn entries(file: impl AsRef<[u8]>) -> Vec<Entry> {
    read(file).into_iter().map(Result::unwrap).collect()
}

fn game(file: impl AsRef<[u8]>) -> Record {
    match &entries(file)[..] {
        [Entry::Game(game)] => game.clone(),
        other => panic!("{other:?} is not one game"),
    }
}
