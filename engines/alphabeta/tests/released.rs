//! The released items that are now defined in `pawl_nnue`. cargo-semver-checks cannot follow a `pub use`
//! into another crate, so tests/released-api.sh leaves them to this test.

use cozy_chess::{Color, Piece, Square};
use pawl_alphabeta::NetError;
use pawl_alphabeta::nnue::{INPUTS, Network, QA, QB, SCALE, input};

#[test]
fn the_nnue_keeps_its_released_paths_and_signatures() {
    assert_eq!((INPUTS, QA, QB, SCALE), (768_usize, 255_i32, 64_i32, 400_i32));
    assert_eq!(
        const { input(Color::White, Color::Black, Piece::Knight, Square::B1) },
        384 + 64 + 1
    );

    let count: usize = Network::value_count(32).unwrap();
    let network: Network = Network::quantise(32, &vec![0.0_f32; count]).unwrap();
    assert_eq!((network.width(), network.dequantise()), (32, vec![0.0_f32; count]));
    assert_eq!(Network::value_count(33), Err(NetError::Width(33)));
}
