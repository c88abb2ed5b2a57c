//! `--json`.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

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
        Ok(writeln!(io::stdout(), "{}", result.trim_end())?)
    }
}

/// What a command prints: as JSON, and for people.
pub(crate) type Answer = (serde_json::Value, String);
