//! The commands that make up a cluster: each role alone, or all in one process.

mod coordinator;
mod dashboard;
mod friends;
mod run;
mod settings;
mod site;
mod trainer;

pub(crate) use coordinator::Coordinator;
pub(crate) use dashboard::{Club, Dashboard};
pub(crate) use run::Run;
pub(crate) use trainer::Trainer;
