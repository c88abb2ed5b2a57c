//! Which job a worker gets.

use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{Conditions, GamesKind, Holder, LeaseGamesRequest, ScoringJob, StoredGames};

use super::jobs::Applicant;
use super::{Core, Job, Match, Offer, Refusal};
use crate::policy::Others;

/// A game takes about this many times its soft nodes: 130 moves, each half again past the limit.
const SEARCHES_PER_GAME: u64 = 200;
const MAX_GAMES_PER_JOB: u32 = 128;
/// Short jobs let a gate end soon after its verdict is in.
pub(super) const MAX_PAIRS_PER_JOB: u32 = 10;
/// The run's matches may get ahead of their share of the time by this many gate games' worth.
const MAX_GAMES_AHEAD: u64 = 1000;
/// Even then, other work gets a job after this many of theirs.
const MAX_MATCH_STREAK: u32 = 3;
/// For all the threads of all the processes that go by one name. A worker could claim any number of those.
const MAX_LEASES: usize = 2048;

pub(crate) enum Assignment {
    Games(Box<Offer>),
    Scoring(ScoringJob),
}

impl Core {
    /// Games that wait for another holder come first, then the run's matches within their share, then
    /// what the admin has asked for, and last self-play.
    pub(crate) fn lease_work(
        &mut self,
        holder: &Holder,
        worker: &LeaseGamesRequest,
    ) -> Result<Option<Assignment>, Refusal> {
        self.roster.admit(&holder.name)?;
        let timed = self.roster.greet(&holder.name, worker, self.now, &mut self.effects);
        let claimed = worker.nodes_per_second.get(&self.run.game).map(|&speed| speed as f64);
        let speed = timed.or(claimed).unwrap_or(0.0).max(1.0);
        if self.is_paused() || self.holds_too_many(&holder.name) {
            return Ok(None);
        }
        self.review_waiting_matches_if_due();
        self.admit_submission();
        self.close_unwatched_exhibitions();
        self.review_engines(&holder.name);
        let number = (self.waiting_job(holder, Applicant::Player { nodes_per_second: speed }))
            .or_else(|| self.next_of_the_runs_matches(&holder.name, speed))
            .or_else(|| self.next_other_job(holder, speed));
        Ok(number.and_then(|number| {
            self.lease_job(number, holder);
            self.roster.note_lease(&holder.name, number);
            if self.jobs[&number].is_audit() && self.owes_audit_since(&holder.name).is_none() {
                self.roster.set_owed_audit(&holder.name, number, self.now);
            }
            self.offer(number)
                .map(|offer| Assignment::Games(offer.into()))
                .or_else(|| self.scoring_job(number).map(Assignment::Scoring))
        }))
    }

    /// Why some jobs pass `worker` by.
    pub(crate) fn notices(&self, worker: &str) -> Vec<String> {
        let mut notices = self.engine_notices(worker);
        if self.roster.leases(worker) >= MAX_LEASES {
            notices.push("it holds as many jobs as it may, and has not handed them in".into());
        }
        notices
    }

    fn holds_too_many(&mut self, worker: &str) -> bool {
        let is_held = |number| {
            self.jobs.get(&number).is_some_and(|job| {
                job.is_held_at(self.now) && job.stored.holders.last().is_some_and(|by| by == worker)
            })
        };
        self.roster.keep_leases(worker, is_held);
        self.roster.leases(worker) >= MAX_LEASES
    }

    fn next_of_the_runs_matches(&mut self, worker: &str, speed: f64) -> Option<u64> {
        let finishing = self.is_finishing();
        let gates = self.terms.policy.gates_at(self.run.positions);
        let had_their_share = self.run.match_debt >= (MAX_GAMES_AHEAD * gates.nodes) as i64;
        let could_do_more = self.self_play_lineup(worker).is_some();
        if !finishing && could_do_more && (had_their_share || self.match_streak >= MAX_MATCH_STREAK)
        {
            return None;
        }
        let games = self.next_pairs(worker, speed, |open| {
            open.exhibition.is_none() && !(finishing && open.is_gate())
        })?;
        self.run.match_debt += (work_in(&games) / SEARCHES_PER_GAME as f64) as i64;
        self.match_streak += 1;
        Some(self.issue_job(Task::Games(games)))
    }

