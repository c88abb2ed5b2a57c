//! What the dashboard and `pawl admin` call.

use pawl_proto::check_name;
use pawl_proto::ids::QueueId;
use pawl_proto::v1::admin_server::Admin;
use pawl_proto::v1::{
    self, AddMeasurementRequest, Done, GenerationDetail, GenerationRef, ImportRequest, Join,
    ListRunsRequest, ListTokensRequest, MatchRef, MatchState, Receipt, RunRef, Runs, Settings,
    SettingsRequest, SnapshotPart, SnapshotRequest, StartMatchRequest, SubmitNetRequest, Token,
    TokenRef, Tokens, WatchStatusRequest, WorkerRef,
};
use prost::Message;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;
use tonic::{Request, Response, Status};
use tracing::info;

use super::{Replies, Reply, Service, one_line};
use crate::core::{Core, Refusal};
use crate::keyring::{Keyring, TokenError};

const MAX_MEASUREMENT_BYTES: usize = 2000;
const MAX_RUN_NAME_CHARS: usize = 60;
const SNAPSHOT_PART_BYTES: usize = 1 << 20;

#[tonic::async_trait]
impl Admin for Service {
    type WatchStatusStream = Replies<v1::Status>;
    type SnapshotStream = Replies<SnapshotPart>;

    async fn get_status(&self, request: Request<RunRef>) -> Reply<v1::Status> {
        let run = request.into_inner().run;
        let current = self.status.borrow().clone();
        if run.is_empty() || run == current.run {
            return Ok(Response::new(v1::Status::clone(&current)));
        }
        self.core.query(move |actor| actor.status_of(&run)).await.map(Response::new)
    }

    async fn watch_status(
        &self,
        request: Request<WatchStatusRequest>,
    ) -> Reply<Replies<v1::Status>> {
        let changes = WatchStream::new(self.status.clone());
        self.stream(&request, changes.map(|status| Ok(v1::Status::clone(&status))))
    }

    async fn get_generation(&self, request: Request<GenerationRef>) -> Reply<GenerationDetail> {
        let GenerationRef { run, generation } = request.into_inner();
        self.core.query(move |actor| actor.generation(&run, generation)).await.map(Response::new)
    }

    async fn add_measurement(&self, request: Request<AddMeasurementRequest>) -> Reply<Done> {
        let AddMeasurementRequest { run, measurement } = request.into_inner();
        let is_sound = |found: &v1::Measurement| {
            (found.rating + found.margin).is_finite() && found.encoded_len() < MAX_MEASUREMENT_BYTES
        };
        let measurement = measurement.filter(is_sound).ok_or_else(|| {
            Status::invalid_argument("the measurement is missing, too long or not finite")
        })?;
        let command = self
            .core
            .command(move |actor| Ok(actor.core_of(&run)?.add_measurement(measurement)?));
        command.await.map(done)
    }

    async fn pause(&self, request: Request<RunRef>) -> Reply<Done> {
        self.set_paused(request.into_inner().run, true).await
    }

    async fn resume(&self, request: Request<RunRef>) -> Reply<Done> {
        self.set_paused(request.into_inner().run, false).await
    }

    async fn change_settings(&self, request: Request<SettingsRequest>) -> Reply<Settings> {
        let asked = with_checked_name(request.into_inner())?;
        let toml = match asked.changes.is_empty() && asked.name.is_none() {
            true => self.core.query(move |actor| actor.settings_of(&asked.run)).await?,
            false => self.core.command(move |actor| actor.change_settings(asked)).await?,
        };
        Ok(Response::new(Settings { declarations: (self.declare)(&toml), toml }))
    }

    async fn roll_back(&self, request: Request<GenerationRef>) -> Reply<Done> {
        let GenerationRef { run, generation } = request.into_inner();
        self.core.command(move |actor| actor.roll_back(&run, generation)).await.map(done)
    }

    async fn import(&self, request: Request<ImportRequest>) -> Reply<Receipt> {
        Ok(Response::new(Receipt { counted: self.import_part(request.into_inner()).await? }))
    }

    async fn submit_net(&self, request: Request<SubmitNetRequest>) -> Reply<GenerationRef> {
        let SubmitNetRequest { run, net, name } = request.into_inner();
        let net = self.checked_net(&net).await?;
        let command = self.core.command(move |actor| {
            let core = actor.core_of(&run)?;
            Ok(GenerationRef {
                generation: core.submit(net, one_line(&name))?,
                run: core.run.id.clone(),
            })
        });
        command.await.map(Response::new)
    }

    async fn start_match(&self, request: Request<StartMatchRequest>) -> Reply<MatchRef> {
        let mut request = request.into_inner();
        let setup = request.lineup.clone().unwrap_or_default();
        let mut formats = [0; 2];
        for (side, net) in [&request.first, &request.second].into_iter().enumerate() {
            if setup.engines()[side].is_none() || !net.is_empty() {
                formats[side] = self.checked_net(net).await?.format;
            }
        }
        if let Some(asked) = &mut request.exhibition {
            asked.title = one_line(&asked.title);
        }
        let command = self.core.command(move |actor| {
            let core = actor.core_of(&request.run)?;
            let run = core.run.id.clone();
            let next_batch = core.buffer.counts().batches;
            Ok(MatchRef { run, number: core.start_match(request, formats)?.0, next_batch })
        });
        command.await.map(Response::new)
    }

    async fn get_match(&self, request: Request<MatchRef>) -> Reply<MatchState> {
        self.core.query(move |actor| actor.match_state(request.get_ref())).await.map(Response::new)
    }

