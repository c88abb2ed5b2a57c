//! The released names of items that have been renamed.

use cozy_chess::{BitBoard, Color, Piece, Square};

use crate::chess::{LabelledPosition, Placement};
use crate::janggi::Janggi;
use crate::{Adjudication, Game, GameResult, Ply, Record};

/// The former name of [`GameResult`].
#[deprecated(note = "use `GameResult`")]
pub type Conclusion = GameResult;

/// The former name of [`Adjudication`].
#[deprecated(note = "use `Adjudication`")]
pub type Cutoffs = Adjudication;

impl Adjudication {
    /// The former name of [`Adjudication::adjudicate`].
    #[deprecated(note = "use `adjudicate`")]
    pub fn conclusion(&self, plies: &[Ply], game: &impl Game) -> Option<GameResult> {
        self.adjudicate(plies, game)
    }
}

impl Record {
    /// The former name of [`Record::is_trainable`].
    #[deprecated(note = "use `is_trainable`")]
    pub fn teaches(&self, ply: &Ply) -> bool {
        self.is_trainable(ply)
    }
}

impl LabelledPosition {
    /// The former name of [`LabelledPosition::stm_score`].
    #[deprecated(note = "use `stm_score`")]
    pub fn mover_score(&self) -> Option<i16> {
        self.stm_score()
    }

    /// The former name of [`LabelledPosition::td_target`].
    #[deprecated(note = "use `td_target`")]
    pub fn mover_outlook(&self) -> f32 {
        self.td_target()
    }

    /// The former name of [`LabelledPosition::pieces`].
    #[deprecated(note = "use `pieces`")]
    pub fn men(&self) -> impl Iterator<Item = (Color, Piece, Square)> {
        self.pieces()
    }
}

impl Placement {
    /// The former name of [`Placement::pieces_on`].
    #[deprecated(note = "use `pieces_on`")]
    pub fn men_on(&self, squares: BitBoard) -> impl Iterator<Item = (Color, Piece, Square)> {
        self.pieces_on(squares)
    }
}

impl Janggi {
    /// The former name of [`Janggi::material_lead`].
    #[deprecated(note = "use `material_lead`")]
    pub fn mover_lead(&self) -> i32 {
        self.material_lead()
    }
}
