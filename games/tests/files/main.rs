//! Reading and writing files of games and positions.

mod books;
mod dialects;
mod formats;
mod gib;
mod pgn;
mod positions;
mod round_trips;

use pawl_games::files::{ReadOptions, Reader, Skipped};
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

/// The entries and the notes of a file, when `adjust` has said how to read it; or why it is refused.
fn read_with(
    file: impl AsRef<[u8]>,
    adjust: impl FnOnce(&mut ReadOptions),
) -> Result<(Vec<Entry>, String), String> {
    let mut options = ReadOptions::default();
    adjust(&mut options);
    let mut reader =
        Reader::with_options(file.as_ref(), None, &options).map_err(|it| it.to_string())?;
    let entries = reader.by_ref().collect::<Result<_, _>>().map_err(|it| it.to_string())?;
    Ok((entries, reader.notes().into_iter().map(|note| note.text + "\n").collect()))
}
