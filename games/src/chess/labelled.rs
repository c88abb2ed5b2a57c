//! Quiet positions with their labels, packed so that millions fit in memory.

use cozy_chess::{BitBoard, Board, BoardBuilder, Color, Piece, Square};

use super::{Chess, LonePosition, Placement};
use crate::{Record, RecordError, Side};

/// The centipawns that multiply the odds of winning by e.
const SCORE_SCALE: f32 = 400.0;
/// The λ of the TD(λ) target: each ply's score counts this much of the one before.
const TD_LAMBDA: f32 = 0.85;

/// The share of the points that a lead of `centipawns` stands for in training.
#[inline(always)]
pub fn expected_score(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / SCORE_SCALE).exp())
}

/// The inverse of [`expected_score`].
pub(crate) fn centipawns_for(share: f32) -> i16 {
    (SCORE_SCALE * (share / (1.0 - share)).ln()).round().clamp(-10_000.0, 10_000.0) as i16
}

fn pack_share(share: f32) -> u16 {
    (share * f32::from(u16::MAX)) as u16
}

/// A position and its labels, in 40 bytes. Castling and en passant rights are not kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LabelledPosition {
    /// Where the pieces stand.
    pub placement: Placement,
    /// The side to move.
    pub mover: Color,
    /// [`LabelledPosition::stm_score`], or the type's minimum for none.
    pub(super) score: i16,
    /// [`LabelledPosition::td_target`], from 0 to the type's maximum.
    pub(super) td_target: u16,
    /// The game's result for the side to move: 2, 1 or 0, unless it is unknown.
    pub mover_half_points: Option<u8>,
    /// Plies since the last capture or pawn move.
    pub halfmove_clock: u8,
}

impl LabelledPosition {
    /// Packs `board` with its labels. Without its game, its TD(λ) target is its own score.
    pub fn new(board: &Board, mover_score: Option<i16>, mover_half_points: Option<u8>) -> Self {
        let result = mover_half_points.map_or(0.5, |half_points| f32::from(half_points) / 2.0);
        Self {
            placement: Placement::of(board),
            mover: board.side_to_move(),
            score: mover_score.unwrap_or(i16::MIN),
            td_target: pack_share(mover_score.map_or(result, |score| expected_score(score.into()))),
            mover_half_points,
            halfmove_clock: board.halfmove_clock(),
        }
    }

    /// The search score in centipawns for the side to move, if there is one.
    #[inline]
    pub fn stm_score(&self) -> Option<i16> {
        (self.score != i16::MIN).then_some(self.score)
    }

    /// The TD(λ) target, as an expected score for the side to move. It blends the later search
    /// scores, each counting less than the one before, and last the result. It looks further than
    /// the position's own score, and is less noisy than the result.
    #[inline]
    pub fn td_target(&self) -> f32 {
        f32::from(self.td_target) / f32::from(u16::MAX)
    }

    /// Multiplies its score by `factor`, and the centipawns that its TD(λ) target stands for too.
    #[doc(hidden)]
    pub fn rescale(&mut self, factor: f32) {
        if let Some(score) = self.stm_score() {
            self.score = ((f32::from(score) * factor).round() as i16).max(-i16::MAX);
            let odds_against = (1.0 / self.td_target() - 1.0).powf(factor);
            self.td_target = pack_share(1.0 / (1.0 + odds_against));
        }
    }

    /// Every piece on the board.
    pub fn pieces(&self) -> impl Iterator<Item = (Color, Piece, Square)> {
        self.placement.pieces_on(BitBoard::FULL)
    }

    /// The position as a board.
    pub fn board(&self) -> Board {
        let mut setup = BoardBuilder::empty();
        for (color, piece, square) in self.pieces() {
            *setup.square_mut(square) = Some((piece, color));
        }
        setup.side_to_move = self.mover;
        setup.halfmove_clock = self.halfmove_clock;
        setup.build().expect("it was packed from a valid board")
    }
}

impl From<&LonePosition> for LabelledPosition {
    fn from(lone: &LonePosition) -> Self {
        Self::new(
            &lone.board,
            lone.mover_score,
            lone.outcome.half_points(lone.board.side_to_move().into()),
        )
    }
}

/// The quiet positions of a game, each labelled with its score, its TD(λ) target and the game's
/// result.
pub(crate) fn labelled_positions(record: &Record) -> Result<Vec<LabelledPosition>, RecordError> {
    let mut positions = Vec::with_capacity(record.quiet_positions());
    let result = |side: Side| record.label().half_points(side);
    let end = record.replay(|game: &Chess, _, ply| {
        if record.is_trainable(ply) {
            let stm = game.board().side_to_move().into();
            positions.push(LabelledPosition::new(game.board(), ply.mover_score, result(stm)));
        }
    })?;

    let mut later =
        result(end.board().side_to_move().into()).map(|half_points| f32::from(half_points) / 2.0);
    let mut newest_first = positions.iter_mut().rev();
    for ply in record.plies.iter().rev() {
        // Without a result, the game's last score stands in for it.
        let own = ply.mover_score.map(|score| expected_score(score.into()));
        let Some(td_target) = later.map(|later| 1.0 - later).or(own) else { continue };
        if record.is_trainable(ply)
            && let Some(position) = newest_first.next()
        {
            position.td_target = pack_share(td_target);
        }
        let own = own.unwrap_or(td_target);
        later = Some(own + TD_LAMBDA * (td_target - own));
    }
    Ok(positions)
}
