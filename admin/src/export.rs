//! Exporting a run's games or positions, whether or not it is going.

use std::collections::HashSet;

use pawl_coordinator::Snapshot;
use pawl_data::{BatchFilter, Content, Export, Exported};

use crate::access::Access;

/// Writes the `content` of the batches that pass `filter`. They are taken from the `whole_archive`,
/// or else from the replay buffer.
pub async fn export_batches(
    export: Export<'_>,
    filter: &BatchFilter,
    content: Content,
    whole_archive: bool,
) -> anyhow::Result<Exported> {
    let access = Access::to(export.folder);
    let capacity = export.status.buffer.unwrap_or_default().capacity;
    let write = |snapshot: &Snapshot| {
        let mut batches = snapshot.archive()?;
        if !whole_archive {
            let buffered: HashSet<_> = snapshot.buffer(capacity)?.into_iter().collect();
            batches.retain(|batch| buffered.contains(&batch.file));
        }
        batches.retain(|batch| filter.keeps(batch, content == Content::Positions));
        export.write(&batches)
    };
    access.with_snapshot(&std::env::temp_dir(), write).await
}
