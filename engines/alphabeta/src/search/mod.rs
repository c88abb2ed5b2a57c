//! Principal variation search with iterative deepening.
//!
//! `root` deepens, `tree` is the recursion and `quiescence` its tail. The rules that make the
//! search selective, with all their numbers, are in `rules`; `picker`, `history` and `exchange`
//! order the moves, and `learning` feeds the history. Threads have only `shared` and the `table` in common.

mod exchange;
mod history;
mod learning;
mod movers;
mod node;
mod picker;
mod quiescence;
mod ranking;
mod root;
mod rules;
mod shared;
mod table;
mod time;
mod tree;

use arrayvec::ArrayVec;

use history::Context;
pub(crate) use history::History;
use root::Root;
pub(crate) use shared::Shared;
pub(crate) use table::Table;

use crate::evaluator::Evaluator;
use crate::position::{Generator, Man, Move, Position, Threats};
use crate::score::MAX_PLY;
use crate::{Score, Simd};

/// The clock and the signals are looked at after this many nodes.
const NODES_PER_POLL: u64 = 1024;

/// The search met a hard limit. Whatever was being computed is void.
struct Stopped;

type Searched<T = Score> = Result<T, Stopped>;

/// What the search remembers about one ply of the current line.
#[derive(Clone, Default)]
struct Frame {
    /// The static evaluation, unless in check.
    evaluation: Option<Score>,
    /// Who arrives with the move being searched from here, unless it is the null move.
    played: Man,
    /// That move, if it is quiet.
    quiet: Option<Move>,
    /// Known once the moves are searched, and not in quiescence.
    threats: Threats,
    /// The last quiet move that refuted a sibling of this position.
    killer: Option<Move>,
    /// The best line from here.
    line: ArrayVec<Move, MAX_PLY>,
}

/// One thread's search in progress.
pub(crate) struct Search<'a> {
    shared: &'a Shared<'a>,
    table: &'a Table,
    /// Each function that searches a node is compiled for this, and all that it inlines with it.
    simd: Simd,
    evaluator: &'a mut Evaluator,
    history: &'a mut History,
    root: Root,
    nodes: u64,
    /// The part of `nodes` that `shared` knows of.
    counted_nodes: u64,
    next_poll: u64,
    /// The distance from the root to the position being searched.
    ply: usize,
    deepest_ply: usize,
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
            table: shared.table,
            simd,
            root: Root::new(&shared.moves, evaluator.evaluate(&shared.position)),
            evaluator,
            history,
            nodes: 0,
            counted_nodes: 0,
            next_poll: shared.limits.hard_nodes.unwrap_or(u64::MAX).min(NODES_PER_POLL),
            ply: 0,
            deepest_ply: 0,
            iteration: 0,
            frames: Box::new(std::array::from_fn(|_| Frame::default())),
            keys,
        }
    }

    /// The nodes of all threads, as far as they have told.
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
            |key| self.table.prefetch(key),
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
        played: Man,
        quiet: Option<Move>,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let frame = &mut self.frames[self.ply];
        (frame.played, frame.quiet) = (played, quiet);
        self.keys.push(child.key());
        self.ply += 1;
        self.deepest_ply = self.deepest_ply.max(self.ply);
        self.frames[self.ply].line.clear();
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
        let (mut back, mut seen_in_game) = (4, false);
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
        let played = |plies| self.earlier(plies).map_or(Man::NOBODY, |frame| frame.played);
        Context { moves: [played(1), played(2)], threats }
    }
}
