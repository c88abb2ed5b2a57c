//! What a comment says of the move before it.

use crate::Ply;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Annotation {
    /// The move came from a book.
    Book,
    /// The score of the search that chose the move, as match runners write it: `+0.25/12`. Most give it
    /// for the side that moved, and some for White.
    Score(i16),
    /// The same for a positive score without its sign, as programs write it that take White's view.
    Unsigned(i16),
    /// That score for White, as TCEC writes it: `wv=0.25`.
    WhiteScore(i16),
    /// White's score after the move: `[%eval 0.25]`, or ChessBase's `[%eval 25,12]`.
    Evaluation(i16),
    /// The moves in which White mates after it, or is mated: `[%eval #3]`.
    Mate(i32),
    /// It starts with a number that may be a score, in a form that does not say whose or of what.
    Unknown,
}

pub(super) fn read(comment: &str) -> Option<Annotation> {
    let plain = comment.replace('−', "-");
    let comment = plain.trim();
    if is_book(comment) {
        return Some(Annotation::Book);
    }
    let known = own_score(comment).or_else(|| white_score(comment)).or_else(|| evaluation(comment));
    known.or_else(|| {
        let first = comment.split([' ', '/', ',']).next()?;
        (first.starts_with(['+', '-']) && pawns(first).is_some()).then_some(Annotation::Unknown)
    })
}

/// Such as `book`, `Book move`, `book 0s` or `book, mb=…`, but no sentence about a book.
fn is_book(comment: &str) -> bool {
    let first = comment.split([',', '[', '(', ';']).next().unwrap_or_default();
    let mut words = first.split_whitespace();
    let is_filler = |word: &str| {
        word.eq_ignore_ascii_case("move") || word.starts_with(|c: char| c.is_ascii_digit())
    };
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("book")) && words.all(is_filler)
}

fn own_score(comment: &str) -> Option<Annotation> {
    // The moves that the engine expected may come first.
    let comment = comment
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
        .map_or(comment, |(_, rest)| rest.trim_start());
    let (score, _) = comment
        .split_once('/')
        .filter(|(_, depth)| depth.starts_with(|c: char| c.is_ascii_digit()))?;
    // OpenBench puts the depth between the score and the slash.
    let text = score.split(' ').next()?;
    let value = mate(text).or_else(|| pawns(text))?;
    Some(match value > 0 && !text.contains(['+', 'M']) {
        true => Annotation::Unsigned(value),
        false => Annotation::Score(value),
    })
}

fn white_score(comment: &str) -> Option<Annotation> {
    let mut fields = comment.split([',', ' ']);
    let text = fields.find_map(|field| field.strip_prefix("wv="))?;
    mate(text).or_else(|| centipawns(text, 100.0)).map(Annotation::WhiteScore)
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

/// Such as `+M5`, `-M4` or `#-4`.
fn mate(text: &str) -> Option<i16> {
    let plies = text.trim_start_matches(['+', '-']).strip_prefix(['M', '#'])?;
    let plies: u16 = plies.trim_start_matches(['+', '-', '#']).parse().ok()?;
    Some(mate_score(!text.contains('-'), plies.into()))
}

/// A number with a decimal point or comma.
fn pawns(text: &str) -> Option<i16> {
    centipawns(&text.replace(',', "."), 100.0).filter(|_| text.contains(['.', ',']))
}

fn centipawns(text: &str, per_unit: f64) -> Option<i16> {
    let score = text.parse::<f64>().ok().filter(|score| score.is_finite())? * per_unit;
    Some(score.round().clamp((-Ply::MATE).into(), Ply::MATE.into()) as i16)
}

/// The score of a side that mates in `plies`, or else is mated.
pub(in crate::files) fn mate_score(wins: bool, plies: i32) -> i16 {
    let score = (Ply::MATE - plies.min(Ply::LONGEST_MATE)) as i16;
    if wins { score } else { -score }
}
