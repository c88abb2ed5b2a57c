//! `pawl-uci` as GUIs speak to it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use pawl_games::janggi::Janggi;
use pawl_games::{Game, Rng};

use crate::stage::Stage;

pub(crate) const ENGINE: &str = env!("CARGO_BIN_EXE_pawl-uci");
const FOOLS_MATE: &str = "position startpos moves f2f3 e7e5 g2g4 d8h4";

struct Gui {
    engine: Child,
    output: BufReader<ChildStdout>,
}

impl Gui {
    fn new(stage: &Stage) -> Self {
        let mut command = stage.command(ENGINE, "");
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(engine.stdout.take().unwrap()), engine }
    }

    /// Says `commands`, and gives what the engine says up to a line that starts with `last`.
    fn ask(&mut self, commands: impl AsRef<[u8]>, last: &str) -> String {
        let input = self.engine.stdin.as_mut().unwrap();
        input.write_all(&[commands.as_ref(), b"\n"].concat()).unwrap();
        let mut said = String::new();
        while !said.lines().last().is_some_and(|line| line.starts_with(last)) {
            assert!(self.output.read_line(&mut said).unwrap() > 0, "it ended after: {said}");
        }
        said
    }

    fn best_move(&mut self, commands: &str) -> String {
        let said = self.ask(commands, "bestmove");
        said.lines().last().unwrap().split(' ').nth(1).unwrap().to_owned()
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        self.engine.kill().ok();
        self.engine.wait().ok();
    }
}

#[test]
fn a_bots_usual_options_are_declared_and_a_missing_tablebase_folder_is_a_notice() {
    let stage = Stage::new();
    let mut gui = Gui::new(&stage);
    let declared = gui.ask("uci", "uciok");
    let options =
        [("Move Overhead", "100"), ("Threads", "4"), ("Hash", "64"), ("UCI_ShowWDL", "true")];
    for (name, value) in options {
        assert!(declared.contains(&format!("option name {name} type")), "{name}");
        assert_eq!(
            gui.ask(format!("setoption name {name} value {value}\nisready"), "readyok"),
            "readyok\n"
        );
    }
    let notice = gui.ask("setoption name syzygypath value ./syzygy/\nisready", "readyok");
    assert!(notice.starts_with("info string there are no Syzygy tables"), "{notice}");
    assert!(gui.ask("go wtime 500 btime 500 movestogo 5", "bestmove").contains(" wdl "));
}

/// Syzygy's format can give all of a table one value, which is all that these need.
#[test]
fn the_search_believes_a_syzygy_table() {
    const WHITE_KING_AND_ROOK_AND_BLACK_KING: [u8; 3] = [0x66, 0x44, 0xee];
    const ONE_VALUE: u8 = 0x80;
    let score = |white_to_move: u8, black_to_move: u8| {
        let stage = Stage::new();
        let mut table = vec![0x71, 0xe8, 0x23, 0x5d, 1, 0];
        table.extend(WHITE_KING_AND_ROOK_AND_BLACK_KING);
        table.extend([0, ONE_VALUE, white_to_move, ONE_VALUE, black_to_move]);
        table.resize(80, 0);
        std::fs::write(stage.path("KRvK.rtbw"), table).unwrap();
        let rook_takes_knight = "position fen 8/8/4k3/8/8/8/n7/R3K3 w - - 0 1";
        let commands = format!(
            "setoption name SyzygyPath value .\n{rook_takes_knight}\ngo depth 3 searchmoves a1a2"
        );
        let said = Gui::new(&stage).ask(commands, "bestmove");
        let last = said.rsplit(" cp ").next().unwrap();
        last.split(' ').next().unwrap().parse::<i32>().expect(&said)
    };
    let [loss, draw, win] = [0, 2, 4];
    assert!(score(win, loss) > 10_000);
    assert_eq!(score(draw, draw), 0);
}

