//! What trainers call.

use pawl_proto::v1::submit_candidate_request::Outcome;
use pawl_proto::v1::training_server::Training;
use pawl_proto::v1::{
    Epoch, LeaseTrainingRequest, LeaseTrainingResponse, NumberedBatch, Receipt, Renewal,
    StreamBatchesRequest, SubmitCandidateRequest, TrainedFiles, TrainingProgress,
};
use tokio_stream::StreamExt;
use tonic::{Request, Response, Status};
use tracing::warn;

use super::{Replies, Reply, Service, checked_holder};
use crate::core::Trained;

/// These keep a generation's record small: sled does not sync large values.
const MAX_EPOCHS: usize = 200;
const MAX_TEXT_CHARS: usize = 200;

#[tonic::async_trait]
impl Training for Service {
    type StreamBatchesStream = Replies<NumberedBatch>;

    async fn lease_training(
        &self,
        request: Request<LeaseTrainingRequest>,
    ) -> Reply<LeaseTrainingResponse> {
        let holder = checked_holder(request.into_inner().holder)?;
        let job = self.core.ask(move |core| core.lease_training(&holder)).await?;
        Ok(Response::new(LeaseTrainingResponse { job }))
    }

    async fn stream_batches(
        &self,
        request: Request<StreamBatchesRequest>,
    ) -> Reply<Replies<NumberedBatch>> {
        let StreamBatchesRequest { run, batches } = request.into_inner();
        let range = batches.unwrap_or_default();
        let batches =
            self.core.ask(move |core| (core.run_id() == run).then(|| core.batches(range)));
        let batches =
            batches.await?.ok_or_else(|| Status::not_found("that is not the current run"))?;
        let service = self.clone();
        let loaded = tokio_stream::iter(batches).then(move |stored| {
            let service = service.clone();
            async move { (stored.number, service.blocking(move |s| s.load(&stored.file)).await) }
        });
        // One lost batch must not stop all training until it has left the buffer.
        let whole = loaded.filter_map(|(number, batch)| match batch {
            Err(error) if error.code() == tonic::Code::NotFound => {
                warn!("Training goes without batch {number}: {}", error.message());
                None
            }
            batch => Some(batch.map(|batch| NumberedBatch { number, batch })),
        });
        Ok(Response::new(Box::pin(whole)))
    }

    async fn report_training(&self, request: Request<TrainingProgress>) -> Reply<Renewal> {
        let mut report = request.into_inner();
        report.step = one_line(&report.step);
        keep_reportable(&mut report.epochs);
        let wanted = self.core.ask(move |core| core.note_training_progress(report)).await?;
        Ok(Response::new(Renewal { wanted }))
    }

    async fn submit_candidate(&self, request: Request<SubmitCandidateRequest>) -> Reply<Receipt> {
        let SubmitCandidateRequest { job, report, outcome } = request.into_inner();
        let asked = job.clone();
        if self.core.ask(move |core| core.training_learner(&asked)).await?.is_none() {
            return Ok(Response::new(Receipt { counted: false }));
        }
        let mut report = report.unwrap_or_default();
        keep_reportable(&mut report.epochs);
        let trained = match outcome.ok_or_else(|| Status::invalid_argument("it has no outcome"))? {
            Outcome::Trained(files) => {
                self.blocking(|service| service.check_candidate(files)).await?
            }
            Outcome::Failure(why) => Trained::Unusable(one_line(&why)),
        };
        let counted =
            self.core.ask(move |core| core.accept_training(&job, report, trained)).await?;
        Ok(Response::new(Receipt { counted }))
    }
}

impl Service {
    fn check_candidate(
        &self,
        TrainedFiles { net, checkpoint }: TrainedFiles,
    ) -> Result<Trained, Status> {
        self.load(&checkpoint)?;
        Ok(match (self.check_net)(&self.load(&net)?) {
            Ok(kind) => Trained::Candidate { net, kind, checkpoint },
            Err(why) => Trained::Unusable(one_line(&why)),
        })
    }
}

fn one_line(text: &str) -> String {
    text.chars().take(MAX_TEXT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Keeps the last epochs whose losses JSON can hold.
fn keep_reportable(epochs: &mut Vec<Epoch>) {
    epochs.retain(|epoch| {
        let losses = [Some(epoch.train_loss), epoch.holdout_loss, epoch.quantised_loss];
        losses.into_iter().flatten().all(f64::is_finite)
    });
    epochs.drain(..epochs.len().saturating_sub(MAX_EPOCHS));
}
