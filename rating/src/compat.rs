//! The released names of items that have been renamed.

use crate::Matchup;

/// The former name of [`Matchup`].
#[deprecated(note = "use `Matchup`")]
pub type Encounter = Matchup;
