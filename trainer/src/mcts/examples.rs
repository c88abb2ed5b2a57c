//! Games as they are learnt from. A position is played out again whenever it is needed, which takes a
//! small part of the time of learning from it, and next to no memory.

use std::sync::Arc;

use pawl_games::chess::expected_score;
use pawl_games::janggi::{Janggi, Move};
use pawl_games::{Entry, Game, Ply, Record, RecordError, Side};
use pawl_proto::v1::Batch;

use crate::MctsRecipe;
use crate::replay::{Material, Unreadable};
use crate::target::Blend;

/// Each ply counts this much less toward an outlook than the one before it.
const FADE: f32 = 0.9;
/// A lead of this many half points, a little over a chariot, is worth tanh 1.
const LEAD_UNIT: f32 = 28.0;

#[derive(Default)]
pub(crate) struct Games(pub(crate) Vec<Arc<StudiedGame>>);

pub(crate) struct StudiedGame {
    record: Record,
    /// Where its players took over.
    start: Janggi,
    /// For each ply, how the game went on from there for the first side.
    outlooks: Vec<f32>,
    is_holdout: bool,
    pub(super) is_imported: bool,
}

/// The position before one ply of a game.
#[derive(Clone, Copy)]
pub(super) struct Example<'g> {
    game: &'g StudiedGame,
    ply: u32,
    pub(super) mirrored: bool,
}

/// An example, spelt out.
pub(super) struct Labelled {
    pub(super) position: Janggi,
    /// Each legal move, and its share of the policy's target.
    pub(super) moves: Vec<(Move, f32)>,
    /// For the side to move, from −1 to 1.
    pub(super) value: f32,
}

impl Material for Games {
    fn of_batch(batch: &Batch) -> Result<Self, Unreadable> {
        let mut games = Vec::new();
        for entry in batch.entries() {
            if let Entry::Game(record) = entry? {
                games.push(StudiedGame::of(record, !batch.source.is_empty())?.into());
            }
        }
        Ok(Self(games))
    }

    fn joined<'p>(parts: impl Iterator<Item = &'p Self>) -> Self {
        Self(parts.flat_map(|part| part.0.iter().cloned()).collect())
    }
}

impl StudiedGame {
    /// The outlook is a fading mean of the material and the search's values, and in the end the result.
    pub(crate) fn of(record: Record, is_imported: bool) -> Result<Self, RecordError> {
        let material = |game: &Janggi| (game.board().lead(Side::First) as f32 / LEAD_UNIT).tanh();
        let mut outlooks = Vec::with_capacity(record.plies.len());
        let end = record.replay(|game: &Janggi, _, ply| {
            let searched = searched(ply).map(|value| value * sign(game.side_to_move()));
            outlooks.push(material(game).midpoint(searched.unwrap_or(material(game))));
        })?;
        let mut later = result(&record).unwrap_or(material(&end));
        for outlook in outlooks.iter_mut().rev() {
            later = FADE * later + (1.0 - FADE) * std::mem::replace(outlook, later);
        }
        let (start, is_holdout) = (record.opening.play_out()?, record.is_holdout());
        Ok(Self { record, start, outlooks, is_holdout, is_imported })
    }

    pub(super) fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        let taught = (0..).zip(&self.record.plies).filter(|(_, ply)| self.record.teaches(ply));
        taught.map(|(ply, _)| Example { game: self, ply, mirrored: false })
    }
}

impl Example<'_> {
    pub(super) fn is_holdout(&self) -> bool {
        self.game.is_holdout
    }

    pub(super) fn mirrored(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }

    /// Without a search's policy the move that was played stands in for it, and the outlook for a
    /// missing score or result.
    pub(super) fn labelled(self, recipe: &MctsRecipe) -> Labelled {
        let (StudiedGame { record, start, outlooks, .. }, index) = (self.game, self.ply as usize);
        let mut position = start.clone();
        for ply in &record.plies[..index] {
            position.play(position.decode_recorded(ply.mv).expect("the game has been replayed"));
        }
        let (ply, sign) = (&record.plies[index], sign(position.side_to_move()));
        let played = vec![(ply.mv, 1)];
        let has_shares = |policy: &&Vec<(_, u16)>| policy.iter().any(|&(_, share)| share > 0);
        let policy = record.policies.get(index).filter(has_shares).unwrap_or(&played);
        let total: f32 = policy.iter().map(|&(_, share)| f32::from(share)).sum();
        let share = |mv| {
            let found = policy.iter().find(|(code, _)| *code == Janggi::encode(mv));
            (mv, found.map_or(0.0, |&(_, share)| f32::from(share) / total))
        };
        let outlook = sign * outlooks[index];
        let blend = Blend::new(recipe.result_weight, recipe.outlook_weight);
        let value = blend.result * result(record).map_or(outlook, |result| sign * result)
            + blend.outlook * outlook
            + (1.0 - blend.result - blend.outlook) * searched(ply).unwrap_or(outlook);
        Labelled { moves: position.legal_moves().into_iter().map(share).collect(), position, value }
    }
}

/// The search's value, for the mover.
fn searched(ply: &Ply) -> Option<f32> {
    ply.mover_score.map(|score| 2.0 * expected_score(score.into()) - 1.0)
}

/// For the first side.
fn result(record: &Record) -> Option<f32> {
    record.label().half_points(Side::First).map(|half_points| f32::from(half_points) - 1.0)
}

fn sign(side: Side) -> f32 {
    if side == Side::First { 1.0 } else { -1.0 }
}
