//! `pawl measure --against`: a rating from matches against engines whose ratings are known.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Context;
use pawl_arena::{Duel, OutsideEngine, Referee, Seats};
use pawl_games::chess::Chess;
use pawl_games::{Cutoffs, GameKind, Purpose, Rng};
use pawl_proto::v1::Measurement;
use pawl_rating::{Pentanomial, performance};
use serde::Serialize;
use tracing::info;

use super::Measure;
use crate::commands::contestant::{Contestant, Pace, tell_apart};
use crate::commands::scoresheet::Scoresheet;
use crate::data::read_book;
use crate::engines::program;
use crate::exit::WrongCall;
use crate::runtime::interruption_flag;
use crate::terminal::{bars, phrases};

const MAX_RATING: f64 = 10_000.0;
/// A rating this far from every opponent's rests on too few points lost or won.
const TRUSTED_REACH: f64 = 300.0;
/// More forfeits than one in this many games distort a rating.
const GAMES_PER_FORFEIT: u32 = 20;
/// The margin of fewer pairs is itself too unsure.
const LEAST_PAIRS: u32 = 10;

#[derive(Clone)]
pub(super) struct RatedEngine {
    program: String,
    rating: f64,
}

impl RatedEngine {
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let read = text.rsplit_once('=').and_then(|(program, rating)| {
            let rating = rating.trim().parse().ok().filter(|r| (0.0..=MAX_RATING).contains(r))?;
            Some(Self { program: program.trim().to_owned(), rating })
        });
        read.ok_or(format!(
            "expected an engine and its rating from 0 to {MAX_RATING}, such as ./reckless=3386"
        ))
    }
}

#[derive(Serialize)]
pub(super) struct RatedMeasurement {
    rating: f64,
    margin: f64,
    /// Why the rating means less than it seems to, if it does.
    caveat: Option<String>,
    player: String,
    time_control: String,
    opponents: Vec<Opponent>,
    forfeits: BTreeMap<String, u32>,
    #[serde(skip)]
    forfeit_lines: String,
}

#[derive(Serialize)]
struct Opponent {
    /// What it calls itself.
    engine: String,
    rating: f64,
    /// From the measured player's view.
    pentanomial: [u32; 5],
}

impl Measure {
    /// The pairs are shared out evenly, and the opponents take their turns one after another.
    pub(super) fn against_rated_engines(
        &self,
        ours: &Contestant,
    ) -> anyhow::Result<RatedMeasurement> {
        let count = self.against.len() as u32;
        let pairs = self.games.div_ceil(2);
        anyhow::ensure!(
            pairs >= count,
            WrongCall(format!("{count} opponents need --games {} or more", 2 * count))
        );
        let book = self.book.as_deref().map(read_book).transpose()?.unwrap_or_default();
        // An engine that cannot play is found before any game is.
        let mut programs = Vec::new();
        for engine in &self.against {
            programs.push(program(&engine.program)?);
            OutsideEngine::start(&programs[programs.len() - 1], 0)?;
        }

        let player = ours.seat_for_chess(Pace::Clock)?.name().to_owned();
        let seed = self.seed.or_random();
        let mut sheet = Scoresheet::new(&self.pgn, GameKind::Chess, "", Some(self.tc))?;
        let mut opponents = Vec::new();
        for ((index, rated), program) in (0..).zip(&self.against).zip(programs) {
            let seed = Rng::mix([seed, index.into()]);
            let duel = Duel {
                pairs: (pairs + count - 1 - index) / count,
                sprt: None,
                seed,
                book: book.clone().all_for(Purpose::Rating, seed),
                referee: Referee { cutoffs: Cutoffs::NONE, time_control: Some(self.tc) },
            };
            let theirs = Contestant::Outside { program, options: Vec::new() };
            let seated = |side: &Contestant| side.seat_for_chess(Pace::Clock);
            let mut boards = (0..self.threads.count().min(duel.pairs as usize))
                .map(|_| Ok(tell_apart([seated(ours)?, seated(&theirs)?])))
                .collect::<anyhow::Result<Vec<_>>>()?;
            let engine = boards[0][1].name().to_owned();
            let title = format!("{player} against {engine} ({:.0})", rated.rating);
            info!("{title}, {} games at {}", 2 * duel.pairs, self.tc);
            sheet.set_event(title);
            let mut bar = bars::Progress::new("playing the first pair");
            let seats = boards.iter_mut().map(|[a, b]| -> Seats<Chess> { [&mut **a, &mut **b] });
            let result = duel.play(seats, interruption_flag(), |games, result| {
                let share = result.pairs() as f64 / f64::from(duel.pairs);
                bar.show(share, format!("{engine}: {}", phrases::score(result)));
                sheet.note(games)
            })?;
            if result.pairs() > 0 {
                opponents.push(Opponent { engine, rating: rated.rating, pentanomial: result.0 });
            }
        }

        let results: Vec<_> = opponents
            .iter()
            .map(|played| (played.rating, Pentanomial(played.pentanomial)))
            .collect();
        let rating = performance(&results).context("it was stopped before the first pair ended")?;
        Ok(RatedMeasurement {
            rating: rating.elo,
            margin: rating.margin,
            caveat: caveat(rating.elo, &opponents, sheet.forfeits.values().sum()),
            player,
            time_control: self.tc.to_string(),
            opponents,
            forfeit_lines: sheet.forfeit_lines(),
            forfeits: sheet.forfeits,
        })
    }
}

