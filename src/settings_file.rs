//! The settings file, which holds a run's settings, a machine's outside engines, and a Lichess bot's.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use toml::{Table, Value};

use crate::exit::WrongCall;

const USUAL_FILE: &str = "pawl.toml";
const MAX_FILE_BYTES: u64 = 1 << 20;
/// The section that is about this machine, and not about the run.
pub(crate) const ENGINES: &str = "engines";
/// Nor is this one.
#[cfg(feature = "cluster")]
pub(crate) const LICHESS: &str = "lichess";

#[derive(clap::Args, Default, Clone)]
pub(crate) struct ConfigFlag {
    /// A settings file [default: pawl.toml, if there is one]
    #[arg(long, env = "PAWL_CONFIG", value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
}

impl ConfigFlag {
    /// The file's path and its contents, if there is one.
    pub(crate) fn read(&self) -> anyhow::Result<Option<(&Path, Table)>> {
        let usual = Some(Path::new(USUAL_FILE)).filter(|path| path.exists());
        let Some(path) = self.config.as_deref().or(usual) else { return Ok(None) };
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some((path, text.parse().map_err(|error| mistake(path, &error))?)))
    }
}

pub(crate) fn mistake(path: &Path, error: &toml::de::Error) -> WrongCall {
    WrongCall(format!("{}: {:.600}", path.display(), error.to_string().trim_end()))
}

/// A value as it would be typed after `KEY=`.
pub(crate) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A file's text, whatever editor saved it.
pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        bail!("a settings file has at most {MAX_FILE_BYTES} bytes");
    }
    Ok(pawl_games::text::decode(&bytes))
}
