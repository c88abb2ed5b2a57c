//! The benchmarks that span several crates: self-play, alone or through a coordinator, and a
//! coordinator under a large fleet. It measures, and prints nothing.
//!
//! This crate is internal to Pawl, and its API may change in any release.

mod cluster;
mod fleet;
mod grpc;
mod selfplay;

pub use cluster::{ClusterBench, Cost, bench_cluster};
pub use grpc::play_through_grpc;
pub use selfplay::{random_openings, self_play};
