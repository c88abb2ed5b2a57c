//! The released names of items that have been renamed.

use crate::Estimate;

/// The former name of [`Estimate`].
#[deprecated(note = "use `Estimate`")]
pub type Outlook = Estimate;
