//! `pawl stats`, and the same figures for the matches of other commands.

use std::fmt;

use pawl_coordinator::policy::Gates;
use pawl_rating::{Hypothesis, Pentanomial, Sprt};
use serde::Serialize;

use super::Output;
use crate::exit::WrongCall;
use crate::terminal::phrases;

const MAX_ELO: f64 = 1000.0;
const LEAST_RELIABLE_PAIRS: u64 = 20;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Stats {
    /// How many pairs scored 0, ½, 1, 1½ and 2 points, such as 4,12,15,12,7
    #[arg(required = true, value_name = "PENTANOMIAL")]
    counts: Vec<String>,
    /// The Elo of the SPRT's null hypothesis
    #[arg(long, default_value_t = Gates::default().elo0)]
    elo0: f64,
    /// The Elo of its alternative
    #[arg(long, default_value_t = Gates::default().elo1)]
    elo1: f64,
    /// How often it may pass when elo0 is true
    #[arg(long, default_value_t = Gates::default().alpha)]
    alpha: f64,
    /// How often it may fail when elo1 is true
    #[arg(long, default_value_t = Gates::default().beta)]
    beta: f64,
    #[command(flatten)]
    output: Output,
}

impl Stats {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let result: Pentanomial =
            self.counts.join(" ").parse().map_err(|why| WrongCall(format!("{why}")))?;
        if result.pairs() == 0 {
            return Err(
                WrongCall("all five counts are 0, so there is nothing to measure".into()).into()
            );
        }
        let sprt =
            checked(Sprt { elo0: self.elo0, elo1: self.elo1, alpha: self.alpha, beta: self.beta })?;
        let summary = Summary::of(result, Some(sprt));
        self.output.print(&summary, &summary)
    }
}

pub(super) fn checked(sprt: Sprt) -> Result<Sprt, WrongCall> {
    if !(-MAX_ELO <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= MAX_ELO) {
        return Err(WrongCall(format!("elo0 must be below elo1, and both within ±{MAX_ELO}")));
    }
    if ![sprt.alpha, sprt.beta].iter().all(|rate| 0.0 < *rate && *rate < 0.5) {
        return Err(WrongCall("alpha and beta must be between 0 and 0.5".into()));
    }
    Ok(sprt)
}

/// A match's result, from the first player's view.
#[derive(Serialize)]
pub(super) struct Summary {
    pentanomial: [u32; 5],
    pairs: u64,
    score: f64,
    elo: f64,
    margin: f64,
    los: f64,
    /// The margin comes from the spread of the pairs, which few or identical ones do not show.
    reliable: bool,
    #[serde(flatten)]
    test: Option<Test>,
}

#[derive(Serialize)]
struct Test {
    elo0: f64,
    elo1: f64,
    llr: f64,
    llr_normalized: f64,
    llr_bounds: (f64, f64),
    verdict: &'static str,
}

impl Summary {
    pub(super) fn of(result: Pentanomial, sprt: Option<Sprt>) -> Self {
        let test = sprt.map(|sprt| Test {
            elo0: sprt.elo0,
            elo1: sprt.elo1,
            llr: sprt.llr(&result),
            llr_normalized: sprt.llr_normalized(&result),
            llr_bounds: sprt.bounds(),
            verdict: match sprt.conclusion(&result) {
                Some(Hypothesis::Alternative) => "passed",
                Some(Hypothesis::Null) => "failed",
                None => "undecided",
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

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = Pentanomial(self.pentanomial);
        writeln!(f, "Score  {} ({result})", phrases::score(&result))?;
        writeln!(f, "Elo    {:+.1} ±{:.1} (95%)", self.elo, self.margin)?;
        if !self.reliable {
            writeln!(f, "       (do not trust this: the pairs are too few, or all alike)")?;
        }
        writeln!(f, "LOS    {:.1}%", 100.0 * self.los)?;
        let Some(Test { elo0, elo1, llr, llr_normalized, llr_bounds: (lower, upper), verdict }) =
            self.test
        else {
            return Ok(());
        };
        writeln!(
            f,
            "SPRT   [{elo0}, {elo1}] {verdict}: LLR {llr:.2}, bounds {lower:.2} and {upper:.2}"
        )?;
        writeln!(f, "       (LLR {llr_normalized:.2} if the hypotheses are in normalised Elo)")
    }
}
