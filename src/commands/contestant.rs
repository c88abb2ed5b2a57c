//! A PLAYER, ready to take a seat in a match.

use std::path::PathBuf;

use anyhow::bail;
use pawl_alphabeta::{Limits, Net};
use pawl_arena::{Choice, EnginePlayer, Forfeit, OutsideEngine, RandomPlayer, Turn};
use pawl_coordinator::policy::Games;
use pawl_games::Game;
use pawl_games::chess::Chess;
use pawl_proto::DataFolder;

use crate::exit::WrongCall;
use crate::player::Player;

/// The table of each of Pawl's players in games on a clock, as in UCI.
const CLOCK_TABLE_BYTES: usize = 16 << 20;
/// A table holds this many bytes for each node of a move, or what a run's games have if that is more.
const TABLE_BYTES_PER_NODE: u64 = 64;

pub(super) type Seated = Box<dyn pawl_arena::Player<Chess>>;

/// How long players may think.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    Nodes(u64),
    Clock,
}

pub(super) enum Contestant {
    Random,
    Pawl { name: String, net: Net },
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
            _ => {
                let player = player.pinned(folder)?;
                Self::Pawl { name: player.to_string(), net: player.net(folder)? }
            }
        })
    }

    pub(super) fn seat(&self, pace: Pace) -> anyhow::Result<Seated> {
        Ok(match (self, pace) {
            (Self::Random, _) => Box::new(RandomPlayer),
            (Self::Pawl { name, net }, Pace::Clock) => {
                Box::new(EnginePlayer::new(name.clone(), net, CLOCK_TABLE_BYTES, Limits::default()))
            }
            (Self::Pawl { name, net }, Pace::Nodes(nodes)) => {
                let usual = Games::default().conditions(nodes);
                let bytes = nodes.saturating_mul(TABLE_BYTES_PER_NODE) as usize;
                let bytes = bytes.clamp((usual.table_kib as usize) << 10, CLOCK_TABLE_BYTES);
                let limits = Limits::nodes(usual.soft_nodes, usual.hard_nodes);
                Box::new(EnginePlayer::new(name.clone(), net, bytes, limits))
            }
            (Self::Outside { program, options }, pace) => {
                let nodes = if let Pace::Nodes(nodes) = pace { nodes } else { 0 };
                let mut engine = OutsideEngine::start(program, nodes)?;
                options.iter().try_for_each(|option| engine.set(&option.name, &option.value))?;
                Box::new(engine)
            }
        })
    }
}

/// Adds (A) and (B) to the names of two players that have the same one.
pub(super) fn tell_apart([a, b]: [Seated; 2]) -> [Seated; 2] {
    let renamed = |player: Seated, letter| -> Seated {
        Box::new(Renamed { name: format!("{} ({letter})", player.name()), player })
    };
    if a.name() == b.name() { [renamed(a, 'A'), renamed(b, 'B')] } else { [a, b] }
}

struct Renamed {
    name: String,
    player: Seated,
}

impl pawl_arena::Player<Chess> for Renamed {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_game(&mut self, start: &Chess) -> Result<(), Forfeit> {
        self.player.new_game(start)
    }

    fn choose(&mut self, turn: &Turn<Chess>) -> Result<Choice<<Chess as Game>::Move>, Forfeit> {
        self.player.choose(turn)
    }
}

pub(super) fn program(name: &str) -> anyhow::Result<PathBuf> {
    OutsideEngine::find(name.strip_prefix("uci:").unwrap_or(name)).ok_or_else(|| {
        anyhow::anyhow!("cannot find the engine {name:?}; install it, or give the path to it")
    })
}
