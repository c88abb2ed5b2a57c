//! Running a user's long command, with all that it prints in a file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex_lite::Regex;

use crate::child::Child;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const TAIL_BYTES: u64 = 16 << 10;
const TAIL_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 200;

/// The codes that colour a terminal's text, or move its cursor.
static ESCAPES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("\x1b\\[[0-9;?]*[A-Za-z]").expect("it is a pattern"));

/// When a command counts as hung.
#[derive(Debug, Clone, Copy)]
pub struct TimeLimits {
    /// It may take this long in all.
    pub total: Duration,
    /// It may print nothing for this long.
    pub silence: Duration,
}

/// A command whose stdout and stderr go to one file.
pub struct LoggedCommand<'l> {
    /// That file.
    pub log: &'l Path,
}

impl LoggedCommand<'_> {
    /// Runs `command` until it ends, hangs, or `go_on`, which sees its last line, returns false.
    /// Whatever it has started ends with it.
    pub fn run(
        &self,
        command: &mut Command,
        limits: TimeLimits,
        go_on: &dyn Fn(&str) -> bool,
    ) -> Result<(), String> {
        let unwritable = |error| format!("cannot write {}: {error}", self.log.display());
        let log = File::create(self.log).map_err(unwritable)?;
        let copy = || log.try_clone().map_err(unwritable);
        command.stdin(Stdio::null()).stdout(copy()?).stderr(copy()?);
        let mut child = Child::spawn(command).map_err(|error| {
            format!("cannot start {}: {error}", command.get_program().display())
        })?;
        let began = Instant::now();
        let mut last_printed = began;
        let mut length = 0;
        let failure = loop {
            let now = log.metadata().map_err(unwritable)?.len();
            if std::mem::replace(&mut length, now) != now {
                last_printed = Instant::now();
            }
            match child.0.try_wait().map_err(|error| error.to_string())? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => break format!("its command failed ({status})"),
                None if !go_on(&self.last_line()) => return Err("it was called off".into()),
                None if began.elapsed() > limits.total => {
                    break format!("its command did not end within {:?}", limits.total);
                }
                None if last_printed.elapsed() > limits.silence => {
                    break format!("its command printed nothing for {:?}", limits.silence);
                }
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };
        match self.last_line().as_str() {
            "" => Err(failure),
            line => Err(format!("{failure}, after printing: {line}")),
        }
    }

    /// The last lines of the log that are not blank, as a terminal would leave them.
    pub fn last_lines(&self) -> Vec<String> {
        let tail = self.tail().unwrap_or_default();
        let text = String::from_utf8_lossy(&tail);
        let shown = |line: &str| {
            let line = line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default();
            let plain = ESCAPES.replace_all(line, "").replace(char::is_control, " ");
            Some(format!("{:.MAX_LINE_CHARS$}", plain.trim_end())).filter(|line| !line.is_empty())
        };
        let mut lines: Vec<_> = text.lines().rev().filter_map(shown).take(TAIL_LINES).collect();
        lines.reverse();
        lines
    }

    fn last_line(&self) -> String {
        self.last_lines().pop().unwrap_or_default()
    }

    fn tail(&self) -> io::Result<Vec<u8>> {
        let mut file = File::open(self.log)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        let mut tail = Vec::new();
        file.take(TAIL_BYTES).read_to_end(&mut tail)?;
        Ok(tail)
    }
}
