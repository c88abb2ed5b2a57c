//! The workers and their outside engines.

use pawl_proto::v1::{self, Audits, OutsideEngine, StoredEmbedded};

use super::phrases::{build, cause};
use super::queue;
use crate::core::{Core, EngineProblem, MAX_LEASES, Unfit, Worker};

pub(super) fn workers(core: &Core) -> Vec<v1::Worker> {
    let describe = |worker: &Worker| {
        let connected = worker.is_connected(core.lately());
        let per_thread = worker.timing.positions_per_second.unwrap_or(0.0);
        v1::Worker {
            name: worker.name.to_string(),
            games: worker.standing.games,
            connected,
            notices: if connected { notices(core, &worker.name) } else { Vec::new() },
            threads: worker.threads,
            version: worker.version.clone(),
            engine_id: worker.engine_id.clone(),
            simd: worker.simd.clone(),
            audits: Some(Audits {
                passed: worker.standing.audits_passed,
                ..core.jobs.open_audits(&worker.name)
            }),
            quarantine: worker.standing.quarantine.clone(),
            positions_per_second: per_thread * f64::from(worker.threads),
            last_contact: worker.last_contact,
        }
    };
    core.workers.iter().map(describe).collect()
}

/// Why some jobs pass a worker by. There are none for one that has not said what it has since a restart.
pub(crate) fn notices(core: &Core, worker: &str) -> Vec<String> {
    let Some(worker) = core.workers.get(worker).filter(|worker| worker.is_known()) else {
        return Vec::new();
    };
    let notice = |name: String| {
        let is_trained = core.config.policy.outside.trained() == Some(&name);
        Some(match core.workers.problem(worker, &name, is_trained)? {
            EngineProblem::Missing => queue::notice(&Unfit::NoEngine(name)),
            EngineProblem::OtherBuild { its, runs } => {
                format!("its {name} is {}, and the run's is {}", build(its), build(runs))
            }
            EngineProblem::LoadsNoNets => format!(
                "its {name} has no known option that loads a net; name that option in \
                 engines.{name}.net_option"
            ),
        })
    };
    let mut notices: Vec<_> = core.needed_engines().into_iter().filter_map(notice).collect();
    notices.extend(embedded_notice(core, worker));
    let mut of_the_queue = queue::notices(core, worker);
    of_the_queue.retain(|notice| !notices.contains(notice));
    notices.extend(of_the_queue);
    let at_gates = core.candidates.at_gates().iter().map(|candidate| &candidate.net);
    if !at_gates.chain([core.candidates.champion()]).all(|net| worker.reads(net)) {
        notices.push("its version of Pawl cannot read the run's newest nets; upgrade it".into());
    }
    if let Some((fault, _)) =
        worker.timing.handed_back.as_ref().filter(|(_, at)| *at >= core.lately())
    {
        notices.push(format!("it has handed one back: {:.300}", cause(fault)));
    }
    if worker.timing.leases.len() >= MAX_LEASES {
        notices.push("it holds as many jobs as it may, and has not handed them in".into());
    }
    notices
}

pub(super) fn engines(core: &Core) -> Vec<OutsideEngine> {
    let describe = |name: String| OutsideEngine {
        identity: core.workers.build(&name).map(|build| build.identity.clone()),
        workers: core.workers.count_with(&name, core.lately()) as u32,
        forfeits: core.workers.forfeits(&name),
        name,
    };
    embedded_engine(core)
        .into_iter()
        .chain(core.needed_engines().into_iter().map(describe))
        .collect()
}

fn embedded_engine(core: &Core) -> Option<OutsideEngine> {
    let embedded = core.workers.embedded.as_ref()?;
    let able = core.workers.connected(core.lately()).filter(|it| embedded.may_be_built_by(it));
    let StoredEmbedded { engine, commit, subject, forfeits, .. } = &embedded.stored;
    Some(OutsideEngine {
        name: engine.clone(),
        identity: commit.as_ref().map(|commit| format!("commit {commit:.12} ({subject})")),
        workers: able.count() as u32,
        forfeits: *forfeits,
    })
}

/// Why `worker` does not play the games of the run's engine from git.
fn embedded_notice(core: &Core, worker: &Worker) -> Option<String> {
    let embedded = core.workers.embedded.as_ref()?;
    if !embedded.may_be_built_by(worker) {
        return Some(queue::notice(&Unfit::NoRepository(embedded.engine().to_owned())));
    }
    let fault = core.embedded_nets().iter().find_map(|net| embedded.fault(worker, &net.id))?;
    Some(format!("it cannot use {}", cause(fault)))
}
