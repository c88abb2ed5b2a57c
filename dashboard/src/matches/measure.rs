//! A generation's rating against Stockfish or a rated engine, as `pawl measure` finds it.

use axum::http::StatusCode;
use pawl_arena::{
    AnyNet, EngineCommand, Gauntlet, GauntletConfig, Levels, OutsideEngine, PlayerError, PlayerSpec,
};
use pawl_games::Book;
use pawl_proto::random_u64;
use pawl_proto::v1::AddMeasurementRequest;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::app::App;
use crate::blocking::off_thread;
use crate::coordinator::net_id;
use crate::guard::Visitor;
use crate::problem::Problem;

const MAX_GAMES: u64 = 10_000;
const MAX_RATING: u64 = 10_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = MeasureOrder)]
pub(crate) struct MeasureRequest {
    generation: u32,
    /// The opponent's `UCI_Elo`. Without one it moves toward an even score.
    level: Option<i64>,
    /// An odd number is rounded up to whole pairs.
    games: u32,
    /// In seconds, such as `30+0.3`.
    time_control: String,
    /// The path of an engine that has `UCI_Elo`, from the admin on the dashboard's own machine only.
    engine: Option<String>,
    /// The rating of `engine`, which then plays at full strength and needs no `UCI_Elo`.
    rating: Option<u32>,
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
        let (_, stockfish) = launch(None).ok()?;
        let Levels { engine, range, .. } = Levels::of(stockfish.identity(), None).ok()?;
        Some(Self { name: engine, lowest_level: *range.start(), highest_level: *range.end() })
    }
}

pub(crate) async fn start_measurement(
    app: &App,
    visitor: Visitor,
    run: String,
    request: MeasureRequest,
) -> Result<(), Problem> {
    let MeasureRequest { generation, level, games, time_control, engine, rating } = request;
    if engine.is_some() && !visitor.is_local {
        let why = "an engine's path is accepted only on the dashboard's own machine";
        return Err(Problem::new(StatusCode::FORBIDDEN, why));
    }
    Problem::check_range("games", games, MAX_GAMES)?;
    let time_control = time_control.parse().map_err(Problem::invalid)?;
    if let Some(rating) = rating {
        Problem::check_range("rating", rating, MAX_RATING)?;
        if engine.is_none() || level.is_some() {
            return Err(Problem::invalid(
                "a rating goes with an engine's path, and without a level",
            ));
        }
    }
    let coordinator = app.coordinator.clone();
    let id = net_id(&coordinator.status(run.clone()).await?, generation)?;
    let net = AnyNet::Chess(coordinator.net(&id).await?);

    let config = GauntletConfig {
        player: PlayerSpec::Net { name: format!("gen:{generation}"), net },
        pairs: games.div_ceil(2),
        time_control,
        book: Book::default(),
        seed: random_u64(),
    };
    let prepare = move || gauntlet(config, engine.as_deref(), level, rating);
    let (opponent, gauntlet) = off_thread(prepare).await?;
    let title = format!("Generation {generation} against {opponent}, at {time_control}");
    let runtime = tokio::runtime::Handle::current();
    let keep = move |gauntlet: &Gauntlet| {
        let Some(measurement) = pawl_data::measurement(gauntlet, generation) else { return Ok(()) };
        let request = AddMeasurementRequest { run, measurement: Some(measurement) };
        let add = coordinator.ask(async |mut admin| admin.add_measurement(request).await);
        runtime.block_on(add).map(drop).map_err(|problem| problem.error)
    };
    Ok(app.runner.start_gauntlet(title, gauntlet, keep)?)
}

/// The opponent's name, and the gauntlet against it: at its `rating` if that is known.
fn gauntlet(
    config: GauntletConfig,
    path: Option<&str>,
    level: Option<i64>,
    rating: Option<u32>,
) -> Result<(String, Gauntlet), Problem> {
    let (program, engine) = launch(path)?;
    let name = engine.identity().name.clone();
    let gauntlet = match rating {
        Some(rating) => Gauntlet::against_program(config, program, rating.into()),
        None => {
            let levels = Levels::of(engine.identity(), level).map_err(Problem::invalid)?;
            Gauntlet::at_levels(config, program, levels)
        }
    };
    Ok((name, gauntlet.map_err(Problem::invalid)?))
}

/// Starts the engine at `path`, or Stockfish.
fn launch(path: Option<&str>) -> Result<(EngineCommand, OutsideEngine), Problem> {
    let name = path.map_or("stockfish", |path| path.trim().trim_matches('"'));
    // A request can name a program, but give it no arguments.
    let missing = || Problem::invalid(PlayerError::NotFound(name.to_owned()));
    let name = name.strip_prefix("uci:").unwrap_or(name);
    let program = EngineCommand::new(OutsideEngine::find(name).ok_or_else(missing)?);
    Ok((program.clone(), OutsideEngine::launch(program).map_err(Problem::invalid)?))
}
