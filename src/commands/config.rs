//! `pawl config`.

use std::fmt;

use pawl_games::GameKind;
use serde_json::json;

use super::Output;
use crate::exit::WrongCall;
use crate::settings::{Entry, catalogue, no_such_setting};

const LINE_WIDTH: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Config {
    /// Only the settings whose names contain this, such as gates or nodes; if none does, those whose meanings do
    #[arg(value_name = "WORD")]
    filter: Option<String>,
    /// The game whose defaults are shown
    #[arg(long, default_value = "chess")]
    game: GameKind,
    #[command(flatten)]
    output: Output,
}

impl Config {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let mut entries = catalogue(self.game)?;
        if let Some(filter) = &self.filter {
            let word = filter.trim().to_lowercase();
            let is_in = |text: &str| text.to_lowercase().contains(&word);
            let is_a_name = entries.iter().any(|entry| is_in(entry.key));
            entries.retain(|entry| is_in(if is_a_name { entry.key } else { &entry.meaning }));
            anyhow::ensure!(!entries.is_empty(), WrongCall(no_such_setting(filter)));
        }
        self.output.print(json!({ "settings": entries }), Sheet(&entries, self.game))
    }
}

/// A settings file in which nothing is set, since it would override those stored with a run.
struct Sheet<'e>(&'e [Entry], GameKind);

impl fmt::Display for Sheet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(entries, game) = self;
        writeln!(
            f,
            "## Pawl's settings, with their defaults for {game}, as `pawl config` prints them."
        )?;
        writeln!(f, "## Save this as pawl.toml, and take the # off each line that you change.")?;
        let mut last_section = "";
        for Entry { key, default, values, meaning } in *entries {
            let (section, name) = key.rsplit_once('.').unwrap_or(("", key));
            if section != std::mem::replace(&mut last_section, section) {
                let is_pattern = section.ends_with("NAME");
                writeln!(f, "\n{}[{section}]", if is_pattern { "# " } else { "" })?;
            }
            writeln!(f)?;
            for line in wrapped(meaning) {
                writeln!(f, "## {line}")?;
            }
            let default = default.as_ref().map_or(String::new(), |default| format!(" {default}"));
            let values = values.as_ref().map_or(String::new(), |values| format!("  # {values}"));
            writeln!(f, "# {name} ={default}{values}")?;
        }
        Ok(())
    }
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
