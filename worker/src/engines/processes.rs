//! The processes of outside engines, which are kept from one job to the next.

use std::borrow::{Borrow, BorrowMut};
use std::collections::VecDeque;
use std::path::PathBuf;

use parking_lot::Mutex;
use pawl_arena::OutsideEngine;
use pawl_proto::v1::TestPlayer;

use super::error::EnginesError;
use super::net_folder::NetFolder;
use super::setting::EngineSetting;
use crate::nets::NetFile;

/// A process keeps the net that it was started with, since many engines cannot change theirs.
pub(crate) struct Running {
    pub(crate) engine: OutsideEngine,
    /// The build, the net's id, and the names of the options that jobs have set. Processes with the
    /// same key can stand in for each other.
    key: Vec<String>,
    _net: Option<NetFolder>,
}

impl Borrow<OutsideEngine> for Running {
    fn borrow(&self) -> &OutsideEngine {
        &self.engine
    }
}

impl BorrowMut<OutsideEngine> for Running {
    fn borrow_mut(&mut self) -> &mut OutsideEngine {
        &mut self.engine
    }
}

/// One build of an engine.
pub(super) struct Program {
    pub(super) setting: EngineSetting,
    pub(super) path: PathBuf,
    /// It is the same for programs that play the same.
    pub(super) fingerprint: String,
}

/// Those that wait for a job, the latest first.
#[derive(Default)]
pub(super) struct Processes(Mutex<VecDeque<Running>>);

impl Processes {
    /// A process of `program` with the options of `player`, and with its `net` if that is given.
    pub(super) fn take(
        &self,
        program: Program,
        player: &TestPlayer,
        net: Option<&NetFile>,
    ) -> Result<Running, EnginesError> {
        let build = [&program.setting.name, &program.fingerprint, &player.net];
        let key: Vec<_> = build.into_iter().chain(player.options.keys()).cloned().collect();
        let mut idle = self.0.lock();
        let found =
            idle.iter().position(|running| running.key == key).and_then(|at| idle.remove(at));
        drop(idle);
        let mut running = found.map_or_else(|| start(program, key, net), Ok)?;
        for (option, value) in &player.options {
            if running.engine.identity().may_be_a_path(option, value) {
                let engine = player.engine.clone();
                return Err(EnginesError::MayBeAPath { engine, option: option.clone() });
            }
            running.engine.set(option, value)?;
        }
        Ok(running)
    }

    /// Keeps a process for a later job, and ends the oldest beyond `most`.
    pub(super) fn put_back(&self, running: Running, most: usize) {
        let mut idle = self.0.lock();
        idle.push_front(running);
        let kept = most.min(idle.len());
        let ended = idle.split_off(kept);
        // Ending a process takes time, which others must not spend waiting for the lock.
        drop(idle);
        drop(ended);
    }
}

fn start(
    program: Program,
    key: Vec<String>,
    net: Option<&NetFile>,
) -> Result<Running, EnginesError> {
    let mut engine = program.setting.start(program.path, true)?;
    let folder = net.map(NetFolder::with).transpose()?;
    if let Some(folder) = &folder {
        engine.set(&program.setting.net_option, &folder.net().to_string_lossy())?;
    }
    Ok(Running { engine, key, _net: folder })
}
