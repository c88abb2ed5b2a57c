//! Another UCI engine as a player. One that fails loses the game, and is started afresh for the next.

mod command;
mod genfens;
mod identity;
mod player;
mod probe;
mod process;
mod uci;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pawl_games::chess::is_chess960;
use pawl_games::{Game, GameKind, Ply, Side};
use tracing::{debug, info};

pub use self::command::EngineCommand;
pub use self::identity::Identity;
pub use self::player::OutsidePlayer;
pub use self::probe::Probe;
use self::process::{Process, ReceiveError};
pub use self::uci::UciGame;
use crate::players::{Choice, Forfeit, Turn};

/// Without a clock a move may take this long, and more at the speed below.
const MOVE_TIMEOUT: Duration = Duration::from_secs(10);
const SLOWEST_NODES_PER_SECOND: u64 = 1000;
/// What an engine may print before it answers `uci` or `isready`.
const MAX_BYTES_BEFORE_ANSWER: usize = 1 << 20;
/// At most this many lines of an engine's reply to an option are logged.
const MAX_LINES_RELAYED: usize = 20;
/// No move is written longer, and no more of an illegal one is kept.
const MAX_MOVE_CHARS: usize = 20;
const CHESS960: &str = "UCI_Chess960";
const VARIANT: &str = "UCI_Variant";

/// Why an outside engine cannot play at all.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the engine {program}: {reason}")]
pub struct EngineError {
    program: PathBuf,
    reason: String,
}

/// A UCI engine in a process of its own.
pub struct OutsideEngine {
    command: EngineCommand,
    identity: Identity,
    options: Vec<(String, String)>,
    /// Its limit in games without a clock.
    nodes: u64,
    /// The time for each move, which replaces the node limit if it is set.
    move_time: Option<Duration>,
    chess960: bool,
    quiet: bool,
    /// Absent after a failure, until the next game.
    process: Option<Process>,
}

impl OutsideEngine {
    /// The program that `name` means: a path, or a name on the `PATH` or where packages put engines.
    pub fn find(name: &str) -> Option<PathBuf> {
        command::find_program(name)
    }

    /// Starts `program`. It searches `nodes` a move in games without a clock.
    pub fn start(program: &Path, nodes: u64) -> Result<Self, EngineError> {
        Self::launch(EngineCommand::new(program.to_owned())).map(|engine| Self { nodes, ..engine })
    }

    /// Starts an engine that has no limit yet.
    #[doc(hidden)]
    pub fn launch(command: EngineCommand) -> Result<Self, EngineError> {
        match handshake(&command) {
            Ok((process, identity)) => Ok(Self {
                command,
                identity,
                options: Vec::new(),
                nodes: 0,
                move_time: None,
                chess960: false,
                quiet: false,
                process: Some(process),
            }),
            Err(reason) => Err(EngineError { program: command.program, reason }),
        }
    }

    /// What the engine said about itself.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Changes its limit in games without a clock.
    pub fn set_nodes(&mut self, nodes: u64) {
        self.nodes = nodes;
    }

    /// Gives it `time` for each move of a game without a clock, whatever nodes that takes.
    pub fn set_move_time(&mut self, time: Duration) {
        self.move_time = Some(time);
    }

    /// Whether what it says to an option is logged only for debugging.
    pub fn set_quiet(&mut self, quiet: bool) {
        self.quiet = quiet;
    }

