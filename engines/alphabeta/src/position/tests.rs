use cozy_chess::Board;
use pawl_games::Rng;
use pawl_games::chess::{captured_piece, legal_moves, read_fen};

use super::*;

fn moves_of(generator: &Generator, position: &Position) -> Vec<u16> {
    let mut codes = Vec::new();
    let mut add = |from, targets: BitBoard, noisy| {
        for mv in targets.iter().map(|to| Move::new(from, to)) {
            if position.on(from).is(Piece::Pawn) && BACK_RANKS.has(mv.to()) {
                codes.extend(Piece::ALL[1..5].iter().map(|&piece| mv.promoting(piece).code()));
            } else {
                assert_eq!(position.is_noisy(mv), noisy);
                codes.push(mv.code());
            }
        }
    };
    generator.noisy(|from, targets| add(from, targets, true));
    generator.quiet(|from, targets| add(from, targets, false));
    codes.sort_unstable();
    codes
}

fn compare(board: &Board, position: &Position, rng: &mut Rng) {
    assert_eq!(*position, Position::from(board), "{board:#}");
    let mut legal: Vec<_> =
        legal_moves(board).into_iter().map(|mv| Move::pack(mv).code()).collect();
    legal.sort_unstable();
    for threats in [Threats::default(), Threats::against_stm(position)] {
        let generator = Generator::new(position, &threats);
        assert_eq!(moves_of(&generator, position), legal, "{board:#}");
        assert_eq!(generator.has_move(), !legal.is_empty());
        let from = rng.choose(&position.ours().iter().collect::<Vec<_>>()).unwrap();
        let guesses = (!from.bitboard()).iter().map(|to| Move::new(from, to));
        for mv in guesses.flat_map(|mv| [mv, mv.promoting(Piece::Rook)]) {
            assert_eq!(generator.allows(mv), legal.contains(&mv.code()), "{board:#} {mv:?}");
        }
    }
}

fn walk(board: &Board, position: &Position, depth: u32, rng: &mut Rng) {
    compare(board, position, rng);
    for mv in legal_moves(board).into_iter().filter(|_| depth > 0) {
        let is_noisy = captured_piece(board, mv).is_some() || mv.promotion.is_some();
        assert_eq!(position.is_noisy(Move::pack(mv)), is_noisy);
        let mut board = board.clone();
        let mut position = position.clone();
        board.play(mv);
        position.play(Move::pack(mv), |_| ());
        walk(&board, &position, depth - 1, rng);
    }
}

#[test]
fn agrees_with_cozy_chess_on_castling_en_passant_and_promotion() {
    for fen in [
        "r3k2r/1P4P1/8/2pP4/5p2/8/1p2P1p1/R3K2R w KQkq c6",
        "8/2p5/8/KP5r/1R3p1k/8/4P1P1/8 w - -",
        "4k3/8/8/8/8/8/8/qR2K2R w BH -",
        "1rk4r/8/8/8/8/8/8/R4KR1 w GAhb -",
        "8/3p4/8/4P3/2K5/8/6b1/7k b - -",
    ] {
        let board = read_fen(fen).unwrap();
        walk(&board, &Position::from(&board), 3, &mut Rng::new(1));
    }
}

#[test]
fn agrees_with_cozy_chess_in_random_games_of_chess960() {
    let mut rng = Rng::new(2);
    for _ in 0..300 {
        let mut board = Board::chess960_startpos(rng.below(960) as u32);
        let mut position = Position::from(&board);
        while let Some(mv) = rng.choose(&legal_moves(&board))
            && board.fullmove_number() < 50
        {
            board.play(mv);
            position.play(Move::pack(mv), |_| ());
            compare(&board, &position, &mut rng);
        }
    }
}