    /// Games on a clock or against a slow engine take the time of more `nodes` than they were charged.
    pub(super) fn charge_overrun(&mut self, games: &StoredGames, nodes: f64) {
        self.run.match_debt +=
            ((nodes - work_in(games)).max(0.0) / SEARCHES_PER_GAME as f64) as i64;
    }

    /// Each earns the run's matches their share of its time.
    fn next_other_job(&mut self, holder: &Holder, speed: f64) -> Option<u64> {
        let exhibited = self.next_pairs(&holder.name, speed, |open| open.exhibition.is_some());
        let number = (exhibited.map(|games| self.issue_job(Task::Games(games))))
            .or_else(|| self.waiting_job(holder, Applicant::Scorer))
            .or_else(|| self.next_self_play(&holder.name, speed))?;
        let (share, nodes) = (self.terms.policy.jobs.match_share, nodes_in(&self.jobs[&number]));
        let earned = nodes / SEARCHES_PER_GAME as f64 * share / (1.0 - share);
        self.run.match_debt = (self.run.match_debt - earned.ceil() as i64).max(0);
        self.match_streak = 0;
        Some(number)
    }

    /// Pairs of the most urgent `wanted` match that has any left for `worker`, and of those the oldest.
    fn next_pairs(
        &mut self,
        worker: &str,
        speed: f64,
        wanted: impl Fn(&Match) -> bool,
    ) -> Option<StoredGames> {
        let policy = &self.terms.policy;
        let playable = self.matches.values().filter(|open| {
            wanted(open)
                && open.has_pairs_to_issue(policy)
                && self.can_play(worker, &open.games(0..0))
        });
        let patience = |open: &&Match| match open.kind {
            GamesKind::Reverification => 0,
            GamesKind::Anchor => 2,
            _ => 1,
        };
        let number = playable.min_by_key(patience)?.number;
        let open = self.matches.get_mut(&number)?;
        let is_timed = open.lineup.as_ref().is_some_and(|lineup| !lineup.time_control.is_empty());
        let games =
            if is_timed { 2 } else { games_in(policy.jobs.seconds, speed, &open.conditions) };
        let pairs = open.issue((games / 2).clamp(1, MAX_PAIRS_PER_JOB), policy);
        open.save(&mut self.effects);
        Some(open.games(pairs))
    }

    fn next_self_play(&mut self, worker: &str, speed: f64) -> Option<u64> {
        let games = self.self_play_lineup(worker).filter(|_| !self.is_finishing())?;
        let policy = &self.terms.policy;
        let nodes = self.schedule.nodes(policy, self.run.positions);
        let conditions = Conditions { explore: true, ..policy.games.conditions(nodes) };
        let end = games_in(policy.jobs.seconds, speed, &conditions);
        let games =
            StoredGames { conditions: Some(conditions), series: self.next_serial(), end, ..games };
        Some(self.issue_job(Task::Games(games)))
    }

    /// Who plays in `worker`'s self-play, if it may have any.
    fn self_play_lineup(&self, worker: &str) -> Option<StoredGames> {
        let games = StoredGames {
            kind: GamesKind::SelfPlay.into(),
            first: Some(self.champion.clone()),
            second: Some(self.champion.clone()),
            lineup: self.lineup_for([&self.champion; 2]),
            ..StoredGames::default()
        };
        if self.can_play(worker, &games) {
            return Some(games);
        }
        (self.terms.policy.outside.others == Others::Play)
            .then_some(StoredGames { lineup: None, ..games })
    }
}

/// About how many nodes `games` take.
pub(super) fn work_in(games: &StoredGames) -> f64 {
    let per_opening = if games.kind() == GamesKind::SelfPlay { 1 } else { 2 };
    let soft_nodes = games.conditions.unwrap_or_default().soft_nodes;
    f64::from(per_opening * (games.end - games.from)) * SEARCHES_PER_GAME as f64 * soft_nodes as f64
}

fn nodes_in(job: &Job) -> f64 {
    let scoring = job.scoring().map(|scoring| {
        f64::from(scoring.positions) * scoring.conditions.unwrap_or_default().soft_nodes as f64
    });
    job.games().map(work_in).or(scoring).unwrap_or(0.0)
}

/// How many games a thread that searches `speed` nodes a second plays in `seconds`.
fn games_in(seconds: f64, speed: f64, conditions: &Conditions) -> u32 {
    let games = seconds * speed / (SEARCHES_PER_GAME as f64 * conditions.soft_nodes as f64);
    (games as u32).clamp(1, MAX_GAMES_PER_JOB)
}
