//! Ratings on an outside scale: each champion's test against the anchor, and those measured elsewhere.

use pawl_proto::v1::{Lineup, Measurement};

use crate::core::events::{AnchorRating, Event};
use crate::core::games::{Kind, Net, Players};
use crate::core::refusal::Refusal;
use crate::core::state::Core;
use crate::core::tests::Test;

impl Core {
    /// Has the champion meet the anchor, unless it has. An earlier one that is still waiting to is left out.
    pub(super) fn anchor_champion(&mut self) {
        let outside = &self.config.policy.outside;
        let champion = self.candidates.champion().clone();
        let setup = outside.anchor().map(|anchor| Lineup {
            second_engine: anchor.to_owned(),
            second_nodes: Some(outside.anchor_nodes),
            time_control: outside.anchor_clock().unwrap_or_default().to_owned(),
            ..self.players(champion.clone(), champion.clone()).setup.unwrap_or_default()
        });
        let pairing = setup.as_ref().map_or(String::new(), |setup| {
            let Lineup { first_engine, second_engine, time_control, .. } = setup;
            let nodes = outside.anchor_nodes;
            format!("{} {first_engine} {second_engine} {nodes} {time_control}", champion.id)
        });
        if !self.tests.set_anchored(pairing) {
            return;
        }
        let is_current = |test: &Test| test.pairs.issued() > 0 && test.players.setup == setup;
        for outdated in self.tests.ids(|test| test.kind == Kind::Anchor && !is_current(test)) {
            self.close_test(outdated);
        }
        if setup.is_some() {
            let players = Players { first: champion, second: Net::default(), setup };
            let test = self.draft_test(Kind::Anchor, players);
            self.tests.add(test, &self.config.policy);
        }
    }

    pub(super) fn rate_by_anchor(&mut self, test: &Test) {
        let setup = test.players.setup.clone().unwrap_or_default();
        let build = self.workers.build(&setup.second_engine);
        let rating = AnchorRating {
            generation: test.players.first.generation,
            nodes: [test.limits.soft_nodes, setup.second_nodes()],
            engine: build.map_or(setup.second_engine, |build| build.identity.clone()),
            anchor_elo: self.config.policy.outside.anchor_elo,
            time_control: setup.time_control,
            result: test.pairs.result(),
        };
        self.announce(Event::Anchored(rating.clone()));
        self.keep_measurement(rating.into());
    }

    pub(crate) fn add_measurement(&mut self, measurement: Measurement) -> Result<(), Refusal> {
        if measurement.generation >= self.candidates.history.next_number() {
            return Err(Refusal::UnknownGeneration(measurement.generation));
        }
        self.keep_measurement(measurement);
        Ok(())
    }

    fn keep_measurement(&mut self, measurement: Measurement) {
        let measurement = Measurement { time: self.clock.date.as_secs(), ..measurement };
        self.candidates.history.measure(measurement, &mut self.journal);
    }
}
