//! What `pawl test` and the dashboard's page of tests call.

use pawl_proto::ids::QueueId;
use pawl_proto::v1::tests_server::Tests;
use pawl_proto::v1::{
    ListTestsRequest, Test, TestChange, TestGames, TestGamesRequest, TestList, TestRef, TestSpec,
};
use pawl_proto::versions::net_format;
use tonic::{Request, Response, Status};

use super::test_spec::{check_note, check_share, checked};
use super::{Reply, Service};
use crate::core::{Core, Refusal};
use crate::view;

#[tonic::async_trait]
impl Tests for Service {
    async fn add_test(&self, request: Request<TestSpec>) -> Reply<Test> {
        let game = self.core.ask(|core| core.run.game).await?;
        let mut spec = checked(request.into_inner(), game).map_err(Status::invalid_argument)?;
        self.check_files(&mut spec).await?;
        let command = self.core.command(move |actor| {
            let core = actor.core_of("")?;
            let id = core.add_test(spec)?;
            Ok(detail(core, id)?)
        });
        command.await.map(Response::new)
    }

    async fn list_tests(&self, request: Request<ListTestsRequest>) -> Reply<TestList> {
        let ended = request.into_inner().ended.map_or(usize::MAX, |count| count as usize);
        let tests = self.core.ask(move |core| view::tests(core, ended)).await?;
        Ok(Response::new(TestList { tests }))
    }

    async fn get_test(&self, request: Request<TestRef>) -> Reply<Test> {
        let id = QueueId(request.into_inner().id);
        Ok(Response::new(self.core.ask(move |core| detail(core, id)).await??))
    }

    async fn change_test(&self, request: Request<TestChange>) -> Reply<Test> {
        let change = request.into_inner();
        change.share.map_or(Ok(()), check_share).map_err(Status::invalid_argument)?;
        change.note.as_deref().map_or(Ok(()), check_note).map_err(Status::invalid_argument)?;
        let command = self.core.command(move |actor| {
            let core = actor.core_of("")?;
            let before = detail(core, QueueId(change.id))?;
            let id = core.change_test(change)?;
            Ok(detail(core, id).unwrap_or(before))
        });
        command.await.map(Response::new)
    }

    async fn list_test_games(&self, request: Request<TestGamesRequest>) -> Reply<TestGames> {
        self.core
            .query(move |actor| actor.test_games(request.into_inner()))
            .await
            .map(Response::new)
    }
}

impl Service {
    /// An outside engine's net may be any file, and Pawl's must be one that it can play. It notes their formats.
    async fn check_files(&self, spec: &mut TestSpec) -> Result<(), Status> {
        for player in &mut spec.players {
            player.net_format = match (player.net.is_empty(), player.engine.is_empty()) {
                (true, _) => 0,
                (false, true) => self.checked_net(&player.net).await?.format,
                (false, false) => net_format(&self.load(&player.net).await?),
            };
        }
        if !spec.book.is_empty() {
            let id = spec.book.clone();
            self.blocking(move |service| service.book(&id)).await?;
        }
        Ok(())
    }
}

fn detail(core: &Core, id: QueueId) -> Result<Test, Refusal> {
    core.queued_test(id).map(|test| view::test_detail(core, test))
}
