//! Positions on which another program's inference of a net can be tested.

use pawl_alphabeta::{Net, Simd};
use pawl_games::chess::read_fen;

/// They are lopsided, with each side to move, so that a flipped board or a swapped half shows.
const PROBES: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
    "r1b2rk1/pp3ppp/2n5/3q4/8/1B3N2/PP3PPP/R2QR1K1 w - - 0 15",
    "r1b2rk1/pp3ppp/2n5/3q4/8/1B3N2/PP3PPP/R2QR1K1 b - - 0 15",
    "8/5pk1/6p1/1P6/8/5K2/1r6/R7 w - - 0 45",
    "8/8/3k4/8/2n5/8/K3p3/8 b - - 0 60",
];

/// Each position's FEN, and its score by `net` for the side to move.
pub fn probe_scores(net: &Net) -> [(&'static str, i16); 6] {
    let mut evaluate = net.evaluation(Simd::best());
    PROBES.map(|fen| (fen, evaluate(&read_fen(fen).expect("the probes are valid")).to_i16()))
}
