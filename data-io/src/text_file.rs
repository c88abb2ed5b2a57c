//! Reading a small text file whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use pawl_numbers::thousands;

/// Reads a file's text, whatever editor saved it. A file of more than `max_bytes` is refused.
pub fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        let why = format!("it is larger than the limit of {} bytes", thousands(max_bytes));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    Ok(pawl_games::text::decode(&bytes))
}
