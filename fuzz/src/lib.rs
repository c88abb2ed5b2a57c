//! Fuzz targets for the parsers of files and protocols. No input may make one panic, and what a
//! parser accepts must read back the same once it is written. `fuzz/run` runs them under
//! libFuzzer, and the tests run them briefly.
//!
//! The targets know only the public interfaces of the crates that they test.

use pawl_alphabeta::uci::{NetChoice, serve};
use pawl_alphabeta::{Engine, Limits, Net, Simd, nnue};
use pawl_games::chess::{Chess, read_fen, write_fen};
use pawl_games::files::{
    AnnotatedGames, BinpackWriter, PgnHeader, Reader, TrainingEntry, read_marlin, write_bullet,
    write_csv_row, write_epd, write_gib, write_marlin, write_pgn, write_plain, write_position,
    write_viri,
};
use pawl_games::janggi::Janggi;
use pawl_games::shogi::Shogi;
use pawl_games::shogi::files::{read_problems, write_kif};
use pawl_games::{Entry, Game, GameKind, Opening, Ply};
use pawl_mate::{Options, Problem, ShogiProblem, ShogiRules, Verdict, solve};
use pawl_mcts::net::{Head, Network, Shape, Trunk};
use pawl_mcts::{Budget, Search};
use pawl_proto::JoinString;

/// It panics if it finds a fault.
pub type Target = fn(&[u8]);

/// Each has a folder of its name in `fuzz/seeds`. The reader of files tells its formats apart by
/// itself, so its targets differ only in their seeds.
pub const TARGETS: [(&str, Target); 18] = [
    ("fen", fen),
    ("pgn", file),
    ("annotated", annotated),
    ("positions", file),
    ("binary", file),
    ("binpack", file),
    ("plain", file),
    ("marlin", file),
    ("polyglot", file),
    ("uci", uci),
    ("net", net),
    ("join", join),
    ("sfen", sfen),
    ("kif", kif),
    ("usi", usi),
    ("gib", gib),
    ("janggi-fen", janggi_fen),
    ("janggi-net", janggi_net),
];

fn fen(input: &[u8]) {
    let Ok(board) = read_fen(&String::from_utf8_lossy(input)) else { return };
    assert_eq!(read_fen(&write_fen(&board)).as_ref(), Ok(&board));
    let game = Chess::from(board);
    let result = Engine::new(&Net::classical(), 1 << 10, Simd::best())
        .search(&game, &Limits::nodes(20, 200));
    assert_eq!(result.is_some(), !game.legal_moves().is_empty());
    assert!(result.is_none_or(|result| game.board().is_legal(result.best_move())));
}

fn file(input: &[u8]) {
    // A few packed bytes can hold more entries than there is time for.
    for entry in Reader::of_game(input, GameKind::Chess).into_iter().flatten().take(1000).flatten()
    {
        let mut labelled = Vec::new();
        entry.label(&mut labelled).expect("a game that was read is legal");
        assert_eq!(labelled.len(), entry.quiet_positions());
        assert!(labelled.iter().all(|position| position.board().checkers().is_empty()));
        match &entry {
            Entry::Game(game) => {
                let pgn = write_pgn(game, &PgnHeader::default()).expect("it is legal");
                assert_eq!(
                    Opening::from(only(pgn.as_bytes())),
                    Opening::from(entry.clone()),
                    "{pgn}"
                );
                let chain = TrainingEntry::of_game(game).expect("it is legal").unwrap_or_default();
                let mut binpack = BinpackWriter::default();
                let packed = [binpack.add(&chain).unwrap_or_default(), binpack.finish()].concat();
                let text: String = chain.iter().map(write_plain).collect();
                let start = game.opening.play_out::<Chess>().expect("it is legal");
                // A binpack has 14 bits for the ply.
                if !chain.is_empty() && start.board().fullmove_number() < 1 << 11 {
                    assert_eq!(
                        moves_and_scores(only(&packed)),
                        moves_and_scores(only(text.as_bytes()))
                    );
                }
                if let Some(bytes) = write_viri(game).expect("it is legal") {
                    assert!(
                        matches!(only(&bytes), Entry::Game(back) if back.plies.len() == game.plies.len())
                    );
                }
            }
            Entry::Position(position) => {
                for line in [write_position, write_csv_row, write_epd].map(|write| write(position))
                {
                    line.inspect(|line| assert_eq!(only(line.as_bytes()), entry));
                }
                write_marlin(position)
                    .inspect(|bytes| assert_eq!(read_marlin(bytes).as_ref(), Ok(position)));
                write_bullet(position)
                    .inspect(|bytes| assert_eq!(only(bytes).quiet_positions(), labelled.len()));
            }
        }
    }
}

fn annotated(input: &[u8]) {
    for game in AnnotatedGames::new(&String::from_utf8_lossy(input), 1000).flatten() {
        for (index, played) in game.moves.iter().enumerate() {
            assert!(played.board.is_legal(played.mv));
            assert!(played.parent.is_none_or(|parent| parent < index));
        }
    }
}

fn moves_and_scores(entry: Entry) -> Vec<Ply> {
    if let Entry::Game(game) = entry { game.plies } else { Vec::new() }
}

