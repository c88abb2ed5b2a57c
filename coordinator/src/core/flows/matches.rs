//! The matches that the admin asks for. They decide nothing about the run.

use std::time::Duration;

use pawl_proto::ids::{NetId, TestId};
use pawl_proto::v1::{Conditions, Lineup, StartMatchRequest};

use crate::core::events::Event;
use crate::core::games::{Kind, Net, Players};
use crate::core::refusal::Refusal;
use crate::core::state::Core;
use crate::core::tests::{Request, Test};

const MAX_PAIRS: u32 = 20_000;
/// A match that nobody has asked about for this long is closed.
const WATCH_TIMEOUT: Duration = Duration::from_secs(600);
/// The length at which a game that is not adjudicated is a draw.
const MAX_PLIES: u32 = 2000;

impl Core {
    pub(crate) fn start_match(&mut self, asked: StartMatchRequest) -> Result<TestId, Refusal> {
        let request = asked.exhibition.filter(|it| (1..=MAX_PAIRS).contains(&it.pairs));
        let Some(request) = request.filter(|_| asked.nodes > 0) else {
            return Err(Refusal::MatchOutOfRange { max_pairs: MAX_PAIRS });
        };
        let net = |id| Net { id: NetId(id), ..Net::default() };
        let players = Players {
            first: net(asked.first),
            second: net(asked.second),
            setup: asked.lineup.filter(|setup| *setup != Lineup::default()),
        };
        if let Some(engines) = self.workers.lacking_engines(&players, self.lately()) {
            return Err(Refusal::LacksEngines(engines));
        }
        let usual = self.config.policy.games.conditions(asked.nodes);
        let played_out = Conditions { max_plies: MAX_PLIES, win_score: 0, draw_plies: 0, ..usual };
        let test = Test {
            limits: if asked.adjudicate { usual } else { played_out },
            request: Some(Request { watched: self.clock.now, ..request.into() }),
            ..self.draft_test(Kind::Match, players)
        };
        Ok(self.tests.add(test, &mut self.journal))
    }

    pub(crate) fn requested_match(&self, id: TestId) -> Result<&Test, Refusal> {
        self.tests.get(id).filter(|test| test.request.is_some()).ok_or(Refusal::UnknownMatch(id))
    }

    pub(crate) fn note_watcher(&mut self, id: TestId) {
        self.tests.note_watcher(id, self.clock.now);
    }

    pub(crate) fn close_match(&mut self, id: TestId) -> Result<(), Refusal> {
        self.requested_match(id)?;
        self.close_test(id);
        Ok(())
    }

    /// Otherwise a command that was killed would keep the workers from self-play for days.
    pub(super) fn close_unwatched_matches(&mut self) {
        let now = self.clock.now;
        let is_unwatched = |request: &Request| now > request.watched + WATCH_TIMEOUT;
        for id in self.tests.ids(|test| test.request.as_ref().is_some_and(is_unwatched)) {
            if let Some(Test { request: Some(request), pairs, .. }) = self.close_test(id)
                && !request.is_over
            {
                self.announce(Event::MatchAbandoned {
                    title: request.title,
                    result: pairs.result(),
                });
            }
        }
    }

    /// It stays until whoever asked for it has read it.
    pub(super) fn end_match(&mut self, mut test: Test) {
        if let Some(request) = test.request.as_mut().filter(|request| !request.is_over) {
            request.is_over = true;
            let title = request.title.clone();
            self.announce(Event::MatchEnded { title, result: test.pairs.result() });
        }
        self.tests.add(test, &mut self.journal);
    }
}
