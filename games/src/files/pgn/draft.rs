//! A game while its tokens come in. Only its main line is played.

use cozy_chess::{Board, Color};

use super::comment::{self, Annotation};
use super::tokens::{Token, read_result};
use super::write::ANNOTATOR;
use crate::chess::{RecordBuilder, for_white, read_fen, read_san};
use crate::files::skipped::{MAX_PLIES, Skipped};
use crate::{Ending, Outcome, Record};

const MAX_NESTING: u32 = 100;
/// Scores are looked for in this much of a comment.
const COMMENT_BYTES: usize = 4096;
const NAME_CHARS: usize = 64;
/// Text without tags that has fewer legal moves than this is no game.
const MIN_UNTAGGED_PLIES: usize = 2;
/// The tags that are read. One that comes again begins another game.
const TAGS: [&str; 8] =
    ["Event", "White", "Black", "Result", "FEN", "Variant", "Termination", "Annotator"];
/// The variants that are chess, in lower case and with only their letters and digits.
const CHESS: [&str; 11] = [
    "",
    "standard",
    "normal",
    "chess",
    "classical",
    "fromposition",
    "chess960",
    "fischerandom",
    "fischerrandom",
    "frc",
    "dfrc",
];

#[derive(Default)]
pub(super) struct Draft {
    first_line: u64,
    has_tags: bool,
    tags: [Option<String>; TAGS.len()],
    /// The record, which exists from the first token after the tags.
    builder: Option<RecordBuilder>,
    /// How deep in variations the next token is.
    nesting: u32,
    comment: String,
    /// Whether it is unclear whose view its scores take.
    has_unsigned_score: bool,
    result: Option<Outcome>,
    /// The first thing that is wrong. The rest is read only to find the game's end.
    fault: Option<Skipped>,
}

impl Draft {
    pub(super) fn new(first_line: u64) -> Self {
        Self { first_line, ..Self::default() }
    }

    /// Whether a tag of this name can still be this game's.
    pub(super) fn has_room_for(&self, name: &str) -> bool {
        self.builder.is_none() && self.tag(name).is_none()
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.plies() >= 2 && self.nesting == 0
    }

    pub(super) fn is_broken(&self) -> bool {
        self.fault.is_some()
    }

    /// Whether it has turned out to be text between games.
    pub(super) fn is_prose(&self) -> bool {
        let is_odd = self.is_broken() || self.nesting > 0 && self.plies() == 0;
        is_odd && !self.has_tags && self.plies() < MIN_UNTAGGED_PLIES
    }

    pub(super) fn has_ended(&self) -> bool {
        self.result.is_some()
    }

    pub(super) fn lose_line(&mut self, skipped: Skipped) {
        self.begin_moves();
        self.has_tags = true;
        self.fault = Some(skipped);
    }

    pub(super) fn take(&mut self, token: Token, line: u64) {
        if !matches!(token, Token::Tag(..) | Token::Comment { .. }) {
            self.begin_moves();
        }
        let taken = match token {
            Token::Open => self.open_variation(),
            Token::Word(word) if self.nesting == 0 && !self.is_broken() => self.play(word),
            _ => return self.note(token),
        };
        if let Err(reason) = taken {
            self.fault.get_or_insert(Skipped { line, reason });
        }
    }

    /// Takes a token that cannot be a fault.
    fn note(&mut self, token: Token) {
        let on_main_line = self.nesting == 0;
        match token {
            Token::Tag(name, value) => self.note_tag(name, value),
            Token::Close => self.nesting = self.nesting.saturating_sub(1),
            Token::Result(outcome) if on_main_line => self.result = Some(outcome),
            Token::Comment { text, ends } if on_main_line && !self.is_broken() => {
                self.note_comment(text, ends);
            }
            _ => {}
        }
    }

    fn open_variation(&mut self) -> Result<(), String> {
        self.nesting = self.nesting.saturating_add(1);
        if self.nesting > MAX_NESTING {
            return Err(format!("its variations are nested over {MAX_NESTING} deep"));
        }
        Ok(())
    }

    /// The game, unless the text turned out not to be one.
    pub(super) fn finish(mut self, in_comment: bool) -> Option<Result<Record, Skipped>> {
        if !self.has_tags && self.plies() < MIN_UNTAGGED_PLIES {
            return None;
        }
        self.begin_moves();
        let line = self.first_line;
        Some(match self.fault.take() {
            Some(fault) => Err(fault),
            None => self.record(in_comment).map_err(|reason| Skipped { line, reason }),
        })
    }

