//! A batch as the words that travel to the GPU.

use pawl_alphabeta::Simd;
use pawl_nnue::Shape;
use rayon::prelude::*;

use crate::nnue::sequence::{Example, Group, LENGTH, Sequence};
use crate::target::Blend;

/// The words of an example, in this order.
pub(super) const WORDS: usize = 5;
/// Where its changes start. The pieces that have gone come first.
pub(super) const FIRST_GONE: usize = 0;
pub(super) const FIRST_COME: usize = 1;
pub(super) const END: usize = 2;
pub(super) const FLAGS: usize = 3;
/// The bits of a float.
pub(super) const TARGET: usize = 4;

/// A short sequence is filled up with examples that lack this flag.
pub(super) const IS_PRESENT: u32 = 1;
/// Its changes start from an empty board.
pub(super) const IS_FRESH: u32 = 2;
pub(super) const IS_BLACK_TO_MOVE: u32 = 4;
/// The output bucket stands above the flags.
pub(super) const BUCKET_SHIFT: u32 = 3;

/// A thread prepares this many sequences at a time.
const PART: usize = 512;

pub(super) struct Batch {
    /// Each sequence has [`LENGTH`] examples.
    pub(super) examples: Vec<i32>,
    /// White's input is in the low half of a word, and Black's in the high half.
    pub(super) changes: Vec<i32>,
}

impl Batch {
    pub(super) fn new(shape: &Shape, sequences: &[Sequence], blend: Blend) -> Self {
        let parts: Vec<_> =
            sequences.par_chunks(PART).map(|part| Self::of_part(shape, part, blend)).collect();
        let mut whole = Self {
            examples: Vec::with_capacity(sequences.len() * LENGTH * WORDS),
            changes: Vec::with_capacity(parts.iter().map(|part| part.changes.len()).sum()),
        };
        for mut part in parts {
            let offset = whole.changes.len() as i32;
            for example in part.examples.as_chunks_mut::<WORDS>().0 {
                example[FIRST_GONE..=END].iter_mut().for_each(|index| *index += offset);
            }
            whole.examples.extend(part.examples);
            whole.changes.extend(part.changes);
        }
        whole
    }

    /// The number of examples, with those that only fill up a sequence.
    pub(super) fn places(&self) -> usize {
        self.examples.len() / WORDS
    }

    fn of_part(shape: &Shape, sequences: &[Sequence], blend: Blend) -> Self {
        let mut group = Group::default();
        Simd::best().run(
            #[inline(always)]
            || group.refill(shape, sequences, blend),
        );
        let mut examples = vec![[[0; WORDS]; LENGTH]; sequences.len()];
        let mut rest = group.examples.iter();
        for (sequence, places) in sequences.iter().zip(&mut examples) {
            for (place, example) in places[..sequence.positions.len()].iter_mut().zip(&mut rest) {
                *place = words(example, &group);
            }
        }
        let changes = group.changes.iter().map(|change| {
            let [white, black] = change.inputs.map(i32::from);
            white | black << 16
        });
        Self { examples: examples.into_flattened().into_flattened(), changes: changes.collect() }
    }
}

fn words(example: &Example, group: &Group) -> [i32; WORDS] {
    let (first, end) = example.changes;
    let gone = group.changes[first..end].iter().take_while(|change| change.sign < 0.0).count();
    let flags = IS_PRESENT
        | (u32::from(example.fresh) * IS_FRESH)
        | (example.side_to_move as u32 * IS_BLACK_TO_MOVE)
        | (example.output_bucket as u32) << BUCKET_SHIFT;
    let mut words = [0; WORDS];
    words[FIRST_GONE] = first as i32;
    words[FIRST_COME] = (first + gone) as i32;
    words[END] = end as i32;
    words[FLAGS] = flags.cast_signed();
    words[TARGET] = example.target.to_bits().cast_signed();
    words
}
