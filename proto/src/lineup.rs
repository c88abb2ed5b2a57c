//! Who plays a job's games.

use crate::v1::{GamesJob, Lineup};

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
}
