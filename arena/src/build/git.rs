//! Fetching a repository into a bare clone, and finding commits there.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::step::{BuildError, Steps};

const MAX_REFERENCE_BYTES: usize = 200;
/// Only branches and tags are fetched. A host may also serve strangers' pull requests under other names.
const REFSPECS: [&str; 2] = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
/// Where the clone keeps the repository's `HEAD`.
const FETCHED_HEAD: &str = "refs/fetched/HEAD";

static BENCH_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(bench|nodes)[ :=]+(\d[\d,]*)").expect("the pattern is valid")
});

/// A commit of an engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    /// Its full hash.
    pub hash: String,
    /// The first line of its message.
    pub subject: String,
    /// The count that its message gives, as in `Bench: 4242`.
    pub bench: Option<u64>,
}

/// Checks that `reference` can only be a branch, a tag or a commit, perhaps with `~N` or `^` after it.
pub fn check_reference(reference: &str) -> Result<(), String> {
    let is_allowed = |c: char| c.is_alphanumeric() || "._-/+~^#=@".contains(c);
    let is_plain = reference.chars().all(is_allowed) && !reference.starts_with(['-', '^']);
    if is_plain && (1..=MAX_REFERENCE_BYTES).contains(&reference.len()) {
        Ok(())
    } else {
        Err(format!("expected a branch, a tag or a commit after the @, not {reference:.60?}"))
    }
}

pub(super) fn resolve(
    steps: &Steps,
    clone: &Path,
    url: &str,
    reference: &str,
) -> Result<Commit, BuildError> {
    check_reference(reference).map_err(BuildError::Failed)?;
    steps.run("git init", git().args(["init", "--quiet", "--bare"]).arg(clone))?;
    let is_full_hash = reference.len() >= 40 && reference.chars().all(|c| c.is_ascii_hexdigit());
    if is_full_hash && let Ok(commit) = describe(steps, clone, reference) {
        return Ok(commit);
    }
    let mut fetch = git_in(clone);
    fetch.args(["fetch", "--quiet", "--prune", "--no-tags", "--", url]).args(REFSPECS);
    let mut revision = reference.to_owned();
    if reference.split(['~', '^']).next() == Some("HEAD") {
        fetch.arg(format!("+HEAD:{FETCHED_HEAD}"));
        revision = reference.replacen("HEAD", FETCHED_HEAD, 1);
    }
    steps.run("git fetch", &mut fetch).map_err(|error| without_credentials(error, url))?;
    describe(steps, clone, &revision).map_err(|error| match error {
        BuildError::Failed(_) => {
            BuildError::Failed(format!("the repository has no branch, tag or commit {reference}"))
        }
        other => other,
    })
}

/// Makes `folder` a checkout of `commit`, with its history, which some Makefiles read.
pub(super) fn check_out(
    steps: &Steps,
    clone: &Path,
    commit: &str,
    folder: &Path,
) -> Result<(), BuildError> {
    let arguments = ["clone", "--quiet", "--shared", "--no-checkout"];
    steps.run("git clone", git().args(arguments).arg(clone).arg(folder))?;
    let arguments = ["checkout", "--quiet", "--detach", commit];
    steps.run("git checkout", git().current_dir(folder).args(arguments)).map(drop)
}

fn describe(steps: &Steps, clone: &Path, revision: &str) -> Result<Commit, BuildError> {
    const MARK: &str = "commit ";
    let mut show = git_in(clone);
    show.args(["show", "--no-patch", "--no-show-signature", &format!("--format={MARK}%H%n%B")]);
    let lines = steps.run("git show", show.arg(format!("{revision}^{{commit}}")).arg("--"))?;
    // Warnings may come first.
    let mut lines = lines.iter().skip_while(|line| !line.starts_with(MARK));
    let hash = lines.next().ok_or_else(|| BuildError::Failed("git named no commit".into()))?;
    let message: Vec<_> = lines.map(String::as_str).collect();
    Ok(Commit {
        hash: hash[MARK.len()..].to_owned(),
        subject: message.first().copied().unwrap_or_default().to_owned(),
        bench: bench_in(&message.join("\n")),
    })
}

/// The last count after `Bench`. Without one, a line that is only `Nodes: N` gives it.
fn bench_in(message: &str) -> Option<u64> {
    let is_a_line = |text: &str| message.lines().any(|line| line.trim() == text);
    let found = BENCH_LINE.captures_iter(message);
    let is_bench = |found: &regex_lite::Captures| found[1].eq_ignore_ascii_case("bench");
    let counts = found.filter(|found| is_bench(found) || is_a_line(&found[0]));
    counts.max_by_key(is_bench)?[2].replace(',', "").parse().ok()
}

/// The error goes to the coordinator, and a private repository's URL may have a token in it.
fn without_credentials(error: BuildError, url: &str) -> BuildError {
    let credentials = url.split_once("://").and_then(|(_, rest)| rest.split_once('@'));
    match (error, credentials) {
        (BuildError::Failed(text), Some((secret, _))) if !secret.is_empty() => {
            BuildError::Failed(text.replace(secret, "***"))
        }
        (other, _) => other,
    }
}

fn git() -> Command {
    let mut command = Command::new("git");
    command.env("GIT_TERMINAL_PROMPT", "0").env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command
}

fn git_in(clone: &Path) -> Command {
    let mut command = git();
    command.arg("--git-dir").arg(clone);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bench_is_found_as_authors_write_it() {
        for (message, bench) in [
            ("Tune LMR\n\nBench: 4242", Some(4242)),
            ("Tune LMR (bench 1,234,567)", Some(1_234_567)),
            ("Revert\nBENCH : 1\nBENCH : 2\nTested at nodes=5000", Some(2)),
            ("Tune LMR\nNodes: 77", Some(77)),
            ("Raise soft nodes 5000 times", None),
            ("Speed up the workbench 2", None),
        ] {
            assert_eq!(bench_in(message), bench, "{message}");
        }
    }

    #[test]
    fn a_reference_cannot_be_an_option_a_url_or_a_path_in_a_commit() {
        for fine in ["main", "fix/lmr-2", "v1.2", "HEAD~3", "0a1b2c3^"] {
            assert_eq!(check_reference(fine), Ok(()));
        }
        for wrong in ["", "--upload-pack=x", "https://example.org/x", "main:src", "a b", "main@{1}"]
        {
            assert!(check_reference(wrong).is_err(), "{wrong}");
        }
    }
}
