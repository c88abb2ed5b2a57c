//! `pawl play`.

use std::io::{self, IsTerminal};
use std::time::Duration;

use pawl_arena::{Limit, Player, PlayerName, PlayerSpec};
use pawl_club::terminal::Table;
use pawl_data::{Players, UsageError};
use pawl_games::chess::Chess;
use pawl_games::{GameKind, Side};
use pawl_proto::DataFolder;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::eval::position;
use crate::flags::NetChoice;

#[derive(clap::Args)]
pub(crate) struct Play {
    #[command(flatten)]
    net: NetChoice,
    /// Play Black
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
            anyhow::bail!(UsageError(format!(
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
        if !table.interactive || !io::stdout().is_terminal() {
            return Ok(table.play(io::stdin().lock(), io::stdout())?);
        }
        let mut editor =
            DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?;
        let read_line = |_: &mut _| match editor.readline(Table::PROMPT) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        };
        Ok(table.play_lines(io::stdout(), read_line)?)
    }

    fn opponent(&self, folder: &DataFolder) -> anyhow::Result<Box<dyn Player<Chess>>> {
        let player = folder.pinned(&self.net.player(folder, PlayerName::strongest_for))?;
        let spec = match player {
            PlayerName::Random => PlayerSpec::Random,
            _ => PlayerSpec::Net {
                name: player.to_string(),
                net: folder.net_for(&player, GameKind::Chess)?,
            },
        };
        Ok(spec.build(self.nodes.map_or(Limit::MoveTime(self.time), Limit::Nodes))?)
    }
}
