//! Where the pieces stand, in 32 bytes.

use cozy_chess::{BitBoard, Board, Color, Piece, Square};

/// The pieces of a position. Two placements can be compared square by square in a few instructions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placement {
    /// The bits of each square's number: 0 for empty, else 1 + its piece.
    bits: [BitBoard; 3],
    black: BitBoard,
}

impl Placement {
    pub(super) const EMPTY: Self = Self { bits: [BitBoard::EMPTY; 3], black: BitBoard::EMPTY };

    /// What stands on `square`, in four bits: its number, and then whether it is Black's.
    #[inline(always)]
    pub(super) fn code(&self, square: usize) -> u16 {
        let bit = |squares: BitBoard| (squares.0 >> square) as u16 & 1;
        let [ones, twos, fours] = self.bits;
        bit(ones) | bit(twos) << 1 | bit(fours) << 2 | bit(self.black) << 3
    }

    /// Puts what has this [`Placement::code`] on `square`.
    #[inline(always)]
    pub(super) fn set(&mut self, square: usize, code: u16) {
        for (bit, squares) in self.bits.iter_mut().chain([&mut self.black]).enumerate() {
            squares.0 = squares.0 & !(1 << square) | u64::from(code >> bit & 1) << square;
        }
    }

    /// Where the king of `color` stands.
    #[doc(hidden)]
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        let [ones, twos, fours] = self.bits;
        let its = if color == Color::Black { self.black } else { !self.black };
        Square::index((twos & fours & !ones & its).0.trailing_zeros() as usize % Square::NUM)
    }

    /// How many pieces there are, kings and pawns included.
    #[doc(hidden)]
    #[inline(always)]
    pub fn count(&self) -> u32 {
        (self.bits[0] | self.bits[1] | self.bits[2]).len()
    }

    /// The pieces on `board`.
    #[inline]
    pub fn of(board: &Board) -> Self {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let any = |[a, b, c]: [Piece; 3]| board.pieces(a) | board.pieces(b) | board.pieces(c);
        let bits =
            [any([Pawn, Bishop, Queen]), any([Knight, Bishop, King]), any([Rook, Queen, King])];
        Self { bits, black: board.colors(Color::Black) }
    }

    /// The squares that hold something else in `other`.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> BitBoard {
        (0..3).fold(self.black ^ other.black, |all, bit| all | (self.bits[bit] ^ other.bits[bit]))
    }

    /// The pieces that stand on any of `squares`.
    #[inline(always)]
    pub fn pieces_on(&self, squares: BitBoard) -> impl Iterator<Item = (Color, Piece, Square)> {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let [ones, twos, fours] = self.bits;
        (squares & (ones | twos | fours)).into_iter().map(
            #[inline(always)]
            move |square| {
                let bit = |squares: BitBoard| (squares.0 >> square as u32) as usize & 1;
                let number = bit(ones) + 2 * bit(twos) + 4 * bit(fours);
                let piece = [Pawn, Pawn, Knight, Bishop, Rook, Queen, King, King][number];
                (Color::index(bit(self.black)), piece, square)
            },
        )
    }
}
