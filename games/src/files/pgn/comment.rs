//! What a comment says of the move before it.

use crate::Ply;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Annotation {
    /// The move came from a book.
    Book,
    /// The score of the player who moved, as match runners write it: `+0.25/12`.
    Score(i16),
    /// The same without a sign, as programs write it that take White's view.
    Unsigned,
    /// White's score after the move: `[%eval 0.25]`, or ChessBase's `[%eval 25,12]`.
    Evaluation(i16),
    /// The moves in which White mates after it, or is mated: `[%eval #3]`.
    Mate(i32),
}

pub(super) fn read(comment: &str) -> Option<Annotation> {
    let comment = comment.trim();
    if comment.eq_ignore_ascii_case("book") {
        return Some(Annotation::Book);
    }
    own_score(comment).or_else(|| evaluation(comment))
}

fn own_score(comment: &str) -> Option<Annotation> {
    // The move that the engine expected may come first.
    let comment = comment
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
        .map_or(comment, |(_, rest)| rest.trim_start());
    let (score, _) = comment
        .split_once('/')
        .filter(|(_, depth)| depth.starts_with(|c: char| c.is_ascii_digit()))?;
    // OpenBench puts the depth between the score and the slash.
    let score = score.split(' ').next()?;
    if let Some((sign, plies)) = score.split_once('M') {
        let plies: u16 = plies.parse().ok()?;
        return Some(Annotation::Score(mate(sign != "-", plies.into())));
    }
    let value = centipawns(score, 100.0).filter(|_| score.contains('.'))?;
    Some(if value > 0 && !score.starts_with('+') {
        Annotation::Unsigned
    } else {
        Annotation::Score(value)
    })
}

fn evaluation(comment: &str) -> Option<Annotation> {
    let value = comment.split_once("[%eval")?.1.split(']').next()?.trim();
    let (score, has_depth) =
        value.split_once(',').map_or((value, false), |(score, _)| (score, true));
    if let Some(moves) = score.strip_prefix('#') {
        return moves.parse::<i16>().ok().map(|moves| Annotation::Mate(moves.into()));
    }
    centipawns(score, if has_depth && !score.contains('.') { 1.0 } else { 100.0 })
        .map(Annotation::Evaluation)
}

fn centipawns(text: &str, per_unit: f64) -> Option<i16> {
    let score = text.parse::<f64>().ok().filter(|score| score.is_finite())? * per_unit;
    Some(score.round().clamp((-Ply::MATE).into(), Ply::MATE.into()) as i16)
}

/// The score of a side that mates in `plies`, or else is mated.
pub(super) fn mate(wins: bool, plies: i32) -> i16 {
    let score = (Ply::MATE - plies.min(Ply::LONGEST_MATE)) as i16;
    if wins { score } else { -score }
}
