//! Plain sentences on what to try: when nothing is being promoted, and when a larger net would pay.

use pawl_numbers::thousands;
use pawl_proto::outside_net;
use pawl_proto::v1::{OutsideEngine, Stage, StoredGeneration, Verdict};

use super::activity::activity;
use super::phrases::{cause, lack_of};
use super::trainers::trainers;
use super::workers::engines;
use crate::core::{AuditResult, Core, STARTUP_GRACE, Worker};

/// One failed candidate may be bad luck.
const LEAST_FAILURES: usize = 2;
/// A holdout loss this many times the training loss shows overfitting.
const OVERFITTING: f64 = 1.25;
/// An engine that forfeits this many games, and more than one in so many, is broken.
const LEAST_FORFEITS: u64 = 10;
const TOLERATED_ONE_IN: u64 = 10;
/// Less of the buffer than this is too little news for a candidate to differ from the last.
const LEAST_FRESH_SHARE: f64 = 0.1;

/// What holds the run up, by its name in the status, and what to try.
pub(super) fn advice(core: &Core) -> Option<(&'static str, String)> {
    if core.is_paused() || core.is_finishing() {
        return None;
    }
    let has_had_time = core.clock.now > STARTUP_GRACE;
    if has_had_time && core.workers.connected(core.lately()).next().is_none() {
        let advice = "No worker is connected, so no games are played: start `pawl worker`.";
        return Some(("no_worker", advice.into()));
    }
    if let Some(results) = core.deadlock() {
        return Some(("dispute", on_deadlock(results)));
    }
    if activity(core).stage() == Stage::AwaitingTrainer
        && has_had_time
        && core.count_able_trainers() == 0
    {
        return Some(("no_trainer", on_trainer(core)));
    }
    if let Some(advice) = on_engines(core).filter(|_| has_had_time) {
        return Some(("engine", advice));
    }
    core.training_due()?;
    let failed = core.candidates.history.generations().last_chunk::<LEAST_FAILURES>()?;
    let has_failed = |generation: &StoredGeneration| {
        generation.submitted.is_none()
            && core.config.is_first_variant(&generation.kind, &generation.variant)
            && !matches!(generation.verdict(), Verdict::Promoted | Verdict::Withdrawn)
    };
    failed.iter().all(has_failed).then(|| ("plateau", diagnosis(core, failed)))
}

fn on_trainer(core: &Core) -> String {
    let too_old = trainers(core).into_iter().find_map(|it| Some((it.name, it.notice?)));
    match core.config.policy.outside.trainer() {
        None if let Some((name, why)) = too_old => {
            format!("Training is due, but {name} cannot do it, because {why}: upgrade it.")
        }
        None => "Training is due, but no trainer is connected: start `pawl trainer`.".into(),
        Some(name) => format!(
            "Training is due, but no connected trainer has the command {name}: name it under \
             [trainers.{name}] in the settings file of `pawl run` or `pawl trainer`."
        ),
    }
}

/// It goes by the positions that the last training had.
pub(super) fn growth_advice(core: &Core) -> Option<String> {
    let generations = core.candidates.history.generations();
    let last = generations.iter().rfind(|generation| generation.training.is_some())?;
    let positions = last.training.as_ref()?.train_positions;
    let learner = core.config.learner(&last.kind)?;
    let (_, net) = learner.larger_nets.iter().rfind(|(needed, _)| positions >= *needed)?;
    Some(format!(
        "Training now has {} positions, which are enough for a larger net ({net}): \
         `pawl admin settings {}.grow=true` lets the run grow.",
        thousands(positions),
        learner.name
    ))
}

pub(super) fn plateau(core: &Core) -> Option<String> {
    let failures = core.candidates.schedule.plateau(&core.config.policy.plateau)?;
    let generations = core.candidates.history.generations();
    let failed = &generations[generations.len().saturating_sub(failures)..];
    let count = |verdict| failed.iter().filter(|failed| failed.verdict() == verdict).count();
    let why = if 2 * count(Verdict::Unusable) > failures {
        "most were unusable, so training itself is failing".to_owned()
    } else if 2 * count(Verdict::LostSelection) > failures {
        "most lost selection, so these positions teach little that it does not know".to_owned()
    } else {
        format!("their gains are too small for verification, which looks for {:.0} Elo", elo1(core))
    };
    Some(format!(
        "{failures} candidates in a row failed to beat generation {}: {why}. Self-play now \
         searches {} nodes a move, and training waits for {} positions.",
        core.candidates.champion().generation,
        thousands(core.self_play_nodes()),
        thousands(core.training_due()?.needed),
    ))
}

