//! The engines that analyse: those that are searching, and those that are kept for later.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use pawl_alphabeta::{Engine, Signals};

/// Starting an analysis beyond this number stops the oldest.
const MAX_ANALYSES: usize = 4;

#[derive(Default)]
pub(crate) struct EnginePool {
    working: Mutex<VecDeque<Arc<Signals>>>,
    /// Idle engines are kept, since the next position is usually near those in their hash tables.
    idle: Mutex<Vec<Engine>>,
}

impl EnginePool {
    pub(crate) fn take_idle(&self) -> Option<Engine> {
        self.idle.lock().pop()
    }

    pub(crate) fn register(&self) -> Arc<Signals> {
        let mut working = self.working.lock();
        let signals = Arc::<Signals>::default();
        working.push_back(signals.clone());
        if working.len() > MAX_ANALYSES {
            working.pop_front().inspect(|oldest| oldest.stop());
        }
        signals
    }

    pub(crate) fn release(&self, engine: Engine, signals: &Arc<Signals>) {
        self.working.lock().retain(|other| !Arc::ptr_eq(other, signals));
        let mut idle = self.idle.lock();
        if idle.len() < MAX_ANALYSES {
            idle.push(engine);
        }
    }
}
