//! Which outside engines this machine has: those in its settings file, and those of `--engine`.

use std::collections::BTreeMap;
use std::path::Path;

use pawl_arena::{PlayerError, PlayerSpec, engine_name};
use pawl_worker::{EngineSetting, Engines};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::file::{SettingsFile, text_of};

/// A section `[engines.NAME]`.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EngineSection {
    /// The program of an outside engine that runs may ask this machine for by NAME.
    path: Option<String>,
    /// Its UCI options, such as { Hash = 1, Threads = 1 }.
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    options: Option<BTreeMap<String, toml::Value>>,
    /// The UCI option that takes a net's path.
    #[default("EvalFile")]
    net_option: String,
    /// Builds that differ count as one if they have the same version. Without it they must be the
    /// same byte for byte.
    version: Option<String>,
}

/// Starts each engine once, so that a mistake shows before any job is taken. `paths` has the names
/// and the programs that override the file's.
pub fn examine_engines(file: &SettingsFile, paths: &[(String, String)]) -> anyhow::Result<Engines> {
    let mut sections = BTreeMap::new();
    let named: BTreeMap<String, EngineSection> = file.section(SettingsFile::ENGINES)?;
    for (name, mut section) in named {
        section.path = section.path.map(|program| beside(&file.path, program));
        sections.insert(engine_name(&name).map_err(|why| file.mistake(why))?, section);
    }
    for (name, path) in paths {
        sections.entry(name.clone()).or_default().path = Some(path.clone());
    }
    let settings = sections.into_iter().map(|(name, section)| section.setting(name));
    Ok(Engines::examine(settings.collect::<Result<_, _>>()?)?)
}

impl EngineSection {
    fn setting(self, name: String) -> Result<EngineSetting, PlayerError> {
        let program = PlayerSpec::find_program(self.path.as_deref().unwrap_or(&name))?;
        let options = self.options.into_iter().flatten();
        let mut setting = EngineSetting::new(name, program);
        setting.options = options.map(|(option, value)| (option, text_of(&value))).collect();
        setting.net_option = self.net_option;
        setting.version = self.version;
        Ok(setting)
    }
}

/// A path in a settings file starts from that file's folder, if anything is there.
fn beside(config: &Path, program: String) -> String {
    let path = config.with_file_name("").join(".").join(&program);
    if path.is_file() { path.to_string_lossy().into_owned() } else { program }
}
