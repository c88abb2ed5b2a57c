//! Making the record of a game from its moves and comments, and noting how they were understood.

use cozy_chess::{Board, Color, Move};

use super::comment::{Annotation, mate_score};
use super::perspective::{Evidence, Written};
use crate::Outcome;
use crate::chess::{RecordBuilder, for_white};
use crate::files::notes::Notes;
use crate::files::options::{Perspective, ReadOptions};

const VIEW_IS_UNCLEAR: &str = "Scores such as {+0.25/12} are not used where it is unclear whose view \
    they take; say it with --scores-for white or --scores-for stm.";

/// What holds for all the games of a file.
pub(super) struct Dialect {
    pub(super) options: ReadOptions,
    pub(super) notes: Notes,
    pub(super) evidence: Evidence,
}

/// A game's moves with what its comments say of them.
pub(super) struct Annotated {
    pub(super) start: Board,
    pub(super) moves: Vec<Move>,
    /// Each comes with the number of plies before it.
    pub(super) annotations: Vec<(usize, Annotation)>,
    pub(super) outcome: Outcome,
    /// Whether Pawl wrote it.
    pub(super) is_own: bool,
}

impl Annotated {
    pub(super) fn build(&self, dialect: &mut Dialect) -> RecordBuilder {
        let scores = self.written_scores();
        let judged = || dialect.evidence.judge(&scores, self.outcome);
        let view = dialect.options.scores_for.or_else(judged);
        let mut builder = RecordBuilder::new(self.start.clone());
        let mut annotations = self.annotations.iter().peekable();
        let mut meanings = Vec::new();
        for played in 0..=self.moves.len() {
            while let Some(&(_, annotation)) = annotations.next_if(|&&(ply, _)| ply == played) {
                let meaning = self.apply(annotation, view, &mut builder);
                if !meanings.contains(&meaning) {
                    meanings.push(meaning);
                }
            }
            if let Some(&mv) = self.moves.get(played) {
                builder.play(mv);
            }
        }
        meanings.into_iter().for_each(|meaning| dialect.notes.about_game(meaning));
        builder
    }

    fn written_scores(&self) -> Vec<Written> {
        let first = self.start.side_to_move();
        let written = |&(ply, annotation): &(usize, Annotation)| {
            let (Annotation::Score(score) | Annotation::Unsigned(score)) = annotation else {
                return None;
            };
            let color = if ply % 2 == 1 { first } else { !first };
            let is_unsigned = matches!(annotation, Annotation::Unsigned(_));
            Some(Written { ply, color, score, is_unsigned })
        };
        self.annotations.iter().filter_map(written).collect()
    }

    /// Applies an annotation of the last move, and says what it was taken to mean.
    fn apply(
        &self,
        annotation: Annotation,
        view: Option<Perspective>,
        builder: &mut RecordBuilder,
    ) -> &'static str {
        let next = builder.board().side_to_move();
        let judged = if self.is_own { !next } else { next };
        match (annotation, view) {
            (Annotation::Book, _) => {
                builder.mark_last_as_book();
                "Moves with the comment {book} are not trained on."
            }
            (Annotation::Score(_) | Annotation::Unsigned(_), None) => VIEW_IS_UNCLEAR,
            (Annotation::Score(score) | Annotation::Unsigned(score), Some(Perspective::White)) => {
                builder.score_last(for_white(score, !next));
                "Comments such as {+0.25/12} are scores for White."
            }
            (Annotation::Score(score) | Annotation::Unsigned(score), Some(_)) => {
                builder.score_last(score);
                "Comments such as {+0.25/12} are scores for the side that moved."
            }
            (Annotation::WhiteScore(score), _) => {
                builder.score_last(for_white(score, !next));
                "Comments with wv= are scores for White."
            }
            (Annotation::Evaluation(score), _) => self.evaluate(for_white(score, judged), builder),
            (Annotation::Mate(moves), _) => {
                let winner = if moves > 0 { Color::White } else { Color::Black };
                let plies = 2 * moves.abs() - i32::from(winner == next) + i32::from(self.is_own);
                self.evaluate(mate_score(winner == judged, plies.max(0)), builder)
            }
            (Annotation::Unknown, _) => {
                "Comments such as {+0.25}, without a depth, are not used; --rescore scores the moves."
            }
        }
    }

    /// An evaluation is of the position after the move. It fits the one before only if the move was
    /// the best that its judge saw, as in Pawl's own games.
    fn evaluate(&self, score: i16, builder: &mut RecordBuilder) -> &'static str {
        if self.is_own {
            builder.score_last(score);
            "Comments with [%eval] are the players' own scores, for White."
        } else {
            builder.score_next(score);
            "Comments with [%eval] are scores for White after the move."
        }
    }
}
