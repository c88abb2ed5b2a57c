//! The player factory: a spec says who plays, and a limit says how long it may think.

use std::str::FromStr;
use std::time::Duration;

use pawl_alphabeta::Limits;
use pawl_games::chess::{Chess, is_chess960};
use pawl_games::janggi::Janggi;
use pawl_games::{Game, GameKind, Opening};
use pawl_mcts::Budget;
use pawl_mcts::net::Network;

use crate::chess::{CLOCK_TABLE_BYTES, EnginePlayer};
use crate::janggi::{MinimaxPlayer, TreePlayer};
use crate::nets::AnyNet;
use crate::outside::{EngineCommand, EngineError, OutsideEngine, OutsidePlayer, UciGame};
use crate::players::{Player, RandomPlayer};
use crate::step::BuildError;

/// All that is needed to build a player.
#[derive(Clone)]
pub enum PlayerSpec {
    /// It plays any legal move.
    Random,
    /// Pawl's own search for the net's game.
    Net {
        /// What records call it.
        name: String,
        /// Its evaluation.
        net: AnyNet,
    },
    /// A Janggi net's policy, without a search.
    Policy {
        /// What records call it.
        name: String,
        /// The net whose policy it plays.
        network: Network,
    },
    /// A Janggi search to this depth that counts material.
    Minimax(u32),
    /// A UCI engine.
    Outside {
        /// How it is started.
        command: EngineCommand,
        /// The options that are set before its first game.
        options: Vec<UciOption>,
    },
}

/// A value for one of an outside engine's options.
#[derive(Debug, Clone)]
pub struct UciOption {
    /// The option's name, in any case.
    pub name: String,
    /// Its value.
    pub value: String,
}

/// How long a player may think about a move.
#[derive(Debug, Clone, Copy)]
pub enum Limit {
    /// This many soft nodes, with a hard limit and a TT size to suit them.
    Nodes(u64),
    /// Limits that a job gives in full, so that every worker plays the same games.
    Exact {
        /// The search finishes the iteration that passes this many nodes.
        soft_nodes: u64,
        /// The search stops at this many.
        hard_nodes: u64,
        /// The size of the transposition table.
        table_bytes: usize,
    },
    /// This much time.
    MoveTime(Duration),
    /// As much as its clock affords.
    Clock,
}

/// Why a player cannot be built.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PlayerError {
    #[error("cannot find the engine {0:.200?}; install it, or give the path to it")]
    NotFound(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("the game is chess, and one of the players plays Janggi")]
    NotChess,
    #[error("the game is Janggi, and one of the players plays chess")]
    NotJanggi,
    #[error("some openings are of Chess960, and {0} has no option UCI_Chess960")]
    NoChess960(String),
    #[error("the player cannot make its own openings: {0}")]
    Genfens(#[from] BuildError),
}

/// Fails if one of `players` cannot start from all of `openings`.
pub fn check_openings<G: Game>(
    players: [&dyn Player<G>; 2],
    openings: &[Opening],
) -> Result<(), PlayerError> {
    let needs_chess960 = |opening: &Opening| {
        opening.play_out::<G>().is_ok_and(|game| game.chess_board().is_some_and(is_chess960))
    };
    match players.into_iter().find(|player| !player.plays_chess960()) {
        Some(player) if openings.iter().any(needs_chess960) => {
            Err(PlayerError::NoChess960(player.name().to_owned()))
        }
        _ => Ok(()),
    }
}

/// A game that has players.
pub trait Playable: UciGame + 'static {
    /// Builds a player. With `explores`, a tree search has noise at its root, as self-play needs.
    fn player(
        spec: &PlayerSpec,
        limit: Limit,
        explores: bool,
    ) -> Result<Box<dyn Player<Self>>, PlayerError>;
}

impl PlayerSpec {
    /// Finds an outside engine, which is given by name or by path, and perhaps with arguments.
    pub fn find_engine(text: &str) -> Result<EngineCommand, PlayerError> {
        let command = EngineCommand::find(text.strip_prefix("uci:").unwrap_or(text));
        command.ok_or_else(|| PlayerError::NotFound(text.to_owned()))
    }

