//! The evaluations and their files.

use std::collections::HashMap;

use cozy_chess::{Board, BoardBuilder};
use pawl_alphabeta::classical::{FEATURES, Term, Weights, features};
use pawl_alphabeta::nnue::{Network, Shape};
use pawl_alphabeta::{Net, NetError, Simd};
use pawl_games::Rng;
use pawl_games::chess::{legal_moves, read_fen};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn random_parameters(width: usize) -> Vec<f32> {
    let mut rng = Rng::new(1);
    (0..Network::value_count(width).unwrap()).map(|_| rng.fraction() as f32 * 0.4 - 0.2).collect()
}

fn both_kinds() -> [Net; 2] {
    [Net::classical(), Network::quantise(32, &random_parameters(32)).unwrap().into()]
}

fn mirrored(board: &Board) -> Board {
    let mut setup = BoardBuilder { side_to_move: !board.side_to_move(), ..BoardBuilder::empty() };
    for square in board.occupied() {
        *setup.square_mut(square.flip_rank()) =
            board.piece_on(square).zip(board.color_on(square).map(|color| !color));
    }
    setup.build().unwrap()
}

#[test]
fn bullets_layout_is_known_by_its_size_whatever_its_padding() {
    let [_, net] = both_kinds();
    let bytes = net.to_bullet().unwrap();
    let values = 2 * Network::value_count(32).unwrap();
    let repadded: Vec<u8> =
        bytes[..values].iter().chain(b"bullet".iter().cycle()).take(bytes.len()).copied().collect();
    for file in [&bytes[..values], &repadded] {
        assert_eq!(Net::from_any_format(file).as_ref(), Ok(&net));
    }
    assert_eq!(Net::from_any_format(&bytes[..1000]), Err(NetError::NoFormat(1000)));
    assert_eq!(Net::from_any_format(&bytes[..values].repeat(2)), Err(NetError::Floats));
}

#[test]
fn every_weight_survives_toml_and_boards_are_the_right_way_up() {
    let numbered: Vec<f32> = (0..2 * FEATURES).map(|index| index as f32 - 400.0).collect();
    let weights = Weights::quantise(&numbered).unwrap();
    assert_eq!(Net::from_any_format(weights.to_toml().as_bytes()), Ok(weights.into()));

    let rows = "[0, 50, 0, 0, 0, 0, 0, 0],".to_owned() + &"[0, 0, 0, 0, 0, 0, 0, 0],".repeat(7);
    let text = format!(
        "\u{feff}[Material]\r\nknight = 300.2\r\n[squares.knight]\r\nmiddlegame = [{rows}]\r\nendgame = [{rows}]"
    );
    let mut evaluate = Net::from_any_format(text.as_bytes()).unwrap().evaluation(Simd::best());
    let scores = ["1N2k3/8/8/8/8/8/8/4K3 w", "4k3/8/8/8/8/8/8/1N2K3 w"]
        .map(|fen| evaluate(&read_fen(fen).unwrap()).to_i16());
    assert_eq!(scores, [350, 300]);
}

