//! Going on under a config that may differ from the last: after a start, or a change of settings.

use std::sync::Arc;

use pawl_games::Book;
use pawl_proto::v1::StoredRun;

use crate::core::buffer::Replay;
use crate::core::config::Config;
use crate::core::events::Event;
use crate::core::games::Kind;
use crate::core::jobs::{Job, Training};
use crate::core::records::{Damaged, Records};
use crate::core::state::Core;
use crate::core::tests::nodes_for;

/// Games at more than this many times the nodes that the settings ask for would hold workers for no reason.
const TOLERATED_FACTOR: u64 = 4;

impl Core {
    pub(crate) fn restore(
        run: StoredRun,
        records: &impl Records,
        config: Config,
    ) -> Result<Self, Damaged> {
        let mut core = Self::read(run, records, config)?;
        core.move_matches_to_the_queue(records)?;
        core.adopt_config();
        Ok(core)
    }

    /// `records` must hold all earlier effects.
    pub(crate) fn revise(
        &mut self,
        config: Config,
        changes: &[String],
        records: &impl Records,
    ) -> Result<(), Damaged> {
        let capacity = config.policy.buffer.positions;
        self.buffer.replay = Replay::restore(records, &self.workers, capacity)?;
        self.config = config;
        self.announce(Event::SettingsChanged(changes.to_vec()));
        self.adopt_config();
        Ok(())
    }

    /// Takes the run's book, which could not be read before.
    pub(crate) fn recover_book(&mut self, book: Arc<Book>) {
        self.config.book = book;
        self.config.book_fault = None;
        self.announce(Event::BookRecovered);
    }

    fn adopt_config(&mut self) {
        // A test is played from one book, from its first pair to its last.
        if self.run.book_id != self.config.book_id {
            self.run.book_id.clone_from(&self.config.book_id);
            self.tests.rewind_book();
            self.play_again(|_| true);
        }
        self.adopt_queue();
        self.adopt_embedded();
        if self.run.engine_id.is_empty() {
            self.run.engine_id.clone_from(&self.config.engine_id);
        }
        let without_lines = self.tests.extend_reservations(&self.config.policy);
        self.play_again(|games| games.test().is_some_and(|test| without_lines.contains(&test)));
        let is_known = |training: &Training| {
            let learner = self.config.learner(&training.learner);
            learner.is_some_and(|learner| learner.recipe_of(&training.variant).is_some())
        };
        let is_unknown = |job: &Job| job.training().is_some_and(|training| !is_known(training));
        self.jobs.withdraw(is_unknown, &mut self.journal);
        self.undo_outdated_games();
        self.anchor_champion();
        self.verify_champion_again();
        self.recount_tests();
        self.judge_next();
        self.save();
    }

    /// Those of an engine that is no longer the one being trained, and those at far too many nodes.
    fn undo_outdated_games(&mut self) {
        let policy = self.config.policy.clone();
        let config = self.config.clone();
        let positions = self.buffer.counts().positions;
        let self_play_nodes = self.self_play_nodes();
        self.play_again(|games| {
            let players = &games.players;
            let [played_by, _] = players.engines();
            let is_by_another =
                players.engines() != config.engines_for([&players.first, &players.second]);
            let exceeds = |nodes| games.limits.soft_nodes > TOLERATED_FACTOR * nodes;
            match games.kind {
                Kind::SelfPlay => exceeds(self_play_nodes) || is_by_another && played_by.is_some(),
                Kind::Anchor => exceeds(policy.rating.nodes),
                other => exceeds(nodes_for(other, &policy, positions)) || is_by_another,
            }
        });
    }
}
