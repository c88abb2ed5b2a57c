//! The state of the routes about a run.

use std::sync::Arc;

use pawl_arena::Runner;

use crate::coordinator::Coordinator;
use crate::feed::Feed;
use crate::guard::Auth;
use crate::probe::Probes;
use crate::throughput::Throughput;

/// What every route about a run can reach.
#[derive(Clone)]
pub(crate) struct App {
    pub(crate) coordinator: Coordinator,
    pub(crate) feed: Feed,
    pub(crate) auth: Auth,
    pub(crate) runner: Arc<Runner>,
    pub(crate) probes: Arc<Probes>,
    pub(crate) throughput: Arc<Throughput>,
}
