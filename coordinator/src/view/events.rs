//! The words for what happens in a run. They are stored as they are written here.

use std::fmt;

use pawl_numbers::{counted, thousands};
use pawl_proto::v1::{Measurement, StoredEmbedded};
use pawl_rating::{Decision, Pentanomial};

use super::{phrases, queue};
use crate::core::{AnchorRating, Cause, Event, Fault, State, TestFault};

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paused => write!(f, "The run is paused"),
            Self::Resumed => write!(f, "The run goes on"),
            Self::BookRecovered => write!(f, "The book is back"),
            Self::SettingsChanged(changes) => {
                write!(f, "Settings are changed: {:.500}", changes.join(", "))
            }
            Self::RolledBack { from, to } => {
                write!(f, "The champion is rolled back from generation {from} to {to}")
            }
            Self::Submitted { name } => write!(f, "{name} is submitted as a candidate"),
            Self::NodesRaised(nodes) => write!(
                f,
                "Games come faster than the trainers read them, so self-play searches {} nodes a move",
                thousands(*nodes)
            ),
            Self::TrainingHandedBack { trainer, fault } => {
                write!(f, "{trainer} has handed its training back: {:.400}", phrases::cause(fault))
            }
            Self::TestRestarted { generation } => write!(
                f,
                "A match of generation {generation} starts again, because too few workers still have \
                 the engine that began it"
            ),
            Self::JobGivenUp { job, tries, holders } => {
                let holders = holders.join(", ");
                write!(f, "Job {job} is given up: {tries} tries by {holders} never finished")
            }
            Self::Disputed(workers) => {
                let workers = workers.join(" and ");
                write!(f, "{workers} played one job differently; another will settle it")
            }
            Self::DisputeDropped(workers) => {
                let workers = workers.join(" and ");
                write!(f, "{workers} all played one job differently; none is convicted")
            }
            Self::Quarantined { worker, reason } => {
                write!(f, "{worker} is quarantined, because {reason}")
            }
            Self::Pardoned(worker) => write!(f, "{worker} is pardoned"),
            Self::GamesDropped { worker, positions, pairs } => write!(
                f,
                "The games of {worker} are dropped: {} positions leave the buffer, and {} will be \
                 played again",
                thousands(*positions),
                counted(*pairs, "pair")
            ),
            Self::VerdictsDoubted { generations, worker } => {
                let doubt = phrases::in_doubt(generations);
                write!(f, "{doubt}, because of the quarantine of {worker}")
            }
            Self::Reverified { generation, opponent, has_won, result } => write!(
                f,
                "Generation {generation} {} its new verification against generation {opponent} ({})",
                if *has_won { "has won" } else { "has failed" },
                phrases::score(result)
            ),
            Self::BuildAdopted { build, worker } => {
                let described = phrases::build(build);
                write!(f, "The engine {} is {described}, as {worker} has it", build.name)
            }
            Self::CommitPinned(StoredEmbedded { engine, git_ref, commit, subject, .. }) => {
                let commit = commit.as_deref().unwrap_or_default();
                write!(f, "The engine git:{engine}@{git_ref} is commit {commit:.12} ({subject})")
            }
            Self::BuildFailed { worker, fault } => {
                write!(f, "{worker} cannot use {:.400}", phrases::cause(fault))
            }
            Self::Anchored(rating) => {
                let AnchorRating { generation, engine, result, .. } = rating;
                let doubt = if is_lopsided(result) { " (too lopsided to trust)" } else { "" };
                let elo = elo(result);
                let limits = limits(rating);
                write!(f, "Generation {generation} is {elo} against {engine}, at {limits}{doubt}")
            }
            Self::TestEnded { test, spec, state, result, generated } => {
                write!(f, "Test {test}, {}, ", queue::title(spec))?;
                let pairs = counted(result.pairs(), "pair");
                let standing = match queue::has_one_elo(spec) && result.pairs() > 0 {
                    _ if spec.datagen.is_some() => {
                        format!("with {}", counted(generated.positions, "position"))
                    }
                    true => format!("at {} after {pairs}", elo(result)),
                    false => format!("after {pairs}"),
                };
                match state {
                    State::Failed(why) => {
                        write!(f, "has ended in an error: {:.300}", phrases::cause(why))
                    }
                    State::Finished(Decision::Passed) => write!(f, "has passed, {standing}"),
                    State::Finished(Decision::Failed) => write!(f, "has failed, {standing}"),
                    State::Finished(_) => write!(f, "has finished, {standing}"),
                    _ => write!(f, "is stopped, {standing}"),
                }
            }
            Self::PairsDropped { test, worker, pairs } => {
                write!(
                    f,
                    "The {} of {worker} are dropped from test {test}",
                    counted(*pairs, "pair")
                )
            }
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ByAdmin => write!(f, "the admin ordered it"),
            Self::FailedAudit(others) => {
                write!(f, "it played a job differently from {}", others.join(" and "))
            }
        }
    }
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unbuildable(why) => {
                write!(f, "no worker could use the engine with it: {:.400}", phrases::cause(why))
            }
            Self::UnfinishedGames => write!(f, "no worker could finish its games"),
            Self::UnfinishedTraining { tries } => {
                write!(f, "{tries} tries to train it never finished")
            }
        }
    }
}

impl fmt::Display for TestFault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnfinishedJob { tries } => {
                write!(f, "{tries} tries to play one of its jobs never finished")
            }
            Self::OtherEngine => write!(
                f,
                "Pawl's engine has changed on every worker since the test began; `pawl test repeat` plays it afresh"
            ),
            Self::OtherBench { player, its, pinned } => {
                write!(f, "{player}: its bench is {its} nodes here, and {pinned} on another worker")
            }
            Self::NoWorker { worker, fault } => write!(f, "on {worker}, {fault}"),
        }
    }
}

impl From<AnchorRating> for Measurement {
    fn from(rating: AnchorRating) -> Self {
        let estimate = rating.result.estimate();
        let caveat = match is_lopsided(&rating.result) {
            true => Some("the match was too lopsided to measure; change the anchor's strength"),
            false => (rating.anchor_elo == 0.0)
                .then_some("it is relative to the anchor, since outside.anchor_elo is 0"),
        };
        Self {
            generation: rating.generation,
            rating: rating.anchor_elo + estimate.elo,
            margin: estimate.margin,
            time_control: limits(&rating),
            engine: rating.engine,
            games: 2 * rating.result.pairs() as u32,
            caveat: caveat.map(str::to_owned),
            time: 0,
            scale: "anchor".into(),
        }
    }
}

fn is_lopsided(result: &Pentanomial) -> bool {
    !(0.05..=0.95).contains(&result.score())
}

fn limits(rating: &AnchorRating) -> String {
    let [ours, its] = rating.nodes.map(thousands);
    match rating.time_control.as_str() {
        "" => format!("{ours} nodes against its {its}"),
        clock => clock.to_owned(),
    }
}

fn elo(result: &Pentanomial) -> String {
    let estimate = result.estimate();
    format!("{:+.0} ±{:.0} Elo", estimate.elo, estimate.margin)
}