#[test]
fn weights_in_toml_carry_their_version_and_a_newer_one_is_refused() {
    let Net::Texel(weights) = Net::classical() else { panic!("it is classical") };
    let text = weights.to_toml();
    assert!(text.lines().any(|line| line == "format = 1"));
    let with = |line| Net::from_any_format(text.replace("format = 1", line).as_bytes());
    assert_eq!(with(""), Ok(Net::classical()));
    for (line, expected) in [
        ("format = 2\n[a_later_section]", "from a newer Pawl (format 2)"),
        ("format = 0", "its format is 0, not 1"),
        ("format = \"one\"", "its format is \"one\", not 1"),
    ] {
        let error = with(line).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_mistake_in_weights_is_named() {
    for (text, expected) in [
        (
            "[material]\nknigt = 3",
            "\"material.knigt\" is not one of that section's weights: pawn, knight",
        ),
        ("pawn = 3", "is not one of the sections: material"),
        ("[material]\npawn = [1, 2, 3]", "[middlegame, endgame]"),
        ("[material]\npawn = 1e9", "from -32768 to 32767"),
        ("[squares.king]\nendgame = [[1]]", "must have 8 rows"),
        ("[material]\npawn = ", "line 2"),
        ("", "no weights"),
    ] {
        let error = Net::from_any_format(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn colour_mirror_evaluates_the_same() {
    for net in both_kinds() {
        let mut evaluate = net.evaluation(Simd::best());
        let mut rng = Rng::new(2);
        for fen in ["4k3/8/8/8/8/8/1p6/4K3 b", "4k3/8/8/8/8/8/8/1q2K3 w", "startpos"] {
            let mut board = read_fen(fen).unwrap();
            for _ in 0..200 {
                assert_eq!(evaluate(&board), evaluate(&mirrored(&board)), "{board}");
                let Some(mv) = rng.choose(&legal_moves(&board)) else { break };
                board.play(mv);
            }
        }
    }
}

#[test]
fn features_are_as_counted_by_hand() {
    let board = read_fen("6k1/6pp/8/1P6/8/1P6/6PP/3R2K1 w").unwrap();
    let mut counts = HashMap::new();
    features(&board, |feature, count| *counts.entry(feature).or_insert(0) += count);
    let of = |term: Term| -> Vec<i32> {
        term.features().map(|feature| counts.get(&feature).copied().unwrap_or(0)).collect()
    };
    assert_eq!(of(Term::Material), [2, 0, 0, 1, 0]);
    assert_eq!(of(Term::PassedPawn), [0, 1, 0, 1, 0, 0]);
    assert_eq!(of(Term::PasserKingDistance), [5, 5]);
    assert_eq!(of(Term::DoubledPawn), [1]);
    assert_eq!(of(Term::IsolatedPawn), [2]);
    assert_eq!(of(Term::RookFile), [1, 0]);
    assert_eq!(of(Term::Mobility), [0, 0, 12, 0]);
    assert_eq!(of(Term::PawnShield), [0]);
}

#[test]
fn zero_net_is_noise_within_ten_centipawns() {
    let mut evaluate = Net::zero().evaluation(Simd::best());
    let start = read_fen("4k3/8/8/8/8/8/8/QQ2K3 w").unwrap();
    let scores: Vec<i16> = (legal_moves(&start).into_iter())
        .map(|mv| {
            let mut board = start.clone();
            board.play(mv);
            evaluate(&board).to_i16()
        })
        .collect();
    assert!(scores.iter().all(|score| score.abs() <= 10));
    assert!(scores.iter().any(|&score| score != scores[0]));
}

#[test]
fn files_read_back_and_damage_is_named() {
    for net in both_kinds() {
        let mut bytes = net.to_bytes();
        assert_eq!(Net::from_bytes(&bytes).as_ref(), Ok(&net));
        assert!(matches!(Net::from_bytes(&bytes[..100]), Err(NetError::Length { found: 84, .. })));
        assert_eq!(Net::from_bytes(&bytes[1..]), Err(NetError::NotANet));
        bytes[8] = 3;
        assert!(matches!(Net::from_bytes(&bytes), Err(NetError::Newer { version: 3, .. })));
    }
}

#[test]
fn only_a_later_version_or_kind_asks_for_an_upgrade() {
    let with = |place: usize, byte| {
        let mut bytes = Net::classical().to_bytes();
        bytes[place] = byte;
        Net::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!(with(10, 5), NetError::Newer { version: 1, kind: 5 });
    assert_eq!(with(10, 4), NetError::Outside);
    assert_eq!(with(10, 3), NetError::Janggi);
    for place in [8, 10, 12] {
        assert_eq!(with(place, 0), NetError::Header, "byte {place}");
    }
}

#[test]
fn toml_that_has_the_size_of_one_of_bullets_files_is_still_toml() {
    let text = "[material]\nqueen = 900\n";
    let expected = Net::from_any_format(text.as_bytes()).unwrap();
    for bytes_per_value in [2, 4] {
        let size = bytes_per_value * Network::value_count(32).unwrap();
        let padded = text.to_owned() + &"#".repeat(size - text.len());
        assert_eq!(Net::from_any_format(padded.as_bytes()).as_ref(), Ok(&expected));
    }
}

#[test]
fn weights_that_do_not_fit_are_an_error() {
    let changed = |range: std::ops::Range<usize>, value: f32| {
        let mut parameters = random_parameters(256);
        parameters[range].fill(value);
        Network::quantise(256, &parameters).err()
    };
    let output = 769 * 256;
    assert_eq!(changed(0..1, f32::NAN), Some(NetError::NotFinite));
    assert_eq!(changed(0..1, 200.0), Some(NetError::Overflow("weights")));
    assert_eq!(changed(0..32 * 256, 4.1), Some(NetError::Overflow("first layer")));
    assert_eq!(changed(output..output + 1, 2.1), Some(NetError::Overflow("output layer")));
    let shape = Shape::from_toml("width = 256\nqa = 512").unwrap();
    let heavy = Network::from_floats(shape.clone(), &vec![0.9; shape.value_count()]);
    assert_eq!(heavy.err(), Some(NetError::Overflow("output layer")));
    assert_eq!(Weights::quantise(&[1e6; 2 * FEATURES]), Err(NetError::Overflow("weights")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_header_is_refused(at in 0usize..16, flip in 1u8.., kind in 0usize..2) {
        let mut bytes = both_kinds()[kind].to_bytes();
        bytes[at] ^= flip;
        prop_assert!(Net::from_bytes(&bytes).is_err());
    }
}
