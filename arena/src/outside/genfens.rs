//! An engine's own openings, by OpenBench's contract: `./engine "genfens N seed S book None" quit`
//! prints N lines of `info string genfens FEN`.

use std::process::Command;
use std::time::Duration;

use pawl_games::Opening;
use pawl_games::chess::{read_fen, write_fen};

use super::command::EngineCommand;
use crate::step::{BuildError, Steps, failed};

/// OpenBench waits this long for each opening.
const TIME_FOR_ONE: Duration = Duration::from_secs(15);
/// An engine that does not know the command may wait for input for ever.
const TIMEOUT: Duration = Duration::from_secs(300);
const PREFIX: &str = "info string genfens ";

/// Up to `count` openings, and at least one.
pub(super) fn genfens(
    engine: &EngineCommand,
    count: usize,
    seed: u64,
    go_on: &dyn Fn() -> bool,
) -> Result<Vec<Opening>, BuildError> {
    let mut command = Command::new(std::path::absolute(&engine.program)?);
    command
        .args(&engine.arguments)
        .args([&format!("genfens {count} seed {seed} book None"), "quit"]);
    if let Some(folder) = &engine.folder {
        command.current_dir(folder);
    }
    let timeout = engine.start_timeout + TIMEOUT.min(TIME_FOR_ONE * count as u32);
    let lines = Steps::within(timeout, go_on).run("its genfens", &mut command)?;
    let opening = |fen: &str| match read_fen(fen) {
        Ok(board) => Ok(Opening { start: write_fen(&board), moves: Vec::new() }),
        Err(why) => Err(BuildError::Failed(format!("its genfens printed {fen:.100?}: {why}"))),
    };
    let fens = lines.iter().filter_map(|line| line.trim_start().strip_prefix(PREFIX));
    let openings = fens.take(count).map(opening).collect::<Result<Vec<_>, _>>()?;
    if openings.is_empty() {
        return Err(failed(&format!("it printed no line of `{PREFIX}FEN`"), &lines));
    }
    Ok(openings)
}
