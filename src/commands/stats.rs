//! `pawl stats`.

use pawl_console::MatchSummary;
use pawl_coordinator::policy::Gates;
use pawl_data::UsageError;
use pawl_rating::{Pentanomial, Rule, Sprt};

use crate::flags::Output;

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
            self.counts.join(" ").parse().map_err(|why| UsageError(format!("{why}")))?;
        if result.pairs() == 0 {
            return Err(
                UsageError("all five counts are 0, so there is nothing to measure".into()).into()
            );
        }
        let sprt = Sprt { elo0: self.elo0, elo1: self.elo1, alpha: self.alpha, beta: self.beta };
        let rule = Rule::up_to(u32::MAX, Some(sprt));
        rule.check().map_err(UsageError)?;
        let summary = MatchSummary::of(result, &rule);
        self.output.print(&summary, &summary)
    }
}
