//! Pieces of sentences that several views share.

use pawl_numbers::counted;
use pawl_proto::v1::{EngineCopy, Evidence, MatchResult};
use pawl_rating::{Pentanomial, Sprt};

/// A sentence lists no more generations or workers than this.
pub(super) const MAX_LISTED: usize = 10;

/// Such as `54.2% of 120 pairs`.
pub(super) fn score(result: &Pentanomial) -> String {
    format!("{:.1}% of {}", 100.0 * result.score(), counted(result.pairs(), "pair"))
}

/// Such as `The verdicts on generations 3 and 4 are in doubt`.
pub(super) fn in_doubt(numbers: &[u32]) -> String {
    let listed: Vec<_> = numbers.iter().map(u32::to_string).collect();
    match &listed[..] {
        [only] => format!("The verdict on generation {only} is in doubt"),
        [others @ .., last] if others.len() < MAX_LISTED => {
            format!("The verdicts on generations {} and {last} are in doubt", others.join(", "))
        }
        _ => format!("The verdicts on {} generations are in doubt", numbers.len()),
    }
}

/// A worker's fault without the log that follows it.
pub(super) fn cause(fault: &str) -> &str {
    fault.split("; its output").next().unwrap_or_default()
}

pub(super) fn lack_of(engines: &[String]) -> String {
    let flags: Vec<_> = engines.iter().map(|name| format!("--engine {name}=PATH")).collect();
    let names = engines.join(" and the engine ");
    format!("no connected worker has the engine {names}; start one with {}", flags.join(" "))
}

pub(super) fn build(build: &EngineCopy) -> String {
    format!("{} ({:.12})", build.identity, build.fingerprint)
}

pub(super) fn match_result(result: Pentanomial) -> MatchResult {
    let estimate = result.estimate();
    MatchResult { pentanomial: result.0.to_vec(), elo: estimate.elo, margin: estimate.margin }
}

/// An SPRT's LLR and its bounds.
pub(super) fn llr(sprt: &Sprt, result: &Pentanomial) -> Evidence {
    let (lower, upper) = sprt.bounds();
    Evidence { llr: sprt.llr(result), lower, upper }
}
