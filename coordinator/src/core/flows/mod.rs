//! What touches several parts of the core. Each file follows one kind of event through them.

mod anchor;
mod audits;
mod dispatch;
mod doubt;
mod embedded;
mod engines;
mod gates;
mod imports;
mod job_spec;
mod leases;
mod matches;
mod queue;
mod reconfiguration;
mod results;
mod steering;
mod submissions;
mod testing;
mod training;

pub(crate) use self::dispatch::Assignment;
pub(crate) use self::imports::HeldScoring;
pub(crate) use self::job_spec::JobSpec;
pub(crate) use self::queue::Wait;
pub(crate) use self::training::Trained;
