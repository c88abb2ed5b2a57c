//! What trainers call.

use pawl_proto::v1::submit_candidate_request::Outcome;
use pawl_proto::v1::training_server::Training;
use pawl_proto::v1::{
    ArchivedBatches, BatchFile, Epoch, FileIds, Holder, LeaseTrainingRequest,
    LeaseTrainingResponse, ListArchiveRequest, ListBatchesRequest, NetInfo, Receipt, Renewal,
    SubmitCandidateRequest, TrainedFiles, TrainingProgress,
};
use tokio_stream::StreamExt;
use tonic::{Code, Request, Response, Status};

use super::{Replies, Reply, Service, one_line, short_version};
use crate::core::Trained;

/// These keep a generation's record small.
const MAX_EPOCHS: usize = 200;
const MAX_OUTPUT_LINES: usize = 40;
const IDS_PER_MESSAGE: usize = 10_000;

#[tonic::async_trait]
impl Training for Service {
    type ListBatchesStream = Replies<FileIds>;
    type ListArchiveStream = Replies<ArchivedBatches>;
    type FetchBatchesStream = Replies<BatchFile>;

    async fn lease_training(
        &self,
        request: Request<LeaseTrainingRequest>,
    ) -> Reply<LeaseTrainingResponse> {
        let (mut request, holder) = self.signed(request, |request| request.holder.take())?;
        request.version = short_version(&request.version);
        let job = self.core.ask(move |core| core.lease_training(&holder, request)).await?;
        Ok(Response::new(LeaseTrainingResponse { job }))
    }

    async fn list_batches(&self, request: Request<ListBatchesRequest>) -> Reply<Replies<FileIds>> {
        let ListBatchesRequest { run, batches, newest } = request.get_ref().clone();
        let range = batches.unwrap_or_default();
        let files = self
            .core
            .ask(move |core| core.check_run(&run).map(|()| core.buffer.replay.files(range)));
        let files = files.await?.map_err(|other| Status::not_found(other.to_string()))?;
        let skipped = if newest > 0 { files.len().saturating_sub(newest as usize) } else { 0 };
        let pages: Vec<_> = files[skipped..]
            .chunks(IDS_PER_MESSAGE)
            .map(|ids| FileIds { ids: ids.to_vec() })
            .collect();
        self.stream(&request, tokio_stream::iter(pages).map(Ok))
    }

    async fn list_archive(
        &self,
        request: Request<ListArchiveRequest>,
    ) -> Reply<Replies<ArchivedBatches>> {
        let asked = request.get_ref().clone();
        let batches = self.core.query(move |actor| actor.archive(&asked)).await?;
        let page = |batches: &[_]| ArchivedBatches { batches: batches.to_vec() };
        let pages: Vec<_> = batches.chunks(IDS_PER_MESSAGE).map(page).collect();
        self.stream(&request, tokio_stream::iter(pages).map(Ok))
    }

    async fn fetch_batches(&self, request: Request<FileIds>) -> Reply<Replies<BatchFile>> {
        let service = self.clone();
        let loaded = tokio_stream::iter(request.get_ref().ids.clone()).then(move |id| {
            let service = service.clone();
            async move { service.load(&id).await.map(|batch| BatchFile { id, batch }) }
        });
        // One lost batch must not stop all training until it has left the buffer.
        let is_lost = |error: &Status| error.code() == Code::NotFound;
        let whole = loaded.filter(move |loaded| !loaded.as_ref().is_err_and(is_lost));
        self.stream(&request, whole)
    }

    async fn report_training(&self, request: Request<TrainingProgress>) -> Reply<Renewal> {
        let (mut report, holder) =
            self.signed(request, |report| report.progress.as_mut()?.holder.take())?;
        report.progress.get_or_insert_default().holder = Some(holder);
        report.step = one_line(&report.step);
        keep_reportable(&mut report.epochs);
        let wanted = self.core.ask(move |core| core.note_training_progress(report)).await?;
        Ok(Response::new(Renewal { wanted }))
    }

    async fn submit_candidate(&self, request: Request<SubmitCandidateRequest>) -> Reply<Receipt> {
        let (request, holder) = self.signed(request, |request| request.holder.take())?;
        let outcome = request.outcome.clone();
        let counted = self.take_candidate(request, holder).await?;
        if let Some(Outcome::Trained(TrainedFiles { net, checkpoint })) = outcome {
            self.files.end_upload(&net);
            self.files.end_upload(&checkpoint);
        }
        Ok(Response::new(Receipt { counted }))
    }
}

impl Service {
    /// Hands a training result to the core, and says whether it counts.
    async fn take_candidate(
        &self,
        request: SubmitCandidateRequest,
        holder: Holder,
    ) -> Result<bool, Status> {
        let SubmitCandidateRequest { job, report, outcome, .. } = request;
        let asked = job.clone();
        let name = holder.name.clone();
        if self.core.ask(move |core| core.held_training(&asked, &name)).await??.is_none() {
            return Ok(false);
        }
        let mut report = report.unwrap_or_default();
        keep_reportable(&mut report.epochs);
        let last_lines = &report.output[report.output.len().saturating_sub(MAX_OUTPUT_LINES)..];
        report.output = last_lines.iter().map(|line| one_line(line)).collect();
        let trained = match outcome.ok_or_else(|| Status::invalid_argument("it has no outcome"))? {
            Outcome::Trained(files) => self.check_candidate(files).await?,
            Outcome::Failure(why) => Trained::Unusable(one_line(&why)),
        };
        let accept =
            self.core.ask(move |core| core.accept_training(&job, &holder.name, report, trained));
        Ok(accept.await??)
    }

    async fn check_candidate(&self, files: TrainedFiles) -> Result<Trained, Status> {
        let TrainedFiles { net, checkpoint } = files;
        let bytes = self.load(&net).await?;
        let saved = self.load(&checkpoint).await?;
        let game = self.core.ask(|core| core.run.game).await?;
        self.blocking(move |service| {
            Ok(match service.check_net.describe(game, &bytes) {
                Ok(_) if service.check_net.describe(game, &saved).is_ok() => {
                    Trained::Unusable("its checkpoint is a net".into())
                }
                Ok(info) => Trained::Candidate { net: NetInfo { id: net, ..info }, checkpoint },
                Err(why) => Trained::Unusable(one_line(&why)),
            })
        })
        .await
    }
}

/// Keeps the last epochs whose losses JSON can hold.
fn keep_reportable(epochs: &mut Vec<Epoch>) {
    epochs.retain(|epoch| {
        let losses = [Some(epoch.train_loss), epoch.holdout_loss, epoch.quantised_loss];
        let of_a_policy = [epoch.policy_loss, epoch.value_loss, epoch.accuracy];
        losses.into_iter().chain(of_a_policy).flatten().all(f64::is_finite)
    });
    epochs.drain(..epochs.len().saturating_sub(MAX_EPOCHS));
}
