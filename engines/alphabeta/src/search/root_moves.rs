//! The root's moves, with the PV and the node count of each.

use crate::position::Move;
use crate::score::Score;
use crate::search_result::Line;

/// The root's moves, with the best so far first.
pub(super) struct RootMoves {
    /// Each move's PV, with the nodes that were spent on it.
    pub(super) lines: Vec<(Line, u64)>,
    /// The MultiPV index that is being searched. The moves before it are excluded.
    pub(super) pv_index: usize,
}

impl RootMoves {
    /// The `score` stands if the search is stopped before it has finished a single move.
    pub(super) fn new(moves: &[cozy_chess::Move], score: Score) -> Self {
        let line = |&first| (Line { first, rest: Vec::new(), score }, 0);
        Self { lines: moves.iter().map(line).collect(), pv_index: 0 }
    }

    pub(super) fn best(&self) -> &Line {
        &self.lines[self.pv_index].0
    }

    /// Whether every move that may be played is searched.
    pub(super) fn is_first_pv(&self) -> bool {
        self.pv_index == 0
    }

    pub(super) fn allows(&self, mv: Move) -> bool {
        self.lines[self.pv_index..].iter().any(|(line, _)| line.first == mv.unpack())
    }

    /// Notes what searching `mv` took.
    pub(super) fn add_nodes(&mut self, mv: Move, nodes: u64) {
        let place = self.place(mv);
        self.lines[place].1 += nodes;
    }

    /// Makes `mv`, followed by `rest`, the PV at the current index.
    pub(super) fn promote(&mut self, mv: Move, rest: &[Move], score: Score) {
        let place = self.place(mv);
        self.lines[self.pv_index..=place].rotate_right(1);
        let line = &mut self.lines[self.pv_index].0;
        line.score = score;
        line.rest.clear();
        line.rest.extend(rest.iter().map(|mv| mv.unpack()));
    }

    fn place(&self, mv: Move) -> usize {
        self.lines
            .iter()
            .position(|(line, _)| line.first == mv.unpack())
            .expect("it is a root move")
    }
}
