//! Another program, driven by lines of text. Nothing that it does can block the caller for ever.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_UNREAD_LINES: usize = 256;
const QUIT_TIMEOUT: Duration = Duration::from_millis(200);

/// Why no line came.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum ReceiveError {
    Ended,
    TimedOut,
}

/// When it is dropped it is told to quit, and then killed with whatever it has started.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
}

impl Process {
    pub(super) fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In a group of its own it does not get the terminal's Ctrl-C, and can be ended whole.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let mut stdout = BufReader::new(child.stdout.take().expect("it is piped"));

        let (input, unwritten) = mpsc::channel::<String>();
        std::thread::spawn(move || {
            unwritten.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        let (read, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        std::thread::spawn(move || {
            let mut line = Vec::new();
            while let Ok(1..) = stdout.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)
                && read.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { child, input, output })
    }

    /// If the program has ended, the next [`Process::receive`] says so.
    pub(super) fn send(&self, line: &str) {
        self.input.send(line.replace(['\r', '\n'], " ") + "\n").ok();
    }

    pub(super) fn receive(&self, deadline: Instant) -> Result<String, ReceiveError> {
        let timeout =
            deadline.checked_duration_since(Instant::now()).ok_or(ReceiveError::TimedOut)?;
        self.output.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => ReceiveError::TimedOut,
            RecvTimeoutError::Disconnected => ReceiveError::Ended,
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + QUIT_TIMEOUT;
        while self.receive(deadline).is_ok() {}
        #[cfg(unix)]
        // SAFETY: the call touches no memory. The child is not reaped yet, so its id is still its own.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
