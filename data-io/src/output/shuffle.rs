//! Shuffling any number of records in a few megabytes of memory.
//!
//! Each record has a random key, and sorting by that shuffles them. They are dealt into temporary
//! files by the first bits of their keys. A file that is small enough is sorted in memory, and a
//! larger one is dealt again by the next bits.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

const KEY_BYTES: usize = 8;
pub(super) const PAYLOAD_BYTES: usize = 34;
const BITS_PER_DEAL: u32 = 6;
/// A file of up to this many records is sorted in memory.
const SORTED_AT_ONCE: u64 = 1 << 15;
const BUFFER_BYTES: usize = 16 << 10;

/// The key comes first, and is big-endian, so that records sort by it.
type Record = [u8; KEY_BYTES + PAYLOAD_BYTES];
type Take<'t> = &'t mut dyn FnMut(&[u8; PAYLOAD_BYTES]) -> anyhow::Result<()>;

pub(super) struct Shuffler {
    folder: PathBuf,
    /// How many bits all its keys start with alike.
    used_bits: u32,
    /// Each is made when it gets its first record.
    piles: Vec<Option<Pile>>,
    /// Whether only the first of the records that have one key is given back.
    drops_duplicates: bool,
}

struct Pile {
    file: BufWriter<File>,
    records: u64,
}

impl Shuffler {
    /// Its files are in `folder`. They have no names, so not even a killed process leaves them behind.
    pub(super) fn new(folder: &Path, drops_duplicates: bool) -> Self {
        let piles = (0..1 << BITS_PER_DEAL).map(|_| None).collect();
        Self { folder: folder.to_owned(), used_bits: 0, piles, drops_duplicates }
    }

    pub(super) fn add(&mut self, key: u64, payload: &[u8]) -> io::Result<()> {
        let pile = &mut self.piles[(key << self.used_bits >> (u64::BITS - BITS_PER_DEAL)) as usize];
        let pile = match pile {
            Some(pile) => pile,
            None => {
                let file = tempfile::tempfile_in(&self.folder)?;
                pile.insert(Pile { file: BufWriter::with_capacity(BUFFER_BYTES, file), records: 0 })
            }
        };
        pile.records += 1;
        pile.file.write_all(&key.to_be_bytes())?;
        pile.file.write_all(payload)
    }

    /// Passes every record to `take`, in the order of their keys.
    pub(super) fn finish(mut self, take: Take) -> anyhow::Result<()> {
        let used_bits = self.used_bits + BITS_PER_DEAL;
        for Pile { file, records } in std::mem::take(&mut self.piles).into_iter().flatten() {
            let mut file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.rewind()?;
            let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
            if used_bits >= u64::BITS && self.drops_duplicates {
                self.sort(file, 1, take)?;
            } else if used_bits >= u64::BITS || records <= SORTED_AT_ONCE {
                self.sort(file, records, take)?;
            } else {
                let mut next = Self { used_bits, ..Self::new(&self.folder, self.drops_duplicates) };
                for _ in 0..records {
                    let mut record: Record = [0; _];
                    file.read_exact(&mut record)?;
                    next.add(key(&record), payload(&record))?;
                }
                drop(file);
                next.finish(take)?;
            }
        }
        Ok(())
    }

    /// Passes on the first `count` records of `file`.
    fn sort(&self, mut file: impl Read, count: u64, take: Take) -> anyhow::Result<()> {
        let mut records: Vec<Record> = vec![[0; _]; count as usize];
        file.read_exact(records.as_flattened_mut())?;
        records.sort_by_key(key);
        if self.drops_duplicates {
            records.dedup_by_key(|record| key(record));
        }
        records.iter().try_for_each(|record| take(payload(record)))
    }
}

fn key(record: &Record) -> u64 {
    u64::from_be_bytes(*record.first_chunk().expect("it starts with its key"))
}

fn payload(record: &Record) -> &[u8; PAYLOAD_BYTES] {
    record.last_chunk().expect("it ends with its payload")
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;

    use super::*;

    fn shuffled(keys: impl Iterator<Item = u64>, drops_duplicates: bool) -> Vec<u32> {
        let folder = tempfile::tempdir().unwrap();
        let mut shuffler = Shuffler::new(folder.path(), drops_duplicates);
        for (number, key) in (0_u32..).zip(keys) {
            let mut payload = [0; PAYLOAD_BYTES];
            payload[..4].copy_from_slice(&number.to_le_bytes());
            shuffler.add(key, &payload).unwrap();
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        let mut numbers = Vec::new();
        let mut take = |payload: &[u8; PAYLOAD_BYTES]| {
            numbers.push(u32::from_le_bytes(*payload.first_chunk().unwrap()));
            Ok(())
        };
        shuffler.finish(&mut take).unwrap();
        numbers
    }

    #[test]
    fn a_pile_that_is_too_large_for_memory_comes_back_whole_and_in_the_order_of_its_keys() {
        let key = |number: u32| Rng::mix([number.into()]) >> BITS_PER_DEAL;
        let mut expected: Vec<u32> = (0..3 * SORTED_AT_ONCE as u32).collect();
        let found = shuffled(expected.iter().map(|&number| key(number)), false);
        expected.sort_by_key(|&number| key(number));
        assert_eq!(found, expected);
    }

    #[test]
    fn of_any_number_of_duplicates_the_first_is_kept() {
        let repeated = std::iter::repeat_n(7, 2 * SORTED_AT_ONCE as usize);
        assert_eq!(shuffled([9, 7, 8, 9].into_iter().chain(repeated), true), [1, 2, 0]);
    }
}
