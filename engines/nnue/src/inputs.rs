//! From pieces to inputs.

use cozy_chess::{BitBoard, Board, Color, Piece, Square};

use crate::{INPUTS, Shape};

/// XOR with this reverses the file of a square, or of an input.
const FLIP_FILES: u16 = 7;

/// The input that is on when the side `perspective` sees `owner`'s `piece` on `square`, in a net
/// that is not mirrored and has no king buckets.
#[inline(always)]
pub const fn input(perspective: Color, owner: Color, piece: Piece, square: Square) -> usize {
    384 * (owner as usize ^ perspective as usize)
        + 64 * piece as usize
        + square.relative_to(perspective) as usize
}

/// How one side sees the board while its king stays in one bucket and on one wing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Perspective {
    /// The first input of the king's bucket.
    offset: u16,
    /// [`FLIP_FILES`], or 0.
    flip: u16,
}

impl Perspective {
    /// What the plain net's [`input`] becomes.
    #[inline(always)]
    pub fn map(self, input: usize) -> usize {
        usize::from(self.offset) + (input ^ usize::from(self.flip))
    }

    /// A number below twice the king buckets that no other perspective of the same side has.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        2 * self.bucket() + usize::from(self.flip != 0)
    }

    #[inline(always)]
    pub(crate) fn bucket(self) -> usize {
        usize::from(self.offset) / INPUTS
    }

    /// The perspective that sees the board with its files reversed, in the same bucket.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { flip: self.flip ^ FLIP_FILES, ..self }
    }
}

impl Shape {
    /// How `side` sees the board when its king is on `king`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn perspective(&self, side: Color, king: Square) -> Perspective {
        let king = king.relative_to(side) as usize;
        let flip = if self.mirrored && king % 8 > 3 { FLIP_FILES } else { 0 };
        let place =
            if self.mirrored { king / 8 * 4 + (king ^ usize::from(flip)) % 8 } else { king };
        let bucket = self.king_buckets.table().get(place).copied().unwrap_or(0);
        Perspective { offset: u16::from(bucket) * INPUTS as u16, flip }
    }

    /// The output that evaluates a position with this many pieces, kings and pawns included.
    #[doc(hidden)]
    #[inline(always)]
    pub fn output_bucket(&self, pieces: u32) -> usize {
        let buckets = self.output_buckets as u32;
        (pieces.saturating_sub(2) / 32u32.div_ceil(buckets)).min(buckets - 1) as usize
    }
}

/// A board, as far as a net looks at it.
pub trait Pieces {
    /// Where `owner`'s pieces of one kind stand.
    fn squares(&self, owner: Color, piece: Piece) -> BitBoard;
    /// Where `owner`'s king stands.
    fn king(&self, owner: Color) -> Square;
    /// How many pieces there are, kings and pawns included.
    fn count(&self) -> u32;
    /// The side to move.
    fn side_to_move(&self) -> Color;
}

impl Pieces for Board {
    fn squares(&self, owner: Color, piece: Piece) -> BitBoard {
        self.colored_pieces(owner, piece)
    }

    fn king(&self, owner: Color) -> Square {
        self.king(owner)
    }

    fn count(&self) -> u32 {
        self.occupied().len()
    }

    fn side_to_move(&self) -> Color {
        self.side_to_move()
    }
}

/// A piece on a square, as 128 · piece + 64 · owner + square. From 768 to 831 it is no piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PieceSquare(pub u16);

impl PieceSquare {
    /// No piece.
    pub const NONE: Self = Self(INPUTS as u16);

    /// `owner`'s `piece` on `square`.
    const fn new(owner: Color, piece: Piece, square: Square) -> Self {
        Self(128 * piece as u16 + 64 * owner as u16 + square as u16)
    }

    /// Its [`input`] for `side`. No piece has a number beyond the inputs of any shape.
    #[inline(always)]
    pub(crate) fn input(self, side: Color) -> usize {
        static TABLE: [[u16; Color::NUM]; INPUTS + Square::NUM] = {
            let mut table = [[u16::MAX; _]; _];
            let mut white = 0;
            while white < INPUTS {
                let owner = Color::ALL[white / 384];
                let piece = Piece::ALL[white / 64 % 6];
                let square = Square::ALL[white % 64];
                let black = input(Color::Black, owner, piece, square);
                table[PieceSquare::new(owner, piece, square).0 as usize] =
                    [white as u16, black as u16];
                white += 1;
            }
            table
        };
        TABLE[usize::from(self.0)][side as usize].into()
    }
}

/// What a move does to the board. Only captures and castling remove a second piece, and only
/// castling adds one.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    /// The pieces that leave their squares.
    pub removed: [PieceSquare; 2],
    /// The pieces that arrive.
    pub added: [PieceSquare; 2],
}
