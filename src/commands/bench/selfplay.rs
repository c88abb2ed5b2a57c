//! `pawl bench selfplay`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use pawl_alphabeta::{Limits, Net};
use pawl_arena::{EnginePlayer, Referee};
use pawl_coordinator::policy::Games;
use pawl_games::chess::Chess;
use pawl_games::{Opening, Purpose, Record};
use pawl_proto::{DataFolder, thousands};
use serde_json::json;

use super::grpc;
use crate::commands::{NetChoice, Output};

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
        let ((player, net), threads) = (self.net.load(folder)?, usize::from(self.threads));
        let wanted = u64::from(self.games) * threads as u64;
        let (openings, grpc_time) = if self.grpc {
            let (openings, time) = grpc::play(&net, self.nodes, wanted, threads)?;
            (openings, Some(time))
        } else {
            (openings(wanted), None)
        };
        let began = Instant::now();
        let games = play(&net, self.nodes, &openings, threads);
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

pub(super) fn openings(count: u64) -> Vec<Opening> {
    (0..count).map(|seed| Opening::random::<Chess>(Purpose::SelfPlay, seed)).collect()
}

/// Self-play as a run's workers do it, from each of `openings`.
pub(super) fn play(net: &Net, nodes: u64, openings: &[Opening], threads: usize) -> Vec<Record> {
    let (conditions, next) = (Games::default().conditions(nodes), AtomicUsize::new(0));
    let referee = Referee { cutoffs: conditions.into(), time_control: None };
    let player = || {
        let limits = Limits::nodes(conditions.soft_nodes, conditions.hard_nodes);
        EnginePlayer::new(String::new(), net, (conditions.table_kib as usize) << 10, limits)
    };
    let share = || {
        let (mut white, mut black) = (player(), player());
        std::iter::from_fn(|| openings.get(next.fetch_add(1, Relaxed)))
            .flat_map(|opening| referee.play(opening, [&mut white, &mut black], || true))
            .collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let shares: Vec<_> = (0..threads).map(|_| scope.spawn(share)).collect();
        shares.into_iter().flat_map(|share| share.join().expect("games do not panic")).collect()
    })
}
