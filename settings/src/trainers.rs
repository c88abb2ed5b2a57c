//! The outside trainers that this machine's settings file names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use pawl_arena::{TimeLimits, engine_name};
use pawl_data::{DataFormat, OutsideTrainer, OutsideTrainers, UsageError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::file::SettingsFile;

/// A section `[trainers.NAME]`.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TrainerSection {
    /// The command that trains when outside.trainer is NAME, such as ["./train.sh", "{data}",
    /// "{output}"]. It may also have {holdout}, {previous} and {checkpoints}.
    command: Option<Vec<String>>,
    /// Its working folder. The default is that of this file.
    folder: Option<PathBuf>,
    /// Where its data, logs and checkpoints are kept. The default is trainers/NAME in the data folder.
    work_folder: Option<PathBuf>,
    /// The format of its data: bullet, text, marlin, csv, epd or plain for shuffled positions, or
    /// viri, binpack or pgn for games.
    #[default("bullet")]
    format: String,
    /// The seconds after which it counts as hung.
    #[default(86_400)]
    timeout_seconds: u32,
    /// It also counts as hung once it has printed nothing for this many seconds.
    #[default(1800)]
    silence_seconds: u32,
}

impl SettingsFile {
    /// The trainers that it names. Their files are kept in `data_folder`, unless it says otherwise.
    pub fn trainers(&self, data_folder: &Path) -> Result<OutsideTrainers, UsageError> {
        let sections: BTreeMap<String, TrainerSection> = self.section(Self::TRAINERS)?;
        let own_folder = std::path::absolute(self.path.with_file_name(".")).unwrap_or_default();
        let trainer = |(name, section): (String, TrainerSection)| {
            let name = engine_name(&name)
                .map_err(|why| self.mistake(why.replace("an engine", "a trainer")))?;
            let mistake = |why: &str| self.mistake(format!("trainers.{name}.{why}"));
            let command = section.command.unwrap_or_default();
            if !command.iter().any(|word| word.contains("{output}")) {
                return Err(mistake("command must have {output}, where it writes its net"));
            }
            let format = DataFormat::from_str(&section.format, true).ok();
            let format = format.filter(|&format| format != DataFormat::Gib).ok_or_else(|| {
                mistake("format is bullet, text, marlin, csv, epd, plain, viri, binpack or pgn")
            })?;
            let usual_work_folder = || data_folder.join("trainers").join(&name);
            let trainer = OutsideTrainer {
                command,
                folder: own_folder.join(section.folder.unwrap_or_default()),
                work_folder: section
                    .work_folder
                    .map_or_else(usual_work_folder, |it| own_folder.join(it)),
                format,
                limits: TimeLimits {
                    total: Duration::from_secs(section.timeout_seconds.into()),
                    silence: Duration::from_secs(section.silence_seconds.into()),
                },
            };
            Ok((name, trainer))
        };
        sections.into_iter().map(trainer).collect()
    }
}
