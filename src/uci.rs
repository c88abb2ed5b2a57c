//! `pawl uci` and `pawl-uci`.

use std::io;
use std::path::absolute;

use pawl_alphabeta::Net;
use pawl_alphabeta::uci::{NetChoice, serve};
use pawl_arena::PlayerName;
use pawl_data::Players;
use pawl_proto::{DataFolder, FileId};

use crate::flags::Common;

const EXAMPLES: &str = "Examples:\n  pawl-uci\n  pawl-uci --data ~/pawl/data --net gen:9";

/// Pawl's chess engine, for GUIs and match runners
#[derive(clap::Parser)]
#[command(name = "pawl-uci", version, after_help = EXAMPLES)]
pub(crate) struct Standalone {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    uci: Uci,
}

impl Standalone {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        self.uci.execute(&self.common.begin())
    }
}

#[derive(clap::Args)]
pub(crate) struct Uci {
    /// champion, gen:N, builtin, classical or a net file [default: champion, or builtin without a run]
    #[arg(long, value_name = "PLAYER")]
    net: Option<PlayerName>,
}

impl Uci {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let choice = NetChoice {
            data_dir: folder.path().display().to_string(),
            eval_file: self.net.map_or(String::new(), |player| player.to_string()),
        };
        let load = |choice: &NetChoice| load(choice).map_err(|error| format!("{error:#}"));
        serve(io::stdin().lock(), io::stdout(), choice, &load).map_err(anyhow::Error::msg)
    }
}

fn load(choice: &NetChoice) -> anyhow::Result<(Net, String)> {
    let path = if choice.data_dir.is_empty() { "." } else { &choice.data_dir };
    let folder = DataFolder::new(absolute(path)?);
    let place = folder.path().display();
    let (player, why) = match choice.eval_file.as_str() {
        "" => match folder.default_player() {
            PlayerName::Builtin => {
                (PlayerName::Builtin, format!(", as there is no run of chess in {place}"))
            }
            player => (player, String::new()),
        },
        text => (text.parse()?, String::new()),
    };
    let player = folder.pinned(&player)?;
    let net = folder.chess_net(&player)?;
    let run = if let PlayerName::Generation(_) = player { format!(" of {place}") } else { why };
    let id = FileId::of(&net.to_bytes()).to_string();
    let name = format!("{player} ({} {id:.12}){run}", net.kind());
    Ok((net, name))
}
