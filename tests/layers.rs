//! Which crate may use which, as `docs/architecture.md` explains.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const ENGINES: &str = "alphabeta mate mcts";

/// Each crate, without its `pawl-`, and those that it may use. That includes what those may use.
const MAY_USE: &[(&str, &[&str])] = &[
    ("games", &[]),
    ("numbers", &[]),
    ("rating", &[]),
    ("simd", &[]),
    ("proto", &["games numbers rating"]),
    ("mate", &["games simd"]),
    ("mcts", &["games simd"]),
    ("nnue", &["games simd"]),
    ("alphabeta", &["games mate nnue"]),
    ("arena", &[ENGINES, "rating"]),
    ("coordinator", &["proto rating"]),
    ("console", &["proto rating"]),
    ("data", &["proto arena"]),
    ("worker", &["proto arena"]),
    ("trainer", &["data"]),
    ("club", &["arena"]),
    ("dashboard", &["club data"]),
    ("settings", &["club coordinator data trainer worker"]),
    ("admin", &["settings"]),
    ("bench", &["settings"]),
    ("fuzz", &[ENGINES, "proto"]),
    ("pawl", &["admin bench console dashboard"]),
];

/// Libraries that are kept to some crates, and those crates.
const KEPT_TO: &[(&str, &str)] = &[
    ("burn", "trainer"),
    ("sled", "coordinator"),
    ("rusqlite", "club"),
    ("axum", "dashboard"),
    ("anyhow", "data settings admin bench pawl"),
    ("clap", "console data settings pawl"),
    ("indicatif", "console"),
    ("encoding", "games"),
    ("tokio", "proto coordinator worker trainer dashboard console admin bench pawl"),
    ("tonic", "proto coordinator dashboard pawl"),
    ("hyper", "dashboard pawl"),
    ("rustls", "proto club"),
    ("ureq", "club pawl"),
];

/// Each crate of the workspace, and the names of all that its manifest asks for.
fn manifests() -> BTreeMap<String, Vec<String>> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |of: &Value| of["name"].as_str().unwrap().to_owned();
    let manifest = |package: &Value| {
        let used = package["dependencies"].as_array().unwrap().iter().map(name).collect();
        (name(package).trim_start_matches("pawl-").to_owned(), used)
    };
    metadata["packages"].as_array().unwrap().iter().map(manifest).collect()
}

fn allowed(user: &str) -> BTreeSet<&'static str> {
    let row = MAY_USE.iter().find(|(name, _)| *name == user);
    let (_, direct) = row.unwrap_or_else(|| panic!("{user} has no place in the design"));
    let direct = direct.iter().flat_map(|names| names.split(' '));
    direct.flat_map(|name| allowed(name).into_iter().chain([name])).collect()
}

fn may_use(user: &str, library: &str) -> bool {
    if let Some(ours) = library.strip_prefix("pawl-") {
        return allowed(user).contains(ours);
    }
    let family = library.split(['-', '_']).next().unwrap();
    let allowed = KEPT_TO.iter().find(|(name, _)| *name == family);
    allowed.is_none_or(|(_, allowed)| allowed.split(' ').any(|name| name == user))
}

#[test]
fn no_crate_uses_one_that_it_may_not() {
    let manifests = manifests();
    assert_eq!(manifests.len(), MAY_USE.len());
    for (user, libraries) in manifests {
        for library in libraries {
            assert!(may_use(&user, &library), "{user} may not use {library}");
        }
    }
}

#[test]
fn the_rules_forbid_what_the_design_forbids() {
    for (user, library) in [
        ("coordinator", "pawl-alphabeta"),
        ("dashboard", "pawl-coordinator"),
        ("dashboard", "pawl-trainer"),
        ("club", "pawl-proto"),
        ("club", "axum"),
        ("worker", "burn-flex"),
        ("arena", "tokio-util"),
        ("arena", "pawl-proto"),
        ("coordinator", "pawl-settings"),
        ("data", "pawl-coordinator"),
        ("data", "pawl-console"),
        ("console", "pawl-arena"),
    ] {
        assert!(!may_use(user, library), "{user} may use {library}");
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn the_coordinators_core_has_no_input_output_or_clock() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("coordinator/src/core");
    let files = files_under(&core);
    assert!(files.iter().any(|file| file.parent() != Some(&core)));
    for path in files {
        let code = std::fs::read_to_string(&path).unwrap();
        for word in ["tokio", "tonic", "sled", "std::fs", "std::net", "Instant", "SystemTime"] {
            assert!(!code.contains(word), "{} uses {word}", path.display());
        }
    }
}