    fn record(mut self, in_comment: bool) -> Result<Record, String> {
        if in_comment || self.nesting > 0 {
            let open = if in_comment { "comment" } else { "variation" };
            return Err(format!("a {open} is never closed"));
        }
        let known =
            |outcome: Option<Outcome>| outcome.filter(|&outcome| outcome != Outcome::Unknown);
        let outcome = match (known(self.tag("Result").and_then(read_result)), known(self.result)) {
            (Some(tagged), Some(last)) if tagged != last => {
                return Err("its Result tag is not the result after its moves".into());
            }
            (tagged, last) => tagged.or(last).unwrap_or(Outcome::Unknown),
        };
        let ending = match self.tag("Termination").unwrap_or_default().to_lowercase().as_str() {
            "time forfeit" => Ending::OutOfTime,
            "rules infraction" | "illegal move" => Ending::IllegalMove,
            "abandoned" | "stalled connection" => Ending::Abandonment,
            other if other.contains("adjudication") => Ending::Adjudication,
            _ => Ending::Declared,
        };
        let name = |tag| self.tag(tag).unwrap_or_default().chars().take(NAME_CHARS).collect();
        let players = ["White", "Black"].map(name);
        let mut builder = self.builder.take().unwrap_or_default();
        if self.has_unsigned_score {
            builder.forget_scores();
        }
        builder.end(players, outcome, ending)
    }

    fn plies(&self) -> usize {
        self.builder.as_ref().map_or(0, RecordBuilder::plies)
    }

    fn tag(&self, name: &str) -> Option<&str> {
        self.tags[place_of(name)?].as_deref()
    }

    fn note_tag(&mut self, name: &str, value: &str) {
        self.has_tags = true;
        if let Some(place) = place_of(name) {
            let parts: Vec<_> =
                value.trim().split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
            self.tags[place] = Some(parts.join("\\"));
        }
    }

    fn begin_moves(&mut self) {
        if self.builder.is_none() {
            let start = self.start().unwrap_or_else(|reason| {
                self.fault.get_or_insert(Skipped { line: self.first_line, reason });
                Board::default()
            });
            self.builder = Some(RecordBuilder::new(start));
        }
    }

    fn start(&self) -> Result<Board, String> {
        let variant = self.tag("Variant").unwrap_or_default();
        let letters = variant.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        if !CHESS.contains(&letters.as_str()) {
            return Err(format!("it is a game of {variant:.40?}, not of chess or Chess960"));
        }
        match self.tag("FEN") {
            None | Some("" | "?") => Ok(Board::default()),
            Some(fen) => {
                read_fen(fen).map_err(|error| format!("its FEN tag: {:.200}", error.to_string()))
            }
        }
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        let Some(builder) = &mut self.builder else { return Ok(()) };
        if builder.plies() == MAX_PLIES {
            return Err(format!("it has over {MAX_PLIES} plies"));
        }
        let board = builder.board();
        let mv = read_san(board, word).map_err(|error| {
            let dots = if board.side_to_move() == Color::White { "." } else { "..." };
            format!(
                "{}{dots} {:.20} {error}",
                board.fullmove_number(),
                word.escape_debug().to_string()
            )
        })?;
        builder.play(mv);
        Ok(())
    }

    fn note_comment(&mut self, text: &str, ends: bool) {
        if self.comment.len() < COMMENT_BYTES {
            self.comment.extend([text, " "]);
        }
        if ends {
            if let Some(annotation) = comment::read(&self.comment) {
                self.note_annotation(annotation);
            }
            self.comment.clear();
        }
    }

    /// An evaluation is of the position after the move. It fits the one before only if the move was
    /// the best that its judge saw, as in Pawl's own games.
    fn note_annotation(&mut self, annotation: Annotation) {
        let is_own = self.tag("Annotator") == Some(ANNOTATOR);
        let Some(builder) = &mut self.builder else { return };
        let next = builder.board().side_to_move();
        let judged = if is_own { !next } else { next };
        let score = match annotation {
            Annotation::Unsigned => {
                self.has_unsigned_score = true;
                return;
            }
            Annotation::Book => return builder.mark_last_as_book(),
            Annotation::Score(score) => return builder.score_last(score),
            Annotation::Evaluation(score) => for_white(score, judged),
            Annotation::Mate(moves) => {
                let winner = if moves > 0 { Color::White } else { Color::Black };
                let plies = 2 * moves.abs() - i32::from(winner == next) + i32::from(is_own);
                comment::mate(winner == judged, plies.max(0))
            }
        };
        if is_own { builder.score_last(score) } else { builder.score_next(score) }
    }
}

fn place_of(name: &str) -> Option<usize> {
    TAGS.iter().position(|tag| tag.eq_ignore_ascii_case(name))
}
