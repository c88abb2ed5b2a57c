//! What the run is doing now.

use pawl_proto::v1::{Activity, Stage};

use super::phrases::{llr, match_result};
use crate::core::{Core, Kind, Test};

pub(crate) fn activity(core: &Core) -> Activity {
    let activity = if core.is_paused() {
        let why = core.hindrance().unwrap_or("`pawl admin resume` goes on");
        at_stage(Stage::Paused, &format!("paused; {why}"))
    } else if core.is_finished() {
        at_stage(Stage::Finishing, "finished")
    } else if core.is_finishing() {
        at_stage(Stage::Finishing, "playing the last rating games")
    } else if let Some(gate) = core.tests.gate() {
        at_gate(core, gate)
    } else {
        before_gates(core)
    };
    Activity { generation: core.candidates.history.next_number(), ..activity }
}

fn at_stage(stage: Stage, description: &str) -> Activity {
    Activity { stage: stage.into(), description: description.to_owned(), ..Activity::default() }
}

fn at_gate(core: &Core, gate: &Test) -> Activity {
    let (stage, name) = match gate.kind {
        Kind::Selection => (Stage::Selection, "selection"),
        _ => (Stage::Verification, "verification"),
    };
    let wait = if gate.awaits_audits() { ", whose verdict waits for audits" } else { "" };
    let opponent = gate.players.second.generation;
    let training = core.candidates.at_gates().and_then(|candidate| candidate.training.clone());
    let rule = gate.rule(&core.config.policy);
    let result = gate.pairs.result();
    Activity {
        learner: gate.players.first.kind.clone(),
        done: result.pairs(),
        total: rule.max_pairs().into(),
        result: (result.pairs() > 0).then(|| match_result(result)),
        evidence: rule.sprt().map(|sprt| llr(&sprt, &result)),
        epochs: training.unwrap_or_default().epochs,
        ..at_stage(stage, &format!("{name} against generation {opponent}{wait}"))
    }
}

fn before_gates(core: &Core) -> Activity {
    let Some(due) = core.training_due() else {
        return at_stage(Stage::NotTraining, "no training, since the learner is none");
    };
    let job = core.jobs.training();
    let is_training = job.is_some_and(|(job, _)| job.is_held_at(core.clock.now));
    let activity = match &core.candidates.trainer.progress {
        Some(report) if is_training => Activity {
            done: report.step_done,
            total: report.step_total,
            epochs: report.epochs.clone(),
            ..at_stage(Stage::Training, &report.step)
        },
        None if is_training => at_stage(Stage::Training, "training"),
        _ if job.is_none() && due.collected < due.needed => Activity {
            done: due.collected,
            total: due.needed,
            ..at_stage(Stage::Collecting, "collecting positions")
        },
        _ => at_stage(Stage::AwaitingTrainer, "training is due"),
    };
    let learner = job.map_or(due.learner.name.as_str(), |(_, learner)| learner).to_owned();
    Activity { learner, ..activity }
}
