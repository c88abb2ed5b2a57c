//! What follows from the messages about data generation, for all who read them.

use pawl_games::{OpeningMix, Outcome, Record};

use crate::v1::{DatagenSpec, Generated};

#[doc(hidden)]
impl DatagenSpec {
    /// Why data generation is given up.
    pub const FRUITLESS: &str = "its first games gave no position with a score and a result: the \
        player gives no scores, forfeits, or finds every opening too lopsided";
    const MAX_RANDOM_PLIES: u32 = 100;
    const OPENINGS_BEFORE_GIVING_UP: u64 = 200;

    /// Says what is wrong with it, if anything is.
    pub fn check(&self) -> Result<(), String> {
        let shares = [self.chess960_share, self.dfrc_share, self.chess960_share + self.dfrc_share];
        if (self.positions > 0) == (self.games > 0) {
            Err("data generation needs either a number of positions or a number of games".into())
        } else if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            Err("the shares of Chess960 and double Chess960 are from 0 to 1, also together".into())
        } else if self.random_plies() > Self::MAX_RANDOM_PLIES {
            Err(format!("an opening has at most {} random plies", Self::MAX_RANDOM_PLIES))
        } else {
            Ok(())
        }
    }

    /// How its openings are made, unless the engine makes them.
    pub fn mix(&self) -> OpeningMix {
        OpeningMix {
            random_plies: self.random_plies,
            chess960: self.chess960_share,
            dfrc: self.dfrc_share,
        }
    }

    /// How much of what it asks for has been `made`. It is done at 1.
    pub fn share_done(&self, made: &Generated) -> f64 {
        match self.positions {
            0 => made.games as f64 / self.games as f64,
            positions => made.positions as f64 / positions as f64,
        }
    }

    /// Whether so many `openings` have given nothing that more of them would not either.
    pub fn is_fruitless(&self, made: &Generated, openings: u64) -> bool {
        openings >= Self::OPENINGS_BEFORE_GIVING_UP && self.share_done(made) == 0.0
    }
}

#[doc(hidden)]
impl Generated {
    /// Counts the game of one opening, or that the opening was too lopsided to play.
    pub fn count(&mut self, game: Option<&Record>) {
        let Some(game) = game else { return self.lopsided += 1 };
        let is_labelled = |ply: &&pawl_games::Ply| ply.quiet && ply.mover_score.is_some();
        self.games += 1;
        match game.label() {
            Outcome::Unknown => self.forfeits += 1,
            _ => self.positions += game.plies.iter().filter(is_labelled).count() as u64,
        }
    }

    /// All of both.
    pub fn plus(self, more: Self) -> Self {
        Self {
            games: self.games + more.games,
            positions: self.positions + more.positions,
            lopsided: self.lopsided + more.lopsided,
            forfeits: self.forfeits + more.forfeits,
        }
    }
}
