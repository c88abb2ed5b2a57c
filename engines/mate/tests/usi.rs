//! The protocol.

const MATE: &str = "position sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1";

fn talk(input: &str) -> String {
    let mut output = Vec::new();
    pawl_mate::usi::serve(input.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

fn answer(input: &str) -> String {
    talk(input).lines().last().unwrap().into()
}

#[test]
fn go_mate_has_its_three_answers() {
    assert_eq!(answer(&format!("{MATE}\r\ngo mate infinite\r\n")), "checkmate G*5b");
    assert_eq!(answer("position startpos\ngo mate 1000"), "checkmate nomate");
    let hard = "position sfen 4k4/9/9/9/9/9/9/9/9 b B2G2S2N2L9P2rb2g2s2n2l9p 1";
    assert_eq!(
        answer(&format!("setoption name NodesLimit value 50\n{hard}\ngo mate infinite")),
        "checkmate timeout"
    );
    assert_eq!(answer(&format!("{hard}\ngo mate infinite\nstop")), "checkmate timeout");
}

#[test]
fn a_plain_go_analyses_and_names_a_move() {
    let said =
        talk(&format!("setoption name MultiPV value 2\n{MATE}\ngo btime 0 wtime 0 byoyomi 60000"));
    assert!(
        said.contains("multipv 1 depth 1 score mate 1 pv G*5b") && said.contains("multipv 2"),
        "{said}"
    );
    assert!(said.ends_with("bestmove G*5b\n"));
    assert_eq!(answer("position startpos\ngo infinite"), "bestmove resign");
}

#[test]
fn a_checked_side_to_move_defends_only_if_the_option_says_so() {
    let go = "position sfen 4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1\ngo mate 1000";
    assert_eq!(answer(go), "checkmate nomate");
    assert_eq!(
        answer(&format!("setoption name RootIsAndNodeIfChecked value true\n{go}")),
        "checkmate"
    );
}

#[test]
fn every_option_takes_its_default_and_bad_input_is_explained() {
    let declared = talk("usi");
    let options: Vec<_> = declared.lines().filter(|line| line.starts_with("option")).collect();
    assert_eq!(options.len(), 11);
    for words in options.iter().map(|line| line.split(' ').collect::<Vec<_>>()) {
        assert_eq!(talk(&format!("setoption name {} value {}", words[2], words[6])), "");
    }
    assert!(talk("setoption name Threads value 0").contains("from 1 to 512"));
    assert!(talk("position startpos moves 1a1b").contains("1a1b is not a legal move"));
    assert_eq!(answer(&format!("{MATE}\nposition sfen x\ngo mate 1")), "checkmate timeout");
}

#[test]
fn a_line_that_is_too_long_is_passed_over_with_a_notice() {
    let said = talk(&format!("{}\nisready", "x".repeat(200_000)));
    assert_eq!(said, "info string ignored a line of over 65536 bytes\nreadyok\n");
}

#[test]
fn a_stop_without_a_search_does_not_stop_the_next() {
    assert_eq!(answer(&format!("stop\n{MATE}\ngo mate infinite")), "checkmate G*5b");
}
