//! Between the records of `pawl_games` and their messages.

use pawl_games::{Conclusion, Cutoffs, Ending, MoveCode, Opening, Outcome, Ply, Record, Side};

use crate::v1;

/// The version of [`v1::Batch`] that this Pawl writes.
pub const BATCH_VERSION: u32 = 1;

/// A message that cannot be a record, whatever the game.
#[derive(Debug, thiserror::Error)]
#[error("its {0} is missing or out of range")]
pub struct MalformedRecord(&'static str);

fn move_code(code: u32) -> Result<MoveCode, MalformedRecord> {
    u16::try_from(code).map(MoveCode).map_err(|_| MalformedRecord("move"))
}

impl From<v1::Conditions> for Cutoffs {
    fn from(conditions: v1::Conditions) -> Self {
        Self {
            max_plies: conditions.max_plies as usize,
            win_score: conditions.win_score,
            draw_plies: conditions.draw_plies as usize,
        }
    }
}

impl From<&Opening> for v1::Opening {
    fn from(opening: &Opening) -> Self {
        let moves = opening.moves.iter().map(|code| code.0.into()).collect();
        Self { start: opening.start.clone(), moves }
    }
}

impl TryFrom<&v1::Opening> for Opening {
    type Error = MalformedRecord;

    fn try_from(opening: &v1::Opening) -> Result<Self, MalformedRecord> {
        let moves = opening.moves.iter().copied().map(move_code).collect::<Result<_, _>>()?;
        Ok(Self { start: opening.start.clone(), moves })
    }
}

impl From<&Record> for v1::GameRecord {
    fn from(record: &Record) -> Self {
        let ply = |ply: &Ply| v1::Ply {
            r#move: ply.mv.0.into(),
            mover_score: ply.mover_score.map(i32::from),
            quiet: ply.quiet,
        };
        let outcome = match record.conclusion.outcome {
            Outcome::Win(Side::First) => v1::Outcome::FirstWins,
            Outcome::Win(Side::Second) => v1::Outcome::SecondWins,
            Outcome::Draw => v1::Outcome::Draw,
        };
        let ending = match record.conclusion.ending {
            Ending::Checkmate => v1::Ending::Checkmate,
            Ending::Stalemate => v1::Ending::Stalemate,
            Ending::Repetition => v1::Ending::Repetition,
            Ending::FiftyMoves => v1::Ending::FiftyMoves,
            Ending::InsufficientMaterial => v1::Ending::InsufficientMaterial,
            Ending::MoveLimit => v1::Ending::MoveLimit,
            Ending::Adjudication => v1::Ending::Adjudication,
            Ending::OutOfTime => v1::Ending::OutOfTime,
            Ending::IllegalMove => v1::Ending::IllegalMove,
            Ending::Abandonment => v1::Ending::Abandonment,
        };
        let [first, second] = record.players.clone();
        Self {
            first,
            second,
            opening: Some((&record.opening).into()),
            plies: record.plies.iter().map(ply).collect(),
            outcome: outcome.into(),
            ending: ending.into(),
        }
    }
}

impl TryFrom<&v1::GameRecord> for Record {
    type Error = MalformedRecord;

    fn try_from(record: &v1::GameRecord) -> Result<Self, MalformedRecord> {
        let ply = |ply: &v1::Ply| {
            let score = ply.mover_score.map(i16::try_from).transpose();
            let mover_score = score.map_err(|_| MalformedRecord("score"))?;
            Ok(Ply { mv: move_code(ply.r#move)?, mover_score, quiet: ply.quiet })
        };
        let outcome = match record.outcome() {
            v1::Outcome::Unspecified => return Err(MalformedRecord("outcome")),
            v1::Outcome::FirstWins => Outcome::Win(Side::First),
            v1::Outcome::SecondWins => Outcome::Win(Side::Second),
            v1::Outcome::Draw => Outcome::Draw,
        };
        let ending = match record.ending() {
            v1::Ending::Unspecified => return Err(MalformedRecord("ending")),
            v1::Ending::Checkmate => Ending::Checkmate,
            v1::Ending::Stalemate => Ending::Stalemate,
            v1::Ending::Repetition => Ending::Repetition,
            v1::Ending::FiftyMoves => Ending::FiftyMoves,
            v1::Ending::InsufficientMaterial => Ending::InsufficientMaterial,
            v1::Ending::MoveLimit => Ending::MoveLimit,
            v1::Ending::Adjudication => Ending::Adjudication,
            v1::Ending::OutOfTime => Ending::OutOfTime,
            v1::Ending::IllegalMove => Ending::IllegalMove,
            v1::Ending::Abandonment => Ending::Abandonment,
        };
        Ok(Self {
            players: [record.first.clone(), record.second.clone()],
            opening: record.opening.as_ref().ok_or(MalformedRecord("opening"))?.try_into()?,
            plies: record.plies.iter().map(ply).collect::<Result<_, _>>()?,
            conclusion: Conclusion { outcome, ending },
        })
    }
}
