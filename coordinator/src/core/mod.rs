//! The coordinator's decisions, as a pure state machine.
//!
//! Seven parts each own their state: `jobs`, `scheduler`, `workers`, `tests`, `queue`, `candidates` and
//! `buffer`. None changes another. What touches several is in `flows`: each of its methods takes an event and
//! leaves [`Effects`], which the caller must make durable before it passes on any answer.
//!
//! The time comes in through [`Core::advance_to`]. There is no I/O here, so `simulation` runs whole
//! runs, crashes included, on a virtual clock. There is no English either: `view` has the words for
//! every [`Event`] and [`Refusal`].

mod buffer;
mod candidates;
mod clock;
mod config;
mod cpu_time;
mod events;
mod flows;
mod games;
mod jobs;
mod journal;
mod queue;
mod records;
mod refusal;
mod scheduler;
#[cfg(test)]
pub(crate) mod simulation;
mod state;
mod tests;
mod workers;

pub(crate) use self::buffer::{BatchSummary, buffered_files, undropped_batches};
pub(crate) use self::candidates::{Candidate, History, Lack, is_in_doubt};
pub(crate) use self::clock::STARTUP_GRACE;
pub(crate) use self::config::Config;
pub(crate) use self::events::{AnchorRating, Cause, Event, Fault, TestFault};
pub(crate) use self::flows::{Assignment, HeldScoring, JobSpec, Trained, Wait};
pub(crate) use self::games::Kind;
pub(crate) use self::jobs::{AuditResult, Group, Job, MAX_LEASES};
pub(crate) use self::queue::{Contribution, QueuedTest, State, Unfit};
pub(crate) use self::records::{Damaged, Effects, Key, Records, Table, stored_run};
pub(crate) use self::refusal::Refusal;
pub(crate) use self::state::Core;
pub(crate) use self::tests::{Test, pentanomial, sprt};
pub(crate) use self::workers::{EngineProblem, Worker};
