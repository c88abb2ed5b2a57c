//! Match statistics, as pure functions: pentanomial Elo, the SPRT, the rating fit and SPSA.
//!
//! It knows nothing of games or players. Transcendental functions come from `libm`, so a verdict
//! is the same on every platform.

mod compat;
mod elo;
mod fit;
mod outliers;
mod pairs;
mod pentanomial;
mod performance;
mod rule;
mod skyline;
mod sprt;
#[doc(hidden)]
pub mod spsa;

#[allow(deprecated, reason = "the released names stay reachable")]
pub use compat::Encounter;
pub use elo::Estimate;
pub use fit::{Matchup, fit_ratings};
pub use pairs::PairLog;
pub use pentanomial::{PairScore, Pentanomial, PentanomialError};
pub use performance::performance;
pub use sprt::{Hypothesis, Sprt};
#[doc(hidden)]
pub use {
    fit::{Fit, fit_anchored},
    outliers::outliers,
    rule::{Decision, EloModel, Rule},
};
