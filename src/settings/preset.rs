//! Whole sets of settings: each game's defaults, and its quick ones.

use pawl_games::GameKind;

use super::Settings;
use super::sources::{changed, from_toml};
use crate::exit::WrongCall;

const JANGGI: &str = include_str!("janggi.toml");

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Preset {
    /// The real loop with small numbers: a promotion within a minute
    Quick,
    /// The defaults, in place of those stored with the run
    Default,
}

impl Preset {
    pub(super) fn settings(self, game: GameKind) -> anyhow::Result<Settings> {
        let layers: &[&str] = match (game, self) {
            (GameKind::Chess, Self::Default) => &[],
            (GameKind::Chess, Self::Quick) => &[include_str!("quick.toml")],
            (GameKind::Janggi, Self::Default) => &[JANGGI],
            (GameKind::Janggi, Self::Quick) => &[JANGGI, include_str!("janggi-quick.toml")],
        };
        layers.iter().try_fold(Settings::default(), |settings, layer| {
            changed(settings, from_toml(layer.parse()?).map_err(WrongCall)?)
        })
    }
}
