//! A match that the cluster plays as a test of the queue, while a person waits for it.

use std::io;

use anyhow::ensure;
use pawl_data::Scoresheet;
use pawl_proto::Link;
use pawl_proto::v1::{Test, TestAction, TestChange, TestState};
use pawl_rating::Pentanomial;
use tracing::warn;

use crate::queue::{TestGames, change_test, follow_test};

/// Follows `test`, notes its games on `sheet`, and gives its result. Nobody else waits for the
/// test, so it is stopped after an `interruption` or an error.
pub async fn follow_match(
    link: &Link,
    mut test: Test,
    sheet: &mut Scoresheet,
    mut watch: impl FnMut(&Test),
    interruption: impl Future<Output = io::Result<()>>,
) -> anyhow::Result<Pentanomial> {
    let id = test.id;
    let mut games = TestGames::of(id);
    let catch_up = async |now: &Test| {
        test = now.clone();
        watch(now);
        games.read_new(link, |batch| batch.pairs()?.iter().try_for_each(|it| sheet.note(it))).await
    };
    let followed = tokio::select! {
        followed = follow_test(link, id, catch_up) => followed.map(drop),
        interrupted = interruption => interrupted.map_err(anyhow::Error::from),
    };
    let stop = TestChange { id, action: TestAction::Stop.into(), ..TestChange::default() };
    if let Err(error) = change_test(link, stop).await
        && test.is_open()
    {
        warn!("The match goes on until `pawl test stop {id}`: {error}");
    }
    followed?;
    ensure!(test.state() != TestState::Error, "{}", test.reason());
    Ok(Pentanomial(test.pentanomial[..].try_into()?))
}
