//! Making a move.

use std::hint::select_unpredictable as select;

use cozy_chess::{BitBoard, Color, File, Piece, Rank, Square, get_knight_moves, get_pawn_attacks};
use pawl_nnue::Change;

use super::{BACK_RANKS, Man, Move, Occupant, Position, keys};

/// Where the king and the rook stand after castling by `mv`.
#[inline(always)]
pub(super) fn castled(mv: Move) -> (Square, Square) {
    let (king, rook) = if mv.to() > mv.from() { (File::G, File::F) } else { (File::C, File::D) };
    (Square::new(king, mv.from().rank()), Square::new(rook, mv.from().rank()))
}

#[inline(always)]
fn change(removed: [Man; 2], added: [Man; 2]) -> Change {
    Change {
        removed: [removed[0].into(), removed[1].into()],
        added: [added[0].into(), added[1].into()],
    }
}

impl Position {
    /// Plays a legal move. `foresee` gets the new key, but for rare rights, as soon as it is known.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move, foresee: impl FnOnce(u64)) -> Change {
        let (from, to) = (mv.from(), mv.to());
        let is_pawn = self.on(from).is(Piece::Pawn);
        let is_irreversible = is_pawn | self.theirs.has(to);
        self.halfmove_clock = select(is_irreversible, 0, self.halfmove_clock.saturating_add(1));
        let change =
            if self.rights.is_empty() { self.move_one_man(mv) } else { self.use_rights(mv) };
        self.turn();
        foresee(self.key());

        let king = self.king(self.mover);
        let leapers = get_pawn_attacks(king, self.mover) & self.pieces(Piece::Pawn)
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

    /// Makes a move that may use a right or lose one.
    #[inline(always)]
    fn use_rights(&mut self, mv: Move) -> Change {
        let moves_two = self.is_castling(mv) || self.is_en_passant(mv);
        let home = Rank::First.relative_to(self.mover).bitboard();
        let lost = select(self.on(mv.from()).is(Piece::King), home, mv.from().bitboard());
        self.rights = (self.rights & BACK_RANKS) - (lost | mv.to().bitboard());
        if moves_two { self.move_two_men(mv) } else { self.move_one_man(mv) }
    }

    /// Lets the opponent move, when not in check. Nothing from before counts as repeated after it.
    #[inline(always)]
    pub(crate) fn pass(&mut self) {
        self.rights &= BACK_RANKS;
        self.halfmove_clock = 0;
        self.turn();
    }

    #[inline(always)]
    fn turn(&mut self) {
        (self.ours, self.theirs, self.mover) = (self.theirs, self.ours, !self.mover);
        self.key ^= keys::BLACK_TO_MOVE;
    }

    #[inline(always)]
    fn move_one_man(&mut self, mv: Move) -> Change {
        let (from, to) = (mv.from(), mv.to());
        let (mover, victim) = (self.on(from), self.on(to));
        let becomes = mover.after(mv);
        let (lifted, put, taken) = (mover.on(from), becomes.on(to), victim.on(to));
        self.key ^= keys::of_man(lifted) ^ keys::of_man(put) ^ keys::of_man(taken);

        self.pieces[victim.piece()] -= to.bitboard();
        self.pieces[mover.piece()] ^= from.bitboard();
        self.pieces[becomes.piece()] ^= to.bitboard();
        self.ours ^= from.bitboard() | to.bitboard();
        self.theirs -= to.bitboard();
        (self.squares[from as usize], self.squares[to as usize]) = (Occupant::NOTHING, becomes);
        change([lifted, taken], [put, Man::NOBODY])
    }

    /// Castling and en passant.
    #[cold]
    fn move_two_men(&mut self, mv: Move) -> Change {
        let (from, to, us) = (mv.from(), mv.to(), self.mover);
        if self.is_castling(mv) {
            let (king, rook) = castled(mv);
            let lifted = [self.toggle(us, Piece::King, from), self.toggle(us, Piece::Rook, to)];
            let put = [self.toggle(us, Piece::King, king), self.toggle(us, Piece::Rook, rook)];
            change(lifted, put)
        } else {
            let beside = Square::new(to.file(), from.rank());
            let lifted =
                [self.toggle(us, Piece::Pawn, from), self.toggle(!us, Piece::Pawn, beside)];
            change(lifted, [self.toggle(us, Piece::Pawn, to), Man::NOBODY])
        }
    }

    /// Puts a man on an empty square, or lifts it from there.
    pub(super) fn toggle(&mut self, color: Color, piece: Piece, square: Square) -> Man {
        let occupant = Occupant::new(color, piece);
        self.pieces[piece as usize] ^= square.bitboard();
        *if color == self.mover { &mut self.ours } else { &mut self.theirs } ^= square.bitboard();
        self.squares[square as usize] =
            if self.on(square) == occupant { Occupant::NOTHING } else { occupant };
        self.key ^= keys::of_man(occupant.on(square));
        occupant.on(square)
    }

    /// Notes that a pawn has just passed `square`, if it can be taken there.
    #[cold]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        if !self.en_passant_takers(square).is_empty() {
            self.rights |= square.bitboard();
        }
    }

    /// The mover's pawns that may take the one that has passed `square`.
    pub(super) fn en_passant_takers(&self, square: Square) -> BitBoard {
        let pawns = get_pawn_attacks(square, !self.mover) & self.ours & self.pieces(Piece::Pawn);
        let is_safe = |&from: &Square| {
            let lifted = from.bitboard() | Square::new(square.file(), from.rank()).bitboard();
            let occupied = self.occupied() ^ lifted ^ square.bitboard();
            self.enemies_at(self.king(self.mover), occupied).is_empty()
        };
        pawns.into_iter().filter(is_safe).fold(BitBoard::EMPTY, |all, from| all | from.bitboard())
    }
}
