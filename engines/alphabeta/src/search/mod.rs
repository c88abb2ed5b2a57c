//! Principal variation search (PVS) with iterative deepening.
//!
//! `root` deepens, `tree` is the recursion and `quiescence` its tail. The pruning, reductions and
//! extensions are in `rules`, and every tunable constant is in `params`. `picker`, `history` and
//! `see` order the moves, and `updates` writes to the history and the transposition table (TT).
//! Threads have only `shared` and the `tt` in common, as in Lazy SMP.

mod history;
mod move_list;
mod node;
mod params;
mod picker;
mod piece_moves;
mod quiescence;
mod root;
mod root_moves;
mod rules;
mod see;
mod shared;
mod time;
mod tree;
mod tt;
mod updates;
mod window;

use arrayvec::ArrayVec;
use pawl_simd::Simd;

use history::Context;
pub(crate) use history::History;
use root_moves::RootMoves;
pub(crate) use shared::Shared;
pub(crate) use tt::TranspositionTable;

use crate::evaluator::Evaluator;
use crate::position::{Generator, Move, PlacedPiece, Position, Threats};
use crate::score::{MAX_PLY, Score};

/// The clock and the signals are looked at after this many nodes.
const NODES_PER_POLL: u64 = 1024;

/// The search met a hard limit. The score that was being computed is discarded.
struct Stopped;

type Searched<T = Score> = Result<T, Stopped>;

/// What the search remembers about one ply of the current line.
#[derive(Clone, Default)]
struct Frame {
    /// The static evaluation, unless in check.
    static_eval: Option<Score>,
    /// The piece and destination of the move being searched from here, unless it is the null move.
    played: PlacedPiece,
    /// That move, if it is quiet.
    quiet: Option<Move>,
    /// The opponent's threats. They are set when the moves are searched, but not in quiescence.
    threats: Threats,
    /// The killer move: the last quiet move that caused a cutoff at a sibling of this position.
    killer: Option<Move>,
    /// The PV from here.
    pv: ArrayVec<Move, MAX_PLY>,
}

/// One thread's search in progress.
pub(crate) struct Search<'a> {
    shared: &'a Shared<'a>,
    tt: &'a TranspositionTable,
    /// Each function that searches a node is compiled for this, and all that it inlines with it.
    simd: Simd,
    evaluator: &'a mut Evaluator,
    history: &'a mut History,
    root: RootMoves,
    nodes: u64,
    /// The part of `nodes` that `shared` knows of.
    counted_nodes: u64,
    next_poll: u64,
    /// The distance from the root to the position being searched.
    ply: usize,
    selective_depth: usize,
    /// The depth of the current iteration.
    iteration: i32,
    frames: Box<[Frame; MAX_PLY + 2]>,
    /// The repetition keys of the game and then the current line, ending with this position's.
    keys: Vec<u64>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        shared: &'a Shared<'a>,
        evaluator: &'a mut Evaluator,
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
            root: RootMoves::new(&shared.moves, evaluator.evaluate(&shared.position)),
            evaluator,
            history,
            nodes: 0,
            counted_nodes: 0,
            next_poll: shared.limits.hard_nodes.unwrap_or(u64::MAX).min(NODES_PER_POLL),
            ply: 0,
            selective_depth: 0,
            iteration: 0,
            frames: Box::new(std::array::from_fn(|_| Frame::default())),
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

    /// Plays `mv`, lets `search` look at the result, and takes the move back. A node is counted for
    /// each move that is played.
    #[inline(always)]
    fn after_move<T>(
        &mut self,
        position: &Position,
        mv: Move,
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
        let quiet = std::hint::select_unpredictable(position.is_noisy(mv), None, Some(mv));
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
        let frame = &mut self.frames[self.ply];
        frame.played = played;
        frame.quiet = quiet;
        self.keys.push(child.key());
        self.ply += 1;
        self.selective_depth = self.selective_depth.max(self.ply);
        self.frames[self.ply].pv.clear();
        let found = search(self, child);
        self.ply -= 1;
        self.keys.pop();
        found
    }

    /// The score of a position that must not be searched: a draw, or the end of the stack.
    #[inline(always)]
    fn final_score(&mut self, position: &Position) -> Option<Score> {
        if self.is_draw(position) {
            Some(Score::DRAW)
        } else {
            (self.ply >= MAX_PLY).then(|| self.evaluator.evaluate(position))
        }
    }

    /// Within the tree one repetition is enough, since both sides chose every move of it. A position
    /// from the game must stand for the third time: the players may do better than they did then.
    #[inline(always)]
    fn is_draw(&self, position: &Position) -> bool {
        let quiet_plies = usize::from(position.halfmove_clock());
        if quiet_plies >= 100 {
            return !position.is_check() || Generator::new(position, Threats::default()).has_move();
        }
        let last = self.keys.len() - 1;
        let mut back = 4;
        let mut seen_in_game = false;
        while back <= quiet_plies.min(last) {
            if self.keys[last - back] == self.keys[last]
                && (back < self.ply || std::mem::replace(&mut seen_in_game, true))
            {
                return true;
            }
            back += 2;
        }
        position.has_insufficient_material()
    }

    /// The frame of the position `plies` before this one.
    #[inline(always)]
    fn earlier(&self, plies: usize) -> Option<&Frame> {
        self.frames.get(self.ply.wrapping_sub(plies))
    }

    #[inline(always)]
    fn context(&self, threats: Threats) -> Context {
        let played = |plies| self.earlier(plies).map_or(PlacedPiece::NONE, |frame| frame.played);
        Context { moves: [played(1), played(2)], threats }
    }
}
