//! Self-play without a coordinator.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pawl_alphabeta::Net;
use pawl_arena::{AnyNet, Limit, PlayerSpec, Referee};
use pawl_coordinator::policy::Games;
use pawl_games::chess::Chess;
use pawl_games::{Opening, Purpose, Record};

/// The same `count` random openings each time.
pub fn random_openings(count: u64) -> Vec<Opening> {
    (0..count).map(|seed| Opening::random::<Chess>(Purpose::SelfPlay, seed)).collect()
}

/// Plays a game from each of `openings`, as a run's workers would.
pub fn self_play(net: &Net, nodes: u64, openings: &[Opening], threads: usize) -> Vec<Record> {
    let limits = Games::default().conditions(nodes);
    let referee = Referee { cutoffs: limits.into(), time_control: None };
    let limit = Limit::Exact {
        soft_nodes: limits.soft_nodes,
        hard_nodes: limits.hard_nodes,
        table_bytes: limits.table_bytes(),
    };
    let spec = PlayerSpec::Net { name: String::new(), net: AnyNet::Chess(net.clone()) };
    let next = AtomicUsize::new(0);
    let share = || {
        let player = |_| spec.build::<Chess>(limit).expect("the net plays chess");
        let [mut white, mut black] = std::array::from_fn(player);
        std::iter::from_fn(|| openings.get(next.fetch_add(1, Relaxed)))
            .flat_map(|opening| referee.play(opening, [&mut *white, &mut *black], || true))
            .collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let shares: Vec<_> = (0..threads).map(|_| scope.spawn(share)).collect();
        shares.into_iter().flat_map(|share| share.join().expect("games do not panic")).collect()
    })
}
