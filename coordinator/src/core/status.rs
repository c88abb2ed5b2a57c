//! The run as people and scripts see it.

use pawl_proto::v1::{
    Activity, GamesKind, Generation, MatchResult, Rating, Stage, Status, StoredGeneration, Verdict,
};
use pawl_proto::{counted, thousands};
use pawl_rating::Pentanomial;

use super::doubt::{doubt_of, is_in_doubt};
use super::gates::pentanomial;
use super::history::evidence;
use super::{Core, Match};

impl Core {
    /// The size of the archive and the damaged files are left to the caller.
    pub(crate) fn status(&self) -> Status {
        let mut workers = self.roster.describe(self.lately(), &self.open_audits());
        for worker in workers.iter_mut().filter(|worker| worker.connected) {
            worker.notices = self.notices(&worker.name);
        }
        let policy = &self.terms.policy;
        Status {
            run: self.run.id.clone(),
            game: self.run.game.clone(),
            games: self.run.games,
            positions: self.run.positions,
            buffer: Some(self.buffer.size()),
            champion: Some(self.champion.clone()),
            start: self.run.start.clone(),
            generations: self.generations.iter().map(|stored| self.describe(stored)).collect(),
            workers,
            activity: Some(self.activity()),
            nodes: self.schedule.nodes(policy, self.run.positions),
            plateau: self.plateau(),
            rating_nodes: policy.rating.nodes,
            paused: self.run.paused,
            events: self.events.iter().cloned().collect(),
            archive_bytes: 0,
            damage: Vec::new(),
            doubt: self.describe_doubt(),
            advice: self.advice(),
            growth_advice: self.growth_advice(),
            measurements: self.measurements.clone(),
            seconds: self.running_time.as_secs() / 60 * 60,
            imports: Some(self.describe_imports()),
            submissions: self
                .run
                .submissions
                .iter()
                .map(|net| net.submitted().to_owned())
                .collect(),
            engines: self.describe_engines(),
        }
    }

    pub(super) fn describe(&self, stored: &StoredGeneration) -> Generation {
        let last_epoch = stored.training.as_ref().and_then(|training| training.epochs.last());
        let rating = self.ratings.get(stored.number as usize).copied().flatten();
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
            training: stored.training.clone(),
            selection: pentanomial(&stored.selection).map(match_result),
            verification: pentanomial(&stored.verification).map(match_result),
            rating: rating.map(|rating| Rating { elo: rating.elo, margin: rating.margin }),
            games: stored.games,
            seconds: stored.seconds,
            nodes: stored.nodes,
            submitted: stored.submitted.clone(),
        }
    }

    pub(super) fn activity(&self) -> Activity {
        let activity = if self.is_paused() {
            let why = self.hindrance().unwrap_or("`pawl admin resume` goes on");
            Activity {
                stage: Stage::Paused.into(),
                description: format!("paused; {why}"),
                ..Activity::default()
            }
        } else if self.is_finishing() {
            let text =
                if self.is_finished() { "finished" } else { "playing the last rating games" };
            Activity {
                stage: Stage::Finishing.into(),
                description: text.into(),
                ..Activity::default()
            }
        } else if let Some(gate) = self.matches.values().find(|open| open.is_gate()) {
            self.gate_activity(gate)
        } else {
            self.training_activity()
        };
        Activity { generation: self.next_generation(), ..activity }
    }

    fn gate_activity(&self, gate: &Match) -> Activity {
        let (stage, name) = match gate.kind {
            GamesKind::Selection => (Stage::Selection, "selection"),
            _ => (Stage::Verification, "verification"),
        };
        let wait = if gate.end.is_some() { ", whose verdict waits for audits" } else { "" };
        let training = self.run.candidate.as_ref().and_then(|candidate| candidate.training.clone());
        Activity {
            stage: stage.into(),
            learner: gate.first.kind.clone(),
            description: format!("{name} against generation {}{wait}", gate.second.generation),
            done: gate.result().pairs(),
            total: gate.max_pairs(&self.terms.policy).into(),
            result: Some(gate.result()).filter(|result| result.pairs() > 0).map(match_result),
            evidence: (stage == Stage::Verification)
                .then(|| evidence(&gate.gates(&self.terms.policy).sprt(), &gate.result())),
            epochs: training.unwrap_or_default().epochs,
            ..Activity::default()
        }
    }

    fn training_activity(&self) -> Activity {
        let (due, job) = (self.due(), self.training_job());
        let learner = job.map_or(due.learner.name.as_str(), |(_, learner)| learner).to_owned();
        let activity = |stage: Stage, description: &str, done, total| Activity {
            stage: stage.into(),
            learner,
            description: description.to_owned(),
            done,
            total,
            ..Activity::default()
        };
        match (job, &self.trainer_progress) {
            (Some((job, _)), Some(report)) if job.is_held_at(self.now) => Activity {
                epochs: report.epochs.clone(),
                ..activity(Stage::Training, &report.step, report.step_done, report.step_total)
            },
            (Some((job, _)), None) if job.is_held_at(self.now) => {
                activity(Stage::Training, "training", 0, 0)
            }
            (None, _) if due.collected < due.needed => {
                activity(Stage::Collecting, "collecting positions", due.collected, due.needed)
            }
            _ => activity(Stage::AwaitingTrainer, "training is due", 0, 0),
        }
    }

    fn plateau(&self) -> Option<String> {
        let policy = &self.terms.policy;
        let failures = self.schedule.plateau(&policy.plateau)?;
        let failed = &self.generations[self.generations.len().saturating_sub(failures)..];
        let count = |verdict| failed.iter().filter(|failed| failed.verdict() == verdict).count();
        let why = if 2 * count(Verdict::Unusable) > failures {
            "most were unusable, so training itself is failing".to_owned()
        } else if 2 * count(Verdict::LostSelection) > failures {
            "most lost selection, so these positions teach little that it does not know".to_owned()
        } else {
            format!(
                "their gains are too small for verification, which looks for {:.0} Elo",
                policy.gates_at(self.run.positions).elo1
            )
        };
        Some(format!(
            "{failures} candidates in a row failed to beat generation {}: {why}. Self-play now \
             searches {} nodes a move, and training waits for {} positions.",
            self.champion.generation,
            thousands(self.schedule.nodes(policy, self.run.positions)),
            thousands(self.due().needed),
        ))
    }
}

fn match_result(result: Pentanomial) -> MatchResult {
    let estimate = result.estimate();
    MatchResult { pentanomial: result.0.to_vec(), elo: estimate.elo, margin: estimate.margin }
}

fn reason(stored: &StoredGeneration) -> String {
    let played = |counts: &[u32]| {
        let result = pentanomial(counts).unwrap_or_default();
        format!("{:.1}% of {}", 100.0 * result.score(), counted(result.pairs(), "pair"))
    };
    let (selection, verification) = (played(&stored.selection), played(&stored.verification));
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
