//! Whole sets of settings: each game's defaults, and its quick ones.

use pawl_games::GameKind;

use super::choice::Choice;
use super::settings::Settings;

const QUICK: &str = include_str!("presets/quick.toml");
const JANGGI: &str = include_str!("presets/janggi.toml");
const JANGGI_QUICK: &str = include_str!("presets/janggi-quick.toml");

/// A whole set of settings.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// The real loop with small numbers: a promotion within a minute
    Quick,
    /// The defaults, in place of those stored with the run
    Default,
}

impl Preset {
    /// Its settings for `game`.
    pub fn settings(self, game: GameKind) -> anyhow::Result<Settings> {
        let layers: &[&str] = match (game, self) {
            (GameKind::Chess, Self::Default) => &[],
            (GameKind::Chess, Self::Quick) => &[QUICK],
            (GameKind::Janggi, Self::Default) => &[JANGGI],
            (GameKind::Janggi, Self::Quick) => &[JANGGI, JANGGI_QUICK],
        };
        layers.iter().try_fold(Settings::default(), |settings, layer| {
            settings.with(Choice::of_table(layer.parse()?).map_err(anyhow::Error::msg)?)
        })
    }
}
