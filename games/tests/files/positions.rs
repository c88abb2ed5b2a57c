use pawl_games::chess::{LonePosition, read_fen};
use pawl_games::{Entry, Outcome, Side};

use crate::{entries, read};

const FEN: &str = "4k3/8/8/8/2pP4/8/8/R3K3 b Q d3";

#[test]
fn every_usual_way_to_label_a_position_is_read() {
    let white = Outcome::Win(Side::First);
    let unknown = Outcome::Unknown;
    for (labels, mover_score, outcome) in [
        (" c9 \"1-0\";", None, white),
        (" c9 1/2-1/2", None, Outcome::Draw),
        (" 0 1 [1.0]", None, white),
        (" 0 1; [0-1]", None, Outcome::Win(Side::Second)),
        (" 0 1 [0,5]", None, Outcome::Draw),
        (" 0 1; [0.6]", Some(-162), unknown),
        (" 0 1 | 120 | 1.0", Some(-120), white),
        ("|-7|0.5|remark", Some(7), Outcome::Draw),
        (" 0 1,120,1", Some(-120), white),
        (" 0 1\t1-0", None, white),
        (" bm cxd3; ce 35; id \"a [1]\";", Some(35), unknown),
        (" 0 1", None, unknown),
    ] {
        let expected = LonePosition { board: read_fen(FEN).unwrap(), mover_score, outcome };
        assert_eq!(
            entries(format!("fen,result\n\n# note\r\n{FEN}{labels}\n-----")),
            [Entry::Position(expected)],
            "{labels}"
        );
    }
}

#[test]
fn a_bad_line_is_named_and_costs_no_other() {
    for (line, reason) in [
        (format!("{FEN} [2.0]"), "the result \"2.0\""),
        (format!("{FEN} | 1 |"), "the result \"\""),
        (format!("{FEN} | 1.25 | 1.0"), "not whole centipawns"),
        (format!("{FEN} c9 \"win\";"), "the result \"win\""),
        ("4k3/8/8/8/8/8/4K3 w - - [1.0]".into(), "8 ranks"),
    ] {
        let found = read(format!("{FEN} [1.0]\n{line}\n{FEN} [1.0]\n"));
        let [Ok(_), Err(skipped), Ok(_)] = &found[..] else { panic!("{found:?}") };
        assert!(skipped.line == 2 && skipped.reason.contains(reason), "{skipped}");
    }
}

#[test]
fn a_position_in_check_or_without_a_label_is_not_trained_on() {
    let file = format!("{FEN} [1.0]\n{FEN}\n4k3/8/8/8/8/8/8/K3R3 b [1.0]\n{FEN} | 31999 | 1.0");
    assert_eq!(entries(file).iter().map(Entry::quiet_positions).collect::<Vec<_>>(), [1, 0, 0, 0]);
}

#[test]
fn a_file_whose_results_are_on_another_scale_is_refused() {
    let file = ["1", "0", "-1", "0", "-1"].map(|result| format!("{FEN},{result}\n")).concat();
    let error = pawl_games::files::Reader::new(file.as_bytes()).err().unwrap();
    assert!(error.to_string().contains("the result \"-1\" is not from 0 to 1"), "{error}");
}
