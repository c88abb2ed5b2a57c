//! Which outside engines this machine has: those in its settings file, and those of its flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use etcetera::BaseStrategy;
use pawl_alphabeta::Tablebases;
use pawl_arena::{Builder, EngineCommand, PlayerSpec, Repository, engine_name};
use pawl_worker::{EngineSetting, Engines};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::file::{SettingsFile, text_of};

/// A section `[engines.NAME]`.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EngineSection {
    /// The program of an outside engine that runs and tests may ask this machine for as uci:NAME.
    path: Option<String>,
    /// The URL or the path of the only git repository that this machine builds git:NAME@REF from.
    repository: Option<String>,
    /// The command that builds it, such as ["make", "-j", "EXE={exe}", "EVALFILE={net}"], which is
    /// the default. A Cargo project without a Makefile needs none.
    build: Option<Vec<String>>,
    /// The folder of the repository in which it is built. The default is the root, or src if the
    /// Makefile is there.
    build_folder: Option<PathBuf>,
    /// The arguments that it is started with.
    arguments: Option<Vec<String>>,
    /// Its working folder.
    folder: Option<String>,
    /// Its UCI options, such as { Hash = 1, Threads = 1 }.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    options: Option<BTreeMap<String, toml::Value>>,
    /// The UCI option that takes a net's path.
    #[default("EvalFile")]
    net_option: String,
    /// The seconds that it may take to start, or to get ready.
    #[default(EngineCommand::START_TIMEOUT.as_secs() as u32)]
    start_seconds: u32,
    /// Builds that differ count as one if they have the same version. Without it they must be the
    /// same byte for byte.
    version: Option<String>,
}

/// Pawl's folder among the user's caches.
pub fn cache_folder() -> PathBuf {
    let of_the_user = etcetera::choose_base_strategy().map(|folders| folders.cache_dir());
    of_the_user.unwrap_or_default().join("pawl")
}

/// What a machine's flags say about its engines. They override its settings file.
pub struct Machine {
    /// The names of engines, and their programs.
    pub programs: Vec<(String, String)>,
    /// The names of engines, and their repositories.
    pub repositories: Vec<(String, String)>,
    /// Where builds are kept, if not in the user's cache folder.
    pub build_cache: Option<PathBuf>,
    /// The megabytes that they may take.
    pub build_cache_mb: u64,
    /// How long a fetch or a build may take.
    pub build_timeout: Duration,
    /// The folders of the Syzygy tables, separated as in `PATH`.
    pub syzygy_path: Option<String>,
}

impl Machine {
    /// Starts each engine that has a program once, so that a mistake shows before any job is taken.
    pub fn examine(&self, file: &SettingsFile) -> anyhow::Result<Engines> {
        let settings = self.sections(file)?.into_iter().map(|(name, it)| it.setting(name));
        let engines = Engines::examine(settings.collect::<anyhow::Result<_>>()?)?;
        Ok(engines.for_tests(self.builder(), self.tablebases()?))
    }

    /// Opens the Syzygy tables, if the machine has any. A process can do that only once.
    pub(crate) fn tablebases(&self) -> anyhow::Result<Option<Arc<Tablebases>>> {
        let folders = self.syzygy_path.as_deref().filter(|folders| !folders.is_empty());
        Ok(folders.map(Tablebases::open).transpose()?.map(Arc::new))
    }

    pub(crate) fn builder(&self) -> Builder {
        Builder {
            folder: self.build_cache.clone().unwrap_or_else(cache_folder),
            limit_bytes: self.build_cache_mb.saturating_mul(1_000_000),
            timeout: self.build_timeout,
        }
    }

    pub(crate) fn sections(
        &self,
        file: &SettingsFile,
    ) -> anyhow::Result<BTreeMap<String, EngineSection>> {
        let mut sections = BTreeMap::new();
        let named: BTreeMap<String, EngineSection> = file.section(SettingsFile::ENGINES)?;
        for (name, mut section) in named {
            let in_file = |path, exists| beside(&file.path, path, exists);
            section.path =
                section.path.map(|program| in_file(program, Path::is_file as fn(&Path) -> bool));
            section.repository = section.repository.map(|url| in_file(url, Path::exists));
            section.folder = section.folder.map(|folder| in_file(folder, |_| true));
            if section.build.as_ref().is_some_and(Vec::is_empty) {
                bail!(file.mistake(format!("engines.{name}.build has no command")));
            }
            sections.insert(engine_name(&name).map_err(|why| file.mistake(why))?, section);
        }
        for (name, path) in &self.programs {
            sections.entry(name.clone()).or_default().path = Some(path.clone());
        }
        for (name, url) in &self.repositories {
            sections.entry(name.clone()).or_default().repository = Some(url.clone());
        }
        Ok(sections)
    }
}

impl EngineSection {
    /// An engine with neither a path nor a repository is looked for under its name.
    pub(crate) fn setting(self, name: String) -> anyhow::Result<EngineSetting> {
        let command = match (&self.path, &self.repository) {
            (None, Some(_)) => EngineCommand::new(PathBuf::new()),
            (path, _) => PlayerSpec::find_engine(path.as_ref().unwrap_or(&name))?,
        };
        let options = self.options.into_iter().flatten();
        let mut setting = EngineSetting::new(name.clone(), command.program);
        setting.arguments = self.arguments.unwrap_or(command.arguments);
        setting.folder = self.folder.map(PathBuf::from);
        setting.options = options.map(|(option, value)| (option, text_of(&value))).collect();
        setting.net_option = self.net_option;
        setting.start_timeout = Duration::from_secs(self.start_seconds.into());
        setting.version = self.version;
        setting.repository = self.repository.map(|url| Repository {
            name,
            url: absolute(url),
            command: self.build,
            build_folder: self.build_folder,
        });
        Ok(setting)
    }
}

/// A path in a settings file starts from that file's folder, if what it names `exists` there.
fn beside(config: &Path, given: String, exists: fn(&Path) -> bool) -> String {
    let path = config.with_file_name("").join(".").join(&given);
    if exists(&path) { path.to_string_lossy().into_owned() } else { given }
}

/// The same relative path means another repository in another folder, so the cache knows each by its whole one.
fn absolute(url: String) -> String {
    let path = std::path::absolute(&url).ok().filter(|path| path.exists());
    path.map_or(url, |path| path.display().to_string())
}
