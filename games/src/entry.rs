//! What a file of training data, or a batch of the archive, is made of.

use crate::chess::{Chess, LabelledPosition, LonePosition, labelled_positions, write_fen};
use crate::{Opening, Record, RecordError};

/// A game, or a position without one.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs, reason = "their types describe the variants")]
pub enum Entry {
    Game(Record),
    Position(LonePosition),
}

impl Entry {
    /// How many positions it gives to learn from.
    pub fn quiet_positions(&self) -> usize {
        match self {
            Self::Game(game) => game.quiet_positions(),
            Self::Position(position) => position.is_trainable().into(),
        }
    }

    /// Whether it is never trained on.
    pub fn is_holdout(&self) -> bool {
        match self {
            Self::Game(game) => game.is_holdout(),
            Self::Position(position) => position.is_holdout(),
        }
    }

    /// Adds those positions to `positions`, packed for training.
    pub fn label(&self, positions: &mut Vec<LabelledPosition>) -> Result<(), RecordError> {
        match self {
            Self::Game(game) => positions.extend(labelled_positions(game)?),
            Self::Position(lone) => {
                positions.extend(lone.is_trainable().then(|| LabelledPosition::from(lone)))
            }
        }
        Ok(())
    }

    /// The same positions unpacked, with their rights and counters.
    pub fn lone_positions(self) -> Result<Vec<LonePosition>, RecordError> {
        let mut positions = Vec::new();
        match self {
            Self::Position(lone) => positions.extend(Some(lone).filter(LonePosition::is_trainable)),
            Self::Game(record) => {
                let outcome = record.label();
                record.replay(|game: &Chess, _, ply| {
                    let lone = || LonePosition {
                        board: game.board().clone(),
                        mover_score: ply.mover_score,
                        outcome,
                    };
                    positions.extend(record.is_trainable(ply).then(lone));
                })?;
            }
        }
        Ok(positions)
    }
}

/// The position, or the whole of the game, as a line of a book.
impl From<Entry> for Opening {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Position(lone) => Self { start: write_fen(&lone.board), moves: Vec::new() },
            Entry::Game(record) => {
                let moves = record.moves().collect();
                Self { start: record.opening.start, moves }
            }
        }
    }
}
