//! A candidate's way to the title: selection, verification, the verdict, and then its rating.

use pawl_proto::v1::stored_job::Task;
use pawl_proto::v1::{
    MatchKind, NetInfo, StoredCandidate, StoredGeneration, StoredRatingMatch, TrainingReport,
    Verdict,
};
use pawl_rating::{Encounter, Pentanomial, fit_ratings};

use super::matches::End;
use super::{Core, Key, Match, Table};

/// A new champion is rated against those that reigned this many promotions earlier. The longer
/// links keep the errors of the short ones from adding up.
const RATING_DISTANCES: [usize; 3] = [1, 2, 4];

impl Core {
    pub(super) fn open_gates(&mut self, net: NetInfo, training: TrainingReport) {
        self.open_match(MatchKind::Selection, [net.clone(), self.champion.clone()]);
        let (net, training) = (Some(net), Some(training));
        self.run.candidate = Some(StoredCandidate { net, training, selection: Vec::new() });
    }

    /// Counts a match's new pairs, and acts on its end if that has come.
    pub(super) fn settle_match(&mut self, number: u64) {
        let Some(open) = self.matches.get_mut(&number) else { return };
        let Some(end) = open.count(&self.terms.policy) else {
            return open.save(&mut self.effects);
        };
        let (kind, result) = (open.kind, open.result());
        let (first, second) = (open.first.clone(), open.second.clone());
        self.matches.remove(&number);
        self.effects.delete(Key::numbered(Table::Match, number));
        self.withdraw_jobs(
            |job| matches!(&job.task, Task::Pairs(pairs) if pairs.r#match == number),
        );

        match (kind, end) {
            (MatchKind::Selection, End::Won) => {
                self.run.candidate.get_or_insert_default().selection = result.0.to_vec();
                self.open_match(MatchKind::Verification, [first, second]);
            }
            (MatchKind::Selection, _) => self.judge(first, Verdict::LostSelection, result),
            (MatchKind::Verification, End::Won) => self.judge(first, Verdict::Promoted, result),
            (MatchKind::Verification, End::Lost) => {
                self.judge(first, Verdict::LostVerification, result);
            }
            (MatchKind::Verification, End::PlayedOut) => {
                self.judge(first, Verdict::Unproven, result)
            }
            (MatchKind::Rating | MatchKind::Unspecified, _) => {
                self.rate(first.generation, second.generation, result);
            }
        }
    }

    /// Adds the next generation to the history. It gets its number, parent and time here.
    pub(super) fn decide(&mut self, generation: StoredGeneration) {
        let promoted = generation.verdict() == Verdict::Promoted;
        self.schedule.note_verdict(promoted, &self.terms.policy.plateau);
        let number = self.next_generation();
        self.generations.push(StoredGeneration {
            number,
            parent: self.champion.generation,
            games: self.run.games,
            seconds: self.running_time().as_secs(),
            ..generation
        });
        self.save_generation(number);
    }

    pub(super) fn refit_ratings(&mut self) {
        let encounters = self.generations.iter().flat_map(|generation| {
            generation.rating_matches.iter().map(|played| Encounter {
                first: generation.number as usize,
                second: played.opponent as usize,
                result: pentanomial(&played.pentanomial).unwrap_or_default(),
            })
        });
        self.ratings = fit_ratings(self.generations.len() + 1, &encounters.collect::<Vec<_>>());
    }

    fn open_match(&mut self, kind: MatchKind, players: [NetInfo; 2]) {
        let open = Match::new(self.next_serial(), kind, players, &self.terms.policy);
        open.save(&mut self.effects);
        self.matches.insert(open.number, open);
    }

    /// Gives the candidate its verdict, on the `result` of the last gate that it reached.
    fn judge(&mut self, net: NetInfo, verdict: Verdict, result: Pentanomial) {
        let candidate = self.run.candidate.take().unwrap_or_default();
        let (selection, verification) = match verdict {
            Verdict::LostSelection => (result.0.to_vec(), Vec::new()),
            _ => (candidate.selection, result.0.to_vec()),
        };
        let predecessors = self.champions_newest_first();
        self.decide(StoredGeneration {
            kind: net.kind.clone(),
            net: Some(net.id.clone()),
            verdict: verdict.into(),
            training: candidate.training,
            selection,
            verification,
            ..StoredGeneration::default()
        });
        if verdict == Verdict::Promoted {
            for opponent in RATING_DISTANCES.iter().filter_map(|back| predecessors.get(back - 1)) {
                self.open_match(MatchKind::Rating, [net.clone(), opponent.clone()]);
            }
            self.champion = net;
            if result.estimate().elo >= self.terms.policy.buffer.stale_elo {
                self.schedule.note_leap(self.run.positions, self.buffer.range().end);
            }
        }
    }

    fn champions_newest_first(&self) -> Vec<NetInfo> {
        let promoted = self.generations.iter().rev().filter(|g| g.verdict() == Verdict::Promoted);
        let net = |generation: &StoredGeneration| NetInfo {
            id: generation.net().to_owned(),
            kind: generation.kind.clone(),
            generation: generation.number,
        };
        promoted.map(net).chain(self.run.start.clone()).collect()
    }

    fn rate(&mut self, number: u32, opponent: u32, result: Pentanomial) {
        let played = StoredRatingMatch { opponent, pentanomial: result.0.to_vec() };
        self.generations[number as usize - 1].rating_matches.push(played);
        self.save_generation(number);
        self.refit_ratings();
    }

    fn save_generation(&mut self, number: u32) {
        let key = Key::numbered(Table::Generation, number.into());
        self.effects.put(key, &self.generations[number as usize - 1]);
    }
}

/// A stored result, unless its match was never played.
pub(super) fn pentanomial(counts: &[u32]) -> Option<Pentanomial> {
    counts.try_into().ok().map(Pentanomial)
}
