//! Principal variation search with iterative deepening.
//!
//! `root` deepens, `tree` is the recursion and `quiescence` its tail. The rules that make the
//! search selective, with all their numbers, are in `rules`; `picker`, `history` and `exchange`
//! order the moves.

mod exchange;
mod history;
mod node;
mod picker;
mod quiescence;
mod root;
mod rules;
mod table;
mod tree;

use arrayvec::ArrayVec;
use cozy_chess::{Board, Move};
use pawl_games::chess::{has_insufficient_material, has_legal_move, repetition_key};

pub(crate) use history::History;
use history::{Context, PieceTo};
pub(crate) use table::Table;

use crate::evaluator::Evaluator;
use crate::score::MAX_PLY;
use crate::{Limits, Score};

/// The search met a hard limit. Whatever was being computed is void.
struct Stopped;

type Searched<T = Score> = Result<T, Stopped>;

/// What the search remembers about one ply of the current line.
#[derive(Clone, Default)]
struct Frame {
    /// The static evaluation, unless in check.
    evaluation: Option<Score>,
    /// The move being searched from here, unless it is the null move.
    played: Option<PieceTo>,
    /// The last quiet move that refuted a sibling of this position.
    killer: Option<Move>,
    /// The best line from here.
    line: ArrayVec<Move, MAX_PLY>,
}

/// One search in progress.
pub(crate) struct Search<'a> {
    evaluator: &'a mut Evaluator,
    table: &'a Table,
    history: &'a mut History,
    limits: &'a Limits,
    nodes: u64,
    /// The distance from the root to the position being searched.
    ply: usize,
    /// The depth of the current iteration.
    iteration: i32,
    /// The score of the line in the root's frame.
    root_score: Score,
    frames: Box<[Frame; MAX_PLY + 2]>,
    /// The repetition keys of the game and then the current line, ending with this position's.
    keys: Vec<u64>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        evaluator: &'a mut Evaluator,
        table: &'a Table,
        history: &'a mut History,
        limits: &'a Limits,
    ) -> Self {
        Self {
            evaluator,
            table,
            history,
            limits,
            nodes: 0,
            ply: 0,
            iteration: 0,
            root_score: Score::DRAW,
            frames: Box::new(std::array::from_fn(|_| Frame::default())),
            keys: Vec::with_capacity(MAX_PLY + 100),
        }
    }

    /// Plays `mv`, lets `search` look at the result, and takes the move back. A node is counted for
    /// each move that is played.
    #[inline(always)]
    fn after_move<T>(
        &mut self,
        board: &Board,
        mv: Move,
        search: impl FnOnce(&mut Self, &Board) -> Searched<T>,
    ) -> Searched<T> {
        if self.limits.hard_nodes.is_some_and(|limit| self.nodes >= limit) {
            return Err(Stopped);
        }
        self.nodes += 1;
        let mut child = board.clone();
        child.play_unchecked(mv);
        self.table.prefetch(child.hash());
        self.evaluator.push(board, mv);
        let found = self.descend(&child, Some(PieceTo::of(board, mv)), search);
        self.evaluator.pop();
        found
    }

    #[inline(always)]
    fn descend<T>(
        &mut self,
        child: &Board,
        played: Option<PieceTo>,
        search: impl FnOnce(&mut Self, &Board) -> T,
    ) -> T {
        self.frames[self.ply].played = played;
        self.keys.push(repetition_key(child));
        self.ply += 1;
        self.frames[self.ply].line.clear();
        let found = search(self, child);
        self.ply -= 1;
        self.keys.pop();
        found
    }

    /// The score of a position that must not be searched: a draw, or the end of the stack.
    #[inline(always)]
    fn final_score(&mut self, board: &Board) -> Option<Score> {
        if self.is_draw(board) {
            Some(Score::DRAW)
        } else {
            (self.ply >= MAX_PLY).then(|| self.evaluator.evaluate(board))
        }
    }

    /// One repetition is enough: what can be repeated once can be repeated again.
    #[inline(always)]
    fn is_draw(&self, board: &Board) -> bool {
        let quiet_plies = usize::from(board.halfmove_clock());
        if quiet_plies >= 100 {
            return board.checkers().is_empty() || has_legal_move(board);
        }
        let last = self.keys.len() - 1;
        let mut back = 4;
        while back <= quiet_plies.min(last) {
            if self.keys[last - back] == self.keys[last] {
                return true;
            }
            back += 2;
        }
        has_insufficient_material(board)
    }

    /// The frame of the position `plies` before this one.
    #[inline(always)]
    fn earlier(&self, plies: usize) -> Option<&Frame> {
        self.frames.get(self.ply.wrapping_sub(plies))
    }

    /// The two moves that led here.
    #[inline(always)]
    fn context(&self) -> Context {
        [self.earlier(1).and_then(|f| f.played), self.earlier(2).and_then(|f| f.played)]
    }
}
