//! What the search remembers about each ply of the line that it is looking at.

use cozy_chess::BitBoard;

use crate::position::{Move, PlacedPiece};
use crate::score::{MAX_PLY, Score};

/// The frames form a ring. Those before the root's and after the last ply's are never written, so a
/// node may look a few plies either way without a check.
const FRAMES: usize = (MAX_PLY + 6).next_power_of_two();

#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// The static evaluation, unless in check.
    pub(super) static_eval: Option<Score>,
    /// The piece and destination of the move being searched from here, unless it is the null move.
    pub(super) played: PlacedPiece,
    /// That move, if it is quiet.
    pub(super) quiet: Option<Move>,
    /// By how much LMR is reducing it.
    pub(super) reduction: i32,
    /// The squares that the opponent attacks. They are set when the moves are searched, but not in
    /// quiescence.
    pub(super) attacked: BitBoard,
    /// The killer move: the last quiet move that caused a cutoff at a sibling of this position.
    pub(super) killer: Option<Move>,
    /// The cutoffs at this ply since the position two plies earlier was reached.
    pub(super) cutoffs: i32,
}

pub(super) struct Stack {
    /// The distance from the root to the position being searched.
    ply: usize,
    frames: [Frame; FRAMES],
    /// The PV from each ply. They grow on demand, since most searches of self-play are very short.
    pvs: [Vec<Move>; FRAMES],
}

impl Stack {
    pub(super) fn new() -> Self {
        Self { ply: 0, frames: [Frame::default(); _], pvs: [const { Vec::new() }; _] }
    }

    #[inline(always)]
    pub(super) fn ply(&self) -> usize {
        self.ply
    }

    /// Follows a move.
    #[inline(always)]
    pub(super) fn push(&mut self, played: PlacedPiece, quiet: Option<Move>) {
        let frame = self.here();
        frame.played = played;
        frame.quiet = quiet;
        self.ply += 1;
        self.pvs[self.ply % FRAMES].clear();
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.ply -= 1;
    }

    #[inline(always)]
    pub(super) fn here(&mut self) -> &mut Frame {
        &mut self.frames[self.ply % FRAMES]
    }

    /// The frame of the position before this one, which is not the root.
    #[inline(always)]
    pub(super) fn parent(&mut self) -> &mut Frame {
        &mut self.frames[self.ply.wrapping_sub(1) % FRAMES]
    }

    /// The frame of the position `plies` before this one. Before the root it is empty.
    #[inline(always)]
    pub(super) fn earlier(&self, plies: usize) -> &Frame {
        &self.frames[self.ply.wrapping_sub(plies) % FRAMES]
    }

    /// Forgets what was learnt below other positions.
    #[inline(always)]
    pub(super) fn prepare_children(&mut self) {
        self.frames[(self.ply + 1) % FRAMES].killer = None;
        self.frames[(self.ply + 2) % FRAMES].cutoffs = 0;
    }

    pub(super) fn child_pv(&self) -> &[Move] {
        &self.pvs[self.ply + 1]
    }

    /// Makes `mv`, followed by the child's PV, the PV from here.
    pub(super) fn extend_pv(&mut self, mv: Move) {
        let (here, below) = self.pvs.split_at_mut(self.ply + 1);
        let pv = &mut here[self.ply];
        pv.clear();
        pv.push(mv);
        pv.extend_from_slice(&below[0]);
    }
}
