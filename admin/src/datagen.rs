//! Having the cluster make training data, as a test of the queue.

use std::path::Path;

use anyhow::{bail, ensure};
use pawl_data::{Journal, TestGamesFile, Written};
use pawl_proto::v1::{Generated, Test, TestAction, TestChange, TestSpec, TestState};
use pawl_proto::{DataFolder, Link};
use tracing::info;

use crate::queue::{TestGames, add_test, change_test, follow_test, get_test};

/// A request for data, and where that goes.
pub struct ClusterDatagen<'d> {
    /// The test as the user has typed it.
    pub spec: TestSpec,
    /// Its book.
    pub book: Option<&'d Path>,
    /// It knows the test, once that has been added.
    pub journal: Journal,
    /// The output.
    pub file: TestGamesFile,
}

impl ClusterDatagen<'_> {
    /// Adds the test, or goes on with the one in the journal, and writes its games once it has ended.
    /// If the future is dropped, the test goes on.
    pub async fn run(
        mut self,
        link: &Link,
        folder: &DataFolder,
        mut watch: impl FnMut(&Test),
    ) -> anyhow::Result<(Generated, Written)> {
        let id = match self.journal.header.test {
            0 => add_test(link, folder, self.spec.clone(), self.book).await?.id,
            id => resumed(link, id, &self.spec).await?,
        };
        self.journal.set_test(id)?;
        info!("The workers play it as test {id} of the queue, which `pawl test stop {id}` ends");
        let watch = async |test: &Test| {
            watch(test);
            Ok(())
        };
        let test = follow_test(link, id, watch).await?;
        match test.state() {
            TestState::Finished => {}
            TestState::Error => bail!("{}", test.reason()),
            _ => bail!(
                "test {id} was stopped; the same command goes on with it, and \
                 `pawl test games {id} --output FILE` writes what it has"
            ),
        }
        let mut games = TestGames::of(id);
        games.read_new(link, |batch| self.file.add(&batch, &test)).await?;
        games.warn_of_losses();
        let written = self.file.finish()?;
        self.journal.delete()?;
        Ok((test.generated.unwrap_or_default(), written))
    }
}

/// Lets a test that has ended before its time go on.
async fn resumed(link: &Link, id: u64, asked: &TestSpec) -> anyhow::Result<u64> {
    let test = get_test(link, id).await?;
    ensure!(
        test.spec.as_ref().is_some_and(|spec| spec.datagen == asked.datagen),
        "the .resume file beside the output names test {id}, which makes other data; give the same \
         flags to go on with it, or delete that file"
    );
    if matches!(test.state(), TestState::Stopped | TestState::Error) {
        let resume = TestChange { id, action: TestAction::Resume.into(), ..TestChange::default() };
        change_test(link, resume).await?;
    }
    Ok(id)
}
