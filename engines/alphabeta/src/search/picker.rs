//! Hands out a position's moves, the most promising first, doing no work before it is needed.

use arrayvec::ArrayVec;
use cozy_chess::{
    BitBoard, Board, Move, Piece, PieceMoves, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};
use pawl_games::chess::{en_passant_square, is_noisy, piece_at};

use super::exchange::{self, gains_at_least};
use super::history::{Context, History, PieceTo};
use super::ranking::Ranking;
use super::threats::pawn_attacks;

/// More captures and promotions than any position with 16 men a side has.
const MAX_NOISY: usize = 160;
/// cozy-chess reports each of 16 men once, and two pawns again for en passant.
const MAX_MOVERS: usize = 18;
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
    /// The men whose moves have been generated.
    generated: BitBoard,
    /// Each man's legal moves that have not been ranked yet.
    movers: ArrayVec<PieceMoves, MAX_MOVERS>,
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
            generated: BitBoard::EMPTY,
            movers: ArrayVec::new(),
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
            self.generate(possibly_noisy(board));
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
            self.generate(!self.generated);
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

    #[inline(always)]
    fn generate(&mut self, men: BitBoard) {
        let (board, us) = (self.board, self.board.side_to_move());
        let mut men = men & board.colors(us);
        self.generated |= men;
        if board.checkers().is_empty() {
            // The moves of men that are not pinned are quicker to find here, special ones aside.
            let (free, occupied) = (men - board.pinned(), board.occupied());
            self.add_movers(Piece::Knight, free, get_knight_moves);
            self.add_movers(Piece::Bishop, free, |from| get_bishop_moves(from, occupied));
            self.add_movers(Piece::Rook, free, |from| get_rook_moves(from, occupied));
            self.add_movers(Piece::Queen, free, |from| {
                get_bishop_moves(from, occupied) | get_rook_moves(from, occupied)
            });
            men -= free - board.pieces(Piece::Pawn) - board.pieces(Piece::King);
            if board.en_passant().is_none() {
                self.add_movers(Piece::Pawn, free, |from| {
                    get_pawn_quiets(from, us, occupied) | get_pawn_attacks(from, us) & occupied
                });
                men -= free & board.pieces(Piece::Pawn);
            }
            let (safe, castling) = (self.context.threats.safe(), board.castle_rights(us));
            if safe.has(board.king(us)) && castling.short.is_none() && castling.long.is_none() {
                self.add_movers(Piece::King, free, |from| get_king_moves(from) & safe);
                men -= board.pieces(Piece::King);
            }
        }
        if !men.is_empty() {
            board.generate_moves_for(men, |moves| {
                self.movers.push(moves);
                false
            });
        }
    }

    #[inline(always)]
    fn add_movers(&mut self, piece: Piece, men: BitBoard, attacks: impl Fn(Square) -> BitBoard) {
        let ours = self.board.colors(self.board.side_to_move());
        for from in men & self.board.pieces(piece) {
            self.movers.push(PieceMoves { piece, from, to: attacks(from) - ours });
        }
    }

    /// Ranks the captures and promotions, and leaves the quiet moves in `movers`.
    #[inline(always)]
    fn rank_noisy(&mut self, history: &History) {
        let (board, us) = (self.board, self.board.side_to_move());
        let last_rank = Rank::Eighth.relative_to(us).bitboard();
        let en_passant = en_passant_square(board);
        let pawn_targets = last_rank | en_passant.map_or(BitBoard::EMPTY, Square::bitboard);
        for mover in &mut self.movers {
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
        for mover in &self.movers {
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

/// For each of the mover's pieces, the squares from which it gives check.
#[inline(always)]
fn checking_squares(board: &Board) -> [BitBoard; Piece::NUM] {
    let (them, occupied) = (!board.side_to_move(), board.occupied());
    let king = board.king(them);
    let (diagonal, straight) = (get_bishop_moves(king, occupied), get_rook_moves(king, occupied));
    let (pawn, knight) = (get_pawn_attacks(king, them), get_knight_moves(king));
    [pawn, knight, diagonal, straight, diagonal | straight, BitBoard::EMPTY]
}

/// The mover's men that might capture or promote. Most pawns cannot, and the king, whose moves are
/// the dearest to find, seldom can.
#[inline(always)]
fn possibly_noisy(board: &Board) -> BitBoard {
    let (us, pawns) = (board.side_to_move(), board.pieces(Piece::Pawn));
    let (king, enemies) = (board.king(us), board.colors(!us));
    let en_passant = en_passant_square(board);
    let targets = enemies | en_passant.map_or(BitBoard::EMPTY, Square::bitboard);
    let attackers = pawn_attacks(targets, !us);
    let idle_pawns = pawns - attackers - Rank::Seventh.relative_to(us).bitboard();
    let is_idle = get_king_moves(king).is_disjoint(enemies);
    !(idle_pawns | if is_idle { king.bitboard() } else { BitBoard::EMPTY })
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
