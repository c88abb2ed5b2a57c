//! The gRPC protocol, spoken by mock workers and to a mock coordinator.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use pawl_alphabeta::{Net, Simd};
use pawl_arena::Fingerprint;
use pawl_arena::{Cores, Player, RandomPlayer, Referee};
use pawl_games::Record;
use pawl_games::chess::Chess;
use pawl_proto::v1::files_server::{Files, FilesServer};
use pawl_proto::v1::training_client::TrainingClient;
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{
    Chunk, FileRef, GameRecord, GamesJob, Holder, LeaseGamesRequest, LeaseTrainingRequest, Outcome,
    SubmitCandidateRequest, SubmitGamesRequest, TrainedFiles, submit_candidate_request,
};
use pawl_proto::{Certificate, FileId, JoinSource, JoinString, Link, LinkError};
use pawl_worker::Worker;
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming};

use crate::stage::{Stage, count};

async fn lease(link: &Link, engine_id: String) -> Result<GamesJob, LinkError> {
    let holder = Some(Holder::new("mock".into()));
    let request =
        LeaseGamesRequest { holder, engine_id, version: "0.0.1".into(), ..Default::default() };
    let call = async |transport| WorkClient::new(transport).lease_games(request.clone()).await;
    Ok(link.call(call).await?.into_inner().job.unwrap())
}

async fn submit(link: &Link, job: &GamesJob, games: Vec<GameRecord>) -> Result<bool, LinkError> {
    let holder = Some(Holder::new("mock".into()));
    let request = SubmitGamesRequest { job: job.id.clone(), holder, games, core_millis: 0 };
    let call = async |transport| WorkClient::new(transport).submit_games(request.clone()).await;
    Ok(link.call(call).await?.into_inner().counted)
}

fn play_at_random(job: &GamesJob) -> Vec<GameRecord> {
    let referee = Referee { cutoffs: job.conditions.unwrap().into(), time_control: None };
    let play = |opening: &pawl_proto::v1::Opening| {
        let players: [&mut dyn Player<Chess>; 2] = [&mut RandomPlayer, &mut RandomPlayer];
        let game = referee.play(&opening.try_into().unwrap(), players, || true).unwrap();
        (&Record { players: [job.first.clone(), job.second.clone()], ..game }).into()
    };
    job.openings.iter().map(play).collect()
}

async fn worker_link(stage: &Stage) -> Link {
    Link::open(JoinSource::File(stage.path("data/join/worker"))).await.unwrap()
}

#[tokio::test]
async fn a_batch_that_is_sent_three_times_across_a_kill_counts_once() {
    let stage = Stage::new();
    let coordinator = stage.start("coordinator");
    let link = worker_link(&stage).await;
    let job = lease(&link, Fingerprint::take(Simd::best()).engine_id).await.unwrap();
    let games = play_at_random(&job);
    drop(coordinator);

    // The upload begins while there is no coordinator.
    let (counted, coordinator) =
        tokio::join!(submit(&link, &job, games.clone()), async { stage.start("coordinator") });
    assert!(counted.unwrap());
    assert!(!submit(&link, &job, games.clone()).await.unwrap());
    drop(coordinator);
    let mut coordinator = stage.start("coordinator");
    assert!(!submit(&link, &job, games.clone()).await.unwrap());
    let status = stage.status_when(&mut coordinator, |status| count(status, "games") > 0);
    assert_eq!(count(&status, "games"), games.len() as u64);
}

