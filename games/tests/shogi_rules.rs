//! The rules of shogi.

use pawl_games::Rng;
use pawl_games::shogi::{Shogi, write_move};

fn shogi(sfen: &str) -> Shogi {
    Shogi::from_sfen(sfen).unwrap()
}

#[test]
fn the_start_has_the_known_number_of_lines() {
    assert_eq!(shogi("startpos").perft(3), 25_470);
}

#[test]
fn a_pawn_is_not_dropped_to_mate_or_beside_another() {
    let board = "7nk/9/7G1/9/9/9/P8/9/9 b";
    let position = shogi(&format!("{board} PL"));
    let is_legal = |text| position.read_move(text).is_some();
    assert_eq!(["P*1b", "L*1b", "P*9c", "P*8c"].map(is_legal), [false, true, false, true]);
}

#[test]
fn checks_and_keys_are_those_of_playing_every_move() {
    let mut rng = Rng::new(1);
    for _ in 0..40 {
        let mut position = shogi("startpos");
        for _ in 0..200 {
            let moves = position.legal_moves();
            let mut checks = Vec::new();
            position.any_check(|mv| {
                checks.push(mv);
                false
            });
            let expected: Vec<_> =
                moves.iter().filter(|&&mv| position.after(mv).is_in_check()).collect();
            assert!(
                checks.len() == expected.len() && expected.iter().all(|mv| checks.contains(mv))
            );
            assert!(
                position.is_checked_from_afar()
                    || !position.is_in_check()
                    || !moves.iter().any(|mv| mv.is_drop())
            );
            let Some(&mv) = moves.get(rng.below(moves.len().max(1))) else { break };
            assert_eq!(position.read_move(&write_move(mv)), Some(mv));
            position = position.after(mv);
        }
    }
    let played = Shogi::from_usi("startpos moves 7g7f 3c3d 8h2b+").unwrap();
    let board = "lnsgkgsnl/1r5+B1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL";
    assert_eq!(played.board_key(), shogi(&format!("{board} w -")).board_key());
    assert_ne!(played.board_key(), shogi(&format!("{board} b -")).board_key());
}

#[test]
fn moves_are_described_with_no_more_than_it_takes() {
    let position = shogi("4k4/9/2p6/2S6/9/9/9/9/3G1G3 b N");
    let described = ["7d7c", "7d7c+", "6i5h", "6i7i", "N*6c"]
        .map(|text| position.describe(position.read_move(text).unwrap()));
    assert_eq!(described, ["Sx7c=", "Sx7c+", "G6i-5h", "G-7i", "N*6c"]);
}

#[test]
fn an_impossible_position_is_explained() {
    for (sfen, why) in [
        ("4k4/9/9/9/9/9/9/9 b -", "nine ranks"),
        ("4k5/9/9/9/9/9/9/9/9 b -", "nine squares"),
        ("4k4/9/9/9/9/9/9/9/9 b 3R", "more than 2 rooks"),
        ("4k4/9/9/9/9/9/9/9/9 b K", "in hand"),
        ("4k4/9/9/9/9/9/9/9/9 b 2", "no piece"),
        ("4k4/9/P8/P8/9/9/9/9/9 b -", "two pawns on file 9"),
        ("N3k4/9/9/9/9/9/9/9/9 b -", "could never move"),
        ("4k4/4G4/9/9/9/9/9/9/9 b -", "in check"),
        ("4k4/9/9/4+G4/9/9/9/9/9 b -", "promotes"),
    ] {
        let error = Shogi::from_sfen(sfen).err().unwrap().to_string();
        assert!(error.contains(why), "{sfen}: {error}");
    }
}

#[test]
fn a_pass_among_a_positions_moves_hands_over_the_turn() {
    let passed = Shogi::from_usi("sfen 4k4/9/4P4/9/9/9/9/9/4K4 w Gp 1 moves pass").unwrap();
    let expected = Shogi::from_sfen("4k4/9/4P4/9/9/9/9/9/4K4 b Gp").unwrap();
    assert_eq!(passed.board_key(), expected.board_key());
    assert_eq!(passed.legal_moves(), expected.legal_moves());
    assert!(Shogi::from_usi("sfen 4k4/4P4/9/9/9/9/9/9/4K4 w - 1 moves pass").is_err());
}
