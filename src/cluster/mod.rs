//! The commands that make up a cluster: each role alone, or all in one process.

mod coordinator;
mod dashboard;
mod run;
mod trainer;

pub(crate) use coordinator::{Coordinator, setup};
pub(crate) use dashboard::Dashboard;
pub(crate) use run::Run;
pub(crate) use trainer::Trainer;
