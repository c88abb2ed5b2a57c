//! A position that is being put together from the lines of a file.

use shunsai::shogi_core::PartialPosition;

use crate::shogi::sfen::{SET, refuse};
use crate::shogi::{Color, HAND_KINDS, Piece, PieceKind, SfenError, Shogi, Square};

pub(super) struct Diagram {
    /// The number of the line on which it begins.
    pub(super) line: usize,
    /// How many ranks have been given as rows.
    pub(super) ranks: u8,
    /// The side that holds every piece which is nowhere else.
    pub(super) holder_of_rest: Option<Color>,
    position: PartialPosition,
    /// The first thing that was wrong with it.
    fault: Option<String>,
}

impl Diagram {
    pub(super) fn new(line: usize) -> Self {
        let position = PartialPosition::empty();
        Self { line, ranks: 0, holder_of_rest: None, position, fault: None }
    }

    /// Notes what is wrong with the `line` of this number, if anything is.
    pub(super) fn check(&mut self, line: usize, read: Result<(), String>) {
        if let Err(why) = read {
            self.fault.get_or_insert(format!("line {line}: {why}"));
        }
    }

    /// Fills the next rank, from file 9 to file 1.
    pub(super) fn add_rank(&mut self, squares: Vec<Option<Piece>>) -> Result<(), String> {
        self.ranks = self.ranks.saturating_add(1);
        if squares.len() != 9 {
            return Err(format!("a rank has nine squares, not {}", squares.len()));
        }
        for (file, piece) in (1..=9).rev().zip(squares) {
            let square = Square::new(file, self.ranks).ok_or("a board has only nine ranks")?;
            self.position.piece_set(square, piece);
        }
        Ok(())
    }

    pub(super) fn put(&mut self, square: Square, piece: Piece) {
        self.position.piece_set(square, Some(piece));
    }

    pub(super) fn add_to_hand(&mut self, side: Color, kind: PieceKind) -> Result<(), String> {
        let hand = self.position.hand_of_a_player_mut(side);
        let count = hand.count(kind).ok_or("a king or a promoted piece cannot be in hand")?;
        let (most, name) = SET[kind.array_index()];
        let more = hand.added(kind).filter(|_| usize::from(count) < most);
        *hand = more.ok_or_else(|| format!("there are more than {most} {name}"))?;
        Ok(())
    }

    pub(super) fn set_side_to_move(&mut self, side: Color) {
        self.position.side_to_move_set(side);
    }

    pub(super) fn has_king(&self, side: Color) -> bool {
        self.on_board().any(|piece| piece == Piece::new(PieceKind::King, side))
    }

    fn on_board(&self) -> impl Iterator<Item = Piece> {
        Square::all().filter_map(|square| self.position.piece_at(square))
    }

    pub(super) fn finish(mut self) -> Result<Shogi, SfenError> {
        if let Some(why) = self.fault {
            return refuse(why);
        }
        if !matches!(self.ranks, 0 | 9) {
            return refuse(format!("its board has {} ranks of nine", self.ranks));
        }
        if self.on_board().next().is_none() {
            return refuse(
                "it has no diagram; to solve a position from a game, save that position by itself",
            );
        }
        if let Some(side) = self.holder_of_rest {
            for kind in HAND_KINDS {
                for _ in self.count(kind)..SET[kind.array_index()].0 {
                    self.add_to_hand(side, kind).or_else(refuse)?;
                }
            }
        }
        Shogi::from_sfen(&self.position.to_sfen_owned())
    }

    /// The pieces of a kind on the board and in both hands, promoted or not.
    fn count(&self, kind: PieceKind) -> usize {
        let kinds = self.on_board().map(|piece| piece.piece_kind());
        let on_board = kinds.filter(|its| its.unpromote().unwrap_or(*its) == kind).count();
        let held = |side| self.position.hand_of_a_player(side).count(kind).unwrap_or(0);
        on_board + usize::from(held(Color::Black) + held(Color::White))
    }
}
