//! The outside engines that this machine's owner has named. A job asks for one by name, so nothing
//! that arrives over the network is run, and no option is set that the owner did not choose.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use pawl_alphabeta::Net;
use pawl_arena::{EngineError, OutsideEngine};
use pawl_nnue::Shape;
use pawl_proto::FileId;
use pawl_proto::v1::EngineCopy;
use tempfile::TempDir;
use tracing::{info, warn};

/// How often an engine that has stopped working is tried again.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
const NET_FILE: &str = "net.bin";

/// How one outside engine is run on this machine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EngineSetting {
    /// What runs call it.
    pub name: String,
    /// Its file.
    pub program: PathBuf,
    /// UCI options that it always gets.
    pub options: Vec<(String, String)>,
    /// The UCI option that takes the path of a net in bullet's layout.
    pub net_option: String,
    /// Builds with the same version count as one, whatever their programs and options.
    pub version: Option<String>,
}

impl EngineSetting {
    /// Makes a setting without options, whose engine loads nets through `EvalFile`.
    pub fn new(name: String, program: PathBuf) -> Self {
        Self { name, program, options: Vec::new(), net_option: "EvalFile".into(), version: None }
    }

    fn start(&self, quietly: bool) -> Result<OutsideEngine, EngineError> {
        let mut engine = OutsideEngine::start(&self.program, 0)?;
        engine.set_quiet(quietly);
        self.options.iter().try_for_each(|(option, value)| engine.set(option, value))?;
        Ok(engine)
    }

    fn examine(&self) -> Result<EngineCopy, EnginesError> {
        let identity = self.start(false)?.identity().clone();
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
        Ok(FileId::of(&bytes).to_string())
    }

    fn modified(&self) -> Option<SystemTime> {
        self.program.metadata().and_then(|file| file.modified()).ok()
    }
}

/// Why an outside engine cannot play.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EnginesError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("cannot read an engine, or write its net to a temporary file: {0}")]
    Io(#[from] io::Error),
    #[error("this machine has no engine {0:.64?}")]
    Unknown(String),
    #[error("an outside engine can load only an NNUE")]
    NotNnue,
}

/// A machine's outside engines, and those of their processes that wait for the next job.
#[derive(Default)]
pub struct Engines {
    installed: Mutex<Vec<Installed>>,
    idle: Mutex<VecDeque<Running>>,
}

struct Installed {
    setting: EngineSetting,
    modified: Option<SystemTime>,
    examined: Instant,
    /// None while its program does not work, as in the middle of a build.
    build: Option<EngineCopy>,
}

/// A process keeps the net that it was started with, since many engines cannot change theirs.
pub(crate) struct Running {
    pub(crate) engine: OutsideEngine,
    /// The engine's name and fingerprint, and the net's id.
    key: [String; 3],
    _net: Option<TempDir>,
}

impl Engines {
    /// Starts each engine once, to see that it works and what it is.
    pub fn examine(settings: Vec<EngineSetting>) -> Result<Self, EnginesError> {
        let install = |setting: EngineSetting| {
            Ok(Installed {
                modified: setting.modified(),
                examined: Instant::now(),
                build: Some(setting.examine()?),
                setting,
            })
        };
        let installed: Result<_, EnginesError> = settings.into_iter().map(install).collect();
        Ok(Self { installed: Mutex::new(installed?), idle: Mutex::default() })
    }

    /// The build of each engine that works. One that has been compiled again is a new build.
    pub(crate) fn builds(&self) -> Vec<EngineCopy> {
        let mut installed = self.installed.lock();
        for Installed { setting, modified, examined, build } in installed.iter_mut() {
            let is_new = std::mem::replace(modified, setting.modified()) != *modified;
            if is_new || build.is_none() && examined.elapsed() > RETRY_INTERVAL {
                *build = setting
                    .examine()
                    .inspect_err(|why| {
                        if is_new {
                            warn!("{why}")
                        }
                    })
                    .ok();
                *examined = Instant::now();
            }
        }
        installed.iter().filter_map(|engine| engine.build.clone()).collect()
    }

    /// A process of the engine `name` that has the net with this id, or else its own.
    pub(crate) fn take(
        &self,
        name: &str,
        net: Option<(&str, &Net)>,
    ) -> Result<Running, EnginesError> {
        let found =
            self.installed.lock().iter().find_map(|Installed { setting, build, .. }| {
                Some((setting.clone(), build.clone().filter(|build| build.name == name)?))
            });
        let (setting, build) = found.ok_or_else(|| EnginesError::Unknown(name.to_owned()))?;
        let key = [build.name, build.fingerprint, net.map_or("", |(id, _)| id).to_owned()];
        let mut idle = self.idle.lock();
        if let Some(running) =
            idle.iter().position(|running| running.key == key).and_then(|at| idle.remove(at))
        {
            return Ok(running);
        }
        drop(idle);
        let mut engine = setting.start(true)?;
        let folder = net.map(|(_, net)| write_net(net)).transpose()?;
        if let Some(folder) = &folder {
            engine.set(&setting.net_option, &folder.path().join(NET_FILE).to_string_lossy())?;
        }
        Ok(Running { engine, key, _net: folder })
    }

    /// Keeps a process for a later job, and ends the oldest beyond `most`.
    pub(crate) fn put_back(&self, running: Running, most: usize) {
        let mut idle = self.idle.lock();
        idle.push_front(running);
        let kept = most.min(idle.len());
        let ended = idle.split_off(kept);
        // Ending a process takes time, which others must not spend waiting for the lock.
        drop(idle);
        drop(ended);
    }
}

/// A folder with the net in bullet's layout, and its shape beside it.
fn write_net(net: &Net) -> Result<TempDir, EnginesError> {
    let Net::Nnue(network) = net else { return Err(EnginesError::NotNnue) };
    let folder = tempfile::Builder::new().prefix("pawl-").tempdir()?;
    let path = folder.path().join(NET_FILE);
    std::fs::write(&path, network.to_bullet())?;
    std::fs::write(Shape::path_beside(&path), network.shape().to_toml())?;
    Ok(folder)
}
