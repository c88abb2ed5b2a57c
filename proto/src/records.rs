//! Between the records of `pawl_games` and their messages.

use pawl_games::chess::{LonePosition, read_fen, write_fen};
use pawl_games::{
    Adjudication, Ending, GameResult, MoveCode, Opening, Outcome, Ply, Policy, Record, Side,
};

use crate::v1;

/// A message that cannot be a record, whatever the game.
#[derive(Debug, thiserror::Error)]
#[error("its {0} is missing or out of range")]
pub struct MalformedRecord(pub(crate) &'static str);

fn move_code(code: u32) -> Result<MoveCode, MalformedRecord> {
    u16::try_from(code).map(MoveCode).map_err(|_| MalformedRecord("move"))
}

fn score(score: Option<i32>) -> Result<Option<i16>, MalformedRecord> {
    score.map(i16::try_from).transpose().map_err(|_| MalformedRecord("score"))
}

fn write_policy(policy: &Policy) -> v1::Policy {
    let (moves, shares) =
        policy.iter().map(|&(mv, share)| (u32::from(mv.0), u32::from(share))).unzip();
    v1::Policy { moves, shares }
}

fn read_policy(v1::Policy { moves, shares }: &v1::Policy) -> Result<Policy, MalformedRecord> {
    if moves.len() != shares.len() || shares.iter().any(|&share| share > 1000) {
        return Err(MalformedRecord("policy"));
    }
    moves.iter().zip(shares).map(|(&mv, &share)| Ok((move_code(mv)?, share as u16))).collect()
}

impl From<Outcome> for v1::Outcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Side::First) => Self::FirstWins,
            Outcome::Win(Side::Second) => Self::SecondWins,
            Outcome::Draw => Self::Draw,
            Outcome::Unknown => Self::Unknown,
        }
    }
}

impl TryFrom<v1::Outcome> for Outcome {
    type Error = MalformedRecord;

    fn try_from(outcome: v1::Outcome) -> Result<Self, MalformedRecord> {
        match outcome {
            v1::Outcome::Unspecified => Err(MalformedRecord("outcome")),
            v1::Outcome::FirstWins => Ok(Self::Win(Side::First)),
            v1::Outcome::SecondWins => Ok(Self::Win(Side::Second)),
            v1::Outcome::Draw => Ok(Self::Draw),
            v1::Outcome::Unknown => Ok(Self::Unknown),
        }
    }
}

impl From<&LonePosition> for v1::LonePosition {
    fn from(lone: &LonePosition) -> Self {
        Self {
            position: write_fen(&lone.board),
            mover_score: lone.mover_score.map(i32::from),
            outcome: v1::Outcome::from(lone.outcome).into(),
        }
    }
}

impl TryFrom<&v1::LonePosition> for LonePosition {
    type Error = MalformedRecord;

    fn try_from(lone: &v1::LonePosition) -> Result<Self, MalformedRecord> {
        Ok(Self {
            board: read_fen(&lone.position).map_err(|_| MalformedRecord("position"))?,
            mover_score: score(lone.mover_score)?,
            outcome: lone.outcome().try_into()?,
        })
    }
}

impl From<v1::Conditions> for Adjudication {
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
        let ending = match record.conclusion.ending {
            Ending::Checkmate => v1::Ending::Checkmate,
            Ending::Stalemate => v1::Ending::Stalemate,
            Ending::Repetition => v1::Ending::Repetition,
            Ending::FiftyMoves => v1::Ending::FiftyMoves,
            Ending::InsufficientMaterial => v1::Ending::InsufficientMaterial,
            Ending::Bikjang => v1::Ending::Bikjang,
            Ending::Passes => v1::Ending::Passes,
            Ending::PerpetualCheck => v1::Ending::PerpetualCheck,
            Ending::MoveLimit => v1::Ending::MoveLimit,
            Ending::Adjudication => v1::Ending::Adjudication,
            Ending::OutOfTime => v1::Ending::OutOfTime,
            Ending::IllegalMove => v1::Ending::IllegalMove,
            Ending::Abandonment => v1::Ending::Abandonment,
            Ending::Declared => v1::Ending::Declared,
            Ending::Unfinished => v1::Ending::Unfinished,
        };
        let [first, second] = record.players.clone();
        Self {
            first,
            second,
            opening: Some((&record.opening).into()),
            plies: record.plies.iter().map(ply).collect(),
            outcome: v1::Outcome::from(record.conclusion.outcome).into(),
            ending: ending.into(),
            policies: record.policies.iter().map(write_policy).collect(),
        }
    }
}

impl TryFrom<&v1::GameRecord> for Record {
    type Error = MalformedRecord;

    fn try_from(record: &v1::GameRecord) -> Result<Self, MalformedRecord> {
        let ply = |ply: &v1::Ply| {
            let mover_score = score(ply.mover_score)?;
            Ok(Ply { mv: move_code(ply.r#move)?, mover_score, quiet: ply.quiet })
        };
        let outcome = record.outcome().try_into()?;
        let ending = match record.ending() {
            v1::Ending::Unspecified => return Err(MalformedRecord("ending")),
            v1::Ending::Checkmate => Ending::Checkmate,
            v1::Ending::Stalemate => Ending::Stalemate,
            v1::Ending::Repetition => Ending::Repetition,
            v1::Ending::FiftyMoves => Ending::FiftyMoves,
            v1::Ending::InsufficientMaterial => Ending::InsufficientMaterial,
            v1::Ending::Bikjang => Ending::Bikjang,
            v1::Ending::Passes => Ending::Passes,
            v1::Ending::PerpetualCheck => Ending::PerpetualCheck,
            v1::Ending::MoveLimit => Ending::MoveLimit,
            v1::Ending::Adjudication => Ending::Adjudication,
            v1::Ending::OutOfTime => Ending::OutOfTime,
            v1::Ending::IllegalMove => Ending::IllegalMove,
            v1::Ending::Abandonment => Ending::Abandonment,
            v1::Ending::Declared => Ending::Declared,
            v1::Ending::Unfinished => Ending::Unfinished,
        };
        Ok(Self {
            players: [record.first.clone(), record.second.clone()],
            opening: record.opening.as_ref().ok_or(MalformedRecord("opening"))?.try_into()?,
            plies: record.plies.iter().map(ply).collect::<Result<_, _>>()?,
            policies: record.policies.iter().map(read_policy).collect::<Result<_, _>>()?,
            conclusion: GameResult { outcome, ending },
        })
    }
}
