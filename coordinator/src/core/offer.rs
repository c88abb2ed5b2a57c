//! A job of games on its way to a worker. Making its openings takes time, so that is left to whoever
//! sends it, off the core's thread.

use std::sync::Arc;
use std::time::Duration;

use pawl_games::{Book, GameKind, Purpose, Rng};
use pawl_proto::v1::{GamesJob, GamesKind, JobRef, NetInfo, Opening, StoredGames};

pub(crate) struct Offer {
    pub(super) id: JobRef,
    pub(super) game: GameKind,
    /// The run's.
    pub(super) seed: u64,
    pub(super) book: Arc<Book>,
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
        let purpose = self.purpose();
        let opening = |index: u32| {
            let seed = Rng::mix([self.seed, self.games.series, index.into()]);
            (&self.game.opening(&self.book, purpose, self.line(purpose, index), seed)).into()
        };
        self.job_with((self.games.from..self.games.end).map(opening).collect())
    }

    pub(super) fn job_with(&self, openings: Vec<Opening>) -> GamesJob {
        let games = &self.games;
        let id = |net: &Option<NetInfo>| net.clone().unwrap_or_default().id;
        GamesJob {
            id: Some(self.id.clone()),
            game: self.game.to_string(),
            conditions: games.conditions,
            first: id(&games.first),
            second: id(&games.second),
            openings,
            paired: self.purpose() != Purpose::SelfPlay,
            lineup: games.lineup.clone(),
            report_millis: self.report_interval.as_millis() as u32,
        }
    }

    fn purpose(&self) -> Purpose {
        match self.games.kind() {
            GamesKind::SelfPlay => Purpose::SelfPlay,
            GamesKind::Selection | GamesKind::Reverification => Purpose::Selection,
            GamesKind::Verification => Purpose::Verification,
            _ => Purpose::Rating,
        }
    }

    /// The book's line that pair `index` plays as it stands, if there is one left. Verifications use
    /// each line once in the whole run, since their games are trained on, and other matches once in
    /// the match. Self-play extends its lines, or each would always give the same game.
    fn line(&self, purpose: Purpose, index: u32) -> Option<usize> {
        let (lines, line) =
            (self.book.share(purpose).len(), self.games.first_line as usize + index as usize);
        match purpose {
            Purpose::SelfPlay => None,
            Purpose::Verification => Some(line),
            Purpose::Selection | Purpose::Rating => {
                ((index as usize) < lines).then(|| line % lines)
            }
        }
    }
}
