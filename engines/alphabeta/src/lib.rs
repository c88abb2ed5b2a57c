//! Pawl's chess engine: alpha-beta search over a classical or an NNUE evaluation.
//!
//! On one thread and under node or depth limits, a search is a pure function of the game, the net,
//! the TT size and the earlier searches of that game: it uses integers only, and every SIMD path
//! gives the same ones. The crate knows nothing of training or of the network.

mod bench;
mod bench_positions;
pub mod classical;
mod compat;
mod engine;
mod evaluator;
mod limits;
mod net;
pub mod nnue;
mod position;
mod score;
mod search;
mod search_result;
mod skill;
mod tablebases;
pub mod uci;

pub use bench::{Bench, bench, engine_id};
#[allow(deprecated, reason = "the released names stay reachable")]
pub use compat::Finding;
pub use engine::Engine;
pub use limits::{Clock, Limits, Signals};
pub use net::{Net, NetKind};
pub use pawl_nnue::NetError;
pub use pawl_simd::{Simd, SimdError};
pub use score::Score;
pub use search_result::{Line, SearchResult};
pub use skill::Skill;
#[doc(hidden)]
pub use tablebases::{TablebaseError, Tablebases};