#[test]
fn pondering_gives_exactly_one_bestmove_and_only_when_it_may() {
    let stage = Stage::new();
    let mut gui = Gui::new(&stage);
    let said = gui.ask(format!("{FOOLS_MATE}\ngo ponder"), "info depth 0 score mate 0");
    assert!(!(said + &gui.ask("isready", "readyok")).contains("bestmove"));
    assert_eq!(gui.ask("stop\nstop\nisready", "readyok"), "bestmove 0000\nreadyok\n");

    gui.ask("position startpos\ngo ponder wtime 1 btime 1", "info depth 9");
    assert_ne!(gui.best_move("ponderhit"), "0000");
    gui.ask("go infinite depth 1", "info depth 1");
    assert_eq!(gui.ask("isready", "readyok"), "readyok\n");
    assert_ne!(gui.best_move("stop"), "0000");
}

#[test]
fn castling_is_read_either_way_and_written_as_the_gui_asks() {
    let stage = Stage::new();
    let mut gui = Gui::new(&stage);
    let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1";
    assert_eq!(gui.best_move(&format!("{position}\ngo depth 3 searchmoves e1h1")), "e1g1");
    let chess960 = "setoption name UCI_Chess960 value true";
    assert_eq!(gui.best_move(&format!("{chess960}\ngo searchmoves e1g1 depth 3")), "e1h1");
}

#[test]
fn a_bad_position_is_named_and_gets_no_move_from_the_last_one() {
    let stage = Stage::new();
    let mut gui = Gui::new(&stage);
    let said = gui.ask("position startpos moves e2e4 e2e4\ngo depth 1", "bestmove");
    assert!(said.contains("\"e2e4\" is not a legal move") && said.ends_with("bestmove 0000\n"));
}

#[test]
fn a_search_for_a_mate_that_is_not_there_ends() {
    let stage = Stage::new();
    assert_ne!(Gui::new(&stage).best_move("go mate 1"), "0000");
}

#[test]
fn a_script_gets_all_its_searches_in_order() {
    let stage = Stage::new();
    let script = "\u{feff}position fen 7k/8/6K1/8/8/8/8/R7 w - - 99 80\r\ngo mate 1\r\n\
                  position startpos\r\ngo nodes 500 searchmoves h2h4\r\ngo infinite";
    std::fs::write(stage.path("script"), script).unwrap();
    let input = std::fs::File::open(stage.path("script")).unwrap();
    let said = String::from_utf8(stage.command(ENGINE, "").stdin(input).output().unwrap().stdout);
    let said = said.unwrap();
    let moves: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("bestmove ")).collect();
    assert!(moves.len() == 3 && moves[0] == "a1a8" && moves[1].starts_with("h2h4"), "{said}");
}

#[test]
fn it_says_which_net_plays_and_takes_up_a_new_champion_at_a_new_game() {
    let stage = Stage::new();
    let elsewhere = Stage::new();
    let mut gui = Gui::new(&elsewhere);
    assert!(gui.ask("go depth 1", "bestmove").contains("playing with builtin-large"));

    let mut coordinator = stage.start("coordinator --preset quick --seed 1");
    coordinator.wait_for_word("Listening");
    let option = format!("setoption name DataDir value {}", stage.path("data").display());
    assert!(gui.ask(option + "\nisready", "readyok").contains("now playing with gen:0"));
    let _worker = stage.start("worker --threads 1");
    let _trainer = stage.start("trainer --threads 1");
    stage.status_when(&mut coordinator, |status| status["champion"]["generation"] != 0);
    assert!(gui.ask("go depth 1", "bestmove").contains("playing with gen:0"));
    let said = gui.ask("ucinewgame\ngo depth 1", "bestmove");
    assert!(said.contains("playing with gen:") && !said.contains("gen:0"), "{said}");

    let said = gui.ask("setoption name EvalFile value no  such.net\nisready", "readyok");
    assert!(said.contains("no  such.net") && said.contains("keeping gen:"), "{said}");
    let said = gui.ask("setoption name DataDir value elsewhere\nisready", "readyok");
    assert!(said.contains("now playing with builtin-large"), "{said}");
}

