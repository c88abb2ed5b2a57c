//! A job of games on its way to a worker. Making its openings takes time, so that is left to whoever
//! sends it, off the core's thread.

use std::time::Duration;

use pawl_games::{GameKind, Purpose, Rng};
use pawl_proto::v1::{GamesJob, JobRef, MatchKind, NetInfo, StoredGames};

pub(crate) struct Offer {
    pub(super) id: JobRef,
    pub(super) game: GameKind,
    /// The run's.
    pub(super) seed: u64,
    pub(super) games: StoredGames,
    pub(super) report_interval: Duration,
}

impl Offer {
    /// Whether its games are only compared with another worker's, and not kept.
    pub(crate) fn is_audit(&self) -> bool {
        !self.games.testimonies.is_empty()
    }

    /// Nothing in it tells an audit from any other job.
    pub(crate) fn job(&self) -> GamesJob {
        let games = &self.games;
        let purpose = match games.kind() {
            MatchKind::Unspecified => Purpose::SelfPlay,
            MatchKind::Selection => Purpose::Selection,
            MatchKind::Verification => Purpose::Verification,
            MatchKind::Rating => Purpose::Rating,
        };
        let opening = |index: u32| {
            let seed = Rng::mix([self.seed, games.series, index.into()]);
            (&self.game.random_opening(purpose, seed)).into()
        };
        let id = |net: &Option<NetInfo>| net.clone().unwrap_or_default().id;
        GamesJob {
            id: Some(self.id.clone()),
            game: self.game.to_string(),
            conditions: games.conditions,
            first: id(&games.first),
            second: id(&games.second),
            openings: (games.from..games.end).map(opening).collect(),
            paired: purpose != Purpose::SelfPlay,
            report_millis: self.report_interval.as_millis() as u32,
        }
    }
}
