//! The players and the rules of games that this machine plays without a cluster.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use pawl_arena::{GameRules, PlayerName, PlayerSpec, Repository, Target, UciOption, engine_name};
use pawl_data::{Players, UsageError};
use pawl_games::{Adjudication, GameKind};
use pawl_proto::DataFolder;
use pawl_proto::v1::TestSpec;
use pawl_worker::EngineSetting;
use tracing::info;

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

    /// The `player` of a match on this machine, if it is an engine that `file` or the flags name. One
    /// from git is built and benched first, unless `go_on` returns false.
    fn named_player(
        &self,
        file: &SettingsFile,
        player: &PlayerName,
        options: &[UciOption],
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<Option<PlayerSpec>> {
        let (engine, reference) = match player {
            PlayerName::Outside(engine) => (engine, None),
            PlayerName::Git { engine, reference } => (engine, Some(reference)),
            _ => return Ok(None),
        };
        let name = engine_name(engine).unwrap_or_default();
        let section = self.sections(file)?.remove(&name);
        let setting = section.map(|section| section.setting(name)).transpose()?;
        let program = match (&setting, reference) {
            (Some(EngineSetting { repository: Some(repository), .. }), Some(reference)) => self
                .build(repository, reference, go_on)
                .with_context(|| format!("cannot use {player}"))?,
            (_, Some(_)) => bail!(UsageError(format!(
                "this machine may not build {engine}; add --repository {engine}=URL"
            ))),
            (Some(setting), None) => setting.program.clone(),
            (None, None) => return Ok(None),
        };
        Ok(setting.filter(|_| !program.as_os_str().is_empty()).map(|setting| {
            let own =
                setting.options.iter().cloned().map(|(name, value)| UciOption { name, value });
            let options = own.chain(options.iter().cloned()).collect();
            PlayerSpec::Outside { command: setting.command(program), options }
        }))
    }

    fn build(
        &self,
        repository: &Repository,
        reference: &str,
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<PathBuf> {
        let builder = self.builder();
        let commit = builder.resolve(repository, reference, go_on)?;
        let target = Target { repository, commit: &commit.hash, net: "" };
        let program = builder.build(target, None, go_on)?;
        let bench = builder.bench(&program, 1, go_on)?;
        bench.check(commit.bench)?;
        builder.trim(&[target], go_on)?;
        info!(
            "{}@{reference} is {:.12}, with a bench of {}",
            repository.name, commit.hash, bench.nodes
        );
        Ok(program)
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
