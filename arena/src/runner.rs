//! Plays one test or gauntlet at a time in the background, while a page watches it.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use pawl_rating::{Estimate, Pentanomial};

use crate::cores::{Cores, Priority};
use crate::gauntlet::Gauntlet;
use crate::live::{Board, LiveGame};
use crate::spec::PlayerError;
use crate::test::Test;

/// A margin from fewer pairs is itself a guess.
const LEAST_PAIRS: u64 = 20;
/// Games against a level this far from the player's strength say little.
const LOPSIDED: i64 = 150;
const LEAST_PAIRS_TO_ADVISE: u32 = 3;

type Failure = Box<dyn Error + Send + Sync>;

/// The runner has a test already.
#[derive(Debug, thiserror::Error)]
#[error("a match or a measurement is running; stop it, or wait for its end")]
pub struct Busy;

/// What the runner plays.
#[derive(Debug, Clone, Copy)]
pub enum TestKind {
    /// One test between two players.
    Match,
    /// A gauntlet that rates one player.
    Gauntlet,
}

/// How a test stands, from the first player's view.
#[derive(Clone)]
pub struct Standing {
    /// What is played.
    pub kind: TestKind,
    /// Who plays, and how.
    pub title: String,
    /// Whether it has yet to end.
    pub running: bool,
    /// The pairs that it plays in all.
    pub pairs: u32,
    /// The result so far.
    pub result: Pentanomial,
    /// The rating, or in a match the Elo difference, after each pair.
    pub path: Vec<Point>,
    /// What to make of it, or what went wrong.
    pub note: Option<String>,
}

/// An estimate, and the pairs that it rests on.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Point {
    pub pairs: u32,
    pub estimate: Estimate,
}

/// Runs tests on a share of the process's cores, and keeps the latest one's result.
pub struct Runner {
    cores: Cores,
    latest: Mutex<Option<Arc<Shared>>>,
}

/// What the thread that plays shares with those that watch.
struct Shared {
    stopped: AtomicBool,
    standing: Mutex<Standing>,
    boards: Vec<Option<Board>>,
}

impl Runner {
    /// Its tests take half of `cores`, and leave the rest to the run.
    pub fn new(cores: Cores) -> Self {
        Self { cores, latest: Mutex::default() }
    }

    /// The running or the last test, if there has been one.
    pub fn standing(&self) -> Option<Standing> {
        self.latest.lock().as_ref().map(|shared| shared.standing.lock().clone())
    }

    /// Up to `most` of the games that are being played.
    pub fn live_games(&self, most: usize) -> Vec<LiveGame> {
        let latest = self.latest.lock();
        let running = latest.iter().filter(|shared| shared.standing.lock().running);
        let boards = running.flat_map(|shared| &shared.boards).flatten();
        boards.take(most).filter_map(Board::game).collect()
    }

    /// Ends the running test at its next move, with the result so far.
    pub fn stop(&self) {
        self.latest.lock().iter().for_each(|shared| shared.stopped.store(true, Relaxed));
    }

    /// Starts `test`.
    pub fn start_test(&self, title: String, test: Test) -> Result<(), Busy> {
        self.start(TestKind::Match, title, test.rule.max_pairs(), |shared| {
            test.start_on(&shared.boards)?.play::<Failure>(&shared.stopped, |_, &result| {
                let estimate = (result.pairs() > 0).then(|| result.estimate());
                let note = (result.pairs() < LEAST_PAIRS)
                    .then(|| format!("Under {LEAST_PAIRS} pairs, the margin is itself a guess."));
                shared.update(result, estimate, note);
                Ok(())
            })?;
            Ok(())
        })
    }

    /// Starts `gauntlet`, and gives it to `keep` once it has ended.
    pub fn start_gauntlet(
        &self,
        title: String,
        mut gauntlet: Gauntlet,
        keep: impl FnOnce(&Gauntlet) -> Result<(), String> + Send + 'static,
    ) -> Result<(), Busy> {
        self.start(TestKind::Gauntlet, title, gauntlet.config().pairs, move |shared| {
            gauntlet.play_on::<PlayerError>(
                &shared.boards,
                &shared.stopped,
                |gauntlet, _, _| {
                    shared.update(gauntlet.results.total(), gauntlet.rating(), advice(gauntlet));
                    Ok(())
                },
            )?;
            Ok(keep(&gauntlet)?)
        })
    }

    /// Has `play` run on a thread of its own, once it has its cores.
    fn start(
        &self,
        kind: TestKind,
        title: String,
        pairs: u32,
        play: impl FnOnce(&Shared) -> Result<(), Failure> + Send + 'static,
    ) -> Result<(), Busy> {
        let mut latest = self.latest.lock();
        if latest.as_ref().is_some_and(|shared| shared.standing.lock().running) {
            return Err(Busy);
        }
        let threads = (self.cores.total() / 2).min(pairs as usize).max(1);
        let shared = Arc::new(Shared {
            stopped: false.into(),
            standing: Mutex::new(Standing {
                kind,
                title,
                running: true,
                pairs,
                result: Pentanomial::default(),
                path: Vec::new(),
                note: None,
            }),
            boards: (0..threads).map(|_| Some(Board::default())).collect(),
        });
        *latest = Some(shared.clone());
        let cores = self.cores.clone();
        std::thread::spawn(move || {
            let _cores = cores.take(threads, Priority::Urgent);
            let played = play(&shared);
            let mut standing = shared.standing.lock();
            standing.running = false;
            if let Err(error) = played {
                standing.note = Some(format!("It has failed: {error}."));
            }
        });
        Ok(())
    }
}

impl Shared {
    fn update(&self, result: Pentanomial, estimate: Option<Estimate>, note: Option<String>) {
        let mut standing = self.standing.lock();
        if let Some(estimate) = estimate.filter(|_| result != standing.result) {
            standing.path.push(Point { pairs: result.pairs() as u32, estimate });
        }
        standing.result = result;
        standing.note = note;
    }
}

fn advice(gauntlet: &Gauntlet) -> Option<String> {
    if let Some(levels) = gauntlet.levels().filter(|_| gauntlet.pairs() >= LEAST_PAIRS_TO_ADVISE)
        && let Some(level) = levels.fixed
        && let even = levels.even(gauntlet.rating())
        && (even - level).abs() > LOPSIDED
    {
        let verb = if even > level { "Raise" } else { "Lower" };
        return Some(format!(
            "{verb} the level to about {even}: even games give the narrowest margin."
        ));
    }
    gauntlet.caveat().map(|caveat| format!("Do not trust this rating: {caveat}."))
}
