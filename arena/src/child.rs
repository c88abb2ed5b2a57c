//! A program that Pawl has started, and the end of what it has printed.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{self, Command};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// A longer line is read in parts.
const MAX_LINE_BYTES: u64 = 1 << 16;
/// No more than this is kept of each line of a [`Tail`].
const MAX_KEPT_CHARS: usize = 300;
/// What a program prints as it ends arrives within this time.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(200);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// When it is dropped it is killed, with whatever it has started.
pub(crate) struct Child(pub(crate) process::Child);

impl Child {
    /// In a process group of its own it does not get the terminal's Ctrl-C, and can be ended whole.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        command.env_remove("PAWL_JOIN");
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        command.spawn().map(Self)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: the call touches no memory.
        unsafe {
            libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL);
        }
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Passes each line of `stream` to `take`, on a thread of its own, until that returns false.
pub(crate) fn read_lines(
    stream: impl Read + Send + 'static,
    mut take: impl FnMut(&str) -> bool + Send + 'static,
) -> JoinHandle<()> {
    let mut stream = BufReader::new(stream);
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while let Ok(1..) = stream.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)
            && take(String::from_utf8_lossy(&line).trim_end())
        {
            line.clear();
        }
    })
}

/// The last lines of a stream that are not blank.
pub(crate) struct Tail {
    lines: Arc<Mutex<VecDeque<String>>>,
    reader: JoinHandle<()>,
}

impl Tail {
    pub(crate) fn follow(stream: impl Read + Send + 'static, most: usize) -> Self {
        let lines = Arc::new(Mutex::new(VecDeque::new()));
        let kept = lines.clone();
        let reader = read_lines(stream, move |line| {
            let plain = |c: char| if c.is_control() { ' ' } else { c };
            let mut kept = kept.lock();
            if !line.is_empty() {
                kept.push_back(line.chars().take(MAX_KEPT_CHARS).map(plain).collect());
            }
            if kept.len() > most {
                kept.pop_front();
            }
            true
        });
        Self { lines, reader }
    }

    /// It waits a moment for the stream to end.
    pub(crate) fn lines(&self) -> Vec<String> {
        let began = Instant::now();
        while !self.reader.is_finished() && began.elapsed() < DRAIN_TIMEOUT {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.lines.lock().iter().cloned().collect()
    }
}
