//! Learning: a trainer leases the training job, fits a candidate to the replay buffer and hands it
//! in. This is the only crate with burn.
//!
//! `job` talks to the coordinator, and `solo` does without one; `texel`, `nnue` and `mcts` are the
//! learners, which share `descent`, the loop over the data.
//! It decides nothing about a candidate, and keeps nothing that it cannot lose:
//! float weights and optimiser state go to the coordinator as a checkpoint.

mod archive;
mod bench;
mod calibration;
mod descent;
mod device;
mod fused;
mod job;
mod lesson;
mod mcts;
mod monitor;
mod nnue;
mod parameters;
mod recipe;
mod replay;
mod schedule;
mod solo;
mod supply;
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
