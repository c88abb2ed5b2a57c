use pawl_coordinator::Occasion;
use pawl_coordinator::policy::Policy;
use pawl_games::GameKind;
use pawl_nnue::Shape;
use toml::{Table, Value};

use super::choice::Choice;
use super::keys::{KEYS, Kind, flattened};
use super::*;
use crate::SettingsFile;

#[derive(Default)]
struct Flags {
    preset: Option<Preset>,
    file: SettingsFile,
    pairs: Vec<String>,
}

fn set(pairs: &[&str]) -> Flags {
    Flags { pairs: pairs.iter().map(|&pair| pair.into()).collect(), ..Default::default() }
}

fn resolve(
    flags: &Flags,
    variables: &[(&str, &str)],
    stored: Option<&Settings>,
) -> Result<Settings, String> {
    let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
    let stored = stored.map(Settings::to_toml);
    let chosen = Chosen::read(flags.preset, &flags.file, variables, &flags.pairs);
    chosen.map_err(|wrong| wrong.0)?.over(stored.as_deref()).map_err(|error| format!("{error:#}"))
}

fn with_file(bytes: &[u8], flags: Flags) -> Flags {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Flags { file: SettingsFile::read(Some(file.path())).unwrap(), ..flags }
}

fn defaults() -> Vec<(String, Value)> {
    flattened(Table::try_from(Settings::default()).unwrap())
}

#[test]
fn each_source_overrides_those_before_it() {
    let all = ["buffer.positions=1001", "selfplay.nodes=1", "gates.nodes=1", "rating.nodes=1"];
    let stored = resolve(&set(&all), &[], None).unwrap();
    let text = b"selfplay.nodes = 2\ngates.nodes = 2\n[rating]\nnodes = 2";
    let flags = with_file(text, set(&["rating.nodes=4"]));
    let variables = [("PAWL_GATES_NODES", "3"), ("PAWL_RATING_NODES", "3"), ("PAWL_PORT", "tcp:")];
    let Policy { buffer, selfplay, gates, rating, .. } =
        resolve(&flags, &variables, Some(&stored)).unwrap().policy;
    assert_eq!([buffer.positions, selfplay.nodes, gates.nodes, rating.nodes], [1001, 2, 3, 4]);
}

#[test]
fn a_resumed_run_keeps_its_settings_until_a_preset_replaces_them() {
    let preset = |preset| Flags { preset: Some(preset), ..Default::default() };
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
        assert_eq!((choice.field, choice.value), ("buffer.positions", 2_000_000.into()), "{text}");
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
        let flags = with_file(bytes, set(&[]));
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
        let entries = Catalogue::of(game).unwrap().settings;
        assert!(entries.iter().all(|entry| entry.meaning.ends_with('.')));
        let of_a_run = entries.iter().filter(|entry| entry.values.is_some());
        let pairs: Vec<_> = of_a_run
            .filter_map(|entry| Some(format!("{}={}", entry.key, entry.default.as_ref()?)))
            .collect();
        assert_eq!(pairs.len(), KEYS.len() - 1);
        let set = Chosen::of_pairs(&pairs).unwrap().over(None).unwrap();
        assert_eq!(set, Settings { seed: set.seed, ..Preset::Default.settings(game).unwrap() });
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
    let flags = with_file(text.as_bytes(), set(&[]));
    let listed = resolve(&flags, &[], None).unwrap();
    assert_eq!(listed.nnue.shape().unwrap().to_string(), "768×2→2×128→1, mirrored");
    let typed = ["nnue.mirrored=on", &format!("nnue.king_buckets={}", "0 0 1 1 ".repeat(8))];
    assert_eq!(resolve(&set(&typed), &[], None).unwrap().nnue, listed.nnue);
    assert_eq!(resolve(&set(&[]), &[], Some(&listed)).unwrap(), listed);
}

