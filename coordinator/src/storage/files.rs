//! Whole files. Each is written under `tmp/` and then renamed, so no reader sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pawl_proto::v1::Status;
use pawl_proto::{DataFolder, FileId};

use crate::Error;

#[derive(Clone)]
pub(crate) struct Files {
    pub(crate) folder: DataFolder,
    scratch: PathBuf,
}

/// What a file needs beyond being whole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Care {
    /// It is written again at each start.
    Derived,
    /// It must survive a power cut.
    Durable,
    /// That, and only its owner may read it.
    Secret,
}

impl Files {
    /// The caller holds the folder's lock, so whatever is in `tmp/` was abandoned.
    pub(super) fn open(folder: DataFolder) -> Result<Self, Error> {
        let scratch = folder.path().join("tmp");
        let emptied = match fs::remove_dir_all(&scratch) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => fs::create_dir(&scratch),
        };
        emptied.map_err(Error::unwritable(folder.path()))?;
        Ok(Self { folder, scratch })
    }

    /// Stores an immutable file, and returns its id once it is on disk.
    pub(crate) fn put(&self, bytes: &[u8]) -> Result<String, Error> {
        let id = FileId::of(bytes);
        write(&self.folder.file_path(id), bytes, Care::Durable, &self.scratch)?;
        Ok(id.to_string())
    }

    pub(crate) fn contains(&self, id: &str) -> bool {
        id.parse().is_ok_and(|id| self.folder.file_path(id).is_file())
    }

    pub(crate) fn publish(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        write(path, bytes, Care::Derived, &self.scratch)
    }

    pub(crate) fn publish_status(&self, status: &Status) -> Result<(), Error> {
        let json = serde_json::to_vec(status).expect("a status is plain data");
        self.publish(&self.folder.status_path(), &json)
    }

    pub(super) fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A file that cannot be removed only wastes its space.
    pub(super) fn discard(&self, id: &str) {
        if let Ok(id) = id.parse() {
            fs::remove_file(self.folder.file_path(id)).ok();
        }
    }
}

/// Its folder may be a volume of its own, so the temporary file is made beside it.
pub(crate) fn write_secret(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write(path, bytes, Care::Secret, folder_of(path))
}

fn write(path: &Path, bytes: &[u8], care: Care, scratch: &Path) -> Result<(), Error> {
    let write = || {
        make_folder(folder_of(path))?;
        let mut file = temporary_file(care).tempfile_in(scratch)?;
        file.as_file_mut().write_all(bytes)?;
        if care == Care::Derived {
            return file.persist(path).map(drop).map_err(io::Error::from);
        }
        file.as_file().sync_all()?;
        file.persist(path)?;
        sync_folder(folder_of(path))
    };
    write().map_err(Error::unwritable(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// A temporary file is its owner's alone unless it is told otherwise.
fn temporary_file(care: Care) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    if care != Care::Secret {
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    builder
}

fn make_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() || path == folder_of(path) {
        return Ok(());
    }
    make_folder(folder_of(path))?;
    fs::create_dir_all(path)?;
    sync_folder(folder_of(path))
}

pub(super) fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Makes the names in a folder durable. Windows cannot open a folder for this.
pub(super) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}
