//! `pawl measure`: a rating against rated engines, or on the scale of Stockfish's `UCI_Elo`.

mod against;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use pawl_arena::{Ladder, LadderError, OutsideEngine, TimeControl};
use pawl_games::GameKind;
use pawl_proto::DataFolder;
use pawl_proto::v1::Measurement;
use pawl_rating::Pentanomial;
use serde::Serialize;
use tracing::{info, warn};

use self::against::RatedEngine;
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
const SCALE_OF_ITS_OWN: &str = "UCI_Elo is a scale of its own: Stockfish 15.1's reads 2570 for a net that \
    plays level with an engine rated 3386 by CCRL. For such a rating, use --against ENGINE=RATING.";

#[derive(clap::Args)]
pub(crate) struct Measure {
    #[command(flatten)]
    net: NetChoice,
    /// Engines of known rating to play, each a name or a path [default: Stockfish's UCI_Elo, which reads far lower than rating lists]
    #[arg(long, value_name = "ENGINE=RATING", num_args = 1.., value_parser = RatedEngine::read, conflicts_with_all = ["elo", "engine"])]
    against: Vec<RatedEngine>,
    /// For --against: take the openings from this EPD or PGN file [default: random ones]
    #[arg(long, value_name = "FILE", requires = "against")]
    book: Option<PathBuf>,
    /// The opponent's UCI_Elo [default: it moves toward an even score]
    #[arg(long, value_name = "N")]
    elo: Option<i64>,
    /// How many games to play in all; an odd number is rounded up to whole pairs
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
    #[serde(skip)]
    forfeit_lines: String,
}

#[derive(Serialize)]
struct Level {
    elo: i64,
    pentanomial: [u32; 5],
}

impl Measure {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let measured = self.net.player(folder).pinned(folder)?;
        let ours = Contestant::new(&measured, &[], folder)?;
        let run = folder.read_status().ok();
        let keep = |measurement: Measurement| {
            if let (Player::Generation(generation), Some(status)) = (measured, run) {
                record_measurement(folder, status.run, Measurement { generation, ..measurement })
                    .unwrap_or_else(|why| warn!("The rating is not kept with the run: {why:#}"));
            }
        };
        if self.against.is_empty() {
            let report = self.against_levels(&ours)?;
            keep(report.record());
            self.output.print(&report, &report)
        } else {
            let report = self.against_rated_engines(&ours)?;
            keep(report.record());
            self.output.print(&report, &report)
        }
    }

    fn against_levels(&self, ours: &Contestant) -> anyhow::Result<Report> {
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
            interruption_flag(),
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
        Ok(Report {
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
            forfeit_lines: sheet.forfeit_lines(),
            forfeits: sheet.forfeits,
        })
    }
}

impl Report {
    /// As a run keeps it, but for its generation.
    fn record(&self) -> Measurement {
        let pairs: u32 = self.levels.iter().flat_map(|level| level.pentanomial).sum();
        Measurement {
            rating: self.rating,
            margin: self.margin,
            engine: self.engine.clone(),
            time_control: self.time_control.clone(),
            games: 2 * pairs,
            caveat: self.caveat.clone(),
            ..Measurement::default()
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
        writeln!(f, "{}{SCALE_OF_ITS_OWN}", self.forfeit_lines)
    }
}
