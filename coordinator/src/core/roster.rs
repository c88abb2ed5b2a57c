//! The workers that have played for the run, by name.

use std::collections::BTreeMap;
use std::time::Duration;

use pawl_proto::v1::{self, Audits, EngineCopy, LeaseGamesRequest, StoredBatch, StoredWorker};

use super::{Damaged, Effects, Key, Records, Refusal, Table};

pub(super) struct Roster {
    members: BTreeMap<String, Member>,
    /// In seconds since 1970.
    date: u64,
}

#[derive(Default)]
struct Member {
    stored: StoredWorker,
    last_heard: Option<Duration>,
    threads: u32,
    simd: String,
    /// Unknown until it has asked for a job.
    engines: Option<Vec<EngineCopy>>,
    /// The nodes a second of one thread, by the time that its jobs took.
    speed: Option<f64>,
    /// The positions a second of one thread in self-play, likewise.
    pace: Option<f64>,
    /// The jobs that it was given, among which are all that it holds.
    leases: Vec<u64>,
    /// The oldest audit that it was given and that may still be open, and when that was.
    owed_audit: Option<(u64, Duration)>,
}

impl Member {
    fn is_connected(&self, since: Duration) -> bool {
        self.stored.quarantine.is_none() && self.last_heard >= Some(since)
    }
}

impl Roster {
    pub(super) fn restore(records: &impl Records) -> Result<Self, Damaged> {
        let member =
            |stored: StoredWorker| (stored.name.clone(), Member { stored, ..Member::default() });
        let members = records.newest_first(Table::Worker).map(|stored| stored.map(member));
        members.collect::<Result<_, _>>().map(|members| Self { members, date: 0 })
    }

    pub(super) fn set_date(&mut self, date: Duration) {
        self.date = date.as_secs();
    }

