//! The players and the rules of games that this machine plays without a cluster.

use std::time::Duration;

use anyhow::bail;
use pawl_arena::{GameRules, PlayerName, PlayerSpec, UciOption};
use pawl_data::{Players, UsageError};
use pawl_games::{Adjudication, GameKind};
use pawl_proto::DataFolder;
use pawl_proto::v1::TestSpec;

use super::preset::Preset;
use crate::engines::Machine;
use crate::file::SettingsFile;

impl Machine {
    /// Finds any player. An installed program goes before an engine of the same name in the `file`.
    /// A build is given up once `go_on` returns false.
    pub fn player(
        &self,
        folder: &DataFolder,
        file: impl FnOnce() -> anyhow::Result<SettingsFile>,
        name: &PlayerName,
        options: &[UciOption],
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<PlayerSpec> {
        let found = folder.spec(name, options);
        if found.is_ok() || !matches!(name, PlayerName::Outside(_) | PlayerName::Git { .. }) {
            return found;
        }
        self.named_player(&file()?, name, options, go_on)?.map_or(found, Ok)
    }

    /// The rules that `spec` gives its games.
    pub fn rules(&self, spec: &TestSpec, game: GameKind) -> anyhow::Result<GameRules> {
        let usual = Preset::Default.settings(game)?.policy.games.conditions(1);
        let mut adjudication = if spec.adjudicate { usual.into() } else { Adjudication::NONE };
        adjudication.win_score = spec.win_score.unwrap_or(adjudication.win_score);
        adjudication.draw_plies = spec.draw_plies.map_or(adjudication.draw_plies, |n| n as usize);
        let tablebases = match spec.syzygy_pieces {
            0 => None,
            pieces => match self.tablebases()? {
                Some(tables) if tables.largest() >= pieces => Some((tables, pieces)),
                _ => {
                    bail!(UsageError(format!("--syzygy-path must have tables for {pieces} pieces")))
                }
            },
        };
        let clock = |place: usize| spec.players.get(place)?.time_control.parse().ok();
        let time_margin = Duration::from_millis(spec.time_margin_millis.into());
        Ok(GameRules { adjudication, tablebases, time_controls: [clock(0), clock(1)], time_margin })
    }
}
