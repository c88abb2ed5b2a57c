//! A PLAYER, ready to take a seat in a match.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;
use pawl_arena::{
    AnyNet, Choice, EnginePlayer, Forfeit, MinimaxPlayer, OutsideEngine, RandomPlayer, TreePlayer,
    Turn,
};
use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Game, GameKind, Policy};
use pawl_mcts::Budget;
use pawl_mcts::net::Network;
use pawl_proto::DataFolder;

use crate::engines::program;
use crate::exit::WrongCall;
use crate::player::Player;

pub(super) type Seated<G> = Box<dyn pawl_arena::Player<G>>;

/// How long players may think.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    Nodes(u64),
    Clock,
}

pub(super) enum Contestant {
    Random,
    Pawl { name: String, net: AnyNet },
    Policy { name: String, network: Network },
    Minimax { depth: u32 },
    Outside { program: PathBuf, options: Vec<UciOption> },
}

#[derive(Clone)]
pub(super) struct UciOption {
    name: String,
    value: String,
}

impl UciOption {
    pub(super) fn read(text: &str) -> Result<Self, &'static str> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as Hash=64")?;
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

impl Contestant {
    pub(super) fn new(
        player: &Player,
        options: &[UciOption],
        folder: &DataFolder,
    ) -> anyhow::Result<Self> {
        Ok(match player {
            Player::Outside(name) => {
                Self::Outside { program: program(name)?, options: options.to_vec() }
            }
            _ if !options.is_empty() => {
                bail!(WrongCall(format!("UCI options are for uci: players, and {player} is none")))
            }
            Player::Random => Self::Random,
            Player::Minimax(depth) => {
                let most = MinimaxPlayer::MAX_DEPTH;
                let depth = depth.parse().ok().filter(|depth| (1..=most).contains(depth));
                let wrong = || {
                    WrongCall(format!("minimax takes a depth from 1 to {most}, as in minimax:2"))
                };
                Self::Minimax { depth: depth.ok_or_else(wrong)? }
            }
            Player::Policy(net) => {
                let net = net.pinned(folder)?;
                let wrong = |why| WrongCall(format!("{net} has no policy: {why}"));
                Self::Policy {
                    name: format!("policy:{net}"),
                    network: net.any_net(folder)?.janggi().map_err(wrong)?,
                }
            }
            _ => {
                let player = player.pinned(folder)?;
                Self::Pawl { name: player.to_string(), net: player.any_net(folder)? }
            }
        })
    }

    /// The game that it plays, unless it plays any.
    pub(super) fn game(&self) -> Option<GameKind> {
        match self {
            Self::Random => None,
            Self::Pawl { net, .. } => Some(net.game()),
            Self::Policy { .. } | Self::Minimax { .. } => Some(GameKind::Janggi),
            Self::Outside { .. } => Some(GameKind::Chess),
        }
    }

    pub(super) fn seat_for_chess(&self, pace: Pace) -> anyhow::Result<Seated<Chess>> {
        Ok(match (self, pace) {
            (Self::Random, _) => Box::new(RandomPlayer),
            (Self::Pawl { name, net: AnyNet::Chess(net) }, Pace::Clock) => {
                Box::new(EnginePlayer::on_a_clock(name.clone(), net))
            }
            (Self::Pawl { name, net: AnyNet::Chess(net) }, Pace::Nodes(nodes)) => {
                Box::new(EnginePlayer::at_nodes(name.clone(), net, nodes))
            }
            (Self::Outside { program, options }, pace) => {
                let nodes = if let Pace::Nodes(nodes) = pace { nodes } else { 0 };
                let mut engine = OutsideEngine::start(program, nodes)?;
                options.iter().try_for_each(|option| engine.set(&option.name, &option.value))?;
                Box::new(engine)
            }
            _ => bail!(WrongCall("the game is chess, and one of the players plays Janggi".into())),
        })
    }

    pub(super) fn seat_for_janggi(&self, pace: Pace) -> anyhow::Result<Seated<Janggi>> {
        let budget = match pace {
            Pace::Nodes(nodes) => Budget::Simulations(nodes.try_into().unwrap_or(u32::MAX)),
            Pace::Clock => Budget::Time(Duration::MAX),
        };
        Ok(match self {
            Self::Random => Box::new(RandomPlayer),
            Self::Pawl { name, net: AnyNet::Janggi(network) } => {
                Box::new(TreePlayer::new(name.clone(), network, budget))
            }
            Self::Policy { name, network } => {
                Box::new(TreePlayer::new(name.clone(), network, Budget::Simulations(0)))
            }
            Self::Minimax { depth } => Box::new(MinimaxPlayer::new(*depth)),
            _ => bail!(WrongCall("the game is Janggi, and one of the players plays chess".into())),
        })
    }
}

/// Adds (A) and (B) to the names of two players that have the same one.
pub(super) fn tell_apart<G: Game + 'static>([a, b]: [Seated<G>; 2]) -> [Seated<G>; 2] {
    let renamed = |player: Seated<G>, letter| -> Seated<G> {
        Box::new(Renamed { name: format!("{} ({letter})", player.name()), player })
    };
    if a.name() == b.name() { [renamed(a, 'A'), renamed(b, 'B')] } else { [a, b] }
}

struct Renamed<G> {
    name: String,
    player: Seated<G>,
}

impl<G: Game> pawl_arena::Player<G> for Renamed<G> {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self, start: &G) -> Result<(), Forfeit> {
        self.player.new_game(start)
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit> {
        self.player.choose(turn)
    }

    fn policy(&self) -> Policy {
        self.player.policy()
    }
}
