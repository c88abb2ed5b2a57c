//! `--json`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawl_data::is_stdout;
use serde::Serialize;
use tracing::info;

static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub(crate) struct Output {
    /// Print one JSON object, and nothing else on stdout
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Output {
    /// Prints a result in the form that was asked for.
    pub(crate) fn print(&self, json: impl Serialize, text: impl Display) -> anyhow::Result<()> {
        let result = if self.json { serde_json::to_string(&json)? } else { text.to_string() };
        HAS_PRINTED.store(true, Relaxed);
        Ok(writeln!(io::stdout(), "{}", result.trim_end())?)
    }

    /// Prints the result of writing `file`. If that file is stdout, the text goes to the log.
    pub(crate) fn print_written(
        &self,
        file: &Path,
        json: impl Serialize,
        text: impl Display,
    ) -> anyhow::Result<()> {
        if is_stdout(file) {
            info!("{text}");
            return Ok(());
        }
        self.print(json, text)
    }
}

/// With `--json`, prints the object of a command that has failed, unless it has printed its result.
pub(crate) fn print_failure(error: &anyhow::Error) {
    if std::env::args_os().any(|word| word == "--json") && !HAS_PRINTED.load(Relaxed) {
        writeln!(io::stdout(), "{}", serde_json::json!({ "error": format!("{error:#}") })).ok();
    }
}

/// What a command prints: as JSON, and for people.
pub(crate) type Answer = (serde_json::Value, String);
