//! The figures of a match's result, for programs and for people.

use std::fmt;

use pawl_rating::{Decision, EloModel, Pentanomial, Rule};
use serde::Serialize;

use crate::phrases;

const LEAST_RELIABLE_PAIRS: u64 = 20;

/// A match's result, from the first player's view.
#[derive(Serialize)]
pub struct MatchSummary {
    pentanomial: [u32; 5],
    pairs: u64,
    score: f64,
    elo: f64,
    margin: f64,
    los: f64,
    /// The margin comes from the spread of the pairs, which few or identical ones do not show.
    reliable: bool,
    #[serde(flatten)]
    test: Option<SprtState>,
}

#[derive(Serialize)]
struct SprtState {
    elo0: f64,
    elo1: f64,
    /// Whether those, and so `llr`, are in normalised Elo.
    normalized: bool,
    llr: f64,
    llr_normalized: f64,
    llr_bounds: (f64, f64),
    verdict: &'static str,
}

impl MatchSummary {
    /// How near a match under `rule` is to its end, from 0 to 1, and how it stands.
    pub fn progress(rule: &Rule, result: &Pentanomial) -> (f64, String) {
        let estimate = result.estimate();
        let share = result.pairs() as f64 / f64::from(rule.max_pairs());
        let elo = pawl_numbers::elo(estimate.elo, estimate.margin);
        let text = format!("{}, {elo} Elo", phrases::score(result));
        let Some((sprt, llr)) = rule.sprt().zip(rule.llr(result)) else { return (share, text) };
        let (lower, upper) = sprt.bounds();
        (share.max(llr / lower).max(llr / upper), format!("{text}, LLR {llr:.2}"))
    }

    /// Sums up `result`, with the state of the SPRT of `rule` if that has one.
    pub fn of(result: Pentanomial, rule: &Rule) -> Self {
        let test = rule.sprt().zip(rule.llr(&result)).map(|(sprt, llr)| SprtState {
            elo0: sprt.elo0,
            elo1: sprt.elo1,
            normalized: matches!(rule, Rule::Sprt { model: EloModel::Normalized, .. }),
            llr,
            llr_normalized: sprt.llr_normalized(&result),
            llr_bounds: sprt.bounds(),
            verdict: match rule.decide(&result) {
                Some(Decision::Passed) => "passed",
                Some(Decision::Failed) => "failed",
                _ => "undecided",
            },
        });
        let estimate = result.estimate();
        Self {
            pentanomial: result.0,
            pairs: result.pairs(),
            score: result.score(),
            elo: estimate.elo,
            margin: estimate.margin,
            los: result.los(),
            reliable: result.pairs() >= LEAST_RELIABLE_PAIRS
                && result.0.iter().filter(|&&count| count > 0).count() > 1,
            test,
        }
    }
}

impl fmt::Display for MatchSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = Pentanomial(self.pentanomial);
        writeln!(f, "Score  {} ({result})", phrases::score(&result))?;
        writeln!(f, "Elo    {:+.1} ±{:.1} (95%)", self.elo, self.margin)?;
        if !self.reliable {
            writeln!(f, "       (do not trust this: the pairs are too few, or all alike)")?;
        }
        writeln!(f, "LOS    {:.1}%", 100.0 * self.los)?;
        let Some(SprtState {
            elo0,
            elo1,
            normalized,
            llr,
            llr_normalized,
            llr_bounds: (lower, upper),
            verdict,
        }) = self.test
        else {
            return Ok(());
        };
        writeln!(
            f,
            "SPRT   [{elo0}, {elo1}] {verdict}: LLR {llr:.2}, bounds {lower:.2} and {upper:.2}"
        )?;
        if normalized {
            return writeln!(f, "       (the hypotheses are in normalised Elo)");
        }
        writeln!(f, "       (LLR {llr_normalized:.2} if the hypotheses are in normalised Elo)")
    }
}
