//! `pawl usi` and `pawl-usi`.

use std::io;

/// Pawl's tsume solver, as a USI engine for shogi GUIs
#[derive(clap::Parser)]
#[command(name = "pawl-usi", version)]
pub(crate) struct Usi;

impl Usi {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        Ok(pawl_mate::usi::serve(io::stdin().lock(), io::stdout())?)
    }
}
