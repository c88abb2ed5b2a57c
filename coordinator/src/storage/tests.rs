//! Random sequences of everything that makes, names and deletes files, on a real folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pawl_games::chess::Chess;
use pawl_games::{Ending, Entry, GameKind, GameResult, Opening, Outcome, Purpose, Record, Rng};
use pawl_proto::v1::{Batch, ImportRequest, LeaseGamesRequest, NetInfo, SettingsRequest};
use pawl_proto::{DataFolder, FileId};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::{Backup, Snapshot, Storage};
use crate::actor::{Actor, Declined};
use crate::coordinator::{Coordinator, Setup};
use crate::core::simulation::world::{holder, learner, play};
use crate::core::{Assignment, Core, Trained};
use crate::error::Error;
use crate::plan::{Occasion, Origin, Plan};
use crate::service::Service;

const SEQUENCES: u64 = 12;
const STEPS: usize = 40;

/// The settings are the size of the archive, in megabytes.
fn plan(stored: &str, changes: &[String], _: Occasion) -> Result<Plan, String> {
    let start = Origin::Bytes(b"net 0".into());
    let mut plan = Plan::new(GameKind::Chess, start, vec![learner("texel", 1, 1)]);
    plan.settings = changes.first().map_or(stored, String::as_str).to_owned();
    let policy = &mut plan.policy;
    policy.disk.archive_mb = plan.settings.parse().unwrap_or(1000);
    policy.disk.min_free_mb = 0;
    policy.buffer.positions = 100;
    policy.gates.selection_pairs = 1;
    policy.gates.min_pairs = 1;
    policy.gates.elo1 = 400.0;
    policy.rating.pairs = 1;
    policy.audit.share = 0.0;
    Ok(plan)
}

struct Running {
    service: Service,
    stop: CancellationToken,
    ended: JoinHandle<Result<(), Error>>,
}

impl Running {
    async fn start(folder: &Path) -> Self {
        let storage = Storage::open(folder).unwrap();
        let stored = storage.stored_settings().unwrap().unwrap_or_default();
        let first = plan(&stored, &[], Occasion::SameRun).unwrap();
        let setup = Setup::new(first, plan, |_, _| Ok("texel".into()), "engine".into());
        let coordinator = Coordinator::start(storage, setup).await.unwrap();
        let service = coordinator.service.clone();
        let stop = CancellationToken::new();
        Self { service, ended: tokio::spawn(coordinator.run(stop.clone())), stop }
    }

    async fn stop(self) {
        self.stop.cancel();
        self.ended.await.unwrap().unwrap();
    }

    async fn command<T: Send + 'static>(
        &self,
        command: impl FnOnce(&mut Actor) -> Result<T, Declined> + Send + 'static,
    ) -> T {
        self.service.core.command(command).await.unwrap()
    }

    async fn ask<T: Send + 'static>(
        &self,
        event: impl FnOnce(&mut Core) -> T + Send + 'static,
    ) -> T {
        self.service.core.ask(event).await.unwrap()
    }

    /// The files that the records name, once the actor has tidied up.
    async fn named(&self) -> BTreeSet<FileId> {
        self.command(|_| Ok(())).await;
        self.command(|actor| Ok(actor.snapshot()?.0.files())).await
    }

    /// Says whether it counted.
    async fn import(&self, number: u64) -> bool {
        let mut part = Batch::default();
        part.push(&Entry::Game(Record {
            players: Default::default(),
            opening: Opening::random::<Chess>(Purpose::SelfPlay, number),
            plies: Vec::new(),
            policies: Vec::new(),
            conclusion: GameResult { outcome: Outcome::Draw, ending: Ending::Adjudication },
        }));
        let request = ImportRequest { part: Some(part), ..ImportRequest::default() };
        self.service.import_part(request).await.unwrap()
    }

    /// A worker plays a job, in which a candidate wins every game. It may be too late to count.
    async fn play(&self, name: u64, counts: bool) {
        let lease = |core: &mut Core| core.lease_work(&holder(1), &LeaseGamesRequest::default());
        let Ok(Some(Assignment::Games(spec))) = self.ask(lease).await else { return };
        let mut job = spec.job();
        job.first = "rated 9000".into();
        job.second = "rated 0".into();
        let hold = self.service.files.put(format!("games {name}").as_bytes()).unwrap();
        let mut played = play(&job);
        played.file = Some((hold.id(), 400_000));
        let accept =
            move |core: &mut Core| counts.then(|| core.accept_games(&job.id, &holder(1), played));
        self.service.core.ask_holding(Some(hold), accept).await.unwrap();
    }

    /// Runs that train alike come to share their nets and checkpoints.
    async fn train(&self, counts: bool) {
        let Some(job) = self.ask(|core| core.lease_training(&holder(1), Default::default())).await
        else {
            return;
        };
        let files = &self.service.files;
        let upload = |what| files.upload(format!("{what} {}", job.generation).as_bytes()).unwrap();
        let [id, checkpoint] = ["net", "checkpoint"].map(upload);
        let net = NetInfo { id: id.clone(), kind: "texel".into(), ..NetInfo::default() };
        let trained = match counts {
            true => Trained::Candidate { net, checkpoint: checkpoint.clone() },
            false => Trained::Unusable("NaN".into()),
        };
        let name = holder(1).name;
        self.ask(move |core| core.accept_training(&job.id, &name, Default::default(), trained))
            .await
            .unwrap();
        files.end_upload(&id);
        files.end_upload(&checkpoint);
    }
}

