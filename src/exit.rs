//! How a command ends: 0 on success, 2 for a usage error, and 1 otherwise.

use std::io;
use std::process::ExitCode;

use pawl_arena::PlayerError;
use pawl_data::UsageError;

pub(crate) fn after(command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    let Err(error) = command() else { return ExitCode::SUCCESS };
    // Whoever was reading, such as `head`, has all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    pawl_console::report_error(&error);
    let is_other_game =
        matches!(error.downcast_ref(), Some(PlayerError::NotChess | PlayerError::NotJanggi));
    ExitCode::from(if error.is::<UsageError>() || is_other_game { 2 } else { 1 })
}
