//! What the run is doing now.

use pawl_proto::v1::{Activity, Stage};

use super::phrases::{llr, match_result};
use crate::core::{Candidate, Core, Group, Job, Kind, Test};

pub(crate) fn activity(core: &Core) -> Activity {
    let activity = if core.is_paused() {
        let why = core.hindrance().unwrap_or("`pawl admin resume` goes on");
        at_stage(Stage::Paused, &format!("paused; {why}"))
    } else if core.is_finished() {
        at_stage(Stage::Finishing, "finished")
    } else if core.is_finishing() {
        at_stage(Stage::Finishing, "playing the last rating games")
    } else {
        pipeline(core).into_iter().next().unwrap_or_else(|| before_training(core))
    };
    Activity { generation: core.candidates.history.next_number(), ..activity }
}

/// The candidates at the gates, and then those in training, whose numbers are only expected.
pub(super) fn pipeline(core: &Core) -> Vec<Activity> {
    let at_gates = core.candidates.at_gates().iter().map(|candidate| at_gates(core, candidate));
    let mut jobs: Vec<_> = core.jobs.of(Group::Training).collect();
    jobs.sort_by_key(|job| !job.is_held_at(core.clock.now));
    let all = at_gates.chain(jobs.into_iter().map(|job| in_training(core, job)));
    let numbered = all.zip(core.candidates.history.next_number()..);
    numbered.map(|(activity, generation)| Activity { generation, ..activity }).collect()
}

fn at_stage(stage: Stage, description: &str) -> Activity {
    Activity { stage: stage.into(), description: description.to_owned(), ..Activity::default() }
}

fn at_gates(core: &Core, candidate: &Candidate) -> Activity {
    let activity = match core.tests.gate_of(candidate.net.generation) {
        Some(gate) => at_gate(core, gate),
        None => {
            at_stage(Stage::Selection, "unusable, which is recorded after the earlier verdicts")
        }
    };
    Activity {
        learner: candidate.net.kind.clone(),
        variant: variant(&candidate.variant),
        epochs: candidate.training.clone().unwrap_or_default().epochs,
        ..activity
    }
}

fn at_gate(core: &Core, gate: &Test) -> Activity {
    let (stage, name) = match gate.kind {
        Kind::Selection => (Stage::Selection, "selection"),
        _ => (Stage::Verification, "verification"),
    };
    let wait = match gate.pairs.decision() {
        Some(decision) if core.waits_its_turn(gate.id, decision) => {
            ", whose verdict waits for the earlier ones"
        }
        Some(_) => ", whose verdict waits for audits",
        None => "",
    };
    let opponent = gate.players.second.generation;
    let rule = gate.rule(&core.config.policy);
    let result = gate.pairs.result();
    Activity {
        done: result.pairs(),
        total: rule.max_pairs().into(),
        result: (result.pairs() > 0).then(|| match_result(result)),
        evidence: rule.sprt().map(|sprt| llr(&sprt, &result)),
        ..at_stage(stage, &format!("{name} against generation {opponent}{wait}"))
    }
}

fn in_training(core: &Core, job: &Job) -> Activity {
    let activity = match core.candidates.trainers.progress(job.id) {
        _ if !job.is_held_at(core.clock.now) => at_stage(Stage::AwaitingTrainer, "training is due"),
        Some(report) => Activity {
            done: report.step_done,
            total: report.step_total,
            epochs: report.epochs.clone(),
            ..at_stage(Stage::Training, &report.step)
        },
        None => at_stage(Stage::Training, "training"),
    };
    let training = job.training().cloned().unwrap_or_default();
    Activity { variant: variant(&training.variant), learner: training.learner, ..activity }
}

fn before_training(core: &Core) -> Activity {
    let Some(due) = core.training_due() else {
        return at_stage(Stage::NotTraining, "no training, since the learner is none");
    };
    let activity = match due.collected < due.needed {
        true => Activity {
            done: due.collected,
            total: due.needed,
            ..at_stage(Stage::Collecting, "collecting positions")
        },
        false => at_stage(Stage::AwaitingTrainer, "training is due"),
    };
    Activity { learner: due.learner.name.clone(), ..activity }
}

pub(super) fn variant(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.to_owned())
}
