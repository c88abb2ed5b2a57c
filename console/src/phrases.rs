//! A run's figures in words, the same in every command.

use std::collections::BTreeMap;

use pawl_numbers::{clock, counted, elo, thousands};
use pawl_proto::v1::{Activity, Epoch, RunSummary, Stage, Status, Worker};
use pawl_rating::Pentanomial;

/// A match's score and length.
pub fn score(result: &Pentanomial) -> String {
    format!("{:.1}% of {}", 100.0 * result.score(), counted(result.pairs(), "pair"))
}

/// Whose activity it is.
pub(crate) fn subject(activity: &Activity) -> String {
    match activity.stage() {
        Stage::Finishing | Stage::Paused | Stage::NotTraining => "The run".to_owned(),
        _ => format!(
            "Generation {} ({})",
            activity.generation,
            kind(&activity.learner, &activity.variant)
        ),
    }
}

/// A net's kind, and the variant of its recipe if it has one.
pub(crate) fn kind(learner: &str, variant: &Option<String>) -> String {
    let Some(variant) = variant else { return learner.to_owned() };
    format!("{learner}, {}", variant.split_once('.').map_or(&**variant, |(_, within)| within))
}

/// How many connected workers have each build, if any has another than the coordinator.
pub(crate) fn rollout(status: &Status) -> Option<String> {
    let mut builds = BTreeMap::<_, u64>::new();
    for worker in status.workers.iter().filter(|it| it.connected && !it.engine_id.is_empty()) {
        *builds.entry((&worker.version, &worker.engine_id)).or_default() += 1;
    }
    builds.keys().find(|&&build| build != (&status.version, &status.engine_id))?;
    let describe = |((version, engine), count)| {
        format!("{} with Pawl {version} ({engine})", counted(count, "worker"))
    };
    Some(builds.into_iter().rev().map(describe).collect::<Vec<_>>().join("; "))
}

pub(crate) fn progress(activity: &Activity) -> String {
    let Activity { description, done, total, .. } = activity;
    let [done, total] = [*done, *total].map(thousands);
    match (&activity.result, activity.stage()) {
        (Some(result), _) => format!("{description}: {}", score(&Pentanomial(result.counts()))),
        (None, Stage::Collecting) => format!("{description}: {done} of {total}"),
        (None, Stage::Training) if activity.total > 0 => {
            format!("{description}: step {done} of {total}")
        }
        (None, _) => description.clone(),
    }
}

/// The champion's generation, kind and rating.
pub fn champion(status: &Status) -> String {
    let champion = status.champion.clone().unwrap_or_default();
    let entry =
        status.generations.iter().find(|generation| generation.number == champion.generation);
    let rating = entry.and_then(|generation| generation.rating);
    let rating =
        rating.map_or(String::new(), |rating| format!(", {} Elo", elo(rating.elo, rating.margin)));
    format!("generation {} ({}){rating}", champion.generation, champion.kind)
}

pub(crate) fn self_play(status: &Status) -> String {
    format!("{} games, {} positions", thousands(status.games), thousands(status.positions))
}

/// The events that `now` has and `earlier` had not.
pub fn news<'s>(earlier: &Status, now: &'s Status) -> impl Iterator<Item = &'s str> + use<'s> {
    let seen = earlier.events.last().map_or(0, |event| event.number);
    now.events.iter().filter(move |event| event.number > seen).map(|event| event.text.as_str())
}

pub(crate) fn worker(worker: &Worker) -> String {
    let audits = worker.audits.unwrap_or_default();
    let mut parts = vec![format!("{} games", thousands(worker.games))];
    parts.extend((audits.passed > 0).then(|| format!("{} audits passed", audits.passed)));
    parts.extend((audits.disputed > 0).then(|| format!("{} in dispute", audits.disputed)));
    parts.extend(worker.connected.then(|| "connected".to_owned()));
    parts.extend(worker.quarantine.as_ref().map(|why| format!("quarantined because {why}")));
    parts.extend(worker.notices.iter().map(|why| format!("passed over because {why}")));
    format!("{}: {}", worker.name, parts.join(", "))
}

/// What follows the losses of a net with a policy.
pub(crate) fn accuracy(share: f64) -> String {
    format!("; move accuracy {:.1}%", 100.0 * share)
}

/// The losses of an epoch, and its accuracy if the net has a policy.
pub fn losses(epoch: &Epoch) -> String {
    let holdout = epoch.holdout_loss.map_or(String::new(), |loss| format!(", {loss:.5} holdout"));
    let accuracy = epoch.accuracy.map_or(String::new(), accuracy);
    format!("loss {:.5} training{holdout}{accuracy}", epoch.train_loss)
}

/// A line of the list of a folder's runs.
pub fn run(run: &RunSummary) -> String {
    let champion = run.champion.clone().unwrap_or_default();
    format!(
        "{}  {}  {}  {} games, champion generation {} ({}){}  {}\n",
        run.run,
        run.game,
        clock(run.seconds),
        thousands(run.games),
        champion.generation,
        champion.kind,
        if run.current { ", current" } else { "" },
        run.name,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pair_is_no_plural() {
        assert_eq!(score(&Pentanomial([0, 0, 1, 0, 0])), "50.0% of 1 pair");
    }

    #[test]
    fn a_gate_without_a_result_does_not_read_as_a_score_of_zero() {
        let stage = Stage::Selection.into();
        let description = "selection".into();
        let gate = Activity { stage, description, total: 100, ..Activity::default() };
        assert_eq!(progress(&gate), "selection");
    }
}
