//! The settings file, which holds a run's settings, a machine's outside engines and trainers, and a Lichess bot's.

use std::path::{Path, PathBuf};

use anyhow::Context;
use pawl_data::{UsageError, read_text};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

const USUAL_FILE: &str = "pawl.toml";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A settings file that has been parsed. The default is an empty one.
#[derive(Default)]
pub struct SettingsFile {
    pub(crate) path: PathBuf,
    pub(crate) table: Table,
}

impl SettingsFile {
    /// The section that names this machine's outside engines.
    pub(crate) const ENGINES: &str = "engines";
    /// The section that names its outside trainers.
    pub(crate) const TRAINERS: &str = "trainers";
    /// The section of a Lichess bot.
    pub const LICHESS: &str = "lichess";

    /// Reads the file at `path`, or else `pawl.toml` if there is one.
    pub fn read(path: Option<&Path>) -> anyhow::Result<Self> {
        let usual = Some(Path::new(USUAL_FILE)).filter(|path| path.exists());
        let Some(path) = path.or(usual) else { return Ok(Self::default()) };
        let text = read_text(path, MAX_FILE_BYTES)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let mut file = Self { path: path.to_owned(), table: Table::new() };
        file.table = text.parse().map_err(|error: toml::de::Error| file.mistake(error))?;
        Ok(file)
    }

    /// The section called `name`, or its defaults if the file lacks it.
    pub fn section<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, UsageError> {
        let Some(section) = self.table.get(name) else { return Ok(T::default()) };
        section.clone().try_into().map_err(|error| self.mistake(error))
    }

    pub(crate) fn mistake(&self, why: impl ToString) -> UsageError {
        UsageError(format!("{}: {:.600}", self.path.display(), why.to_string().trim_end()))
    }
}

/// A value as it would be typed after `KEY=`.
pub(crate) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
