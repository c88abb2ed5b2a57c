use bulletformat::{BulletFormat, ChessBoard};
use cozy_chess::Board;
use pawl_games::chess::{Chess, LonePosition, is_chess960, write_fen};
use pawl_games::files::{
    BinpackWriter, PgnHeader, TrainingEntry, write_bullet, write_pgn, write_plain, write_position,
    write_viri,
};
use pawl_games::{Ending, Entry, Game, GameResult, Opening, Outcome, Ply, Record, Rng, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{entries, game, read};

/// A game of random moves. Half of the seeds give Chess960.
fn random_game(seed: u64) -> Record {
    let mut rng = Rng::new(seed);
    let board = Board::chess960_startpos(rng.below(960) as u32);
    let mut opening = Opening::default();
    if rng.below(2) == 0 && board != Board::default() {
        opening.start = write_fen(&board);
    }
    let mut game: Chess = opening.start_game().unwrap();
    let mut plies = Vec::new();
    let given = rng.below(4);
    let length = 4 + rng.below(200);
    while plies.len() < length && game.conclusion().is_none() {
        let mv = rng.choose(&game.legal_moves()).unwrap();
        let mates =
            [31_999 - 2 * (1 + rng.below(9) as i16), 2 * (1 + rng.below(9) as i16) - 32_000];
        let score =
            if rng.below(10) == 0 { mates[rng.below(2)] } else { rng.below(4001) as i16 - 2000 };
        let quiet = game.is_quiet(mv) && !Ply::is_mate(score);
        game.play(mv);
        let is_mate = game.conclusion().is_some_and(|end| end.ending == Ending::Checkmate);
        plies.push(Ply {
            mv: Chess::encode(mv),
            mover_score: Some(score),
            quiet: quiet && !is_mate,
        });
    }
    opening.moves = plies.drain(..given).map(|ply| ply.mv).collect();
    let declared = GameResult {
        outcome: [Outcome::Win(Side::Second), Outcome::Draw, Outcome::Win(Side::First)]
            [rng.below(3)],
        ending: Ending::Declared,
    };
    Record {
        policies: Vec::new(),
        players: ["a \"b\" \\".into(), "ç]".into()],
        opening,
        plies,
        conclusion: game.conclusion().unwrap_or(declared),
    }
}

fn positions(seed: u64) -> Vec<LonePosition> {
    Entry::Game(random_game(seed)).lone_positions().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn pgn_gives_the_record_back(seed: u64) {
        let record = random_game(seed);
        prop_assert_eq!(game(write_pgn(&record, &PgnHeader::default()).unwrap()), record);
    }

    #[test]
    fn viriformat_gives_the_game_back_and_its_own_library_agrees(seed: u64) {
        let record = random_game(seed);
        let bytes = write_viri(&record).unwrap().unwrap();
        let back = game(&bytes);
        prop_assert_eq!(&back.plies, &record.plies);
        prop_assert_eq!(back.conclusion.outcome, record.conclusion.outcome);

        let mut expected = Vec::new();
        let mut seen = Vec::new();
        let pieces = |fen: String| fen.split(' ').take(2).collect::<String>();
        let end = record.replay(|game: &Chess, _, ply| {
            let score = pawl_games::chess::for_white(ply.mover_score.unwrap(), game.board().side_to_move());
            expected.push((pieces(game.board().to_string()), i32::from(score)));
        });
        let theirs = viriformat::dataformat::Game::deserialise_from(&mut &bytes[..], Vec::new()).unwrap();
        // Its board asserts that castling is the usual kind, unless the whole process is set to Chess960.
        if end.is_ok() && !is_chess960(record.opening.start_game::<Chess>().unwrap().board()) {
            theirs.visit_positions(|board, score| seen.push((pieces(board.to_string()), score)));
            prop_assert_eq!(seen, expected);
        }
    }

    #[test]
    fn text_gives_the_positions_back(seed: u64) {
        let positions = positions(seed);
        let file: String = positions.iter().filter_map(write_position).collect();
        prop_assert_eq!(entries(file), positions.into_iter().map(Entry::Position).collect::<Vec<_>>());
    }

    #[test]
    fn bulletformat_is_what_its_own_library_writes_and_reads_back(seed: u64) {
        for position in positions(seed) {
            let bytes = write_bullet(&position).unwrap();
            let theirs: [ChessBoard; 1] = [write_position(&position).unwrap().parse().unwrap()];
            prop_assert_eq!(&bytes[..], ChessBoard::as_bytes_slice(&theirs));
            let [Entry::Position(back)] = &entries(bytes)[..] else { panic!("it is not one position") };
            prop_assert_eq!(write_bullet(back), Some(bytes));
        }
    }
}

#[test]
fn a_damaged_binary_record_is_named_by_its_number() {
    let mut bullet: Vec<u8> =
        positions(1).iter().take(4).filter_map(write_bullet).flatten().collect();
    bullet[26] = 9;
    bullet.pop();
    let mut viri = write_viri(&random_game(1)).unwrap().unwrap().repeat(4);
    let second_game = viri.len() / 4;
    viri[second_game + 33] = 0xff;
    viri.pop();
    for (file, expected) in [(bullet, [1, 4]), (viri, [2, 4])] {
        let found = read(file);
        let lines: Vec<_> = found
            .iter()
            .filter_map(|entry| entry.as_ref().err())
            .map(|skipped| skipped.line)
            .collect();
        assert_eq!(found.len(), 4);
        assert_eq!(lines, expected);
    }
}

#[test]
fn games_come_back_from_stockfishs_formats_with_their_moves_scores_and_results() {
    let games = (0..200).map(random_game).filter(|game| !game.plies.is_empty());
    let games: Vec<_> =
        games.filter_map(|it| Some((TrainingEntry::of_game(&it).unwrap()?, it))).collect();
    let mut writer = BinpackWriter::default();
    games.iter().for_each(|(chain, _)| assert_eq!(writer.add(chain), None));
    let plain: String = games.iter().flat_map(|(chain, _)| chain).map(write_plain).collect();
    assert!(games.len() > 80);
    for found in [entries(writer.finish()), entries(plain)] {
        assert_eq!(found.len(), games.len());
        for (found, (chain, game)) in found.into_iter().zip(&games).filter(|(_, it)| it.0.len() > 1)
        {
            let Entry::Game(found) = found else { panic!("{chain:?} is no game") };
            assert_eq!(found.plies, game.plies);
            assert_eq!(found.conclusion.outcome, game.conclusion.outcome);
        }
    }
}
