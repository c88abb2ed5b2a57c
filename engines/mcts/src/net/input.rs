//! A position as a net sees it: from the side to move, whose back rank comes first.

use pawl_games::janggi::{Janggi, Move, Role, Square};
use pawl_games::{Game, Side};

/// The numbers that a net is given for each square.
pub const PLANES: usize = 32;

/// Seven planes for the pieces of the side to move, and seven for the opponent's.
const PIECES: usize = 0;
/// Six planes for each side: how many pieces of a kind reach the square. A king counts as a guard.
const REACH: usize = 14;
/// The last move's origin and destination.
const LAST_MOVE: usize = 26;
/// Four planes that are the same on every square.
const STATE: usize = 28;
/// A lead of this many half points gives an input of 1.
const LEAD_UNIT: f32 = 28.0;

/// One of the two ways to see a position.
#[derive(Clone, Copy)]
pub struct View<'g> {
    /// The position that is encoded.
    pub game: &'g Janggi,
    /// Whether left and right are swapped, which the rules cannot tell.
    pub mirrored: bool,
}

impl View<'_> {
    /// Writes [`PLANES`] numbers for each square into `input`.
    pub fn fill(self, input: &mut [f32]) {
        let game = self.game;
        let squares = input.as_chunks_mut::<PLANES>().0;
        let board = game.board();
        let stm = game.side_to_move();
        let mut blank = [0.0; PLANES];
        blank[STATE..].copy_from_slice(&[
            game.material_lead() as f32 / LEAD_UNIT,
            game.ending_by_pass().is_some().into(),
            game.is_repeated().into(),
            (game.quiet_plies() as f32 / Janggi::MAX_QUIET_PLIES as f32).min(1.0),
        ]);
        squares.fill(blank);
        for (half, side) in [stm, !stm].into_iter().enumerate() {
            for (square, role) in board.pieces(side) {
                squares[self.place(square)][PIECES + 7 * half + role as usize] = 1.0;
                let plane = REACH + 6 * half + (role as usize).min(Role::Guard as usize);
                board.reach(square, |to| squares[self.place(to)][plane] += 1.0);
            }
        }
        for (end, place) in game.last_move().into_iter().flat_map(|mv| self.ends(mv)).enumerate() {
            squares[place][LAST_MOVE + end] = 1.0;
        }
    }

    /// The places of a move's origin and destination.
    pub fn ends(self, mv: Move) -> [usize; 2] {
        [self.place(mv.from), self.place(mv.to)]
    }

    fn place(self, square: Square) -> usize {
        let turned = self.game.side_to_move() == Side::Second;
        let rank = if turned { Square::RANKS - 1 - square.rank() } else { square.rank() };
        let file = if self.mirrored { Square::FILES - 1 - square.file() } else { square.file() };
        rank * Square::FILES + file
    }
}
