//! Positions as USI writes them.

use shunsai::Position;
use shunsai::shogi_core::PartialPosition;

use super::notation::{LETTERS, name};
use super::{Color, Piece, PieceKind, Shogi, Square};

const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
/// What a set has, in the order of [`PieceKind`].
pub(super) const SET: [(usize, &str); 8] = [
    (18, "pawns"),
    (4, "lances"),
    (4, "knights"),
    (4, "silvers"),
    (4, "golds"),
    (2, "bishops"),
    (2, "rooks"),
    (2, "kings"),
];

/// Why a text is no position of shogi.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SfenError(String);

pub(super) fn refuse<T>(why: impl Into<String>) -> Result<T, SfenError> {
    Err(SfenError(why.into()))
}

impl Shogi {
    /// Reads `startpos` or an SFEN, whose move number may be missing and whose hands may be in any order.
    pub fn from_sfen(text: &str) -> Result<Self, SfenError> {
        let text = if text.trim() == "startpos" { START } else { text };
        let mut fields = text.split_whitespace().skip_while(|&word| word == "sfen");
        let (Some(board), Some(stm), Some(hands)) = (fields.next(), fields.next(), fields.next())
        else {
            return refuse("an SFEN has a board, the side to move and the hands");
        };
        let mut position = PartialPosition::empty();
        let mut counts = [0; SET.len()];
        let mut count = |kind: PieceKind| {
            let index = kind.unpromote().unwrap_or(kind).array_index();
            counts[index] += 1;
            let (most, name) = SET[index];
            if counts[index] > most {
                refuse(format!("there are more than {most} {name}"))
            } else {
                Ok(())
            }
        };
        for (square, piece) in read_board(board)? {
            count(piece.piece_kind())?;
            check_place(&position, square, piece)?;
            position.piece_set(square, Some(piece));
        }
        for piece in read_hands(hands)? {
            count(piece.piece_kind())?;
            let hand = position.hand_of_a_player_mut(piece.color());
            let Some(more) = hand.added(piece.piece_kind()) else {
                return refuse("a king cannot be in hand");
            };
            *hand = more;
        }
        let stm = match stm {
            "b" => Color::Black,
            "w" => Color::White,
            _ => return refuse(format!("the side to move is b or w, not {stm:.20?}")),
        };
        position.side_to_move_set(stm.flip());
        if Position::new(position.clone()).in_check() {
            return refuse("the side that is not to move is in check");
        }
        position.side_to_move_set(stm);
        Ok(Self::new(Position::new(position)))
    }

    /// Reads what follows USI's `position`: a position, and perhaps `moves` to play from it. GUIs
    /// hand over the turn with `pass` among them.
    pub fn from_usi(text: &str) -> Result<Self, SfenError> {
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        moves.split_whitespace().try_fold(Self::from_sfen(start)?, |shogi, word| {
            match shogi.read_move(word) {
                Some(mv) => Ok(shogi.after(mv)),
                None if ["pass", "null", "0000"].contains(&word) => shogi.passed(),
                None => {
                    refuse(format!("{:.20} is not a legal move", word.escape_debug().to_string()))
                }
            }
        })
    }

    /// The position as an SFEN, whose move number is 1.
    #[doc(hidden)]
    pub fn sfen(&self) -> String {
        self.partial().to_sfen_owned()
    }

    /// The same position with the other side to move.
    fn passed(&self) -> Result<Self, SfenError> {
        if self.is_in_check() {
            return refuse("a side that is in check cannot pass");
        }
        let mut position = self.partial();
        position.side_to_move_set(self.side_to_move().flip());
        Ok(Self::new(Position::new(position)))
    }

    /// The same position, once the side that has just moved has handed a piece of this kind from its
    /// hand to the other's. There is none if it holds no such piece.
    #[doc(hidden)]
    pub fn with_piece_handed_over(&self, kind: PieceKind) -> Option<Self> {
        let mut position = self.partial();
        let giver = position.hand_of_a_player_mut(self.side_to_move().flip());
        *giver = giver.removed(kind)?;
        let taker = position.hand_of_a_player_mut(self.side_to_move());
        *taker = taker.added(kind)?;
        Some(Self::new(Position::new(position)))
    }

    fn partial(&self) -> PartialPosition {
        let mut position = PartialPosition::empty();
        Square::all().for_each(|square| position.piece_set(square, self.piece_on(square)));
        for side in Color::all() {
            *position.hand_of_a_player_mut(side) = self.position.hand(side);
        }
        position.side_to_move_set(self.side_to_move());
        position
    }
}

fn read_piece(letter: char) -> Result<Piece, SfenError> {
    let Some(index) = LETTERS.find(letter.to_ascii_uppercase()) else {
        return refuse(format!("{letter:?} is no piece of shogi"));
    };
    let owner = if letter.is_ascii_uppercase() { Color::Black } else { Color::White };
    Ok(Piece::new(PieceKind::all()[index], owner))
}

fn read_board(text: &str) -> Result<Vec<(Square, Piece)>, SfenError> {
    if text.split('/').count() != 9 {
        return refuse("a shogi board has nine ranks");
    }
    let mut pieces = Vec::new();
    for (rank, row) in (1..).zip(text.split('/')) {
        let uneven = || SfenError(format!("rank {rank} does not have nine squares"));
        let mut file = 9u8;
        let mut letters = row.chars();
        while let Some(letter) = letters.next() {
            let piece = match letter {
                '1'..='9' => {
                    file = file.checked_sub(letter as u8 - b'0').ok_or_else(uneven)?;
                    continue;
                }
                '+' => (letters.next().map(read_piece).transpose()?.and_then(Piece::promote))
                    .ok_or_else(|| {
                        SfenError("a + must stand before a piece that promotes".into())
                    })?,
                _ => read_piece(letter)?,
            };
            pieces.push((Square::new(file, rank).ok_or_else(uneven)?, piece));
            file -= 1;
        }
        if file != 0 {
            return Err(uneven());
        }
    }
    Ok(pieces)
}

fn read_hands(text: &str) -> Result<Vec<Piece>, SfenError> {
    let mut pieces = Vec::new();
    if text == "-" {
        return Ok(pieces);
    }
    for part in text.split_inclusive(|letter: char| !letter.is_ascii_digit()) {
        let mut letters = part.chars();
        let piece = read_piece(letters.next_back().unwrap_or_default())?;
        match (letters.as_str(), letters.as_str().parse()) {
            ("", _) => pieces.push(piece),
            (_, Ok(count @ 1..=18)) if pieces.len() < 40 => pieces.extend(vec![piece; count]),
            _ => return refuse(format!("no hand can hold {part:.20}")),
        }
    }
    Ok(pieces)
}

fn check_place(so_far: &PartialPosition, square: Square, piece: Piece) -> Result<(), SfenError> {
    let mut twins = Square::all().filter(|&other| so_far.piece_at(other) == Some(piece));
    match (piece.piece_kind(), square.relative_rank(piece.color())) {
        (PieceKind::Pawn | PieceKind::Lance, 1) | (PieceKind::Knight, 1 | 2) => {
            refuse(format!("the piece on {} could never move", name(square)))
        }
        (PieceKind::Pawn, _) if twins.any(|other| other.file() == square.file()) => {
            refuse(format!("a side has two pawns on file {}", square.file()))
        }
        (PieceKind::King, _) if twins.next().is_some() => refuse("a side has two kings"),
        _ => Ok(()),
    }
}