    async fn close_match(&self, request: Request<MatchRef>) -> Reply<Done> {
        let MatchRef { run, number, .. } = request.into_inner();
        self.core
            .command(move |actor| Ok(actor.core_of(&run)?.close_match(QueueId(number))?))
            .await
            .map(done)
    }

    async fn reset(&self, request: Request<SettingsRequest>) -> Reply<RunRef> {
        let asked = with_checked_name(request.into_inner())?;
        let run = self.core.command(move |actor| actor.reset(asked)).await?;
        Ok(Response::new(RunRef { run }))
    }

    async fn list_runs(&self, _: Request<ListRunsRequest>) -> Reply<Runs> {
        Ok(Response::new(Runs { runs: self.core.query(|actor| actor.runs()).await? }))
    }

    async fn switch_run(&self, request: Request<RunRef>) -> Reply<Done> {
        self.core.command(move |actor| actor.switch_run(&request.get_ref().run)).await.map(done)
    }

    async fn drop_games(&self, request: Request<WorkerRef>) -> Reply<Done> {
        self.act_on_worker(request.into_inner(), Core::drop_games).await
    }

    async fn quarantine(&self, request: Request<WorkerRef>) -> Reply<Done> {
        self.act_on_worker(request.into_inner(), Core::quarantine).await
    }

    async fn pardon(&self, request: Request<WorkerRef>) -> Reply<Done> {
        self.act_on_worker(request.into_inner(), Core::pardon).await
    }

    async fn list_tokens(&self, _: Request<ListTokensRequest>) -> Reply<Tokens> {
        Ok(Response::new(Tokens { tokens: self.keyring.tokens() }))
    }

    async fn get_join(&self, request: Request<TokenRef>) -> Reply<Join> {
        self.join(&request.get_ref().name)
    }

    async fn issue_token(&self, request: Request<Token>) -> Reply<Join> {
        let Token { name, role } = request.into_inner();
        check_name(&name).map_err(|error| Status::invalid_argument(error.to_string()))?;
        let role = role.parse().map_err(|error| Status::invalid_argument(format!("{error}")))?;
        self.change_token(&name, "issued", move |keyring, name| keyring.issue(name, role)).await?;
        self.join(&name)
    }

    async fn rotate_token(&self, request: Request<TokenRef>) -> Reply<Join> {
        self.change_token(&request.get_ref().name, "rotated", Keyring::rotate).await?;
        self.join(&request.get_ref().name)
    }

    async fn revoke_token(&self, request: Request<TokenRef>) -> Reply<Done> {
        self.change_token(&request.get_ref().name, "revoked", Keyring::revoke).await.map(done)
    }

    async fn snapshot(&self, request: Request<SnapshotRequest>) -> Reply<Replies<SnapshotPart>> {
        let (snapshot, pin) = self.core.command(|actor| actor.snapshot()).await?;
        let mut records = snapshot.records.into_iter();
        let parts = std::iter::from_fn(move || {
            let mut part = SnapshotPart::default();
            let mut bytes = 0;
            while bytes < SNAPSHOT_PART_BYTES
                && let Some(record) = records.next()
            {
                bytes += record.encoded_len();
                part.records.push(record);
            }
            part.last = records.len() == 0;
            (!part.records.is_empty()).then_some(part)
        });
        let parts = tokio_stream::iter(parts).chain(tokio_stream::pending()).map(move |part| {
            let _held_as_long_as_the_stream = &pin;
            Ok(part)
        });
        self.stream(&request, parts)
    }
}

impl Service {
    async fn set_paused(&self, run: String, paused: bool) -> Reply<Done> {
        let command =
            self.core.command(move |actor| actor.core_of(&run).map(|core| core.set_paused(paused)));
        command.await.map(done)
    }

    async fn act_on_worker(
        &self,
        WorkerRef { run, name }: WorkerRef,
        action: fn(&mut Core, &str) -> Result<(), Refusal>,
    ) -> Reply<Done> {
        self.core.command(move |actor| Ok(action(actor.core_of(&run)?, &name)?)).await.map(done)
    }

    async fn change_token(
        &self,
        name: &str,
        verb: &str,
        change: impl FnOnce(&Keyring, &str) -> Result<(), TokenError> + Send + 'static,
    ) -> Result<(), Status> {
        let owned = name.to_owned();
        self.blocking(move |service| {
            change(&service.keyring, &owned).map_err(|error| service.explain(error))
        })
        .await?;
        info!("The token {name} is {verb}");
        Ok(())
    }

    fn join(&self, name: &str) -> Reply<Join> {
        let (role, join) = self.keyring.join(name).map_err(|error| self.explain(error))?;
        let local_only = join.is_local();
        Ok(Response::new(Join { join: join.to_string(), role: role.to_string(), local_only }))
    }

    fn explain(&self, error: TokenError) -> Status {
        match error {
            TokenError::Storage(error) => self.fail(error),
            TokenError::Unknown(_) => Status::not_found(error.to_string()),
            _ => Status::invalid_argument(error.to_string()),
        }
    }
}

fn with_checked_name(asked: SettingsRequest) -> Result<SettingsRequest, Status> {
    let Some(name) = asked.name.as_deref().map(str::trim) else { return Ok(asked) };
    if !(1..=MAX_RUN_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control)
    {
        let rule = format!("a run's name is one line of 1 to {MAX_RUN_NAME_CHARS} characters");
        return Err(Status::invalid_argument(rule));
    }
    let name = Some(name.to_owned());
    Ok(SettingsRequest { name, ..asked })
}

fn done((): ()) -> Response<Done> {
    Response::new(Done {})
}
