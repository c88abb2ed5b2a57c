//! The rules of chess and the FEN reader.

use cozy_chess::util::parse_uci_move;
use pawl_games::chess::{Chess, FenError, captured_piece, perft, read_fen};
use pawl_games::{Ending, Game, Outcome, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn after(fen: &str, moves: &str) -> Chess {
    let mut game = Chess::from_notation(fen).unwrap();
    for text in moves.split_whitespace() {
        let mv = parse_uci_move(game.board(), text).unwrap();
        assert!(game.board().is_legal(mv), "{text} is illegal");
        game.play(mv);
    }
    game
}

fn ending(fen: &str, moves: &str) -> Option<Ending> {
    after(fen, moves).conclusion().map(|conclusion| conclusion.ending)
}

#[test]
fn perft_gives_the_published_counts() {
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    assert_eq!(perft(&read_fen(START).unwrap(), 6), 119_060_324);
    assert_eq!(perft(&read_fen(kiwipete).unwrap(), 4), 4_085_603);
    assert_eq!(perft(&read_fen(START).unwrap(), 0), 1);
}

#[test]
fn untidy_fens_read_like_the_clean_one() {
    let pieces = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
    for text in [
        format!("{pieces} w KQkq -"),
        format!("{pieces} w KQkq"),
        format!("\u{feff}  {pieces}\tw  KQkq - 0 1 \r\n"),
        format!("\"{pieces} W qkQK \u{2013} 0 0\""),
        format!("{pieces}/ w HAha - bm e4; id \"one\";"),
        format!("{pieces}_w_KQkq_-_0_1"),
        format!("{pieces}\u{a0}w\u{a0}KQkq e6 0 1"),
        "startpos".to_owned(),
    ] {
        assert_eq!(read_fen(&text).map(|board| board.to_string()), Ok(START.into()), "{text}");
    }
}

#[test]
fn halfmove_clock_past_the_limit_is_a_draw() {
    assert_eq!(ending("4k3/8/8/8/8/8/8/R3K3 w - - 1500000 90", ""), Some(Ending::FiftyMoves));
}

#[test]
fn chess960_rights_may_be_written_as_kqkq() {
    let pieces = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN";
    let board = read_fen(&format!("{pieces} w KQkq - 0 1")).unwrap();
    assert_eq!(format!("{board:#}"), format!("{pieces} w GEge - 0 1"));
}

#[test]
fn bad_fens_are_explained() {
    for (text, cause) in [
        ("", "empty"),
        ("8/8/8 w", "8 ranks"),
        ("4k3/9/8/8/8/8/8/4K3 w", "\"9\" does not have 8 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w", "'X' is not a piece"),
        ("4k3/8/8/8/8/8/8/4K3", "side to move is missing"),
        ("4k3/8/8/8/8/8/8/4K3 x", "w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w yes", "castling"),
        ("4k3/8/8/8/8/8/8/4K3 w - z9", "en passant"),
        ("8/8/8/8/8/8/8/4K3 w", "one king"),
        ("8/8/8/8/8/8/4k3/4K3 w", "next to each other"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "last rank"),
        ("R3k3/8/8/8/8/8/8/4K3 w", "not to move is in check"),
    ] {
        let message = read_fen(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert_eq!(read_fen(&"8/".repeat(100_000)), Err(FenError::TooLong));
}

#[test]
fn epd_keeps_en_passant_and_it_counts_as_a_capture() {
    let game = after("4k3/8/8/2pP4/8/8/8/4K3 w - c6", "");
    let capture = "d5c6".parse().unwrap();
    assert!(game.board().is_legal(capture));
    assert!(!game.is_quiet(capture));
    assert_eq!(captured_piece(game.board(), capture), Some(cozy_chess::Piece::Pawn));
}

#[test]
fn castling_is_quiet() {
    assert!(after("4k3/8/8/8/8/8/8/4K2R w K -", "").is_quiet("e1h1".parse().unwrap()));
}

#[test]
fn third_repetition_draws_despite_an_unusable_en_passant_square() {
    let shuffle = "g8f6 g1f3 f6g8 f3g1";
    assert_eq!(ending(START, &format!("e2e4 {shuffle}")), None);
    assert_eq!(ending(START, &format!("e2e4 {shuffle} {shuffle}")), Some(Ending::Repetition));
}

#[test]
fn usable_en_passant_square_makes_a_position_different() {
    let shuffles = "e1e2 e8e7 e2e1 e7e8 e1e2 e8e7 e2e1 e7e8";
    assert_eq!(ending("4k3/8/8/2pP4/8/8/8/4K3 w - c6", shuffles), None);
}

#[test]
fn mate_beats_the_fifty_move_rule() {
    let fen = "7k/8/6K1/8/8/8/8/R7 w - - 99 80";
    assert_eq!(after(fen, "a1a8").conclusion().unwrap().outcome, Outcome::Win(Side::First));
    assert_eq!(ending(fen, "a1a2"), Some(Ending::FiftyMoves));
}

#[test]
fn material_is_insufficient_only_where_mate_is_impossible() {
    for (fen, drawn) in [
        ("4k3/8/8/8/8/8/8/4K3 w", true),
        ("4k3/8/8/8/8/8/8/4KN2 w", true),
        ("2b1k3/8/8/8/8/8/8/4KB2 w", true),
        ("4kb2/8/8/8/8/8/8/4KB2 w", false),
        ("4k3/8/8/8/8/8/8/3NKN2 w", false),
        ("4k3/8/8/8/8/8/4P3/4K3 w", false),
    ] {
        assert_eq!(ending(fen, ""), drawn.then_some(Ending::InsufficientMaterial), "{fen}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_reachable_position_reads_back(choices in prop::collection::vec(0usize..256, 0..120)) {
        let mut game = Chess::default();
        for choice in choices {
            let moves = game.legal_moves();
            let Some(&mv) = moves.get(choice % moves.len().max(1)) else { break };
            prop_assert_eq!(game.decode(Chess::encode(mv)), Some(mv));
            game.play(mv);
        }
        prop_assert_eq!(&read_fen(&game.board().to_string()).unwrap(), game.board());
    }

    #[test]
    fn damaged_fen_is_refused_or_playable(at in 0..START.len(), patch in "[ -~é]{0,3}") {
        let text = format!("{}{patch}{}", &START[..at], &START[at + 1..]);
        if let Ok(board) = read_fen(&text) {
            prop_assert!(perft(&board, 2) > 0);
        }
    }
}
