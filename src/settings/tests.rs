use toml::{Table, Value};

use super::keys::{Choice, KEYS};
use super::preset::Preset;
use super::*;

fn set(pairs: &[&str]) -> SettingFlags {
    SettingFlags { set: pairs.iter().map(|&pair| pair.into()).collect(), ..Default::default() }
}

fn resolve(
    flags: &SettingFlags,
    variables: &[(&str, &str)],
    stored: Option<&Settings>,
) -> Result<Settings, String> {
    let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
    let stored = stored.map(Settings::to_toml);
    let settings = flags.read_with(variables).and_then(|chosen| chosen.over(stored.as_deref()));
    settings.map_err(|error| format!("{error:#}"))
}

fn with_file(bytes: &[u8], flags: SettingFlags) -> (SettingFlags, tempfile::NamedTempFile) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    (
        SettingFlags {
            config: crate::settings_file::ConfigFlag { config: Some(file.path().into()) },
            ..flags
        },
        file,
    )
}

fn defaults() -> Vec<(String, Value)> {
    let flatten = |(name, value): (String, Value)| match value {
        Value::Table(table) => {
            table.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect()
        }
        value => vec![(name, value)],
    };
    Table::try_from(Settings::default()).unwrap().into_iter().flat_map(flatten).collect()
}

#[test]
fn each_source_overrides_those_before_it() {
    let all = ["buffer.positions=1001", "selfplay.nodes=1", "gates.nodes=1", "rating.nodes=1"];
    let stored = resolve(&set(&all), &[], None).unwrap();
    let text = b"selfplay.nodes = 2\ngates.nodes = 2\n[rating]\nnodes = 2";
    let (flags, _file) = with_file(text, set(&["rating.nodes=4"]));
    let variables = [("PAWL_GATES_NODES", "3"), ("PAWL_RATING_NODES", "3"), ("PAWL_PORT", "tcp:")];
    let Policy { buffer, selfplay, gates, rating, .. } =
        resolve(&flags, &variables, Some(&stored)).unwrap().policy;
    assert_eq!([buffer.positions, selfplay.nodes, gates.nodes, rating.nodes], [1001, 2, 3, 4]);
}

#[test]
fn a_resumed_run_keeps_its_settings_until_a_preset_replaces_them() {
    let preset = |preset| SettingFlags { preset: Some(preset), ..Default::default() };
    let quick = resolve(&preset(Preset::Quick), &[], None).unwrap();
    assert_ne!(quick.policy, Policy::default());
    assert_eq!(resolve(&set(&[]), &[], Some(&quick)).unwrap(), quick);
    let plain = resolve(&preset(Preset::Default), &[], Some(&quick)).unwrap();
    assert_eq!(plain, Settings { seed: quick.seed, ..Settings::default() });
}

#[test]
fn a_runs_start_and_seed_cannot_change() {
    let stored = resolve(&set(&["seed=7"]), &[], None).unwrap();
    for change in ["seed=8", "start=classical"] {
        let error = resolve(&set(&[change]), &[], Some(&stored)).unwrap_err();
        assert!(error.contains("--start zero --seed 7"), "{error}");
    }
}

#[test]
fn counts_are_read_as_people_type_them() {
    for text in ["2000000", "2,000,000", "2_000_000", "2e6", "2M", " '2000k' "] {
        let choice = Choice::read("Buffer-Positions", text).unwrap();
        assert_eq!((choice.key, choice.value), ("buffer.positions", 2_000_000.into()), "{text}");
    }
}

#[test]
fn a_mistake_is_named() {
    for (pair, expected) in [
        ("selfplay.node=5", "did you mean selfplay.nodes?"),
        ("width=64", "did you mean nnue.width?"),
        ("selfplay.nodes=0", "from 1 to"),
        ("buffer.positions=2,5m", "whole number"),
        ("gates.alpha=nan", "gates.alpha is a number"),
        ("gates.elo0=30", "must be below gates.elo1"),
        ("nnue.width=100", "multiple of 32"),
        ("nnue.mirrored=maybe", "true or false"),
        ("nnue.king_buckets=0,1,2", "it has 3 numbers"),
        (&format!("nnue.king_buckets={}", "0 1 ".repeat(16)), "is not mirrored needs 64"),
        ("nnue.output_buckets=33", "from 1 to 32"),
        ("learner", "KEY=VALUE"),
    ] {
        let error = resolve(&set(&[pair]), &[], None).unwrap_err();
        assert!(error.contains(expected), "{pair}: {error}");
    }
}

#[test]
fn a_file_from_a_windows_editor_reads_like_a_clean_one() {
    let text = "\u{feff}# réglages\r\n[selfplay]\r\nnodes = 77\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let (flags, _file) = with_file(bytes, set(&[]));
        assert_eq!(resolve(&flags, &[], None).unwrap().policy.selfplay.nodes, 77);
    }
}

#[test]
fn every_setting_has_a_key_that_accepts_its_default() {
    assert_eq!(defaults().len(), KEYS.len());
    for (key, value) in defaults() {
        assert_eq!(Choice::read(&key, &value.to_string()).unwrap().value, value);
    }
}

#[test]
fn the_catalogue_gives_every_setting_a_meaning_and_a_default_that_changes_nothing() {
    for game in [GameKind::Chess, GameKind::Janggi] {
        let entries = catalogue(game).unwrap();
        assert!(entries.iter().all(|entry| entry.meaning.ends_with('.')));
        let of_a_run = entries.iter().filter(|entry| entry.values.is_some());
        let pairs: Vec<_> = of_a_run
            .filter_map(|entry| Some(format!("{}={}", entry.key, entry.default.as_ref()?)))
            .collect();
        assert_eq!(pairs.len(), KEYS.len() - 1);
        let set = Chosen::of_pairs(&pairs).unwrap().over(None).unwrap();
        assert_eq!(set, Settings { seed: set.seed, ..Settings::usual(game).unwrap() });
    }
}

#[test]
fn a_run_that_was_stored_before_a_setting_existed_goes_on_as_it_was() {
    let stored = "[selfplay]\nnodes = 800\n[gates]\nnodes = 500\n[nnue]\nwidth = 256";
    let old = Chosen::default().over(Some(stored)).unwrap();
    assert_eq!((old.policy.selfplay.nodes, old.policy.selfplay.growth_positions), (800, 0));
    assert_eq!((old.policy.gates.growth_positions, old.nnue.archive_share), (0, 1.0));
    assert_eq!(old.nnue.shape().unwrap(), Shape::plain(256));
}

#[test]
fn king_buckets_are_read_from_a_list_or_from_words_and_are_stored() {
    let table = "0, 0, 1, 1,\r\n".repeat(8);
    let text = format!("[nnue]\nmirrored = true\nking_buckets = [\r\n{table}]");
    let (flags, _file) = with_file(text.as_bytes(), set(&[]));
    let listed = resolve(&flags, &[], None).unwrap();
    assert_eq!(listed.nnue.shape().unwrap().to_string(), "768×2→2×128→1, mirrored");
    let typed = ["nnue.mirrored=on", &format!("nnue.king_buckets={}", "0 0 1 1 ".repeat(8))];
    assert_eq!(resolve(&set(&typed), &[], None).unwrap().nnue, listed.nnue);
    assert_eq!(resolve(&set(&[]), &[], Some(&listed)).unwrap(), listed);
}
