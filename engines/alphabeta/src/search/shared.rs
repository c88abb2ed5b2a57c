//! What all the threads of one search have in common.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cozy_chess::Move;
use pawl_games::Game;
use pawl_games::chess::Chess;

use super::TranspositionTable;
use super::time::{Stability, TimeLimits};
use crate::limits::{Limits, Signals};
use crate::position::{self, Position};
use crate::score::Score;
use crate::tablebases::Tablebases;

pub(crate) struct Shared<'a> {
    pub(super) position: Position,
    /// The keys of the positions that could stand again, ending with this one's.
    pub(super) keys: Vec<u64>,
    pub(super) tt: &'a TranspositionTable,
    pub(super) limits: &'a Limits,
    /// The root's moves that may be played. There is at least one.
    pub(super) moves: Vec<Move>,
    /// The root's score, if the tablebases have it. The tree then has no need of them.
    pub(super) known_score: Option<Score>,
    pub(super) tablebases: Option<&'a Tablebases>,
    pub(super) tablebase_hits: AtomicU64,
    nodes: AtomicU64,
    signals: &'a Signals,
    began: Instant,
    time_limits: Option<TimeLimits>,
    finished: AtomicBool,
}

impl<'a> Shared<'a> {
    /// There is nothing to share if the game has no legal move.
    pub(crate) fn new(
        game: &Chess,
        tt: &'a TranspositionTable,
        tablebases: Option<&'a Tablebases>,
        limits: &'a Limits,
        signals: &'a Signals,
    ) -> Option<Self> {
        let began = Instant::now();
        let mut moves = game.legal_moves();
        if moves.iter().any(|mv| limits.moves.contains(mv)) {
            moves.retain(|mv| limits.moves.contains(mv));
        }
        let (start, since) = game.repeatable();
        let mut position = Position::from(start);
        let mut keys = vec![position.key()];
        for mv in since {
            position.play(position::Move::pack(mv), |_| ());
            keys.push(position.key());
        }
        let choices = moves.len() as u64;
        // Whoever asks for several lines wants to see the worse moves too.
        let for_root = tablebases.filter(|_| limits.lines <= 1);
        let known_score = for_root.and_then(|bases| bases.keep_best(&position, &mut moves));
        (choices > 0).then(|| Self {
            position,
            keys,
            tt,
            limits,
            moves,
            known_score,
            tablebases: tablebases.filter(|_| known_score.is_none()),
            tablebase_hits: known_score.map_or(0, |_| choices).into(),
            nodes: 0.into(),
            signals,
            began,
            time_limits: limits.clock.map(TimeLimits::of),
            finished: false.into(),
        })
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Adds a thread's latest nodes, and gives those of all threads.
    pub(super) fn count(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Stops the helper threads.
    pub(super) fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    /// Whether every thread must stop where it is.
    pub(super) fn is_over(&self) -> bool {
        let limits = [self.limits.time, self.time_limits.map(|time_limits| time_limits.hard_limit)];
        self.signals.is_stopped()
            || self.finished.load(Relaxed)
            || limits.into_iter().flatten().any(|limit| self.has_used(limit))
    }

    /// Whether the clock forbids another iteration, when the best move has taken this share of the
    /// nodes.
    pub(super) fn is_past_soft_limit(&self, best_share: f64, stability: &Stability) -> bool {
        self.time_limits.is_some_and(|time_limits| {
            self.has_used(time_limits.soft_limit(best_share, stability, self.moves.len()))
        })
    }

    fn has_used(&self, time: Duration) -> bool {
        !self.signals.is_pondering() && self.elapsed() >= time
    }
}
