//! The bounds that every net is checked against.

/// No weight is further from zero than this.
pub const MAX_WEIGHT: f32 = 16.0;
pub(super) const MAX_BLOCKS: usize = 20;
pub(super) const MAX_WIDTH: usize = 128;
