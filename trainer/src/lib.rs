//! Learning: a trainer leases the training job, fits a candidate to the replay buffer and hands it
//! in. This is the only crate with burn.
//!
//! `job` talks to the coordinator, and `solo` trains without one. `texel`, `nnue` and `mcts` are
//! the learners, and they share `epoch_loop`. `outside` runs a user's own trainer. The crate does
//! not know how a candidate is tested or promoted, and keeps nothing that it cannot lose: float
//! weights and optimiser state go to the coordinator as a checkpoint.

mod archive;
mod batches;
mod bench;
mod calibration;
mod candidate;
mod chess;
mod device;
mod epoch_loop;
mod failure;
mod fused;
mod growth;
mod input;
mod job;
mod loader;
mod mcts;
mod monitor;
mod nnue;
mod outside;
mod parameters;
mod recipe;
mod replay;
mod schedule;
mod solo;
mod target;
#[cfg(test)]
mod test_positions;
mod texel;

pub use bench::{Bench, bench, bench_recipe};
pub use device::{Device, DeviceError};
pub use job::{Reservation, Trainer};
pub use mcts::{InferenceBench, bench_inference};
pub use recipe::{MctsRecipe, NnueRecipe, TexelRecipe};
pub use schedule::Schedule;
pub use solo::{Corpus, Solo};
