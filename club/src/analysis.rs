//! A search without an end, which also judges the move that led to its position.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pawl_alphabeta::{Engine, Finding, Limits, Net, Signals, Simd};
use pawl_games::chess::Chess;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Result;
use crate::judgement::{Class, Judgement, Opinion};
use crate::line::Line;
use crate::sitting::Sitting;
use crate::thinking::{TABLE_BYTES, Thinking};
use crate::{Club, lock};

const LINES: usize = 3;
/// One more ends the oldest.
const MAX_ANALYSES: usize = 4;
/// How long the position before the last move is searched, if nothing is known of it.
const LOOK_BACK: Duration = Duration::from_millis(250);
/// Shallower iterations pass in a moment, and would only flicker.
const LEAST_DEPTH_SHOWN: u32 = 6;

/// What is to be analysed.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Question {
    #[serde(flatten)]
    line: Line,
    /// What an earlier analysis made of the position before the last move.
    before: Option<Opinion>,
}

/// What an analysis has found so far.
#[derive(Debug, Serialize, ToSchema)]
pub struct Report {
    /// In centipawns for White; ±(32,000 − plies) for a mate.
    score: i16,
    /// Null if the game has ended.
    thinking: Option<Thinking>,
    /// Of the last move.
    judgement: Option<Judgement>,
}

/// It goes on until it is dropped.
pub struct Analysis(Arc<Signals>);

#[derive(Default)]
pub(crate) struct Analysts {
    working: Mutex<VecDeque<Arc<Signals>>>,
    /// Their tables still hold the neighbours of the next position that will be asked about.
    idle: Mutex<Vec<Engine>>,
}

impl Drop for Analysis {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Club {
    /// Has `net` analyse on a thread of its own, and tell `report` each time that it sees further.
    pub fn analyse(
        self: &Arc<Self>,
        question: Question,
        net: Net,
        report: impl FnMut(Report) + Send + 'static,
    ) -> Result<Analysis> {
        let sitting = question.line.sitting()?;
        self.refuse_help(&sitting)?;
        let club = self.clone();
        let signals = self.analysts.enrol();
        let analysis = Analysis(signals.clone());
        std::thread::spawn(move || {
            let _core = club.cores.seize();
            let idle = lock(&club.analysts.idle).pop();
            let mut engine = idle.unwrap_or_else(|| Engine::new(&net, TABLE_BYTES, Simd::best()));
            engine.set_net(&net);
            analyse(&mut engine, &sitting, question.before, &signals, report);
            club.analysts.release(engine, &signals);
        });
        Ok(analysis)
    }
}

impl Analysts {
    fn enrol(&self) -> Arc<Signals> {
        let mut working = lock(&self.working);
        let signals = Arc::<Signals>::default();
        working.push_back(signals.clone());
        if working.len() > MAX_ANALYSES {
            working.pop_front().inspect(|oldest| oldest.stop());
        }
        signals
    }

    fn release(&self, engine: Engine, signals: &Arc<Signals>) {
        lock(&self.working).retain(|other| !Arc::ptr_eq(other, signals));
        let mut idle = lock(&self.idle);
        if idle.len() < MAX_ANALYSES {
            idle.push(engine);
        }
    }
}

fn analyse(
    engine: &mut Engine,
    sitting: &Sitting,
    before: Option<Opinion>,
    signals: &Signals,
    mut report: impl FnMut(Report),
) {
    let last = sitting.moves().next_back().and_then(|(game, mv)| {
        Some((game, mv, before.or_else(|| look_back(engine, game, signals))?))
    });
    let mut tell = |score, thinking| {
        let judgement = last.as_ref().map(|(game, mv, before)| {
            Judgement::new(Class::of(game, *mv, before, score), game, before)
        });
        report(Report { score, thinking, judgement });
    };
    let game = sitting.game();
    if let Some(verdict) = Opinion::by_the_rules(game) {
        return tell(verdict.score, None);
    }
    let mut show = |finding: &Finding| {
        if finding.depth >= LEAST_DEPTH_SHOWN {
            let thinking = Thinking::of(game.board(), finding, finding.lines());
            tell(thinking.lines[0].score, Some(thinking));
        }
    };
    let mut limits = Limits::default();
    limits.lines = LINES;
    engine.analyse(game, &limits, signals, Some(&mut show));
}

fn look_back(engine: &mut Engine, game: &Chess, signals: &Signals) -> Option<Opinion> {
    let finding = engine.analyse(game, &Limits::time(LOOK_BACK), signals, None)?;
    let best = Thinking::of(game.board(), &finding, finding.lines()).lines.swap_remove(0);
    Some(Opinion { score: best.score, best: Some(best.uci) })
}
