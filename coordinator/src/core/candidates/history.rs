//! The decided generations, their ratings, and the champion among them.

use pawl_proto::ids::WorkerId;
use pawl_proto::v1::{Measurement, StoredGeneration, StoredRatingMatch, StoredRun, Verdict};
use pawl_rating::{Estimate, Fit, Matchup};

use crate::core::games::Net;
use crate::core::journal::{EVENTS_KEPT, Journal};
use crate::core::records::{Damaged, Key, Records, Table};
use crate::core::tests::{Test, pentanomial};
use crate::core::workers::Worker;

pub(crate) struct History {
    start: Option<Net>,
    champion: Net,
    /// Generation `n` is at index `n - 1`.
    generations: Vec<StoredGeneration>,
    fit: Fit,
    /// The rating of each generation, from generation 0.
    ratings: Vec<Option<Estimate>>,
    /// The newest ratings on an outside scale.
    measurements: Vec<Measurement>,
}

/// What rested on a worker that is quarantined.
#[derive(Default)]
pub(crate) struct Doubts {
    /// The generations whose verdicts did.
    pub(crate) verdicts: Vec<u32>,
    /// The two generations of each rating match that did.
    pub(crate) rating_matches: Vec<[u32; 2]>,
}

pub(crate) fn is_in_doubt(generation: &StoredGeneration) -> bool {
    !generation.convicted.is_empty() && generation.reverified != Some(true)
}

impl History {
    pub(super) fn restore(run: &StoredRun, records: &impl Records) -> Result<Self, Damaged> {
        let mut history = Self {
            start: run.start.clone().map(Net::from),
            champion: run.champion.clone().ok_or(Damaged::Incomplete(Table::State))?.into(),
            generations: records.last(Table::Generation, usize::MAX)?,
            fit: Fit::new(&[], &[]),
            ratings: Vec::new(),
            measurements: records.last(Table::Measurement, EVENTS_KEPT)?,
        };
        history.fit_ratings();
        Ok(history)
    }

    pub(super) fn save(&self, run: &mut StoredRun) {
        run.start = self.start.as_ref().map(Into::into);
        run.champion = Some((&self.champion).into());
    }

    pub(crate) fn champion(&self) -> &Net {
        &self.champion
    }

    /// From generation 1.
    pub(crate) fn generations(&self) -> &[StoredGeneration] {
        &self.generations
    }

    pub(crate) fn get(&self, number: u32) -> Option<&StoredGeneration> {
        self.generations.get((number as usize).checked_sub(1)?)
    }

    pub(crate) fn next_number(&self) -> u32 {
        self.generations.len() as u32 + 1
    }

    pub(crate) fn rating(&self, number: u32) -> Option<Estimate> {
        self.ratings.get(number as usize).copied().flatten()
    }

    /// How far generation `to` is rated above `from`.
    pub(crate) fn gain(&self, from: u32, to: u32) -> Option<Estimate> {
        self.fit.difference(from as usize, to as usize)
    }

    pub(crate) fn measurements(&self) -> &[Measurement] {
        &self.measurements
    }

    /// The net of generation `number`, if it has ever been the champion.
    pub(crate) fn champion_of(&self, number: u32) -> Option<Net> {
        if number == 0 {
            return self.start.clone();
        }
        let generation = self.get(number)?;
        (generation.verdict() == Verdict::Promoted).then(|| Net {
            id: generation.net().into(),
            kind: generation.kind.clone(),
            generation: number,
            cost_percent: generation.cost_percent,
            format: generation.format,
        })
    }

    /// The champion, the one that it beat, and so on back to generation 0.
    pub(crate) fn lineage(&self) -> Vec<Net> {
        let parent = |net: &Net| self.champion_of(self.get(net.generation)?.parent);
        std::iter::successors(Some(self.champion.clone()), parent).collect()
    }

    /// The newest promotion in doubt that the champion descends from, and that has not been tried again.
    pub(crate) fn promotion_to_verify(&self) -> Option<&StoredGeneration> {
        let mut promotions = self.lineage().into_iter().filter_map(|net| self.get(net.generation));
        promotions.find(|promotion| is_in_doubt(promotion) && promotion.reverified.is_none())
    }

    pub(in crate::core) fn set_champion(&mut self, net: Net) {
        self.champion = net;
    }

    /// Adds the next generation, which gets its number here.
    pub(in crate::core) fn push(&mut self, generation: StoredGeneration, journal: &mut Journal) {
        let number = self.next_number();
        self.generations.push(StoredGeneration { number, ..generation });
        self.update(number, journal, |_| ());
    }

    /// Changes a decided generation, and its record.
    pub(in crate::core) fn update(
        &mut self,
        number: u32,
        journal: &mut Journal,
        change: impl FnOnce(&mut StoredGeneration),
    ) {
        let generation = &mut self.generations[number as usize - 1];
        change(generation);
        journal.put(Key::numbered(Table::Generation, number.into()), generation);
    }

    /// A rating match replaces an earlier one between the two, even if it was abandoned without a result.
    pub(in crate::core) fn rate(&mut self, test: &Test, journal: &mut Journal) {
        let opponent = test.players.second.generation;
        let played = test.pairs.decision().map(|_| StoredRatingMatch {
            opponent,
            pentanomial: test.pairs.result().0.to_vec(),
            players: test.pairs.workers().iter().map(|worker| worker.0).collect(),
        });
        self.update(test.players.first.generation, journal, |rated| {
            rated.rating_matches.retain(|earlier| earlier.opponent != opponent);
            rated.rating_matches.extend(played);
        });
        self.fit_ratings();
    }

    /// Puts the verdicts that rested on `worker` in doubt.
    pub(in crate::core) fn doubt(&mut self, worker: &Worker, journal: &mut Journal) -> Doubts {
        let may_be_unrecorded = !worker.is_traced && worker.standing.games > 0;
        let rests_on_it = |players: &[u32]| {
            players.iter().any(|&player| WorkerId(player) == worker.id)
                || players.is_empty() && may_be_unrecorded
        };
        let mut doubts = Doubts::default();
        for generation in &self.generations {
            if !generation.selection.is_empty() && rests_on_it(&generation.players) {
                doubts.verdicts.push(generation.number);
            }
            let its = generation.rating_matches.iter().filter(|each| rests_on_it(&each.players));
            doubts.rating_matches.extend(its.map(|played| [generation.number, played.opponent]));
        }
        for &number in &doubts.verdicts {
            self.update(number, journal, |generation| {
                generation.convicted.retain(|other| *other != worker.name.0);
                generation.convicted.push(worker.name.to_string());
                generation.reverified = None;
            });
        }
        doubts
    }

    pub(in crate::core) fn measure(&mut self, measurement: Measurement, journal: &mut Journal) {
        let key = Key::numbered(Table::Measurement, journal.next_serial());
        journal.put(key, &measurement);
        self.measurements.push(measurement);
        self.measurements.drain(..self.measurements.len().saturating_sub(EVENTS_KEPT));
    }

    fn fit_ratings(&mut self) {
        let matchups = self.generations.iter().flat_map(|generation| {
            generation.rating_matches.iter().map(|played| Matchup {
                first: generation.number as usize,
                second: played.opponent as usize,
                result: pentanomial(&played.pentanomial).unwrap_or_default(),
            })
        });
        let mut anchors = vec![None; self.generations.len() + 1];
        anchors[0] = Some(0.0);
        self.fit = Fit::new(&anchors, &matchups.collect::<Vec<_>>());
        self.ratings = self.fit.ratings();
    }
}
