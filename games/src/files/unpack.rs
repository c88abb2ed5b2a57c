//! Looking at the start of a stream, and undoing its compression.

use std::io::{self, Cursor, Read};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;

/// A format is told from this much.
pub(super) const HEAD_BYTES: u64 = 64 << 10;
/// This is four times what `xz -9` needs.
const XZ_MEMORY_KIB: u32 = 256 << 10;
const TAR_MAGIC_OFFSET: usize = 257;

pub(super) type Input<'r> = Box<dyn Read + Send + 'r>;

/// A file that holds other files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Archive {
    Zip,
    Tar,
}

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

/// `input` without any gzip, bzip2, xz or Zstandard compression, and the archive that it then is.
pub fn decompress(input: Input) -> io::Result<(Input, Option<Archive>)> {
    let (head, input) = peek(input)?;
    let input: Input = match head[..] {
        [0x1f, 0x8b, 8, ..] => Box::new(MultiGzDecoder::new(input)),
        // The second is a frame to skip, with which pzstd begins.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(zstd::Decoder::new(input)?)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(MultiBzDecoder::new(input)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            Box::new(XzReader::new_mem_limit(io::BufReader::new(input), true, XZ_MEMORY_KIB))
        }
        _ => return Ok((input, Archive::of(&head))),
    };
    let (head, input) = peek(input)?;
    Ok((input, Archive::of(&head)))
}

impl Archive {
    /// The archive that starts with `head`.
    pub fn of(head: &[u8]) -> Option<Self> {
        let tar_magic = head.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
        match (head, tar_magic) {
            ([b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..], _) => Some(Self::Zip),
            (_, [b'u', b's', b't', b'a', b'r', 0, ..]) => Some(Self::Tar),
            (_, [b'u', b's', b't', b'a', b'r', b' ', b' ', 0, ..]) => Some(Self::Tar),
            _ => None,
        }
    }
}

struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