    /// Sets an option that the engine declares, for all later games. `UCI_Elo` also turns on
    /// `UCI_LimitStrength`, without which it does nothing.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), EngineError> {
        if option.eq_ignore_ascii_case("UCI_Elo") && self.identity.has("UCI_LimitStrength") {
            self.set("UCI_LimitStrength", "true")?;
        }
        self.set_and_relay(option, value, self.quiet)
    }

    /// What the engine says to the option is logged, but if it is `quiet` only for debugging.
    fn set_and_relay(&mut self, option: &str, value: &str, quiet: bool) -> Result<(), EngineError> {
        let refused = |reason| EngineError { program: self.command.program.clone(), reason };
        let spelt = self.identity.spell(option, value).map_err(refused)?;
        if self.options.contains(&spelt) {
            return Ok(());
        }
        let (option, value) = &spelt;
        if let Some(process) = &self.process {
            send_option(process, option, value);
            // This is the only way that an engine can say that it could not use the value.
            let mut said = Vec::new();
            let note =
                |line: &str| said.extend(line.strip_prefix("info string ").map(str::to_owned));
            let answered =
                exchange(process, ["isready", "readyok"], self.command.start_timeout, note);
            for text in said.iter().take(MAX_LINES_RELAYED) {
                match quiet {
                    true => debug!("{} says: {text:.300}", self.identity.name),
                    false => info!("{} says: {text:.300}", self.identity.name),
                }
            }
            answered.map_err(refused)?;
        }
        self.options.retain(|(earlier, _)| earlier != option);
        self.options.push(spelt);
        Ok(())
    }

    /// Tells an engine that plays several games which one is to come.
    pub(crate) fn select_game(&mut self, game: GameKind) -> Result<(), EngineError> {
        let janggi = GameKind::Janggi.to_string();
        match (game, self.identity.spell(VARIANT, &janggi)) {
            (GameKind::Janggi, Ok(_)) => self.set_and_relay(VARIANT, &janggi, true),
            (GameKind::Janggi, Err(_)) => Err(EngineError {
                program: self.command.program.clone(),
                reason: format!("the game is Janggi, and it does not offer {VARIANT} {janggi}"),
            }),
            (GameKind::Chess, Ok(option)) if self.options.contains(&option) => {
                self.set_and_relay(VARIANT, &game.to_string(), true)
            }
            (GameKind::Chess, _) => Ok(()),
        }
    }

    fn restart(&self) -> Result<Process, String> {
        let (process, _) = handshake(&self.command)?;
        self.options.iter().for_each(|(option, value)| send_option(&process, option, value));
        Ok(process)
    }

    /// The command that starts the search, and how long its answer may take.
    fn go(&self, turn: &Turn<impl Game>) -> (String, Duration) {
        let Some(clocks) = turn.clocks else {
            if let Some(time) = self.move_time {
                return (format!("go movetime {}", time.as_millis()), MOVE_TIMEOUT + time);
            }
            let searching = Duration::from_secs(self.nodes / SLOWEST_NODES_PER_SECOND);
            return (format!("go nodes {}", self.nodes), MOVE_TIMEOUT + searching);
        };
        let sides = [Side::First, Side::Second];
        let [wtime, btime] = sides.map(|side| clocks.left(side).as_millis().max(1));
        let [winc, binc] = sides.map(|side| clocks.increment_of(side).as_millis());
        let side = turn.game.side_to_move();
        let period = clocks.moves_to_go(side).map_or(String::new(), |n| format!(" movestogo {n}"));
        let go = format!("go wtime {wtime} btime {btime} winc {winc} binc {binc}{period}");
        (go, clocks.allowance(side))
    }

    fn begin_game(&mut self, start: &impl Game) -> Result<(), Forfeit> {
        let process = self.process.take().map_or_else(|| self.restart(), Ok);
        let process = process.map_err(Forfeit::Abandonment)?;
        self.chess960 = start.chess_board().is_some_and(is_chess960);
        if let Ok((option, value)) = self.identity.spell(CHESS960, &self.chess960.to_string()) {
            send_option(&process, &option, &value);
        }
        process.send("ucinewgame");
        exchange(&process, ["isready", "readyok"], self.command.start_timeout, |_| ())
            .map_err(Forfeit::Abandonment)?;
        self.process = Some(process);
        Ok(())
    }

    fn search<G: UciGame>(&mut self, turn: &Turn<G>) -> Result<Choice<G::Move>, Forfeit> {
        let process = self.process.take();
        let process = process.ok_or_else(|| Forfeit::Abandonment("it crashed".into()))?;
        let (go, timeout) = self.go(turn);
        process.send_all(&[&G::position_command(turn, self.chess960), &go]);
        let deadline = Instant::now() + timeout;
        let mut score = None;
        let text = loop {
            let line = process.receive(deadline).map_err(|error| match error {
                ReceiveError::Ended => Forfeit::Abandonment(process.explain("it crashed")),
                ReceiveError::TimedOut if turn.clocks.is_some() => Forfeit::OutOfTime,
                ReceiveError::TimedOut => {
                    Forfeit::Abandonment(format!("it gave no move in {timeout:?}"))
                }
            })?;
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["bestmove", ref rest @ ..] => {
                    break format!("{:.MAX_MOVE_CHARS$}", rest.first().unwrap_or(&""));
                }
                ["info", ref words @ ..] => score = uci::read_score(words).or(score),
                _ => {}
            }
        };
        let mv = turn.game.read_best_move(&text).ok_or(Forfeit::IllegalMove(text))?;
        self.process = Some(process);
        Ok(Choice { mv, score, proven: score.is_some_and(Ply::is_mate) })
    }
}

fn handshake(command: &EngineCommand) -> Result<(Process, Identity), String> {
    if let Some(folder) = command.folder.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(format!("its working folder, {}, does not exist", folder.display()));
    }
    let process = Process::start(command).map_err(|error| error.to_string())?;
    let mut identity = Identity::default();
    identity.name = command.program.file_name().unwrap_or_default().to_string_lossy().into_owned();
    exchange(&process, ["uci", "uciok"], command.start_timeout, |line| identity.note(line))?;
    Ok((process, identity))
}

/// Sends `question`, and passes to `note` each line that comes before the `answer`.
fn exchange(
    process: &Process,
    [question, answer]: [&str; 2],
    timeout: Duration,
    mut note: impl FnMut(&str),
) -> Result<(), String> {
    process.send(question);
    let deadline = Instant::now() + timeout;
    let mut printed = 0;
    loop {
        match process.receive(deadline) {
            Ok(line) if line == answer => return Ok(()),
            Ok(_) if printed > MAX_BYTES_BEFORE_ANSWER => {
                return Err(format!("it printed more than 1 MiB without answering `{question}`"));
            }
            Ok(line) => {
                printed += line.len() + 1;
                note(&line);
            }
            Err(ReceiveError::Ended) => {
                return Err(process.explain(&format!("it ended without answering `{question}`")));
            }
            Err(ReceiveError::TimedOut) => {
                return Err(
                    process.explain(&format!("it did not answer `{question}` in {timeout:?}"))
                );
            }
        }
    }
}

fn send_option(process: &Process, option: &str, value: &str) {
    process.send(&format!("setoption name {option} value {value}"));
}
