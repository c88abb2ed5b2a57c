//! Jobs of games: which one a worker gets, and what its result changes.

use std::time::Duration;

use pawl_games::Record;
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    Conditions, Holder, JobRef, LeaseGamesRequest, MatchKind, NetInfo, StoredBatch, StoredGames,
    StoredTestimony,
};

use super::buffer::teaches;
use super::jobs::Applicant;
use super::{Core, Key, Offer, Refusal, Table};

/// A game takes about this many times its soft nodes: 130 moves, each half again past the limit.
const SEARCHES_PER_GAME: u64 = 200;
const MAX_GAMES_PER_JOB: u32 = 128;
/// Short jobs let a gate end soon after its verdict is in.
pub(super) const MAX_PAIRS_PER_JOB: u32 = 10;
/// Matches may get ahead of their share of the time by this many gate games' worth.
const MAX_GAMES_AHEAD: u64 = 1000;
/// Even then, self-play gets a job after this many of theirs.
const MAX_MATCH_STREAK: u32 = 3;
/// Each job reports this often, or less in a fleet so large that this many would come each second.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
const MAX_REPORTS_PER_SECOND: f64 = 500.0;

/// What the core needs to know of a job's games, once they are checked.
pub(crate) struct Played {
    /// The hash of the games alone, whoever played them.
    pub(super) digest: String,
    /// The id and the size of the batch's file, once it is stored.
    pub(crate) file: Option<(String, u64)>,
    pub(super) games: u64,
    pub(super) positions: u32,
    pub(super) holdout: u32,
    /// The first player's, for each two games in turn.
    pub(super) pair_half_points: Vec<u8>,
}

impl Played {
    pub(crate) fn of(digest: String, games: &[Record]) -> Self {
        let positions = |game: &Record| game.quiet_positions() as u32;
        Self {
            digest,
            file: None,
            games: games.len() as u64,
            positions: games.iter().map(positions).sum(),
            holdout: games.iter().filter(|game| game.is_holdout()).map(positions).sum(),
            pair_half_points: games.as_chunks().0.iter().map(Record::pair_half_points).collect(),
        }
    }
}

