//! Looking at the start of a stream, and undoing its compression.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

/// A format is told from this much.
const HEAD_BYTES: u64 = 64 << 10;

pub(super) type Input<'r> = Box<dyn Read + Send + 'r>;

/// The start of `input`, and all of it. An error after the first bytes waits for its turn.
pub(super) fn peek(mut input: Input) -> io::Result<(Vec<u8>, Input)> {
    let mut head = Vec::new();
    let rest: Input = match input.by_ref().take(HEAD_BYTES).read_to_end(&mut head) {
        Ok(_) => input,
        Err(error) if head.is_empty() => return Err(error),
        Err(error) => Box::new(Failing(Some(error))),
    };
    Ok((head.clone(), Box::new(Cursor::new(head).chain(rest))))
}

pub(super) fn unpacked(input: Input) -> io::Result<Input> {
    let (head, input) = peek(input)?;
    let packed_with = |program| {
        let reason = format!("it is packed with {program}; unpack it, or use gzip or zstd");
        Err(io::Error::other(reason))
    };
    match head[..] {
        [0x1f, 0x8b, 8, ..] => Ok(Box::new(MultiGzDecoder::new(input))),
        // The second is a frame to skip, with which pzstd begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Ok(Box::new(zstd::Decoder::new(input)?))
        }
        [b'P', b'K', 3, 4, ..] => packed_with("zip"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => packed_with("bzip2"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => packed_with("xz"),
        [b'7', b'z', 0xbc, 0xaf, ..] => packed_with("7-Zip"),
        _ => Ok(input),
    }
}

struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
