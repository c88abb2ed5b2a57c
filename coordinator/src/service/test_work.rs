//! What workers call for tests.

use pawl_proto::v1::test_work_server::TestWork;
use pawl_proto::v1::{BuildReport, HandBackRequest, Receipt, Renewal};
use tonic::{Request, Response, Status};

use super::test_spec::is_commit;
use super::{Reply, Service, one_line};

/// Of a longer fault, the start and the end are kept.
const MAX_FAULT_LINES: usize = 24;
const MAX_FAULT_LINE_CHARS: usize = 800;

#[tonic::async_trait]
impl TestWork for Service {
    async fn report_build(&self, request: Request<BuildReport>) -> Reply<Renewal> {
        let (mut report, holder) = self.signed(request, |report| report.holder.take())?;
        for player in &mut report.players {
            if !player.commit.is_empty() && !is_commit(&player.commit) {
                return Err(Status::invalid_argument("a commit is not a full hash"));
            }
            player.subject = one_line(&player.subject);
        }
        report.fault = report.fault.as_deref().map(shortened);
        let wanted = self.core.ask(move |core| core.note_build(&holder.name, report)).await??;
        Ok(Response::new(Renewal { wanted }))
    }

    async fn hand_back(&self, request: Request<HandBackRequest>) -> Reply<Receipt> {
        let (HandBackRequest { job, fault, .. }, holder) =
            self.signed(request, |request| request.holder.take())?;
        let fault = fault.as_deref().map(shortened);
        let counted =
            self.core.ask(move |core| core.hand_back(&job, &holder.name, fault)).await??;
        Ok(Response::new(Receipt { counted }))
    }
}

/// A worker's text, with no control characters but its line ends.
fn shortened(fault: &str) -> String {
    let mut lines: Vec<_> = fault.lines().collect();
    if lines.len() > MAX_FAULT_LINES {
        lines.drain(1..=lines.len() - MAX_FAULT_LINES);
    }
    let plain =
        |line: &str| format!("{line:.MAX_FAULT_LINE_CHARS$}").replace(char::is_control, " ");
    lines.into_iter().map(plain).collect::<Vec<_>>().join("\n")
}
