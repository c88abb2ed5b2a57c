//! Deciding: jobs, leases, the replay buffer and the gates. The only writer of a run.
//!
//! `core` is a pure state machine. `actor` runs it on a thread and puts its changes into `storage`
//! before any caller hears of them, `view` puts it into words, and `service` speaks gRPC. Nothing here
//! knows an engine or a learner: a net is a kind and some bytes.

mod actor;
mod coordinator;
mod core;
mod error;
mod keyring;
mod net_check;
mod plan;
pub mod policy;
mod service;
mod storage;
mod view;

pub use coordinator::{Coordinator, Reach, Setup};
pub use error::Error;
pub use net_check::{CheckNet, NetCost};
pub use plan::{Occasion, Origin, Plan, Revise};
pub use storage::{Backup, Snapshot, Storage};
