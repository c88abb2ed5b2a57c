//! The queue of tests: adding one with its files, following it, and fetching its games.

use std::path::Path;
use std::time::Duration;

use pawl_data::{Players, TestBatch, complete_limits, complete_player, read_test_book, set_net};
use pawl_numbers::counted;
use pawl_proto::v1::{Test, TestChange, TestGamesRequest, TestRef, TestSpec};
use pawl_proto::{DataFolder, Link, LinkError, tests_client};
use tracing::{info, warn};

use crate::access::Access;
use crate::call;
use crate::calls::{current_game, explain, upload};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Adds a test as the user has typed it, with the `book` and the nets that it names beside `folder`.
pub async fn add_test(
    link: &Link,
    folder: &DataFolder,
    mut spec: TestSpec,
    book: Option<&Path>,
) -> anyhow::Result<Test> {
    let game = current_game(link).await?;
    complete_limits(&mut spec, game)?;
    for player in &mut spec.players {
        if let Some(net) = complete_player(player)? {
            let net = folder.pinned(&net)?;
            let id = upload(link, &folder.net_file(&net, !player.engine.is_empty())?).await?;
            set_net(player, net.to_string(), id);
        }
    }
    if let Some(path) = book {
        spec.book = upload(link, &read_test_book(path)?).await?;
        spec.book_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    call!(tests: link, add_test, spec)
}

/// Asks for a test, with its workers and its history.
pub async fn get_test(link: &Link, id: u64) -> anyhow::Result<Test> {
    call!(tests: link, get_test, TestRef { id })
}

/// Changes a test, and gives it as it is then.
pub async fn change_test(link: &Link, change: TestChange) -> anyhow::Result<Test> {
    call!(tests: link, change_test, change)
}

/// Follows a test until it has ended, even if the coordinator restarts. `watch` sees it each time
/// that it has been asked for.
pub(crate) async fn follow_test(
    link: &Link,
    id: u64,
    mut watch: impl AsyncFnMut(&Test) -> anyhow::Result<()>,
) -> anyhow::Result<Test> {
    let mut reason = None;
    loop {
        let ask = async |transport| tests_client(transport).get_test(TestRef { id }).await;
        let test = link.call(ask).await.map_err(explain)?.into_inner();
        watch(&test).await?;
        if !test.is_open() {
            return Ok(test);
        }
        if let Some(why) = test.reason.as_ref().filter(|_| test.reason != reason) {
            info!("Test {id} waits, because {why}");
        }
        reason = test.reason;
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

/// Waits until a test has ended. A folder whose run is stopped is left free for that run to start.
pub async fn wait_for_test(
    access: &Access,
    id: u64,
    mut watch: impl FnMut(&Test),
) -> anyhow::Result<Test> {
    let folder = &access.folder;
    if !access.is_running() {
        match folder.read_status()?.tests.into_iter().find(|test| test.id == id) {
            Some(test) if test.is_open() => {
                info!(
                    "No run is going in {}; the test goes on once one is",
                    folder.path().display()
                );
            }
            Some(ended) => return Ok(ended),
            None => return access.with_run(async |link| get_test(&link, id).await).await,
        }
    }
    let watch = async |test: &Test| {
        watch(test);
        Ok(())
    };
    follow_test(&access.link().await?, id, watch).await
}

/// Reads the batches of a test in the order in which they came, each once.
pub struct TestGames {
    asked: TestGamesRequest,
    /// How many have been pruned from the archive, or are damaged.
    pub lost_batches: u64,
}

impl TestGames {
    /// Begins at the first batch of the test `id`.
    pub fn of(id: u64) -> Self {
        Self { asked: TestGamesRequest { id, from: 0 }, lost_batches: 0 }
    }

    /// Tells the user if some batches are lost.
    pub fn warn_of_losses(&self) {
        if self.lost_batches > 0 {
            let jobs = counted(self.lost_batches, "job");
            warn!("The games of {jobs} have been pruned from the archive, or are damaged");
        }
    }

    /// Passes each batch that has come since the last call to `take`.
    pub async fn read_new(
        &mut self,
        link: &Link,
        mut take: impl FnMut(TestBatch) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        loop {
            let asked = self.asked;
            let ask = async |transport| tests_client(transport).list_test_games(asked).await;
            let page = link.call(ask).await.map_err(explain)?.into_inner();
            for file in &page.batches {
                match link.download(file).await {
                    Err(LinkError::Refused(_)) => self.lost_batches += 1,
                    bytes => take(TestBatch::read(&bytes?)?)?,
                }
            }
            if std::mem::replace(&mut self.asked.from, page.next) == page.next {
                return Ok(());
            }
        }
    }
}
