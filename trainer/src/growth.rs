//! Which shapes of NNUE can be trained, which larger ones a run may grow into, and how much data
//! each of those needs.

use pawl_nnue::{KingBuckets, NetError, Shape};

/// A checkpoint has 12 bytes for each weight, and must fit in a file that the coordinator takes.
const MAX_WEIGHTS: usize = 9_000_000;

/// A size of net, and the positions from which it beats the one before at equal cost.
struct Size {
    positions: u64,
    width: usize,
    has_king_buckets: bool,
}

/// All sizes are mirrored, with eight output buckets. `docs/performance.md` says which have been
/// measured.
const SIZES: [Size; 4] = [
    Size { positions: 24_000_000, width: 256, has_king_buckets: false },
    Size { positions: 100_000_000, width: 384, has_king_buckets: false },
    Size { positions: 250_000_000, width: 512, has_king_buckets: false },
    Size { positions: 600_000_000, width: 512, has_king_buckets: true },
];
const OUTPUT_BUCKETS: usize = 8;
/// The corner, the middle of the back rank, the second rank, and the rest.
const KING_BUCKETS: [(u8, usize); 4] = [(0, 2), (1, 2), (2, 4), (3, 24)];

impl Size {
    /// `shape`, enlarged in each way in which it is smaller than this.
    fn applied_to(&self, shape: &Shape) -> Shape {
        let mut grown = shape.clone();
        grown.width = shape.width.max(self.width);
        grown.output_buckets = shape.output_buckets.max(OUTPUT_BUCKETS);
        // A table of the user's own fits only the mirroring that it was written for.
        if shape.king_buckets.count() == 1 {
            grown.mirrored = true;
            if self.has_king_buckets {
                let table =
                    KING_BUCKETS.iter().flat_map(|&(bucket, squares)| vec![bucket; squares]);
                grown.king_buckets = KingBuckets::new(table.collect()).expect("it has 32 squares");
            }
        }
        grown
    }
}

/// Each shape that `start` grows into, with the training positions that it needs.
pub(crate) fn larger_shapes(start: &Shape) -> Vec<(u64, Shape)> {
    let mut shapes: Vec<_> =
        SIZES.iter().map(|size| (size.positions, size.applied_to(start))).collect();
    shapes.dedup_by(|later, earlier| later.1 == earlier.1);
    shapes.retain(|(_, shape)| shape != start && check_trainable(shape).is_ok());
    shapes
}

/// The largest shape that `positions` can fill. A net that has `reached` a larger one keeps it.
pub(crate) fn shape_for(start: &Shape, positions: u64, reached: Option<&Shape>) -> Shape {
    let is_due = |(needed, shape): &(u64, Shape)| positions >= *needed || Some(shape) == reached;
    let largest = larger_shapes(start).into_iter().rfind(is_due);
    largest.map_or(start.clone(), |(_, shape)| shape)
}

/// Says why a net of `shape` cannot be trained, if it cannot.
pub(crate) fn check_trainable(shape: &Shape) -> Result<(), NetError> {
    shape.check()?;
    match shape.value_count() {
        ..=MAX_WEIGHTS => Ok(()),
        count => Err(NetError::Shape(format!(
            "Pawl trains nets of up to {MAX_WEIGHTS} weights, and {shape} has {count}"
        ))),
    }
}
