//! Reviews, which grow by a position at a time.

use rusqlite::{Row, params};
use serde::Serialize;
use utoipa::ToSchema;

use super::tables::Tables;
use crate::error::{Error, Result};
use crate::judgement::{Class, Evaluation};
use crate::line::Line;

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

impl Tables<'_> {
    pub(crate) fn add_review(
        &self,
        review: &ReviewSummary,
        line: &Line,
        game: Option<i64>,
    ) -> Result<i64> {
        let ReviewSummary { time, white, black, reviewer, millis, .. } = review;
        self.insert(
            "INSERT INTO reviews (time, white, black, start, moves, reviewer, millis, game)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![time, white, black, line.start, line.moves.join(" "), reviewer, millis, game],
        )
    }

    /// Adds the evaluation of one position. This fails once the review has been deleted.
    pub(crate) fn add_evaluation(
        &self,
        review: i64,
        ply: usize,
        evaluation: &Evaluation,
        class: Option<Class>,
    ) -> Result<()> {
        self.change(
            "INSERT INTO opinions VALUES (?, ?, ?, ?, ?)",
            params![review, ply as i64, evaluation.score, evaluation.best, class.map(Class::name)],
        )
    }

    pub(crate) fn fail_review(&self, review: i64, why: &str) -> Result<()> {
        self.change("UPDATE reviews SET failure = ? WHERE id = ?", params![why, review])
    }

    pub(crate) fn delete_review(&self, review: i64) -> Result<()> {
        self.change("DELETE FROM reviews WHERE id = ?", [review])
    }

    /// The review that a player of `game` has asked for.
    pub(crate) fn review_of_game(&self, game: i64) -> Result<Option<i64>> {
        self.first("SELECT id FROM reviews WHERE game = ?", [game], |row| row.get(0))
    }

    pub(crate) fn reviews(&self) -> Result<Vec<ReviewSummary>> {
        self.all("SELECT * FROM reviews ORDER BY id DESC", [], summary)
    }

    pub(crate) fn review(&self, id: i64) -> Result<(ReviewSummary, Line)> {
        let found = self.first("SELECT * FROM reviews WHERE id = ?", [id], |row| {
            let moves = row.get::<_, String>("moves")?.split(' ').map(str::to_owned).collect();
            Ok((summary(row)?, Line { start: row.get("start")?, moves }))
        })?;
        found.ok_or(Error::NotFound("review"))
    }

    pub(crate) fn evaluations(&self, review: i64) -> Result<Vec<(Evaluation, Option<Class>)>> {
        let query = "SELECT score, best, class FROM opinions WHERE review = ? ORDER BY ply";
        self.all(query, [review], |row| {
            let (score, best, class): (_, _, Option<String>) = row.try_into()?;
            Ok((Evaluation { score, best }, class.as_deref().and_then(Class::named)))
        })
    }
}

fn summary(row: &Row) -> rusqlite::Result<ReviewSummary> {
    Ok(ReviewSummary {
        id: row.get("id")?,
        time: row.get("time")?,
        white: row.get("white")?,
        black: row.get("black")?,
        reviewer: row.get("reviewer")?,
        millis: row.get("millis")?,
        failure: row.get("failure")?,
    })
}
