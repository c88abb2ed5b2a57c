//! The matches of `StartMatch`. Each is a test of the queue that stays open only while it is watched.

use std::time::Duration;

use pawl_proto::ids::{NetId, QueueId, WorkerId, WorkerName};
use pawl_proto::v1::{
    Conditions, Exhibition, Lineup, SprtTerms, StartMatchRequest, StoredMatch, TestKind,
    TestPlayer, TestSpec, TestSprt,
};
use pawl_proto::versions::engine_of;

use crate::core::games::{Net, Players};
use crate::core::queue::{QueuedTest, State};
use crate::core::records::{Damaged, Key, Records, Table};
use crate::core::refusal::Refusal;
use crate::core::state::Core;

const MAX_PAIRS: u32 = 20_000;
/// A match that nobody has asked about for this long is closed.
const WATCH_TIMEOUT: Duration = Duration::from_secs(600);

impl Core {
    /// Its two nets have these `formats`.
    pub(crate) fn start_match(
        &mut self,
        asked: StartMatchRequest,
        formats: [u32; 2],
    ) -> Result<QueueId, Refusal> {
        let rule = asked.exhibition.filter(|it| (1..=MAX_PAIRS).contains(&it.pairs));
        let Some(rule) = rule.filter(|_| asked.nodes > 0) else {
            return Err(Refusal::MatchOutOfRange { max_pairs: MAX_PAIRS });
        };
        let net = |id, format| Net { id: NetId(id), format, ..Net::default() };
        let players = Players {
            first: net(asked.first, formats[0]),
            second: net(asked.second, formats[1]),
            setup: asked.lineup,
        };
        if let Some(engines) = self.workers.lacking_engines(&players, self.lately()) {
            return Err(Refusal::LacksEngines(engines));
        }
        self.check_room_in_queue()?;
        let spec = TestSpec { adjudicate: asked.adjudicate, ..spec(&players, asked.nodes, rule) };
        spec.rule().check().map_err(Refusal::InvalidSprt)?;
        let test = self.draft_match(self.queue.next_id(), spec);
        Ok(self.enqueue(test))
    }

    fn draft_match(&self, id: QueueId, spec: TestSpec) -> QueuedTest {
        let mut test =
            self.draft_queued(id, TestSpec { book: self.config.book_id.clone(), ..spec });
        test.is_watched = true;
        test.pace.watched = self.clock.now;
        test
    }

    pub(crate) fn requested_match(&self, id: QueueId) -> Result<&QueuedTest, Refusal> {
        let is_known =
            |test: &&QueuedTest| test.is_watched && !matches!(test.state, State::Failed(_));
        self.queue.get(id).filter(is_known).ok_or(Refusal::UnknownMatch(id))
    }

    pub(crate) fn note_watcher(&mut self, id: QueueId) {
        self.queue.update_pace(id, |pace| pace.watched = self.clock.now);
    }

    pub(crate) fn close_match(&mut self, id: QueueId) -> Result<(), Refusal> {
        self.requested_match(id)?;
        self.end_test(id, State::Stopped);
        self.queue.update(id, &mut self.journal, |test| test.is_watched = false);
        Ok(())
    }

    pub(super) fn stop_unwatched_matches(&mut self) {
        let now = self.clock.now;
        let is_unwatched =
            |test: &&QueuedTest| test.is_watched && now > test.pace.watched + WATCH_TIMEOUT;
        let unwatched: Vec<_> =
            self.queue.open().filter(is_unwatched).map(|test| test.id).collect();
        for id in unwatched {
            self.close_match(id).ok();
        }
    }

    /// Older versions kept these matches with the run's own tests. Each keeps its results, and its
    /// number unless a test of the queue has that.
    pub(super) fn move_matches_to_the_queue(
        &mut self,
        records: &impl Records,
    ) -> Result<(), Damaged> {
        for stored in records.newest_first::<StoredMatch>(Table::Match).rev() {
            let stored = stored?;
            let Some(rule) = stored.exhibition else { continue };
            self.journal.delete(Key::numbered(Table::Match, stored.number));
            let limits = stored.conditions.unwrap_or_default();
            let players = Players {
                first: stored.first.unwrap_or_default().into(),
                second: stored.second.unwrap_or_default().into(),
                setup: stored.lineup,
            };
            let spec = TestSpec {
                win_score: Some(limits.win_score),
                draw_plies: Some(limits.draw_plies),
                ..spec(&players, limits.soft_nodes, rule)
            };
            let id = self.queue.next_id().max(QueueId(stored.number));
            let mut test = self.draft_match(id, spec);
            let hard_nodes = limits.hard_nodes / limits.soft_nodes.max(1);
            test.limits = Conditions { soft_nodes: 1, hard_nodes, ..limits };
            if test.has_pawls_engine() {
                engine_of(&self.run.engine_id, self.run.game).clone_into(&mut test.engine_id);
            }
            test.skip_to(stored.issued);
            for (number, (&pair, worker)) in (0..).zip(stored.results.iter().zip(stored.players)) {
                let worker = self.workers.by_id(WorkerId(worker));
                let name = worker.map_or(WorkerName::default(), |worker| worker.name.clone());
                test.record(0, number, &[pair], &name);
            }
            self.enqueue(test);
            self.settle_queued(id);
        }
        Ok(())
    }
}

fn spec(players: &Players, nodes: u64, rule: Exhibition) -> TestSpec {
    let Lineup { first_engine, second_engine, second_nodes, time_control } =
        players.setup.clone().unwrap_or_default();
    let player = |net: &Net, engine: String, nodes| TestPlayer {
        name: if engine.is_empty() { format!("{:.12}", net.id.0) } else { format!("uci:{engine}") },
        engine,
        net: net.id.to_string(),
        net_format: net.format,
        nodes: if time_control.is_empty() { nodes } else { 0 },
        time_control: time_control.clone(),
        ..TestPlayer::default()
    };
    let sprt = |SprtTerms { elo0, elo1, alpha, beta }| TestSprt {
        elo0,
        elo1,
        alpha,
        beta,
        normalized: false,
    };
    TestSpec {
        kind: TestKind::Match.into(),
        players: vec![
            player(&players.first, first_engine, nodes),
            player(&players.second, second_engine, second_nodes.unwrap_or(nodes)),
        ],
        max_pairs: rule.pairs,
        sprt: rule.sprt.map(sprt),
        unscaled_clocks: true,
        note: rule.title,
        ..TestSpec::default()
    }
}
