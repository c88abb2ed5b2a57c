//! Checking that an outside engine plays the net that it was given, by its scores in a few positions.

use pawl_alphabeta::{Net, Simd};
use pawl_games::Opening;
use pawl_games::chess::{Chess, read_fen, write_fen};

use super::OutsideEngine;
use crate::players::{Player, Turn};

/// Quiet positions in which one side has a piece or two pawns more. Each is probed with either side to move.
const PLACEMENTS: [&str; 10] = [
    "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RN1QKBNR",
    "r4rk1/pp3ppp/2p1p3/8/8/2P1PN2/PP3PPP/R4RK1",
    "r4rk1/pp2bppp/2p1p3/8/8/2P1P3/PP3PPP/R4RK1",
    "2kr4/ppp2pp1/7p/8/8/7P/PPP2PP1/1K2RB2",
    "1k2rn2/ppp2pp1/7p/8/8/7P/PPP2PP1/2KR4",
    "6k1/5ppp/8/8/8/8/PP3PPP/6K1",
    "1k6/ppp3pp/8/8/8/8/PPP5/1K6",
    "r1q2rk1/pp3ppp/4p3/8/8/4P2P/PP1N1PP1/R2QR1K1",
    "r2qr1k1/pp1b1pp1/4p2p/8/8/4P3/PP3PPP/R1Q2RK1",
];
const NODES: u64 = 500;
/// The net's own evaluation says who stands better only from this many centipawns on.
const CLEAR_LEAD: i16 = 100;
/// With fewer positions to compare, or more agreement than this, there is no complaint.
const LEAST_COMPARED: usize = 8;
const LEAST_AGREEMENT: f64 = 0.75;

/// An engine's score in each of the positions, where it gives one.
#[derive(Debug, PartialEq, Eq)]
pub struct Probe(Vec<Option<i16>>);

impl Probe {
    /// Has `engine` search the positions briefly, and says why if it fails to.
    pub fn take(mut engine: OutsideEngine) -> Result<Self, String> {
        engine.set_nodes(NODES);
        let mut score = |game: Chess| {
            let opening = Opening { start: write_fen(game.board()), moves: Vec::new() };
            let turn = Turn { game: &game, opening: &opening, plies: &[], clocks: None };
            let choice = engine.new_game(&game).and_then(|()| engine.choose(&turn));
            choice.map(|choice| choice.score).map_err(|why| why.to_string())
        };
        positions().map(&mut score).collect::<Result<_, _>>().map(Self)
    }

    /// A copy of a net's file in which the middle half is inverted. An engine that reads the file scores
    /// differently with it, or fails.
    pub fn altered(net: &[u8]) -> Vec<u8> {
        let mut altered = net.to_vec();
        altered[net.len() / 4..net.len() - net.len() / 4]
            .iter_mut()
            .for_each(|byte| *byte = !*byte);
        altered
    }

    /// Whether it gave any score at all. Without one, nothing can be checked.
    pub fn has_scores(&self) -> bool {
        self.0.iter().flatten().any(|&score| score != 0)
    }

    /// Fails if the engine and `net` too often disagree on who stands better.
    pub fn compare_with(&self, net: &Net) -> Result<(), String> {
        let mut evaluate = net.evaluation(Simd::best());
        let agreements = positions().zip(&self.0).filter_map(|(game, &score)| {
            let expected = evaluate(game.board()).to_i16();
            let score = score.filter(|&score| score != 0 && expected.abs() >= CLEAR_LEAD)?;
            Some((score > 0) == (expected > 0))
        });
        let agreements: Vec<_> = agreements.collect();
        let agreed = agreements.iter().filter(|&&agrees| agrees).count();
        let compared = agreements.len();
        if compared < LEAST_COMPARED || agreed as f64 >= LEAST_AGREEMENT * compared as f64 {
            return Ok(());
        }
        Err(format!(
            "it agrees with the net on who stands better in only {agreed} of {compared} positions"
        ))
    }
}

fn positions() -> impl Iterator<Item = Chess> {
    let position = |placement, side| read_fen(&format!("{placement} {side}")).expect("it is legal");
    PLACEMENTS.into_iter().flat_map(move |it| ["w", "b"].map(|side| position(it, side).into()))
}
