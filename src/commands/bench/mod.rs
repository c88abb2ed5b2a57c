//! `pawl bench`: the speed of the search, or with a subcommand that of another part.

mod cluster;
mod inference;
mod selfplay;
mod train;

use pawl_alphabeta::{Simd, bench};
use pawl_proto::DataFolder;
use serde_json::json;

use crate::flags::{NetChoice, Output};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Bench {
    #[command(subcommand)]
    subject: Option<Subject>,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// Measure how fast self-play labels positions
    Selfplay(selfplay::SelfPlay),
    /// Measure how fast the NNUE trains
    Train(train::Train),
    /// Measure how fast a net for Janggi judges positions, beside burn
    Inference(inference::Inference),
    /// Measure how many positions a coordinator accepts from a large fleet
    Cluster(cluster::Cluster),
}

#[derive(clap::Args)]
struct Search {
    #[command(flatten)]
    net: NetChoice,
    /// How deep each position is searched
    #[arg(long, default_value_t = 13, value_parser = clap::value_parser!(u32).range(1..=40))]
    depth: u32,
    /// The vector instructions to use: avx512, avx2, neon or fallback [default: the fastest]
    #[arg(long, value_name = "PATH")]
    simd: Option<Simd>,
    #[command(flatten)]
    output: Output,
}

impl Bench {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        match self.subject {
            Some(Subject::Selfplay(selfplay)) => selfplay.execute(folder),
            Some(Subject::Train(train)) => train.execute(),
            Some(Subject::Inference(inference)) => inference.execute(folder),
            Some(Subject::Cluster(cluster)) => cluster.execute(),
            None => self.search.execute(folder),
        }
    }
}

impl Search {
    fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let (player, net) = self.net.load(folder)?;
        let simd = self.simd.unwrap_or_else(Simd::best);
        let bench = bench(&net, simd, self.depth);
        let nodes = bench.nodes;
        let speed = bench.nodes_per_second();
        self.output.print(
            json!({ "nodes": nodes, "nodes_per_second": speed, "net": player.to_string(), "simd": simd.to_string() }),
            format!("{player} ({}) on {simd}, to depth {}\n{nodes} nodes {speed} nps", net.kind(), self.depth),
        )
    }
}
