//! The released names of items that have been renamed.

use crate::SearchResult;

/// The former name of [`SearchResult`].
#[deprecated(note = "use `SearchResult`")]
pub type Finding = SearchResult;
