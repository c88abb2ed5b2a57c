//! The core's behaviour, in simulated runs. `world` stands in for everything around it.

mod advice;
mod audits;
mod faults;
mod fleet;
mod gates;
mod growth;
mod imports;
mod leases;
mod outside;
mod pipeline;
mod progress;
mod queue;
mod schedule;
mod steering;
mod upgrades;
mod verdicts;
pub(crate) mod world;
