//! Several nets, each against each, at equal cost.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawl_games::{Book, GameKind};
use pawl_rating::{Matchup, Rule};

use crate::nets::AnyNet;
use crate::referee::Referee;
use crate::spec::{Limit, PlayerError, PlayerSpec};
use crate::test::Test;

/// What all the tests of a round robin have in common. They share their openings.
pub struct RoundRobin {
    /// The game that the nets play.
    pub game: GameKind,
    /// The pairs of each test.
    pub pairs: u32,
    /// The nodes a move of a net of the usual cost. The referee's clock replaces them.
    pub nodes: u64,
    /// The clocks and the adjudication.
    pub referee: Referee,
    /// Fixes the openings.
    pub seed: u64,
    /// How many games are played at once.
    pub threads: usize,
}

impl RoundRobin {
    /// The nodes a move that cost `net` as much time as the usual nodes cost a plain net.
    pub fn nodes_for(&self, net: &AnyNet) -> u64 {
        (self.nodes * 100).div_ceil(net.cost_percent().into())
    }

    /// Plays all the tests between `players`, each a name and a net, unless it is `interrupted`.
    /// `watch` sees the running test after each pair.
    pub fn play(
        &self,
        players: &[(String, AnyNet)],
        interrupted: &AtomicBool,
        mut watch: impl FnMut(Matchup),
    ) -> Result<Vec<Matchup>, PlayerError> {
        let pairings = (0..players.len()).flat_map(|first| (0..first).map(move |b| (first, b)));
        let mut matchups = Vec::new();
        for (first, second) in pairings.take_while(|_| !interrupted.load(Relaxed)) {
            let test = self.test([&players[first], &players[second]]).start(self.threads)?;
            let result = test.play::<PlayerError>(interrupted, |_, &result| {
                watch(Matchup { first, second, result });
                Ok(())
            })?;
            matchups.push(Matchup { first, second, result });
        }
        Ok(matchups)
    }

    fn test(&self, players: [&(String, AnyNet); 2]) -> Test {
        let limit = |(_, net): &(String, AnyNet)| match self.referee.time_control {
            Some(_) => Limit::Clock,
            None => Limit::Nodes(self.nodes_for(net)),
        };
        Test {
            game: self.game,
            players: players.map(Clone::clone).map(|(name, net)| PlayerSpec::Net { name, net }),
            limits: players.map(limit),
            rules: self.referee.into(),
            book: Book::default(),
            seed: self.seed,
            rule: Rule::FixedPairs(self.pairs),
        }
    }
}
