//! A run's figures in words, the same in every command.

use pawl_proto::v1::{Activity, MatchResult, Stage, Status, Worker};
use pawl_proto::{counted, thousands};
use pawl_rating::Pentanomial;

pub(crate) fn elo(elo: f64, margin: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    format!("{:+} ±{}", elo.round() + 0.0, margin.round())
}

pub(crate) fn score(result: &Pentanomial) -> String {
    format!("{:.1}% of {}", 100.0 * result.score(), counted(result.pairs(), "pair"))
}

pub(crate) fn pairs(result: &MatchResult) -> Pentanomial {
    Pentanomial(result.pentanomial.as_slice().try_into().unwrap_or_default())
}

pub(crate) fn clock(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Whose activity it is.
pub(crate) fn subject(activity: &Activity) -> String {
    match activity.stage() {
        Stage::Finishing | Stage::Paused => "The run".to_owned(),
        _ => format!("Generation {} ({})", activity.generation, activity.learner),
    }
}

pub(crate) fn progress(activity: &Activity) -> String {
    let Activity { description, done, total, .. } = activity;
    let [done, total] = [*done, *total].map(thousands);
    match (&activity.result, activity.stage()) {
        (Some(result), _) => format!("{description}: {}", score(&pairs(result))),
        (None, Stage::Collecting) => format!("{description}: {done} of {total}"),
        (None, Stage::Training) if activity.total > 0 => {
            format!("{description}: step {done} of {total}")
        }
        (None, _) => description.clone(),
    }
}

pub(crate) fn champion(status: &Status) -> String {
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
pub(crate) fn news<'s>(
    earlier: &Status,
    now: &'s Status,
) -> impl Iterator<Item = &'s str> + use<'s> {
    let told = earlier.events.last().map_or(0, |event| event.number);
    now.events.iter().filter(move |event| event.number > told).map(|event| event.text.as_str())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pair_is_no_plural() {
        assert_eq!(score(&Pentanomial([0, 0, 1, 0, 0])), "50.0% of 1 pair");
    }

    #[test]
    fn a_gate_without_a_result_does_not_read_as_a_score_of_zero() {
        let (stage, description) = (Stage::Selection.into(), "selection".into());
        let gate = Activity { stage, description, total: 100, ..Activity::default() };
        assert_eq!(progress(&gate), "selection");
    }
}
