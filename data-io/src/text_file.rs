//! Reading a small text file whole.

use std::io::{self, Read};
use std::path::Path;

use pawl_numbers::thousands;

use crate::members::members;
use crate::meter::Meter;

/// Reads a file's text, whatever editor saved it, and packed or not. A text of more than `max_bytes`
/// is refused, and so is an archive of several files.
pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    read_bytes(path, max_bytes).map(|bytes| pawl_games::text::decode(&bytes))
}

/// The same, for a format that has a code page of its own.
pub(crate) fn read_bytes(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut members = members(path, &Meter::default())?;
    let mut bytes = Vec::new();
    if let Some(member) = members.next()
        && member?.input.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes
    {
        let why = format!("it is larger than the limit of {} bytes", thousands(max_bytes));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    match members.next().transpose()? {
        Some(_) => {
            Err(io::Error::other("it is an archive of several files; unpack the one you mean"))
        }
        None => Ok(bytes),
    }
}
