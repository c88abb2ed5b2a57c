//! A book as the file that a run keeps.

use pawl_games::{Book, Opening};
use prost::Message;

use crate::records::MalformedRecord;
use crate::v1;

const VERSION: u32 = 1;

/// The file for `book`.
pub fn encode_book(book: &Book) -> Vec<u8> {
    let [self_play, selection, verification, rating] =
        book.shares.each_ref().map(|share| share.iter().map(Into::into).collect());
    v1::Book { version: VERSION, self_play, selection, verification, rating }.encode_to_vec()
}

/// The book in a file that [`encode_book`] made.
pub fn decode_book(bytes: &[u8]) -> Result<Book, MalformedRecord> {
    let stored = v1::Book::decode(bytes).ok().filter(|book| book.version == VERSION);
    let v1::Book { self_play, selection, verification, rating, .. } =
        stored.ok_or(MalformedRecord("version"))?;
    let share =
        |lines: Vec<v1::Opening>| lines.iter().map(Opening::try_from).collect::<Result<_, _>>();
    Ok(Book {
        shares: [share(self_play)?, share(selection)?, share(verification)?, share(rating)?],
    })
}
