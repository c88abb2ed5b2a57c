//! Games as training examples. A position is replayed whenever it is needed, which takes a small
//! part of the time of training on it, and almost no memory.

use std::sync::Arc;

use pawl_games::chess::expected_score;
use pawl_games::janggi::{Janggi, Move};
use pawl_games::{Entry, Game, Ply, Record, RecordError, Side};
use pawl_proto::v1::Batch;

use crate::MctsRecipe;
use crate::replay::{TrainingData, Unreadable};
use crate::target::Blend;

/// The λ of the TD(λ) target: each ply has this share of the weight of the one before it.
const LAMBDA: f32 = 0.9;
/// A lead of this many half points, a little over a chariot, is worth tanh 1.
const LEAD_UNIT: f32 = 28.0;

#[derive(Default)]
pub(crate) struct Games(pub(crate) Vec<Arc<TrainingGame>>);

pub(crate) struct TrainingGame {
    record: Record,
    /// The position after the opening.
    start: Janggi,
    /// The TD(λ) target of each ply, for the first side.
    td_targets: Vec<f32>,
    is_holdout: bool,
    pub(super) is_imported: bool,
}

/// The position before one ply of a game.
#[derive(Clone, Copy)]
pub(super) struct Example<'g> {
    game: &'g TrainingGame,
    ply: u32,
    pub(super) mirrored: bool,
}

/// An example's position and its targets.
pub(super) struct Labelled {
    pub(super) position: Janggi,
    /// Each legal move, and its share of the policy's target.
    pub(super) moves: Vec<(Move, f32)>,
    /// The value's target for the side to move, from −1 to 1.
    pub(super) value: f32,
}

impl TrainingData for Games {
    fn of_batch(batch: &Batch) -> Result<Self, Unreadable> {
        let mut games = Vec::new();
        for entry in batch.entries() {
            if let Entry::Game(record) = entry? {
                games.push(TrainingGame::of(record, !batch.source.is_empty())?.into());
            }
        }
        Ok(Self(games))
    }

    fn joined<'p>(parts: impl Iterator<Item = &'p Self>) -> Self {
        Self(parts.flat_map(|part| part.0.iter().cloned()).collect())
    }
}

impl TrainingGame {
    /// The TD(λ) target averages the material and the search's values of the later plies, and
    /// finally the result.
    pub(crate) fn of(record: Record, is_imported: bool) -> Result<Self, RecordError> {
        let material = |game: &Janggi| (game.board().lead(Side::First) as f32 / LEAD_UNIT).tanh();
        let mut td_targets = Vec::with_capacity(record.plies.len());
        let end = record.replay(|game: &Janggi, _, ply| {
            let searched = searched(ply).map(|value| value * sign(game.side_to_move()));
            td_targets.push(material(game).midpoint(searched.unwrap_or(material(game))));
        })?;
        let mut later = result(&record).unwrap_or(material(&end));
        for td_target in td_targets.iter_mut().rev() {
            later = LAMBDA * later + (1.0 - LAMBDA) * std::mem::replace(td_target, later);
        }
        let start = record.opening.play_out()?;
        let is_holdout = record.is_holdout();
        Ok(Self { record, start, td_targets, is_holdout, is_imported })
    }

    pub(super) fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        let usable = (0..).zip(&self.record.plies).filter(|(_, ply)| self.record.is_trainable(ply));
        usable.map(|(ply, _)| Example { game: self, ply, mirrored: false })
    }
}

impl Example<'_> {
    pub(super) fn is_holdout(&self) -> bool {
        self.game.is_holdout
    }

    pub(super) fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }

    /// The move that was played stands in for a missing policy, and the TD(λ) target for a missing
    /// score or result.
    pub(super) fn labelled(self, recipe: &MctsRecipe) -> Labelled {
        let TrainingGame { record, start, td_targets, .. } = self.game;
        let index = self.ply as usize;
        let mut position = start.clone();
        for ply in &record.plies[..index] {
            position.play(position.decode_recorded(ply.mv).expect("the game has been replayed"));
        }
        let ply = &record.plies[index];
        let sign = sign(position.side_to_move());
        let played = vec![(ply.mv, 1)];
        let has_shares = |policy: &&Vec<(_, u16)>| policy.iter().any(|&(_, share)| share > 0);
        let policy = record.policies.get(index).filter(has_shares).unwrap_or(&played);
        let total: f32 = policy.iter().map(|&(_, share)| f32::from(share)).sum();
        let share = |mv| {
            let found = policy.iter().find(|(code, _)| *code == Janggi::encode(mv));
            (mv, found.map_or(0.0, |&(_, share)| f32::from(share) / total))
        };
        let td_target = sign * td_targets[index];
        let blend = Blend::new(recipe.result_weight, recipe.outlook_weight);
        let value = blend.wdl * result(record).map_or(td_target, |result| sign * result)
            + blend.td * td_target
            + (1.0 - blend.wdl - blend.td) * searched(ply).unwrap_or(td_target);
        Labelled { moves: position.legal_moves().into_iter().map(share).collect(), position, value }
    }
}

/// The search's value, for the side to move.
fn searched(ply: &Ply) -> Option<f32> {
    ply.mover_score.map(|score| 2.0 * expected_score(score.into()) - 1.0)
}

/// The game's result for the first side, from −1 to 1.
fn result(record: &Record) -> Option<f32> {
    record.label().half_points(Side::First).map(|half_points| f32::from(half_points) - 1.0)
}

fn sign(side: Side) -> f32 {
    if side == Side::First { 1.0 } else { -1.0 }
}
