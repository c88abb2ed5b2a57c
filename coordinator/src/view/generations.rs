//! The decided generations: their verdicts, the reasons for them, and any doubt about them.

use std::collections::BTreeSet;
use std::ops::Range;

use pawl_proto::v1::{
    Gain, Generation, GenerationDetail, Rating, StoredGeneration, TrainingReport, Verdict,
};
use pawl_rating::{PairScore, Pentanomial};

use super::activity::variant;
use super::phrases::{MAX_LISTED, in_doubt, llr, match_result, score};
use crate::core::{Core, History, Kind, Refusal, is_in_doubt, pentanomial, sprt};

const HOUR_SECONDS: u64 = 3600;

pub(super) fn generation(history: &History, stored: &StoredGeneration) -> Generation {
    let last_epoch = stored.training.as_ref().and_then(|training| training.epochs.last());
    let rating = history.rating(stored.number);
    Generation {
        number: stored.number,
        kind: stored.kind.clone(),
        id: stored.net.clone(),
        parent: stored.parent,
        promoted: stored.verdict() == Verdict::Promoted,
        verdict: stored.verdict,
        reason: reason(stored) + &doubt_of(stored),
        in_doubt: is_in_doubt(stored),
        train_loss: last_epoch.map(|epoch| epoch.train_loss),
        holdout_loss: last_epoch.and_then(|epoch| epoch.holdout_loss),
        quantised_loss: last_epoch.and_then(|epoch| epoch.quantised_loss),
        accuracy: last_epoch.and_then(|epoch| epoch.accuracy),
        training: stored
            .training
            .clone()
            .map(|report| TrainingReport { output: Vec::new(), ..report }),
        selection: pentanomial(&stored.selection).map(match_result),
        verification: pentanomial(&stored.verification).map(match_result),
        rating: rating.map(|rating| Rating { elo: rating.elo, margin: rating.margin }),
        games: stored.games,
        seconds: stored.seconds,
        core_hours: stored.core_millis as f64 / (1000 * HOUR_SECONDS) as f64,
        nodes: stored.nodes,
        submitted: stored.submitted.clone(),
        variant: variant(&stored.variant),
    }
}

/// The gain from the champion of an hour before `seconds` to the newest one that is rated.
pub(super) fn recent_gain(history: &History, seconds: u64) -> Option<Gain> {
    let lineage = history.lineage().into_iter().map(|net| net.generation);
    let mut rated = lineage.filter(|&number| history.rating(number).is_some()).peekable();
    let to = *rated.peek().filter(|&&number| number > 0)?;
    let is_an_hour_old =
        |&number: &u32| history.get(number).is_none_or(|it| it.seconds + HOUR_SECONDS <= seconds);
    let from = rated.find(is_an_hour_old)?;
    let gain = history.gain(from, to)?;
    Some(Gain { from, to, elo: gain.elo, margin: gain.margin })
}

/// All but its batches, and the numbers of the batches among which its first games are.
pub(crate) fn generation_detail(
    core: &Core,
    number: u32,
) -> Result<(GenerationDetail, Range<u64>), Refusal> {
    let history = &core.candidates.history;
    let stored = history.get(number).ok_or(Refusal::UnknownGeneration(number))?;
    let sprt = sprt(stored.sprt.unwrap_or_default());
    let mut result = Pentanomial::default();
    let pairs = stored.verification_pairs.iter().copied().filter_map(PairScore::from_half_points);
    let llr_path = pairs.map(|pair| {
        result.add(pair);
        sprt.llr(&result)
    });
    let detail = GenerationDetail {
        generation: Some(Generation {
            training: stored.training.clone(),
            ..generation(history, stored)
        }),
        settings: stored.settings.clone(),
        llr_path: llr_path.collect(),
        evidence: (result.pairs() > 0).then(|| llr(&sprt, &result)),
        batches: Vec::new(),
    };
    // Its gates may have begun while the generations before it were at theirs.
    let first =
        stored.first_batch.or(history.get(number - 1).map(|before| before.batches)).unwrap_or(0);
    let end = history.get(number + 2).map_or(core.buffer.counts().batches, |after| after.batches);
    Ok((detail, first..end))
}

/// The first generation that has tests still to play.
pub(crate) fn first_being_rated(core: &Core) -> u32 {
    let open = core.tests.iter().filter(|test| test.kind.is_gate() || test.kind == Kind::Rating);
    let first = open.map(|test| test.players.first.generation).min();
    first.unwrap_or(core.candidates.history.next_number())
}

/// It is told until the champion is cleared, and is newer than every verdict in doubt.
pub(super) fn describe_doubt(history: &History) -> Option<String> {
    let doubted: Vec<_> = history.generations().iter().filter(|each| is_in_doubt(each)).collect();
    let newest = doubted.last()?.number;
    let remedy = match history.promotion_to_verify() {
        Some(due) => {
            format!("The champion is being verified again, against generation {}.", due.parent)
        }
        None if newest >= history.champion().generation => {
            "`pawl submit gen:N` sends one of them through the gates again.".to_owned()
        }
        None => return None,
    };
    let numbers: Vec<_> = doubted.iter().map(|generation| generation.number).collect();
    let convicted: BTreeSet<_> = doubted.iter().flat_map(|each| &each.convicted).collect();
    let convicted: Vec<_> = convicted.into_iter().take(MAX_LISTED).cloned().collect();
    let workers = convicted.join(" and ");
    Some(format!("{}, because of the quarantine of {workers}. {remedy}", in_doubt(&numbers)))
}

fn reason(stored: &StoredGeneration) -> String {
    let played = |counts: &[u32]| score(&pentanomial(counts).unwrap_or_default());
    let selection = played(&stored.selection);
    let verification = played(&stored.verification);
    match stored.verdict() {
        Verdict::Promoted => {
            format!("won selection ({selection}) and verification ({verification})")
        }
        Verdict::LostSelection => format!("lost selection ({selection})"),
        Verdict::LostVerification => format!("failed verification ({verification})"),
        Verdict::Unproven => format!("reached verification's cap unproven ({verification})"),
        Verdict::Withdrawn => "was withdrawn when the champion was rolled back".into(),
        Verdict::Unusable | Verdict::Unspecified => format!("is unusable: {}", stored.fault),
    }
}

/// What a conviction adds to the reason for a verdict.
fn doubt_of(generation: &StoredGeneration) -> String {
    if generation.convicted.is_empty() {
        return String::new();
    }
    let cause = format!("the quarantine of {}", generation.convicted.join(" and "));
    match generation.reverified {
        None => format!("; {cause} has put that in doubt"),
        Some(true) => format!("; {cause} put that in doubt, and a new verification confirmed it"),
        Some(false) => format!("; {cause} put that in doubt, and a new verification failed"),
    }
}
