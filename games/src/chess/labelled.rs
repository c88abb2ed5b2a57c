//! Quiet positions with their labels, packed so that millions fit in memory.

use cozy_chess::{BitBoard, Board, BoardBuilder, Color, Piece, Square};

use super::{Chess, Placement};
use crate::{Record, RecordError, Side};

/// The centipawns that multiply the odds of winning by e.
const SCORE_SCALE: f32 = 400.0;
/// In an outlook, each ply's score counts this much of the one before: the λ of TD(λ).
const OUTLOOK_DECAY: f32 = 0.85;

/// The share of the points that a lead of `centipawns` stands for in training.
#[inline(always)]
pub fn expected_score(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / SCORE_SCALE).exp())
}

/// A position and its labels, in 40 bytes. Castling and en passant rights are not kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LabelledPosition {
    /// Where the men stand.
    pub placement: Placement,
    /// The side to move.
    pub mover: Color,
    /// [`LabelledPosition::mover_score`], or the type's minimum for none.
    score: i16,
    /// [`LabelledPosition::mover_outlook`], from 0 to the type's maximum.
    outlook: u16,
    /// The game's result for the mover: 2, 1 or 0.
    pub mover_half_points: u8,
    /// Plies since the last capture or pawn move.
    pub halfmove_clock: u8,
}

impl LabelledPosition {
    /// Packs `board` with its labels.
    pub fn new(board: &Board, mover_score: Option<i16>, mover_half_points: u8) -> Self {
        Self {
            placement: Placement::of(board),
            mover: board.side_to_move(),
            score: mover_score.unwrap_or(i16::MIN),
            outlook: u16::from(mover_half_points) * (u16::MAX / 2),
            mover_half_points,
            halfmove_clock: board.halfmove_clock(),
        }
    }

    /// The search score in centipawns for the mover, if there is one.
    #[inline]
    pub fn mover_score(&self) -> Option<i16> {
        (self.score != i16::MIN).then_some(self.score)
    }

    /// The mover's expected score by what came next in the game: the later search scores, each
    /// counting less than the one before, and last the result. It looks further than the position's
    /// own score, and is less noisy than the result.
    #[inline]
    pub fn mover_outlook(&self) -> f32 {
        f32::from(self.outlook) / f32::from(u16::MAX)
    }

    /// Every man on the board.
    pub fn men(&self) -> impl Iterator<Item = (Color, Piece, Square)> {
        self.placement.men_on(BitBoard::FULL)
    }

    /// The position as a board.
    pub fn board(&self) -> Board {
        let mut setup = BoardBuilder::empty();
        for (color, piece, square) in self.men() {
            *setup.square_mut(square) = Some((piece, color));
        }
        (setup.side_to_move, setup.halfmove_clock) = (self.mover, self.halfmove_clock);
        setup.build().expect("it was packed from a valid board")
    }
}

/// The quiet positions of a game, each labelled with its score, its outlook and the game's result.
pub fn labelled_positions(record: &Record) -> Result<Vec<LabelledPosition>, RecordError> {
    let mut positions = Vec::with_capacity(record.quiet_positions());
    let result = |side: Side| record.conclusion.outcome.half_points(side);
    let end = record.replay(|game: &Chess, _, ply| {
        if ply.quiet {
            let mover = game.board().side_to_move().into();
            positions.push(LabelledPosition::new(game.board(), ply.mover_score, result(mover)));
        }
    })?;

    let mut later = f32::from(result(end.board().side_to_move().into())) / 2.0;
    let mut newest_first = positions.iter_mut().rev();
    for ply in record.plies.iter().rev() {
        let outlook = 1.0 - later;
        if ply.quiet
            && let Some(position) = newest_first.next()
        {
            position.outlook = (outlook * f32::from(u16::MAX)) as u16;
        }
        let own = ply.mover_score.map_or(outlook, |score| expected_score(score.into()));
        later = own + OUTLOOK_DECAY * (outlook - own);
    }
    Ok(positions)
}
