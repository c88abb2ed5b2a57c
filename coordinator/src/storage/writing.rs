//! Writing whole files. Each is written under another name and then renamed, so no reader sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use pawl_proto::is_out_of_descriptors;

use crate::error::Error;

/// Connections that fill up the descriptors are closed sooner than this.
const DESCRIPTOR_TIMEOUT: Duration = Duration::from_secs(60);
const DESCRIPTOR_PAUSE: Duration = Duration::from_millis(20);

/// What a file needs beyond being whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    /// It is written again at each start.
    Derived,
    /// It must survive a power cut.
    Durable,
    /// It must survive a power cut, and only its owner may read it.
    Secret,
}

/// Its folder may be a volume of its own, so the temporary file is made beside it.
pub(crate) fn write_secret(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write(path, bytes, Care::Secret, folder_of(path))
}

pub(super) fn write(path: &Path, bytes: &[u8], care: Care, scratch: &Path) -> Result<(), Error> {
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
    with_descriptors(write).map_err(Error::unwritable(path))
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

/// Does `work` again for as long as the process is out of file descriptors, which is no fault of the disk's.
pub(super) fn with_descriptors<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let began = Instant::now();
    loop {
        match work() {
            Err(error) if is_out_of_descriptors(&error) && began.elapsed() < DESCRIPTOR_TIMEOUT => {
                std::thread::sleep(DESCRIPTOR_PAUSE);
            }
            outcome => return outcome,
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_descriptors_is_waited_out() {
        const EMFILE: i32 = 24;
        const EIO: i32 = 5;
        for (code, expected_tries) in [(EMFILE, 3), (EIO, 1)] {
            let mut tries = 0;
            let outcome = with_descriptors(|| {
                tries += 1;
                if tries < 3 { Err(io::Error::from_raw_os_error(code)) } else { Ok(()) }
            });
            assert_eq!((tries, outcome.is_ok()), (expected_tries, code == EMFILE));
        }
    }
}
