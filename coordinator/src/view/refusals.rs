//! The words for what the core refuses, or cannot read.

use std::fmt;

use pawl_numbers::thousands;

use super::phrases::lack_of;
use crate::core::{Damaged, Refusal};

impl std::error::Error for Refusal {}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quarantined { worker, reason } => write!(
                f,
                "{worker} is quarantined, because {reason}; the admin can end that with \
                 `pawl admin pardon`"
            ),
            Self::NeverLeased(job) => write!(f, "job {job} was never leased to this process"),
            Self::OtherRun(run) => write!(f, "run {run:.64} is not the current run"),
            Self::UnknownWorker(worker) => write!(
                f,
                "no worker named {:.64?} has played for this run; `pawl status` lists them",
                worker.0
            ),
            Self::NeverChampion(number) => write!(
                f,
                "generation {number} was never the champion; `pawl status` shows which were promoted"
            ),
            Self::UnknownGeneration(number) => write!(f, "the run has no generation {number}"),
            Self::AlreadyChampion(number) => {
                write!(f, "generation {number} is the champion already")
            }
            Self::UnknownMatch(id) => write!(
                f,
                "the run has no match {id}; it was closed, or no worker could finish its games"
            ),
            Self::UnknownTest(id) => {
                write!(f, "there is no test {id}; `pawl test list` lists them")
            }
            Self::TooManyTests(count) => {
                write!(f, "{count} tests are open already; stop some first")
            }
            Self::TestHasEnded(id) => {
                write!(f, "test {id} has ended; `pawl test repeat {id}` plays it again")
            }
            Self::TestIsOpen(id) => write!(f, "test {id} has not ended; stop it first"),
            Self::TestHasOtherEngine(id) => write!(
                f,
                "Pawl's engine has changed since test {id} began; `pawl test repeat {id}` plays it afresh"
            ),
            Self::NotInTest(id, worker) => write!(
                f,
                "no worker named {:.64?} has played in test {id}; `pawl test show {id}` lists them",
                worker.0
            ),
            Self::TooManySubmissions(count) => write!(f, "{count} nets already wait for the gates"),
            Self::MatchOutOfRange { max_pairs } => write!(
                f,
                "a match on the cluster needs a node limit, and from 1 to {} pairs",
                thousands((*max_pairs).into())
            ),
            Self::InvalidSprt(why) => f.write_str(why),
            Self::LacksEngines(engines) => f.write_str(&lack_of(engines)),
        }
    }
}

impl std::error::Error for Damaged {}

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Storage(reason) => f.write_str(reason),
            Self::Unreadable(table, error) => {
                write!(f, "a {} record is unreadable: {error}", table.name())
            }
            Self::Incomplete(table) => write!(f, "a {} record is incomplete", table.name()),
            Self::UnknownGame(game) => write!(f, "the run plays {game:.60?}, which is unknown"),
        }
    }
}
