//! `pawl perft`.

use pawl_games::chess::{self, Chess};
use pawl_games::janggi::Janggi;
use pawl_games::{GameKind, perft};
use serde_json::json;

use super::Output;
use super::eval::position;

#[derive(clap::Args)]
pub(crate) struct Perft {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=12))]
    depth: u32,
    /// The position to start from [default: the usual start]
    #[arg(long)]
    fen: Option<String>,
    /// The game whose moves are counted
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    output: Output,
}

impl Perft {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let fen = self.fen.as_deref().unwrap_or("startpos");
        let nodes = match self.game {
            GameKind::Chess => chess::perft(position::<Chess>(fen)?.board(), self.depth),
            GameKind::Janggi => perft(&position::<Janggi>(fen)?, self.depth),
        };
        self.output.print(json!({ "depth": self.depth, "nodes": nodes }), nodes)
    }
}
