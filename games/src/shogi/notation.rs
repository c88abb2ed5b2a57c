//! Moves for programs, and for people.

use super::{Move, PieceKind, Shogi, Square};

/// In the order of [`PieceKind`].
pub(super) const LETTERS: &str = "PLNSGBRK";

/// As USI writes it: `7g7f`, `8h2b+` or `S*5b`.
pub fn write_move(mv: Move) -> String {
    match mv {
        Move::Normal { from, to, promote } => {
            format!("{}{}{}", name(from), name(to), if promote { "+" } else { "" })
        }
        Move::Drop { piece, to } => format!("{}*{}", letters(piece.piece_kind()), name(to)),
    }
}

impl Shogi {
    /// The legal move that USI writes so.
    pub fn read_move(&self, text: &str) -> Option<Move> {
        self.legal_moves().into_iter().find(|&mv| write_move(mv) == text)
    }

    /// A legal move in Western notation: `P-7f`, `Bx2b+`, `G6a-5b`, or `S-2c=` for a declined promotion.
    pub fn describe(&self, mv: Move) -> String {
        let Move::Normal { from, to, promote } = mv else { return write_move(mv) };
        let Some(piece) = self.piece_on(from) else { return write_move(mv) };
        let has_rival = self.any_move(|other| {
            let is_twin = |origin| origin != from && self.piece_on(origin) == Some(piece);
            other.to() == to && other.from().is_some_and(is_twin)
        });
        let origin = if has_rival { name(from) } else { String::new() };
        let manner = if self.piece_on(to).is_some() { 'x' } else { '-' };
        let may_promote = self.any_move(|other| other == Move::Normal { from, to, promote: true });
        let end = match (promote, may_promote) {
            (true, _) => "+",
            (false, true) => "=",
            (false, false) => "",
        };
        format!("{}{origin}{manner}{}{end}", letters(piece.piece_kind()), name(to))
    }
}

pub(super) fn name(square: Square) -> String {
    format!("{}{}", square.file(), char::from(b'a' + square.rank() - 1))
}

fn letters(kind: PieceKind) -> String {
    match kind.unpromote() {
        Some(base) => format!("+{}", letters(base)),
        None => LETTERS[kind.array_index()..][..1].to_owned(),
    }
}
