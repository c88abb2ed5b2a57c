//! The built-in net wins what is won, without tablebases.

use cozy_chess::{BitBoard, BoardBuilder, Color, Piece, Square};
use pawl_alphabeta::{Engine, Limits, Net, Simd};
use pawl_games::chess::Chess;
use pawl_games::{Ending, Game, Rng};

const NODES: u64 = 100_000;

/// `PAWL_ENDGAMES` plays more of each.
fn positions() -> u64 {
    std::env::var("PAWL_ENDGAMES").map_or(2, |count| count.parse().unwrap())
}

/// White has `pieces` and the move. The kings are apart, and Black's is too far away to take one.
fn random_position(pieces: &[Piece], rng: &mut Rng) -> Chess {
    loop {
        let mut builder = BoardBuilder::empty();
        let white = pieces.iter().chain(&[Piece::King]).map(|&piece| (piece, Color::White));
        for piece in white.chain([(Piece::King, Color::Black)]) {
            *builder.square_mut(Square::index(rng.below(64))) = Some(piece);
        }
        let Ok(board) = builder.build() else { continue };
        let near = cozy_chess::get_king_moves(board.king(Color::Black));
        let dark_bishops = board.pieces(Piece::Bishop) & BitBoard::DARK_SQUARES;
        if board.occupied().len() as usize == pieces.len() + 2
            && near.is_disjoint(board.occupied())
            && (board.pieces(Piece::Bishop).len() < 2 || dark_bishops.len() == 1)
        {
            return Chess::from_notation(&board.to_string()).unwrap();
        }
    }
}

fn ending_of(mut game: Chess) -> Ending {
    let mut engines = Color::ALL.map(|_| Engine::new(&Net::builtin(), 4 << 20, Simd::best()));
    loop {
        if let Some(conclusion) = game.conclusion() {
            return conclusion.ending;
        }
        let engine = &mut engines[game.board().side_to_move() as usize];
        game.play(engine.search(&game, &Limits::nodes(NODES, NODES)).unwrap().best_move());
    }
}

fn assert_mates(pieces: &[Piece]) {
    let games = (0..positions()).map(|seed| random_position(pieces, &mut Rng::new(seed)));
    let failures: Vec<_> = games
        .map(|game| (game.board().to_string(), ending_of(game)))
        .filter(|(_, ending)| *ending != Ending::Checkmate)
        .collect();
    assert_eq!(failures, []);
}

#[test]
fn mates_with_a_queen() {
    assert_mates(&[Piece::Queen]);
}

#[test]
fn mates_with_a_rook() {
    assert_mates(&[Piece::Rook]);
}

#[test]
fn mates_with_two_bishops() {
    assert_mates(&[Piece::Bishop, Piece::Bishop]);
}

#[test]
fn mates_with_bishop_and_knight() {
    assert_mates(&[Piece::Bishop, Piece::Knight]);
}

#[test]
fn makes_progress_before_the_fifty_move_rule_draws() {
    for fen in [
        "8/8/4k3/8/1p6/1P6/5P2/R3K3 w - - 80 100",
        "6k1/5pp1/7p/8/8/7P/5PP1/1Q4K1 w - - 86 100",
        "8/5k2/3p4/3P4/8/2B5/P7/4K3 w - - 70 100",
    ] {
        assert_eq!(ending_of(Chess::from_notation(fen).unwrap()), Ending::Checkmate, "{fen}");
    }
}
