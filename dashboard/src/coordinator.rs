//! Calls to the coordinator for a page that is waiting, so none is tried for long.

use std::time::Duration;

use pawl_alphabeta::Net;
use pawl_arena::AnyNet;
use pawl_games::GameKind;
use pawl_proto::v1::admin_client::AdminClient;
use pawl_proto::v1::tests_client::TestsClient;
use pawl_proto::v1::{
    Batch, BatchRange, GenerationDetail, GenerationRef, ListBatchesRequest, ListRunsRequest,
    RunRef, Runs, Settings, SettingsRequest, Status, Test, TestChange, TestRef,
};
use pawl_proto::{Link, LinkError, Transport, admin_client, tests_client};
use prost::Message;
use tonic::{Code, Response};

use crate::problem::Problem;

const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub(crate) struct Coordinator(pub(crate) Link);

impl Coordinator {
    pub(crate) async fn ask<T, F>(
        &self,
        call: impl FnOnce(AdminClient<Transport>) -> F,
    ) -> Result<T, Problem>
    where
        F: Future<Output = Result<Response<T>, tonic::Status>>,
    {
        self.call(|transport| call(admin_client(transport))).await
    }

    pub(crate) async fn ask_queue<T, F>(
        &self,
        call: impl FnOnce(TestsClient<Transport>) -> F,
    ) -> Result<T, Problem>
    where
        F: Future<Output = Result<Response<T>, tonic::Status>>,
    {
        self.call(|transport| call(tests_client(transport))).await
    }

    async fn call<T, F>(&self, call: impl FnOnce(Transport) -> F) -> Result<T, Problem>
    where
        F: Future<Output = Result<Response<T>, tonic::Status>>,
    {
        let answer = self.0.call_once(async |transport| match call(transport).await {
            Err(status) if status.code() == Code::NotFound => {
                Ok(Err(Problem::not_found(status.message())))
            }
            answer => answer.map(|answer| Ok(answer.into_inner())),
        });
        with_timeout(answer).await?
    }

    pub(crate) async fn upload(&self, bytes: &[u8]) -> Result<String, Problem> {
        with_timeout(self.0.upload(bytes)).await
    }

    pub(crate) async fn status(&self, run: String) -> Result<Status, Problem> {
        self.ask(async |mut admin| admin.get_status(RunRef { run }).await).await
    }

    pub(crate) async fn runs(&self) -> Result<Runs, Problem> {
        self.ask(async |mut admin| admin.list_runs(ListRunsRequest {}).await).await
    }

    pub(crate) async fn generation(
        &self,
        run: String,
        generation: u32,
    ) -> Result<GenerationDetail, Problem> {
        let request = GenerationRef { run, generation };
        self.ask(async |mut admin| admin.get_generation(request).await).await
    }

    /// The settings after the request's changes, of which there may be none.
    pub(crate) async fn change_settings(
        &self,
        request: SettingsRequest,
    ) -> Result<Settings, Problem> {
        self.ask(async |mut admin| admin.change_settings(request).await).await
    }

    pub(crate) async fn test(&self, id: u64) -> Result<Test, Problem> {
        self.ask_queue(async |mut queue| queue.get_test(TestRef { id }).await).await
    }

    pub(crate) async fn change_test(&self, change: TestChange) -> Result<Test, Problem> {
        self.ask_queue(async |mut queue| queue.change_test(change).await).await
    }

    pub(crate) async fn file(&self, id: &str) -> Result<Vec<u8>, Problem> {
        with_timeout(self.0.download(id)).await
    }

    /// Those of the files that have not been pruned or damaged.
    pub(crate) async fn files_that_are_left(
        &self,
        ids: &[String],
    ) -> Result<Vec<Vec<u8>>, Problem> {
        let mut files = Vec::new();
        for id in ids {
            let download = async {
                match self.0.download(id).await {
                    Err(LinkError::Refused(_)) => Ok(None),
                    other => other.map(Some),
                }
            };
            files.extend(with_timeout(download).await?);
        }
        Ok(files)
    }

    pub(crate) async fn net(&self, id: &str) -> Result<Net, Problem> {
        AnyNet::from_bytes(&self.file(id).await?).and_then(AnyNet::chess).map_err(Problem::invalid)
    }

    pub(crate) async fn batch(&self, id: String) -> Result<Batch, Problem> {
        let batch = self.batches(&[id]).await?.pop();
        batch
            .ok_or_else(|| Problem::not_found("there are no such games; they may have been pruned"))
    }

    /// The newest `count` batches of the buffer, oldest first.
    pub(crate) async fn newest_batches(
        &self,
        run: String,
        count: u32,
    ) -> Result<Vec<Batch>, Problem> {
        let batches = Some(BatchRange { first: 0, end: u64::MAX });
        let request = ListBatchesRequest { run, batches, newest: count };
        let ids = with_timeout(self.0.list_batches(request)).await?;
        self.batches(&ids).await
    }

    async fn batches(&self, ids: &[String]) -> Result<Vec<Batch>, Problem> {
        let files = with_timeout(self.0.fetch_batches(ids)).await?;
        Ok(files.iter().filter_map(|file| Batch::decode(&*file.batch).ok()).collect())
    }
}

/// The game that a status or a batch names.
pub(crate) fn game_named(name: &str) -> GameKind {
    name.parse().unwrap_or_default()
}

/// The id of the net of generation `number`.
pub(crate) fn net_id(status: &Status, number: u32) -> Result<String, Problem> {
    let id = status.net_id(number).map(str::to_owned);
    id.ok_or_else(|| Problem::not_found(format!("the run has no net of generation {number}")))
}

async fn with_timeout<T>(call: impl Future<Output = Result<T, LinkError>>) -> Result<T, Problem> {
    Ok(tokio::time::timeout(TIMEOUT, call).await.map_err(|_| Problem::out_of_reach())??)
}