/// The gain that the next verification looks for.
fn elo1(core: &Core) -> f64 {
    core.config.policy.gates_at(core.buffer.counts().positions).elo1
}

/// What keeps the run's outside engines from playing, or from giving games that are of use.
fn on_engines(core: &Core) -> Option<String> {
    let outside = &core.config.policy.outside;
    let champion = core.candidates.champion();
    let engines = engines(core);
    if champion.is_outside() && outside.trained().is_none() {
        return Some(
            "Only an outside engine reads the champion's net: set `outside.engine`.".into(),
        );
    }
    if let Some((worker, fault)) = core.embedded_fault(&champion.id) {
        return Some(format!(
            "The engine's games wait, because {worker} cannot use {}.",
            cause(fault)
        ));
    }
    // After a restart, a worker that is still at its last job has not shown its engines.
    let are_all_known = core.workers.connected(core.lately()).all(Worker::is_known);
    let missing = engines.iter().find(|engine| are_all_known && engine.workers == 0);
    if let Some(OutsideEngine { name, .. }) = missing {
        return Some(match outside.embedded().filter(|(built, _)| built == name) {
            Some(_) => format!(
                "Some games wait, because no connected worker may build {name}; start one with \
                 --repository {name}=URL."
            ),
            None => format!("Some games wait, because {}.", lack_of(std::slice::from_ref(name))),
        });
    }
    let games = core.buffer.counts().games;
    let trained = engines.iter().find(|engine| Some(&*engine.name) == outside.trained())?;
    (trained.forfeits >= LEAST_FORFEITS && trained.forfeits > games / TOLERATED_ONE_IN).then(|| {
        format!(
            "The engine {} has forfeited {} games, whose results are not trained on: the workers' \
             logs say why.",
            trained.name,
            thousands(trained.forfeits)
        )
    })
}

fn on_deadlock(results: &[AuditResult]) -> String {
    let workers: Vec<_> = results.iter().map(|result| &*result.worker).collect();
    format!(
        "A verdict waits, because {} played one job differently: start one more worker, under \
         another --name, on a machine that you trust, or quarantine the one that you doubt.",
        workers.join(" and ")
    )
}

fn diagnosis(core: &Core, [before, last]: &[StoredGeneration; LEAST_FAILURES]) -> String {
    // An outside trainer waits for the positions that an NNUE does.
    let learner = if last.kind == outside_net::KIND { "nnue" } else { &last.kind };
    let training = last.training.clone().unwrap_or_default();
    let losses = training.epochs.last().and_then(|end| Some(end.holdout_loss? / end.train_loss));
    let counts = core.buffer.counts();
    let per_game = counts.positions as f64 / counts.games.max(1) as f64;
    let fresh = (last.games - before.games) as f64 * per_game;
    if last.verdict() == Verdict::Unusable {
        format!("The last candidate was unusable ({}): look at the logs.", last.fault)
    } else if let Some(ratio) = losses.filter(|&ratio| ratio > OVERFITTING) {
        format!(
            "The last candidate overfits, with a holdout loss {:.0}% above its training loss: lower \
             `{learner}.epochs`, or raise `buffer.positions`.",
            100.0 * (ratio - 1.0)
        )
    } else if last.verdict() != Verdict::LostSelection {
        format!(
            "Candidates win selection, but gain less than the {:.0} Elo that verification can see: \
             lower `gates.elo1` and raise `gates.max_pairs`, or wait for the gains to add up.",
            elo1(core)
        )
    } else if fresh < LEAST_FRESH_SHARE * training.train_positions as f64 {
        format!(
            "The last candidate had too little fresh data, about {} of its {} positions: raise \
             `{learner}.fresh_positions`.",
            thousands(fresh as u64),
            thousands(training.train_positions)
        )
    } else {
        "Candidates lose selection, so these games teach little that the champion does not know: \
         raise `selfplay.nodes`."
            .into()
    }
}
