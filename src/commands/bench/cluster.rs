//! `pawl bench cluster`.

use std::time::Duration;

use pawl_bench::{ClusterBench, bench_cluster};
use pawl_numbers::thousands;
use serde_json::json;

use crate::flags::Output;
use crate::runtime::block_on;

const MEGABYTE: f64 = 1e6;

#[derive(clap::Args)]
pub(super) struct Cluster {
    /// Simulated workers, each with a connection of its own
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    workers: u32,
    /// Millions of positions to hand in; each million takes about 15 MB of temporary files
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    millions: u32,
    #[command(flatten)]
    output: Output,
}

impl Cluster {
    pub(super) fn execute(self) -> anyhow::Result<()> {
        let wanted = u64::from(self.millions) * 1_000_000;
        let ClusterBench { positions, archive_bytes, load, start } =
            block_on(bench_cluster(self.workers, wanted))?;
        let per_second = |time: Duration| (positions as f64 / time.as_secs_f64()).round() as u64;
        let [peak, archive, start_peak] = [load.peak_bytes, archive_bytes, start.peak_bytes]
            .map(|bytes| (bytes as f64 / MEGABYTE).round());
        self.output.print(
            json!({
                "workers": self.workers,
                "positions": positions,
                "positions_per_second": per_second(load.wall),
                "positions_per_cpu_second": per_second(load.cpu),
                "peak_mb": peak,
                "archive_mb": archive,
                "restart_seconds": start.wall.as_secs_f64(),
                "restart_peak_mb": start_peak,
            }),
            format!(
                "{} positions from {} workers: {} a second, {} a second of the coordinator's CPU, in \
                 {peak} MB\nRestarting after a kill, on {archive} MB of games: {:.2} s, in {start_peak} MB",
                thousands(positions),
                thousands(self.workers.into()),
                thousands(per_second(load.wall)),
                thousands(per_second(load.cpu)),
                start.wall.as_secs_f64(),
            ),
        )
    }
}
