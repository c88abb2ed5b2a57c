//! A search without an end, which also judges the move that led to its position.

use std::sync::Arc;
use std::time::Duration;

use pawl_alphabeta::{Engine, Limits, Net, SearchResult, Signals, Simd};
use pawl_games::chess::Chess;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::judgement::{Class, Evaluation, Judgement};
use crate::line::Line;
use crate::session::GameSession;
use crate::state::Club;
use crate::thinking::{TABLE_BYTES, Thinking};

const DEFAULT_LINES: usize = 3;
const MAX_LINES: usize = 5;
/// How long the position before the last move is searched, if nothing is known of it.
const LOOK_BACK: Duration = Duration::from_millis(250);
/// Shallower iterations pass in a moment, and would only flicker.
const LEAST_DEPTH_SHOWN: u32 = 6;

/// The position that is to be analysed.
#[derive(Debug, Deserialize, ToSchema)]
#[schema(as = Question)]
pub struct AnalysisRequest {
    #[serde(flatten)]
    line: Line,
    /// An earlier analysis's evaluation of the position before the last move.
    before: Option<Evaluation>,
    /// How many principal variations to search, from 1 to 5; null for 3.
    lines: Option<usize>,
}

/// What an analysis has found so far.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Report)]
pub struct AnalysisUpdate {
    /// The score in centipawns for White; ±(32,000 − plies) for a mate.
    score: i16,
    /// The state of the search; null if the game has ended.
    thinking: Option<Thinking>,
    /// The judgement of the last move.
    judgement: Option<Judgement>,
}

/// A running analysis. Dropping it stops the search.
pub struct Analysis(Arc<Signals>);

impl Drop for Analysis {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Club {
    /// Analyses with `net` on a thread of its own, and calls `report` after each new depth.
    pub fn analyse(
        self: &Arc<Self>,
        request: AnalysisRequest,
        net: Net,
        report: impl FnMut(AnalysisUpdate) + Send + 'static,
    ) -> Result<Analysis> {
        let lines = request.lines.unwrap_or(DEFAULT_LINES);
        if !(1..=MAX_LINES).contains(&lines) {
            return Err(Error::Invalid(format!("an analysis has 1 to {MAX_LINES} lines")));
        }
        let session = request.line.session()?;
        self.check_fair_play(&session)?;
        let club = self.clone();
        let signals = self.engine_pool.register();
        let analysis = Analysis(signals.clone());
        std::thread::spawn(move || {
            let _core = club.cores.seize();
            let idle = club.engine_pool.take_idle();
            let mut engine = idle.unwrap_or_else(|| Engine::new(&net, TABLE_BYTES, Simd::best()));
            engine.set_net(&net);
            analyse(&mut engine, &session, request.before, lines, &signals, report);
            club.engine_pool.release(engine, &signals);
        });
        Ok(analysis)
    }
}

fn analyse(
    engine: &mut Engine,
    session: &GameSession,
    before: Option<Evaluation>,
    lines: usize,
    signals: &Signals,
    mut report: impl FnMut(AnalysisUpdate),
) {
    let last = session.moves().next_back().and_then(|(game, mv)| {
        Some((game, mv, before.or_else(|| look_back(engine, game, signals))?))
    });
    let mut send = |score, thinking| {
        let judgement = last.as_ref().map(|(game, mv, before)| {
            Judgement::new(Class::of(game, *mv, before, score), game, before)
        });
        report(AnalysisUpdate { score, thinking, judgement });
    };
    let game = session.game();
    if let Some(verdict) = Evaluation::by_the_rules(game) {
        return send(verdict.score, None);
    }
    let mut show = |result: &SearchResult| {
        if result.depth >= LEAST_DEPTH_SHOWN {
            let thinking = Thinking::of(game.board(), result, result.lines());
            send(thinking.lines[0].score, Some(thinking));
        }
    };
    let mut limits = Limits::default();
    limits.lines = lines;
    engine.analyse(game, &limits, signals, Some(&mut show));
}

fn look_back(engine: &mut Engine, game: &Chess, signals: &Signals) -> Option<Evaluation> {
    let result = engine.analyse(game, &Limits::time(LOOK_BACK), signals, None)?;
    let best = Thinking::of(game.board(), &result, result.lines()).lines.swap_remove(0);
    Some(Evaluation { score: best.score, best: Some(best.uci) })
}
