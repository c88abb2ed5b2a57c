//! Starting a core: on a new run, or on the records of an earlier one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use pawl_games::GameKind;
use pawl_proto::v1::{Conditions, MatchKind, NetInfo, StoredJob, StoredMatch, StoredRun};

use super::lease::Lease;
use super::{Buffer, Core, Damaged, EVENTS_KEPT, Effects, Job, Match, Records, Roster, Table};
use crate::policy::{Learner, Policy};

/// What may change in the course of a run.
#[derive(Debug, Clone)]
pub(crate) struct Terms {
    /// The text that `policy` and `learners` came from, which is kept with the run.
    pub(crate) settings: String,
    pub(crate) policy: Policy,
    /// Each takes over from those before it once the run has its first positions.
    pub(crate) learners: Vec<Learner>,
    pub(crate) engine_id: String,
    /// The number of the last generation to decide.
    pub(crate) generations: Option<u32>,
}

/// The run's main record, unless it has none yet.
pub(crate) fn stored_run(records: &impl Records) -> Result<Option<StoredRun>, Damaged> {
    records.newest_first(Table::State).next().transpose()
}

impl Core {
    /// The main record of a run that has done nothing.
    pub(crate) fn new_run(
        id: String,
        game: GameKind,
        seed: u64,
        audit_secret: u64,
        start: NetInfo,
    ) -> StoredRun {
        let (start, champion) = (Some(start.clone()), Some(start));
        StoredRun {
            id,
            game: game.to_string(),
            seed,
            audit_secret,
            start,
            champion,
            ..StoredRun::default()
        }
    }

    pub(crate) fn restore(
        run: StoredRun,
        records: &impl Records,
        terms: Terms,
    ) -> Result<Self, Damaged> {
        let roster = Roster::restore(records)?;
        let mut core = Self {
            game: run.game.parse().map_err(|error| Damaged(format!("{error}")))?,
            champion: run.champion.clone().ok_or(Damaged("the run has no champion".into()))?,
            schedule: run.schedule.clone().unwrap_or_default().into(),
            generations: records.last(Table::Generation, usize::MAX)?,
            ratings: Vec::new(),
            matches: restore_matches(records)?,
            jobs: restore_jobs(records)?,
            buffer: Buffer::restore(records, &roster, terms.policy.buffer.positions)?,
            roster,
            events: records.last(Table::Event, EVENTS_KEPT)?.into(),
            measurements: records.last(Table::Measurement, EVENTS_KEPT)?,
            trainer_heard: Duration::ZERO,
            date: Duration::ZERO,
            hold: None,
            damage: BTreeSet::new(),
            trainer_progress: None,
            match_streak: 0,
            now: Duration::ZERO,
            running_time: Duration::from_millis(run.running_millis),
            effects: Effects::default(),
            run,
            terms,
        };
        core.refit_ratings();
        core.adopt_terms();
        Ok(core)
    }

    pub(super) fn adopt_terms(&mut self) {
        self.run.settings.clone_from(&self.terms.settings);
        if self.run.engine_id != self.terms.engine_id {
            // A match is played by one engine from its first pair to its last.
            self.run.engine_id.clone_from(&self.terms.engine_id);
            self.withdraw_jobs(|job| job.games().is_some());
            self.matches.values_mut().for_each(Match::restart);
        }
        let known: Vec<String> = self.terms.learners.iter().map(|l| l.name.clone()).collect();
        self.withdraw_jobs(|job| {
            job.learner().is_some_and(|learner| !known.iter().any(|name| name == learner))
        });
        self.undo_slips();
        self.recount_matches();
        self.save_state();
    }

    /// Games at far more nodes than the settings now ask for would hold workers for no reason.
    fn undo_slips(&mut self) {
        const TOLERATED_FACTOR: u64 = 4;
        let policy = self.terms.policy.clone();
        let self_play = self.schedule.nodes(&policy, self.run.positions);
        let nodes_for = |kind| match kind {
            MatchKind::Unspecified => self_play,
            kind => Match::nodes(kind, &policy),
        };
        let is_slip =
            |kind, asked: Conditions| asked.soft_nodes > TOLERATED_FACTOR * nodes_for(kind);
        self.withdraw_jobs(|job| {
            job.games()
                .is_some_and(|games| is_slip(games.kind(), games.conditions.unwrap_or_default()))
        });
        for open in self.matches.values_mut().filter(|open| is_slip(open.kind, open.conditions)) {
            open.conditions = policy.games.conditions(nodes_for(open.kind));
            open.restart();
            // Or self-play would have to make up for the pairs that were called off.
            self.run.match_debt = 0;
        }
    }
}

fn restore_matches(records: &impl Records) -> Result<BTreeMap<u64, Match>, Damaged> {
    let stored = records.newest_first::<StoredMatch>(Table::Match);
    stored.map(|stored| Match::restore(stored?).map(|open| (open.number, open))).collect()
}

fn restore_jobs(records: &impl Records) -> Result<BTreeMap<u64, Job>, Damaged> {
    let restore = |stored: StoredJob| {
        stored.task.as_ref().ok_or(Damaged("a job has no task".into()))?;
        let lease = (!stored.holders.is_empty()).then(Lease::after_restart);
        Ok((stored.number, Job { stored, lease }))
    };
    records.newest_first(Table::Job).map(|stored| restore(stored?)).collect()
}