impl Core {
    /// A job for a worker: one that is waiting for another holder, pairs of a match, or self-play.
    pub(crate) fn lease_games(
        &mut self,
        holder: &Holder,
        worker: &LeaseGamesRequest,
    ) -> Result<Option<Offer>, Refusal> {
        self.roster.admit(&holder.name)?;
        let speed = self.roster.greet(&holder.name, worker, self.now, &mut self.effects);
        if self.is_paused() {
            return Ok(None);
        }
        let waiting = self.waiting_job(holder, Applicant::Worker { nodes_per_second: speed });
        let number = waiting.or_else(|| {
            let games = self.next_pairs(speed).or_else(|| self.next_self_play(speed))?;
            Some(self.issue_job(Task::Games(games)))
        });
        Ok(number.and_then(|number| {
            self.lease_job(number, holder);
            self.offer(number)
        }))
    }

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
            self.roster.note_finished(worker, work_in(&games), time);
            if games.kind() == MatchKind::Unspecified {
                self.roster.note_pace(worker, played.positions, time);
            }
        }
        self.close_job(number);
        let player = self.roster.update(worker, &mut self.effects, |stored| {
            stored.games += played.games;
            stored.number
        });

        let testimony = StoredTestimony { worker: worker.into(), digest: played.digest.clone() };
        if games.testimonies.is_empty() {
            self.archive(&games, worker, &played);
            if let Some(open) = self.matches.get_mut(&games.series) {
                open.record(games.from, played.pair_half_points, player);
                self.settle_match(games.series);
            }
            self.draw_for_audit(number, games, testimony);
        } else {
            self.weigh(games, testimony);
        }
        Ok(true)
    }

    fn offer(&self, number: u64) -> Option<Offer> {
        let crowded = Duration::from_secs_f64(self.jobs.len() as f64 / MAX_REPORTS_PER_SECOND);
        Some(Offer {
            id: self.job_ref(number),
            game: self.game,
            seed: self.run.seed,
            games: self.jobs.get(&number)?.games()?.clone(),
            report_interval: REPORT_INTERVAL.max(crowded).min(self.lease_length() / 4),
        })
    }

    fn archive(&mut self, games: &StoredGames, worker: &str, played: &Played) {
        let (file, bytes) = played.file.clone().unwrap_or_default();
        let generation = |net: &Option<NetInfo>| net.as_ref().map_or(0, |net| net.generation);
        let batch = StoredBatch {
            number: self.run.batches,
            file,
            bytes,
            positions: played.positions,
            holdout: played.holdout,
            worker: worker.to_owned(),
            games: played.games as u32,
            kind: games.kind,
            first: generation(&games.first),
            second: generation(&games.second),
        };
        self.run.batches += 1;
        self.effects.archived_bytes += bytes;
        self.effects.put(Key::numbered(Table::Batch, batch.number), &batch);
        if teaches(games.kind()) {
            self.run.games += played.games;
            self.run.positions += u64::from(played.positions);
            self.buffer.push(batch);
        }
    }

    /// Pairs of the oldest match that has any left, if matches have not had their share.
    fn next_pairs(&mut self, speed: f64) -> Option<StoredGames> {
        let (finishing, policy) = (self.is_finishing(), &self.terms.policy);
        let had_their_share = self.run.match_debt >= (MAX_GAMES_AHEAD * policy.gates.nodes) as i64;
        if !finishing && (had_their_share || self.match_streak >= MAX_MATCH_STREAK) {
            return None;
        }
        let mut wanted = self.matches.values_mut().filter(|open| !(finishing && open.is_gate()));
        let open = wanted.find(|open| open.has_pairs_to_issue(policy))?;
        let games = games_in(policy.jobs.seconds, speed, &open.conditions);
        let pairs = open.issue((games / 2).clamp(1, MAX_PAIRS_PER_JOB), policy);
        open.save(&mut self.effects);
        self.run.match_debt += (2 * pairs.len() as u64 * open.conditions.soft_nodes) as i64;
        self.match_streak += 1;
        Some(open.games(pairs))
    }

    fn next_self_play(&mut self, speed: f64) -> Option<StoredGames> {
        if self.is_finishing() {
            return None;
        }
        let policy = &self.terms.policy;
        let conditions = policy.games.conditions(self.schedule.nodes(policy, self.run.positions));
        let games = games_in(policy.jobs.seconds, speed, &conditions);
        let share = policy.jobs.match_share;
        let earned = (u64::from(games) * conditions.soft_nodes) as f64 * share / (1.0 - share);
        self.run.match_debt = (self.run.match_debt - earned.ceil() as i64).max(0);
        self.match_streak = 0;
        Some(StoredGames {
            first: Some(self.champion.clone()),
            second: Some(self.champion.clone()),
            conditions: Some(conditions),
            series: self.next_serial(),
            end: games,
            ..StoredGames::default()
        })
    }
}

/// About how many nodes `games` take.
pub(super) fn work_in(games: &StoredGames) -> f64 {
    let per_opening = if games.kind() == MatchKind::Unspecified { 1 } else { 2 };
    let soft_nodes = games.conditions.unwrap_or_default().soft_nodes;
    (u64::from(per_opening * (games.end - games.from)) * SEARCHES_PER_GAME * soft_nodes) as f64
}

/// How many games a thread that searches `speed` nodes a second plays in `seconds`.
fn games_in(seconds: f64, speed: f64, conditions: &Conditions) -> u32 {
    let games = seconds * speed / (SEARCHES_PER_GAME * conditions.soft_nodes) as f64;
    (games as u32).clamp(1, MAX_GAMES_PER_JOB)
}
