//! What both workers and trainers call.

use pawl_proto::Role;
use pawl_proto::v1::leases_server::Leases;
use pawl_proto::v1::{HandBackRequest, Receipt};
use tonic::{Request, Response};

use super::auth::require;
use super::{Reply, Service};

/// Of a longer fault, the start and the end are kept.
const MAX_FAULT_LINES: usize = 24;
const MAX_FAULT_LINE_CHARS: usize = 800;

#[tonic::async_trait]
impl Leases for Service {
    async fn hand_back(&self, request: Request<HandBackRequest>) -> Reply<Receipt> {
        let may_train = require(&request, &[Role::Trainer]).is_ok();
        let may_play = require(&request, &[Role::Worker]).is_ok();
        let (HandBackRequest { job, fault, .. }, holder) =
            self.signed(request, |request| request.holder.take())?;
        let fault = fault.as_deref().map(shortened);
        let hand_back = self.core.ask(move |core| {
            // A worker and a trainer may have the same name, and neither may free the other's job.
            let is_training = core.held_training(&job, &holder.name)?.is_some();
            let is_allowed = if is_training { may_train } else { may_play };
            if is_allowed { core.hand_back(&job, &holder.name, fault) } else { Ok(false) }
        });
        Ok(Response::new(Receipt { counted: hand_back.await?? }))
    }
}

/// A caller's text, with no control characters but its line ends.
pub(super) fn shortened(fault: &str) -> String {
    let mut lines: Vec<_> = fault.lines().collect();
    if lines.len() > MAX_FAULT_LINES {
        lines.drain(1..=lines.len() - MAX_FAULT_LINES);
    }
    let plain =
        |line: &str| format!("{line:.MAX_FAULT_LINE_CHARS$}").replace(char::is_control, " ");
    lines.into_iter().map(plain).collect::<Vec<_>>().join("\n")
}
