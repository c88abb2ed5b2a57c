//! Binary formats, against bytes that are laid out by hand from their descriptions.

use pawl_games::chess::{LonePosition, read_fen};
use pawl_games::files::{BinpackWriter, Format, Reader, TrainingEntry, write_marlin, write_plain};
use pawl_games::{Entry, Opening, Outcome, Side};

use crate::{entries, game, read, read_with};

/// The kings on e1 and e8, and a white pawn on a2. White plays a2a4 with a score of 1, and wins.
const STEM: [u8; 32] = [
    0x10, 0, 0, 0, 0, 0, 0x01, 0x10, 0x0a, 0x0b, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x08,
    0x60, 0, 2, 0x80, 0, 0, 0,
];
/// One more ply: Black's only piece makes the second of its five moves, with a score of -3.
const MOVETEXT: [u8; 3] = [0, 1, 0b0010_0011];
const PLAIN: &str = "fen 4k3/8/8/8/8/8/P7/4K3 w - - 0 1\nmove a2a4\nscore 1\nply 0\nresult 1\ne\n\
    fen 4k3/8/8/8/P7/8/8/4K3 b - - 0 1\nmove e8e7\nscore -3\nply 1\nresult -1\ne\n";
const PGN: &str = "[FEN \"4k3/8/8/8/8/8/P7/4K3 w - - 0 1\"]\n1. a4 {+0.01/1} Ke7 {-0.03/1} 1-0";

fn binpack() -> Vec<u8> {
    [&b"BINP\x23\0\0\0"[..], &STEM, &MOVETEXT].concat()
}

#[test]
fn stockfishs_formats_are_read_and_written_as_they_are_described() {
    let expected = game(PGN);
    assert_eq!(game(binpack()), expected);
    assert_eq!(game(PLAIN), expected);
    let chain = TrainingEntry::of_game(&expected).unwrap().unwrap();
    let mut writer = BinpackWriter::default();
    assert_eq!(writer.add(&chain), None);
    assert_eq!(writer.finish(), binpack());
    assert_eq!(chain.iter().map(write_plain).collect::<String>(), PLAIN);
}

#[test]
fn their_scores_are_rescaled_on_request_and_a_skipped_position_is_not_trained_on() {
    let (found, _) =
        read_with(PLAIN.replace("score 1\n", "score 416\n"), |it| it.pawn = Some(208.0)).unwrap();
    assert!(matches!(&found[..], [Entry::Game(game)] if game.plies[0].mover_score == Some(200)));
    assert_eq!(game(PLAIN.replace("score 1\n", "score 32002\n")).quiet_positions(), 1);
}

#[test]
fn a_damaged_entry_is_reported_and_costs_no_more_than_its_block() {
    let mut damaged = binpack();
    *damaged.last_mut().unwrap() = 0xff;
    let found = read([damaged, binpack()].concat());
    assert!(
        matches!(&found[..], [Ok(Entry::Position(_)), Err(_), Ok(Entry::Game(_))]),
        "{found:?}"
    );
    for length in 5..binpack().len() {
        assert!(read(&binpack()[..length]).iter().any(Result::is_err), "{length}");
    }
    let found = read(PLAIN.replacen("result 1", "result 2", 1));
    assert!(matches!(&found[..], [Err(skipped), Ok(_)] if skipped.line == 1), "{found:?}");
}

#[test]
fn marlinformat_is_told_from_viriformat_and_has_whites_labels() {
    let board = read_fen("r3k3/8/8/8/8/8/8/4K3 b q - 3 9").unwrap();
    let position =
        LonePosition { board, mover_score: Some(300), outcome: Outcome::Win(Side::Second) };
    let mut record = [0; 32];
    record[..8].copy_from_slice(&(1_u64 << 4 | 1 << 56 | 1 << 60).to_le_bytes());
    record[8..10].copy_from_slice(&[0xe5, 0x0d]);
    record[24..].copy_from_slice(&[128 + 64, 3, 9, 0, 0xd4, 0xfe, 0, 0]);
    assert_eq!(write_marlin(&position), Some(record));
    for count in [1, 2, 100] {
        assert_eq!(entries(record.repeat(count)), vec![Entry::Position(position.clone()); count]);
    }
    assert_eq!(Reader::new(&[&record[..], &[0; 4]].concat()[..]).unwrap().format(), Format::Viri);
}

#[test]
fn a_polyglot_book_gives_each_line_to_its_end() {
    // The keys are the test values in the format's description.
    let start = 0x463b_9618_1691_fc9c_u64;
    let after_e4 = 0x823c_9b50_fd11_4196;
    let after_e4_d5 = 0x0756_b944_61c5_0fb0;
    let after_e4_d5_e5 = 0x662f_afb9_65db_29d4;
    let with_en_passant = 0x22a4_8b5a_8e47_ff78;
    let mut moves = [
        (start, "e2e4", 1),
        (start, "d2d4", 1),
        (start, "a2a3", 0),
        (after_e4, "d7d5", 1),
        (after_e4_d5, "e4e5", 1),
        (after_e4_d5_e5, "f7f5", 1),
        (with_en_passant, "e5f6", 1),
    ];
    moves.sort();
    let entry = |(key, mv, weight): (u64, &str, u16)| {
        let cozy_chess::Move { from, to, .. } = mv.parse().unwrap();
        let code = (from as u16) << 6 | to as u16;
        [&key.to_be_bytes()[..], &code.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
    };
    let lines = |found: Vec<Entry>| found.into_iter().map(Opening::from).collect::<Vec<_>>();
    let expected = entries("1. e4 d5 2. e5 f5 3. exf6 *\n[Event \"?\"]\n1. d4 *");
    assert_eq!(lines(entries(moves.map(entry).concat())), lines(expected));
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    let mut sfen = [0x5a; 40];
    sfen[34..].copy_from_slice(&[1, 2, 30, 0, 0xff, 0]);
    for (file, name) in [
        (&b"7z\xbc\xaf\x27\x1c\0\x04"[..], "7-Zip"),
        (b"PAR1\x15\0", "Parquet"),
        (b"{\"fen\": \"4k3/8/8/8/8/8/P7/4K3 w - -\", \"cp\": 5}\n", "JSON"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (&sfen.repeat(3), "Stockfish's .bin"),
        (&[&[6, 0, 0, 0][..], &[0; 8352]].concat().repeat(2), "Leela"),
    ] {
        let refusal = read_with(file, |_| ()).unwrap_err();
        assert!(refusal.contains(name), "{refusal}");
    }
}
