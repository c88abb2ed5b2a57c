//! `pawl measure`: a rating on the scale of Stockfish's `UCI_Elo`.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Context;
use pawl_arena::{Ladder, LadderError, OutsideEngine, TimeControl};
use pawl_games::GameKind;
use pawl_proto::DataFolder;
use pawl_proto::v1::Measurement;
use pawl_rating::Pentanomial;
use serde::Serialize;
use tracing::{info, warn};

use super::contestant::{Contestant, Pace};
use super::scoresheet::{PgnFlag, Scoresheet};
use super::{NetChoice, Output, Seed};
use crate::admin::record_measurement;
use crate::engines::program;
use crate::exit::WrongCall;
use crate::flags::Threads;
use crate::player::Player;
use crate::runtime::interruption_flag;
use crate::terminal::{bars, phrases};

const LEVEL: &str = "UCI_Elo";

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

impl Measure {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let interrupted = interruption_flag();
        let measured = self.net.player(folder).pinned(folder)?;
        let (ours, run) = (Contestant::new(&measured, &[], folder)?, folder.read_status().ok());
        let (pairs, program) = (self.games.div_ceil(2), program(&self.engine)?);
        let mut boards = (0..self.threads.count().min(pairs as usize))
            .map(|_| Ok((ours.seat_for_chess(Pace::Clock)?, OutsideEngine::start(&program, 0)?)))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let mut ladder = Ladder::new(&boards[0].1, self.elo).map_err(|error| match error {
            LadderError::OutOfRange { .. } => WrongCall(format!("--elo: {error}")).into(),
            LadderError::NoLevels(_) => anyhow::Error::from(error),
        })?;
        let (player, engine) = (boards[0].0.name().to_owned(), ladder.engine().to_owned());

        let (title, seed) = (format!("{player} against {engine}"), self.seed.or_random());
        let mut sheet = Scoresheet::new(&self.pgn, GameKind::Chess, &title, Some(self.tc))?;
        info!("{title}, {} games at {}, with seed {seed}", 2 * pairs, self.tc);
        let mut bar = bars::Progress::new("playing the first pair");
        ladder.climb(
            &mut boards,
            (pairs, self.tc, seed),
            interrupted,
            |ladder, level, games| {
                if let Some(rating) = ladder.rating() {
                    let share = f64::from(ladder.pairs()) / f64::from(pairs);
                    bar.show(
                        share,
                        format!("{:.0} ±{:.0}, now at {LEVEL} {level}", rating.elo, rating.margin),
                    );
                }
                sheet.set_event(format!("{title} at {LEVEL} {level}"));
                sheet.note(games)
            },
        )?;
        drop(bar);

        let rating = ladder.rating().context("it was stopped before the first pair ended")?;
        let report = Report {
            rating: rating.elo,
            margin: rating.margin,
            caveat: ladder.caveat(),
            player,
            engine,
            time_control: self.tc.to_string(),
            levels: ladder
                .results()
                .map(|(elo, result)| Level { elo, pentanomial: result.0 })
                .collect(),
            forfeits: sheet.forfeits.clone(),
        };
        if let (Player::Generation(generation), Some(status)) = (measured, run) {
            let measurement = report.of(generation, 2 * ladder.pairs());
            record_measurement(folder, status.run, measurement)
                .unwrap_or_else(|why| warn!("The rating is not kept with the run: {why:#}"));
        }
        self.output.print(&report, format!("{report}{}", sheet.forfeit_lines()))
    }
}

impl Report {
    fn of(&self, generation: u32, games: u32) -> Measurement {
        Measurement {
            generation,
            rating: self.rating,
            margin: self.margin,
            engine: self.engine.clone(),
            time_control: self.time_control.clone(),
            games,
            caveat: self.caveat.clone(),
            time: 0,
        }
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
