//! A temporary folder, and the processes that a test starts in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use pawl_games::Rng;
use serde_json::Value;

pub(crate) const PAWL: &str = env!("CARGO_BIN_EXE_pawl");
pub(crate) const QUICK_RUN: &str = "run --preset quick --seed 1 --port 0 --no-open --threads 2";
/// Long enough for a loaded machine. Tests wait for events, and measure no speed.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(400);

pub(crate) struct Stage(tempfile::TempDir);

/// It is killed when it is dropped.
pub(crate) struct Process {
    child: Child,
    log: tempfile::NamedTempFile,
}

impl Stage {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// `arguments` are split at spaces.
    pub(crate) fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("PAWL_")) {
            command.env_remove(name);
        }
        // Or the tests that run beside it would starve a worker.
        command.env("PAWL_NORMAL_PRIORITY", "true");
        command
    }

    pub(crate) fn start(&self, arguments: &str) -> Process {
        Process::of(&mut self.command(PAWL, arguments))
    }

    pub(crate) fn output(&self, arguments: &str) -> Output {
        self.command(PAWL, arguments).output().unwrap()
    }

    /// What a command that succeeds prints.
    pub(crate) fn stdout(&self, arguments: &str) -> String {
        let output = self.output(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, arguments: &str, code: i32, message: &str) {
        let mut process = self.start(arguments);
        let status = process.wait();
        let log = process.log();
        assert!(
            status.code() == Some(code) && log.contains(message),
            "{arguments}: {status}: {log}"
        );
    }

    /// Waits, while `coordinator` lives, for a status of which `holds` is true.
    pub(crate) fn status_when(
        &self,
        coordinator: &mut Process,
        holds: impl Fn(&Value) -> bool,
    ) -> Value {
        coordinator.wait_for(|_| {
            let status = serde_json::from_slice(&fs::read(self.path("data/status.json")).ok()?);
            Some(status.expect("the status is replaced atomically")).filter(&holds)
        })
    }
}

impl Process {
    pub(crate) fn of(command: &mut Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let stream = || File::options().append(true).open(&log).unwrap();
        Self { child: command.stdout(stream()).stderr(stream()).spawn().unwrap(), log }
    }

    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status();
        assert!(sent.unwrap().success());
    }

    pub(crate) fn interrupt(&self) {
        self.signal("INT");
    }

    pub(crate) fn wait(&mut self) -> ExitStatus {
        self.wait_for(|process| process.child.try_wait().unwrap())
    }

    /// The word of the log that starts with `prefix`, once there is one.
    pub(crate) fn wait_for_word(&mut self, prefix: &str) -> String {
        self.wait_for(|process| {
            process.log().split_whitespace().find(|word| word.starts_with(prefix)).map(Into::into)
        })
    }

    pub(crate) fn wait_for<T>(&mut self, mut probe: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            let ended = self.child.try_wait().unwrap();
            if let Some(found) = probe(self) {
                return found;
            }
            assert!(ended.is_none() && began.elapsed() < TIMEOUT, "{ended:?}: {}", self.log());
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub(crate) fn lines(stage: &Stage, file: &str) -> Vec<String> {
    fs::read_to_string(stage.path(file)).unwrap().lines().map(Into::into).collect()
}

pub(crate) fn count(status: &Value, field: &str) -> u64 {
    status[field].as_u64().unwrap()
}

/// The first player's share of the points in a match's JSON.
pub(crate) fn score(result: &Value) -> f64 {
    let counts = result["pentanomial"].as_array().unwrap().iter().map(|n| n.as_f64().unwrap());
    let points: f64 =
        counts.clone().zip(0..).map(|(pairs, halves)| pairs * f64::from(halves)).sum();
    points / (4.0 * counts.sum::<f64>())
}

/// Lines of `FEN | SCORE | RESULT`, all different, with two kings and pawns. The score counts the pawns.
pub(crate) fn labelled_positions(count: usize) -> String {
    let mut rng = Rng::new(1);
    let mut rank = |pawn: char| {
        let squares: String = (0..8).map(|_| if rng.below(3) == 0 { pawn } else { '1' }).collect();
        (2..=8).rev().fold(squares, |rank, run| rank.replace(&"1".repeat(run), &run.to_string()))
    };
    let positions = std::iter::repeat_with(|| ['p', 'p', 'P', 'P'].map(&mut rank));
    let mut seen = std::collections::HashSet::new();
    let line = |[a, b, c, d]: [String; 4]| {
        let fen = format!("4k3/{a}/{b}/8/8/{c}/{d}/4K3 w - - 0 1");
        let [white, black] = ['P', 'p'].map(|pawn| fen.matches(pawn).count() as i32);
        let result = f64::from((white - black).signum() + 1) / 2.0;
        (white.max(black) <= 8)
            .then(|| format!("{fen} | {} | {result:.1}\n", 100 * (white - black)))
    };
    positions.filter_map(line).filter(|line| seen.insert(line.clone())).take(count).collect()
}

pub(crate) fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

pub(crate) fn get(url: &str) -> String {
    let mut response = agent().get(url).call().unwrap();
    assert_eq!(response.status(), 200, "{url}");
    response.body_mut().read_to_string().unwrap()
}
