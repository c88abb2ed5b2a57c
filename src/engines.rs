//! Which outside engines this machine has: those in its settings file, and those of `--engine`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pawl_arena::OutsideEngine;
use pawl_worker::{EngineSetting, Engines};
use serde::Deserialize;

use crate::exit::WrongCall;
use crate::settings_file::{ConfigFlag, ENGINES, mistake, text_of};

const MAX_NAME_BYTES: usize = 40;
pub(crate) const NAME_RULE: &str = "up to 40 letters, digits, dots, dashes and underscores";

#[derive(clap::Args)]
pub(crate) struct EngineFlags {
    /// An outside UCI engine that runs may ask for by NAME; docs/own-engine.md explains
    #[arg(long, env = "PAWL_ENGINE", value_name = "NAME=PATH", value_parser = name_and_path)]
    engine: Vec<(String, String)>,
}

/// A section `[engines.NAME]`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Section {
    path: Option<String>,
    options: BTreeMap<String, toml::Value>,
    net_option: Option<String>,
    version: Option<String>,
}

impl EngineFlags {
    /// Starts each engine once, so that a mistake shows before any job is taken.
    pub(crate) fn examine(&self, config: &ConfigFlag) -> anyhow::Result<Arc<Engines>> {
        let mut sections = BTreeMap::new();
        if let Some((path, mut table)) = config.read()?
            && let Some(engines) = table.remove(ENGINES)
        {
            let named: BTreeMap<String, Section> =
                engines.try_into().map_err(|error| mistake(path, &error))?;
            for (name, mut section) in named {
                let name = checked_name(&name)
                    .map_err(|why| WrongCall(format!("{}: {why}", path.display())))?;
                section.path = section.path.map(|program| beside(path, program));
                sections.insert(name, section);
            }
        }
        for (name, path) in &self.engine {
            sections.entry(name.clone()).or_default().path = Some(path.clone());
        }
        let settings = sections.into_iter().map(|(name, section)| section.setting(name));
        Ok(Arc::new(Engines::examine(settings.collect::<anyhow::Result<_>>()?)?))
    }
}

impl Section {
    fn setting(self, name: String) -> anyhow::Result<EngineSetting> {
        let program = program(self.path.as_deref().unwrap_or(&name))?;
        let mut setting = EngineSetting::new(name, program);
        setting.options =
            self.options.into_iter().map(|(option, value)| (option, text_of(&value))).collect();
        setting.net_option = self.net_option.unwrap_or(setting.net_option);
        setting.version = self.version;
        Ok(setting)
    }
}

/// A path in a settings file starts from that file's folder, if anything is there.
fn beside(config: &Path, program: String) -> String {
    let path = config.with_file_name("").join(".").join(&program);
    if path.is_file() { path.to_string_lossy().into_owned() } else { program }
}

pub(crate) fn program(name: &str) -> anyhow::Result<PathBuf> {
    OutsideEngine::find(name.strip_prefix("uci:").unwrap_or(name)).ok_or_else(|| {
        anyhow::anyhow!("cannot find the engine {name:?}; install it, or give the path to it")
    })
}

/// An engine's name in lower case.
pub(crate) fn checked_name(name: &str) -> Result<String, String> {
    let name = name.trim().to_ascii_lowercase();
    let name = name.strip_prefix("uci:").unwrap_or(&name);
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    if is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        Ok(name.to_owned())
    } else {
        Err(format!("an engine's name is {NAME_RULE}, not {name:.60?}"))
    }
}

/// A name alone is looked for as a program.
fn name_and_path(text: &str) -> Result<(String, String), String> {
    let (name, path) = text.split_once('=').unwrap_or((text, text));
    let name = checked_name(name).map_err(|why| format!("expected NAME=PATH; {why}"))?;
    Ok((name, path.trim().to_owned()))
}
