//! `pawl bench train`.

use pawl_alphabeta::Net;
use pawl_bench::{random_openings, self_play};
use pawl_numbers::thousands;
use pawl_settings::Chosen;
use serde_json::json;

use crate::flags::{Device, Output};

/// The buffer is filled with copies of this many quick games.
const GAMES: u64 = 400;
const NODES: u64 = 100;

#[derive(clap::Args)]
pub(super) struct Train {
    /// The size of the buffer that is loaded, shuffled and trained on
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..=50_000_000))]
    positions: u32,
    /// How many threads train
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// One of the settings under nnue, such as nnue.width=256
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    output: Output,
}

impl Train {
    pub(super) fn execute(self) -> anyhow::Result<()> {
        let threads = self.threads.into();
        let device = self.device.device;
        let recipe = Chosen::of_pairs(&self.set)?.over(None)?.nnue;
        let games = self_play(&Net::builtin(), NODES, &random_openings(GAMES), threads);
        let bench =
            pawl_trainer::bench_recipe(&recipe, &games, self.positions as usize, threads, device)
                .map_err(anyhow::Error::from_boxed)?;
        let speed = (bench.positions as f64 / bench.time.as_secs_f64()) as u64;
        self.output.print(
            json!({ "positions_per_second": speed, "positions": bench.positions, "threads": threads }),
            format!(
                "{} positions on {device} (threads: {threads}), loading and shuffling included\n{} positions a second",
                thousands(bench.positions as u64),
                thousands(speed),
            ),
        )
    }
}
