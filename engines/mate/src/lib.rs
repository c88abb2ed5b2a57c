//! A mate solver that proves: depth-first proof-number search, for chess and tsume shogi.
//!
//! The search knows a game only as a [`Problem`]. The crate knows nothing of nets or of training.
//!
//! ```
//! use pawl_games::chess::read_fen;
//! use pawl_mate::{ChessProblem, Options, Verdict, solve};
//!
//! let board = read_fen("k7/8/2K5/8/8/8/8/7R w - - 0 1").unwrap();
//! let solution = solve(&ChessProblem::new(board, false), &Options::default(), &|| false, &mut |_| {});
//! assert!(matches!(solution.verdict, Verdict::Mate(mate) if mate.line.len() == 3 && mate.is_shortest));
//! ```

mod chess;
mod compat;
mod hand;
mod line;
mod mate_search;
mod options;
mod others;
mod problem;
mod prover;
mod search;
mod shogi;
mod shortening;
mod solution;
mod solver;
mod tt;
pub mod usi;

pub use chess::ChessProblem;
#[allow(deprecated, reason = "the released names stay reachable")]
pub use compat::Outlook;
pub use hand::Hand;
pub use options::{Options, PostSearch, ScoreCalculation};
pub use problem::{Estimate, Problem};
pub use shogi::{ShogiProblem, ShogiRules};
pub use solution::{Mate, OtherSolution, Progress, Solution, Verdict};
pub use solver::solve;
