//! Another program, driven by lines of text. Nothing that it does can block the caller for ever.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::command::EngineCommand;
use crate::child::{Child, Tail, read_lines};

/// Lines of `info` are passed on with the next other line, or once there are this many, so that a short
/// search wakes its caller only once.
const MAX_HELD_LINES: usize = 32;
const MAX_UNREAD_GROUPS: usize = 8;
const STDERR_LINES: usize = 5;
const QUIT_TIMEOUT: Duration = Duration::from_millis(200);

/// Why no line came.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum ReceiveError {
    Ended,
    TimedOut,
}

/// When it is dropped it is told to quit, and then killed with whatever it has started.
pub(super) struct Process {
    input: Sender<String>,
    output: Receiver<VecDeque<String>>,
    unread: RefCell<VecDeque<String>>,
    stderr: Tail,
    _child: Child,
}

impl Process {
    pub(super) fn start(engine: &EngineCommand) -> io::Result<Self> {
        let mut command = Command::new(std::path::absolute(&engine.program)?);
        command.args(&engine.arguments);
        if let Some(folder) = &engine.folder {
            command.current_dir(folder);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = Child::spawn(&mut command)?;
        let mut stdin = child.0.stdin.take().expect("it is piped");
        let stdout = child.0.stdout.take().expect("it is piped");
        let stderr = Tail::follow(child.0.stderr.take().expect("it is piped"), STDERR_LINES);

        let (input, unwritten) = mpsc::channel::<String>();
        std::thread::spawn(move || {
            unwritten.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        let (read, output) = mpsc::sync_channel(MAX_UNREAD_GROUPS);
        let mut held = VecDeque::new();
        read_lines(stdout, move |line| {
            let line = line.trim_start();
            held.push_back(line.to_owned());
            let may_wait = line.starts_with("info") && held.len() < MAX_HELD_LINES;
            may_wait || read.send(std::mem::take(&mut held)).is_ok()
        });
        Ok(Self { input, output, unread: RefCell::default(), stderr, _child: child })
    }

    /// `what` has gone wrong, and the end of what the program has printed on stderr.
    pub(super) fn explain(&self, what: &str) -> String {
        match &self.stderr.lines()[..] {
            [] => what.to_owned(),
            lines => format!("{what}, after printing: {}", lines.join(" | ")),
        }
    }

    /// If the program has ended, the next [`Process::receive`] says so.
    pub(super) fn send(&self, line: &str) {
        self.send_all(&[line]);
    }

    /// Sends `lines` in one write.
    pub(super) fn send_all(&self, lines: &[&str]) {
        self.input
            .send(lines.iter().map(|line| line.replace(['\r', '\n'], " ") + "\n").collect())
            .ok();
    }

    pub(super) fn receive(&self, deadline: Instant) -> Result<String, ReceiveError> {
        let mut unread = self.unread.borrow_mut();
        loop {
            if let Some(line) = unread.pop_front() {
                return Ok(line);
            }
            let timeout =
                deadline.checked_duration_since(Instant::now()).ok_or(ReceiveError::TimedOut)?;
            *unread = self.output.recv_timeout(timeout).map_err(|error| match error {
                RecvTimeoutError::Timeout => ReceiveError::TimedOut,
                RecvTimeoutError::Disconnected => ReceiveError::Ended,
            })?;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + QUIT_TIMEOUT;
        while self.receive(deadline).is_ok() {}
    }
}
