//! Positions and moves as a page shows them, so that no page needs the rules of chess.

use cozy_chess::{Board, Move};
use pawl_games::chess::{Chess, read_fen, read_move, write_fen};
use pawl_games::files::Reader;
use pawl_games::{Ending, Entry, Game, GameKind, GameResult, Opening, Outcome, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::session::GameSession;
use crate::step::{Step, checked_king};

const MAX_PLIES: usize = 2000;
/// The ending of a game in which a clock ran out.
pub(crate) const TIMEOUT: &str = "timeout";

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
    /// The moves, in UCI's coordinates.
    #[serde(default)]
    pub(crate) moves: Vec<String>,
}

/// All that a board needs to let someone move.
#[derive(Debug, Serialize, ToSchema)]
pub struct Position {
    pub(crate) fen: String,
    pub(crate) turn: Colour,
    /// The square of a king that is in check.
    pub(crate) check: Option<String>,
    pub(crate) legal: Vec<Step>,
    /// How the game has ended; null until it has.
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
    pub(crate) fn of(session: &GameSession) -> Self {
        let moves = session.steps().map(|step| step.uci).collect();
        Self { start: session.start().to_owned(), moves }
    }

    /// The position at the end of the line.
    pub fn position(&self) -> Result<Position> {
        Ok(Position::of(&self.session()?))
    }

    pub(crate) fn session(&self) -> Result<GameSession> {
        check_length(self.moves.len())?;
        self.session_of_any_length()
    }

    pub(crate) fn session_of_any_length(&self) -> Result<GameSession> {
        let mut session = GameSession::new(read_start(&self.start)?);
        for text in &self.moves {
            session.play(legal_move(session.game().board(), text)?, None);
        }
        Ok(session)
    }
}

impl Position {
    pub(crate) fn of(session: &GameSession) -> Self {
        let game = session.game();
        let board = game.board();
        Self {
            fen: write_fen(board),
            turn: game.side_to_move().into(),
            check: checked_king(board).map(|square| square.to_string()),
            legal: game.legal_moves().into_iter().map(|mv| Step::new(board, mv)).collect(),
            verdict: session.conclusion().map(Verdict::from),
        }
    }
}

impl From<GameResult> for Verdict {
    fn from(GameResult { outcome, ending }: GameResult) -> Self {
        let ending = match (ending, outcome) {
            (Ending::Declared, Outcome::Draw) => "agreement",
            (Ending::Declared, _) => "resignation",
            (Ending::OutOfTime, _) => TIMEOUT,
            _ => ending.name(),
        };
        Self { result: outcome.to_string(), ending: ending.to_owned() }
    }
}

impl Transcript {
    /// A FEN, or the main line of the first game of a PGN.
    pub fn read(file: &[u8]) -> Result<Self> {
        if let Some(start) = lone_fen(&pawl_games::text::decode(file))? {
            return Ok(Self::of(Default::default(), &GameSession::new(start)));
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
        let mut session = GameSession::new(read_start(&start)?);
        for code in moves {
            session.play(session.game().decode(code).expect("the reader has played it"), None);
        }
        Ok(Self::of(players, &session))
    }

    pub(crate) fn of([white, black]: [String; 2], session: &GameSession) -> Self {
        Self { white, black, start: session.start().to_owned(), moves: session.steps().collect() }
    }
}

/// The position that `text` begins with, if it begins with a FEN. An empty text is an error.
pub(crate) fn lone_fen(text: &str) -> Result<Option<Board>> {
    let first = text.split_whitespace().next();
    let first = first.ok_or_else(|| Error::invalid("there is no FEN or PGN to load"))?;
    let is_fen = first.matches('/').count() > 1 || first == "startpos";
    is_fen.then(|| read_start(text.trim().lines().next().unwrap_or_default())).transpose()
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
