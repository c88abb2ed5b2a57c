use cozy_chess::{Board, Color, Square};
use pawl_games::Rng;
use pawl_games::chess::{legal_moves, read_fen};
use pawl_nnue::{Activation, Network, Shape};

use super::*;
use crate::bench::random_network;
use crate::position::Move;

const SHAPES: [&str; 7] = [
    "",
    "width = 96\nqa = 181",
    "mirrored = true",
    "width = 256\nmirrored = true\noutput_buckets = 8",
    "width = 288\nactivation = 'crelu'\nscale = 300\nqb = 32\noutput_buckets = 3",
    "width = 32\nmirrored = true\nking_buckets = '0 1 2 3 4 4 5 5 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 6 7 7 7 7 7 7 7 7'",
    "width = 32\nking_buckets = '0 1 2 3 4 5 6 7 8 8 8 8 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 \
     9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9 9'",
];

/// The definition, in wide integers and from the net's file, without any of the code under test.
fn by_definition(shape: &Shape, file: &[u8], board: &Board) -> i32 {
    let value =
        |index: usize| i64::from(i16::from_le_bytes([file[2 * index], file[2 * index + 1]]));
    let width = shape.width;
    let table = shape.king_buckets.table();
    let biases = 768 * width * table.iter().max().map_or(1, |&last| usize::from(last) + 1);
    let outputs = biases + width;
    let output_biases = outputs + 2 * width * shape.output_buckets;
    let bucket = (board.occupied().len() as usize - 2) / 32usize.div_ceil(shape.output_buckets);
    let qa = i64::from(shape.qa);
    let is_squared = shape.activation == Activation::Screlu;

    let mut sum = 0;
    for (half, side) in [board.side_to_move(), !board.side_to_move()].into_iter().enumerate() {
        let upright =
            |square: Square| if side == Color::Black { square.flip_rank() } else { square };
        let flips = shape.mirrored && board.king(side).file() as usize >= 4;
        let seen = |square| if flips { upright(square).flip_file() } else { upright(square) };
        let king = seen(board.king(side));
        let files = if shape.mirrored { 4 } else { 8 };
        let place = files * king.rank() as usize + king.file() as usize;
        let first_input = 768 * table.get(place).map_or(0, |&bucket| usize::from(bucket));
        let input = |square: Square| {
            let enemy = usize::from(board.color_on(square) != Some(side));
            let piece = board.piece_on(square).unwrap() as usize;
            first_input + 384 * enemy + 64 * piece + seen(square) as usize
        };
        let inputs: Vec<_> = board.occupied().into_iter().map(input).collect();
        for neuron in 0..width {
            let weights: i64 = inputs.iter().map(|input| value(input * width + neuron)).sum();
            let clipped = (value(biases + neuron) + weights).clamp(0, qa);
            let activation = if is_squared { clipped * clipped } else { clipped };
            sum += activation * value(outputs + (2 * bucket + half) * width + neuron);
        }
    }
    let output = if is_squared { sum / qa } else { sum } + value(output_biases + bucket);
    (output * i64::from(shape.scale) / (qa * i64::from(shape.qb))) as i32
}

fn walk(
    accumulators: &mut Accumulators,
    expected: &impl Fn(&Board) -> i32,
    board: &Board,
    depth: u32,
    rng: &mut Rng,
) {
    let position = Position::from(board);
    // Skipping some positions leaves several moves to catch up on.
    if depth == 0 || rng.below(2) == 0 {
        assert_eq!(accumulators.evaluate(&position), expected(board), "{board}");
    }
    for mv in legal_moves(board).into_iter().filter(|_| depth > 0) {
        let mut child = board.clone();
        child.play(mv);
        accumulators.push(position.clone().play(Move::pack(mv), |_| ()));
        walk(accumulators, expected, &child, depth - 1, rng);
        accumulators.pop();
    }
    if depth > 0 && rng.below(2) == 0 {
        assert_eq!(accumulators.evaluate(&position), expected(board), "{board}, again");
    }
}

#[test]
fn incremental_equals_the_definition_for_every_shape_on_every_simd_path() {
    let special_moves = [
        ("4k3/8/8/8/8/8/1p6/4K3 b - -", 3),
        ("r3k2r/1P4P1/8/2pP4/5p2/8/1p2P1p1/R3K2R w KQkq c6", 2),
        ("1rk4r/8/8/8/8/8/8/R4KR1 w GAhb -", 2),
    ];
    for text in SHAPES {
        let shape = Shape::from_toml(text).unwrap();
        let network = Arc::new(random_network(shape.clone()));
        let file = network.to_bullet();
        let expected = |board: &Board| by_definition(&shape, &file, board);
        for simd in Simd::available() {
            let mut accumulators = Accumulators::new(network.clone(), simd, MAX_PLY);
            for (fen, depth) in special_moves {
                let board = read_fen(fen).unwrap();
                accumulators.reset(&Position::from(&board));
                walk(&mut accumulators, &expected, &board, depth, &mut Rng::new(1));
            }
        }
    }
}

#[test]
fn a_wide_net_whose_output_passes_32_bits_is_summed_exactly() {
    let shape = Shape::from_toml("width = 1024\nscale = 1").unwrap();
    let sizes = shape.sizes().in_order();
    let values: Vec<i16> = [0, 255, 127, 0]
        .into_iter()
        .zip(sizes)
        .flat_map(|(value, size)| vec![value; size])
        .collect();
    let network = Arc::new(Network::from_values(shape, &values).unwrap());
    for simd in Simd::available() {
        let mut accumulators = Accumulators::new(network.clone(), simd, 1);
        accumulators.reset(&Board::default());
        assert_eq!(accumulators.evaluate(&Board::default()), 2048 * 127 / 64);
    }
}
