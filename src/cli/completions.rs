//! `pawl completions`.

use std::io::{self, Write};

use clap_complete::Shell;

#[derive(clap::Args)]
pub(super) struct Completions {
    /// The shell that is to read it
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(self, mut parser: clap::Command) -> anyhow::Result<()> {
        // The generator would panic if the reader left early.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut parser, "pawl", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
