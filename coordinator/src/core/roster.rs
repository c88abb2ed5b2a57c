//! The workers that have played for the run, by name.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_proto::v1::{self, LeaseGamesRequest, StoredWorker};

use super::{Damaged, Effects, Key, Records, Table};

pub(super) struct Roster(BTreeMap<String, Member>);

#[derive(Default)]
struct Member {
    games: u64,
    last_heard: Option<Duration>,
    threads: u32,
    simd: String,
}

impl Roster {
    pub(super) fn restore(records: &impl Records) -> Result<Self, Damaged> {
        let member = |stored: StoredWorker| {
            (stored.name, Member { games: stored.games, ..Member::default() })
        };
        let members = records.newest_first(Table::Worker).map(|stored| stored.map(member));
        members.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn greet(&mut self, name: &str, request: &LeaseGamesRequest, now: Duration) {
        let member = self.0.entry(name.to_owned()).or_default();
        member.last_heard = Some(now);
        member.threads = request.threads;
        member.simd.clone_from(&request.simd);
    }

    pub(super) fn hear_from(&mut self, name: &str, now: Duration) {
        if let Some(member) = self.0.get_mut(name) {
            member.last_heard = Some(now);
        }
    }

    pub(super) fn credit(&mut self, name: &str, games: u64, effects: &mut Effects) {
        let member = self.0.entry(name.to_owned()).or_default();
        member.games += games;
        let stored = StoredWorker { name: name.to_owned(), games: member.games };
        effects.put(Key { table: Table::Worker, name: name.to_owned() }, &stored);
    }

    /// Those that have called `since` then count as connected.
    pub(super) fn describe(&self, since: Duration) -> Vec<v1::Worker> {
        let describe = |(name, member): (&String, &Member)| v1::Worker {
            name: name.clone(),
            games: member.games,
            connected: member.last_heard.is_some_and(|heard| heard >= since),
            threads: member.threads,
            simd: member.simd.clone(),
        };
        self.0.iter().map(describe).collect()
    }
}
