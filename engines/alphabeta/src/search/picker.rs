//! Hands out a position's moves, the most promising first, doing no work before it is needed.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Board, Move, Piece, Rank, Square};
use pawl_games::chess::{en_passant_square, is_noisy, piece_at};

use super::exchange::{self, gains_at_least};
use super::history::{Context, History, PieceTo};
use super::movers::{Movers, checking_squares, possibly_noisy};
use super::ranking::Ranking;

/// More captures and promotions than any position with 16 men a side has.
const MAX_NOISY: usize = 160;
/// How much a victim's value counts against the capture's history.
const VICTIM_WEIGHT: i32 = 16;
/// What a quiet check gains over its history, so that it is tried before the rest are pruned.
const CHECK_BONUS: i32 = 8192;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    GoodNoisy,
    Killer,
    Quiet,
    BadNoisy,
}

/// The quiet moves that are handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quiets {
    All,
    Checks,
    None,
}

/// A move that is handed out.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) mv: Move,
    /// Its history, if it is quiet.
    pub(super) quiet_history: Option<i32>,
}

pub(super) struct Picker<'b> {
    board: &'b Board,
    stage: Stage,
    table_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    quiets: Quiets,
    wants_bad_noisy: bool,
    /// Each man's legal moves that have not been ranked yet.
    movers: Movers<'b>,
    /// The moves of the current stage.
    moves: Ranking,
    /// Captures that lose material, and underpromotions, put aside for the last stage.
    bad_noisy: ArrayVec<Move, MAX_NOISY>,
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
            quiets: Quiets::All,
            wants_bad_noisy: true,
            movers: Movers::none_yet(board),
            moves: Ranking::new(),
            bad_noisy: ArrayVec::new(),
            bad_noisy_given: 0,
        }
    }

    /// Leaves out quiet moves from here on.
    pub(super) fn skip_quiets(&mut self) {
        self.quiets = Quiets::None;
    }

    /// Leaves out the quiet moves that give no check.
    #[inline(always)]
    pub(super) fn skip_quiets_but_checks(&mut self) {
        if self.quiets == Quiets::All {
            self.quiets = Quiets::Checks;
            if self.stage == Stage::Quiet {
                let (board, checks) = (self.board, checking_squares(self.board));
                self.moves.retain(|mv| checks[piece_at(board, mv.from) as usize].has(mv.to));
            }
        }
    }

    /// Leaves out all but the captures and promotions that lose no material.
    pub(super) fn keep_only_good_noisy(&mut self) {
        self.skip_quiets();
        self.wants_bad_noisy = false;
    }

    /// Whether `mv`, which was last handed out, is known not to lose material.
    #[inline(always)]
    pub(super) fn vouches_for(&self, mv: Move) -> bool {
        (self.stage == Stage::GoodNoisy) | self.context.threats.spare(mv)
    }

    #[inline(always)]
    pub(super) fn next(&mut self, history: &History) -> Option<Pick> {
        let board = self.board;
        if self.stage == Stage::TableMove {
            self.stage = Stage::Generate;
            let wanted = |&mv: &Move| self.quiets == Quiets::All || is_noisy(board, mv);
            self.table_move = self.table_move.filter(wanted).filter(|&mv| board.is_legal(mv));
            if let Some(mv) = self.table_move {
                return Some(self.describe(mv, history));
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::GoodNoisy;
            self.movers.generate(possibly_noisy(board), self.context.threats);
            self.rank_noisy(history);
            self.moves.close();
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy() {
                return Some(Pick { mv, quiet_history: None });
            }
            self.stage = Stage::Killer;
            let is_new = |&mv: &Move| self.quiets == Quiets::All && Some(mv) != self.table_move;
            let is_quiet = |&mv: &Move| !is_noisy(board, mv) && board.is_legal(mv);
            self.killer = self.killer.filter(is_new).filter(is_quiet);
            if let Some(mv) = self.killer {
                return Some(self.describe(mv, history));
            }
        }
        if self.stage == Stage::Killer && self.quiets != Quiets::None {
            self.stage = Stage::Quiet;
            self.movers.generate(BitBoard::FULL, self.context.threats);
            self.rank_quiets(history);
        }
        if self.stage == Stage::Quiet
            && self.quiets != Quiets::None
            && let Some((mv, history)) = self.moves.take()
        {
            return Some(Pick { mv, quiet_history: Some(history) });
        }
        self.stage = Stage::BadNoisy;
        self.bad_noisy_given += 1;
        let mv = *self.bad_noisy.get(self.bad_noisy_given - 1)?;
        Some(Pick { mv, quiet_history: None })
    }

    #[inline(always)]
    fn describe(&self, mv: Move, history: &History) -> Pick {
        let man = (self.board.side_to_move(), piece_at(self.board, mv.from), mv.from);
        let is_quiet = !is_noisy(self.board, mv);
        Pick { mv, quiet_history: is_quiet.then(|| history.quiet(man, self.context)(mv.to)) }
    }

    /// Ranks the captures and promotions, and leaves the quiet moves in `movers`.
    #[inline(always)]
    fn rank_noisy(&mut self, history: &History) {
        let (board, us) = (self.board, self.board.side_to_move());
        let last_rank = Rank::Eighth.relative_to(us).bitboard();
        let en_passant = en_passant_square(board);
        let pawn_targets = last_rank | en_passant.map_or(BitBoard::EMPTY, Square::bitboard);
        for mover in &mut self.movers.moves {
            let is_pawn = mover.piece == Piece::Pawn;
            let targets = board.colors(!us) | if is_pawn { pawn_targets } else { BitBoard::EMPTY };
            let noisy = mover.to & targets;
            mover.to ^= noisy;
            for to in noisy {
                let promotes = is_pawn && last_rank.has(to);
                let victim = if board.occupied().has(to) {
                    Some(piece_at(board, to))
                } else {
                    (!promotes).then_some(Piece::Pawn)
                };
                let rank = VICTIM_WEIGHT * victim.map_or(0, exchange::value)
                    + history.noisy(PieceTo::new(us, mover.piece, to), victim) / 2
                    - mover.piece as i32;
                let mut add = |rank, promotion| {
                    self.moves.add(Move { from: mover.from, to, promotion }, rank);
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
        let (us, checks) = (self.board.side_to_move(), checking_squares(self.board));
        self.moves.clear();
        for mover in &self.movers.moves {
            let rank = history.quiet((us, mover.piece, mover.from), self.context);
            let given = |mv: Option<Move>| match mv {
                Some(mv) if mv.from == mover.from => mv.to.bitboard(),
                _ => BitBoard::EMPTY,
            };
            let checks = checks[mover.piece as usize];
            let wanted = if self.quiets == Quiets::All { mover.to } else { mover.to & checks };
            for to in wanted - given(self.table_move) - given(self.killer) {
                let bonus = CHECK_BONUS * i32::from(checks.has(to));
                self.moves.add(Move { from: mover.from, to, promotion: None }, rank(to) + bonus);
            }
        }
        self.moves.close();
    }

    #[inline(always)]
    fn next_good_noisy(&mut self) -> Option<Move> {
        loop {
            let (mv, _) = self.moves.take()?;
            if Some(mv) == self.table_move {
                continue;
            }
            let underpromotes = mv.promotion.is_some_and(|piece| piece != Piece::Queen);
            if !underpromotes
                && (self.context.threats.spare(mv) || gains_at_least(self.board, mv, 0))
            {
                return Some(mv);
            }
            if self.wants_bad_noisy {
                self.bad_noisy.push(mv);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::Rng;
    use pawl_games::chess::{legal_moves, pack_move, unpack_move};

    use super::*;
    use crate::search::threats::Threats;

    #[test]
    fn gives_each_legal_move_once_whatever_the_table_says() {
        let (history, mut rng) = (History::new(), Rng::new(1));
        let mut board = Board::default();
        for _ in 0..20_000 {
            let mut legal = legal_moves(&board);
            let junk = unpack_move(rng.next_u64() as u16);
            let hint = if rng.below(2) == 0 { junk } else { rng.choose(&legal) };
            let threats =
                rng.choose(&[Threats::default(), Threats::against_mover(&board)]).unwrap();
            let context = Context { threats, ..Context::default() };
            assert!(legal.iter().all(|&mv| !threats.spare(mv) || gains_at_least(&board, mv, 0)));
            let mut picker = Picker::all(&board, hint, rng.choose(&legal), context);
            let mut picked: Vec<_> =
                std::iter::from_fn(|| picker.next(&history)).map(|pick| pick.mv).collect();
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
