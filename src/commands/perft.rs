//! `pawl perft`.

use pawl_data::UsageError;
use pawl_games::chess::{self, Chess};
use pawl_games::janggi::Janggi;
use pawl_games::perft;
use pawl_games::shogi::Shogi;
use serde_json::json;

use super::eval::position;
use crate::flags::Output;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    Chess,
    Janggi,
    Shogi,
}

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
    game: Game,
    #[command(flatten)]
    output: Output,
}

impl Perft {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let fen = self.fen.as_deref().unwrap_or("startpos");
        let nodes = match self.game {
            Game::Chess => chess::perft(position::<Chess>(fen)?.board(), self.depth),
            Game::Janggi => perft(&position::<Janggi>(fen)?, self.depth),
            Game::Shogi => Shogi::from_sfen(fen)
                .map_err(|why| UsageError(format!("cannot read the SFEN: {why}")))?
                .perft(self.depth),
        };
        self.output.print(json!({ "depth": self.depth, "nodes": nodes }), nodes)
    }
}
