//! What keeps each immutable file alive, and which are known to be missing or damaged.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant, SystemTime};

use pawl_proto::FileId;

/// An upload has this long to be named by a record.
pub(super) const UPLOAD_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct Ledger {
    /// How often records name each file.
    names: Counts,
    /// How many requests have stored each file, and have not reached the core yet.
    holds: Counts,
    /// When each upload expires.
    uploads: HashMap<FileId, Instant>,
    /// The files that may have lost their last name, hold or upload.
    released: HashSet<FileId>,
    pub(super) damage: BTreeMap<FileId, Damage>,
}

pub(super) struct Damage {
    pub(super) what: String,
    /// When the damaged file was written; none if it is missing.
    pub(super) modified: Option<SystemTime>,
}

#[derive(Default)]
struct Counts(HashMap<FileId, u32>);

impl Counts {
    fn add(&mut self, id: FileId) {
        *self.0.entry(id).or_default() += 1;
    }

    fn remove(&mut self, id: FileId) {
        match self.0.entry(id) {
            Entry::Occupied(count) if *count.get() == 1 => drop(count.remove()),
            Entry::Occupied(mut count) => *count.get_mut() -= 1,
            Entry::Vacant(_) => {}
        }
    }
}

impl Ledger {
    pub(super) fn add_name(&mut self, id: FileId) {
        self.names.add(id);
    }

    pub(super) fn remove_name(&mut self, id: FileId) {
        self.names.remove(id);
        if !self.is_named(id) {
            self.released.insert(id);
            self.damage.remove(&id);
        }
    }

    pub(super) fn is_named(&self, id: FileId) -> bool {
        self.names.0.contains_key(&id)
    }

    pub(super) fn named(&self) -> impl Iterator<Item = FileId> {
        self.names.0.keys().copied()
    }

    pub(super) fn add_hold(&mut self, id: FileId) {
        self.holds.add(id);
    }

    pub(super) fn remove_hold(&mut self, id: FileId) {
        self.holds.remove(id);
        self.released.insert(id);
    }

    pub(super) fn add_upload(&mut self, id: FileId, now: Instant) {
        self.uploads.insert(id, now + UPLOAD_TIMEOUT);
    }

    pub(super) fn remove_upload(&mut self, id: FileId) {
        self.uploads.remove(&id);
        self.released.insert(id);
    }

    /// The files that nothing keeps any more. Each is given once.
    pub(super) fn take_unwanted(&mut self, now: Instant) -> Vec<FileId> {
        let expired = self.uploads.extract_if(|_, until| *until <= now).map(|(id, _)| id);
        self.released.extend(expired);
        let is_kept = |id: &FileId| {
            self.names.0.contains_key(id)
                || self.holds.0.contains_key(id)
                || self.uploads.contains_key(id)
        };
        std::mem::take(&mut self.released).into_iter().filter(|id| !is_kept(id)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upload_that_no_record_names_goes_after_its_time() {
        let [claimed, forgotten] = [b"a", b"b"].map(|bytes| FileId::of(bytes));
        let mut ledger = Ledger::default();
        let now = Instant::now();
        ledger.add_upload(claimed, now);
        ledger.add_upload(forgotten, now);
        ledger.add_name(claimed);
        assert_eq!(ledger.take_unwanted(now + UPLOAD_TIMEOUT / 2), []);
        assert_eq!(ledger.take_unwanted(now + UPLOAD_TIMEOUT), [forgotten]);
        ledger.remove_name(claimed);
        assert_eq!(ledger.take_unwanted(now + UPLOAD_TIMEOUT), [claimed]);
    }
}
