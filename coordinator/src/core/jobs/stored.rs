//! A job as its record.

use pawl_proto::ids::{JobId, NetId, WorkerName};
use pawl_proto::v1::stored_job::Task as StoredTask;
use pawl_proto::v1::{
    StoredGames, StoredJob, StoredQueuedGames, StoredScoring, StoredTestimony, StoredTraining,
};

use super::job::{AuditResult, Job, Scoring, Task, Training};
use super::lease::Lease;
use crate::core::games::{Games, Kind, Players, Queued};
use crate::core::journal::Journal;
use crate::core::records::{Damaged, Key, Table};

impl Job {
    pub(super) fn restore(stored: StoredJob, engine_id: &str) -> Result<Self, Damaged> {
        let task = stored.task.and_then(|stored| task(stored, engine_id));
        let (task, results) = task.ok_or(Damaged::Incomplete(Table::Job))?;
        let result = |StoredTestimony { worker, digest, lot }| AuditResult {
            worker: WorkerName(worker),
            digest,
            lot,
        };
        Ok(Self {
            id: JobId(stored.number),
            task,
            results: results.into_iter().map(result).collect(),
            lease: (!stored.holders.is_empty()).then(Lease::after_restart),
            holders: stored.holders.into_iter().map(WorkerName).collect(),
            lapses: stored.lapses,
        })
    }

    pub(super) fn save(&self, journal: &mut Journal) {
        let result =
            |AuditResult { worker, digest, lot }| StoredTestimony { worker: worker.0, digest, lot };
        let results = self.results.iter().cloned().map(result).collect();
        let stored = StoredJob {
            number: self.id.0,
            task: Some(stored_task(&self.task, results)),
            holders: self.holders.iter().map(ToString::to_string).collect(),
            lapses: self.lapses,
        };
        journal.put(Key::numbered(Table::Job, self.id.0), &stored);
    }
}

/// The task, and the results that others gave for it.
fn task(stored: StoredTask, engine_id: &str) -> Option<(Task, Vec<StoredTestimony>)> {
    Some(match stored {
        StoredTask::Training(StoredTraining { learner, variant, checkpoint, positions, nodes }) => {
            (
                Task::Training(Training { learner, variant, checkpoint, positions, nodes }),
                Vec::new(),
            )
        }
        StoredTask::Games(stored) => {
            let kind = Kind::of_stored(stored.kind())?;
            let players = Players {
                first: stored.first?.into(),
                second: stored.second?.into(),
                setup: stored.lineup,
            };
            let unnamed = if players.have_pawls_engine() { engine_id } else { "" };
            let games = Games {
                kind,
                players,
                engine_id: stored.engine_id.unwrap_or_else(|| unnamed.to_owned()),
                limits: stored.conditions?,
                series: stored.series,
                openings: stored.from..stored.end,
                first_line: stored.first_line,
                for_verdict: stored.for_verdict,
                queued: stored.queued.map(|queued| Queued {
                    pairing: queued.pairing as usize,
                    values: [queued.first_values, queued.second_values],
                }),
            };
            (games.into(), stored.testimonies)
        }
        StoredTask::Scoring(stored) => {
            let scoring = Scoring {
                digest: stored.digest,
                file: stored.file,
                net: NetId(stored.net),
                net_format: stored.net_format,
                engine_id: stored.engine_id.unwrap_or_else(|| engine_id.to_owned()),
                limits: stored.conditions?,
                positions: stored.positions,
            };
            (Task::Scoring(scoring), stored.testimonies)
        }
    })
}

fn stored_task(task: &Task, results: Vec<StoredTestimony>) -> StoredTask {
    match task {
        Task::Training(training) => {
            let Training { learner, variant, checkpoint, positions, nodes } = training.clone();
            StoredTask::Training(StoredTraining { learner, variant, checkpoint, positions, nodes })
        }
        Task::Games(games) => StoredTask::Games(StoredGames {
            kind: games.kind.stored().into(),
            first: Some((&games.players.first).into()),
            second: Some((&games.players.second).into()),
            lineup: games.players.setup.clone(),
            conditions: Some(games.limits),
            engine_id: Some(games.engine_id.clone()),
            series: games.series,
            from: games.openings.start,
            end: games.openings.end,
            first_line: games.first_line,
            for_verdict: games.for_verdict,
            queued: games.queued.clone().map(|Queued { pairing, values }| {
                let [first_values, second_values] = values;
                StoredQueuedGames { pairing: pairing as u32, first_values, second_values }
            }),
            testimonies: results,
        }),
        Task::Scoring(scoring) => StoredTask::Scoring(StoredScoring {
            digest: scoring.digest.clone(),
            file: scoring.file.clone(),
            net: scoring.net.to_string(),
            net_format: scoring.net_format,
            engine_id: Some(scoring.engine_id.clone()),
            conditions: Some(scoring.limits),
            positions: scoring.positions,
            testimonies: results,
        }),
    }
}
