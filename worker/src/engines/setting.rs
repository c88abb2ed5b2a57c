//! One outside engine, as this machine's owner has named it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use pawl_arena::{EngineCommand, EngineError, OutsideEngine, Repository};
use pawl_proto::FileId;
use pawl_proto::v1::EngineCopy;
use tracing::info;

use super::error::EnginesError;

/// How one outside engine is run on this machine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EngineSetting {
    /// What runs call it.
    pub name: String,
    /// Its file. It is empty for an engine that is only built from its repository.
    pub program: PathBuf,
    /// UCI options that it always gets.
    pub options: Vec<(String, String)>,
    /// The UCI option that takes the path of a net in bullet's layout.
    pub net_option: String,
    /// Builds with the same version count as one, whatever their programs and options.
    pub version: Option<String>,
    /// The arguments that it is started with.
    pub arguments: Vec<String>,
    /// Its working folder, if that is not the worker's.
    pub folder: Option<PathBuf>,
    /// How long it may take to start, or to get ready.
    pub start_timeout: Duration,
    /// Where tests may have it built from.
    #[doc(hidden)]
    pub repository: Option<Repository>,
}

impl EngineSetting {
    /// Makes a setting without options, whose engine loads nets through `EvalFile`.
    pub fn new(name: String, program: PathBuf) -> Self {
        Self {
            name,
            program,
            options: Vec::new(),
            net_option: "EvalFile".into(),
            version: None,
            arguments: Vec::new(),
            folder: None,
            start_timeout: EngineCommand::START_TIMEOUT,
            repository: None,
        }
    }

    /// How `program` is started, which is this engine's own or a build of it.
    #[doc(hidden)]
    pub fn command(&self, program: PathBuf) -> EngineCommand {
        EngineCommand {
            program,
            arguments: self.arguments.clone(),
            folder: self.folder.clone(),
            start_timeout: self.start_timeout,
        }
    }

    pub(super) fn start(
        &self,
        program: PathBuf,
        quietly: bool,
    ) -> Result<OutsideEngine, EngineError> {
        let mut engine = OutsideEngine::launch(self.command(program))?;
        engine.set_quiet(quietly);
        self.options.iter().try_for_each(|(option, value)| engine.set(option, value))?;
        Ok(engine)
    }

    pub(super) fn examine(&self) -> Result<EngineCopy, EnginesError> {
        let identity = self.start(self.program.clone(), false)?.identity().clone();
        let fingerprint = self.version.clone().map_or_else(|| self.hash(), Ok)?;
        info!("The engine {} is {} ({fingerprint:.12})", self.name, identity.name);
        let takes_nets = identity.has(&self.net_option);
        Ok(EngineCopy { name: self.name.clone(), identity: identity.name, fingerprint, takes_nets })
    }

    fn hash(&self) -> io::Result<String> {
        let mut bytes = std::fs::read(&self.program)?;
        for (option, value) in &self.options {
            write!(bytes, "\n{option}={value}")?;
        }
        for argument in &self.arguments {
            write!(bytes, "\0{argument}")?;
        }
        Ok(FileId::of(&bytes).to_string())
    }

    pub(super) fn modified(&self) -> Option<SystemTime> {
        self.program.metadata().and_then(|file| file.modified()).ok()
    }
}
