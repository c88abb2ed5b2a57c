//! `pawl config`.

use pawl_games::GameKind;
use pawl_settings::Catalogue;

use crate::flags::Output;

#[derive(clap::Args)]
pub(crate) struct Config {
    /// Only the settings whose names contain this, such as gates or nodes; if none does, those whose meanings do
    #[arg(value_name = "WORD")]
    filter: Option<String>,
    /// The game whose defaults are shown
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    output: Output,
}

impl Config {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let mut catalogue = Catalogue::of(self.game)?;
        if let Some(filter) = &self.filter {
            catalogue.search(filter)?;
        }
        self.output.print(&catalogue, &catalogue)
    }
}
