//! `pawl measure`: a rating on the scale of Stockfish's `UCI_Elo`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, bail};
use pawl_arena::{Duel, OutsideEngine, Referee, Seats, TimeControl};
use pawl_games::chess::Chess;
use pawl_games::{Cutoffs, Rng};
use pawl_proto::DataFolder;
use pawl_rating::{Pentanomial, performance};
use serde::Serialize;
use tracing::info;

use super::contestant::{Contestant, Pace, program};
use super::scoresheet::{PgnFlag, Scoresheet};
use super::{NetChoice, Output, Seed};
use crate::exit::WrongCall;
use crate::flags::Threads;
use crate::runtime::interruption_flag;
use crate::terminal::{bars, phrases};

const LEVEL: &str = "UCI_Elo";
/// A rating this far beyond the engine's levels rests on too few points lost or won.
const TRUSTED_REACH: f64 = 200.0;
/// More forfeits than one in this many games distort a rating.
const GAMES_PER_FORFEIT: u32 = 20;

#[derive(clap::Args)]
pub(crate) struct Measure {
    #[command(flatten)]
    net: NetChoice,
    /// The opponent's UCI_Elo [default: it moves toward an even score]
    #[arg(long, value_name = "N")]
    elo: Option<i64>,
    /// How many games to play; an odd number is rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// The clock, in seconds
    #[arg(long, value_name = "TIME", default_value = "30+0.3")]
    tc: TimeControl,
    /// The opponent: a name or a path of any engine that has UCI_Elo
    #[arg(long, value_name = "PATH", default_value = "stockfish")]
    engine: String,
    #[command(flatten)]
    pgn: PgnFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report {
    rating: f64,
    margin: f64,
    /// Why the rating means less than it seems to, if it does.
    caveat: Option<String>,
    player: String,
    engine: String,
    time_control: String,
    levels: Vec<Level>,
    forfeits: BTreeMap<String, u32>,
}

#[derive(Serialize)]
struct Level {
    elo: i64,
    pentanomial: [u32; 5],
}

/// The results so far against each level.
#[derive(Default)]
struct Ladder(BTreeMap<i64, Pentanomial>);

impl Ladder {
    fn add(&mut self, level: i64, result: Pentanomial) {
        let counts = &mut self.0.entry(level).or_default().0;
        counts.iter_mut().zip(result.0).for_each(|(count, more)| *count += more);
    }

    fn pairs(&self) -> u32 {
        self.0.values().map(Pentanomial::pairs).sum::<u64>() as u32
    }

    fn rating(&self) -> Option<pawl_rating::Estimate> {
        performance(
            &self.0.iter().map(|(&level, &result)| (level as f64, result)).collect::<Vec<_>>(),
        )
    }

    /// The level at which an even score is expected.
    fn next_level(&self, range: &RangeInclusive<i64>) -> i64 {
        let middle = range.start().midpoint(*range.end());
        let even = self.rating().map_or(middle, |rating| (rating.elo / 10.0).round() as i64 * 10);
        even.clamp(*range.start(), *range.end())
    }
}

impl Measure {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let interrupted = interruption_flag();
        let ours = Contestant::new(&self.net.player(folder), &[], folder)?;
        let (pairs, program) = (self.games.div_ceil(2), program(&self.engine)?);
        let mut boards = (0..self.threads.count().min(pairs as usize))
            .map(|_| Ok((ours.seat(Pace::Clock)?, OutsideEngine::start(&program, 0)?)))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let (player, engine) = (boards[0].0.name().to_owned(), boards[0].1.identity().name.clone());
        let range = self.levels_of(&boards[0].1)?;

        let (title, seed) = (format!("{player} against {engine}"), self.seed.or_random());
        let mut sheet = Scoresheet::new(self.pgn, &title, Some(self.tc))?;
        info!("{title}, {} games at {}, with seed {seed}", 2 * pairs, self.tc);
        let (mut bar, mut ladder) =
            (bars::Progress::new("playing the first pair"), Ladder::default());
        while let played = ladder.pairs()
            && played < pairs
            && !interrupted.load(Relaxed)
        {
            let level = self.elo.unwrap_or_else(|| ladder.next_level(&range));
            boards.iter_mut().try_for_each(|(_, theirs)| theirs.set(LEVEL, &level.to_string()))?;
            sheet.set_event(format!("{player} against {engine} at {LEVEL} {level}"));
            // The level moves often while little is known, and then ever less often.
            let stage = if self.elo.is_some() { pairs } else { (played / 2).max(1) };
            let duel = Duel {
                pairs: stage.next_multiple_of(boards.len() as u32).min(pairs - played),
                sprt: None,
                seed: Rng::mix([seed, played.into()]),
                referee: Referee { cutoffs: Cutoffs::NONE, time_control: Some(self.tc) },
            };
            let seats = boards.iter_mut().map(|(a, b)| -> Seats<Chess> { [&mut **a, b] });
            let result = duel.play(seats, interrupted, |games, result| {
                let share = (u64::from(played) + result.pairs()) as f64 / f64::from(pairs);
                bar.show(share, format!("{} at {LEVEL} {level}", phrases::score(result)));
                sheet.note(games)
            })?;
            ladder.add(level, result);
        }
        drop(bar);

        let rating = ladder.rating().context("it was stopped before the first pair ended")?;
        let trusted = *range.start() as f64 - TRUSTED_REACH..=*range.end() as f64 + TRUSTED_REACH;
        let caveat =
            if sheet.forfeits.values().sum::<u32>() * GAMES_PER_FORFEIT > 2 * ladder.pairs() {
                Some("too many games were forfeited for it to measure play".to_owned())
            } else {
                (!trusted.contains(&rating.elo))
                    .then(|| format!("it is far beyond the levels that {engine} has"))
            };
        let report = Report {
            rating: rating.elo,
            margin: rating.margin,
            caveat,
            player,
            engine,
            time_control: self.tc.to_string(),
            levels: ladder
                .0
                .iter()
                .map(|(&elo, result)| Level { elo, pentanomial: result.0 })
                .collect(),
            forfeits: sheet.forfeits.clone(),
        };
        self.output.print(&report, format!("{report}{}", sheet.forfeit_lines()))
    }

    fn levels_of(&self, engine: &OutsideEngine) -> anyhow::Result<RangeInclusive<i64>> {
        let name = &engine.identity().name;
        let Some(range) = engine.identity().range(LEVEL) else {
            bail!("{name} has no option {LEVEL}; `pawl match` can play it at full strength");
        };
        if let Some(elo) = self.elo.filter(|elo| !range.contains(elo)) {
            let (least, most) = range.into_inner();
            bail!(WrongCall(format!("{name} takes --elo from {least} to {most}, not {elo}")));
        }
        Ok(range)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rating, margin, player, engine, time_control, .. } = self;
        for Level { elo, pentanomial } in &self.levels {
            writeln!(f, "{LEVEL} {elo}: {}", phrases::score(&Pentanomial(*pentanomial)))?;
        }
        writeln!(
            f,
            "{player} is rated {rating:.0} ±{margin:.0} (95%) on {engine}'s scale, at {time_control}"
        )?;
        if let Some(caveat) = &self.caveat {
            writeln!(f, "Do not trust that rating: {caveat}.")?;
        }
        Ok(())
    }
}
