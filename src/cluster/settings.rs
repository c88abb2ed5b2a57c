//! The flags that choose a run's settings.

use pawl_games::GameKind;
use pawl_proto::DataFolder;
use pawl_settings::{Attachments, Chosen, LearnerChoice, Preset};

use crate::flags::ConfigFlag;

#[derive(clap::Args)]
pub(super) struct SettingFlags {
    /// The game to learn: chess or janggi [default: chess]
    #[arg(long)]
    game: Option<GameKind>,
    /// Generation 0: zero (only the rules), classical, builtin, builtin-large or a net file [default: zero]
    #[arg(long, value_name = "NET")]
    start: Option<String>,
    /// Openings in EPD or PGN, of which the run keeps a copy; or none [default: random ones]
    #[arg(long, value_name = "FILE")]
    book: Option<String>,
    /// What is trained; on a resumed run this switches it [default: auto]
    #[arg(long)]
    learner: Option<LearnerChoice>,
    /// A whole set of settings
    #[arg(long)]
    preset: Option<Preset>,
    /// Fixes the openings and the order of training [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    pub(super) config: ConfigFlag,
    /// One setting, such as selfplay.nodes=2000; `pawl config` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SettingFlags {
    /// Reads every source of settings but the run, and the files that they name.
    pub(super) fn read(&self, folder: &DataFolder) -> anyhow::Result<(Chosen, Attachments)> {
        let variables = std::env::vars_os().map(|(name, value)| {
            (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
        });
        let flags = [
            self.game.map(|game| format!("game={game}")),
            self.start.as_ref().map(|start| format!("start={start}")),
            self.book.as_ref().map(|book| format!("book={book}")),
            self.learner.map(|learner| format!("learner={learner:?}")),
            self.seed.map(|seed| format!("seed={seed}")),
        ];
        let pairs: Vec<_> = self.set.iter().cloned().chain(flags.into_iter().flatten()).collect();
        Chosen::read(self.preset, &self.config.read()?, variables, &pairs)?.attach(folder)
    }
}
