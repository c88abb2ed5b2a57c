//! The flags of `pawl train --compare`.

use pawl_arena::TimeControl;
use pawl_settings::split_variants;

/// The matches grow with the square of the variants.
const MAX_VARIANTS: usize = 16;

#[derive(clap::Args)]
pub(super) struct CompareFlags {
    /// Train a net for each value of a setting, play them off at equal cost, and print their Elo
    #[arg(long, value_name = "KEY=A,B,…", value_parser = Variants::read)]
    pub(super) compare: Option<Variants>,
    /// For --compare: the openings of each match, played with both colours
    #[arg(long, requires = "compare", value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(super) pairs: u32,
    /// For --compare: nodes a move for the plain net; a costlier one gets fewer [default: 1000, or 200 in Janggi]
    #[arg(long, requires = "compare", value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000_000))]
    pub(super) nodes: Option<u64>,
    /// For --compare: play on a clock, in seconds, such as 1+0.01
    #[arg(long, requires = "compare", value_name = "TIME", conflicts_with = "nodes")]
    pub(super) tc: Option<TimeControl>,
}

/// Each variant is `KEY=VALUE`.
#[derive(Clone)]
pub(super) struct Variants(pub(super) Vec<String>);

impl Variants {
    fn read(text: &str) -> Result<Self, String> {
        let expected =
            || "expected a setting and its values, such as nnue.width=128,256".to_owned();
        let (key, values) = split_variants(text).ok_or_else(expected)?;
        let variants: Vec<_> = values.iter().map(|value| format!("{key}={value}")).collect();
        match variants.len() {
            0 | 1 => Err(expected()),
            2..=MAX_VARIANTS => Ok(Self(variants)),
            count => Err(format!("it takes up to {MAX_VARIANTS} values, not {count}")),
        }
    }
}
