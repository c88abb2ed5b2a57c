use pawl_games::chess::{LonePosition, read_fen};
use pawl_games::files::{Column, Perspective};
use pawl_games::{Entry, Outcome, Side};

use crate::{entries, read, read_with};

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
        ("\t35\t1.0", Some(-35), white),
        (" 35 1.0", Some(-35), white),
        (" 0 1 [1.0] 35", Some(-35), white),
        (" 0 1 35 [1.0] # 7 more", Some(-35), white),
        (" 0 1;35;0,5", Some(-35), Outcome::Draw),
        (" 0 1,c4d3,1-0,35", Some(-35), white),
        (" 0 1\",\"a, b\",#+2,white", Some(-31_996), white),
        (" 0 1,#−2,black", Some(31_996), Outcome::Win(Side::Second)),
        (" c0 \"ce 1; c9 0-1\"; c1 \"1-0\"; hmvc 0; fmvn 1;", None, white),
        (" bm cxd3; [1.0]", None, white),
    ] {
        let expected = LonePosition { board: read_fen(FEN).unwrap(), mover_score, outcome };
        assert_eq!(
            entries(format!(
                "Some positions, each as a FEN and its labels\n\n# note\r\n{FEN}{labels}\n-----"
            )),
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
fn a_long_table_reads_like_a_short_one_wherever_its_first_64_kib_end() {
    let row = format!("{FEN} 0 1 | 35 | ½-½\n");
    let (short, expected_notes) = read_with(&row, |_| ()).unwrap();
    let rows = row.repeat((64 << 10) / row.len() + 2);
    for padding in 0..row.len() {
        let (long, notes) = read_with(format!("#{:padding$}\n{rows}", ""), |_| ()).unwrap();
        assert!(long.iter().all(|entry| *entry == short[0]), "{padding}");
        assert_eq!(notes, expected_notes, "{padding}");
    }
}

#[test]
fn an_empty_last_cell_is_no_label_whatever_the_delimiter() {
    let with_commas = format!("fen,cp,mate\n{FEN} 0 1,35,\n{FEN} 0 1,,2\n{FEN} 0 1,-80,\n");
    let (expected, _) = read_with(&with_commas, |_| ()).unwrap();
    assert_eq!(expected.len(), 3);
    assert_eq!(read_with(with_commas.replace(',', "\t"), |_| ()).unwrap().0, expected);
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

/// Each row's score for White, and its result.
fn labels(found: Vec<Entry>) -> Vec<(Option<i16>, String)> {
    let labels = |entry| match entry {
        Entry::Position(it) => (it.mover_score.map(|score| -score), it.outcome.to_string()),
        Entry::Game(_) => panic!("it is no position"),
    };
    found.into_iter().map(labels).collect()
}

#[test]
fn a_table_is_read_by_its_header_and_says_what_it_took_each_column_for() {
    let expected = [(Some(35), "1-0".to_owned()), (Some(0), "*".to_owned())];
    for (header, first, second) in [
        ("fen,score,result", "F 0 1,35,1.0", "F 0 1,0,"),
        (",Result,depth,FEN,sf_eval", "0,1,20,F,35", "1,NaN,20,\"F\",0"),
        ("# fen | game result | cp", "F | 1-0 | 35", "F | * | 0"),
        ("position\tstm_wdl\tply\tscore_stm", "F\t0\t7\t-35", "F\t\t8\t0"),
    ] {
        let file =
            format!("{header}\n{first}\n{header}\n{second}\n").replace(",F,", &format!(",{FEN},"));
        let file = file.replace("\nF", &format!("\n{FEN}")).replace("\"F\"", &format!("\"{FEN}\""));
        let (found, notes) = read_with(&file, |_| ()).unwrap();
        assert_eq!(labels(found), expected, "{file}");
        assert!(notes.contains("\" is the score for") && notes.contains("is the FEN"), "{notes}");
        assert_eq!(notes.contains("not used"), header.contains("depth") || header.contains("ply"));
    }
}

#[test]
fn a_row_that_lacks_a_cell_is_reported_and_its_score_is_no_result() {
    for header in ["", "fen,score,result\n"] {
        for delimiter in [",", " ", "\t"] {
            let file = format!("{header}{FEN} 0 1,35,1.0\n{FEN} 0 1,0\n{FEN} 0 1,-8,0.5\n");
            let found = read(file.replace(',', delimiter));
            assert!(matches!(&found[..], [Ok(_), Err(_), Ok(_)]), "{file}{delimiter:?}: {found:?}");
        }
    }
}

#[test]
fn whole_numbers_after_four_fields_are_labels_if_they_cannot_be_counters() {
    let found = entries(format!("{FEN} 35 1\n{FEN} -20 0\n"));
    assert_eq!(labels(found), [(Some(35), "1-0".into()), (Some(-20), "0-1".into())]);
}

#[test]
fn an_ambiguous_table_is_refused_with_the_flag_that_settles_it() {
    // Black is to move, and a rook down.
    type Adjust = fn(&mut pawl_games::files::ReadOptions);
    let columns = [Column::Fen, Column::Unused, Column::Score, Column::Result];
    for (row, flag, adjust) in [
        (",12,450,1", "--columns", None),
        (",4.5,1.0", "--pawn", Some((|it| it.pawn = Some(1.0)) as Adjust)),
        (",450,2", "--results", Some(|it| it.results = Some([0.0, 1.0, 2.0]))),
        (",-450,1.0", "--scores-for", Some(|it| it.scores_for = Some(Perspective::SideToMove))),
        (",450,0.0", "--results-for", Some(|it| it.results_for = Some(Perspective::SideToMove))),
    ] {
        let file = format!("{FEN}{row}\n").repeat(3);
        let refusal = read_with(&file, |_| ()).unwrap_err();
        assert!(refusal.contains(flag), "{refusal}");
        let settled = read_with(&file, |options| match adjust {
            Some(adjust) => adjust(options),
            None => options.columns = Some(columns.into()),
        });
        assert_eq!(labels(settled.unwrap().0)[0], (Some(450), "1-0".into()), "{flag}");
    }
}

#[test]
fn moves_and_epd_counters_are_part_of_the_position() {
    let after = read_fen("rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2").unwrap();
    for text in [
        "startpos moves e2e4 e7e5 g1f3",
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1 moves e7e5 g1f3",
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - moves 1... e5 2. Nf3; id \"a\";",
        "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - fmvn 2; hmvc 1;",
    ] {
        assert_eq!(read_fen(text).as_ref(), Ok(&after), "{text}");
        let position =
            LonePosition { board: after.clone(), mover_score: None, outcome: Outcome::Unknown };
        assert_eq!(entries(text), [Entry::Position(position)], "{text}");
    }
    let refusal = read_with("startpos moves e2e4 e2e4", |_| ()).unwrap_err();
    assert!(refusal.contains("\"e2e4\" is illegal"), "{refusal}");
}
