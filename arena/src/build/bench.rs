//! An engine's `bench`, whose node count identifies its search, and whose speed scales its clocks.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::step::{BuildError, Steps, failed};

const TIMEOUT: Duration = Duration::from_secs(120);

/// What an engine's `bench` gave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bench {
    /// The nodes that it searched.
    pub nodes: u64,
    /// The speed of one thread.
    pub nodes_per_second: u64,
}

impl Bench {
    /// Fails if a commit's message gives another count.
    pub fn check(&self, expected: Option<u64>) -> Result<(), BuildError> {
        match expected.filter(|&expected| expected != self.nodes) {
            None => Ok(()),
            Some(expected) => Err(BuildError::Failed(format!(
                "its bench is {} nodes, and its commit's message says {expected}",
                self.nodes
            ))),
        }
    }
}

pub(super) fn measure(
    program: &Path,
    threads: usize,
    go_on: &(dyn Fn() -> bool + Sync),
) -> Result<Bench, BuildError> {
    let run = || {
        let mut command = Command::new(program);
        command.arg("bench").current_dir(program.with_file_name(""));
        let lines = Steps::within(TIMEOUT, go_on).run("its bench", &mut command)?;
        read(&lines).ok_or_else(|| failed("its bench did not print `N nodes` and `N nps`", &lines))
    };
    let runs: Vec<Bench> = std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads.max(1)).map(|_| scope.spawn(run)).collect();
        let ended = running.into_iter().map(|run| run.join().expect("a bench does not panic"));
        ended.collect::<Result<_, _>>()
    })?;
    let nodes = runs[0].nodes;
    if let Some(other) = runs.iter().find(|run| run.nodes != nodes) {
        return Err(BuildError::Failed(format!(
            "its bench is not deterministic: it gave {nodes} and {} nodes",
            other.nodes
        )));
    }
    let speeds = runs.iter().map(|run| run.nodes_per_second / runs.len() as u64);
    Ok(Bench { nodes, nodes_per_second: speeds.sum::<u64>().max(1) })
}

/// Each figure is taken from the last line that has it.
fn read(lines: &[String]) -> Option<Bench> {
    let last = |labels: &[&[&str]]| lines.iter().rev().find_map(|line| figure(line, labels));
    Some(Bench {
        nodes: last(&[&["nodes"], &["nodes", "searched"]])?,
        nodes_per_second: last(&[&["nps"], &["nodes", "second"]])?,
    })
}

/// The number that stands next to one of `labels`. The first figure of a line shows on which side
/// its numbers are, as in `12 nodes 34 nps` and `nodes 12 nps 34`.
fn figure(line: &str, labels: &[&[&str]]) -> Option<u64> {
    let line = line.to_ascii_lowercase();
    let words: Vec<_> =
        line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let number = |index: usize| words.get(index)?.parse::<u64>().ok();
    let first = words.iter().position(|word| ["nodes", "nps"].contains(word))?;
    let is_number_first = number(first.wrapping_sub(1)).is_some();
    (0..words.len()).find_map(|index| {
        let label = labels.iter().rfind(|label| words[index..].starts_with(label))?;
        let before = number(index.wrapping_sub(1));
        let after = number(index + label.len());
        if is_number_first { before.or(after) } else { after.or(before) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_read_as_engines_print_them() {
        for output in [
            "4242 nodes 1000 nps",
            "[# 1] 99 nodes 7 nps\nOVERALL:   4242 nodes   1000 nps",
            "Total time (ms) : 4242\nNodes searched  : 4242\nNodes/second    : 1000",
            "info depth 9 nodes 5 nps 6\nBench: nodes 4242 nps 1000",
            "4242 nodes 1000 nps, time 4",
            "NODES: 4242\nNPS:   1000",
        ] {
            let lines: Vec<_> = output.lines().map(str::to_owned).collect();
            assert_eq!(
                read(&lines),
                Some(Bench { nodes: 4242, nodes_per_second: 1000 }),
                "{output}"
            );
        }
        assert_eq!(read(&["Unknown command: bench".into()]), None);
    }
}
