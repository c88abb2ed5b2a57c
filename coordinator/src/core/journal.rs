//! What the parts have in common: the writes that are due, the sequence that numbers jobs and tests,
//! and the newest events.

use std::collections::VecDeque;

use pawl_proto::v1::{self, StoredRun};
use prost::Message;

use super::records::{Damaged, Effects, Key, Records, Table};

/// How many of the newest events, and measurements, the status shows.
pub(super) const EVENTS_KEPT: usize = 100;

pub(crate) struct Journal {
    effects: Effects,
    serial: u64,
    events: VecDeque<v1::Event>,
}

impl Journal {
    pub(super) fn restore(run: &StoredRun, records: &impl Records) -> Result<Self, Damaged> {
        Ok(Self {
            effects: Effects::default(),
            serial: run.serial,
            events: records.last(Table::Event, EVENTS_KEPT)?.into(),
        })
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.serial = self.serial;
    }

    pub(super) fn put(&mut self, key: Key, record: &impl Message) {
        self.effects.writes.insert(key, Some(record.encode_to_vec()));
    }

    pub(super) fn delete(&mut self, key: Key) {
        self.effects.writes.insert(key, None);
    }

    pub(super) fn count_archived(&mut self, bytes: u64) {
        self.effects.archived_bytes += bytes;
    }

    pub(super) fn has_writes(&self) -> bool {
        !self.effects.writes.is_empty()
    }

    pub(super) fn take_effects(&mut self) -> Effects {
        std::mem::take(&mut self.effects)
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(super) fn has_given(&self, serial: u64) -> bool {
        (1..=self.serial).contains(&serial)
    }

    /// It gets its number here.
    pub(super) fn add_event(&mut self, event: v1::Event) {
        let number = self.events.back().map_or(1, |last| last.number + 1);
        let event = v1::Event { number, ..event };
        self.put(Key::numbered(Table::Event, number), &event);
        self.events.push_back(event);
        if self.events.len() > EVENTS_KEPT {
            self.events.pop_front();
        }
    }

    pub(super) fn events(&self) -> impl Iterator<Item = &v1::Event> {
        self.events.iter()
    }
}
