//! `pawl uci` and `pawl-uci`.

use std::io;
use std::path::absolute;

use pawl_alphabeta::uci::{NetChoice, serve_variants};
use pawl_arena::{AnyNet, AnyNetError, JanggiEngine, PlayerName};
use pawl_data::Players;
use pawl_games::GameKind;
use pawl_proto::{DataFolder, FileId};

use crate::flags::Common;

const EXAMPLES: &str = "Examples:\n  pawl-uci\n  pawl-uci --data ~/pawl/data --net gen:9";

/// Pawl's engine for chess and Janggi, for GUIs and match runners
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
    /// champion, gen:N, builtin, builtin-large, classical or a net file [default: champion, or builtin-large without a run]
    #[arg(long, value_name = "PLAYER")]
    net: Option<PlayerName>,
}

impl Uci {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let choice = NetChoice {
            data_dir: folder.path().display().to_string(),
            eval_file: self.net.map_or(String::new(), |player| player.to_string()),
        };
        let janggi = Box::new(JanggiEngine::new(|choice| {
            load(choice, GameKind::Janggi, AnyNet::janggi).map_err(|error| format!("{error:#}"))
        }));
        let chess = |choice: &NetChoice| {
            load(choice, GameKind::Chess, AnyNet::chess).map_err(|error| format!("{error:#}"))
        };
        serve_variants(io::stdin().lock(), io::stdout(), choice, &chess, vec![janggi])
            .map_err(anyhow::Error::msg)
    }
}

/// The net that `choice` means in `game`, and its name.
fn load<N>(
    choice: &NetChoice,
    game: GameKind,
    of_game: fn(AnyNet) -> Result<N, AnyNetError>,
) -> anyhow::Result<(N, String)> {
    let path = if choice.data_dir.is_empty() { "." } else { &choice.data_dir };
    let folder = DataFolder::new(absolute(path)?);
    let place = folder.path().display();
    let (player, why) = match choice.eval_file.as_str() {
        "" => match folder.champion_of(game) {
            Some(champion) => (champion, String::new()),
            None => (
                PlayerName::strongest_for(game),
                format!(", as there is no run of {game} in {place}"),
            ),
        },
        text => (text.parse()?, String::new()),
    };
    let player = folder.pinned(&player)?;
    let net = folder.net_for(&player, game)?;
    let run = if let PlayerName::Generation(_) = player { format!(" of {place}") } else { why };
    let id = FileId::of(&net.to_bytes()).to_string();
    let name = format!("{player} ({} {id:.12}){run}", net.kind());
    Ok((of_game(net)?, name))
}
