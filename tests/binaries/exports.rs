//! Files in every format, packed or not, on their way out and in again.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use crate::stage::{Stage, count, lines};

const GAME: &str = "[White \"Ann\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0\n\n";

/// A run that has some games twice over, and a buffer that holds only the last of them.
fn run_with_games() -> Stage {
    let stage = Stage::new();
    stage.json("datagen classical --games 20 --nodes 50 --seed 1 --threads 1 --output few.pgn");
    stage.json("datagen classical --games 40 --nodes 50 --seed 1 --threads 1 --output all.vf");
    stage.json("import few.pgn all.vf");
    stage.json("admin settings buffer.positions=1000");
    stage
}

#[test]
fn the_whole_archive_is_exported_filtered_shuffled_and_without_duplicates() {
    let stage = run_with_games();
    let export = |flags: &str| {
        stage.json(&format!("export positions {flags} --output out.txt"));
        lines(&stage, "out.txt")
    };
    let sorted = |mut lines: Vec<String>| {
        lines.sort();
        lines
    };
    let all = export("--archive");
    assert!(export("").len() < all.len());
    let shuffled = export("--archive --shuffle");
    assert!(shuffled != all && shuffled != export("--archive --shuffle --seed 2"));
    assert_eq!(sorted(shuffled), sorted(all.clone()));

    let position = |line: &String| line.split(' ').take(3).collect::<String>();
    let unique: Vec<_> = export("--archive --unique").iter().map(position).collect();
    assert_eq!(sorted(unique), Vec::from_iter(all.iter().map(position).collect::<BTreeSet<_>>()));

    let is_kept = |line: &&String| {
        let words: Vec<_> = line.split(' ').collect();
        let pieces = words[0].matches(char::is_alphabetic).count();
        pieces >= 12
            && words[5].parse::<u32>().unwrap() > 10
            && words[7].parse::<i32>().unwrap().abs() <= 150
    };
    let filtered = export("--archive --min-ply 20 --min-pieces 12 --max-score 150");
    assert!(filtered.iter().eq(all.iter().filter(is_kept)) && !filtered.is_empty());
    assert!(export("--archive --kind self-play").is_empty());
}

#[test]
fn a_file_has_the_format_that_its_name_means_or_is_refused() {
    let stage = run_with_games();
    let positions = count(&stage.json("export positions --archive --output out.txt"), "positions");
    for (what, name, format) in [
        ("games", "out.binpack", "binpack"),
        ("games", "out.plain.bz2", ".plain"),
        ("positions --archive --shuffle", "out.binpack.xz", "binpack"),
        ("positions --archive", "out.marlin", "marlinformat"),
        ("positions --archive", "out.csv", "\"score\" is the score for White"),
        ("positions --archive", "out.epd", "ce is the score for the side to move"),
    ] {
        stage.json(&format!("export {what} --output {name}"));
        let read = stage.json(&format!("import {name} --dry-run"));
        assert_eq!(count(&read, "positions"), positions, "{name}");
        assert!(stage.stdout(&format!("import {name} --dry-run")).contains(format), "{read}");
    }
    for (command, cause) in [
        ("export games --output x.bin", "bulletformat cannot hold games"),
        ("export positions --output x.pgn", "PGN cannot hold positions"),
        ("export positions --output x.parquet", "means a Parquet table"),
        ("export games --output x.pgn.zip", "means a zip archive"),
        ("export games --format pgn --output x.vf", "means viriformat"),
        ("export history --output x.json", "means JSON"),
        ("export net --output x.onnx", "means an ONNX model"),
        ("match random random --pgn x.vf", "means viriformat"),
    ] {
        stage.assert_fails(command, 2, cause);
    }
}

#[test]
fn each_member_of_an_archive_is_read_as_a_file_of_its_own() {
    let stage = Stage::new();
    let members = [
        ("a.pgn", GAME),
        ("README", "These are games."),
        ("__MACOSX/._a.pgn", "\0\u{5}"),
        ("more/b.epd", "4k3/8/8/8/8/8/P7/4K3 w - - c9 \"1-0\";\nnonsense"),
        ("c.pgn", GAME),
    ];
    let file = |name| fs::File::create(stage.path(name)).unwrap();
    let mut tar =
        tar::Builder::new(flate2::write::GzEncoder::new(file("all.tgz"), Default::default()));
    let mut zip = zip::ZipWriter::new(file("all.zip"));
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, name, text.as_bytes()).unwrap();
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap();
    zip.finish().unwrap();
    for archive in ["all.tgz", "all.zip"] {
        let read = stage.json(&format!("import {archive}"));
        assert_eq!(
            ["games", "lone_positions", "skipped_count"].map(|it| count(&read, it)),
            [2, 1, 1]
        );
        assert_eq!(read["skipped"][0]["file"], format!("{archive}/more/b.epd"));
    }
    stage.json("export games --output out.pgn");
    assert!(
        lines(&stage, "out.pgn")
            .iter()
            .filter(|it| it.starts_with("[White"))
            .all(|it| it.contains("Ann"))
    );

    let packed = fs::read(stage.path("all.zip")).unwrap();
    fs::write(stage.path("cut.zip"), &packed[..packed.len() / 2]).unwrap();
    stage.assert_fails("import cut.zip", 1, "cannot read cut.zip");
    fs::write(stage.path("games.cbh"), [0, 0, 0x2c, 0, 0x2e, 1, 0, 0, 0, 9]).unwrap();
    stage.assert_fails("import games.cbh", 1, "ChessBase");
}
