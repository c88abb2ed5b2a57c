//! Making a move.

use std::hint::select_unpredictable as select;

use cozy_chess::{BitBoard, Color, File, Piece, Rank, Square, get_knight_moves, get_pawn_attacks};
use pawl_nnue::Change;

use super::{BACK_RANKS, Move, Occupant, PlacedPiece, Position, keys};

/// Where the king and the rook stand after castling by `mv`.
#[inline(always)]
pub(super) fn castled(mv: Move) -> (Square, Square) {
    let (king, rook) = if mv.to() > mv.from() { (File::G, File::F) } else { (File::C, File::D) };
    (Square::new(king, mv.from().rank()), Square::new(rook, mv.from().rank()))
}

#[inline(always)]
fn change(removed: [PlacedPiece; 2], added: [PlacedPiece; 2]) -> Change {
    Change {
        removed: [removed[0].into(), removed[1].into()],
        added: [added[0].into(), added[1].into()],
    }
}

impl Position {
    /// Plays a legal move. `prefetch` is called with the new TT key as soon as it is known, which
    /// is before any new en passant right is added.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move, prefetch: impl FnOnce(u64)) -> Change {
        let from = mv.from();
        let to = mv.to();
        let is_pawn = self.on(from).is(Piece::Pawn);
        let is_irreversible = is_pawn | self.theirs.has(to);
        self.halfmove_clock = select(is_irreversible, 0, self.halfmove_clock.saturating_add(1));
        let change =
            if self.rights.is_empty() { self.move_one_piece(mv) } else { self.use_rights(mv) };
        self.switch_sides();
        prefetch(self.tt_key());

        let king = self.king(self.stm);
        let leapers = get_pawn_attacks(king, self.stm) & self.pieces(Piece::Pawn)
            | get_knight_moves(king) & self.pieces(Piece::Knight);
        self.checkers = (leapers | self.sliders_at(king, self.occupied())) & self.theirs;

        let pawns = self.ours & self.pieces(Piece::Pawn);
        let is_double_step = is_pawn & (from as u8 ^ to as u8 == 16);
        let beside = select(is_double_step, 0b101 << to as u8 >> 1, 0);
        if pawns.0 & beside != 0 {
            self.offer_en_passant(Square::index(to as usize ^ 8));
        }
        change
    }

    /// Makes a move that may use or lose a castling or en passant right.
    #[inline(always)]
    fn use_rights(&mut self, mv: Move) -> Change {
        let moves_two = self.is_castling(mv) || self.is_en_passant(mv);
        let home = Rank::First.relative_to(self.stm).bitboard();
        let lost = select(self.on(mv.from()).is(Piece::King), home, mv.from().bitboard());
        self.rights = (self.rights & BACK_RANKS) - (lost | mv.to().bitboard());
        if moves_two { self.move_two_pieces(mv) } else { self.move_one_piece(mv) }
    }

    /// Passes the turn, which is not allowed in check. No earlier position counts as repeated after
    /// it.
    #[inline(always)]
    pub(crate) fn play_null_move(&mut self) {
        self.rights &= BACK_RANKS;
        self.halfmove_clock = 0;
        self.switch_sides();
    }

    #[inline(always)]
    fn switch_sides(&mut self) {
        std::mem::swap(&mut self.ours, &mut self.theirs);
        self.stm = !self.stm;
        self.keys.whole ^= keys::BLACK_TO_MOVE;
    }

    #[inline(always)]
    fn move_one_piece(&mut self, mv: Move) -> Change {
        let from = mv.from();
        let to = mv.to();
        let moving = self.on(from);
        let victim = self.on(to);
        let becomes = moving.after(mv);
        let lifted = moving.on(from);
        let put = becomes.on(to);
        let taken = victim.on(to);
        self.keys.toggle(lifted);
        self.keys.toggle(put);
        self.keys.toggle(taken);

        self.pieces[victim.piece()] -= to.bitboard();
        self.pieces[moving.piece()] ^= from.bitboard();
        self.pieces[becomes.piece()] ^= to.bitboard();
        self.ours ^= from.bitboard() | to.bitboard();
        self.theirs -= to.bitboard();
        self.squares[from as usize] = Occupant::EMPTY;
        self.squares[to as usize] = becomes;
        change([lifted, taken], [put, PlacedPiece::NONE])
    }

    /// Castling and en passant.
    #[cold]
    fn move_two_pieces(&mut self, mv: Move) -> Change {
        let from = mv.from();
        let to = mv.to();
        let us = self.stm;
        if self.is_castling(mv) {
            let (king, rook) = castled(mv);
            let lifted = [self.toggle(us, Piece::King, from), self.toggle(us, Piece::Rook, to)];
            let put = [self.toggle(us, Piece::King, king), self.toggle(us, Piece::Rook, rook)];
            change(lifted, put)
        } else {
            let beside = Square::new(to.file(), from.rank());
            let lifted =
                [self.toggle(us, Piece::Pawn, from), self.toggle(!us, Piece::Pawn, beside)];
            change(lifted, [self.toggle(us, Piece::Pawn, to), PlacedPiece::NONE])
        }
    }

    /// Puts a piece on an empty square, or lifts it from there.
    pub(crate) fn toggle(&mut self, color: Color, piece: Piece, square: Square) -> PlacedPiece {
        let occupant = Occupant::new(color, piece);
        self.pieces[piece as usize] ^= square.bitboard();
        *if color == self.stm { &mut self.ours } else { &mut self.theirs } ^= square.bitboard();
        self.squares[square as usize] =
            if self.on(square) == occupant { Occupant::EMPTY } else { occupant };
        self.keys.toggle(occupant.on(square));
        occupant.on(square)
    }

    /// Notes that a pawn has just passed `square`, if it can be taken there.
    #[cold]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        if !self.en_passant_takers(square).is_empty() {
            self.rights |= square.bitboard();
        }
    }

    /// The pawns of the side to move that may capture en passant on `square`.
    pub(super) fn en_passant_takers(&self, square: Square) -> BitBoard {
        let pawns = get_pawn_attacks(square, !self.stm) & self.ours & self.pieces(Piece::Pawn);
        let is_safe = |&from: &Square| {
            let lifted = from.bitboard() | Square::new(square.file(), from.rank()).bitboard();
            let occupied = self.occupied() ^ lifted ^ square.bitboard();
            self.enemies_at(self.king(self.stm), occupied).is_empty()
        };
        pawns.into_iter().filter(is_safe).fold(BitBoard::EMPTY, |all, from| all | from.bitboard())
    }
}
