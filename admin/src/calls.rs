//! Single calls to a coordinator, for a person who is waiting.

use pawl_data::UsageError;
use pawl_games::GameKind;
use pawl_proto::v1::{RunRef, SettingsRequest};
use pawl_proto::{DataFolder, Link, LinkError};
use pawl_settings::{Chosen, Settings};

/// Makes one call of the admin's service on a link, or after `tests:` of the queue's, and gives its answer.
#[macro_export]
macro_rules! call {
    (tests: $link:expr, $method:ident, $request:expr) => {
        $crate::call!(@tests_client, $link, $method, $request)
    };
    (@$client:ident, $link:expr, $method:ident, $request:expr) => {
        $link
            .call_once(async |transport| pawl_proto::$client(transport).$method($request).await)
            .await
            .map(|response| response.into_inner())
            .map_err($crate::explain)
    };
    ($link:expr, $method:ident, $request:expr) => {
        $crate::call!(@admin_client, $link, $method, $request)
    };
}

/// Turns a request that the coordinator has refused into a usage error.
pub fn explain(error: LinkError) -> anyhow::Error {
    match error {
        LinkError::Refused(why) => UsageError(why).into(),
        other => other.into(),
    }
}

/// The game of the coordinator's current run.
pub async fn current_game(link: &Link) -> anyhow::Result<GameKind> {
    Ok(call!(link, get_status, RunRef::default())?.game.parse()?)
}

/// Stores a file with the coordinator, and gives its id. It does not wait for one that is not there.
pub async fn upload(link: &Link, bytes: &[u8]) -> anyhow::Result<String> {
    link.check_health().await?;
    link.upload(bytes).await.map_err(explain)
}

/// Uploads the files that `changes` of settings name, and gives the changes with hashes for paths.
pub async fn upload_attachments(
    link: &Link,
    changes: &[String],
    folder: &DataFolder,
) -> anyhow::Result<Vec<String>> {
    let (chosen, attachments) = Chosen::of_pairs(changes)?.attach(folder)?;
    for file in &attachments.files {
        upload(link, file).await?;
    }
    let stored = call!(link, change_settings, SettingsRequest::default())?.toml;
    attachments.warn_of_a_small_book(&Settings::from_stored(&stored)?.policy);
    Ok(chosen.pairs())
}
