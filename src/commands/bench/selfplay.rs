//! `pawl bench selfplay`.

use std::time::Instant;

use pawl_bench::{play_through_grpc, random_openings, self_play};
use pawl_games::Record;
use pawl_numbers::thousands;
use pawl_proto::DataFolder;
use serde_json::json;

use crate::flags::{NetChoice, Output};
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(super) struct SelfPlay {
    #[command(flatten)]
    net: NetChoice,
    /// Soft nodes a move
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    nodes: u64,
    /// Games for each thread
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// How many games are played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Play the same games through a coordinator too, with its checks and its disk
    #[arg(long)]
    grpc: bool,
    #[command(flatten)]
    output: Output,
}

impl SelfPlay {
    pub(super) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (player, net) = self.net.load(folder)?;
        let threads = usize::from(self.threads);
        let wanted = u64::from(self.games) * threads as u64;
        let (openings, grpc_time) = if self.grpc {
            let (openings, time) = block_on(play_through_grpc(&net, self.nodes, wanted, threads))?;
            (openings, Some(time))
        } else {
            (random_openings(wanted), None)
        };
        let began = Instant::now();
        let games = self_play(&net, self.nodes, &openings, threads);
        let time = began.elapsed();

        let positions: usize = games.iter().map(Record::quiet_positions).sum();
        let [speed, grpc_speed] = [Some(time), grpc_time]
            .map(|time| time.map(|time| (positions as f64 / time.as_secs_f64()).round() as u64));
        let line = |speed: Option<u64>, way| {
            speed.map_or(String::new(), |speed| {
                format!("{} positions a second{way}\n", thousands(speed))
            })
        };
        self.output.print(
            json!({
                "positions_per_second": speed,
                "grpc_positions_per_second": grpc_speed,
                "positions": positions,
                "games": games.len(),
                "threads": threads,
            }),
            format!(
                "{player} at {} nodes a move (threads: {threads}): {} games\n{}{}",
                thousands(self.nodes),
                games.len(),
                line(speed, ""),
                line(grpc_speed, " through gRPC"),
            ),
        )
    }
}
