//! A candidate's way to the title: selection, verification, the verdict, and then its rating.

use pawl_proto::v1::{
    MatchKind, NetInfo, StoredCandidate, StoredGeneration, StoredRatingMatch, StoredSprt,
    TrainingReport, Verdict,
};
use pawl_rating::{Encounter, Pentanomial, Sprt, fit_ratings};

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
        let Some(ended) = self.close_match(number) else { return };
        match (ended.kind, end) {
            (MatchKind::Selection, End::Won) => {
                self.run.candidate.get_or_insert_default().selection = ended.result().0.to_vec();
                self.open_match(MatchKind::Verification, [ended.first, ended.second]);
            }
            (MatchKind::Selection, _) => self.judge(&ended, Verdict::LostSelection),
            (MatchKind::Verification, End::Won) => self.judge(&ended, Verdict::Promoted),
            (MatchKind::Verification, End::Lost) => self.judge(&ended, Verdict::LostVerification),
            (MatchKind::Verification, End::PlayedOut) => self.judge(&ended, Verdict::Unproven),
            (MatchKind::Rating | MatchKind::Unspecified, _) => self.rate(&ended),
        }
    }

    /// Counts every open match from its first pair, since its results or its rule have changed.
    pub(super) fn recount_matches(&mut self) {
        self.matches.values_mut().for_each(Match::uncount);
        for number in self.matches.keys().copied().collect::<Vec<_>>() {
            self.settle_match(number);
        }
    }

    /// Ends a match that cannot go on. Pairs count in order, so none can be left out.
    pub(super) fn abandon_match(&mut self, number: u64) {
        if let Some(gate) = self.close_match(number).filter(Match::is_gate) {
            self.judge(&gate, Verdict::Unusable);
        }
    }

    pub(super) fn close_match(&mut self, number: u64) -> Option<Match> {
        let ended = self.matches.remove(&number)?;
        self.effects.delete(Key::numbered(Table::Match, number));
        self.withdraw_jobs(|job| job.new_games().is_some_and(|games| games.series == number));
        Some(ended)
    }

    /// Adds the next generation to the history. It gets its number, parent and time here.
    pub(super) fn decide(&mut self, generation: StoredGeneration) {
        if generation.verdict() != Verdict::Withdrawn {
            let promoted = generation.verdict() == Verdict::Promoted;
            self.schedule.note_verdict(promoted, &self.terms.policy.plateau);
        }
        let number = self.next_generation();
        self.generations.push(StoredGeneration {
            number,
            parent: self.champion.generation,
            games: self.run.games,
            seconds: self.running_time.as_secs(),
            settings: self.terms.settings.clone(),
            nodes: self.schedule.nodes(&self.terms.policy, self.run.positions),
            batches: self.run.batches,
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

    /// Gives the candidate its verdict, at the last `gate` that it reached.
    pub(super) fn judge(&mut self, gate: &Match, verdict: Verdict) {
        let (net, result) = (gate.first.clone(), gate.result());
        let candidate = self.run.candidate.take().unwrap_or_default();
        let played = if result.pairs() > 0 { result.0.to_vec() } else { Vec::new() };
        let (selection, verification) = match gate.kind {
            MatchKind::Selection => (played, Vec::new()),
            _ => (candidate.selection, played),
        };
        let Sprt { elo0, elo1, alpha, beta } = self.terms.policy.gates.sprt();
        let fault = "no worker could finish its games";
        self.decide(StoredGeneration {
            kind: net.kind.clone(),
            net: Some(net.id.clone()),
            verdict: verdict.into(),
            fault: if verdict == Verdict::Unusable { fault.into() } else { String::new() },
            training: candidate.training,
            verification_pairs: if verification.is_empty() {
                Vec::new()
            } else {
                gate.counted_pairs()
            },
            sprt: Some(StoredSprt { elo0, elo1, alpha, beta }),
            selection,
            verification,
            ..StoredGeneration::default()
        });
        if verdict == Verdict::Promoted {
            let lineage = self.lineage();
            for opponent in RATING_DISTANCES.iter().filter_map(|back| lineage.get(back - 1)) {
                self.open_match(MatchKind::Rating, [net.clone(), opponent.clone()]);
            }
            self.champion = net;
            if result.estimate().elo >= self.terms.policy.buffer.stale_elo {
                self.schedule.note_leap(self.run.positions, self.run.batches);
            }
        }
    }

    /// The net of generation `number`, if it has ever been the champion.
    pub(super) fn champion_of(&self, number: u32) -> Option<NetInfo> {
        let Some(index) = number.checked_sub(1) else { return self.run.start.clone() };
        let generation = self.generations.get(index as usize)?;
        (generation.verdict() == Verdict::Promoted).then(|| NetInfo {
            id: generation.net().to_owned(),
            kind: generation.kind.clone(),
            generation: number,
        })
    }

    /// The champion, the one that it beat, and so on back to generation 0.
    fn lineage(&self) -> Vec<NetInfo> {
        let parent = |net: &NetInfo| {
            self.champion_of(self.generations[net.generation.checked_sub(1)? as usize].parent)
        };
        std::iter::successors(Some(self.champion.clone()), parent).collect()
    }

    fn rate(&mut self, ended: &Match) {
        let (number, opponent) = (ended.first.generation, ended.second.generation);
        let played = StoredRatingMatch { opponent, pentanomial: ended.result().0.to_vec() };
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
