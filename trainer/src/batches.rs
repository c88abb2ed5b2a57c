//! Where the trainer gets batches from: its own disk if it has them there, and otherwise the coordinator.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pawl_proto::v1::BatchFile;
use pawl_proto::{FileId, Link, LinkError};
use tokio::task::block_in_place;
use tracing::warn;

/// The disk keeps this much free for other uses.
const LEAST_FREE_BYTES: u64 = 1_000_000_000;

#[derive(Clone)]
pub(crate) struct Batches {
    pub(crate) link: Link,
    pub(crate) disk: Option<DiskCache>,
}

/// A folder of batches, each named by its hash.
#[derive(Clone)]
pub(crate) struct DiskCache(pub(crate) PathBuf);

impl Batches {
    /// The batches with these `ids`, in their order, leaving out any that the coordinator has lost.
    pub(crate) async fn fetch(&self, ids: &[String]) -> Result<Vec<BatchFile>, LinkError> {
        let Some(disk) = &self.disk else { return self.link.fetch_batches(ids).await };
        let mut files: Vec<_> =
            block_in_place(|| ids.iter().filter_map(|id| disk.read(id)).collect());
        let is_lacking = |id: &&String| files.iter().all(|file| file.id != **id);
        let lacking: Vec<_> = ids.iter().filter(is_lacking).cloned().collect();
        if !lacking.is_empty() {
            let fetched = self.link.fetch_batches(&lacking).await?;
            if let Err(why) = block_in_place(|| disk.write(&fetched)) {
                warn!(
                    "Cannot keep games in {}, so they will be fetched again: {why}",
                    disk.0.display()
                );
            }
            files.extend(fetched);
        }
        files.sort_by_cached_key(|file| ids.iter().position(|id| *id == file.id));
        Ok(files)
    }

    /// Deletes the batches on the disk that training no longer reads.
    pub(crate) fn keep_only<'i>(&self, wanted: impl Iterator<Item = &'i String>) {
        if let Some(disk) = &self.disk {
            block_in_place(|| disk.keep_only(&wanted.map(String::as_str).collect()));
        }
    }
}

impl DiskCache {
    /// A file that does not have its hash counts as absent, so none needs to be synced.
    fn read(&self, id: &str) -> Option<BatchFile> {
        let hash: FileId = id.parse().ok()?;
        let batch = fs::read(self.0.join(hash.to_string())).ok()?;
        (FileId::of(&batch) == hash).then(|| BatchFile { id: id.to_owned(), batch })
    }

    fn write(&self, files: &[BatchFile]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        if fs4::available_space(&self.0)? < LEAST_FREE_BYTES {
            return Ok(());
        }
        let write = |file: &BatchFile| {
            fs::write(self.0.join(FileId::of(&file.batch).to_string()), &file.batch)
        };
        files.iter().try_for_each(write)
    }

    fn keep_only(&self, wanted: &HashSet<&str>) {
        let is_unwanted = |path: &Path| {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            name.parse::<FileId>().is_ok() && !wanted.contains(name)
        };
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if is_unwanted(&entry.path()) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_disk_gives_back_only_whole_batches_and_deletes_only_its_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let disk = DiskCache(folder.path().join("archive"));
        let files = ["kept", "damaged", "old"].map(|text| BatchFile {
            id: FileId::of(text.as_bytes()).to_string(),
            batch: text.into(),
        });
        disk.write(&files).unwrap();
        fs::write(disk.0.join(&files[1].id), "damage").unwrap();
        fs::write(disk.0.join("notes.txt"), "mine").unwrap();

        disk.keep_only(&[&*files[0].id, &*files[1].id].into());
        let read = files.each_ref().map(|file| disk.read(&file.id));
        assert_eq!(read, [Some(files[0].clone()), None, None]);
        assert!(disk.0.join("notes.txt").exists());
    }
}
