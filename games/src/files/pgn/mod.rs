//! PGN. `tokens` cuts lines into tokens, `draft` makes a game of them, and here they are told apart
//! into games, which real files do not always mark.

mod comment;
mod draft;
mod tokens;
mod write;

use std::collections::VecDeque;

use self::draft::Draft;
use self::tokens::{Token, Tokens};
pub(super) use self::tokens::{is_tag, read_result};
pub use self::write::{PgnHeader, write_pgn};
use super::lines::Lines;
use super::skipped::{Found, Skipped};
use crate::Entry;

pub(super) struct Games<'r> {
    lines: Lines<'r>,
    draft: Option<Draft>,
    /// Whether the last line ended within a comment.
    in_comment: bool,
    after_blank_line: bool,
    /// One line can hold several games.
    found: VecDeque<Found>,
}

impl<'r> Games<'r> {
    pub(super) fn new(lines: Lines<'r>) -> Self {
        Self {
            lines,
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
        let starts_over = text.starts_with("1.") && !text.starts_with("1..");
        if starts_over && !self.in_comment && self.draft.as_ref().is_some_and(Draft::is_under_way) {
            self.finish();
        }
        if text.starts_with('%') && !self.in_comment {
            return;
        }
        let mut tokens = Tokens::new(text, self.in_comment);
        while let Some(token) = tokens.next() {
            self.in_comment = tokens.is_in_comment();
            self.take(token);
            if self.draft.as_ref().is_some_and(Draft::is_prose) {
                self.draft = None;
                self.in_comment = false;
                break;
            }
        }
    }

    fn take(&mut self, token: Token) {
        match (&token, &self.draft) {
            (Token::Tag(name, _), Some(draft)) if !draft.has_room_for(name) => self.finish(),
            (Token::Comment { .. }, None) => return,
            _ => {}
        }
        let line = self.lines.number;
        let draft = self.draft.get_or_insert_with(|| Draft::new(line));
        draft.take(token, line);
        if draft.has_ended() {
            self.finish();
        }
    }

    fn finish(&mut self) {
        let in_comment = std::mem::take(&mut self.in_comment);
        if let Some(game) = self.draft.take().and_then(|draft| draft.finish(in_comment)) {
            self.found.push_back(game.map(Entry::Game));
        }
    }

    fn lose_line(&mut self, skipped: Skipped) {
        match self.draft.as_mut().filter(|draft| !draft.is_broken()) {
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
