//! How a command ends: 0 on success, 2 for a wrong call, and 1 otherwise.

use std::io;
use std::process::ExitCode;

use crate::terminal;

/// A mistake in how the command was called, which its flags' parser could not see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct WrongCall(pub(crate) String);

pub(crate) fn after(command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    let Err(error) = command() else { return ExitCode::SUCCESS };
    // Whoever was reading, such as `head`, has all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    terminal::report(&error);
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}
