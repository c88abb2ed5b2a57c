//! Finding a position's legal moves.

use cozy_chess::{
    BitBoard, Color, Piece, Rank, Square, get_between_rays, get_bishop_moves, get_bishop_rays,
    get_king_moves, get_knight_moves, get_line_rays, get_pawn_attacks, get_pawn_quiets,
    get_rook_moves, get_rook_rays,
};

use super::play::castled;
use super::threats::pawn_attacks;
use super::{BACK_RANKS, Move, Position, Threats};

/// The legal move generator: a position, with the pins and checks on the side to move.
pub(crate) struct Generator<'p> {
    position: &'p Position,
    threats: &'p Threats,
    king: Square,
    /// The pieces that stand alone between the king and a slider.
    pinned: BitBoard,
    /// Where a piece other than the king may go: in check, onto the checker or into its way.
    check_mask: BitBoard,
}

impl<'p> Generator<'p> {
    /// The position's `threats` make it faster. It is also correct with the default, which has
    /// none.
    #[inline(always)]
    pub(crate) fn new(position: &'p Position, threats: &'p Threats) -> Self {
        let king = position.king(position.stm);
        let sliders = get_bishop_rays(king) & position.diagonal_sliders()
            | get_rook_rays(king) & position.straight_sliders();
        let mut pinned = BitBoard::EMPTY;
        for slider in sliders & position.theirs {
            let between = get_between_rays(slider, king) & position.occupied();
            pinned |= if between.len() == 1 { between } else { BitBoard::EMPTY };
        }
        let check_mask = match position.checkers.next_square() {
            None => !position.ours,
            Some(_) if position.checkers.len() > 1 => BitBoard::EMPTY,
            Some(checker) => get_between_rays(checker, king) | position.checkers,
        };
        Self { position, threats, king, pinned, check_mask }
    }

    /// Whether `mv`, which may be from any position, is legal in this one.
    #[inline(always)]
    pub(crate) fn allows(&self, mv: Move) -> bool {
        let position = self.position;
        let from = mv.from();
        let to = mv.to();
        let us = position.stm;
        let occupied = position.occupied();
        let piece = Piece::try_index(position.on(from).piece());
        let promotes = (piece == Some(Piece::Pawn)) & BACK_RANKS.has(to);
        let Some(piece) = piece.filter(|_| position.ours.has(from) & (promotes == mv.promotes()))
        else {
            return false;
        };
        let reach = match piece {
            Piece::King if position.is_castling(mv) => return self.castlings().has(to),
            Piece::King => return !self.king_steps(to.bitboard()).is_empty(),
            Piece::Pawn if position.is_en_passant(mv) => {
                return position.en_passant_takers(to).has(from);
            }
            Piece::Pawn => {
                get_pawn_quiets(from, us, occupied) | get_pawn_attacks(from, us) & occupied
            }
            Piece::Knight => get_knight_moves(from),
            Piece::Bishop => get_bishop_moves(from, occupied),
            Piece::Rook => get_rook_moves(from, occupied),
            Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        };
        (reach & self.open_to(from)).has(to)
    }

    /// Calls `found` with each piece's square and the squares on which it can capture or promote.
    #[inline(always)]
    pub(crate) fn noisy(&self, mut found: impl FnMut(Square, BitBoard)) {
        let position = self.position;
        let us = position.stm;
        let pawns = position.ours & position.pieces(Piece::Pawn);
        let theirs = position.theirs;
        let last_rank = Rank::Eighth.relative_to(us).bitboard();
        let promoting = Rank::Seventh.relative_to(us).bitboard();
        for from in pawns & (pawn_attacks(theirs, !us) | promoting) {
            let step = (forward(from.bitboard(), us) & last_rank) - theirs;
            found(from, (get_pawn_attacks(from, us) & theirs | step) & self.open_to(from));
        }
        if let Some(to) = position.en_passant().next_square() {
            for from in position.en_passant_takers(to) {
                found(from, to.bitboard());
            }
        }
        self.pieces(theirs, &mut found);
        found(self.king, self.king_steps(theirs));
    }

    /// Calls `found` with each piece's square and the targets of its quiet moves.
    #[inline(always)]
    pub(crate) fn quiet(&self, mut found: impl FnMut(Square, BitBoard)) {
        let position = self.position;
        let us = position.stm;
        let empty = !position.occupied();
        let third_rank = Rank::Third.relative_to(us).bitboard();
        for from in position.ours & position.pieces(Piece::Pawn) & forward(empty - BACK_RANKS, !us)
        {
            let step = forward(from.bitboard(), us);
            found(from, (step | forward(step & third_rank, us) & empty) & self.open_to(from));
        }
        self.pieces(empty, &mut found);
        found(self.king, self.king_steps(empty) | self.castlings());
    }

    pub(crate) fn has_move(&self) -> bool {
        let mut targets = BitBoard::EMPTY;
        self.noisy(|_, to| targets |= to);
        self.quiet(|_, to| targets |= to);
        !targets.is_empty()
    }

    /// A queen is reported twice, as a bishop and as a rook.
    #[inline(always)]
    fn pieces(&self, targets: BitBoard, found: &mut impl FnMut(Square, BitBoard)) {
        let position = self.position;
        let occupied = position.occupied();
        for from in position.ours & position.pieces(Piece::Knight) {
            found(from, get_knight_moves(from) & targets & self.open_to(from));
        }
        for from in position.ours & position.diagonal_sliders() {
            found(from, get_bishop_moves(from, occupied) & targets & self.open_to(from));
        }
        for from in position.ours & position.straight_sliders() {
            found(from, get_rook_moves(from, occupied) & targets & self.open_to(from));
        }
    }

    /// Where the piece on `from` leaves its king safe.
    #[inline(always)]
    fn open_to(&self, from: Square) -> BitBoard {
        if self.pinned.has(from) {
            self.check_mask & get_line_rays(self.king, from)
        } else {
            self.check_mask
        }
    }

    /// Those of `targets` to which the king can step.
    #[inline(always)]
    fn king_steps(&self, targets: BitBoard) -> BitBoard {
        let position = self.position;
        let mut steps = get_king_moves(self.king) & (targets - self.threats.attacked());
        // The king may hide a square behind it from the piece that gives check.
        if !self.threats.safe().has(self.king) {
            let occupied = position.occupied() ^ self.king.bitboard();
            for to in steps {
                if !position.enemies_at(to, occupied).is_empty() {
                    steps ^= to.bitboard();
                }
            }
        }
        steps
    }

    /// The rooks with which the king can castle.
    #[inline(always)]
    fn castlings(&self) -> BitBoard {
        let position = self.position;
        let mut rooks = position.rights & position.ours;
        for rook in rooks {
            let (king_to, rook_to) = castled(Move::new(self.king, rook));
            let others = position.occupied() ^ self.king.bitboard() ^ rook.bitboard();
            let walk = get_between_rays(self.king, king_to) | king_to.bitboard();
            let way = walk | get_between_rays(rook, rook_to) | rook_to.bitboard();
            let is_attacked = |square| !position.enemies_at(square, others).is_empty();
            if !way.is_disjoint(others) || position.is_check() || walk.iter().any(is_attacked) {
                rooks ^= rook.bitboard();
            }
        }
        rooks
    }
}

/// The squares one rank ahead of `squares`, as `color` moves.
#[inline(always)]
pub(crate) fn forward(squares: BitBoard, color: Color) -> BitBoard {
    BitBoard(if color == Color::White { squares.0 << 8 } else { squares.0 >> 8 })
}
