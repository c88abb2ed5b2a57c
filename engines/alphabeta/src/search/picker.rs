//! Hands out a position's moves, the most promising first, doing no work before it is needed.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Board, Move, Piece, PieceMoves, Rank, Square, get_king_moves};
use pawl_games::chess::{is_noisy, pack_move, unpack_move};

use super::exchange::{self, gains_at_least};
use super::history::{Context, History, PieceTo};

/// More than any position with 16 men a side has.
const MAX_MOVES: usize = 320;
/// cozy-chess reports each of 16 men once, and two pawns again for en passant.
const MAX_MOVERS: usize = 18;
/// How much a victim's value counts against the capture's history.
const VICTIM_WEIGHT: i32 = 16;
const KILLER_RANK: i32 = 60_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// A move under its rank, in one number that orders by rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    const MOVE_BITS: u32 = 15;

    #[inline(always)]
    fn new(rank: i32, mv: Move) -> Self {
        Self(rank << Self::MOVE_BITS | i32::from(pack_move(mv)))
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        unpack_move(self.0 as u16 & ((1 << Self::MOVE_BITS) - 1))
    }
}

pub(super) struct Picker<'b> {
    board: &'b Board,
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    wants_quiets: bool,
    wants_bad_noisy: bool,
    /// Each man's legal moves that have not been ranked yet.
    movers: ArrayVec<PieceMoves, MAX_MOVERS>,
    /// Captures that lose material, put aside, and after them the moves of the current stage.
    moves: ArrayVec<Ranked, MAX_MOVES>,
    bad_noisy: usize,
    bad_noisy_given: usize,
}

impl<'b> Picker<'b> {
    /// Every legal move.
    #[inline(always)]
    pub(super) fn all(
        board: &'b Board,
        table_move: Option<Move>,
        killer: Option<Move>,
        context: Context,
    ) -> Self {
        Self {
            board,
            stage: Stage::TableMove,
            table_move,
            killer,
            context,
            wants_quiets: true,
            wants_bad_noisy: true,
            movers: ArrayVec::new(),
            moves: ArrayVec::new(),
            bad_noisy: 0,
            bad_noisy_given: 0,
        }
    }

    /// Leaves out quiet moves from here on.
    pub(super) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Leaves out all but the captures and promotions that lose no material.
    pub(super) fn keep_only_good_noisy(&mut self) {
        self.skip_quiets();
        self.wants_bad_noisy = false;
    }

    /// Whether the move that was last handed out is known not to lose material.
    pub(super) fn gave_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    #[inline(always)]
    pub(super) fn next(&mut self, history: &History) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::Generate;
            let wanted = |&mv: &Move| self.wants_quiets || is_noisy(self.board, mv);
            self.table_move = self.table_move.filter(wanted).filter(|&mv| self.board.is_legal(mv));
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::GoodNoisy;
            self.generate();
            self.rank_noisy(history);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy() {
                return Some(mv);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.rank_quiets(history);
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some(best) = self.take_best()
            {
                return best.mv();
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy_given += 1;
        self.moves[..self.bad_noisy].get(self.bad_noisy_given - 1)?.mv()
    }

    #[inline(always)]
    fn generate(&mut self) {
        let board = self.board;
        let king = board.king(board.side_to_move());
        let enemies = board.colors(!board.side_to_move());
        // The king's moves are the dearest to find, and it seldom has a capture.
        let king_is_idle = !self.wants_quiets && get_king_moves(king).is_disjoint(enemies);
        let men = if king_is_idle { !king.bitboard() } else { BitBoard::FULL };
        board.generate_moves_for(men, |moves| {
            self.movers.push(moves);
            false
        });
    }

    /// Ranks the captures and promotions, and leaves the quiet moves in `movers`.
    #[inline(always)]
    fn rank_noisy(&mut self, history: &History) {
        let (board, us) = (self.board, self.board.side_to_move());
        let last_rank = Rank::Eighth.relative_to(us).bitboard();
        let en_passant =
            board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(us)));
        let pawn_targets = last_rank | en_passant.map_or(BitBoard::EMPTY, Square::bitboard);
        for mover in &mut self.movers {
            let is_pawn = mover.piece == Piece::Pawn;
            let targets = board.colors(!us) | if is_pawn { pawn_targets } else { BitBoard::EMPTY };
            let noisy = mover.to & targets;
            mover.to ^= noisy;
            for to in noisy {
                let promotes = is_pawn && last_rank.has(to);
                let victim = board.piece_on(to).or((!promotes).then_some(Piece::Pawn));
                let rank = VICTIM_WEIGHT * victim.map_or(0, exchange::value)
                    + history.noisy(PieceTo::new(us, mover.piece, to), victim) / 2
                    - mover.piece as i32;
                let mut add = |rank, promotion| {
                    self.moves.push(Ranked::new(rank, Move { from: mover.from, to, promotion }));
                };
                if !promotes {
                    add(rank, None);
                    continue;
                }
                add(rank + VICTIM_WEIGHT * exchange::value(Piece::Queen), Some(Piece::Queen));
                if self.wants_bad_noisy {
                    for piece in [Piece::Knight, Piece::Rook, Piece::Bishop] {
                        add(rank, Some(piece));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn rank_quiets(&mut self, history: &History) {
        let us = self.board.side_to_move();
        for mover in &self.movers {
            for to in mover.to {
                let mv = Move { from: mover.from, to, promotion: None };
                let rank = if Some(mv) == self.killer {
                    KILLER_RANK
                } else {
                    history.quiet(us, mover.piece, mv, self.context)
                };
                self.moves.push(Ranked::new(rank, mv));
            }
        }
    }

    #[inline(always)]
    fn next_good_noisy(&mut self) -> Option<Move> {
        loop {
            let best = self.take_best()?;
            let mv = best.mv()?;
            let underpromotes = mv.promotion.is_some_and(|piece| piece != Piece::Queen);
            if !underpromotes && gains_at_least(self.board, mv, 0) {
                return Some(mv);
            }
            if self.wants_bad_noisy {
                self.moves.push(best);
                let last = self.moves.len() - 1;
                self.moves.swap(self.bad_noisy, last);
                self.bad_noisy += 1;
            }
        }
    }

    /// Removes the best move of the current stage, passing over the table's, which came first.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        loop {
            let (last, others) = self.moves[self.bad_noisy..].split_last_mut()?;
            // Carrying the best so far through the list needs no branch and no second pass.
            let mut best = *last;
            for other in others {
                (best, *other) = (best.max(*other), best.min(*other));
            }
            self.moves.pop();
            if best.mv() != self.table_move {
                return Some(best);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;
    use pawl_games::chess::legal_moves;

    use super::*;

    #[test]
    fn gives_each_legal_move_once_whatever_the_table_says() {
        let (history, mut rng) = (History::new(), Rng::new(1));
        let mut board = Board::default();
        for _ in 0..20_000 {
            let mut legal = legal_moves(&board);
            let junk = unpack_move(rng.next_u64() as u16);
            let hint = if rng.below(2) == 0 { junk } else { rng.choose(&legal) };
            let mut picker = Picker::all(&board, hint, rng.choose(&legal), [None; 2]);
            let mut picked: Vec<_> = std::iter::from_fn(|| picker.next(&history)).collect();
            picked.sort_by_key(|&mv| pack_move(mv));
            legal.sort_by_key(|&mv| pack_move(mv));
            assert_eq!(picked, legal, "{board}");
            match rng.choose(&legal).filter(|_| board.fullmove_number() < 100) {
                Some(mv) => board.play(mv),
                None => board = Board::default(),
            }
        }
    }
}
