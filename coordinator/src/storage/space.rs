//! Room on the disk. A file of ballast keeps enough of it for a full folder to be opened and steered.

use std::fs::{self, File};
use std::path::Path;

use fs4::FileExt;

pub(crate) const MEGABYTE: u64 = 1_000_000;
/// Nothing but the database may take this last bit of the disk.
pub(crate) const LEAST_FREE: u64 = 2 * MEGABYTE;
const BALLAST: &str = "ballast";
const BALLAST_BYTES: u64 = 4 * MEGABYTE;

/// Whether the disk of `folder` has fewer than `bytes` free. A disk that does not report its space counts as having room.
pub(crate) fn has_less_free_than(folder: &Path, bytes: u64) -> bool {
    fs4::available_space(folder).is_ok_and(|free| free < bytes)
}

/// Gives the ballast up if the disk is full.
pub(crate) fn drop_ballast_if_full(folder: &Path) {
    if has_less_free_than(folder, LEAST_FREE) {
        fs::remove_file(folder.join(BALLAST)).ok();
    }
}

/// Makes the ballast if it is not there and the disk has room. A folder works without it.
pub(crate) fn make_ballast(folder: &Path) {
    let path = folder.join(BALLAST);
    if !has_less_free_than(folder, 3 * BALLAST_BYTES) && !path.exists() {
        File::create(path).and_then(|file| FileExt::allocate(&file, BALLAST_BYTES)).ok();
    }
}
