//! A PLAYER, ready to take a seat in a match.

use std::path::PathBuf;

use anyhow::bail;
use pawl_alphabeta::Net;
use pawl_arena::{Choice, EnginePlayer, Forfeit, OutsideEngine, RandomPlayer, Turn};
use pawl_games::Game;
use pawl_games::chess::Chess;
use pawl_proto::DataFolder;

use crate::engines::program;
use crate::exit::WrongCall;
use crate::player::Player;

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
                Box::new(EnginePlayer::on_a_clock(name.clone(), net))
            }
            (Self::Pawl { name, net }, Pace::Nodes(nodes)) => {
                Box::new(EnginePlayer::at_nodes(name.clone(), net, nodes))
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
