//! Whether the buffer's games look as they should.

use std::collections::{BTreeMap, HashSet};

use pawl_games::{Game, Outcome, Record, Side};
use serde::Serialize;

const PLIES_PER_BIN: usize = 20;

/// Statistics of some games, in which a fault of self-play would show.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DataHealth {
    /// How many of the newest games this is about.
    games: u32,
    white_wins: u32,
    draws: u32,
    black_wins: u32,
    /// The games of 0 to 19 plies after their openings, of 20 to 39, and so on.
    lengths: Vec<u32>,
    endings: BTreeMap<&'static str, u32>,
    /// Their quiet positions.
    positions: u32,
    /// The positions that came up in an earlier game, or earlier in the same.
    duplicate_positions: u32,
    /// The games whose every move is an earlier game's.
    duplicate_games: u32,
}

impl DataHealth {
    /// Replays and counts `games`.
    pub fn of<G: Game>(games: impl Iterator<Item = Record>) -> Self {
        let mut health = Self::default();
        let mut positions = HashSet::new();
        let mut lines = HashSet::new();
        for game in games {
            health.games += 1;
            match game.conclusion.outcome {
                Outcome::Win(Side::First) => health.white_wins += 1,
                Outcome::Win(Side::Second) => health.black_wins += 1,
                Outcome::Draw => health.draws += 1,
                Outcome::Unknown => {}
            }
            let bin = game.plies.len() / PLIES_PER_BIN;
            health.lengths.resize(health.lengths.len().max(bin + 1), 0);
            health.lengths[bin] += 1;
            *health.endings.entry(game.conclusion.ending.name()).or_default() += 1;

            let mut line = Vec::new();
            let replayed = game.replay(|position: &G, _, ply| {
                line.push(position.key());
                if ply.quiet {
                    health.positions += 1;
                    health.duplicate_positions += u32::from(!positions.insert(position.key()));
                }
            });
            line.extend(replayed.map(|end| end.key()));
            health.duplicate_games += u32::from(!lines.insert(line));
        }
        health
    }
}

#[cfg(test)]
mod tests {
    use pawl_games::chess::Chess;
    use pawl_games::{Ending, GameResult, Opening, Ply};

    use super::*;

    fn game(moves: &str, outcome: Outcome) -> Record {
        let ply = |mv: &str| Ply {
            mv: Chess::encode(mv.parse().unwrap()),
            mover_score: None,
            quiet: true,
        };
        let plies = moves.split(' ').map(ply).collect();
        let ending = Ending::Adjudication;
        Record {
            players: Default::default(),
            opening: Opening::default(),
            plies,
            policies: Vec::new(),
            conclusion: GameResult { outcome, ending },
        }
    }

    #[test]
    fn repeated_games_and_positions_are_counted_once_for_each_repeat() {
        let won = Outcome::Win(Side::Second);
        let games =
            [game("e2e4 e7e5", won), game("e2e4 e7e5", won), game("d2d4 d7d5", Outcome::Draw)];
        let health = DataHealth::of::<Chess>(games.into_iter());
        assert_eq!((health.white_wins, health.draws, health.black_wins), (0, 1, 2));
        assert_eq!(
            (health.positions, health.duplicate_positions, health.duplicate_games),
            (6, 3, 1)
        );
    }
}
