//! Match statistics, as pure functions: pentanomial Elo, the SPRT and the rating fit.
//!
//! It knows nothing of games or players. Transcendental functions come from `libm`, so a verdict
//! is the same on every platform.

mod elo;
mod fit;
mod pairs;
mod pentanomial;
mod performance;
mod skyline;
mod sprt;

pub use elo::Estimate;
pub use fit::{Encounter, fit_ratings};
pub use pairs::{PairLog, PairScore};
pub use pentanomial::{Pentanomial, PentanomialError};
pub use performance::performance;
pub use sprt::{Hypothesis, Sprt};
