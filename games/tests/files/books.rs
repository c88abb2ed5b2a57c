use std::collections::HashMap;

use pawl_games::chess::Chess;
use pawl_games::{Book, Game, GameKind, Opening, OpeningMix, Purpose};

use crate::entries;

const PURPOSES: [Purpose; 4] =
    [Purpose::SelfPlay, Purpose::Selection, Purpose::Verification, Purpose::Rating];

fn book(file: &str) -> Book {
    Book::of::<Chess>(entries(file).into_iter().map(Opening::from))
}

#[test]
fn transpositions_and_finished_games_are_left_out() {
    assert_eq!(
        book("1. e3 e6 2. d3 *\n1. d3 e6 2. e3 *\n1. f3 e5 2. g4 Qh4# 0-1\n1. e4 e5 *").lines(),
        2
    );
}

#[test]
fn an_epd_line_keeps_its_en_passant_right() {
    let [line] = &book("4k3/8/8/2pP4/8/8/8/4K3 w - c6").shares.concat()[..] else {
        panic!("it has one line")
    };
    assert!(line.play_out::<Chess>().unwrap().board().is_legal("d5c6".parse().unwrap()));
}

#[test]
fn even_a_tiny_book_gives_each_purpose_its_own_varied_openings() {
    let book = book("1. e4 e5 *\n1. d4 d5 *\n1. c4 c5 *");
    let lines = book.shares.concat();
    let mut owners = HashMap::new();
    for purpose in PURPOSES {
        for index in 0..200 {
            let opening = book.opening::<Chess>(purpose, Some(index), index as u64);
            assert!(lines.iter().any(|line| opening.moves.starts_with(&line.moves)));
            assert_eq!(lines.contains(&opening), index < book.share(purpose).len());
            assert_eq!(owners.insert(opening.play_out::<Chess>().unwrap().key(), purpose), None);
        }
    }
}

#[test]
fn a_line_that_cannot_be_extended_gives_way_to_a_random_opening() {
    let opening =
        book("7k/8/8/8/8/8/8/KR6 w - - 99 80").opening::<Chess>(Purpose::SelfPlay, None, 1);
    assert_eq!(opening, Opening::random::<Chess>(Purpose::SelfPlay, 1));
}

#[test]
fn self_play_starts_from_its_shares_of_chess960_and_without_any_as_it_always_has() {
    let opening = |mix: OpeningMix, seed| mix.opening(GameKind::Chess, &Book::default(), seed);
    assert_eq!(opening(OpeningMix::default(), 1), Opening::random::<Chess>(Purpose::SelfPlay, 1));
    let mix = OpeningMix { random_plies: Some(2), chess960: 0.2, dfrc: 0.5 };
    let mut counts = [0_i32; 3];
    for opening in (0..1000).map(|seed| opening(mix, seed)) {
        let ranks: Vec<_> = opening.start.split([' ', '/']).map(str::to_lowercase).collect();
        counts[if ranks.len() < 8 { 0 } else { 1 + usize::from(ranks[0] != ranks[7]) }] += 1;
        assert!((2..=3).contains(&opening.moves.len()) && opening.play_out::<Chess>().is_ok());
    }
    let is_near = |(count, expected): (&i32, i32)| (count - expected).abs() < 50;
    assert!(counts.iter().zip([300, 200, 500]).all(is_near), "{counts:?}");
}
