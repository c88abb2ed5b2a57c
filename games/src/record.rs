//! The one record of a game, from which labelled positions and replays derive.

use crate::{Conclusion, Cutoffs, Game, MoveCode, Opening, Outcome, Rng, Side};

/// One game in this many is held out of training.
pub(crate) const HOLDOUT_ONE_IN: u64 = 20;

/// A game that is no longer played.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// Who played, indexed by [`Side`]: a net's id, or a player's name.
    pub players: [String; 2],
    /// Where the players took over.
    pub opening: Opening,
    /// The moves that they chose.
    pub plies: Vec<Ply>,
    /// What their searches made of each move, for each of `plies`; or none, if they do not say.
    pub policies: Vec<Policy>,
    /// How it ended.
    pub conclusion: Conclusion,
}

/// The best moves of a position, each with its share of the search's favour, in thousandths.
pub type Policy = Vec<(MoveCode, u16)>;

/// A move, and what is known about the position before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: MoveCode,
    /// The search score in centipawns for the side that moved, if the player knew enough to judge.
    pub mover_score: Option<i16>,
    /// Whether the position is fit to train on: see [`Game::is_quiet`].
    pub quiet: bool,
}

impl Ply {
    /// The score of a mate is ±(this − its distance in plies).
    pub const MATE: i32 = 32_000;
    /// No mate's score has a greater distance.
    pub const LONGEST_MATE: i32 = 500;

    /// Whether `score` is a mate's.
    pub fn is_mate(score: i16) -> bool {
        Self::MATE - i32::from(score).abs() <= Self::LONGEST_MATE
    }
}

/// Why a record is not a game that was really played.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum RecordError {
    #[error("its start position is unreadable: {0}")]
    Start(String),
    #[error("ply {ply} is illegal")]
    IllegalMove { ply: usize },
    #[error("ply {ply} was played after the game had ended")]
    PlayedOn { ply: usize },
    #[error("ply {ply} is marked quiet and is not")]
    NotQuiet { ply: usize },
    #[error("its policies do not fit its moves")]
    Policies,
    #[error("its result does not follow from its moves")]
    WrongConclusion,
}

impl Record {
    /// Whether the game is never trained on. That depends on its moves alone, so it holds in every
    /// generation and for every copy of the game.
    pub fn is_holdout(&self) -> bool {
        let start = self.opening.start.bytes().map(u64::from);
        let moves = self.moves().map(|code| u64::from(code.0));
        Rng::mix(start.chain(moves)).is_multiple_of(HOLDOUT_ONE_IN)
    }

    /// Every move from the start, the opening's too.
    pub(crate) fn moves(&self) -> impl Iterator<Item = MoveCode> {
        self.opening.moves.iter().copied().chain(self.plies.iter().map(|ply| ply.mv))
    }

    /// How many labelled positions the game gives.
    pub fn quiet_positions(&self) -> usize {
        self.plies.iter().filter(|ply| self.teaches(ply)).count()
    }

    /// Whether the position before `ply` is quiet, and has a score or a result to be learnt.
    pub fn teaches(&self, ply: &Ply) -> bool {
        ply.quiet && (ply.mover_score.is_some() || self.label() != Outcome::Unknown)
    }

    /// The outcome as a label. That of a game which was lost off the board says nothing about it.
    pub fn label(&self) -> Outcome {
        if self.conclusion.ending.is_forfeit() { Outcome::Unknown } else { self.conclusion.outcome }
    }

    /// What a player scored, in half points, who was the first side and then the second in a pair.
    pub fn pair_half_points([as_first, as_second]: &[Self; 2]) -> u8 {
        let games = [(as_first, Side::First), (as_second, Side::Second)];
        games.into_iter().filter_map(|(game, side)| game.conclusion.outcome.half_points(side)).sum()
    }

    /// Replays the game, showing `visit` the position before each ply, and returns the last one.
    /// People play on where the rules end a game, and under other rule sets, so that is no fault here.
    pub fn replay<G: Game>(&self, visit: impl FnMut(&G, G::Move, &Ply)) -> Result<G, RecordError> {
        self.follow(G::decode_recorded, visit)
    }

    fn follow<G: Game>(
        &self,
        decode: impl Fn(&G, MoveCode) -> Option<G::Move>,
        mut visit: impl FnMut(&G, G::Move, &Ply),
    ) -> Result<G, RecordError> {
        let mut game: G = self.opening.play_out()?;
        for (index, ply) in self.plies.iter().enumerate() {
            let number = self.opening.moves.len() + index + 1;
            let mv = decode(&game, ply.mv).ok_or(RecordError::IllegalMove { ply: number })?;
            if ply.quiet && !game.is_quiet(mv) {
                return Err(RecordError::NotQuiet { ply: number });
            }
            visit(&game, mv, ply);
            game.play(mv);
        }
        Ok(game)
    }

    /// Checks that every move is legal, and that the game ended when and as the rules and `cutoffs`
    /// say, or earlier by a forfeit.
    pub fn verify<G: Game>(&self, cutoffs: &Cutoffs) -> Result<(), RecordError> {
        let ended = |game: &G, played| {
            game.conclusion().or_else(|| cutoffs.conclusion(&self.plies[..played], game))
        };
        let (mut played, mut overrun) = (0, None);
        let mut policies_fit = [0, self.plies.len()].contains(&self.policies.len());
        let end = self.follow(G::decode, |game: &G, _, _| {
            let mut policy = self.policies.get(played).into_iter().flatten();
            policies_fit &= policy.all(|&(mv, _)| game.decode(mv).is_some());
            if ended(game, played).is_some() {
                overrun.get_or_insert(self.opening.moves.len() + played + 1);
            }
            played += 1;
        });
        let forfeit = self.forfeited_by().map(|_| self.conclusion);
        match overrun {
            Some(ply) => Err(RecordError::PlayedOn { ply }),
            None if ended(&end?, played).or(forfeit) == Some(self.conclusion) => {
                policies_fit.then_some(()).ok_or(RecordError::Policies)
            }
            None => Err(RecordError::WrongConclusion),
        }
    }

    /// The side that lost the game off the board, if one did.
    pub fn forfeited_by(&self) -> Option<Side> {
        match self.conclusion.outcome {
            Outcome::Win(winner) if self.conclusion.ending.is_forfeit() => Some(!winner),
            _ => None,
        }
    }
}
