//! Positions and moves as a page shows them, so that no page needs the rules of chess.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Move, Square};
use pawl_games::chess::{Chess, captured_piece, read_fen, read_move, write_fen, write_move};
use pawl_games::files::Reader;
use pawl_games::{Conclusion, Ending, Entry, Game, GameKind, Opening, Outcome, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::sitting::Sitting;

const MAX_PLIES: usize = 2000;

/// A side of the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Colour {
    White,
    Black,
}

/// A position, with the moves that led to it.
#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct Line {
    /// A FEN; empty for the usual start.
    #[serde(default)]
    pub(crate) start: String,
    /// In UCI's coordinates.
    #[serde(default)]
    pub(crate) moves: Vec<String>,
}

/// A move, and what it leads to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Step {
    pub(crate) san: String,
    pub(crate) uci: String,
    /// The position after it.
    pub(crate) fen: String,
    /// The square of a king that it checks.
    pub(crate) check: Option<String>,
    pub(crate) capture: bool,
}

/// All that a board needs to let someone move.
#[derive(Debug, Serialize, ToSchema)]
pub struct Position {
    pub(crate) fen: String,
    pub(crate) turn: Colour,
    /// The square of a king that is in check.
    pub(crate) check: Option<String>,
    pub(crate) legal: Vec<Step>,
    /// Null until the game has ended.
    pub(crate) verdict: Option<Verdict>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = GameVerdict)]
pub(crate) struct Verdict {
    /// `1-0`, `0-1` or `½-½`.
    pub(crate) result: String,
    /// Such as `checkmate` or `resignation`.
    pub(crate) ending: String,
}

/// A game or a position that was read from text.
#[derive(Debug, Serialize, ToSchema)]
pub struct Transcript {
    white: String,
    black: String,
    start: String,
    moves: Vec<Step>,
}

impl From<Side> for Colour {
    fn from(side: Side) -> Self {
        if side == Side::First { Self::White } else { Self::Black }
    }
}

impl From<Colour> for Side {
    fn from(colour: Colour) -> Self {
        if colour == Colour::White { Self::First } else { Self::Second }
    }
}

impl Line {
    /// Where it leads.
    pub fn position(&self) -> Result<Position> {
        Ok(Position::of(&self.sitting()?))
    }

    pub(crate) fn sitting(&self) -> Result<Sitting> {
        check_length(self.moves.len())?;
        self.sitting_of_any_length()
    }

    pub(crate) fn sitting_of_any_length(&self) -> Result<Sitting> {
        let mut sitting = Sitting::new(read_start(&self.start)?);
        for text in &self.moves {
            sitting.play(legal_move(sitting.game().board(), text)?, None);
        }
        Ok(sitting)
    }
}

impl Step {
    /// `mv` is legal on `board`.
    pub fn new(board: &Board, mv: Move) -> Self {
        let mut after = board.clone();
        after.play_unchecked(mv);
        Self {
            san: display_san_move(board, mv).to_string(),
            uci: write_move(board, mv, false),
            fen: write_fen(&after),
            check: checked_king(&after).map(|square| square.to_string()),
            capture: captured_piece(board, mv).is_some(),
        }
    }
}

impl Position {
    pub(crate) fn of(sitting: &Sitting) -> Self {
        let game = sitting.game();
        let board = game.board();
        Self {
            fen: write_fen(board),
            turn: game.side_to_move().into(),
            check: checked_king(board).map(|square| square.to_string()),
            legal: game.legal_moves().into_iter().map(|mv| Step::new(board, mv)).collect(),
            verdict: sitting.conclusion().map(Verdict::from),
        }
    }
}

impl From<Conclusion> for Verdict {
    fn from(Conclusion { outcome, ending }: Conclusion) -> Self {
        let ending = match (ending, outcome) {
            (Ending::Declared, Outcome::Draw) => "agreement",
            (Ending::Declared, _) => "resignation",
            _ => ending.name(),
        };
        Self { result: outcome.to_string(), ending: ending.to_owned() }
    }
}

impl Transcript {
    /// A FEN, or the main line of the first game of a PGN.
    pub fn read(file: &[u8]) -> Result<Self> {
        let text = pawl_games::text::decode(file);
        let first = text.split_whitespace().next();
        let first = first.ok_or_else(|| Error::invalid("there is no FEN or PGN to load"))?;
        if first.matches('/').count() > 1 || first == "startpos" {
            let start = read_start(text.trim().lines().next().unwrap_or_default())?;
            return Ok(Self::of(Default::default(), &Sitting::new(start)));
        }
        let entry = Reader::of_game(file, GameKind::Chess).map_err(Error::invalid)?.next();
        let entry = entry.ok_or_else(|| Error::invalid("that is neither a FEN nor a PGN"))?;
        let entry = entry.map_err(Error::invalid)?;
        let players = match &entry {
            Entry::Game(record) => record.players.clone(),
            Entry::Position(_) => Default::default(),
        };
        let Opening { start, moves } = entry.into();
        check_length(moves.len())?;
        let mut sitting = Sitting::new(read_start(&start)?);
        for code in moves {
            sitting.play(sitting.game().decode(code).expect("the reader has played it"), None);
        }
        Ok(Self::of(players, &sitting))
    }

    pub(crate) fn of([white, black]: [String; 2], sitting: &Sitting) -> Self {
        Self { white, black, start: sitting.start().to_owned(), moves: sitting.steps().collect() }
    }
}

/// A position in which a game can begin.
pub(crate) fn playable(fen: &str) -> Result<Board> {
    let board = read_start(fen)?;
    match Chess::from(board.clone()).conclusion() {
        None => Ok(board),
        Some(end) => {
            Err(Error::Invalid(format!("a game there has already ended, by {}", end.ending.name())))
        }
    }
}

pub(crate) fn legal_move(board: &Board, text: &str) -> Result<Move> {
    read_move(board, text.trim()).ok_or_else(|| Error::illegal_move(text))
}

fn read_start(fen: &str) -> Result<Board> {
    if fen.trim().is_empty() { Ok(Board::default()) } else { read_fen(fen).map_err(Error::invalid) }
}

pub(crate) fn check_length(plies: usize) -> Result<()> {
    let too_long = || Error::Invalid(format!("a line has at most {MAX_PLIES} plies"));
    (plies <= MAX_PLIES).then_some(()).ok_or_else(too_long)
}

/// The square of a king that is in check.
pub(crate) fn checked_king(board: &Board) -> Option<Square> {
    (!board.checkers().is_empty()).then(|| board.king(board.side_to_move()))
}