#[tokio::test]
async fn games_that_were_not_played_as_the_job_says_are_refused() {
    let stage = Stage::new();
    let _coordinator = stage.start("coordinator --set jobs.other_engines=false");
    let link = worker_link(&stage).await;
    let other_engine = lease(&link, "alphabeta-0-0".into()).await.unwrap_err();
    assert!(other_engine.to_string().contains("(Pawl 0.0.1) is too old"), "{other_engine}");

    let job = lease(&link, Fingerprint::take(Simd::best()).engine_id).await.unwrap();
    type Forgery = fn(&mut GameRecord);
    let forgeries: [(Forgery, &str); 4] = [
        (|game| game.plies[3].r#move = 63 << 6, "illegal"),
        (|game| game.first.push('0'), "players"),
        (|game| game.opening.as_mut().unwrap().moves.clear(), "opening"),
        (
            |game| match game.outcome() {
                Outcome::Draw => game.set_outcome(Outcome::FirstWins),
                _ => game.set_outcome(Outcome::Draw),
            },
            "result",
        ),
    ];
    for (forge, expected) in forgeries {
        let mut games = play_at_random(&job);
        forge(&mut games[0]);
        let error = submit(&link, &job, games).await.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let mut oversized = play_at_random(&job);
    oversized[0].first = "0".repeat(5 << 20);
    let error = submit(&link, &job, oversized).await.unwrap_err().to_string();
    assert!(error.contains("too large"), "{error}");
    let mut unleased = job.clone();
    unleased.id.as_mut().unwrap().number += 1;
    let error = submit(&link, &unleased, play_at_random(&job)).await.unwrap_err().to_string();
    assert!(error.contains("never leased"), "{error}");

    assert!(submit(&link, &job, play_at_random(&job)).await.unwrap());
    assert!(matches!(link.upload(b"a net").await, Err(LinkError::TurnedAway(_))));
}

#[tokio::test(flavor = "multi_thread")]
async fn real_workers_convict_one_whose_legal_games_are_not_the_engines() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator --preset quick --set audit.share=1");
    let link = worker_link(&stage).await;
    let job = lease(&link, Fingerprint::take(Simd::best()).engine_id).await.unwrap();
    assert!(submit(&link, &job, play_at_random(&job)).await.unwrap());

    let _honest = ["a", "b"].map(|name| stage.start(&format!("worker --threads 1 --name {name}")));
    let status = stage.status_when(&mut coordinator, |status| {
        status["workers"][2]["quarantine"].is_string()
            && status["workers"][0]["audits"]["passed"].as_u64() > Some(3)
    });
    assert_eq!(status["workers"][2]["name"], "mock");
    assert!((0..2).all(|honest| status["workers"][honest]["quarantine"].is_null()));
    assert!(count(&status["buffer"], "positions") < count(&status, "positions"));
    let error = lease(&link, Fingerprint::take(Simd::best()).engine_id).await.unwrap_err();
    assert!(error.to_string().contains("quarantined"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_candidate_that_is_malformed_or_overflows_is_rejected_with_its_reason() {
    let stage = Stage::new();
    let eager = "--set texel.first_positions=1000 --set texel.fresh_positions=1000";
    let _coordinator = stage.start(&format!("coordinator --preset quick {eager}"));
    let _worker = stage.start("worker --threads 1");
    let link = Link::open(JoinSource::File(stage.path("data/join/trainer"))).await.unwrap();
    let holder = Some(Holder::new("mock".into()));
    let net = Net::builtin().to_bytes();
    let overflowing = [&net[..16], &vec![0x7f; net.len() - 16]].concat();
    for bytes in [&net[..1000], &overflowing] {
        let mut trainer = TrainingClient::new(link.transport());
        let job = loop {
            let lease = trainer.lease_training(LeaseTrainingRequest {
                holder: holder.clone(),
                ..Default::default()
            });
            match lease.await.unwrap().into_inner().job {
                Some(job) => break job.id,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        };
        let net = link.upload(bytes).await.unwrap();
        let checkpoint = link.upload(b"state").await.unwrap();
        let outcome =
            Some(submit_candidate_request::Outcome::Trained(TrainedFiles { net, checkpoint }));
        let request = SubmitCandidateRequest { job, report: None, outcome, holder: holder.clone() };
        assert!(trainer.submit_candidate(request).await.unwrap().get_ref().counted);
    }
    stage.stdout("admin pause");
    let status = stage.json("status");
    let reason = |index: usize| status["generations"][index]["reason"].as_str().unwrap();
    assert!(reason(0).contains("bytes") && reason(1).contains("overflow"), "{status}");
    assert_eq!(status["champion"], status["start"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_takes_no_jobs_while_it_rests() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator --preset quick");
    let (on_battery, resting) = tokio::sync::watch::channel(true);
    let worker = Worker::new(worker_link(&stage).await, "laptop".into(), Cores::new(1));
    let working = tokio::spawn(worker.resting_while(resting).run(Default::default()));
    let _desktop = stage.start("worker --threads 1 --name desktop");
    let status = stage.status_when(&mut coordinator, |status| count(status, "games") > 0);
    assert_eq!(status["workers"].as_array().unwrap().len(), 1);
    on_battery.send_replace(false);
    stage.status_when(&mut coordinator, |status| status["workers"][1]["games"].as_u64() > Some(0));
    working.abort();
}

/// Serves one file, and the first time only half of it.
struct Flaky(AtomicUsize);

const FILE: &[u8] = b"every byte of a net";

#[tonic::async_trait]
impl Files for Flaky {
    type DownloadStream = tokio_stream::Once<Result<Chunk, Status>>;

    async fn download(
        &self,
        _: Request<FileRef>,
    ) -> Result<Response<Self::DownloadStream>, Status> {
        let length = if self.0.fetch_add(1, Relaxed) == 0 { FILE.len() / 2 } else { FILE.len() };
        Ok(Response::new(tokio_stream::once(Ok(Chunk { data: FILE[..length].to_vec() }))))
    }

    async fn upload(&self, _: Request<Streaming<Chunk>>) -> Result<Response<FileRef>, Status> {
        Err(Status::unimplemented("it only serves"))
    }
}

#[tokio::test]
async fn a_net_that_arrives_cut_short_is_fetched_again() {
    let certificate = Certificate::generate().unwrap();
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let join = JoinString {
        token: "token".into(),
        host: "127.0.0.1".into(),
        port: incoming.local_addr().unwrap().port(),
        fingerprint: certificate.fingerprint().unwrap(),
    };
    let mut server = Server::builder().tls_config(certificate.server_config()).unwrap();
    let router = server.add_service(FilesServer::new(Flaky(AtomicUsize::new(0))));
    tokio::spawn(router.serve_with_incoming(incoming));

    let link = Link::open(JoinSource::Given(join)).await.unwrap();
    assert_eq!(link.download(&FileId::of(FILE).to_string()).await.unwrap(), FILE);
}
