//! A whole game, judged move by move, and kept.

use std::sync::Arc;
use std::time::Duration;

use pawl_arena::Player;
use pawl_games::Game;
use pawl_games::chess::{Chess, write_move};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result, bounded};
use crate::game::now;
use crate::judgement::{Class, Judgement, Opinion};
use crate::line::{Line, Transcript};
use crate::sitting::Sitting;
use crate::thinking::{move_time, signed_for};
use crate::{Club, lock};

const MAX_NAME: usize = 300;

/// A game that is to be reviewed.
#[derive(Debug, Deserialize, ToSchema)]
pub struct Subject {
    #[serde(flatten)]
    line: Line,
    #[serde(default)]
    white: String,
    #[serde(default)]
    black: String,
    /// The reviewer's time for each position.
    millis: u32,
}

/// A review in a list.
#[derive(Debug, Serialize, ToSchema)]
pub struct ReviewSummary {
    pub(crate) id: i64,
    /// When it began, in milliseconds since 1970.
    pub(crate) time: i64,
    pub(crate) white: String,
    pub(crate) black: String,
    pub(crate) reviewer: String,
    pub(crate) millis: u32,
    /// Why it ended early.
    pub(crate) failure: Option<String>,
}

/// A review, as far as it has come.
#[derive(Debug, Serialize, ToSchema)]
pub struct Review {
    #[serde(flatten)]
    summary: ReviewSummary,
    game: Transcript,
    running: bool,
    /// The first is of the start, and each later one of a move.
    marks: Vec<Mark>,
}

#[derive(Debug, Serialize, ToSchema)]
struct Mark {
    /// Of the position after the move, in centipawns for White; ±(32,000 − plies) for a mate.
    score: i16,
    judgement: Option<Judgement>,
}

impl Subject {
    /// What the reviewer must be limited to.
    pub fn move_time(&self) -> Result<Duration> {
        move_time(self.millis)
    }
}

impl Club {
    /// Has `reviewer` go through `subject` on a thread of its own. One review is made at a time.
    pub fn start_review(
        self: &Arc<Self>,
        subject: &Subject,
        mut reviewer: Box<dyn Player<Chess>>,
    ) -> Result<Review> {
        let sitting = subject.line.sitting()?;
        if sitting.last_move().is_none() {
            return Err(Error::invalid("there are no moves to review"));
        }
        self.refuse_help(&sitting)?;
        let summary = ReviewSummary {
            id: 0,
            time: now(),
            white: bounded("a name", &subject.white, MAX_NAME)?.to_owned(),
            black: bounded("a name", &subject.black, MAX_NAME)?.to_owned(),
            reviewer: reviewer.name().to_owned(),
            millis: subject.millis,
            failure: None,
        };
        let moves = sitting.steps().map(|step| step.uci).collect();
        let line = Line { start: sitting.start().to_owned(), moves };

        let mut reviewing = lock(&self.reviewing);
        if reviewing.is_some() {
            return Err(Error::conflict("a review is being made; wait for it, or delete it"));
        }
        let id = *reviewing.insert(self.store.write(|books| books.add_review(&summary, &line))?);
        drop(reviewing);
        let club = self.clone();
        std::thread::spawn(move || {
            let _core = club.cores.seize();
            if let Err(error) = club.go_through(id, &sitting, &mut *reviewer) {
                club.store.write(|books| books.fail_review(id, &error.to_string())).ok();
            }
            lock(&club.reviewing).take_if(|current| *current == id);
        });
        self.review(id)
    }

    /// The stored reviews, newest first.
    pub fn reviews(&self) -> Result<Vec<ReviewSummary>> {
        self.store.read(|books| books.reviews())
    }

    /// One of them.
    pub fn review(&self, id: i64) -> Result<Review> {
        let running = *lock(&self.reviewing) == Some(id);
        let ((summary, line), opinions) =
            self.store.read(|books| Ok((books.review(id)?, books.opinions(id)?)))?;
        let sitting = line.sitting()?;
        let earlier = sitting.positions().zip(&opinions).map(Some);
        let marks = opinions.iter().zip([None].into_iter().chain(earlier));
        let marks = marks.map(|((opinion, class), before)| Mark {
            score: opinion.score,
            judgement: class
                .zip(before)
                .map(|(class, (game, (before, _)))| Judgement::new(class, game, before)),
        });
        let game = Transcript::of([summary.white.clone(), summary.black.clone()], &sitting);
        Ok(Review { summary, game, running, marks: marks.collect() })
    }

    /// Deletes it, which also stops it.
    pub fn delete_review(&self, id: i64) -> Result<()> {
        self.store.write(|books| books.delete_review(id))?;
        lock(&self.reviewing).take_if(|current| *current == id);
        Ok(())
    }

    fn go_through(&self, id: i64, whole: &Sitting, reviewer: &mut dyn Player<Chess>) -> Result<()> {
        let start = whole.positions().next().expect("there is a start");
        reviewer.new_game(start).map_err(Error::invalid)?;
        let mut sitting = Sitting::new(start.board().clone());
        let mut before = opinion(&sitting, false, reviewer)?;
        self.store.write(|books| books.add_opinion(id, 0, &before, None))?;
        for ((game, mv), ply) in whole.moves().zip(1..) {
            sitting.play(mv, None);
            let after = opinion(&sitting, ply == whole.moves().len(), reviewer)?;
            let class = Class::of(game, mv, &before, after.score);
            self.store.write(|books| books.add_opinion(id, ply, &after, Some(class)))?;
            before = after;
        }
        Ok(())
    }
}

/// A draw that the players did not claim is none.
fn opinion(sitting: &Sitting, is_last: bool, reviewer: &mut dyn Player<Chess>) -> Result<Opinion> {
    let game = sitting.game();
    if let Some(verdict) = Opinion::by_the_rules(game).filter(|_| is_last) {
        return Ok(verdict);
    }
    let choice = sitting.ask(reviewer).map_err(Error::invalid)?;
    Ok(Opinion {
        score: signed_for(game.side_to_move(), choice.score.unwrap_or(0)),
        best: Some(write_move(game.board(), choice.mv, false)),
    })
}
