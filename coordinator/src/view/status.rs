//! The status of a run, and of a match that the admin has asked for.

use pawl_proto::ids::QueueId;
use pawl_proto::v1::{Imports, MatchState, Status};
use pawl_proto::versions::VERSION;

use super::activity::{activity, pipeline};
use super::advice::{advice, growth_advice, plateau};
use super::generations::{describe_doubt, generation, recent_gain};
use super::queue::{describe_wait, tests};
use super::trainers::trainers;
use super::workers::{engines, workers};
use crate::core::{Core, Group, Refusal};

/// The status has this many of the tests that have ended.
const ENDED_TESTS: usize = 10;

/// The size of the archive and the damaged files are left to the caller.
pub(crate) fn status(core: &Core) -> Status {
    let history = &core.candidates.history;
    let counts = core.buffer.counts();
    let unscored = core.jobs.of(Group::Scoring).filter_map(|job| job.new_scoring());
    let submissions = core.candidates.submissions().iter();
    let seconds = core.clock.running_time.as_secs() / 60 * 60;
    let (stall, advice) = advice(core).unzip();
    Status {
        run: core.run.id.clone(),
        name: run_name(&core.run.name, &core.run.id),
        game: core.run.game.to_string(),
        games: counts.games,
        positions: counts.positions,
        buffer: Some(core.buffer.replay.size()),
        champion: Some(history.champion().into()),
        start: history.champion_of(0).as_ref().map(Into::into),
        generations: history.generations().iter().map(|it| generation(history, it)).collect(),
        workers: workers(core),
        activity: Some(activity(core)),
        pipeline: pipeline(core),
        trainers: trainers(core),
        version: VERSION.to_owned(),
        engine_id: core.own_engine().to_owned(),
        nodes: core.self_play_nodes(),
        plateau: plateau(core),
        rating_nodes: core.config.policy.rating.nodes,
        paused: core.run.is_paused_by_admin,
        events: core.events().cloned().collect(),
        archive_bytes: 0,
        damage: Vec::new(),
        doubt: describe_doubt(history),
        advice,
        stall: stall.map(str::to_owned),
        growth_advice: growth_advice(core),
        measurements: history.measurements().to_vec(),
        seconds,
        cpu_time: Some(core.cpu_time.0),
        recent_gain: recent_gain(history, seconds),
        imports: Some(Imports {
            games: counts.imported_games,
            positions: counts.imported_positions,
            unscored: unscored.map(|scoring| u64::from(scoring.positions)).sum(),
        }),
        submissions: submissions.map(|net| net.submitted.clone().unwrap_or_default()).collect(),
        engines: engines(core),
        trainer: core.config.policy.outside.trainer().map(str::to_owned),
        tests: tests(core, ENDED_TESTS),
    }
}

/// A run that has no `name` goes by its `id`.
pub(crate) fn run_name(name: &str, id: &str) -> String {
    if name.is_empty() { format!("Run {id}") } else { name.to_owned() }
}

/// All but its batches, the last of which is before `next_batch`.
pub(crate) fn match_state(core: &Core, id: QueueId) -> Result<MatchState, Refusal> {
    let test = core.requested_match(id)?;
    Ok(MatchState {
        pentanomial: test.result().0.to_vec(),
        ended: !test.is_open(),
        batches: Vec::new(),
        next_batch: core.buffer.counts().batches,
        hindrance: describe_wait(core, test),
    })
}
