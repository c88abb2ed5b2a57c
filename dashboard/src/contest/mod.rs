//! The games that the dashboard plays itself, one contest at a time: a measurement against Stockfish,
//! or a match between two nets.

mod duel;
mod measure;
mod spectator;

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use pawl_arena::{Cores, Priority};
use pawl_rating::Estimate;
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use self::duel::{MatchOrder, start_match};
pub(crate) use self::measure::{MeasureOrder, Stockfish, start_measurement};
use self::spectator::Board;
use crate::lock;
use crate::problem::Problem;
use crate::replay::Replay;

/// The most games that are shown at once.
const BOARDS_SHOWN: usize = 4;

pub(crate) struct Contests {
    cores: Cores,
    latest: Mutex<Option<Arc<Contest>>>,
}

#[derive(Default)]
struct Contest {
    stopped: AtomicBool,
    standing: Mutex<Standing>,
    boards: Vec<Board>,
}

/// How a contest stands, from the first player's view.
#[derive(Clone, Default, Serialize, ToSchema)]
pub(crate) struct Standing {
    /// `measure` or `match`.
    kind: &'static str,
    title: String,
    running: bool,
    pairs: u32,
    /// The pairs that scored 0, ½, 1, 1½ and 2 points.
    pentanomial: [u32; 5],
    /// The rating, or in a match the Elo difference, after each pair.
    path: Vec<Point>,
    /// What to make of it, or what went wrong.
    note: Option<String>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
struct Point {
    pairs: u32,
    elo: f64,
    margin: f64,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct ContestView {
    #[serde(flatten)]
    standing: Standing,
    /// Those that are being played.
    games: Vec<Replay>,
}

impl Contests {
    pub(crate) fn new(cores: Cores) -> Self {
        Self { cores, latest: Mutex::default() }
    }

    pub(crate) fn view(&self) -> Option<ContestView> {
        let contest = lock(&self.latest).clone()?;
        let standing = lock(&contest.standing).clone();
        let shown = contest.boards.iter().take(if standing.running { BOARDS_SHOWN } else { 0 });
        Some(ContestView { games: shown.filter_map(Board::replay).collect(), standing })
    }

    /// It ends at the next move, with the result so far.
    pub(crate) fn stop(&self) {
        lock(&self.latest).iter().for_each(|contest| contest.stopped.store(true, Relaxed));
    }

    /// Half the cores are left to the run.
    fn threads_for(&self, pairs: u32) -> usize {
        (self.cores.total() / 2).clamp(1, pairs as usize)
    }

    /// Has `play` run on a thread of its own, once it has its cores.
    fn begin(
        &self,
        standing: Standing,
        boards: Vec<Board>,
        play: impl FnOnce(&Contest) -> Result<(), Problem> + Send + 'static,
    ) -> Result<(), Problem> {
        let mut latest = lock(&self.latest);
        if latest.as_ref().is_some_and(|contest| lock(&contest.standing).running) {
            let why = "a match or a measurement is running; stop it, or wait for its end";
            return Err(Problem::new(StatusCode::CONFLICT, why));
        }
        let standing = Mutex::new(Standing { running: true, ..standing });
        let contest =
            latest.insert(Arc::new(Contest { standing, boards, ..Contest::default() })).clone();
        let cores = self.cores.clone();
        std::thread::spawn(move || {
            let _cores = cores.take(contest.boards.len(), Priority::Urgent);
            let played = play(&contest);
            let mut standing = lock(&contest.standing);
            standing.running = false;
            if let Err(problem) = played {
                standing.note = Some(format!("It has failed: {}.", problem.error));
            }
        });
        Ok(())
    }
}

impl Contest {
    fn note(&self, pentanomial: [u32; 5], estimate: Option<Estimate>, note: Option<String>) {
        let mut standing = lock(&self.standing);
        let pairs = pentanomial.iter().sum();
        if let Some(Estimate { elo, margin }) =
            estimate.filter(|_| pentanomial != standing.pentanomial)
        {
            standing.path.push(Point { pairs, elo, margin });
        }
        standing.pentanomial = pentanomial;
        standing.note = note;
    }
}

fn within<T: PartialOrd + From<u8> + Display>(name: &str, value: T, most: T) -> Result<T, Problem> {
    let is_within = value >= T::from(1) && value <= most;
    is_within
        .then_some(value)
        .ok_or_else(|| Problem::invalid(format!("{name} is from 1 to {most}")))
}
