//! Principal variation search (PVS) with iterative deepening.
//!
//! `root` deepens, `tree` is the recursion and `quiescence` its tail. `pruning` ends a node early,
//! and `singular` extends its TT move. Their conditions are in `rules` and `reductions`, and every
//! constant is in `params`. `picker`, `history` and `see` order the moves, `correction` improves the
//! static evaluation, and `updates` writes to those tables and the transposition table (TT). Threads
//! have only `shared` and the `tt` in common, as in Lazy SMP.

mod correction;
mod counter;
mod history;
mod move_list;
mod node;
mod params;
mod picker;
mod piece_moves;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod root_moves;
mod rules;
mod see;
mod shared;
mod singular;
mod stack;
mod time;
mod tree;
mod tt;
mod tunable;
mod updates;
mod window;

use pawl_simd::Simd;

use history::Context;
pub(crate) use history::History;
#[cfg(feature = "tune")]
pub(crate) use params::TUNABLES;
use picker::Pick;
use root_moves::RootMoves;
pub(crate) use shared::Shared;
use stack::{Frame, Stack};
pub(crate) use tt::TranspositionTable;
#[cfg(feature = "tune")]
pub(crate) use tunable::Tunable;

use crate::evaluator::{Evaluator, Scale, bare_king_score};
use crate::position::{Generator, Move, PlacedPiece, Position, Threats};
use crate::score::{MAX_PLY, Score};

/// The clock and the signals are looked at after this many nodes.
const NODES_PER_POLL: u64 = 1024;

/// The search met a hard limit. The score that was being computed is discarded.
struct Stopped;

type Searched<T = Score> = Result<T, Stopped>;

/// One thread's search in progress.
pub(crate) struct Search<'a> {
    shared: &'a Shared<'a>,
    tt: &'a TranspositionTable,
    /// Each function that searches a node is compiled for this, and all that it inlines with it.
    simd: Simd,
    evaluator: &'a mut Evaluator,
    scale: Scale,
    history: &'a mut History,
    root: RootMoves,
    nodes: u64,
    /// The part of `nodes` that `shared` knows of.
    counted_nodes: u64,
    next_poll: u64,
    selective_depth: usize,
    /// The depth of the current iteration.
    iteration: i32,
    stack: Stack,
    /// The repetition keys of the game and then the current line, ending with this position's.
    keys: Vec<u64>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        shared: &'a Shared<'a>,
        evaluator: &'a mut Evaluator,
        scale: Scale,
        history: &'a mut History,
        simd: Simd,
    ) -> Self {
        evaluator.reset(&shared.position);
        let mut keys = Vec::with_capacity(shared.keys.len() + MAX_PLY);
        keys.extend(&shared.keys);
        Self {
            shared,
            tt: shared.tt,
            simd,
            root: RootMoves::new(
                &shared.moves,
                scale.to_search(evaluator.evaluate(&shared.position)),
            ),
            evaluator,
            scale,
            history,
            nodes: 0,
            counted_nodes: 0,
            next_poll: shared.limits.hard_nodes.unwrap_or(u64::MAX).min(NODES_PER_POLL),
            selective_depth: 0,
            iteration: 0,
            stack: Stack::new(),
            keys,
        }
    }

    /// The nodes of all threads, as far as they have reported them.
    fn count_nodes(&mut self) -> u64 {
        self.shared.count(self.nodes - std::mem::replace(&mut self.counted_nodes, self.nodes))
    }

    #[cold]
    fn poll(&mut self) -> Searched<()> {
        let left =
            self.shared.limits.hard_nodes.unwrap_or(u64::MAX).saturating_sub(self.count_nodes());
        self.next_poll = self.nodes + left.min(NODES_PER_POLL);
        if left == 0 || self.shared.is_over() { Err(Stopped) } else { Ok(()) }
    }

    /// Plays a move, lets `search` look at the result, and takes the move back. A node is counted
    /// for each move that is played.
    #[inline(always)]
    fn after_move<T>(
        &mut self,
        position: &Position,
        Pick { mv, is_quiet, .. }: Pick,
        search: impl FnOnce(&mut Self, &Position) -> Searched<T>,
    ) -> Searched<T> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        let mut child = position.clone();
        self.evaluator.push(child.play(
            mv,
            #[inline(always)]
            |key| self.tt.prefetch(key),
        ));
        let quiet = std::hint::select_unpredictable(is_quiet, Some(mv), None);
        let found = self.descend(&child, position.arrival(mv), quiet, search);
        self.evaluator.pop();
        found
    }

    #[inline(always)]
    fn descend<T>(
        &mut self,
        child: &Position,
        played: PlacedPiece,
        quiet: Option<Move>,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        self.stack.push(played, quiet);
        self.keys.push(child.key());
        self.selective_depth = self.selective_depth.max(self.ply());
        let found = search(self, child);
        self.stack.pop();
        self.keys.pop();
        found
    }

    /// The score of a position that must not be searched: a draw, or the end of the stack.
    #[inline(always)]
    fn final_score(&self, position: &Position) -> Option<Score> {
        (self.is_draw(position) || self.ply() >= MAX_PLY).then_some(Score::DRAW)
    }

    /// Within the tree one repetition is enough, since both sides chose every move of it. A position
    /// from the game must stand for the third time: the players may do better than they did then.
    #[inline(always)]
    fn is_draw(&self, position: &Position) -> bool {
        let quiet_plies = usize::from(position.halfmove_clock());
        if quiet_plies >= 100 {
            return !position.is_check()
                || Generator::new(position, &Threats::default()).has_move();
        }
        let last = self.keys.len() - 1;
        let mut back = 4;
        let mut seen_in_game = false;
        while back <= quiet_plies.min(last) {
            if self.keys[last - back] == self.keys[last]
                && (back < self.ply() || std::mem::replace(&mut seen_in_game, true))
            {
                return true;
            }
            back += 2;
        }
        position.has_insufficient_material()
    }

    /// The static evaluation of `position`, with its `correction`. It fades as the fifty-move rule
    /// draws near, so that the side that is ahead makes progress.
    #[inline(always)]
    fn evaluate(&mut self, position: &Position, correction: i32) -> Score {
        if let Some(score) = bare_king_score(position).filter(|_| !self.evaluator.is_blank()) {
            return score;
        }
        let score = i32::from(self.scale.to_search(self.evaluator.evaluate(position)).to_i16());
        let left = params::fifty_move_fade() - i32::from(position.halfmove_clock());
        Score::evaluation(score * left / params::fifty_move_fade() + correction)
    }

    #[inline(always)]
    fn correction(&self, position: &Position) -> i32 {
        self.history.correction.get(position, self.last_moves())
    }

    #[inline(always)]
    fn ply(&self) -> usize {
        self.stack.ply()
    }

    #[inline(always)]
    fn earlier(&self, plies: usize) -> &Frame {
        self.stack.earlier(plies)
    }

    /// The piece and destination of the last move, and of the one before it.
    #[inline(always)]
    fn last_moves(&self) -> [PlacedPiece; 2] {
        [self.earlier(1).played, self.earlier(2).played]
    }

    #[inline(always)]
    fn context(&self, threats: Threats) -> Context {
        Context { moves: self.last_moves(), threats }
    }
}