    pub(super) fn get(&self, name: &str) -> Option<&StoredWorker> {
        self.members.get(name).map(|member| &member.stored)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &StoredWorker> {
        self.members.values().map(|member| &member.stored)
    }

    /// Changes a worker's record, which is made if there is none.
    pub(super) fn update<T>(
        &mut self,
        name: &str,
        effects: &mut Effects,
        change: impl FnOnce(&mut StoredWorker) -> T,
    ) -> T {
        let number = self.members.len() as u32 + 1;
        let member = self.members.entry(name.to_owned()).or_insert_with(|| Member {
            stored: StoredWorker {
                name: name.to_owned(),
                number,
                is_traced: true,
                ..StoredWorker::default()
            },
            ..Member::default()
        });
        let changed = change(&mut member.stored);
        effects.put(Key { table: Table::Worker, name: name.to_owned() }, &member.stored);
        changed
    }

    pub(super) fn admit(&self, name: &str) -> Result<(), Refusal> {
        match self.get(name).and_then(|worker| worker.quarantine.clone()) {
            Some(why) => Err(Refusal::Quarantined { name: name.to_owned(), why }),
            None => Ok(()),
        }
    }

    pub(super) fn has_dropped(&self, batch: &StoredBatch) -> bool {
        self.get(&batch.worker).is_some_and(|worker| batch.number < worker.dropped_before)
    }

    /// Notes a worker that asks for a job, and gives the speed of one of its threads if that was timed.
    pub(super) fn greet(
        &mut self,
        name: &str,
        request: &LeaseGamesRequest,
        now: Duration,
        effects: &mut Effects,
    ) -> Option<f64> {
        if !self.members.contains_key(name) {
            self.update(name, effects, |_| ());
        }
        let member = self.members.get_mut(name).expect("it has just been entered");
        (member.last_heard, member.stored.last_contact) = (Some(now), self.date);
        member.threads = request.threads;
        member.simd.clone_from(&request.simd);
        member.engines = Some(request.engines.clone());
        member.speed
    }

    pub(super) fn hear_from(&mut self, name: &str, now: Duration) {
        if let Some(member) = self.members.get_mut(name) {
            (member.last_heard, member.stored.last_contact) = (Some(now), self.date);
        }
    }

    pub(super) fn note_lease(&mut self, name: &str, job: u64) {
        if let Some(member) = self.members.get_mut(name).filter(|its| !its.leases.contains(&job)) {
            member.leases.push(job);
        }
    }

    pub(super) fn owed_audit(&self, name: &str) -> Option<(u64, Duration)> {
        self.members.get(name)?.owed_audit
    }

    pub(super) fn set_owed_audit(&mut self, name: &str, job: u64, now: Duration) {
        if let Some(member) = self.members.get_mut(name) {
            member.owed_audit = Some((job, now));
        }
    }

    /// Forgets the jobs that it no longer holds.
    pub(super) fn keep_leases(&mut self, name: &str, is_held: impl Fn(u64) -> bool) {
        if let Some(member) = self.members.get_mut(name) {
            member.leases.retain(|&job| is_held(job));
        }
    }

    pub(super) fn leases(&self, name: &str) -> usize {
        self.members.get(name).map_or(0, |member| member.leases.len())
    }

    /// The names of those that may play, and have not called since the coordinator started.
    pub(super) fn unheard(&self) -> impl Iterator<Item = &str> {
        let is_unheard =
            |its: &&Member| its.last_heard.is_none() && its.stored.quarantine.is_none();
        self.members.values().filter(is_unheard).map(|member| member.stored.name.as_str())
    }

    pub(super) fn is_connected(&self, name: &str, since: Duration) -> bool {
        self.members.get(name).is_some_and(|member| member.is_connected(since))
    }

    /// Notes that a job of `nodes` took `time`. The mean is geometric, to follow a fall as fast as a rise.
    pub(super) fn note_finished(&mut self, name: &str, nodes: f64, time: Duration) {
        if let Some(member) = self.members.get_mut(name).filter(|_| !time.is_zero()) {
            let speed = nodes / time.as_secs_f64();
            member.speed = Some((speed * member.speed.unwrap_or(speed)).sqrt());
        }
    }

    /// Notes that self-play gave `positions` in `time`.
    pub(super) fn note_pace(&mut self, name: &str, positions: u32, time: Duration) {
        if let Some(member) = self.members.get_mut(name).filter(|_| !time.is_zero()) {
            let pace = f64::from(positions) / time.as_secs_f64();
            member.pace = Some(pace.midpoint(member.pace.unwrap_or(pace)));
        }
    }

    /// The names of those that have called `since` then, and may play.
    pub(super) fn connected(&self, since: Duration) -> impl Iterator<Item = &str> {
        let members = self.members.values().filter(move |member| member.is_connected(since));
        members.map(|member| member.stored.name.as_str())
    }

    /// The nodes that one of its threads searches in `time`.
    pub(super) fn nodes_in(&self, name: &str, time: Duration) -> f64 {
        self.members.get(name).and_then(|member| member.speed).unwrap_or(0.0) * time.as_secs_f64()
    }

    pub(super) fn engines_of(&self, name: &str) -> &[EngineCopy] {
        self.members.get(name).and_then(|member| member.engines.as_deref()).unwrap_or_default()
    }

    /// After a restart, a worker that is still at its last job has not shown its engines.
    pub(super) fn knows_all_engines(&self, since: Duration) -> bool {
        self.members.values().all(|member| member.engines.is_some() || !member.is_connected(since))
    }

    /// Notes that `time` was not enough for a job of `nodes`.
    pub(super) fn note_unfinished(&mut self, name: &str, nodes: f64, time: Duration) {
        if let Some(member) = self.members.get_mut(name).filter(|_| !time.is_zero()) {
            let at_most = nodes / time.as_secs_f64();
            member.speed = Some(at_most.min(member.speed.unwrap_or(at_most)));
        }
    }

    /// Those that have called `since` then count as connected.
    pub(super) fn describe(
        &self,
        since: Duration,
        open_audits: &BTreeMap<&str, Audits>,
    ) -> Vec<v1::Worker> {
        let describe = |member @ Member { stored, threads, simd, pace, .. }: &Member| v1::Worker {
            name: stored.name.clone(),
            games: stored.games,
            connected: member.is_connected(since),
            notices: Vec::new(),
            threads: *threads,
            simd: simd.clone(),
            audits: Some(Audits {
                passed: stored.audits_passed,
                ..open_audits.get(stored.name.as_str()).copied().unwrap_or_default()
            }),
            quarantine: stored.quarantine.clone(),
            positions_per_second: pace.unwrap_or(0.0) * f64::from(*threads),
            last_contact: stored.last_contact,
        };
        self.members.values().map(describe).collect()
    }
}
