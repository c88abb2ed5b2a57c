//! Stockfish's binpack. A file is a series of blocks: `BINP`, a length, and chains. A chain is one
//! whole entry (its `stem`), a count, and that many moves with their scores (its `movetext`).

mod bits;
mod movetext;
mod stem;

use std::io::{self, Read};

use self::bits::{BitReader, BitWriter};
use super::chain::{Numbered, TrainingEntry};
use super::skipped::Skipped;
use super::unpack::Input;

const MAGIC: &[u8; 4] = b"BINP";
/// A block is closed once it has this many bytes.
const BLOCK_BYTES: usize = 1 << 20;
/// Stockfish reads no larger block.
const MAX_BLOCK_BYTES: u32 = 100 << 20;

pub(super) fn begins(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

/// The entries of a file. After a fault it goes on with the next block.
pub(super) fn entries(input: Input<'_>) -> impl Iterator<Item = Numbered> + Send {
    let mut open = Some(input);
    let mut block = Block::default();
    let mut number = 0;
    std::iter::from_fn(move || {
        number += 1;
        while block.has_ended() {
            match read_block(open.as_mut()?) {
                Ok(bytes) => block = Block { bits: BitReader::new(bytes?), ..Block::default() },
                Err(error) => {
                    open = None;
                    return Some(Err(Skipped::cut_short(number, &error)));
                }
            }
        }
        Some(block.next().map(|entry| (number, entry)).map_err(|reason| {
            block = Block::default();
            Skipped { line: number, reason: format!("{reason}, so the rest of its block is lost") }
        }))
    })
}

/// A block that is cut short gives what there is of it.
fn read_block(input: &mut Input) -> io::Result<Option<Vec<u8>>> {
    let mut header = Vec::new();
    input.take(8).read_to_end(&mut header)?;
    let length = match header.strip_prefix(MAGIC).and_then(|length| length.try_into().ok()) {
        Some(length) => u32::from_le_bytes(length),
        None if header.is_empty() => return Ok(None),
        None => return Err(io::Error::other("a block does not start with BINP")),
    };
    if length > MAX_BLOCK_BYTES {
        return Err(io::Error::other("a block is over 100 MiB long"));
    }
    let mut bytes = Vec::new();
    if input.take(length.into()).read_to_end(&mut bytes)? < length as usize {
        // This byte can start no chain, so the cut is reported even if it falls between two.
        bytes.push(0xff);
    }
    Ok(Some(bytes))
}

#[derive(Default)]
struct Block {
    bits: BitReader,
    /// The last entry, while its chain has more.
    last: Option<TrainingEntry>,
    moves_left: u16,
}

impl Block {
    fn has_ended(&self) -> bool {
        self.moves_left == 0 && self.bits.is_empty()
    }

    fn next(&mut self) -> Result<TrainingEntry, String> {
        let entry = match self.last.take() {
            Some(last) => {
                self.moves_left -= 1;
                movetext::read(&mut self.bits, &last)?
            }
            None => {
                let entry = stem::read(&self.bits.bytes()?)?;
                self.moves_left = u16::from_be_bytes(self.bits.bytes()?);
                entry
            }
        };
        match self.moves_left {
            0 => self.bits.skip_to_byte(),
            _ => self.last = Some(entry.clone()),
        }
        Ok(entry)
    }
}

/// Turns entries into the blocks of a binpack.
#[derive(Default)]
pub struct BinpackWriter {
    block: Vec<u8>,
}

impl BinpackWriter {
    /// Adds entries that follow each other in one game, and gives a block if that has filled one.
    pub fn add(&mut self, game: &[TrainingEntry]) -> Option<Vec<u8>> {
        for chain in game.chunks(u16::MAX.into()) {
            self.block.extend(stem::write(&chain[0]));
            self.block.extend((chain.len() as u16 - 1).to_be_bytes());
            let mut bits = BitWriter::default();
            for (last, entry) in chain.iter().zip(&chain[1..]) {
                movetext::write(&mut bits, last, entry);
            }
            self.block.extend(bits.into_bytes());
        }
        (self.block.len() >= BLOCK_BYTES).then(|| self.finish())
    }

    /// The last block, which is empty if there is nothing for it.
    pub fn finish(&mut self) -> Vec<u8> {
        match std::mem::take(&mut self.block) {
            block if block.is_empty() => block,
            block => [MAGIC, &(block.len() as u32).to_le_bytes(), &block[..]].concat(),
        }
    }
}
