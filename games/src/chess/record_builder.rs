//! Making the record of a game that was played elsewhere.

use cozy_chess::{Board, Move};

use super::{Chess, write_fen};
use crate::{Ending, Game, GameResult, Opening, Outcome, Ply, Record};

pub(crate) struct RecordBuilder {
    game: Chess,
    opening: Opening,
    plies: Vec<Ply>,
    /// The score of the current position, for the side to move.
    next_score: Option<i16>,
}

impl RecordBuilder {
    pub(crate) fn new(start: Board) -> Self {
        let fen = if start == Board::default() { String::new() } else { write_fen(&start) };
        let opening = Opening { start: fen, moves: Vec::new() };
        Self { game: start.into(), opening, plies: Vec::new(), next_score: None }
    }

    pub(crate) fn board(&self) -> &Board {
        self.game.board()
    }

    /// Plays `mv`, which must be legal.
    pub(crate) fn play(&mut self, mv: Move) {
        self.plies.push(Ply {
            mv: Chess::encode(mv),
            mover_score: None,
            quiet: self.game.is_quiet(mv),
        });
        self.game.play(mv);
        if let Some(score) = self.next_score.take() {
            self.score_last(score);
        }
    }

    /// Sets the score of the position before the last move, for its side to move.
    pub(crate) fn score_last(&mut self, mover_score: i16) {
        if let Some(ply) = self.plies.last_mut() {
            ply.mover_score = Some(mover_score);
            ply.quiet &= !Ply::is_mate(mover_score);
        }
    }

    pub(crate) fn score_next(&mut self, mover_score: i16) {
        self.next_score = Some(mover_score);
    }

    /// Keeps the position before the last move out of training.
    pub(crate) fn leave_last_out(&mut self) {
        if let Some(ply) = self.plies.last_mut() {
            ply.quiet = false;
        }
    }

    /// Moves the last move into the opening if all before it are there, and otherwise leaves it out.
    pub(crate) fn mark_last_as_book(&mut self) {
        self.leave_last_out();
        if let [only] = self.plies[..] {
            self.opening.moves.push(only.mv);
            self.plies.clear();
        }
    }

    /// The record, with `ending` unless the rules give the same `outcome` for a reason of their own.
    pub(crate) fn end(
        mut self,
        players: [String; 2],
        outcome: Outcome,
        ending: Ending,
    ) -> Result<Record, String> {
        let by_rules = self.game.conclusion();
        let is_mate = by_rules.is_some_and(|rules| rules.ending == Ending::Checkmate);
        let conclusion = match by_rules {
            _ if outcome == Outcome::Unknown => GameResult { outcome, ending: Ending::Unfinished },
            Some(rules) if rules.outcome == outcome => rules,
            _ if is_mate => return Err("it ends in mate, and its result says otherwise".into()),
            _ => GameResult { outcome, ending },
        };
        if let Some(mating) = self.plies.last_mut().filter(|_| is_mate) {
            mating.quiet = false;
        }
        let Self { opening, plies, .. } = self;
        Ok(Record { players, opening, plies, policies: Vec::new(), conclusion })
    }
}
