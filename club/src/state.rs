//! The state that all of the club's pages share.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use pawl_arena::Cores;

use crate::discord::{Notifier, Webhook};
use crate::engine_pool::EnginePool;
use crate::opponent::MoveSearch;
use crate::store::Store;

/// The games, analyses and reviews of one folder.
pub struct Club {
    pub(crate) store: Store,
    pub(crate) cores: Cores,
    pub(crate) opponent: Mutex<Option<Arc<MoveSearch>>>,
    pub(crate) engine_pool: EnginePool,
    /// The review that is being made.
    pub(crate) reviewing: Mutex<Option<i64>>,
    pub(crate) notifier: Option<Notifier>,
}

impl Club {
    /// The club that keeps its store in `folder`, which is not touched until it is needed. Each
    /// search takes one of `cores`.
    pub fn new(folder: &Path, cores: Cores, webhook: Option<Webhook>) -> Arc<Self> {
        Arc::new(Self {
            store: Store::new(folder),
            cores,
            opponent: Mutex::default(),
            engine_pool: EnginePool::default(),
            reviewing: Mutex::default(),
            notifier: webhook.map(Notifier::start),
        })
    }
}