#[test]
fn every_word_that_a_setting_declares_can_be_stored() {
    let mut count = 0;
    for key in KEYS.iter() {
        let Kind::Word(words) = &key.kind else { continue };
        for word in words {
            let choice = Choice::read(&key.name, word).unwrap();
            let stored = Table::try_from(Settings::default().with(vec![choice]).unwrap()).unwrap();
            assert!(flattened(stored).contains(&(key.field.clone(), word.as_str().into())));
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn a_renamed_setting_answers_to_both_names_and_is_stored_under_the_old_one() {
    let old = resolve(&set(&["seed=1", "nnue.result_weight=0.25"]), &[], None).unwrap();
    let new = resolve(&set(&["seed=1"]), &[("PAWL_NNUE_WDL_WEIGHT", "0.25")], None).unwrap();
    assert_eq!(new, old);
    assert_eq!(new.to_toml().parse::<Table>().unwrap()["nnue"]["result_weight"], 0.25.into());

    let shown = with_standard_names(&new.to_toml()).parse::<Table>().unwrap();
    assert_eq!(shown["nnue"]["wdl_weight"], 0.25.into());
    assert_eq!(shown["nnue"].get("result_weight"), None);
    let both = &with_both_names(&new.to_toml()).unwrap()["nnue"];
    assert_eq!([&both["wdl_weight"], &both["result_weight"]], [&Value::Float(0.25); 2]);

    let mut catalogue = Catalogue::of(GameKind::Chess).unwrap();
    catalogue.search("rehearsal_epochs").unwrap();
    let text = catalogue.to_string().replace("\n## ", " ");
    assert!(
        text.contains("old name, nnue.rehearsal_epochs, works too.\n# archive_epochs"),
        "{text}"
    );
}

#[test]
fn a_change_that_arrives_under_an_old_name_is_announced_under_the_new_one() {
    let stored = resolve(&set(&[]), &[], None).unwrap().to_toml();
    let sent = ["nnue.result_weight=0.25", "selfplay.nodes=300"].map(String::from);
    let plan = super::sources::revise(&stored, &sent, Occasion::SameRun).unwrap();
    assert_eq!(plan.changes.unwrap(), ["nnue.wdl_weight=0.25", "selfplay.nodes=300"]);
}

#[test]
fn a_whole_number_is_announced_without_a_decimal_point() {
    let stored = resolve(&set(&[]), &[], None).unwrap().to_toml();
    let sent = ["gates.elo1=15".to_owned()];
    let plan = super::sources::revise(&stored, &sent, Occasion::SameRun).unwrap();
    assert_eq!(plan.changes.unwrap(), sent);
}

#[test]
fn a_file_may_not_give_one_setting_two_values() {
    let flags = with_file(b"[nnue]\nwdl_weight = 0.1\nresult_weight = 0.2", set(&[]));
    let error = resolve(&flags, &[], None).unwrap_err();
    assert!(error.contains("nnue.result_weight and nnue.wdl_weight are the same"), "{error}");
}

#[test]
fn a_trainer_must_know_the_settings_that_a_released_one_would_get_wrong() {
    let needs = |pairs: &[&str]| {
        let mut learners = resolve(&set(pairs), &[], None).unwrap().plan().learners;
        assert!(learners[0].needs.is_empty());
        learners.remove(1).needs
    };
    let as_released = [
        "nnue.calibrate=false",
        "nnue.factoriser_lr_factor=1",
        "nnue.frozen_output_share=0",
        "nnue.output_lr_factor=1",
        "nnue.output_weight_decay=0.1",
        "nnue.settle_positions=0",
        "nnue.warmup_steps=0",
    ];
    assert_eq!(needs(&[]), as_released.map(|pair| pair.split_once('=').unwrap().0));
    let needs_with = |pair| needs(&[&as_released[..], &[pair]].concat());
    assert!(needs_with("nnue.width=256").is_empty());
    assert_eq!(needs_with("variants=nnue.mirrored=false,true"), ["nnue.mirrored"]);
}
