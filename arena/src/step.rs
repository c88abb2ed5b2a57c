//! Running the short commands of a build or of an engine, within their time.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::child::{Child, Tail};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// This many of a command's last lines are kept, and the last of those explain a failure.
const KEPT_LINES: usize = 1000;
const SHOWN_LINES: usize = 20;

/// Why an engine cannot be fetched, built, benched or asked for openings.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum BuildError {
    #[error("{0}")]
    Failed(String),
    #[error("cannot use the build cache: {0}")]
    Io(#[from] io::Error),
    #[error("the build was called off")]
    CalledOff,
}

/// Commands that share one time limit.
pub(crate) struct Steps<'s> {
    began: Instant,
    timeout: Duration,
    go_on: &'s dyn Fn() -> bool,
}

impl<'s> Steps<'s> {
    pub(crate) fn within(timeout: Duration, go_on: &'s dyn Fn() -> bool) -> Self {
        Self { began: Instant::now(), timeout, go_on }
    }

    /// Runs `command`, which errors call `what`, and gives the last lines of its stdout and stderr.
    pub(crate) fn run(&self, what: &str, command: &mut Command) -> Result<Vec<String>, BuildError> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let spawned = Child::spawn(command);
        // The output ends only once this process has closed its own ends of the pipe.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let program = command.get_program().display();
        let mut child = spawned
            .map_err(|error| BuildError::Failed(format!("cannot start {program}: {error}")))?;
        let output = Tail::follow(reader, KEPT_LINES);
        let failure = loop {
            match child.0.try_wait()? {
                Some(status) if status.success() => break None,
                Some(status) => break Some(format!("{what} failed ({status})")),
                None if !(self.go_on)() => return Err(BuildError::CalledOff),
                None if self.began.elapsed() > self.timeout => {
                    break Some(format!("{what} did not end within {:?}", self.timeout));
                }
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };
        drop(child);
        let lines = output.lines();
        match failure {
            Some(failure) => Err(failed(&failure, &lines)),
            None => Ok(lines),
        }
    }
}

/// An error that says `what` went wrong, and has the end of the `log`.
pub(crate) fn failed(what: &str, log: &[String]) -> BuildError {
    let end = &log[log.len().saturating_sub(SHOWN_LINES)..];
    BuildError::Failed(match end {
        [] => what.to_owned(),
        lines => format!("{what}; its output ends:\n{}", lines.join("\n")),
    })
}
