//! `pawl eval`.

use pawl_alphabeta::Simd;
use pawl_arena::{AnyNet, PlayerName};
use pawl_data::{Players, UsageError};
use pawl_games::chess::Chess;
use pawl_games::{Game, GameKind};
use pawl_mcts::{Evaluator, centipawns};
use pawl_proto::DataFolder;
use serde_json::json;

use crate::flags::{NetChoice, Output};

#[derive(clap::Args)]
pub(crate) struct Eval {
    /// The position, with or without quotes
    #[arg(required = true, value_name = "FEN")]
    fen: Vec<String>,
    #[command(flatten)]
    net: NetChoice,
    /// The game that the position is from
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    output: Output,
}

impl Eval {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let player = self.net.player_of(folder, Some(self.game), PlayerName::builtin_for);
        let net = folder.net_for(&player, self.game)?;
        let fen = self.fen.join(" ");
        let score = match &net {
            AnyNet::Chess(net) => {
                net.evaluation(Simd::best())(position::<Chess>(&fen)?.board()).to_i16()
            }
            AnyNet::Janggi(network) => {
                centipawns(network.inference(Simd::best()).judge(&position(&fen)?, &[]).0)
            }
        };
        self.output.print(
            json!({ "score": score, "net": player.to_string() }),
            format!("{score:+} centipawns for the side to move, by {player} ({})", net.kind()),
        )
    }
}

pub(super) fn position<G: Game>(fen: &str) -> Result<G, UsageError> {
    G::from_notation(fen).map_err(|why| UsageError(format!("cannot read the FEN: {why}")))
}
