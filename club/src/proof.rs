//! Asking the solver for a mate.

use std::time::Duration;

use pawl_mate::{ChessProblem, Options, Problem, Verdict, solve};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::line::Line;
use crate::step::Step;

const MAX_SECONDS: u64 = 20;
const HASH_MB: usize = 256;

/// A request to prove that the side to move mates.
#[derive(Debug, Deserialize, ToSchema)]
#[schema(as = Claim)]
pub struct ProofRequest {
    #[serde(flatten)]
    line: Line,
    /// How long to try, from 1 to 20 seconds.
    seconds: u64,
}

/// The solver's answer.
#[derive(Debug, Serialize, ToSchema)]
pub struct Proof {
    /// `mate`, `no_mate` or `unknown`.
    result: &'static str,
    line: Vec<Step>,
    /// The length of the mate against the longest defence.
    plies: Option<u16>,
    /// Whether it is proven that no mate is quicker.
    shortest: bool,
}

impl ProofRequest {
    /// Runs the solver. This blocks for up to the request's `seconds`.
    pub fn solve(&self) -> Result<Proof> {
        let problem = ChessProblem::new(self.line.session()?.game().board().clone(), false);
        Proof::of(&problem, self.seconds, |before, mv| Step::new(before.board(), mv))
    }
}

impl Proof {
    pub(crate) fn of<P: Problem>(
        problem: &P,
        seconds: u64,
        step: impl Fn(&P, P::Move) -> Step,
    ) -> Result<Self> {
        if !(1..=MAX_SECONDS).contains(&seconds) {
            return Err(Error::Invalid(format!("a proof may take 1 to {MAX_SECONDS} seconds")));
        }
        let mut options = Options::default();
        options.hash_mb = HASH_MB;
        options.time = Some(Duration::from_secs(seconds));
        let without_mate = |result| Self { result, line: Vec::new(), plies: None, shortest: false };
        Ok(match solve(problem, &options, &|| false, &mut |_| {}).verdict {
            Verdict::Mate(mate) => {
                let line =
                    problem.along(&mate.line).map(|(before, mv)| step(&before, mv)).collect();
                Self { result: "mate", line, plies: Some(mate.plies), shortest: mate.is_shortest }
            }
            Verdict::NoMate => without_mate("no_mate"),
            Verdict::Unknown => without_mate("unknown"),
        })
    }
}
