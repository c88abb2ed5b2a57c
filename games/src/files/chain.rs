//! Stockfish's training data is a list of positions, each with its move. Those that follow each other
//! in a game make a chain, which is read as that part of the game.

use cozy_chess::{Board, Color, Move};

use super::skipped::{Found, MAX_PLIES, Skipped};
use crate::chess::{Chess, LonePosition, RecordBuilder, is_chess960, legal_en_passant_square};
use crate::{Ending, Entry, Game, Outcome, Record, RecordError};

/// Stockfish's score for a position that is there only to keep a chain whole.
const NO_SCORE: i16 = 32_002;

/// One position of Stockfish's training data.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrainingEntry {
    pub(super) board: Board,
    /// It is legal.
    pub(super) mv: Move,
    /// For the side to move.
    pub(super) score: i16,
    /// 1, 0 or -1, for the side to move.
    pub(super) result: i16,
}

/// An entry and its line or its number, or why it is unreadable.
pub(super) type Numbered = Result<(u64, TrainingEntry), Skipped>;

impl TrainingEntry {
    /// The entry for `position`, unless its result is unknown or it has castling rights of Chess960.
    pub fn new(position: &LonePosition, mv: Move) -> Option<Self> {
        let half_points = position.outcome.half_points(position.board.side_to_move().into())?;
        (!is_chess960(&position.board)).then(|| Self {
            board: position.board.clone(),
            mv,
            score: position.mover_score.unwrap_or(NO_SCORE),
            result: i16::from(half_points) - 1,
        })
    }

    /// The entries of a game from the end of its opening, if each of its plies can have one.
    pub fn of_game(record: &Record) -> Result<Option<Vec<Self>>, RecordError> {
        let mut entries = Vec::new();
        record.replay(|game: &Chess, mv, ply| {
            let board = game.board().clone();
            let position =
                LonePosition { board, mover_score: ply.mover_score, outcome: record.label() };
            entries.push(Self::new(&position, mv));
        })?;
        Ok(entries.into_iter().collect())
    }

    /// The plies since the start of the game.
    pub(super) fn ply(&self) -> u32 {
        let is_black = self.board.side_to_move() == Color::Black;
        2 * (u32::from(self.board.fullmove_number()) - 1) + u32::from(is_black)
    }

    pub(super) fn board_after(&self) -> Board {
        let mut board = self.board.clone();
        board.play_unchecked(self.mv);
        board
    }

    /// Whether `next` is the position after this one's move, in the same game.
    pub(super) fn leads_to(&self, next: &Self) -> bool {
        let after = self.board_after();
        next.result == -self.result
            && next.ply() == self.ply() + 1
            && next.board.hash_without_ep() == after.hash_without_ep()
            && legal_en_passant_square(&next.board) == legal_en_passant_square(&after)
    }

    fn outcome(&self) -> Outcome {
        let side = self.board.side_to_move().into();
        Outcome::of(side, (self.result + 1) as u8).unwrap_or(Outcome::Unknown)
    }

    fn known_score(&self) -> Option<i16> {
        Some(self.score).filter(|score| score.unsigned_abs() < NO_SCORE.unsigned_abs())
    }
}

/// Joins the entries that follow each other into games.
pub(super) fn join(entries: impl Iterator<Item = Numbered>) -> impl Iterator<Item = Found> {
    let mut entries = entries.peekable();
    std::iter::from_fn(move || {
        let (line, first) = match entries.next()? {
            Ok(numbered) => numbered,
            Err(skipped) => return Some(Err(skipped)),
        };
        let mut chain = vec![first];
        while chain.len() < MAX_PLIES
            && let Some(Ok((_, next))) = entries.next_if(|next| {
                next.as_ref().is_ok_and(|(_, next)| chain[chain.len() - 1].leads_to(next))
            })
        {
            chain.push(next);
        }
        Some(entry_of(&chain).map_err(|reason| Skipped { line, reason }))
    })
}

/// A quiet position that stands alone has no game, whose end its TD(λ) target would look to.
fn entry_of(chain: &[TrainingEntry]) -> Result<Entry, String> {
    let first = &chain[0];
    let outcome = first.outcome();
    if let [only] = chain
        && let mover_score @ Some(_) = only.known_score()
        && Chess::from(only.board.clone()).is_quiet(only.mv)
    {
        return Ok(Entry::Position(LonePosition {
            board: only.board.clone(),
            mover_score,
            outcome,
        }));
    }
    let mut builder = RecordBuilder::new(first.board.clone());
    for entry in chain {
        builder.play(entry.mv);
        match entry.known_score() {
            Some(score) => builder.score_last(score),
            None => builder.leave_last_out(),
        }
    }
    builder.end(Default::default(), outcome, Ending::Declared).map(Entry::Game)
}
