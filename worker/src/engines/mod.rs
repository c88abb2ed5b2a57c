//! The outside engines that this machine's owner has named. A job asks for one by name, so nothing
//! that arrives over the network is run. It may choose a commit of the owner's repository, a net, and
//! values for options that take no path.

mod error;
mod net_folder;
mod processes;
mod setting;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use pawl_alphabeta::Tablebases;
use pawl_arena::{Builder, OutsideEngine, Repository, Target};
use pawl_proto::v1::{EngineCopy, TestPlayer};
use tracing::warn;

pub use self::error::EnginesError;
use self::net_folder::NetFolder;
pub(crate) use self::processes::Running;
use self::processes::{Processes, Program};
pub use self::setting::EngineSetting;
use crate::nets::NetFile;

/// How often an engine that has stopped working is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

/// A machine's outside engines, and those of their processes that wait for the next job.
#[derive(Default)]
pub struct Engines {
    installed: Mutex<Vec<Installed>>,
    /// Those that have a repository.
    buildable: Vec<EngineSetting>,
    builder: Option<Builder>,
    pub(crate) tablebases: Option<Arc<Tablebases>>,
    idle: Processes,
}

struct Installed {
    setting: EngineSetting,
    modified: Option<SystemTime>,
    examined: Instant,
    /// None while its program does not work, as in the middle of a build.
    build: Option<EngineCopy>,
}

impl Engines {
    /// Starts each engine that has a program once, to see that it works and what it is.
    pub fn examine(settings: Vec<EngineSetting>) -> Result<Self, EnginesError> {
        NetFolder::remove_abandoned();
        let buildable = settings.iter().filter(|it| it.repository.is_some()).cloned().collect();
        let has_program = |setting: &EngineSetting| {
            setting.repository.is_none() || !setting.program.as_os_str().is_empty()
        };
        let install = |setting: EngineSetting| {
            Ok(Installed {
                modified: setting.modified(),
                examined: Instant::now(),
                build: Some(setting.examine()?),
                setting,
            })
        };
        let installed: Result<_, EnginesError> =
            settings.into_iter().filter(has_program).map(install).collect();
        Ok(Self { installed: Mutex::new(installed?), buildable, ..Self::default() })
    }

    /// Lets the machine build the engines that have a repository, and adjudicate by `tablebases`.
    #[doc(hidden)]
    pub fn for_tests(self, builder: Builder, tablebases: Option<Arc<Tablebases>>) -> Self {
        Self { builder: Some(builder), tablebases, ..self }
    }

    /// The build of each engine that works. One that has been compiled again is a new build.
    pub(crate) fn builds(&self) -> Vec<EngineCopy> {
        let mut installed = self.installed.lock();
        for Installed { setting, modified, examined, build } in installed.iter_mut() {
            let is_new = std::mem::replace(modified, setting.modified()) != *modified;
            if is_new || build.is_none() && examined.elapsed() > RETRY_INTERVAL {
                let examination = setting.examine();
                if let (true, Err(why)) = (is_new, &examination) {
                    warn!("{why}");
                }
                *build = examination.ok();
                *examined = Instant::now();
            }
        }
        installed.iter().filter_map(|engine| engine.build.clone()).collect()
    }

    /// The names of the engines that it may build.
    pub(crate) fn repositories(&self) -> Vec<String> {
        let buildable = self.buildable.iter().filter(|_| self.builder.is_some());
        buildable.map(|setting| setting.name.clone()).collect()
    }

    /// What builds the engine `name`, and from where.
    pub(crate) fn source(&self, name: &str) -> Result<(&Builder, &Repository), EnginesError> {
        let repository = self.buildable(name)?.repository.as_ref();
        self.builder.as_ref().zip(repository).ok_or_else(|| EnginesError::Unknown(name.to_owned()))
    }

    /// A process of `program`, which is a build of the engine `name`.
    pub(crate) fn start_build(
        &self,
        name: &str,
        program: PathBuf,
    ) -> Result<OutsideEngine, EnginesError> {
        Ok(self.buildable(name)?.start(program, true)?)
    }

    /// A process of `player`. An engine that is not built with its net loads that `net`.
    pub(crate) fn take(
        &self,
        player: &TestPlayer,
        net: Option<&NetFile>,
    ) -> Result<Running, EnginesError> {
        self.idle.take(self.program(player)?, player, net)
    }

    /// Fails if the build that `player` is held to is no longer here.
    pub(crate) fn check_build(&self, player: &TestPlayer) -> Result<(), EnginesError> {
        self.builds();
        self.program(player).map(drop)
    }

    /// Keeps a process for a later job, and ends the oldest beyond `most`.
    pub(crate) fn put_back(&self, running: Running, most: usize) {
        self.idle.put_back(running, most);
    }

    fn buildable(&self, name: &str) -> Result<&EngineSetting, EnginesError> {
        let found = self.buildable.iter().find(|setting| setting.name == name);
        found.ok_or_else(|| EnginesError::Unknown(name.to_owned()))
    }

    fn program(&self, player: &TestPlayer) -> Result<Program, EnginesError> {
        let name = &player.engine;
        let gone = || EnginesError::BuildIsGone(name.clone());
        if player.is_from_git() {
            let (builder, repository) = self.source(name)?;
            let target = Target { repository, commit: player.commit(), net: &player.net };
            let path = builder.cached(target).ok_or_else(gone)?;
            let fingerprint = player.commit().to_owned();
            return Ok(Program { setting: self.buildable(name)?.clone(), path, fingerprint });
        }
        let installed = self.installed.lock();
        let found = installed.iter().find(|engine| engine.setting.name == *name);
        let Installed { setting, build, .. } =
            found.ok_or_else(|| EnginesError::Unknown(name.clone()))?;
        let fingerprint = build.as_ref().ok_or_else(gone)?.fingerprint.clone();
        if !player.fingerprint.is_empty() && player.fingerprint != fingerprint {
            return Err(gone());
        }
        Ok(Program { setting: setting.clone(), path: setting.program.clone(), fingerprint })
    }
}