fn pairs_against(opponents: &[Opponent]) -> u32 {
    opponents.iter().flat_map(|opponent| opponent.pentanomial).sum()
}

fn caveat(rating: f64, opponents: &[Opponent], forfeits: u32) -> Option<String> {
    let pairs = pairs_against(opponents);
    if forfeits * GAMES_PER_FORFEIT > 2 * pairs {
        Some("too many games were forfeited for it to measure play".into())
    } else if opponents.iter().all(|opponent| (opponent.rating - rating).abs() > TRUSTED_REACH) {
        Some(format!("it is more than {TRUSTED_REACH} Elo from every opponent"))
    } else {
        (pairs < LEAST_PAIRS).then(|| format!("it rests on fewer than {LEAST_PAIRS} pairs"))
    }
}

impl RatedMeasurement {
    /// As a run keeps it, but for its generation.
    pub(super) fn record(&self) -> Measurement {
        let named = |opponent: &Opponent| format!("{} ({:.0})", opponent.engine, opponent.rating);
        Measurement {
            rating: self.rating,
            margin: self.margin,
            engine: self.opponents.iter().map(named).collect::<Vec<_>>().join(", "),
            time_control: self.time_control.clone(),
            games: 2 * pairs_against(&self.opponents),
            caveat: self.caveat.clone(),
            ..Measurement::default()
        }
    }
}

impl fmt::Display for RatedMeasurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rating, margin, player, time_control, .. } = self;
        for Opponent { engine, rating, pentanomial } in &self.opponents {
            writeln!(f, "{engine} ({rating:.0}): {}", phrases::score(&Pentanomial(*pentanomial)))?;
        }
        writeln!(
            f,
            "{player} is rated {rating:.0} ±{margin:.0} (95%) on its opponents' scale, at {time_control}"
        )?;
        if let Some(caveat) = &self.caveat {
            writeln!(f, "Do not trust that rating: {caveat}.")?;
        }
        f.write_str(&self.forfeit_lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rating_comes_after_the_last_equals_sign() {
        let engine = RatedEngine::read("./a=b/engine = 3386").unwrap();
        assert_eq!((engine.program.as_str(), engine.rating), ("./a=b/engine", 3386.0));
        for wrong in ["engine", "engine=", "engine=nan", "engine=-5", "engine=strong"] {
            assert!(RatedEngine::read(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_rating_is_doubted_after_forfeits_far_from_every_opponent_or_from_few_pairs() {
        let played = |pairs| {
            [3000.0, 3400.0].map(|rating| Opponent {
                engine: String::new(),
                rating,
                pentanomial: [0, 0, pairs, 0, 0],
            })
        };
        assert_eq!(caveat(3650.0, &played(10), 2), None);
        assert!(caveat(3650.0, &played(10), 3).unwrap().contains("forfeited"));
        assert!(caveat(3750.0, &played(10), 0).unwrap().contains("every opponent"));
        assert!(caveat(3200.0, &played(4), 0).unwrap().contains("fewer than 10"));
    }
}
