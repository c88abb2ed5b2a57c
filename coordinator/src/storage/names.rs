//! Which files a record names. A file lives as long as any record names it, and no longer.

use pawl_proto::FileId;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    NetInfo, StoredBatch, StoredGeneration, StoredJob, StoredMatch, StoredRun, StoredTest,
};
use prost::{DecodeError, Message};

use crate::core::Table;

/// The nets, checkpoints, books and batches that a record of `table` names.
pub(crate) fn files_named_by(table: Table, record: &[u8]) -> Result<Vec<String>, DecodeError> {
    Ok(match table {
        Table::State => {
            let run = StoredRun::decode(record)?;
            let at_gates = run.candidate.into_iter().chain(run.later_candidates);
            let files = at_gates
                .chain(run.submissions)
                .flat_map(|candidate| ids([candidate.net]).chain(candidate.checkpoint));
            let others = ids([run.start]).chain(run.checkpoints.into_values());
            files.chain(others).chain([run.book]).collect()
        }
        Table::Generation => StoredGeneration::decode(record)?.net.into_iter().collect(),
        Table::Batch => vec![StoredBatch::decode(record)?.file],
        Table::Match => {
            let open = StoredMatch::decode(record)?;
            ids([open.first, open.second]).collect()
        }
        Table::Job => match StoredJob::decode(record)?.task {
            Some(Task::Scoring(scoring)) => vec![scoring.file, scoring.net],
            Some(Task::Games(games)) => ids([games.first, games.second]).collect(),
            Some(Task::Training(training)) => training.checkpoint.into_iter().collect(),
            None => Vec::new(),
        },
        Table::Test => {
            let spec = StoredTest::decode(record)?.spec.unwrap_or_default();
            spec.players.into_iter().map(|player| player.net).chain([spec.book]).collect()
        }
        // These only say where some games went. The batch's own record keeps that file.
        Table::Import | Table::TestGames => Vec::new(),
        Table::Event | Table::Measurement | Table::Worker => Vec::new(),
        Table::Queue | Table::TestWorker | Table::TestHistory => Vec::new(),
    })
}

/// The same for the record at a key of the database.
pub(super) fn files_named_at(key: &str, record: &[u8]) -> Result<Vec<FileId>, DecodeError> {
    let Some(table) = super::database::table_of(key) else { return Ok(Vec::new()) };
    Ok(files_named_by(table, record)?.iter().filter_map(|id| id.parse().ok()).collect())
}

fn ids(nets: impl IntoIterator<Item = Option<NetInfo>>) -> impl Iterator<Item = String> {
    nets.into_iter().flatten().map(|net| net.id)
}
