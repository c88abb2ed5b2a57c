//! "Prove mate", on the analysis page.

use std::time::Duration;

use pawl_mate::{ChessProblem, Options, Problem, Verdict, solve};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::line::{Line, Step};

const MAX_SECONDS: u64 = 20;
const HASH_MB: usize = 256;

/// That the side to move mates.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Claim {
    #[serde(flatten)]
    line: Line,
    /// How long to try: 1 to 20.
    seconds: u64,
}

/// What became of a claim.
#[derive(Debug, Serialize, ToSchema)]
pub struct Proof {
    /// `mate`, `no_mate` or `unknown`.
    result: &'static str,
    line: Vec<Step>,
    /// No defence lasts longer.
    plies: Option<u16>,
    /// Whether it is proven that no mate is quicker.
    shortest: bool,
}

impl Claim {
    /// Blocks for up to its seconds.
    pub fn examine(&self) -> Result<Proof> {
        if !(1..=MAX_SECONDS).contains(&self.seconds) {
            return Err(Error::Invalid(format!("a proof may take 1 to {MAX_SECONDS} seconds")));
        }
        let mut options = Options::default();
        options.hash_mb = HASH_MB;
        options.time = Some(Duration::from_secs(self.seconds));
        let problem = ChessProblem::new(self.line.sitting()?.game().board().clone(), false);
        let without_mate =
            |result| Proof { result, line: Vec::new(), plies: None, shortest: false };
        Ok(match solve(&problem, &options, &|| false, &mut |_| {}).verdict {
            Verdict::Mate(mate) => {
                let step = |(before, mv): (ChessProblem, _)| Step::new(before.board(), mv);
                let line = problem.along(&mate.line).map(step).collect();
                Proof { result: "mate", line, plies: Some(mate.plies), shortest: mate.is_shortest }
            }
            Verdict::NoMate => without_mate("no_mate"),
            Verdict::Unknown => without_mate("unknown"),
        })
    }
}
