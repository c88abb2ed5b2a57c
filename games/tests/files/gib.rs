//! Janggi's records.

use encoding_rs::EUC_KR;
use pawl_games::files::{Reader, write_gib};
use pawl_games::janggi::Janggi;
use pawl_games::{Entry, Game, GameKind, Opening, Outcome, Ply, Record, Rng, Side};

const RECORD: &str = r#"[대회명 "연습"]
[초대국자 "Cho"]
[한대국자 "Han"]
[초차림 "마상상마"]
[한차림 "상마상마"]
[대국결과 "한 완승"]

1. 79졸78 2. 41병42 3. 02마83 {a comment} 4. 한수쉼
"#;

fn read(file: &[u8]) -> Vec<Result<Record, String>> {
    let game = |entry| match entry {
        Entry::Game(record) => record,
        Entry::Position(_) => panic!("a record is a game"),
    };
    let entries = Reader::of_game(file, GameKind::Janggi).unwrap();
    entries.map(|entry| entry.map(game).map_err(|why| why.to_string())).collect()
}

fn only(file: &[u8]) -> Record {
    let [record] = read(file).try_into().unwrap();
    record.unwrap()
}

fn end(record: &Record) -> String {
    record.replay(|_: &Janggi, _, _| {}).unwrap().fen()
}

#[test]
fn a_record_gives_its_players_set_ups_moves_and_result() {
    let record = only(RECORD.as_bytes());
    assert_eq!(record.players, ["Cho", "Han"]);
    assert_eq!(record.conclusion.outcome, Outcome::Win(Side::Second));
    let placed = "rbna1abnr/4k4/1c5c1/1pp1p1p1p/9/9/P1P1P1PP1/1CN4C1/4K4/R1BA1ABNR w";
    assert!(end(&record).starts_with(placed), "{}", end(&record));
}

#[test]
fn cp949_with_stray_bytes_and_any_line_ends_reads_like_a_clean_file() {
    let mut file = EUC_KR.encode(&RECORD.replace('\n', "\r\n")).0.into_owned();
    let line_end = file.iter().position(|&byte| byte == b'\r').unwrap();
    file.insert(line_end, 0xFF);
    file.extend([0x1A, 0xFF]);
    assert_eq!(only(&file), only(RECORD.as_bytes()));
}

#[test]
fn a_broken_record_is_named_and_its_neighbours_are_read() {
    let broken = RECORD.replace("02마83", "02마84");
    let [first, second, third] =
        read([RECORD, &broken, RECORD].join("\n").as_bytes()).try_into().unwrap();
    assert!(first.is_ok() && first == third);
    assert!(second.as_ref().unwrap_err().contains("02마84"), "{second:?}");
}

#[test]
fn a_record_that_ignores_bikjang_is_still_read() {
    let file =
        "[판 \"3장/////차////4將 초\"]\n[대국결과 \"초 승\"]\n\n1. 04장05 2. 한수쉼 3. 51차52\n";
    assert!(end(&only(file.as_bytes())).starts_with("4k4/9/9/9/1R7/9/9/9/9/4K4 b"));
}

#[test]
fn random_games_read_back_as_they_were_written() {
    let mut rng = Rng::new(1);
    for _ in 0..30 {
        let opening = Opening { start: Janggi::random_start(&mut rng), moves: Vec::new() };
        let mut game: Janggi = opening.start_game().unwrap();
        let mut record = Record { opening, plies: Vec::new(), ..only(RECORD.as_bytes()) };
        while record.plies.len() < 120 && game.conclusion().is_none() {
            let moves = game.legal_moves();
            let mv = moves[rng.below(moves.len())];
            record.plies.push(Ply { mv: Janggi::encode(mv), mover_score: None, quiet: true });
            game.play(mv);
        }
        let back = only(&write_gib(&record, "a \"test\"").unwrap());
        assert_eq!(end(&back), game.fen());
        assert_eq!(back.conclusion.outcome, record.conclusion.outcome);
    }
}
