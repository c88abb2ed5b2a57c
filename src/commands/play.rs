//! `pawl play`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use pawl_alphabeta::Limits;
use pawl_arena::{EnginePlayer, RandomPlayer};
use pawl_club::terminal::Table;
use pawl_games::chess::Chess;
use pawl_games::{GameKind, Side};
use pawl_proto::DataFolder;

use super::NetChoice;
use super::contestant::Seated;
use super::eval::position;
use crate::exit::WrongCall;
use crate::player::Player;

const TABLE_BYTES: usize = 16 << 20;

#[derive(clap::Args)]
pub(crate) struct Play {
    #[command(flatten)]
    net: NetChoice,
    /// Take the black men
    #[arg(long)]
    black: bool,
    /// Start from this position
    #[arg(long, default_value = "startpos")]
    fen: String,
    /// How long the engine thinks about a move
    #[arg(long, default_value = "1s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Or how many nodes it searches; a hundred make a gentle opponent
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The game to play
    #[arg(long, default_value = "chess")]
    game: GameKind,
}

impl Play {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        if self.game != GameKind::Chess {
            anyhow::bail!(WrongCall(format!(
                "the terminal has only chess; `pawl club` has a board for {}",
                self.game
            )));
        }
        let table = Table {
            start: position::<Chess>(&self.fen)?.board().clone(),
            person: if self.black { Side::Second } else { Side::First },
            opponent: self.opponent(folder)?,
            colours: io::stdout().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            interactive: io::stdin().is_terminal(),
        };
        Ok(table.play(io::stdin().lock(), io::stdout())?)
    }

    fn opponent(&self, folder: &DataFolder) -> anyhow::Result<Seated<Chess>> {
        let player = self.net.player(folder).pinned(folder)?;
        if player == Player::Random {
            return Ok(Box::new(RandomPlayer));
        }
        let (name, net) = (player.to_string(), player.net(folder)?);
        Ok(Box::new(match self.nodes {
            Some(nodes) => EnginePlayer::at_nodes(name, &net, nodes),
            None => EnginePlayer::new(name, &net, TABLE_BYTES, Limits::time(self.time)),
        }))
    }
}