fn gib(input: &[u8]) {
    for entry in Reader::of_game(input, GameKind::Janggi).into_iter().flatten().take(100).flatten()
    {
        let Entry::Game(game) = entry else { panic!("a record is a game") };
        let Entry::Game(back) = only(&write_gib(&game, "").expect("it is legal")) else {
            panic!("a record is a game")
        };
        assert_eq!(back.plies, game.plies);
        assert_eq!(back.conclusion.outcome, game.conclusion.outcome);
    }
}

/// The one entry of a file that Pawl wrote.
fn only(file: &[u8]) -> Entry {
    let entries: Result<Vec<_>, _> = Reader::new(file).expect("Pawl wrote it").collect();
    let [entry] = entries.expect("Pawl wrote it").try_into().expect("it has one entry");
    entry
}

fn janggi_fen(input: &[u8]) {
    let Ok(game) = Janggi::from_notation(&String::from_utf8_lossy(input)) else { return };
    assert_eq!(Janggi::from_notation(&game.fen()).map(|back| back.key()).ok(), Some(game.key()));
    for mv in game.legal_moves() {
        assert_eq!(game.decode(Janggi::encode(mv)), Some(mv));
        game.after(mv).conclusion();
    }
}

fn janggi_net(input: &[u8]) {
    // A net is too long to be found by chance, so the input is laid over the start of one.
    let shape = Shape::new(Trunk::Plain, Head::Squares, 1, 16).expect("it is the smallest");
    let mut file = Network::random(shape, 1).to_bytes();
    file.splice(..input.len().min(file.len()), input.iter().copied());
    for net in [input, &file].into_iter().filter_map(|bytes| Network::from_bytes(bytes).ok()) {
        assert_eq!(Network::from_bytes(&net.to_bytes()).ok().as_ref(), Some(&net));
        let mut search = Search::new(net.inference(Simd::best()));
        assert!(search.run(&Janggi::default(), Budget::Simulations(1), None).is_some());
    }
}

fn kif(input: &[u8]) {
    let problems = ["kif", "csa"].into_iter().filter_map(|kind| read_problems(kind, input));
    for shogi in problems.flatten().filter_map(|(_, shogi)| shogi.ok()) {
        let back = read_problems("kif", &write_kif(&shogi, &[], &[], false)).unwrap();
        assert_eq!(back[0].1.as_ref().map(Shogi::sfen), Ok(shogi.sfen()));
    }
}

fn sfen(input: &[u8]) {
    let Ok(shogi) = Shogi::from_usi(&String::from_utf8_lossy(input)) else { return };
    assert_eq!(Shogi::from_sfen(&shogi.sfen()).map(|back| back.sfen()), Ok(shogi.sfen()));
    let mut options = Options::default();
    options.nodes = Some(200);
    let problem = ShogiProblem::new(shogi, ShogiRules::default());
    if let Verdict::Mate(mate) = solve(&problem, &options, &|| false, &mut |_| {}).verdict {
        assert!(mate.line.iter().fold(problem, |problem, &mv| problem.after(mv)).is_mated());
    }
}

fn usi(input: &[u8]) {
    // These ask for files and threads, and a second `go` waits for the first, as they should.
    let text = pawl_games::text::decode(input).to_lowercase();
    if !text.contains("debuglog") && !text.contains("threads") && text.matches("go").count() < 2 {
        pawl_mate::usi::serve(&[input, b"\nquit\n"].concat()[..], std::io::sink())
            .expect("memory reads");
    }
}

fn uci(input: &[u8]) {
    // These options ask for memory, threads and folders, as they should.
    let text = String::from_utf8_lossy(input).to_lowercase();
    if !["hash", "threads", "syzygy"].iter().any(|option| text.contains(option)) {
        let choice = NetChoice { data_dir: String::new(), eval_file: String::new() };
        let load = |_: &NetChoice| Ok((Net::classical(), String::new()));
        serve(&[input, b"\nquit\n"].concat()[..], std::io::sink(), choice, &load)
            .expect("its net loads");
    }
}

fn net(input: &[u8]) {
    // An NNUE is too long to be found by chance, so the input is also repeated to the length of one.
    let values = nnue::Network::value_count(32).expect("it is the least width");
    let narrowest: Vec<u8> = input.iter().copied().cycle().take(2 * values).collect();
    for net in [input, &narrowest].into_iter().filter_map(|bytes| Net::from_any_format(bytes).ok())
    {
        net.evaluation(Simd::best())(Chess::default().board());
        let text = if let Net::Texel(weights) = &net {
            Some(weights.to_toml().into_bytes())
        } else {
            None
        };
        for bytes in [Some(net.to_bytes()), net.to_bullet(), text].into_iter().flatten() {
            assert_eq!(Net::from_any_format(&bytes).as_ref(), Ok(&net));
        }
    }
}

fn join(input: &[u8]) {
    if let Ok(join) = String::from_utf8_lossy(input).parse::<JoinString>() {
        assert!(join.to_string().parse::<JoinString>().is_ok_and(|back| back == join));
    }
}
