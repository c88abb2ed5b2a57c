use pawl_games::GameKind;
use pawl_proto::v1::SettingsRequest;
use tokio_util::sync::CancellationToken;

use crate::coordinator::{Coordinator, Setup};
use crate::core::simulation::world::learner;
use crate::plan::{Occasion, Origin, Plan};
use crate::storage::Storage;
use crate::view;

/// A `Revise` that leaves `Plan::changes` out.
fn revise(_: &str, changes: &[String], _: Occasion) -> Result<Plan, String> {
    let start = Origin::Bytes(b"net 0".into());
    let mut plan = Plan::new(GameKind::Chess, start, vec![learner("texel", 1, 1)]);
    plan.settings = changes.concat();
    plan.policy.disk.min_free_mb = 0;
    Ok(plan)
}

#[tokio::test]
async fn changes_that_a_plan_does_not_name_are_announced_as_they_were_sent() {
    let folder = tempfile::tempdir().unwrap();
    let plan = revise("", &[], Occasion::SameRun).unwrap();
    let setup = Setup::new(plan, revise, |_, _| Ok("texel".into()), "engine".into());
    let storage = Storage::open(folder.path()).unwrap();
    let coordinator = Coordinator::start(storage, setup).await.unwrap();
    let actor = coordinator.service.core.clone();
    let stop = CancellationToken::new();
    let ended = tokio::spawn(coordinator.run(stop.clone()));

    let asked = SettingsRequest { changes: vec!["depth=9".into()], ..SettingsRequest::default() };
    actor.command(|actor| actor.change_settings(asked)).await.unwrap();
    let events = actor.ask(|core| view::status(core).events).await.unwrap();
    assert!(events.iter().any(|event| event.text.contains("depth=9")), "{events:?}");

    stop.cancel();
    ended.await.unwrap().unwrap();
}
