//! Starting a core: on a new run, or on the records of an earlier one.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use pawl_games::{Book, GameKind};
use pawl_proto::v1::{
    GamesKind, NetInfo, StoredGames, StoredImport, StoredJob, StoredMatch, StoredRun,
};

use super::lease::Lease;
use super::{Buffer, Core, Damaged, EVENTS_KEPT, Effects, Job, Match, Records, Roster, Table};
use crate::policy::{Learner, Policy};

/// What may change in the course of a run.
#[derive(Debug, Clone, Default)]
pub(crate) struct Terms {
    /// The text that `policy` and `learners` came from, which is kept with the run.
    pub(crate) settings: String,
    pub(crate) policy: Policy,
    /// Each takes over from those before it once the run has its first positions.
    pub(crate) learners: Vec<Learner>,
    pub(crate) engine_id: String,
    /// The kind of net that an outside engine can be handed.
    pub(crate) outside_kind: String,
    /// Both are empty for random openings.
    pub(crate) book_id: String,
    pub(crate) book: Arc<Book>,
    /// Why the book cannot be read, if it cannot. The run then waits.
    pub(crate) book_fault: Option<String>,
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
            imports: restore_imports(records)?,
            buffer: Buffer::restore(records, &roster, terms.policy.buffer.positions)?,
            roster,
            events: records.last(Table::Event, EVENTS_KEPT)?.into(),
            measurements: records.last(Table::Measurement, EVENTS_KEPT)?,
            trainer_heard: Duration::ZERO,
            date: Duration::ZERO,
            hold: None,
            next_review: Duration::ZERO,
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
        let Terms { engine_id, book_id, .. } = &self.terms;
        if (&self.run.engine_id, &self.run.book) != (engine_id, book_id) {
            let is_new_book = self.run.book != *book_id;
            (self.run.engine_id, self.run.book) = (engine_id.clone(), book_id.clone());
            if is_new_book {
                self.run.verification_lines = 0;
                self.matches
                    .values_mut()
                    .filter(|open| open.kind == GamesKind::Verification)
                    .for_each(|open| {
                        open.first_line = 0;
                        open.restart();
                    });
            }
            // A match is played by one engine and from one book, from its first pair to its last.
            self.play_again(|_| true);
            self.restart_scoring();
        }
        let known: Vec<String> = self.terms.learners.iter().map(|l| l.name.clone()).collect();
        self.withdraw_jobs(|job| {
            job.learner().is_some_and(|learner| !known.iter().any(|name| name == learner))
        });
        self.undo_outdated_games();
        self.anchor_champion();
        self.verify_champion_again();
        self.recount_matches();
        self.save_state();
    }

    /// Withdraws the jobs for `unwanted` games, and starts such matches afresh on today's terms.
    pub(super) fn play_again(&mut self, unwanted: impl Fn(&StoredGames) -> bool) {
        self.withdraw_jobs(|job| job.games().is_some_and(&unwanted));
        let again = self.matches.values().filter(|open| !open.ended && unwanted(&open.games(0..0)));
        for number in again.map(|open| open.number).collect::<Vec<_>>() {
            let Some(mut open) = self.matches.remove(&number) else { continue };
            if open.kind == GamesKind::Verification {
                open.first_line = open.first_line.saturating_add(open.issued);
            }
            open.restart();
            if open.exhibition.is_none() {
                let policy = &self.terms.policy;
                open.conditions =
                    policy.games.conditions(Match::nodes(open.kind, policy, open.positions));
                // Or self-play would have to make up for the pairs that were called off.
                self.run.match_debt = 0;
            }
            if open.decides() || open.kind == GamesKind::Rating {
                open.seat_at_equal_cost(self.lineup_for([&open.first, &open.second]));
            }
            self.add_match(open);
        }
    }

    /// Those for an engine that is no longer the one being trained, and those at far more nodes than the
    /// settings now ask for, which would hold workers for no reason.
    fn undo_outdated_games(&mut self) {
        const TOLERATED_FACTOR: u64 = 4;
        let (policy, kind) = (self.terms.policy.clone(), self.terms.outside_kind.clone());
        let positions = self.run.positions;
        let self_play = self.schedule.nodes(&policy, positions);
        self.play_again(|games| {
            let played_by = games.lineup.as_ref().and_then(|lineup| lineup.engines()[0]);
            let can_be_handed =
                [&games.first, &games.second].into_iter().flatten().all(|net| net.kind == kind);
            let is_by_another = played_by != policy.outside.trained().filter(|_| can_be_handed);
            let is_slip =
                |nodes| games.conditions.unwrap_or_default().soft_nodes > TOLERATED_FACTOR * nodes;
            match games.kind() {
                GamesKind::Exhibition => false,
                GamesKind::SelfPlay => is_slip(self_play) || is_by_another && played_by.is_some(),
                GamesKind::Anchor => is_slip(policy.rating.nodes),
                other => is_slip(Match::nodes(other, &policy, positions)) || is_by_another,
            }
        });
    }
}

fn restore_imports(records: &impl Records) -> Result<BTreeMap<String, StoredImport>, Damaged> {
    let stored = records.newest_first::<StoredImport>(Table::Import);
    stored.map(|import| import.map(|import| (import.digest.clone(), import))).collect()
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
