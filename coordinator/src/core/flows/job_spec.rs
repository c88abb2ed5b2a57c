//! A job of games on its way to a worker. Making its openings takes time, so that is left to whoever
//! sends it, off the core's thread.

use std::sync::Arc;

use pawl_games::{Book, GameKind, OpeningMix, Purpose, Rng};
use pawl_proto::ids::{JobId, QueueId};
use pawl_proto::v1::{GamesJob, JobRef, Opening, TestSetup};

use crate::core::games::{Games, Kind};
use crate::core::state::Core;

pub(crate) struct JobSpec {
    /// Whether its games are only compared with another worker's, and not kept.
    pub(crate) is_audit: bool,
    pub(in crate::core) games: Games,
    /// The seed of the run, or of the test of the queue.
    pub(in crate::core) seed: u64,
    id: JobRef,
    game: GameKind,
    book: Arc<Book>,
    /// The id of the book of a test of the queue. The core does not hold that book.
    own_book: String,
    test: Option<TestSetup>,
    report_millis: u32,
}

impl Core {
    pub(super) fn job_spec(&self, id: JobId, worker: &str) -> Option<JobSpec> {
        let job = self.jobs.get(id)?;
        let games = job.games()?;
        let spec = JobSpec {
            is_audit: job.is_audit(),
            games: games.clone(),
            seed: self.run.seed,
            id: self.run.job_ref(id),
            game: self.run.game,
            book: self.config.book.clone(),
            own_book: String::new(),
            test: None,
            report_millis: self.report_millis(),
        };
        let Some(queued) = &games.queued else {
            let test = self.embedded_setup(&spec.job_with(Vec::new()));
            return Some(JobSpec { test, ..spec });
        };
        let test = self.queue.get(games.queued_test()?)?;
        Some(JobSpec {
            // Tests that have the same seed have the same openings, whatever their ids.
            games: Games { series: 0, ..spec.games },
            seed: test.spec.seed(),
            book: Arc::default(),
            own_book: test.spec.book.clone(),
            test: Some(test.setup(queued, games.openings.start, worker)),
            ..spec
        })
    }
}

impl JobSpec {
    /// The id of Pawl's engine that plays it, or nothing if only outside engines do.
    pub(crate) fn engine_id(&self) -> &str {
        &self.games.engine_id
    }

    /// The test whose book must be given to [`Self::with_book`], and that book's id.
    pub(crate) fn needed_book(&self) -> Option<(QueueId, &str)> {
        let test = self.test.as_ref().filter(|_| !self.own_book.is_empty())?;
        Some((QueueId(test.test), &self.own_book))
    }

    pub(crate) fn with_book(self, book: Arc<Book>) -> Self {
        Self { book, ..self }
    }

    /// Nothing in it tells an audit from any other job.
    pub(crate) fn job(&self) -> GamesJob {
        let purpose = self.purpose();
        let opening = |index: u32| {
            let seed = Rng::mix([self.seed, self.games.series, index.into()]);
            let opening = match self.self_play_openings() {
                Some(mix) => mix.opening(self.game, &self.book, seed),
                None => self.game.opening(&self.book, purpose, self.line(purpose, index), seed),
            };
            (&opening).into()
        };
        self.job_with(self.games.openings.clone().map(opening).collect())
    }

    pub(in crate::core) fn job_with(&self, openings: Vec<Opening>) -> GamesJob {
        let players = &self.games.players;
        GamesJob {
            id: Some(self.id.clone()),
            game: self.game.to_string(),
            conditions: Some(self.games.limits),
            first: players.first.id.to_string(),
            second: players.second.id.to_string(),
            openings,
            paired: self.self_play_openings().is_none(),
            lineup: players.setup.clone(),
            test: self.test.clone(),
            report_millis: self.report_millis,
        }
    }

    /// How its openings are made, if its games are a player's against itself for training data.
    fn self_play_openings(&self) -> Option<OpeningMix> {
        let share = |permille: u32| f64::from(permille) / 1000.0;
        let of_the_run = OpeningMix {
            random_plies: None,
            chess960: share(self.games.limits.chess960_permille),
            dfrc: share(self.games.limits.dfrc_permille),
        };
        let of_a_test = self.test.as_ref().and_then(|test| Some(test.datagen?.mix()));
        of_a_test.or((self.games.kind == Kind::SelfPlay).then_some(of_the_run))
    }

    fn purpose(&self) -> Purpose {
        match self.games.kind {
            Kind::SelfPlay => Purpose::SelfPlay,
            Kind::Selection | Kind::Reverification => Purpose::Selection,
            Kind::Verification => Purpose::Verification,
            Kind::Rating | Kind::Anchor | Kind::Match => Purpose::Rating,
        }
    }

    /// The book's line that pair `index` plays as it stands, if there is one left. Verifications use
    /// each line once in the whole run, since their games are trained on, and other tests once in
    /// the test. Self-play extends its lines, or each would always give the same game.
    fn line(&self, purpose: Purpose, index: u32) -> Option<usize> {
        let lines = self.book.share(purpose).len();
        let line = self.games.first_line as usize + index as usize;
        match purpose {
            Purpose::SelfPlay => None,
            Purpose::Verification => Some(line),
            Purpose::Selection | Purpose::Rating => {
                ((index as usize) < lines).then(|| line % lines)
            }
        }
    }
}
