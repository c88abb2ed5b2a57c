//! Jobs of games: which one a worker gets, and what its result changes.

use std::ops::Range;

use pawl_games::{Purpose, Record, Rng};
use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    Conditions, GamesJob, Holder, JobRef, LeaseGamesRequest, MatchKind, Opening, StoredBatch,
    StoredMatchBatch, StoredPairs, StoredSelfPlay,
};

use super::{Core, Key, Table};

/// A game takes about this many times its soft nodes: 130 moves, each half again past the limit.
const SEARCHES_PER_GAME: u64 = 200;
const MAX_GAMES_PER_JOB: u32 = 128;
/// Short jobs let a gate end soon after its verdict is in.
const MAX_PAIRS_PER_JOB: u32 = 10;
/// Matches may get ahead of their share of the time by this many gate games' worth.
const MAX_GAMES_AHEAD: u64 = 1000;
/// Even then, self-play gets a job after this many of theirs.
const MAX_MATCH_STREAK: u32 = 3;
const MAX_REPORT_MILLIS: u128 = 1000;

/// What the core needs to know of a job's games, once they are checked and in a file.
pub(crate) struct Played {
    pub(super) file: String,
    pub(super) games: u64,
    pub(super) positions: u32,
    pub(super) holdout: u32,
    /// The first player's, for each two games in turn.
    pub(super) pair_half_points: Vec<u8>,
}

impl Played {
    pub(crate) fn of(file: String, games: &[Record]) -> Self {
        let positions = |game: &Record| game.quiet_positions() as u32;
        Self {
            file,
            games: games.len() as u64,
            positions: games.iter().map(positions).sum(),
            holdout: games.iter().filter(|game| game.is_holdout()).map(positions).sum(),
            pair_half_points: games.as_chunks().0.iter().map(Record::pair_half_points).collect(),
        }
    }
}

impl Core {
    /// A job for a worker: one that another has let lapse, pairs of a match, or self-play.
    pub(crate) fn lease_games(
        &mut self,
        holder: &Holder,
        worker: &LeaseGamesRequest,
    ) -> Option<GamesJob> {
        self.roster.greet(&holder.name, worker, self.now);
        let (now, champion) = (self.now, self.champion.id.clone());
        self.withdraw_jobs(|job| {
            matches!(&job.task, Task::SelfPlay(task) if task.net != champion)
                && job.lease.has_lapsed(now)
        });
        let number = self
            .take_over_job(holder, |task| !matches!(task, Task::Training(_)))
            .or_else(|| {
                let speed = worker.nodes_per_second;
                let task = self.next_pairs(speed).or_else(|| self.next_self_play(speed))?;
                Some(self.issue_job(task, holder))
            })?;
        self.games_job(&Some(self.job_ref(number)))
    }

    /// What `job` asks for, while it has no result.
    pub(crate) fn games_job(&self, job: &Option<JobRef>) -> Option<GamesJob> {
        let number = self.open_job(job)?;
        let common = GamesJob {
            id: job.clone(),
            game: self.run.game.clone(),
            report_millis: (self.lease_length().as_millis() / 4).min(MAX_REPORT_MILLIS) as u32,
            ..GamesJob::default()
        };
        match &self.jobs[&number].task {
            Task::SelfPlay(task) => Some(GamesJob {
                conditions: task.conditions,
                first: task.net.clone(),
                second: task.net.clone(),
                openings: self.openings(Purpose::SelfPlay, number, 0..task.games),
                ..common
            }),
            Task::Pairs(pairs) => {
                let open = self.matches.get(&pairs.r#match)?;
                Some(GamesJob {
                    conditions: Some(open.conditions),
                    first: open.first.id.clone(),
                    second: open.second.id.clone(),
                    openings: self.openings(open.purpose(), open.number, pairs.first..pairs.end),
                    paired: true,
                    ..common
                })
            }
            Task::Training(_) => None,
        }
    }

    /// Takes a job's result, and says whether it counts. The first to come does, even if its lease
    /// has passed on: the games are the same whoever plays them.
    pub(crate) fn accept_games(
        &mut self,
        job: &Option<JobRef>,
        worker: &str,
        played: Played,
    ) -> bool {
        let Some(number) = self.open_job(job) else { return false };
        let games = played.games;
        match self.jobs[&number].task {
            Task::SelfPlay(_) => self.add_to_buffer(worker, &played),
            Task::Pairs(pairs) => self.accept_pairs(number, pairs, worker, played),
            Task::Training(_) => return false,
        }
        self.close_job(number);
        self.roster.credit(worker, games, &mut self.effects);
        true
    }

    fn add_to_buffer(&mut self, worker: &str, played: &Played) {
        self.run.games += played.games;
        self.run.positions += u64::from(played.positions);
        let batch = StoredBatch {
            number: self.buffer.range().end,
            file: played.file.clone(),
            positions: played.positions,
            holdout: played.holdout,
            worker: worker.to_owned(),
        };
        self.effects.put(Key::numbered(Table::Batch, batch.number), &batch);
        self.buffer.push(batch);
    }

    fn accept_pairs(&mut self, job: u64, pairs: StoredPairs, worker: &str, played: Played) {
        // A candidate that has won selection plays as well as the champion, and no later match uses
        // these openings, so its games are as good as self-play.
        if self.matches.get(&pairs.r#match).is_some_and(|open| open.kind == MatchKind::Verification)
        {
            self.add_to_buffer(worker, &played);
        }
        let Some(open) = self.matches.get_mut(&pairs.r#match) else { return };
        open.record(pairs.first, played.pair_half_points);
        let batch = StoredMatchBatch {
            file: played.file,
            kind: open.kind.into(),
            first: open.first.generation,
            second: open.second.generation,
            pairs: Some(pairs),
        };
        self.effects.put(Key::numbered(Table::MatchBatch, job), &batch);
        self.settle_match(pairs.r#match);
    }

    /// Pairs of the oldest match that has any left, if matches have not had their share.
    fn next_pairs(&mut self, speed: u64) -> Option<Task> {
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
        Some(Task::Pairs(StoredPairs { r#match: open.number, first: pairs.start, end: pairs.end }))
    }

    fn next_self_play(&mut self, speed: u64) -> Option<Task> {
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
        let (net, conditions) = (self.champion.id.clone(), Some(conditions));
        Some(Task::SelfPlay(StoredSelfPlay { net, conditions, games }))
    }

    /// Jobs and matches are numbered from one series, so no two share a seed.
    fn openings(&self, purpose: Purpose, serial: u64, indices: Range<u32>) -> Vec<Opening> {
        let seeds = indices.map(|index| Rng::mix([self.run.seed, serial, index.into()]));
        seeds.map(|seed| (&self.game.random_opening(purpose, seed)).into()).collect()
    }
}

/// How many games a thread that searches `speed` nodes a second plays in `seconds`.
fn games_in(seconds: f64, speed: u64, conditions: &Conditions) -> u32 {
    let games = seconds * speed as f64 / (SEARCHES_PER_GAME * conditions.soft_nodes) as f64;
    (games as u32).clamp(1, MAX_GAMES_PER_JOB)
}
