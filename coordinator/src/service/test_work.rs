//! What workers call for tests.

use pawl_proto::v1::test_work_server::TestWork;
use pawl_proto::v1::{BuildReport, Renewal};
use tonic::{Request, Response, Status};

use super::leases::shortened;
use super::test_spec::is_commit;
use super::{Reply, Service, one_line};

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
}
