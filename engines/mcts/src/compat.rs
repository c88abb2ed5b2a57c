//! The released names of items that have been renamed.

/// The former name of [`Evaluator`](crate::Evaluator).
pub use crate::Evaluator as Judge;
use crate::SearchResult;

/// The former name of [`SearchResult`].
#[deprecated(note = "use `SearchResult`")]
pub type Finding<M> = SearchResult<M>;
