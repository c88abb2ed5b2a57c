//! The one record of a game, from which labelled positions and replays derive.

use crate::{
    Adjudication, Ending, Game, GameResult, MoveCode, Opening, Outcome, Ply, RecordError, Rng, Side,
};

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
    /// The search policy at each of `plies`. It is empty if the players do not report one.
    pub policies: Vec<Policy>,
    /// The game result.
    pub conclusion: GameResult,
}

/// The best moves of a position, each with its probability in the search policy, in thousandths.
pub type Policy = Vec<(MoveCode, u16)>;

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
        self.plies.iter().filter(|ply| self.is_trainable(ply)).count()
    }

    /// Whether the position before `ply` is quiet, and has a score or a result to be learnt.
    pub fn is_trainable(&self, ply: &Ply) -> bool {
        ply.quiet && (ply.mover_score.is_some() || self.label() != Outcome::Unknown)
    }

    /// The outcome as a label. It is unknown for a forfeit, which says nothing about the positions.
    pub fn label(&self) -> Outcome {
        if self.conclusion.ending.is_forfeit() { Outcome::Unknown } else { self.conclusion.outcome }
    }

    /// The half points of the player who had the first side and then the second in a pair.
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

    /// Checks that every move is legal, and that the game ended when and as the rules and
    /// `adjudication` say, or earlier by a forfeit.
    pub fn verify<G: Game>(&self, adjudication: &Adjudication) -> Result<(), RecordError> {
        self.verify_with_tablebases::<G>(adjudication, 0)
    }

    /// The same for a game that tablebases may have adjudicated, once it had at most `pieces`.
    /// What they said is taken on trust.
    #[doc(hidden)]
    pub fn verify_with_tablebases<G: Game>(
        &self,
        adjudication: &Adjudication,
        pieces: u32,
    ) -> Result<(), RecordError> {
        let ended = |game: &G, played| {
            game.conclusion().or_else(|| adjudication.adjudicate(&self.plies[..played], game))
        };
        let mut played = 0;
        let mut overrun = None;
        let mut policies_fit = [0, self.plies.len()].contains(&self.policies.len());
        let end = self.follow(G::decode, |game: &G, _, _| {
            let mut policy = self.policies.get(played).into_iter().flatten();
            policies_fit &= policy.all(|&(mv, _)| game.decode(mv).is_some());
            if ended(game, played).is_some() {
                overrun.get_or_insert(self.opening.moves.len() + played + 1);
            }
            played += 1;
        });
        if let Some(ply) = overrun {
            return Err(RecordError::PlayedOn { ply });
        }
        let end = end?;
        let is_right = match ended(&end, played) {
            Some(result) => result == self.conclusion,
            None => self.may_stop_at(&end, pieces),
        };
        if !is_right {
            return Err(RecordError::WrongConclusion);
        }
        policies_fit.then_some(()).ok_or(RecordError::Policies)
    }

    /// Whether its result can come about at `end`, where neither the rules nor the scores stop it.
    fn may_stop_at(&self, end: &impl Game, tablebase_pieces: u32) -> bool {
        match self.conclusion {
            GameResult { outcome: Outcome::Unknown, .. } => false,
            GameResult { outcome: Outcome::Draw, ending: Ending::OutOfTime } => {
                !end.can_win(!end.side_to_move())
            }
            GameResult { ending: Ending::Adjudication, .. } => {
                end.chess_board().is_some_and(|board| board.occupied().len() <= tablebase_pieces)
            }
            _ => self.forfeited_by().is_some(),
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
