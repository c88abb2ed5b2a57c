//! What workers and trainers send, and what becomes of it.

use pawl_proto::v1::{
    EngineCopy, GamesJob, Holder, LeaseGamesRequest, Progress, ScoringJob, TrainingJob,
};

use super::super::queue::{able, built};
use super::super::world::{candidate, holder, lie, play, quick_job, trainer};
use super::{LIAR, Message, Schedule};
use crate::core::{Assignment, BatchSummary, Trained};

pub(super) const OUTSIDE_ENGINES: [&str; 2] = ["mine", "rival"];

impl Schedule {
    /// Gives the messages that follow from it.
    pub(super) fn deliver(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Lease(from) => return self.lease(from).into_iter().collect(),
            Message::Build(to, job) => {
                if self.world.core.note_build(&to.name, built(&job, "aaa", 42, 1000)) == Ok(true) {
                    self.built.entry(to.process).or_default().push(job.key);
                    self.count("build");
                }
            }
            Message::Games(to, job, _) if job.test.is_some() && self.rng.below(10) == 0 => {
                self.built.remove(&to.process);
                if self.world.core.hand_back(&job.id, &to.name, None) == Ok(true) {
                    self.count("job that is handed back");
                }
            }
            Message::Games(to, job, _) if job.test.is_none() && self.rng.below(100) == 0 => {
                if self.world.core.hand_back(&job.id, &to.name, Some("no".into())) == Ok(true) {
                    self.count("job that has failed");
                }
            }
            Message::Games(to, job, engine) => {
                let progress = Message::Progress(to.clone(), job.id.clone());
                return vec![progress, Message::Played(to, job, engine)];
            }
            Message::Scoring(to, job, engine) => {
                let progress = Message::Progress(to.clone(), job.id.clone());
                return vec![progress, Message::Scored(to, job, engine)];
            }
            Message::Progress(from, job) => {
                self.world.core.note_progress(&Progress { job, holder: Some(from), done: 1 });
            }
            Message::Played(from, job, engine) => {
                return self.hand_in_games(&from, &job, &engine).into_iter().collect();
            }
            Message::Scored(from, job, engine) => self.hand_in_scores(&from, &job, &engine),
            Message::Receipt(run, file) => {
                if run == self.world.core.run.id {
                    self.seen.acknowledged.insert(file);
                }
            }
            Message::LeaseTraining(from) => {
                let job = self.world.core.lease_training(&from, trainer());
                return job.map(|job| Message::Training(from, job)).into_iter().collect();
            }
            Message::Training(to, job) => return vec![Message::Candidate(to, job)],
            Message::Candidate(from, job) => self.hand_in_candidate(&from, &job),
            Message::Command(seed) => self.give_command(seed),
        }
        Vec::new()
    }

    fn lease(&mut self, from: Holder) -> Option<Message> {
        let build = |name: &str| EngineCopy {
            name: name.into(),
            identity: name.into(),
            fingerprint: name.into(),
            takes_nets: true,
        };
        let has_engines = from.process.is_multiple_of(2);
        let engines = OUTSIDE_ENGINES.into_iter().filter(|_| has_engines).map(build).collect();
        let is_behind = self.mixes_versions && from.process % 3 == 1;
        let engine = if is_behind { "engine".into() } else { self.world.config.engine_id.clone() };
        let request =
            LeaseGamesRequest { engines, engine_id: engine.clone(), ..self.world.request() };
        let request = able(request, self.built.get(&from.process).cloned().unwrap_or_default());
        let assignment = self.world.core.lease_work(&from, &request).ok()?;
        self.asked.insert((from.name.clone(), engine.clone()), self.world.core.clock.now);
        Some(match assignment? {
            Assignment::Games(spec) => Message::Games(from, quick_job(&spec), engine),
            Assignment::Build(job) => Message::Build(from, job),
            Assignment::Scoring(job) => Message::Scoring(from, job, engine),
        })
    }

    fn lies(&self, worker: &Holder) -> bool {
        self.is_lying && worker.name == holder(LIAR).name
    }

    fn hand_in_games(&mut self, from: &Holder, job: &GamesJob, engine: &str) -> Option<Message> {
        let mut played = if self.lies(from) { lie(job) } else { play(job) };
        played.digest += engine;
        played.pair_digests.iter_mut().for_each(|digest| *digest ^= engine.len() as u32);
        let (file, _) = played.file.clone()?;
        let core = &mut self.world.core;
        let games = core.held_games(&job.id, &from.name).ok().flatten().map(|spec| spec.games);
        let is_audit = core.jobs.iter().any(|open| {
            job.id.as_ref().is_some_and(|id| id.number == open.id.0) && open.is_audit()
        });
        let counted = core.accept_games(&job.id, from, played) == Ok(true);
        let games = games.filter(|_| counted)?;
        if games.for_verdict {
            self.seen.replayed.insert((games.series, games.openings.start));
            self.count("audit for a verdict");
        } else if is_audit {
            self.count("audit of games");
            if engine != self.world.config.engine_id {
                self.count("audit on an earlier engine");
            }
        } else {
            self.count(games.kind.stored().name());
            if games.players.engines()[0] == Some(OUTSIDE_ENGINES[0]) {
                self.count("games of an outside engine");
            }
            return Some(Message::Receipt(self.world.core.run.id.clone(), file));
        }
        None
    }

    fn hand_in_scores(&mut self, from: &Holder, job: &ScoringJob, engine: &str) {
        let part = BatchSummary {
            digest: format!("{} {engine}", self.lies(from)),
            file: Some((format!("scored in {:?}", job.id), 10)),
            positions: 300,
            ..BatchSummary::default()
        };
        let core = &mut self.world.core;
        let held = core.held_scoring(&job.id, &from.name).ok().flatten();
        if core.accept_scored(&job.id, &from.name, part) == Ok(true) {
            self.count(if held.unwrap().is_audit { "audit of scoring" } else { "scoring" });
        }
    }

    fn hand_in_candidate(&mut self, from: &Holder, job: &TrainingJob) {
        let fails = job.seed.is_multiple_of(20);
        let trained =
            if fails { Trained::Unusable("NaN".into()) } else { candidate(job, self.world.gain) };
        let core = &mut self.world.core;
        if core.accept_training(&job.id, &from.name, Default::default(), trained) == Ok(true) {
            let has_several = core.candidates.at_gates().len() > 1;
            self.count(if fails { "failed training" } else { "training" });
            if has_several {
                self.count("several candidates at the gates");
            }
        }
    }
}
