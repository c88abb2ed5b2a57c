//! A closer look at a decided generation, and the ratings that were measured outside the run.

use std::ops::Range;

use pawl_proto::v1::{Evidence, GamesKind, GenerationDetail, Measurement};
use pawl_rating::{PairScore, Pentanomial, Sprt};

use super::matches::sprt;
use super::{Core, EVENTS_KEPT, Key, Refusal, Table};

impl Core {
    /// All but its batches, and the numbers of the batches among which its first games are.
    pub(crate) fn generation_detail(
        &self,
        number: u32,
    ) -> Result<(GenerationDetail, Range<u64>), Refusal> {
        let verdict = |number: u32| self.generations.get((number as usize).checked_sub(1)?);
        let stored = verdict(number).ok_or(Refusal::UnknownGeneration(number))?;
        let (sprt, mut result) = (sprt(stored.sprt.unwrap_or_default()), Pentanomial::default());
        let pairs =
            stored.verification_pairs.iter().copied().filter_map(PairScore::from_half_points);
        let llr_path = pairs.map(|pair| {
            result.add(pair);
            sprt.llr(&result)
        });
        let detail = GenerationDetail {
            generation: Some(self.describe(stored)),
            settings: stored.settings.clone(),
            llr_path: llr_path.collect(),
            evidence: (result.pairs() > 0).then(|| evidence(&sprt, &result)),
            batches: Vec::new(),
        };
        let first = verdict(number - 1).map_or(0, |before| before.batches);
        Ok((detail, first..verdict(number + 2).map_or(self.run.batches, |after| after.batches)))
    }

    /// The first generation that has matches still to play.
    pub(crate) fn first_being_rated(&self) -> u32 {
        let playing = self
            .matches
            .values()
            .filter(|open| open.is_gate() || open.kind == GamesKind::Rating)
            .map(|open| open.first.generation);
        playing.min().unwrap_or(self.next_generation())
    }

    pub(crate) fn add_measurement(&mut self, measurement: Measurement) -> Result<(), Refusal> {
        if measurement.generation >= self.next_generation() {
            return Err(Refusal::UnknownGeneration(measurement.generation));
        }
        self.keep_measurement(measurement);
        Ok(())
    }

    pub(super) fn keep_measurement(&mut self, measurement: Measurement) {
        let measurement = Measurement { time: self.date.as_secs(), ..measurement };
        let key = Key::numbered(Table::Measurement, self.next_serial());
        self.effects.put(key, &measurement);
        self.measurements.push(measurement);
        self.measurements.drain(..self.measurements.len().saturating_sub(EVENTS_KEPT));
    }
}

pub(super) fn evidence(sprt: &Sprt, result: &Pentanomial) -> Evidence {
    let (lower, upper) = sprt.bounds();
    Evidence { llr: sprt.llr(result), lower, upper }
}
