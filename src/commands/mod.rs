//! The commands that do one thing and print the result.

mod bench;
mod config;
mod contestant;
mod duel;
mod eval;
mod lichess;
mod measure;
mod perft;
mod play;
mod round_robin;
mod scoresheet;
mod solve;
mod stats;
mod status;

use std::fmt::Display;
use std::io::{self, Write};

pub(crate) use bench::Bench;
pub(crate) use config::Config;
pub(crate) use duel::Match;
pub(crate) use eval::Eval;
pub(crate) use lichess::Lichess;
pub(crate) use measure::Measure;
use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_games::GameKind;
use pawl_proto::{DataFolder, random_u64};
pub(crate) use perft::Perft;
pub(crate) use play::Play;
pub(crate) use round_robin::RoundRobin;
use serde::Serialize;
pub(crate) use solve::{Solve, Usi};
pub(crate) use stats::Stats;
pub(crate) use status::Status;

use crate::exit::WrongCall;
use crate::player::{NET_HELP, Player};

#[derive(clap::Args)]
pub(crate) struct Output {
    /// Print one JSON object, and nothing else on stdout
    #[arg(long, global = true)]
    json: bool,
}

impl Output {
    /// Prints a result in the form that was asked for.
    pub(crate) fn print(&self, json: impl Serialize, text: impl Display) -> anyhow::Result<()> {
        let result = if self.json { serde_json::to_string(&json)? } else { text.to_string() };
        Ok(writeln!(io::stdout(), "{}", result.trim_end())?)
    }
}

#[derive(clap::Args)]
struct Seed {
    /// Fixes the openings [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    fn or_random(&self) -> u64 {
        self.seed.unwrap_or_else(|| random_u64() >> 32)
    }
}

#[derive(clap::Args)]
pub(crate) struct NetChoice {
    #[arg(long, value_name = "PLAYER", help = NET_HELP)]
    net: Option<Player>,
}

impl NetChoice {
    fn player(&self, folder: &DataFolder) -> Player {
        self.net.clone().unwrap_or_else(|| Player::default_in(folder))
    }

    pub(crate) fn load(&self, folder: &DataFolder) -> anyhow::Result<(Player, Net)> {
        let player = self.player(folder);
        player.net(folder).map(|net| (player, net))
    }

    /// The same for either game, or for `game` if that is given.
    pub(crate) fn load_any(
        &self,
        folder: &DataFolder,
        game: Option<GameKind>,
    ) -> anyhow::Result<(Player, AnyNet)> {
        let player = match (&self.net, game) {
            (None, Some(GameKind::Janggi)) => Player::Champion,
            (None, None) if folder.status_path().exists() => Player::Champion,
            _ => self.player(folder),
        };
        let net = player.any_net(folder)?;
        let game = game.unwrap_or(net.game());
        let net =
            net.of_game(game).map_err(|why| WrongCall(format!("cannot use {player}: {why}")))?;
        Ok((player, net))
    }
}