    /// The game that it plays, unless it may play either.
    pub fn game(&self) -> Option<GameKind> {
        match self {
            Self::Random | Self::Outside { .. } => None,
            Self::Net { net, .. } => Some(net.game()),
            Self::Policy { .. } | Self::Minimax(_) => Some(GameKind::Janggi),
        }
    }

    /// Builds a player that plays its best moves.
    pub fn build<G: Playable>(&self, limit: Limit) -> Result<Box<dyn Player<G>>, PlayerError> {
        G::player(self, limit, false)
    }
}

impl Playable for Chess {
    fn player(
        spec: &PlayerSpec,
        limit: Limit,
        _: bool,
    ) -> Result<Box<dyn Player<Self>>, PlayerError> {
        Ok(match spec {
            PlayerSpec::Random => Box::new(RandomPlayer),
            PlayerSpec::Net { name, net: AnyNet::Chess(net) } => {
                let name = name.clone();
                Box::new(match limit {
                    Limit::Nodes(nodes) => EnginePlayer::at_nodes(name, net, nodes),
                    Limit::Exact { soft_nodes, hard_nodes, table_bytes } => {
                        let limits = Limits::nodes(soft_nodes, hard_nodes);
                        EnginePlayer::new(name, net, table_bytes, limits)
                    }
                    Limit::MoveTime(time) => {
                        EnginePlayer::new(name, net, CLOCK_TABLE_BYTES, Limits::time(time))
                    }
                    Limit::Clock => EnginePlayer::on_a_clock(name, net),
                })
            }
            PlayerSpec::Outside { command, options } => outside_player(command, options, limit)?,
            _ => return Err(PlayerError::NotChess),
        })
    }
}

impl Playable for Janggi {
    fn player(
        spec: &PlayerSpec,
        limit: Limit,
        explores: bool,
    ) -> Result<Box<dyn Player<Self>>, PlayerError> {
        let budget = match limit {
            Limit::Nodes(nodes) | Limit::Exact { soft_nodes: nodes, .. } => {
                Budget::Simulations(nodes.try_into().unwrap_or(u32::MAX))
            }
            Limit::MoveTime(time) => Budget::Time(time),
            Limit::Clock => Budget::Time(Duration::MAX),
        };
        Ok(match spec {
            PlayerSpec::Random => Box::new(RandomPlayer),
            PlayerSpec::Net { name, net: AnyNet::Janggi(network) } => {
                Box::new(TreePlayer::new(name.clone(), network, budget).exploring(explores))
            }
            PlayerSpec::Policy { name, network } => {
                Box::new(TreePlayer::new(name.clone(), network, Budget::Simulations(0)))
            }
            PlayerSpec::Minimax(depth) => Box::new(MinimaxPlayer::new(*depth)),
            PlayerSpec::Outside { command, options } => outside_player(command, options, limit)?,
            _ => return Err(PlayerError::NotJanggi),
        })
    }
}

fn outside_player<G: UciGame>(
    command: &EngineCommand,
    options: &[UciOption],
    limit: Limit,
) -> Result<Box<dyn Player<G>>, EngineError> {
    let mut engine = OutsideEngine::launch(command.clone())?;
    engine.set_nodes(limit.soft_nodes().unwrap_or(0));
    if let Limit::MoveTime(time) = limit {
        engine.set_move_time(time);
    }
    options.iter().try_for_each(|option| engine.set(&option.name, &option.value))?;
    Ok(Box::new(OutsidePlayer::of::<G>(engine)?))
}

impl Limit {
    /// The nodes that a local test gives each move unless the user says otherwise.
    pub fn default_nodes(game: GameKind) -> u64 {
        if game == GameKind::Chess { 1000 } else { 200 }
    }

    fn soft_nodes(self) -> Option<u64> {
        match self {
            Self::Nodes(nodes) | Self::Exact { soft_nodes: nodes, .. } => Some(nodes),
            Self::MoveTime(_) | Self::Clock => None,
        }
    }
}

impl FromStr for UciOption {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as Hash=64")?;
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}
