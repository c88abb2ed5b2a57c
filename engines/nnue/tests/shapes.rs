//! Shapes, their files, and growing from one to another.

use std::sync::Arc;

use cozy_chess::Board;
use pawl_games::Rng;
use pawl_games::chess::legal_moves;
use pawl_nnue::{Accumulators, NetError, NetHeader, Network, Shape, grow};
use pawl_simd::Simd;

const FOUR_BUCKETS: &str = "king_buckets = [0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, \
                            3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]";

fn shape(text: &str) -> Shape {
    Shape::from_toml(text).unwrap()
}

fn random_parameters(shape: &Shape) -> Vec<f32> {
    let mut rng = Rng::new(1);
    (0..shape.value_count()).map(|_| rng.fraction() as f32 * 0.5 - 0.25).collect()
}

fn random_network(shape: &Shape) -> Network {
    Network::from_floats(shape.clone(), &random_parameters(shape)).unwrap()
}

fn read(file: &[u8]) -> Result<Network, NetError> {
    NetHeader::read(file).and_then(|(header, body)| Network::from_body(header, body))
}

/// The scores along some random games.
fn scores(network: Network) -> Vec<i32> {
    let mut accumulators = Accumulators::new(Arc::new(network), Simd::best(), 1);
    let mut rng = Rng::new(2);
    let mut board = Board::default();
    let next = |_| {
        match rng.choose(&legal_moves(&board)).filter(|_| board.occupied().len() > 4) {
            Some(mv) => board.play(mv),
            None => board = Board::default(),
        }
        accumulators.reset(&board);
        accumulators.evaluate(&board)
    };
    (0..1000).map(next).collect()
}

#[test]
fn every_shape_survives_both_formats_and_a_plain_net_keeps_the_first_version() {
    for (text, version) in [
        ("width = 64".to_owned(), 1),
        ("width = 32\nactivation = 'crelu'\nqa = 181\nqb = 32\nscale = 300".to_owned(), 2),
        (format!("width = 32\nmirrored = true\noutput_buckets = 8\n{FOUR_BUCKETS}"), 2),
    ] {
        let shape = shape(&text);
        let network = random_network(&shape);
        let file = network.to_bytes();
        assert_eq!(file[8], version);
        assert_eq!(read(&file).as_ref(), Ok(&network));

        let described = Shape::from_toml(&shape.to_toml()).unwrap();
        assert_eq!(Network::from_bullet(described, &network.to_bullet()).as_ref(), Ok(&network));
    }
}

#[test]
fn no_damage_to_a_header_and_no_cut_gives_a_panic_or_the_same_net() {
    let network = random_network(&shape(&format!("width = 32\nmirrored = true\n{FOUR_BUCKETS}")));
    let file = network.to_bytes();
    for place in (0..96).filter(|place| ![10, 11].contains(place)) {
        assert!(read(&file[..place]).is_err(), "cut at {place}");
        for flip in [1, 0x40, 0xff] {
            let mut damaged = file.clone();
            damaged[place] ^= flip;
            assert!(read(&damaged).as_ref() != Ok(&network), "byte {place}");
        }
    }
}

#[test]
fn a_mistake_in_a_shape_is_named() {
    for (text, expected) in [
        ("widht = 64", "unknown field `widht`"),
        ("width = 100", "its width is 100"),
        ("output_buckets = 0", "output_buckets is from 1 to 32, not 0"),
        ("qa = 0", "qa is from 16 to 1024, not 0"),
        ("activation = 'relu'", "unknown variant `relu`"),
        ("king_buckets = [0, 1]", "it has 2 numbers"),
        ("king_buckets = [-1]", "the bucket (0 to 63) of each king square"),
        (FOUR_BUCKETS, "a net that is not mirrored needs 64"),
        (&format!("width = 2048\nking_buckets = '{}'", "0 40 ".repeat(32)), "at most 16000000"),
    ] {
        let error = Shape::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
    let file = random_network(&Shape::plain(32)).to_bullet();
    let error = Network::from_bullet(Shape::plain(64), &file).unwrap_err().to_string();
    assert_eq!(error, "it has 49408 bytes, and a net of 768→2×64→1 has 98752");
}

#[test]
fn a_grown_net_evaluates_as_it_did() {
    let from = shape("width = 64\nmirrored = true\noutput_buckets = 2\nqb = 128\nqa = 127");
    let parameters = random_parameters(&from);
    let before = scores(random_network(&from));
    let size = |scores: &mut dyn Iterator<Item = i32>| scores.map(i32::abs).sum::<i32>();
    for text in [
        "width = 64\noutput_buckets = 8".to_owned(),
        "width = 128\noutput_buckets = 2".to_owned(),
        format!("width = 160\noutput_buckets = 4\nscale = 200\n{FOUR_BUCKETS}"),
    ] {
        let to = shape(&format!("mirrored = true\nqb = 128\nqa = 127\n{text}"));
        let grown = grow(&from, &parameters, &to, &mut Rng::new(3)).unwrap();
        let after = scores(Network::from_floats(to, &grown).unwrap());
        let change = size(&mut before.iter().zip(&after).map(|(before, after)| before - after));
        assert!(10 * change < size(&mut before.iter().copied()), "{text}");
    }
}

#[test]
fn the_copies_of_a_neuron_differ_and_nothing_shrinks() {
    let from = Shape::plain(64);
    let parameters = random_parameters(&from);
    let grown = grow(&from, &parameters, &Shape::plain(128), &mut Rng::new(3)).unwrap();
    assert_ne!(grown[..64], grown[64..128]);
    for to in ["width = 32", "activation = 'crelu'"] {
        assert_eq!(grow(&from, &parameters, &shape(to), &mut Rng::new(3)), None);
    }
}
