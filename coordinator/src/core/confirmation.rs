//! The audits that a verdict waits for. As long as another worker is there to check them, it rests on
//! no worker that has not passed an audit or is in a dispute, and a promotion waits for a sample of its
//! pairs to be played again.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{GamesKind, StoredGames, StoredTestimony, StoredWorker};

use super::audit::{can_be_replayed, names};
use super::matches::End;
use super::{Core, Job, Match, ROLL_CALL};

/// Workers come and go without an event, so a verdict that waits is looked at this often.
const REVIEW_INTERVAL: Duration = Duration::from_secs(1);
/// A worker that has owed an audit for this many lengths of a lease holds up no verdict any longer.
const AUDIT_PATIENCE: u32 = 4;

/// What stands between a match's end and its verdict.
#[derive(Default)]
struct Obstacles {
    /// Whether it waits for an audit, be that under way or among `audits`.
    waits: bool,
    /// Audits that it needs and that are not under way.
    audits: Vec<StoredGames>,
    /// The numbers of workers whose pairs can never be confirmed.
    unreliable: Vec<u32>,
}

impl Core {
    /// Says whether a match that its pairs have ended may have its verdict. If not, it sets in motion
    /// what is lacking.
    pub(super) fn confirm_end(&mut self, number: u64) -> bool {
        let Obstacles { waits, audits, unreliable } = self.obstacles(&self.matches[&number]);
        if unreliable.is_empty() {
            for games in audits {
                self.issue_job(Task::Games(games));
            }
            return !waits;
        }
        for player in unreliable {
            if self.matches.get(&number).is_some_and(Match::is_gate) {
                self.undo_selection_by(player);
            }
            self.reissue_pairs_of(player, number);
        }
        self.settle_match(number);
        false
    }

    /// Notes that two workers agree on audited `games`, if a verdict waits for those.
    pub(super) fn confirm_pair(&mut self, games: &StoredGames, truth: &str) {
        let Some(open) = self.matches.get_mut(&games.series).filter(|_| games.for_verdict) else {
            return;
        };
        let score = open.log.results().find(|(pair, _)| *pair == games.from);
        if let (Some((_, score)), Some(source)) = (score, open.sources.get_mut(&games.from)) {
            source.is_confirmed |= pair_digest(score.half_points(), source.digest) == truth;
            open.save(&mut self.effects);
        }
    }

    pub(super) fn review_waiting_matches_if_due(&mut self) {
        if self.now >= self.next_review {
            self.review_waiting_matches();
        }
    }

    pub(super) fn review_waiting_matches(&mut self) {
        self.next_review = self.now + REVIEW_INTERVAL;
        let waiting = self.matches.values().filter(|open| open.decides() && open.end.is_some());
        for number in waiting.map(|open| open.number).collect::<Vec<_>>() {
            self.settle_match(number);
        }
    }

    /// What to do if a verdict waits for a dispute that no connected worker can settle.
    pub(super) fn deadlock_advice(&self) -> Option<String> {
        self.matches.values().find(|open| open.decides() && open.end.is_some())?;
        let is_stuck = |testimonies: &&[StoredTestimony]| {
            let has_testified = |name| testimonies.iter().any(|testimony| testimony.worker == name);
            testimonies.len() > 1 && self.auditors().all(has_testified)
        };
        let dispute = self.jobs.values().map(Job::testimonies).find(is_stuck)?;
        Some(format!(
            "A verdict waits, because {} played one job differently: start one more worker, under \
             another --name, on a machine that you trust, or quarantine the one that you doubt.",
            names(dispute)
        ))
    }

    pub(super) fn owes_audit_since(&self, worker: &str) -> Option<Duration> {
        let (job, since) = self.roster.owed_audit(worker)?;
        self.jobs.contains_key(&job).then_some(since)
    }

