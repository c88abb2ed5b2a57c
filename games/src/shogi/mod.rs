//! Shogi, as far as mating problems need it. Legal moves are shunsai's; SFEN, checks and notation are here.

mod checks;
#[doc(hidden)]
pub mod files;
mod notation;
mod sfen;

use std::ops::ControlFlow;

use shunsai::Position;
pub use shunsai::shogi_core::{Color, Move, Piece, PieceKind, Square};

pub use self::notation::write_move;
pub use self::sfen::SfenError;
use crate::Rng;

/// The kinds that a hand can hold, in the order of [`Shogi::hand`].
const HAND_KINDS: [PieceKind; 7] = {
    use PieceKind::*;
    [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook]
};

/// A position. Either side may lack its king.
#[derive(Clone)]
pub struct Shogi {
    position: Position,
    board_key: u64,
}

impl Shogi {
    fn new(position: Position) -> Self {
        let keys = Square::all().map(|square| key_of(position.piece_at(square), square));
        let turn = if position.side_to_move() == Color::Black { 0 } else { TURN_KEY };
        Self { board_key: keys.fold(turn, |all, key| all ^ key), position }
    }

    /// The side to move. Black is sente.
    pub fn side_to_move(&self) -> Color {
        self.position.side_to_move()
    }

    /// What stands on a square.
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.position.piece_at(square)
    }

    /// Where a side's king is, if it has one.
    pub fn king(&self, side: Color) -> Option<Square> {
        self.position.king_square(side)
    }

    /// How many pawns, lances, knights, silvers, golds, bishops and rooks a side holds.
    pub fn hand(&self, side: Color) -> [u8; 7] {
        let hand = self.position.hand(side);
        HAND_KINDS.map(|kind| hand.count(kind).unwrap_or(0))
    }

    /// A hash of the board and the side to move, without the hands.
    pub fn board_key(&self) -> u64 {
        self.board_key
    }

    /// Whether the side to move is in check.
    pub fn is_in_check(&self) -> bool {
        self.position.in_check()
    }

    /// Every legal move, those that decline a promotion too.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.position.legal_moves()
    }

    /// Visits the legal moves until `visit` returns true, and says whether it did.
    pub fn any_move(&self, mut visit: impl FnMut(Move) -> bool) -> bool {
        let flow =
            |is_done| if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.position.generate_moves(|set| flow(set.into_iter().any(&mut visit))).is_break()
    }

    /// The position after a legal move.
    pub fn after(&self, mv: Move) -> Self {
        let mut after = self.clone();
        let to = mv.to();
        after.position.do_move(mv);
        after.board_key ^=
            TURN_KEY ^ key_of(self.piece_on(to), to) ^ key_of(after.piece_on(to), to);
        after.board_key ^= mv.from().map_or(0, |from| key_of(self.piece_on(from), from));
        after
    }

    /// The number of move sequences of `depth` plies.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.legal_moves().len() as u64,
            _ => self.legal_moves().into_iter().map(|mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }
}

const TURN_KEY: u64 = 0x9E37_79B9_7F4A_7C15;

fn key_of(piece: Option<Piece>, square: Square) -> u64 {
    piece.map_or(0, |piece| Rng::mix([u64::from(piece.as_u8()) << 8 | square.array_index() as u64]))
}
