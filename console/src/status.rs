//! A run's status as text.

use std::fmt;

use pawl_numbers::{clock, counted, elo, thousands};
use pawl_proto::v1::{self, Generation, Verdict};
use pawl_rating::Pentanomial;

use crate::phrases;
use crate::queue::test_line;
use crate::table::table;

const NEWEST_SHOWN: usize = 30;
const EVENTS_SHOWN: usize = 5;
const NONE: &str = "-";

/// What `pawl status` prints.
pub struct StatusText<'s> {
    /// The status that the coordinator last published.
    pub status: &'s v1::Status,
    /// Whether that coordinator is running.
    pub live: bool,
    /// Whether every generation, worker and event is listed.
    pub all: bool,
}

impl StatusText<'_> {
    fn limit(&self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }
}

impl fmt::Display for StatusText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = self.status;
        let shown = self.limit(NEWEST_SHOWN);
        let buffer = status.buffer.unwrap_or_default();
        let activity = status.activity.clone().unwrap_or_default();
        let state = match (self.live, status.paused) {
            (true, true) => "paused",
            (true, false) => "running",
            (false, true) => "stopped, and paused when it is started",
            (false, false) => "stopped",
        };
        writeln!(f, "Run        {} ({}), {state}", status.run, status.game)?;
        writeln!(f, "Champion   {}", phrases::champion(status))?;
        writeln!(
            f,
            "Self-play  {}; {} nodes a move",
            phrases::self_play(status),
            thousands(status.nodes)
        )?;
        let [held, capacity, holdout] =
            [buffer.positions, buffer.capacity, buffer.holdout].map(thousands);
        writeln!(f, "Buffer     {held} of {capacity} positions, {holdout} held out")?;
        if let Some(imports) = status.imports.filter(|imports| *imports != v1::Imports::default()) {
            let [games, positions, unscored] =
                [imports.games, imports.positions, imports.unscored].map(thousands);
            writeln!(
                f,
                "Imported   {games} games, {positions} positions; {unscored} wait to be scored"
            )?;
        }
        for name in &status.submissions {
            writeln!(f, "Submitted  {name}, which waits for the gates")?;
        }
        for engine in &status.engines {
            let identity = engine.identity.as_deref().unwrap_or("which no worker has shown");
            let workers = counted(u64::from(engine.workers) * u64::from(self.live), "worker");
            writeln!(
                f,
                "Engine     {}, {identity}: on {workers}, {}",
                engine.name,
                counted(engine.forfeits, "forfeit")
            )?;
        }
        if self.live {
            let later = status.pipeline.iter().skip(1).filter(|_| !status.paused);
            for each in [&activity].into_iter().chain(later) {
                writeln!(f, "Now        {}: {}", phrases::subject(each), phrases::progress(each))?;
            }
            for trainer in &status.trainers {
                let notice =
                    trainer.notice.as_ref().map(|why| format!(", passed over because {why}"));
                writeln!(
                    f,
                    "Trainer    {}: Pawl {}{}",
                    trainer.name,
                    trainer.version,
                    notice.unwrap_or_default()
                )?;
            }
            if let Some(rollout) = phrases::rollout(status) {
                writeln!(f, "Versions   {rollout}")?;
            }
        }
        for test in status.tests.iter().filter(|test| test.is_open()).take(shown) {
            writeln!(f, "Test       {}", test_line(test))?;
        }
        if let Some(doubt) = &status.doubt {
            writeln!(f, "Doubt      {doubt}")?;
        }
        if let Some(why) = &status.plateau {
            writeln!(f, "Plateau    {why}")?;
        }
        writeln!(f, "Archive    {:.1} MB of games", status.archive_bytes as f64 / 1e6)?;
        if let Some(advice) = status.advice.as_ref().filter(|_| self.live) {
            writeln!(f, "Advice     {advice}")?;
        }
        if let Some(advice) = &status.growth_advice {
            writeln!(f, "Advice     {advice}")?;
        }
        for what in &status.damage {
            writeln!(f, "Damage     {what}")?;
        }
        let mut workers: Vec<_> = status.workers.iter().collect();
        workers.sort_by_key(|worker| (worker.quarantine.is_none(), !worker.connected));
        for worker in workers.iter().take(shown) {
            writeln!(f, "Worker     {}", phrases::worker(worker))?;
        }
        if workers.len() > shown {
            writeln!(f, "           and {} more; --all lists them", workers.len() - shown)?;
        }
        for event in &status.events[status.events.len().saturating_sub(self.limit(EVENTS_SHOWN))..]
        {
            writeln!(f, "{:11}{}", clock(event.seconds), event.text)?;
        }
        let hidden = status.generations.len().saturating_sub(shown);
        if hidden > 0 {
            writeln!(f, "\n{hidden} earlier generations are left out; --all lists them.")?;
        }
        write_table(f, &status.generations[hidden..])
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, generations: &[Generation]) -> fmt::Result {
    if generations.is_empty() {
        return Ok(());
    }
    let titles = ["gen", "time", "kind", "verdict", "Elo", "select", "verify", "train", "holdout"];
    write!(f, "\n{}", table(titles, generations.iter().map(cells)))?;
    writeln!(f, "\nselect and verify: the candidate's score/pairs in each gate")
}

fn cells(generation: &Generation) -> [String; 9] {
    let or_none = |text: Option<String>| text.unwrap_or_else(|| NONE.to_owned());
    let gate = |result: &v1::MatchResult| {
        let result = Pentanomial(result.counts());
        format!("{:.0}%/{}", 100.0 * result.score(), result.pairs())
    };
    let verdict = match generation.verdict() {
        Verdict::Promoted => "promoted",
        Verdict::LostSelection | Verdict::LostVerification => "rejected",
        Verdict::Unproven => "unproven",
        Verdict::Withdrawn => "withdrawn",
        Verdict::Unusable | Verdict::Unspecified => "unusable",
    };
    [
        generation.number.to_string(),
        clock(generation.seconds),
        phrases::kind(&generation.kind, &generation.variant)
            + generation.submitted.as_ref().map_or("", |_| ", submitted"),
        verdict.to_owned() + if generation.in_doubt { ", in doubt" } else { "" },
        or_none(generation.rating.map(|rating| elo(rating.elo, rating.margin))),
        or_none(generation.selection.as_ref().map(gate)),
        or_none(generation.verification.as_ref().map(gate)),
        or_none(generation.train_loss.map(|loss| format!("{loss:.5}"))),
        or_none(generation.holdout_loss.map(|loss| format!("{loss:.5}"))),
    ]
}
