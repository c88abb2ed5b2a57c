//! A generation's rating against Stockfish, as `pawl measure` finds it.

use std::path::PathBuf;

use axum::http::StatusCode;
use pawl_arena::{EngineError, EnginePlayer, Ladder, OutsideEngine, TimeControl};
use pawl_proto::random_u64;
use pawl_proto::v1::{AddMeasurementRequest, Measurement};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Board, Standing, within};
use crate::coordinator::net_id;
use crate::guard::Visitor;
use crate::problem::Problem;
use crate::{App, off_thread};

const MAX_GAMES: u32 = 10_000;
/// Games against a level this far from the player's strength say little.
const LOPSIDED: i64 = 150;
const LEAST_PAIRS_TO_ADVISE: u32 = 3;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MeasureOrder {
    generation: u32,
    /// The opponent's `UCI_Elo`. Without one it moves toward an even score.
    level: Option<i64>,
    /// An odd number is rounded up to whole pairs.
    games: u32,
    /// In seconds, such as `30+0.3`.
    time_control: String,
    /// The path of an engine that has `UCI_Elo`, from the admin on the dashboard's own machine only.
    engine: Option<String>,
}

/// The Stockfish on the dashboard's machine.
#[derive(Serialize, ToSchema)]
pub(crate) struct Stockfish {
    name: String,
    lowest_level: i64,
    highest_level: i64,
}

impl Stockfish {
    pub(crate) fn find() -> Option<Self> {
        let engine = OutsideEngine::start(&program(None).ok()?, 0).ok()?;
        let (lowest_level, highest_level) = Ladder::new(&engine, None).ok()?.levels().into_inner();
        Some(Self { name: engine.identity().name.clone(), lowest_level, highest_level })
    }
}

impl From<EngineError> for Problem {
    fn from(error: EngineError) -> Self {
        Self::invalid(error)
    }
}

pub(crate) async fn start_measurement(
    app: &App,
    visitor: Visitor,
    run: String,
    order: MeasureOrder,
) -> Result<(), Problem> {
    let MeasureOrder { generation, level, games, time_control, engine } = order;
    if engine.is_some() && !visitor.is_local {
        let why = "an engine's path is accepted only on the dashboard's own machine";
        return Err(Problem::new(StatusCode::FORBIDDEN, why));
    }
    let pairs = within("games", games, MAX_GAMES)?.div_ceil(2);
    let program = program(engine.as_deref())?;
    let time_control: TimeControl = time_control.parse().map_err(Problem::invalid)?;
    let net = app
        .coordinator
        .net(&net_id(&app.coordinator.status(run.clone()).await?, generation)?)
        .await?;
    let threads = app.contests.threads_for(pairs);
    let start = move || (0..threads).map(|_| OutsideEngine::start(&program, 0)).collect();
    let engines: Vec<_> = off_thread::<Result<_, _>>(start).await?;
    let mut ladder = Ladder::new(&engines[0], level).map_err(Problem::invalid)?;

    let title = format!("Generation {generation} against {}, at {time_control}", ladder.engine());
    let standing = Standing { kind: "measure", title, pairs, ..Standing::default() };
    let coordinator = app.coordinator.clone();
    let runtime = tokio::runtime::Handle::current();
    app.contests.begin(
        standing,
        engines.iter().map(|_| Board::default()).collect(),
        move |contest| {
            let player = || EnginePlayer::on_a_clock(format!("gen:{generation}"), &net);
            let ours = contest.boards.iter().map(|board| board.watch(player(), ladder.engine()));
            let mut seated: Vec<_> = ours.zip(engines).collect();
            let terms = (pairs, time_control, random_u64());
            ladder.climb::<Problem>(&mut seated, terms, &contest.stopped, |ladder, _, _| {
                let total =
                    |points: usize| ladder.results().map(|(_, result)| result.0[points]).sum();
                contest.note(std::array::from_fn(total), ladder.rating(), advice(ladder, level));
                Ok(())
            })?;
            let measurement = ladder.rating().map(|rating| Measurement {
                generation,
                rating: rating.elo,
                margin: rating.margin,
                engine: ladder.engine().to_owned(),
                time_control: time_control.to_string(),
                games: 2 * ladder.pairs(),
                caveat: ladder.caveat(),
                time: 0,
            });
            if measurement.is_some() {
                let request = AddMeasurementRequest { run, measurement };
                runtime.block_on(
                    coordinator.ask(async |mut admin| admin.add_measurement(request).await),
                )?;
            }
            Ok(())
        },
    )
}

fn program(path: Option<&str>) -> Result<PathBuf, Problem> {
    let name = path.map_or("stockfish", |path| path.trim().trim_matches('"'));
    OutsideEngine::find(name)
        .ok_or_else(|| Problem::invalid(format!("cannot find the engine {name:.200?}")))
}

fn advice(ladder: &Ladder, fixed_level: Option<i64>) -> Option<String> {
    let even = ladder.even_level();
    match fixed_level.filter(|_| ladder.pairs() >= LEAST_PAIRS_TO_ADVISE) {
        Some(level) if (even - level).abs() > LOPSIDED => {
            let verb = if even > level { "Raise" } else { "Lower" };
            Some(format!("{verb} the level to about {even}: even games give the narrowest margin."))
        }
        _ => ladder.caveat().map(|caveat| format!("Do not trust this rating: {caveat}.")),
    }
}
