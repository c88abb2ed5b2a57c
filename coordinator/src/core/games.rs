//! What the result of a job of games changes.

use std::time::Duration;

use pawl_games::{Entry, Record};
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    GamesKind, Holder, JobRef, NetInfo, StoredBatch, StoredGames, StoredTestimony,
};

use super::audit::can_be_replayed;
use super::buffer::teaches;
use super::confirmation::pair_digest;
use super::dispatch::work_in;
use super::matches::PairSource;
use super::{Core, Key, Offer, Refusal, Table};

/// Each job reports this often, or less in a fleet so large that this many would come each second.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const MAX_REPORTS_PER_SECOND: f64 = 500.0;

/// What the core needs to know of a job's games, once they are checked.
#[derive(Default)]
pub(crate) struct Played {
    /// The hash of the games or the scores alone, whoever made them.
    pub(crate) digest: String,
    /// The id and the size of the batch's file, once it is stored.
    pub(crate) file: Option<(String, u64)>,
    pub(super) games: u64,
    pub(super) positions: u32,
    pub(super) holdout: u32,
    /// The first player's, for each two games in turn.
    pub(super) pair_half_points: Vec<u8>,
    /// A hash of each of those pairs.
    pub(crate) pair_digests: Vec<u32>,
    /// The games that each player lost off the board.
    pub(super) forfeits: [u32; 2],
}

impl Played {
    /// `paired` games change colours each time.
    pub(crate) fn of(digest: String, games: Vec<Record>, paired: bool) -> Self {
        let pair_half_points = games.as_chunks().0.iter().map(Record::pair_half_points).collect();
        let mut forfeits = [0; 2];
        for (index, game) in games.iter().enumerate() {
            if let Some(side) = game.forfeited_by() {
                forfeits[side as usize ^ (index % 2 * usize::from(paired))] += 1;
            }
        }
        let entries: Vec<_> = games.into_iter().map(Entry::Game).collect();
        Self { pair_half_points, forfeits, ..Self::of_entries(digest, &entries) }
    }

    pub(crate) fn of_entries(digest: String, entries: &[Entry]) -> Self {
        let positions = |entry: &Entry| entry.quiet_positions() as u32;
        Self {
            digest,
            games: entries.iter().filter(|entry| matches!(entry, Entry::Game(_))).count() as u64,
            positions: entries.iter().map(positions).sum(),
            holdout: entries.iter().filter(|entry| entry.is_holdout()).map(positions).sum(),
            ..Self::default()
        }
    }
}

impl Core {
    /// What `job` asks of `worker`, while it has no result.
    pub(crate) fn held_games(
        &self,
        job: &Option<JobRef>,
        worker: &str,
    ) -> Result<Option<Offer>, Refusal> {
        self.roster.admit(worker)?;
        Ok(self.held_job(job, worker)?.and_then(|number| self.offer(number)))
    }

    /// Takes a job's result, and says whether it counts. The first to come does, even if its lease
    /// has passed on: the games are the same whoever plays them.
    pub(crate) fn accept_games(
        &mut self,
        job: &Option<JobRef>,
        holder: &Holder,
        played: Played,
    ) -> Result<bool, Refusal> {
        let worker = holder.name.as_str();
        self.roster.admit(worker)?;
        let Some(number) = self.held_job(job, worker)? else { return Ok(false) };
        let job = &self.jobs[&number];
        let games = job.games().ok_or(Refusal::NeverLeased(number))?.clone();
        let own_lease = job.lease.as_ref().filter(|lease| lease.is_held_by(holder));
        if let Some(time) = own_lease.and_then(|lease| lease.age(self.now)) {
            if matches!(games.kind(), GamesKind::SelfPlay) || games.lineup.is_none() {
                self.roster.note_finished(worker, work_in(&games), time);
            }
            if games.kind() == GamesKind::Anchor {
                self.charge_overrun(&games, self.roster.nodes_in(worker, time));
            }
            if games.kind() == GamesKind::SelfPlay {
                self.roster.note_pace(worker, played.positions, time);
            }
        }
        self.close_job(number);
        let player = self.roster.update(worker, &mut self.effects, |stored| {
            stored.games += played.games;
            stored.number
        });

        let pairs = played.pair_half_points.iter().zip(&played.pair_digests);
        let digest = match pairs.clone().next().filter(|_| games.for_verdict) {
            Some((&half_points, &hash)) => pair_digest(half_points, hash),
            None => played.digest.clone(),
        };
        let testimony = StoredTestimony { worker: worker.into(), digest, lot: 0.0 };
        if !games.testimonies.is_empty() {
            self.weigh(Task::Games(games), testimony);
            return Ok(true);
        }
        self.archive_games(&games, worker, &played);
        if let Some(lineup) = &games.lineup {
            self.note_forfeits(lineup, played.forfeits);
        }
        if can_be_replayed(&games) {
            self.draw_for_audit(number, Task::Games(games.clone()), testimony);
        }
        if let Some(open) = self.matches.get_mut(&games.series) {
            for (pair, (&half_points, &digest)) in (games.from..).zip(pairs) {
                open.record(pair, half_points, PairSource { player, digest, is_confirmed: false });
            }
            match open.end {
                Some(_) => open.save(&mut self.effects),
                None => self.settle_match(games.series),
            }
        }
        Ok(true)
    }

    pub(super) fn report_interval(&self) -> Duration {
        let crowded = Duration::from_secs_f64(self.jobs.len() as f64 / MAX_REPORTS_PER_SECOND);
        REPORT_INTERVAL.max(crowded).min(self.lease_length() / 4)
    }

    pub(super) fn offer(&self, number: u64) -> Option<Offer> {
        Some(Offer {
            games: self.jobs.get(&number)?.games()?.clone(),
            id: self.job_ref(number),
            game: self.game,
            seed: self.run.seed,
            book: self.terms.book.clone(),
            report_interval: self.report_interval(),
        })
    }

    fn archive_games(&mut self, games: &StoredGames, worker: &str, played: &Played) {
        let generation = |net: &Option<NetInfo>| net.as_ref().map_or(0, |net| net.generation);
        let origin = StoredBatch {
            worker: worker.to_owned(),
            kind: games.kind,
            first: generation(&games.first),
            second: generation(&games.second),
            series: games.series,
            ..StoredBatch::default()
        };
        self.archive(played, origin);
        if teaches(games.kind()) {
            self.run.games += played.games;
            self.run.positions += u64::from(played.positions);
        }
    }

    /// Adds a batch, of which `origin` says where it is from.
    pub(super) fn archive(&mut self, played: &Played, origin: StoredBatch) -> StoredBatch {
        let (file, bytes) = played.file.clone().unwrap_or_default();
        let (number, games, Played { positions, holdout, .. }) =
            (self.run.batches, played.games as u32, played);
        let batch = StoredBatch {
            number,
            file,
            bytes,
            positions: *positions,
            holdout: *holdout,
            games,
            ..origin
        };
        self.run.batches += 1;
        self.effects.archived_bytes += bytes;
        self.effects.put(Key::numbered(Table::Batch, number), &batch);
        if teaches(batch.kind()) {
            self.run.intake += u64::from(played.positions);
            self.buffer.push(batch.clone());
        }
        batch
    }
}