#[test]
fn no_line_of_input_crashes_it() {
    let words = "go go go stop stop position position startpos fen moves moves e2e4 e7e5 e1g1 a7a8k \
        7k/8/6K1/8/8/8/8/R7 8/8/8/8/8/8/8/8 w b - KQkq é 0000 ponder ponderhit infinite depth nodes \
        mate movetime wtime btime winc binc movestogo searchmoves 0 1 -5 1e400 nan 99999999999999999999 \
        setoption name value MultiPV UCI_Chess960 true EvalFile SyzygyPath \0 ucinewgame";
    let words: Vec<&str> = words.split(' ').collect();
    let mut rng = Rng::new(1);
    let stage = Stage::new();
    let mut gui = Gui::new(&stage);
    for _ in 0..500 {
        let line: Vec<_> = (0..rng.below(9)).flat_map(|_| rng.choose(&words)).collect();
        let first =
            rng.choose(&["go", "position", "position startpos moves", "setoption name", ""]);
        gui.ask(format!("{} {}\nstop\nisready", first.unwrap(), line.join(" ")), "readyok");
    }
    gui.ask([b"\xff\xfe\n", &[b'x'; 3 << 20][..], b"\nisready"].concat(), "readyok");
    assert_eq!(gui.best_move("position fen 7k/8/6K1/8/8/8/8/R7 w\ngo depth 4"), "a1a8");
}

const JANGGI: &str = "setoption name UCI_Variant value janggi";

#[test]
fn the_variant_janggi_is_declared_and_played_until_chess_is_chosen_again() {
    let stage = Stage::new();
    let mut gui = Gui::new(&stage);
    let declared = gui.ask("uci", "uciok");
    assert!(declared.contains("UCI_Variant type combo default chess var chess var janggi"));
    let said = gui.ask(format!("{JANGGI}\nisready"), "readyok");
    assert!(said.contains("info string variant janggi files 9 ranks 10"), "{said}");

    // Han is ahead by its handicap, so it wins by answering a pass with a pass.
    assert_eq!(gui.best_move("position startpos moves e2e2\ngo nodes 100"), "e9e9");
    let said =
        gui.ask("setoption name MultiPV value 2\nposition startpos\ngo nodes 200", "bestmove");
    assert!(said.contains("multipv 2 score cp") && said.contains(" nodes 200 "), "{said}");
    for limit in ["depth 3", "movetime 20", "wtime 1 btime 1", "infinite\nstop"] {
        let best = gui.best_move(&format!("position startpos moves a4b4\ngo {limit}"));
        let game = Janggi::default();
        let game = game.after(game.read_move("a4b4").unwrap());
        assert!(game.read_move(&best).is_some(), "{best} for {limit}");
    }
    assert_eq!(gui.best_move("position startpos moves e2e4\ngo nodes 10"), "0000");
    assert_eq!(gui.best_move("position startpos moves e2e2 e9e9\ngo nodes 10"), "0000");

    let chess = "setoption name UCI_Variant value chess\nposition startpos moves f2f3 e7e5 g2g4";
    assert_eq!(gui.best_move(&format!("{chess}\ngo depth 3")), "d8h4");
}

#[test]
fn a_net_for_janggi_may_be_set_before_or_after_the_variant() {
    let stage = Stage::new();
    stage.stdout("export net --net builtin-janggi --output mine.net");
    let net = "setoption name EvalFile value mine.net";
    for options in [format!("{net}\n{JANGGI}"), format!("{JANGGI}\n{net}")] {
        let said = Gui::new(&stage).ask(format!("{options}\nucinewgame\ngo nodes 1"), "bestmove");
        assert!(said.contains("info string playing with mine.net (mcts"), "{said}");
    }
}