    /// The workers that a verdict may wait for.
    fn auditors(&self) -> impl Iterator<Item = &str> {
        let patience = AUDIT_PATIENCE * self.lease_length();
        let is_prompt = move |worker: &&str| {
            self.owes_audit_since(worker).is_none_or(|since| self.now <= since + patience)
        };
        let awaited = self.roster.unheard().take_while(|_| self.now < ROLL_CALL);
        self.roster.connected(self.lately()).filter(is_prompt).chain(awaited)
    }

    fn obstacles(&self, open: &Match) -> Obstacles {
        let mut obstacles = Obstacles::default();
        let is_audited = self.terms.policy.audit.share > 0.0 && can_be_replayed(&open.games(0..0));
        if !open.decides() || !is_audited {
            return obstacles;
        }
        let auditors: Vec<_> = self.auditors().take(2).collect();
        let can_be_checked = |worker: &StoredWorker| auditors.iter().any(|&a| a != worker.name);
        let workers: BTreeMap<_, _> = self.roster.all().map(|each| (each.number, each)).collect();
        let open_audits = self.open_audits();

        let lot = |pair: u32| self.lot([open.number, open.first_line.into(), pair.into()]);
        let mut pairs: Vec<_> = open.counted_sources().map(|pair| (lot(pair.0), pair)).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let pairs: Vec<_> = pairs.into_iter().map(|(_, pair)| pair).collect();
        let is_promotion = open.end == Some(End::Won) && open.kind != GamesKind::Selection;
        let sample = if is_promotion { self.terms.policy.audit.promotion_pairs } else { 0 };
        let mut needed: Vec<_> = pairs.iter().take(sample as usize).collect();

        let candidate = self.run.candidate.as_ref().filter(|_| open.is_gate());
        let in_selection = candidate.map_or(&[][..], |candidate| &candidate.players);
        let mut players = open.players();
        players.extend(in_selection);
        for worker in players.iter().filter_map(|player| workers.get(player)) {
            let audits = open_audits.get(worker.name.as_str()).copied().unwrap_or_default();
            let is_gone =
                self.now >= ROLL_CALL && !self.roster.is_connected(&worker.name, self.lately());
            if audits.disputed > 0 && is_gone {
                obstacles.unreliable.push(worker.number);
            } else if !can_be_checked(worker) {
                continue;
            } else if audits.disputed > 0 {
                obstacles.waits = true;
            } else if worker.audits_passed == 0 {
                let mut own = pairs.iter().filter(|(_, _, source)| source.player == worker.number);
                match own.find(|(_, _, source)| !source.is_confirmed) {
                    Some(pair) => needed.push(pair),
                    None if !in_selection.contains(&worker.number) => {}
                    None if audits.pending > 0 => obstacles.waits = true,
                    None => obstacles.unreliable.push(worker.number),
                }
            }
        }

        let audits = self.jobs.values().filter_map(Job::games);
        let audits = audits.filter(|games| games.for_verdict && games.series == open.number);
        // A pair that was struck and played anew may still have an audit of its earlier player's games.
        let mut under_way = BTreeSet::new();
        for games in audits {
            under_way.extend(games.testimonies.iter().map(|it| (games.from, it.worker.as_str())));
        }
        for &(pair, score, source) in needed {
            let worker = workers.get(&source.player).filter(|worker| can_be_checked(worker));
            let Some(worker) = worker.filter(|_| !source.is_confirmed) else { continue };
            obstacles.waits = true;
            if under_way.insert((pair, &worker.name)) {
                let digest = pair_digest(score.half_points(), source.digest);
                let first = StoredTestimony { worker: worker.name.clone(), digest, lot: 0.0 };
                obstacles.audits.push(StoredGames {
                    testimonies: vec![first],
                    for_verdict: true,
                    ..open.games(pair..pair + 1)
                });
            }
        }
        obstacles
    }
}

/// What two workers must agree on for one pair.
pub(super) fn pair_digest(half_points: u8, hash: u32) -> String {
    format!("{half_points} {hash:08x}")
}
