//! A game while its tokens come in. Only its main line is kept.

use cozy_chess::Board;

use super::comment::{self, Annotation};
use super::ending;
use super::language::Language;
use super::main_line::MainLine;
use super::record::{Annotated, Dialect};
use super::tags::Tags;
use super::tokens::{Token, read_result};
use super::write::ANNOTATOR;
use crate::files::skipped::Skipped;
use crate::{Outcome, Record};

const MAX_NESTING: u32 = 100;
/// Scores are looked for in this much of a comment.
const COMMENT_BYTES: usize = 4096;
/// Text without tags that has fewer legal moves than this is no game.
const MIN_UNTAGGED_PLIES: usize = 2;

#[derive(Default)]
pub(super) struct Draft {
    first_line: u64,
    has_tags: bool,
    tags: Tags,
    /// Whether a blank line has followed its last tag.
    pub(super) has_gap: bool,
    /// It exists from the first token after the tags.
    main_line: Option<MainLine>,
    annotations: Vec<(usize, Annotation)>,
    /// How deep in variations the next token is.
    nesting: u32,
    comment: String,
    /// The comments since the last move.
    last_comments: String,
    result: Option<Outcome>,
    /// The first thing that is wrong, but for a move. The rest is read only to find the game's end.
    fault: Option<Skipped>,
}

impl Draft {
    pub(super) fn new(first_line: u64) -> Self {
        Self { first_line, ..Self::default() }
    }

    /// Whether this tag can still be this game's. Tags that stand together belong together, even with
    /// stray text or a repeated tag among them, unless they name another event.
    pub(super) fn has_room_for(&self, name: &str, value: &str) -> bool {
        let is_new = self.tags.get(name).is_none();
        match self.has_gap || !self.has_tags {
            true => self.main_line.is_none() && is_new,
            false if self.plies() > 0 || self.has_ended() => false,
            false if name.eq_ignore_ascii_case("Event") => {
                is_new || self.main_line.is_none() && !self.tags.contradicts(name, value)
            }
            false => self.main_line.is_none() || is_new,
        }
    }

    /// Whether it has tags, and nothing after them yet.
    pub(super) fn is_among_tags(&self) -> bool {
        self.has_tags && self.main_line.is_none()
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.plies() >= 2 && self.nesting == 0
    }

    pub(super) fn has_lost_a_line(&self) -> bool {
        self.fault.is_some()
    }

    /// Whether it has turned out to be text between games.
    pub(super) fn is_prose(&self) -> bool {
        let has_fault = self.fault.is_some() || self.wrong_move().is_some();
        let is_odd = has_fault || self.nesting > 0 && self.plies() == 0;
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
        let on_main_line = self.nesting == 0;
        if !matches!(token, Token::Tag(..) | Token::Comment { .. }) {
            self.begin_moves();
        }
        let mut taken = Ok(());
        match token {
            Token::Tag(name, value) => taken = self.note_tag(name, value),
            Token::Open => taken = self.open_variation(),
            Token::Close => self.nesting = self.nesting.saturating_sub(1),
            Token::Word(word) if on_main_line => {
                self.last_comments.clear();
                taken = self.begin_moves().push(word, line);
            }
            Token::Result(outcome) if on_main_line => self.result = Some(outcome),
            Token::Comment { text, ends } if on_main_line => self.note_comment(text, ends),
            _ => {}
        }
        if let Err(reason) = taken {
            self.fault.get_or_insert(Skipped { line, reason });
        }
    }

    /// The game, unless the text turned out not to be one.
    pub(super) fn finish(
        mut self,
        in_comment: bool,
        dialect: &mut Dialect,
    ) -> Option<Result<Record, Skipped>> {
        if !self.has_tags && self.plies() < MIN_UNTAGGED_PLIES {
            return None;
        }
        self.begin_moves();
        let main_line = self.main_line.take()?;
        Some(self.fault.take().map_or_else(|| self.record(main_line, in_comment, dialect), Err))
    }

    fn record(
        self,
        mut main_line: MainLine,
        in_comment: bool,
        dialect: &mut Dialect,
    ) -> Result<Record, Skipped> {
        let skipped = |reason| Skipped { line: self.first_line, reason };
        if self.result.is_none() {
            main_line.drop_last_if(self.tags.get("Result").unwrap_or_default());
        }
        let start = main_line.start.clone();
        let (moves, language) = main_line.finish(dialect.options.language)?;
        if in_comment || self.nesting > 0 {
            let open = if in_comment { "comment" } else { "variation" };
            return Err(skipped(format!("a {open} is never closed")));
        }
        let outcome = self.outcome().map_err(skipped)?;
        let is_own = self.tags.get("Annotator") == Some(ANNOTATOR);
        let game = Annotated { start, moves, annotations: self.annotations, outcome, is_own };
        let ending = ending::read(&self.tags, &self.last_comments);
        let record =
            game.build(dialect).end(self.tags.players(), outcome, ending).map_err(skipped)?;
        if language != Language::ENGLISH {
            dialect.notes.about_game(&format!("The piece letters are {}.", language.name));
        }
        if record.conclusion.ending.is_forfeit() {
            dialect.notes.about_game("A loss on time or another forfeit counts as no result.");
        }
        Ok(record)
    }

    fn outcome(&self) -> Result<Outcome, String> {
        let known =
            |outcome: Option<Outcome>| outcome.filter(|&outcome| outcome != Outcome::Unknown);
        match (known(self.tags.get("Result").and_then(read_result)), known(self.result)) {
            (Some(tagged), Some(last)) if tagged != last => {
                Err("its Result tag is not the result after its moves".into())
            }
            (tagged, last) => Ok(tagged.or(last).unwrap_or(Outcome::Unknown)),
        }
    }

    fn plies(&self) -> usize {
        self.main_line.as_ref().map_or(0, MainLine::legal_plies)
    }

    fn wrong_move(&self) -> Option<&Skipped> {
        self.main_line.as_ref()?.fault()
    }

    fn open_variation(&mut self) -> Result<(), String> {
        self.nesting = self.nesting.saturating_add(1);
        if self.nesting > MAX_NESTING {
            return Err(format!("its variations are nested over {MAX_NESTING} deep"));
        }
        Ok(())
    }

    fn note_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.has_tags = true;
        self.has_gap = false;
        self.tags.set(name, value)
    }

    fn begin_moves(&mut self) -> &mut MainLine {
        self.main_line.get_or_insert_with(|| {
            MainLine::new(self.tags.start().unwrap_or_else(|reason| {
                self.fault.get_or_insert(Skipped { line: self.first_line, reason });
                Board::default()
            }))
        })
    }

    fn note_comment(&mut self, text: &str, ends: bool) {
        if self.comment.len() < COMMENT_BYTES {
            self.comment.extend([text, " "]);
        }
        if !ends {
            return;
        }
        if let Some(main_line) = &self.main_line
            && self.last_comments.len() < COMMENT_BYTES
        {
            self.annotations.extend(comment::read(&self.comment).map(|it| (main_line.len(), it)));
            self.last_comments += &self.comment;
        }
        self.comment.clear();
    }
}
