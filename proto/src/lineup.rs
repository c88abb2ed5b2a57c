//! Who plays a job's games.

use crate::v1::{Batch, GamesJob, Lineup, TestPlayer};

impl Lineup {
    /// The outside engine of each of the two players, if it has one.
    pub fn engines(&self) -> [Option<&str>; 2] {
        [&self.first_engine, &self.second_engine]
            .map(|name| Some(name.as_str()).filter(|name| !name.is_empty()))
    }

    /// Whether any worker would play the same games: they have no outside engine and no clock.
    #[doc(hidden)]
    pub fn is_deterministic(&self) -> bool {
        self.engines() == [None; 2] && self.time_control.is_empty()
    }
}

impl GamesJob {
    /// What records call its first and its second player.
    pub fn players(&self) -> [String; 2] {
        let [first, second] = self.lineup.as_ref().map_or([None; 2], Lineup::engines);
        [(&self.first, first), (&self.second, second)].map(|(net, engine)| match engine {
            Some(name) if net.is_empty() => format!("uci:{name}"),
            _ => net.clone(),
        })
    }

    /// Its two players, in the form that those of a test have.
    #[doc(hidden)]
    pub fn test_players(&self) -> [TestPlayer; 2] {
        if let Some([first, second]) = self.test.as_ref().map(|test| &test.players[..]) {
            return [first.clone(), second.clone()];
        }
        let setup = self.lineup.clone().unwrap_or_default();
        let nodes = self.conditions.unwrap_or_default().soft_nodes;
        let player = |net: &String, engine, nodes| TestPlayer {
            engine,
            net: net.clone(),
            nodes,
            time_control: setup.time_control.clone(),
            ..TestPlayer::default()
        };
        [
            player(&self.first, setup.first_engine, nodes),
            player(&self.second, setup.second_engine, setup.second_nodes.unwrap_or(nodes)),
        ]
    }
}

impl Batch {
    /// The outside engine of each of its two players, with its commit if it was built from git.
    #[doc(hidden)]
    pub fn engines(&self) -> [Option<String>; 2] {
        let names = self.lineup.as_ref().map_or([None; 2], Lineup::engines);
        let commit = |place: usize| self.test.as_ref()?.players.get(place)?.commit.as_ref();
        [0, 1].map(|place| match (names[place]?, commit(place)) {
            (name, Some(commit)) => Some(format!("git:{name}@{commit:.8}")),
            (name, None) => Some(format!("uci:{name}")),
        })
    }
}
