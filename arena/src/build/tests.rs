use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::*;

const GO_ON: &(dyn Fn() -> bool + Sync) = &|| true;
/// The program's bench count is the length of its net.
const MAKEFILE: &str = "EVALFILE ?= default.net\n$(EXE):\n\tprintf '#!/bin/sh\\necho %s nodes 9 nps\\n' \
                        $$(wc -c < $(EVALFILE)) > $(EXE) && chmod +x $(EXE) && ./$(EXE)\n";

struct Project {
    folder: TempDir,
    repository: Repository,
    builder: Builder,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let url = folder.path().join("toy").to_str().unwrap().to_owned();
        fs::create_dir_all(Path::new(&url).join("src")).unwrap();
        let repository = Repository { name: "toy".into(), url, command: None, build_folder: None };
        let builder = Builder {
            folder: folder.path().join("cache"),
            limit_bytes: u64::MAX,
            timeout: Duration::from_secs(300),
        };
        let project = Self { folder, repository, builder };
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=toy", "-c", "user.email=toy@example.org"]).args(arguments);
        assert!(git.current_dir(&self.repository.url).status().unwrap().success());
    }

    fn commit(&self, message: &str, files: &[(&str, &str)]) -> Commit {
        for (name, text) in files {
            fs::write(Path::new(&self.repository.url).join(name), text).unwrap();
        }
        self.git(&["add", "."]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
        self.resolve("main").unwrap()
    }

    fn resolve(&self, reference: &str) -> Result<Commit, BuildError> {
        self.builder.resolve(&self.repository, reference, GO_ON)
    }

    fn target<'t>(&'t self, commit: &'t Commit, net: &'t str) -> Target<'t> {
        Target { repository: &self.repository, commit: &commit.hash, net }
    }

    /// The net's text stands for its hash.
    fn bench(&self, commit: &Commit, net: &str) -> Result<u64, BuildError> {
        let bytes = Some(net.as_bytes()).filter(|bytes| !bytes.is_empty());
        let program = self.builder.build(self.target(commit, net), bytes, GO_ON)?;
        Ok(self.builder.bench(&program, 2, GO_ON)?.nodes)
    }
}

#[test]
fn a_reference_names_the_commit_that_the_repository_has_now() {
    let project = Project::new();
    let first = project.commit("Begin\n\nBench: 3", &[]);
    project.git(&["tag", "v1"]);
    let second = project.commit("Go on", &[]);
    assert_eq!((first.subject.as_str(), first.bench, second.bench), ("Begin", Some(3), None));
    for reference in ["v1", "main~1", "HEAD^", &first.hash[..8]] {
        assert_eq!(project.resolve(reference).unwrap(), first, "{reference}");
    }
    let missing = project.resolve("no-such-branch").unwrap_err().to_string();
    assert!(missing.contains("no branch, tag or commit no-such-branch"), "{missing}");

    project.git(&["commit", "--quiet", "--allow-empty", "--message", "A stranger's"]);
    project.git(&["update-ref", "refs/pull/1/head", "HEAD"]);
    project.git(&["reset", "--quiet", "--hard", "HEAD^"]);
    assert!(project.resolve("refs/pull/1/head").is_err());
}

#[test]
fn a_makefile_is_found_and_given_the_net_and_each_build_is_made_once() {
    let project = Project::new();
    let commit = project.commit("Begin", &[("src/Makefile", MAKEFILE), ("src/default.net", "abc")]);
    assert_eq!(project.bench(&commit, "").unwrap(), 3);
    assert_eq!(project.bench(&commit, "longer").unwrap(), 6);
    fs::remove_dir_all(project.builder.folder.join(clone_name(&project.repository))).unwrap();
    assert_eq!(project.bench(&commit, "").unwrap(), 3);
}

#[test]
fn a_cargo_project_needs_no_makefile() {
    let project = Project::new();
    let manifest = "[package]\nname = 'other'\nedition = '2021'\n[workspace]";
    let main =
        r#"fn main() { println!("{} nodes 9 nps", include_bytes!(env!("EVALFILE")).len()) }"#;
    let commit = project.commit("Begin", &[("Cargo.toml", manifest), ("src/main.rs", main)]);
    assert_eq!(project.bench(&commit, "four").unwrap(), 4);
}

#[test]
fn a_build_that_fails_hangs_or_makes_nothing_is_explained_with_the_end_of_its_log() {
    let mut project = Project::new();
    let commit = project.commit("Begin", &[]);
    assert!(project.bench(&commit, "").unwrap_err().to_string().contains("no Makefile"));
    for (script, timeout, cause) in [
        ("seq 5000; echo broken >&2; exit 3", 300, "4999\n5000\nbroken"),
        ("sleep 3000", 1, "did not end within 1s"),
        ("true", 300, "did not make"),
        ("printf '#!/bin/sh\\necho hello' > {exe}; chmod +x {exe}", 300, "`N nodes`"),
    ] {
        project.builder.timeout = Duration::from_secs(timeout);
        project.repository.command = Some(["sh", "-c", script].map(str::to_owned).into());
        let error = project.bench(&commit, "").unwrap_err().to_string();
        assert!(error.contains(cause) && error.len() < 1000, "{error}");
    }
}

#[test]
fn a_full_cache_loses_only_its_own_entries_that_are_not_needed() {
    let mut project = Project::new();
    let commit = project.commit("Begin", &[("Makefile", MAKEFILE)]);
    let foreign = project.folder.path().join("cache/photos");
    fs::create_dir(&foreign).unwrap();
    for net in ["a", "bb"] {
        project.bench(&commit, net).unwrap();
    }
    let cached = |project: &Project| {
        project.builder.trim(&[project.target(&commit, "a")], GO_ON).unwrap();
        ["a", "bb"].map(|net| project.builder.cached(project.target(&commit, net)).is_some())
    };
    assert_eq!(cached(&project), [true, true]);
    project.builder.limit_bytes = 0;
    assert_eq!(cached(&project), [true, false]);
    assert!(foreign.exists());
}
