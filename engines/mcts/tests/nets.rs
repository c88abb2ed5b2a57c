//! Nets: their files, and what must hold for any weights.

use pawl_games::Game;
use pawl_games::janggi::Janggi;
use pawl_mcts::net::{Head, NetError, Network, Shape, Trunk};
use pawl_mcts::{Evaluator, Simd, engine_id, sample_games};

#[test]
fn every_simd_path_gives_the_same_bits() {
    let network = Network::random(Shape::new(Trunk::Residual, Head::Moves, 1, 48).unwrap(), 1);
    for simd in Simd::available() {
        for game in sample_games(3) {
            let evaluate = |simd| network.inference(simd).judge(&game, &game.legal_moves());
            assert_eq!(evaluate(simd), evaluate(Simd::best()), "{simd}");
        }
        assert_eq!(engine_id(simd).0, engine_id(Simd::best()).0, "{simd}");
    }
}

#[test]
fn either_side_sees_the_same_position_alike_but_for_the_handicap() {
    use pawl_mcts::net::{PLANES, View};

    let seen = |fen, mirrored| {
        let mut input = vec![0.0; 90 * PLANES];
        View { game: &Janggi::from_notation(fen).unwrap(), mirrored }.fill(&mut input);
        input.chunks(PLANES).flat_map(|square| square[..28].to_vec()).collect::<Vec<_>>()
    };
    let cho = seen("3k3r1/9/9/n8/9/R6c1/9/9/4K4/9 w", false);
    assert_eq!(cho, seen("9/4k4/9/9/r6C1/9/N8/9/9/3K3R1 b", false));
    assert_eq!(cho, seen("1r3k3/9/9/8n/9/1c6R/9/9/4K4/9 w", true));
    assert_ne!(cho, seen("1r3k3/9/9/8n/9/1c6R/9/9/4K4/9 w", false));
}

#[test]
fn a_file_reads_back_and_a_damaged_one_is_refused() {
    let network = Network::random(Shape::new(Trunk::Plain, Head::Squares, 3, 16).unwrap(), 2);
    let bytes = network.to_bytes();
    assert_eq!(Network::from_bytes(&bytes), Ok(network));
    for cut in 1..9 {
        assert!(matches!(
            Network::from_bytes(&bytes[..bytes.len() - cut]),
            Err(NetError::Length { .. })
        ));
    }
    let with = |place: usize, new: &[u8]| {
        Network::from_bytes(&[&bytes[..place], new, &bytes[place + new.len()..]].concat())
    };
    assert_eq!(bytes[..16], *b"PAWL-NET\x01\x00\x03\x00\x01\x01\x03\x10");
    assert_eq!(with(8, &[2]), Err(NetError::Newer { version: 2 }));
    assert_eq!(with(10, &[2]), Err(NetError::NotANet));
    assert_eq!(with(15, &[17]), Err(NetError::Shape));
    assert_eq!(with(16, &f32::NAN.to_le_bytes()), Err(NetError::Weight));
}

#[test]
fn the_largest_net_fits_the_limit_on_files() {
    let shape = Shape::new(Trunk::Residual, Head::Moves, Shape::MAX_BLOCKS, Shape::MAX_WIDTH);
    assert!(4 * shape.unwrap().value_count() + 16 <= Network::MAX_FILE_BYTES);
}
