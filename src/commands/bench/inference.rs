//! `pawl bench inference`.

use pawl_alphabeta::Simd;
use pawl_arena::PlayerName;
use pawl_data::Players;
use pawl_games::GameKind;
use pawl_mcts::net::{Network, Shape};
use pawl_numbers::thousands;
use pawl_proto::DataFolder;
use pawl_trainer::bench_inference;
use serde_json::json;

use crate::flags::Output;

#[derive(clap::Args)]
pub(super) struct Inference {
    /// A net for Janggi [default: random weights of the default shape]
    #[arg(long, value_name = "PLAYER")]
    net: Option<PlayerName>,
    /// How many positions each of the two judges
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// The vector instructions of Pawl's inference [default: the fastest]
    #[arg(long, value_name = "PATH")]
    simd: Option<Simd>,
    #[command(flatten)]
    output: Output,
}

impl Inference {
    pub(super) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let network = match &self.net {
            Some(player) => folder.net_for(player, GameKind::Janggi)?.janggi()?,
            None => Network::random(Shape::default(), 0),
        };
        let simd = self.simd.unwrap_or_else(Simd::best);
        let bench = bench_inference(&network, simd, self.positions as usize);
        let [own, burn] =
            [bench.own, bench.burn].map(|time| f64::from(self.positions) / time.as_secs_f64());
        self.output.print(
            json!({
                "positions_per_second": own,
                "burn_positions_per_second": burn,
                "difference": bench.difference,
                "simd": simd.to_string(),
            }),
            format!(
                "{} on {simd}: {} positions a second, {:.1} times burn's {}. They differ by {:.0e} at most.",
                network.shape(),
                thousands(own as u64),
                own / burn,
                thousands(burn as u64),
                bench.difference
            ),
        )
    }
}