fn on_disk(folder: &Path) -> BTreeSet<FileId> {
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries(folder.join("files")).flat_map(entries);
    files.map(|file| file.file_name().unwrap().to_str().unwrap().parse().unwrap()).collect()
}

#[tokio::test]
async fn a_file_lives_as_long_as_a_record_names_it_and_every_loss_is_reported() {
    let mut rollbacks = 0;
    let mut imported_again = 0;
    for seed in 0..SEQUENCES {
        let scratch = tempfile::tempdir().unwrap();
        let [path, copy] = ["data", "copy"].map(|name| scratch.path().join(name));
        let folder = DataFolder::new(&path);
        let mut rng = Rng::new(seed);
        let mut running = Running::start(&path).await;
        let mut imported = BTreeSet::new();
        for step in 0..STEPS {
            match rng.below(12) {
                0 | 1 => {
                    let number = rng.below(2) as u64;
                    let run = running.ask(|core| core.run.id.clone()).await;
                    let counted = running.import(number).await;
                    imported_again += u32::from(!imported.insert((run, number)) && counted);
                    assert!(!running.import(number).await, "seed {seed}: a part counts twice");
                }
                2 => drop(running.command(|actor| actor.reset(SettingsRequest::default())).await),
                3 => {
                    let runs = running.command(|actor| actor.runs()).await;
                    let run = runs[rng.below(runs.len())].run.clone();
                    running.command(move |actor| actor.switch_run(&run)).await;
                }
                4 => {
                    rollbacks +=
                        u32::from(running.command(|actor| Ok(actor.roll_back("", 0).is_ok())).await)
                }
                5 => {
                    let changes = vec![["0", "1", "1000"][rng.below(3)].to_owned()];
                    let asked = SettingsRequest { changes, ..SettingsRequest::default() };
                    running.command(move |actor| actor.change_settings(asked)).await;
                }
                6 => {
                    let (snapshot, _pin) = running.command(|actor| actor.snapshot()).await;
                    let backup = Backup::open(&folder, &copy).unwrap();
                    let damage = backup.copy(&snapshot, None, || ()).unwrap();
                    assert!(on_disk(&copy).is_subset(&snapshot.files()), "seed {seed}");
                    let copied = Snapshot::of_stopped(&DataFolder::new(&copy), scratch.path());
                    let lacking = copied.unwrap().damage_in(&DataFolder::new(&copy), || ());
                    assert_eq!(lacking.len(), damage.len(), "seed {seed}");
                }
                7 => {
                    let files = Vec::from_iter(on_disk(&path));
                    let victim = files[rng.below(files.len())];
                    match rng.below(2) {
                        0 => fs::remove_file(folder.file_path(victim)).unwrap(),
                        _ => fs::write(folder.file_path(victim), "rot").unwrap(),
                    }
                    running.service.files.read(&victim.to_string()).unwrap_err();
                }
                8 => {
                    running.service.files.upload(b"never named").unwrap();
                    running.stop().await;
                    running = Running::start(&path).await;
                    for id in on_disk(&path) {
                        running.service.files.read(&id.to_string()).ok();
                    }
                }
                _ => {
                    for job in 0..6 {
                        running.play((100 * step + job) as u64, rng.below(8) > 0).await;
                        running.train(rng.below(8) > 0).await;
                    }
                }
            }
            let named = running.named().await;
            assert!(
                on_disk(&path).is_subset(&named),
                "seed {seed}, step {step}: a file has no name"
            );
            let reported = folder.read_status().unwrap().damage.concat();
            for id in named.iter().map(FileId::to_string) {
                let is_lost = folder.read_file(&id).is_err();
                assert_eq!(reported.contains(&id), is_lost, "seed {seed}, step {step}: {id}");
            }
        }
        running.stop().await;
    }
    assert!(rollbacks > 2 && imported_again > 2, "{rollbacks} and {imported_again}");
}
