//! A whole game, judged move by move, and kept.

use std::sync::Arc;
use std::time::Duration;

use pawl_arena::Player;
use pawl_games::chess::{Chess, write_move};
use pawl_games::{Game, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result, bounded};
use crate::game::now;
use crate::judgement::{Class, Evaluation, Judgement, accuracy};
use crate::line::{Line, Transcript};
use crate::session::GameSession;
use crate::state::Club;
use crate::store::ReviewSummary;
use crate::thinking::{move_time, signed_for};

const MAX_NAME: usize = 300;

/// A game that is to be reviewed.
#[derive(Debug, Deserialize, ToSchema)]
#[schema(as = Subject)]
pub struct ReviewRequest {
    #[serde(flatten)]
    pub(crate) line: Line,
    #[serde(default)]
    pub(crate) white: String,
    #[serde(default)]
    pub(crate) black: String,
    /// The reviewer's time for each position.
    pub(crate) millis: u32,
}

/// A review, as far as it has come.
#[derive(Debug, Serialize, ToSchema)]
pub struct Review {
    #[serde(flatten)]
    summary: ReviewSummary,
    game: Transcript,
    running: bool,
    /// The first mark is for the starting position, and each later one is for a move.
    marks: Vec<Mark>,
    /// The mean accuracy of White's moves and of Black's, in percent; null before their first.
    accuracy: [Option<f64>; 2],
}

#[derive(Debug, Serialize, ToSchema)]
struct Mark {
    /// The score after the move, in centipawns for White; ±(32,000 − plies) for a mate.
    score: i16,
    judgement: Option<Judgement>,
}

impl ReviewRequest {
    /// The time for each position, which the reviewer must be limited to.
    pub fn move_time(&self) -> Result<Duration> {
        move_time(self.millis)
    }
}

impl Club {
    /// Reviews a game with `reviewer` on a thread of its own. Only one review runs at a time.
    pub fn start_review(
        self: &Arc<Self>,
        request: &ReviewRequest,
        reviewer: Box<dyn Player<Chess>>,
    ) -> Result<Review> {
        self.start_review_of(None, request, reviewer)
    }

    /// The review of a `game` between two people takes the place of their earlier one.
    pub(crate) fn start_review_of(
        self: &Arc<Self>,
        game: Option<i64>,
        request: &ReviewRequest,
        mut reviewer: Box<dyn Player<Chess>>,
    ) -> Result<Review> {
        let session = request.line.session()?;
        if session.last_move().is_none() {
            return Err(Error::invalid("there are no moves to review"));
        }
        self.check_fair_play(&session)?;
        let summary = ReviewSummary {
            id: 0,
            time: now(),
            white: bounded("a name", &request.white, MAX_NAME)?.to_owned(),
            black: bounded("a name", &request.black, MAX_NAME)?.to_owned(),
            reviewer: reviewer.name().to_owned(),
            millis: request.millis,
            failure: None,
        };
        let line = Line::of(&session);

        let mut reviewing = self.reviewing.lock();
        let id = self.store.write(|tables| {
            let earlier = game.map(|game| tables.review_of_game(game)).transpose()?.flatten();
            if reviewing.is_some() && *reviewing != earlier {
                return Err(Error::conflict("a review is being made; wait for it, or delete it"));
            }
            if let Some(earlier) = earlier {
                tables.delete_review(earlier)?;
            }
            tables.add_review(&summary, &line, game)
        })?;
        *reviewing = Some(id);
        drop(reviewing);
        let club = self.clone();
        std::thread::spawn(move || {
            let _core = club.cores.seize();
            if let Err(error) = club.run_review(id, &session, &mut *reviewer) {
                club.store.write(|tables| tables.fail_review(id, &error.to_string())).ok();
            }
            club.reviewing.lock().take_if(|current| *current == id);
        });
        self.review(id)
    }

    /// The stored reviews, newest first.
    pub fn reviews(&self) -> Result<Vec<ReviewSummary>> {
        self.store.read(|tables| tables.reviews())
    }

    /// One stored review.
    pub fn review(&self, id: i64) -> Result<Review> {
        let running = *self.reviewing.lock() == Some(id);
        let ((summary, line), evaluations) =
            self.store.read(|tables| Ok((tables.review(id)?, tables.evaluations(id)?)))?;
        let session = line.session()?;
        let earlier = session.positions().zip(&evaluations).map(Some);
        let marks = evaluations.iter().zip([None].into_iter().chain(earlier));
        let marks = marks.map(|((evaluation, class), before)| Mark {
            score: evaluation.score,
            judgement: class
                .zip(before)
                .map(|(class, (game, (before, _)))| Judgement::new(class, game, before)),
        });
        let game = Transcript::of([summary.white.clone(), summary.black.clone()], &session);
        let accuracy =
            [Side::First, Side::Second].map(|side| mean_accuracy(side, &session, &evaluations));
        Ok(Review { summary, game, running, marks: marks.collect(), accuracy })
    }

    /// Deletes a review, which also stops it.
    pub fn delete_review(&self, id: i64) -> Result<()> {
        self.store.write(|tables| tables.delete_review(id))?;
        self.reviewing.lock().take_if(|current| *current == id);
        Ok(())
    }

    fn run_review(
        &self,
        id: i64,
        whole: &GameSession,
        reviewer: &mut dyn Player<Chess>,
    ) -> Result<()> {
        let start = whole.positions().next().expect("there is a start");
        reviewer.new_game(start).map_err(Error::invalid)?;
        let mut session = GameSession::new(start.board().clone());
        let mut before = evaluate(&session, false, reviewer)?;
        self.store.write(|tables| tables.add_evaluation(id, 0, &before, None))?;
        for ((game, mv), ply) in whole.moves().zip(1..) {
            session.play(mv, None);
            let after = evaluate(&session, ply == whole.moves().len(), reviewer)?;
            let class = Class::of(game, mv, &before, after.score);
            self.store.write(|tables| tables.add_evaluation(id, ply, &after, Some(class)))?;
            before = after;
        }
        Ok(())
    }
}

fn mean_accuracy(
    side: Side,
    session: &GameSession,
    evaluations: &[(Evaluation, Option<Class>)],
) -> Option<f64> {
    let moves = session.positions().zip(evaluations.array_windows());
    let own = moves.filter(|(game, _)| game.side_to_move() == side);
    let rated = own.filter_map(|(_, [(before, _), (after, class)])| {
        Some(accuracy((*class)?, side, before.score, after.score))
    });
    let all: Vec<f64> = rated.collect();
    (!all.is_empty()).then(|| all.iter().sum::<f64>() / all.len() as f64)
}

/// The rules score only the last position, since the players may have played on past a draw that
/// they could have claimed.
fn evaluate(
    session: &GameSession,
    is_last: bool,
    reviewer: &mut dyn Player<Chess>,
) -> Result<Evaluation> {
    let game = session.game();
    if let Some(verdict) = Evaluation::by_the_rules(game).filter(|_| is_last) {
        return Ok(verdict);
    }
    let choice = session.ask(reviewer).map_err(Error::invalid)?;
    Ok(Evaluation {
        score: signed_for(game.side_to_move(), choice.score.unwrap_or(0)),
        best: Some(write_move(game.board(), choice.mv, false)),
    })
}
