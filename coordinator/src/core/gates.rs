//! A candidate's way to the title: selection, verification, the verdict, and then its rating.

use pawl_games::Rng;
use pawl_proto::v1::{
    GamesKind, NetInfo, SprtTerms, StoredCandidate, StoredGeneration, StoredRatingMatch, Verdict,
};
use pawl_rating::{Encounter, Pentanomial, Sprt, fit_ratings};

use super::matches::End;
use super::{Core, Key, Match, Table};

/// A new champion is rated against those that reigned this many promotions earlier. The longer
/// links keep the errors of the short ones from adding up.
const RATING_DISTANCES: [usize; 3] = [1, 2, 4];

impl Core {
    /// Makes `candidate` the next generation.
    pub(super) fn open_gates(&mut self, candidate: StoredCandidate) {
        let net =
            NetInfo { generation: self.next_generation(), ..candidate.net.unwrap_or_default() };
        self.open_match(GamesKind::Selection, [net.clone(), self.champion.clone()]);
        self.run.candidate = Some(StoredCandidate { net: Some(net), ..candidate });
    }

    /// Counts a match's new pairs, and acts on its end if that has come.
    pub(super) fn settle_match(&mut self, number: u64) {
        let Some(open) = self.matches.get_mut(&number) else { return };
        let end = open.count(&self.terms.policy);
        open.save(&mut self.effects);
        let Some(end) = end.filter(|_| self.confirm_end(number)) else { return };
        let Some(ended) = self.close_match(number) else { return };
        match (ended.kind, end) {
            (GamesKind::Selection, End::Won) => {
                let candidate = self.run.candidate.get_or_insert_default();
                candidate.selection = ended.result().0.to_vec();
                candidate.players = ended.players().into_iter().collect();
                self.open_match(GamesKind::Verification, [ended.first, ended.second]);
            }
            (GamesKind::Selection, _) => self.judge(&ended, Verdict::LostSelection),
            (GamesKind::Verification, End::Won) => self.judge(&ended, Verdict::Promoted),
            (GamesKind::Verification, End::Lost) => self.judge(&ended, Verdict::LostVerification),
            (GamesKind::Verification, End::PlayedOut) => self.judge(&ended, Verdict::Unproven),
            (GamesKind::Reverification, _) => self.end_reverification(&ended, end == End::Won),
            (GamesKind::Anchor, _) => self.rate_by_anchor(&ended),
            (GamesKind::Exhibition, _) => self.end_exhibition(ended),
            _ => self.rate(&ended),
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
        match self.close_match(number) {
            Some(gate) if gate.is_gate() => self.judge(&gate, Verdict::Unusable),
            Some(rating) if rating.kind == GamesKind::Rating => self.rate(&rating),
            _ => self.verify_champion_again(),
        }
    }

    /// Sends the candidate back to selection, if it won that with the pairs of worker number `player`.
    pub(super) fn undo_selection_by(&mut self, player: u32) {
        let rests_on_it = |candidate: &mut StoredCandidate| candidate.players.contains(&player);
        let Some(candidate) = self.run.candidate.take_if(rests_on_it) else { return };
        if let Some(number) = self.matches.values().find(|open| open.is_gate()).map(|m| m.number) {
            self.close_match(number);
        }
        self.open_gates(StoredCandidate {
            selection: Vec::new(),
            players: Vec::new(),
            ..candidate
        });
    }

    /// Makes `net` the champion.
    pub(super) fn crown(&mut self, net: NetInfo) {
        self.champion = net;
        self.anchor_champion();
        self.verify_champion_again();
    }

    pub(super) fn close_match(&mut self, number: u64) -> Option<Match> {
        let ended = self.matches.remove(&number)?;
        self.effects.delete(Key::numbered(Table::Match, number));
        if ended.kind == GamesKind::Verification {
            self.run.verification_lines = ended.first_line.saturating_add(ended.issued);
        }
        self.withdraw_jobs(|job| job.new_games().is_some_and(|games| games.series == number));
        Some(ended)
    }

    /// Adds the next generation to the history. It gets its number, parent and time here.
    pub(super) fn decide(&mut self, generation: StoredGeneration) {
        let promoted = generation.verdict() == Verdict::Promoted;
        // That a submitted net fails says nothing about the training.
        if promoted || generation.verdict() != Verdict::Withdrawn && generation.submitted.is_none()
        {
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
        self.change_generation(number, |_| ());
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

    pub(super) fn open_match(&mut self, kind: GamesKind, players: [NetInfo; 2]) {
        let mut open = self.new_match(kind, players);
        open.seat_at_equal_cost(open.lineup.clone());
        self.add_match(open);
    }

    pub(super) fn new_match(&mut self, kind: GamesKind, players: [NetInfo; 2]) -> Match {
        let (number, lineup) = (self.next_serial(), self.lineup_for(players.each_ref()));
        let first_line = match kind {
            GamesKind::Verification => self.run.verification_lines,
            _ => Rng::mix([self.run.seed, number]) as u32 / 2,
        };
        let policy = &self.terms.policy;
        let positions = self.run.positions;
        let conditions = policy.games.conditions(Match::nodes(kind, policy, positions));
        let [first, second] = players;
        Match {
            number,
            kind,
            first,
            second,
            conditions,
            lineup,
            first_line,
            positions,
            ..Match::default()
        }
    }

    /// Gives its number.
    pub(super) fn add_match(&mut self, open: Match) -> u64 {
        open.save(&mut self.effects);
        let number = open.number;
        self.matches.insert(number, open);
        number
    }

    /// Gives the candidate its verdict, at the last `gate` that it reached.
    pub(super) fn judge(&mut self, gate: &Match, verdict: Verdict) {
        let (net, result) = (gate.first.clone(), gate.result());
        let candidate = self.run.candidate.take().unwrap_or_default();
        let mut players = gate.players();
        players.extend(&candidate.players);
        let played = if result.pairs() > 0 { result.0.to_vec() } else { Vec::new() };
        let (selection, verification) = match gate.kind {
            GamesKind::Selection => (played, Vec::new()),
            _ => (candidate.selection, played),
        };
        let Sprt { elo0, elo1, alpha, beta } = gate.gates(&self.terms.policy).sprt();
        let (fault, was_submitted) =
            ("no worker could finish its games", candidate.submitted.is_some());
        self.decide(StoredGeneration {
            kind: net.kind.clone(),
            net: Some(net.id.clone()),
            cost_percent: net.cost_percent,
            verdict: verdict.into(),
            fault: if verdict == Verdict::Unusable { fault.into() } else { String::new() },
            training: candidate.training,
            submitted: candidate.submitted,
            verification_pairs: if verification.is_empty() {
                Vec::new()
            } else {
                gate.counted_pairs()
            },
            sprt: Some(SprtTerms { elo0, elo1, alpha, beta }),
            selection,
            verification,
            players: players.into_iter().collect(),
            ..StoredGeneration::default()
        });
        if verdict == Verdict::Promoted {
            let lineage = self.lineage();
            for opponent in RATING_DISTANCES.iter().filter_map(|back| lineage.get(back - 1)) {
                self.open_match(GamesKind::Rating, [net.clone(), opponent.clone()]);
            }
            if was_submitted {
                // Training goes on from the new champion, and not from what it has beaten.
                self.run.checkpoints.remove(&net.kind);
            }
            if result.estimate().elo >= self.terms.policy.buffer.stale_elo {
                self.schedule.note_leap(&self.run);
            }
            let schedule = self.schedule.stored();
            self.change_generation(net.generation, |promotion| {
                promotion.stale_batches = Some(schedule.stale_batches);
                promotion.stale_positions = schedule.stale_positions;
            });
            self.crown(net);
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
            cost_percent: generation.cost_percent,
        })
    }

    /// The champion, the one that it beat, and so on back to generation 0.
    pub(super) fn lineage(&self) -> Vec<NetInfo> {
        let parent = |net: &NetInfo| {
            self.champion_of(self.generations[net.generation.checked_sub(1)? as usize].parent)
        };
        std::iter::successors(Some(self.champion.clone()), parent).collect()
    }

    /// It replaces an earlier match between the two, even if it was abandoned without a result.
    fn rate(&mut self, ended: &Match) {
        let opponent = ended.second.generation;
        let played = ended.end.map(|_| StoredRatingMatch {
            opponent,
            pentanomial: ended.result().0.to_vec(),
            players: ended.players().into_iter().collect(),
        });
        self.change_generation(ended.first.generation, |rated| {
            rated.rating_matches.retain(|earlier| earlier.opponent != opponent);
            rated.rating_matches.extend(played);
        });
        self.refit_ratings();
    }

    /// Changes a decided generation, and its record.
    pub(super) fn change_generation(
        &mut self,
        number: u32,
        change: impl FnOnce(&mut StoredGeneration),
    ) {
        let generation = &mut self.generations[number as usize - 1];
        change(generation);
        self.effects.put(Key::numbered(Table::Generation, number.into()), generation);
    }
}

/// A stored result, unless its match was never played.
pub(super) fn pentanomial(counts: &[u32]) -> Option<Pentanomial> {
    counts.try_into().ok().map(Pentanomial)
}
