//! Where a game starts before the players take over.

use crate::{Game, MoveCode, RecordError, Rng};

/// Random openings have this many plies or one more, so that both sides get to move first.
pub(crate) const RANDOM_PLIES: usize = 8;

/// What an opening is for. Every position belongs to exactly one purpose, by its hash, so games of
/// different purposes never start from the same position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Training data.
    SelfPlay,
    /// The first gate.
    Selection,
    /// The second gate.
    Verification,
    /// Games that measure and decide nothing.
    Rating,
}

impl Purpose {
    pub(crate) fn owner_of(key: u64) -> Self {
        [Self::SelfPlay, Self::Selection, Self::Verification, Self::Rating][(key % 4) as usize]
    }
}

/// A start position and the moves that were played from it without thinking.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Opening {
    /// The position in the game's notation; empty for the usual start.
    pub start: String,
    /// The moves from there.
    pub moves: Vec<MoveCode>,
}

impl Opening {
    /// Eight or nine random plies, fixed by `seed`. For a match they end in a level position.
    pub fn random<G: Game>(purpose: Purpose, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let plies = RANDOM_PLIES + rng.below(2);
        loop {
            let start = Self { start: G::random_start(&mut rng), moves: Vec::new() };
            let mut game: G = start.start_game().expect("it is a start");
            let mut moves = Vec::with_capacity(plies);
            while moves.len() < plies
                && let Some(mv) = rng.choose(&game.legal_moves())
            {
                moves.push(G::encode(mv));
                game.play(mv);
            }
            if Purpose::owner_of(game.key()) == purpose
                && game.conclusion().is_none()
                && (purpose == Purpose::SelfPlay || game.is_level())
            {
                return Self { moves, ..start };
            }
        }
    }

    /// The game before the opening's moves.
    pub fn start_game<G: Game>(&self) -> Result<G, RecordError> {
        if self.start.is_empty() {
            Ok(G::default())
        } else {
            G::from_notation(&self.start).map_err(|error| RecordError::Start(error.to_string()))
        }
    }

    /// The game at the end of the opening.
    pub fn play_out<G: Game>(&self) -> Result<G, RecordError> {
        let mut game: G = self.start_game()?;
        for (index, &code) in self.moves.iter().enumerate() {
            let mv = game.decode(code).ok_or(RecordError::IllegalMove { ply: index + 1 })?;
            game.play(mv);
        }
        Ok(game)
    }
}
