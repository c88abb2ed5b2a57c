//! Openings, records and the labels that derive from them.

use std::collections::HashMap;

use pawl_games::chess::{Chess, LabelledPosition, read_fen};
use pawl_games::*;

fn code(mv: &str) -> MoveCode {
    Chess::encode(mv.parse().unwrap())
}

/// A game that Black wins, with its first `opening_plies` moves as the opening.
fn black_wins(opening_plies: usize) -> Record {
    let moves = "a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 a3a4 a6a5 f2f3 e7e5 g2g4 d8h4";
    let codes: Vec<_> = moves.split(' ').map(code).collect();
    let (opening, played) = codes.split_at(opening_plies);
    Record {
        policies: Vec::new(),
        players: ["a".into(), "b".into()],
        opening: Opening { start: String::new(), moves: opening.to_vec() },
        plies: played.iter().map(|&mv| Ply { mv, mover_score: Some(7), quiet: true }).collect(),
        conclusion: GameResult { outcome: Outcome::Win(Side::Second), ending: Ending::Checkmate },
    }
}

fn labelled(record: &Record) -> Vec<LabelledPosition> {
    let mut positions = Vec::new();
    Entry::Game(record.clone()).label(&mut positions).unwrap();
    positions
}

fn results(record: &Record) -> Vec<u8> {
    labelled(record).iter().map(|position| position.mover_half_points.unwrap()).collect()
}

#[test]
fn labels_name_the_true_winner_after_any_opening() {
    assert_eq!(results(&black_wins(8)), [0, 2, 0, 2]);
    assert_eq!(results(&black_wins(9)), [2, 0, 2]);

    let mut from_a_book = black_wins(9);
    let start = from_a_book.opening.play_out::<Chess>().unwrap().board().to_string();
    from_a_book.opening = Opening { start, moves: Vec::new() };
    assert_eq!(results(&from_a_book), [2, 0, 2]);
}

#[test]
fn a_labelled_position_gives_its_board_back() {
    let board = read_fen("1q2k2r/8/8/8/8/2N5/1p4B1/4K3 b - - 3 1").unwrap();
    assert_eq!(LabelledPosition::new(&board, None, Some(1)).board(), board);
    assert_eq!(size_of::<LabelledPosition>(), 40);
}

#[test]
fn the_td_lambda_target_fades_from_the_result_into_the_later_scores() {
    let mut record = black_wins(8);
    record.plies.iter_mut().for_each(|ply| ply.mover_score = Some(0));
    record.plies[1].quiet = false;
    let positions = labelled(&record);
    // Level scores are worth a half, and each ply keeps 85% of what lies beyond them.
    let expected = [0.5 - 0.5 * 0.85f32.powi(3), 0.5 - 0.5 * 0.85, 1.0];
    assert_eq!(positions.len(), expected.len());
    for (position, expected) in positions.iter().zip(expected) {
        assert!((position.td_target() - expected).abs() < 1e-4, "{position:?}");
    }
}

#[test]
fn an_adjudication_must_come_exactly_when_the_scores_call_for_it() {
    let adjudication = Adjudication { win_score: 500, ..Adjudication::NONE };
    let mut record = black_wins(6);
    for (ply, score) in record.plies.iter_mut().zip([-600, 600].into_iter().cycle()) {
        ply.mover_score = Some(score);
    }
    assert_eq!(record.verify::<Chess>(&adjudication), Err(RecordError::PlayedOn { ply: 11 }));
    record.plies.truncate(4);
    record.conclusion.ending = Ending::Adjudication;
    assert_eq!(record.verify::<Chess>(&adjudication), Ok(()));
    assert_eq!(record.verify::<Chess>(&Adjudication::NONE), Err(RecordError::WrongConclusion));
}

#[test]
fn false_records_are_refused() {
    let verify = |change: fn(&mut Record)| {
        let mut record = black_wins(8);
        change(&mut record);
        GameKind::Chess.verify(&record, &Adjudication::NONE)
    };
    assert_eq!(verify(|_| ()), Ok(()));
    assert_eq!(verify(|r| r.plies[1].mv = code("e7e4")), Err(RecordError::IllegalMove { ply: 10 }));
    let shuffle = |r: &mut Record| {
        let moves = "g1f3 g8f6 f3g1 f6g8".split(' ').cycle().take(9);
        r.plies = moves.map(|mv| Ply { mv: code(mv), ..r.plies[0] }).collect();
    };
    assert_eq!(verify(shuffle), Err(RecordError::PlayedOn { ply: 17 }));
    assert_eq!(verify(|r| r.conclusion.outcome = Outcome::Draw), Err(RecordError::WrongConclusion));
    assert_eq!(verify(|r| r.plies.truncate(2)), Err(RecordError::WrongConclusion));
}

#[test]
fn purposes_never_share_an_opening() {
    let mut owners = HashMap::new();
    for purpose in [Purpose::SelfPlay, Purpose::Selection, Purpose::Verification, Purpose::Rating] {
        // The same seeds for each purpose: the worst case.
        for seed in 0..300 {
            let opening = Opening::random::<Chess>(purpose, seed);
            assert!(matches!(opening.moves.len(), 8 | 9));
            let game: Chess = opening.play_out().unwrap();
            assert_eq!(owners.insert(game.key(), purpose), None);
        }
    }
}

#[test]
fn one_game_in_twenty_is_held_out() {
    let held_out = (0..4000)
        .map(|seed| Opening::random::<Chess>(Purpose::SelfPlay, seed))
        .filter(|opening| Record { opening: opening.clone(), ..black_wins(12) }.is_holdout())
        .count();
    assert!((160..=240).contains(&held_out), "{held_out} of 4000");
}
