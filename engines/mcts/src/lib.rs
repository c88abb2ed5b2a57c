//! Monte Carlo tree search for any game, and the policy and value net that guides it in Janggi.
//!
//! Under a number of simulations, a search is a pure function of the game, the net, the seed and the
//! earlier searches of that game: every sum is taken in one order and with fused multiply-adds, and
//! `exp` and `tanh` are libm's. The crate knows nothing of training or of the network.

mod bench;
mod compat;
mod minimax;
pub mod net;
mod search;

pub use bench::{engine_id, sample_games};
#[allow(deprecated, reason = "the released names stay reachable")]
pub use compat::{Finding, Judge};
pub use minimax::minimax;
pub use pawl_simd::Simd;
pub use search::{Budget, Evaluator, Node, Search, SearchResult, centipawns};
