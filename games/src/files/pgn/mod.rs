//! PGN. `tokens` cuts lines into tokens, `draft` makes a game of them, and here they are told apart
//! into games, which real files do not always mark.

mod annotated;
mod comment;
mod draft;
mod ending;
mod language;
mod main_line;
mod perspective;
mod record;
mod tags;
mod tokens;
mod write;

use std::collections::VecDeque;

pub use self::annotated::{AnnotatedGame, AnnotatedGames, AnnotatedMove};
pub(super) use self::comment::mate_score;
use self::draft::Draft;
pub use self::language::Language;
use self::perspective::Evidence;
use self::record::Dialect;
use self::tags::Tags;
use self::tokens::{Token, Tokens, malformed_tag};
pub(super) use self::tokens::{is_tag, read_result};
pub use self::write::{PgnHeader, write_pgn};
use super::lines::Lines;
use super::notes::Notes;
use super::options::ReadOptions;
use super::skipped::{Found, Skipped};
use super::unpack::Input;
use crate::Entry;

pub(super) struct Games<'r> {
    lines: Lines<'r>,
    dialect: Dialect,
    draft: Option<Draft>,
    /// Whether the last line ended within a comment.
    in_comment: bool,
    after_blank_line: bool,
    /// One line can hold several games.
    found: VecDeque<Found>,
}

impl<'r> Games<'r> {
    /// The games in `head`, which is the start of `input`, show whose view the file's scores take.
    pub(super) fn new(input: Input<'r>, head: &[u8], options: &ReadOptions, notes: &Notes) -> Self {
        let dialect = |notes, evidence| Dialect { options: options.clone(), notes, evidence };
        let mut first_games = Games::of(
            Lines::new(Box::new(head), head),
            dialect(Notes::default(), Evidence::default()),
        );
        first_games.by_ref().for_each(drop);
        Self::of(Lines::new(input, head), dialect(notes.clone(), first_games.dialect.evidence))
    }

    fn of(lines: Lines<'r>, dialect: Dialect) -> Self {
        Self {
            lines,
            dialect,
            draft: None,
            in_comment: false,
            after_blank_line: true,
            found: VecDeque::new(),
        }
    }

    fn read_line(&mut self, text: &str) {
        let after_blank_line = std::mem::replace(&mut self.after_blank_line, text.is_empty());
        if self.in_comment && is_tag(text) && (after_blank_line || text.starts_with("[Event ")) {
            self.finish();
        }
        if !self.in_comment {
            let starts_over = text.starts_with("1.") && !text.starts_with("1..");
            let is_among_tags = self.draft.as_ref().is_some_and(Draft::is_among_tags);
            match (&mut self.draft, malformed_tag(text)) {
                (_, Some((name, value))) if is_among_tags || Tags::is_read(name) => {
                    return self.take(Token::Tag(name, value));
                }
                (Some(draft), _) if starts_over && draft.is_under_way() => self.finish(),
                (Some(draft), _) if text.is_empty() => draft.has_gap = true,
                _ if text.starts_with('%') => return,
                _ => {}
            }
        }
        let mut tokens = Tokens::new(text, self.in_comment);
        while let Some(token) = tokens.next() {
            self.take(token);
            self.in_comment = tokens.is_in_comment();
            if self.draft.as_ref().is_some_and(Draft::is_prose) {
                self.draft = None;
                self.in_comment = false;
                break;
            }
        }
        if self.draft.as_ref().is_some_and(Draft::has_ended) {
            self.end_draft(false);
        }
    }

    /// A comment on the line of a game's result is still that game's, since it may say how it ended.
    fn take(&mut self, token: Token) {
        match (&token, &self.draft) {
            (Token::Comment { .. }, None) => return,
            (Token::Comment { .. }, _) => {}
            (_, Some(draft)) if draft.has_ended() => self.finish(),
            (Token::Tag(name, value), Some(draft)) if !draft.has_room_for(name, value) => {
                self.finish();
            }
            _ => {}
        }
        let line = self.lines.number;
        self.draft.get_or_insert_with(|| Draft::new(line)).take(token, line);
    }

    fn finish(&mut self) {
        let in_comment = std::mem::take(&mut self.in_comment);
        self.end_draft(in_comment);
    }

    fn end_draft(&mut self, in_comment: bool) {
        let game = self.draft.take().and_then(|draft| draft.finish(in_comment, &mut self.dialect));
        self.found.extend(game.map(|game| game.map(Entry::Game)));
    }

    fn lose_line(&mut self, skipped: Skipped) {
        match self.draft.as_mut().filter(|draft| !draft.has_lost_a_line()) {
            Some(draft) => draft.lose_line(skipped),
            None => self.found.push_back(Err(skipped)),
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        while self.found.is_empty() {
            match self.lines.next() {
                Some(Ok(text)) => self.read_line(&text),
                Some(Err(skipped)) => self.lose_line(skipped),
                None => {
                    self.finish();
                    break;
                }
            }
        }
        self.found.pop_front()
    }
}
