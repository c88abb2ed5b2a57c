//! PGN as people annotate it: every tag, variation, comment and glyph is kept.

use std::iter::Peekable;
use std::str::Lines;

use cozy_chess::{Board, Move};

use super::language::{Language, has_p_for_a_piece};
use super::tags::{Tags, unescape};
use super::tokens::{Remark, Token, Tokens, is_tag, malformed_tag, read_glyph};
use crate::Outcome;
use crate::chess::read_san;

/// Variations are followed to this depth.
const MAX_DEPTH: usize = 100;

/// A game with its variations.
#[derive(Debug, Default)]
pub struct AnnotatedGame {
    /// Each tag's name and value, in the file's order.
    pub tags: Vec<(String, String)>,
    /// The position before the first move.
    pub start: Board,
    /// The comment before the first move.
    pub comment: String,
    /// A move stands after its parent, and the first move with a parent is the main one there.
    pub moves: Vec<AnnotatedMove>,
    /// The result that ends the moves.
    pub outcome: Option<Outcome>,
    /// Why each line that is cut short could not be read on.
    pub faults: Vec<String>,
}

/// A move of an [`AnnotatedGame`].
#[derive(Debug)]
pub struct AnnotatedMove {
    /// The index of the move before it.
    pub parent: Option<usize>,
    /// The position before it.
    pub board: Board,
    /// The move.
    pub mv: Move,
    /// The comment that opens its variation.
    pub introduction: String,
    /// The comment after it.
    pub comment: String,
    /// Its numeric annotation glyphs.
    pub glyphs: Vec<u8>,
}

enum Item<'t> {
    Move(&'t str),
    Glyph(u8),
    Comment(&'t str),
    Open,
    Close,
}

/// A game whose moves are still words.
#[derive(Default)]
struct Text<'t> {
    tags: Vec<(&'t str, &'t str)>,
    items: Vec<Item<'t>>,
    outcome: Option<Outcome>,
    depth: usize,
}

/// The games of a PGN. One whose start cannot be read is an error that says why.
pub struct AnnotatedGames<'t> {
    lines: Peekable<Lines<'t>>,
    tokens: Tokens<'t>,
    max_moves: usize,
}

impl<'t> AnnotatedGames<'t> {
    /// Reads `text`. A game of more than `max_moves`, with those of its variations, is an error.
    pub fn new(text: &'t str, max_moves: usize) -> Self {
        Self { lines: text.lines().peekable(), tokens: Tokens::new("", false), max_moves }
    }

    /// The next game ends at its result, or before a tag that cannot be its own.
    fn next_text(&mut self) -> Text<'t> {
        let mut game = Text::default();
        while self.read_tokens(&mut game) {
            let Some(line) = self.lines.peek().map(|line| line.trim()) else { break };
            let in_comment = self.tokens.is_in_comment();
            let is_event = line.starts_with("[Event ");
            let opens_a_game = is_tag(line) && (!in_comment || is_event);
            let has_event = || game.tags.iter().any(|&(name, _)| name == "Event");
            if opens_a_game && (game.has_moves() || is_event && has_event()) {
                self.tokens = Tokens::new("", false);
                break;
            }
            self.lines.next();
            match malformed_tag(line).filter(|_| !in_comment && game.items.is_empty()) {
                Some(tag) => game.tags.push(tag),
                None if line.starts_with('%') && !in_comment => {}
                None => self.tokens = Tokens::new(line, in_comment && !opens_a_game),
            }
        }
        game
    }

    /// Adds the rest of the line to `game`, and says whether the game goes on.
    fn read_tokens(&mut self, game: &mut Text<'t>) -> bool {
        loop {
            while let Some(remark) = self.tokens.next_remark() {
                game.items.push(match remark {
                    Remark::Glyph(glyph) => Item::Glyph(glyph),
                    Remark::Comment(text) => Item::Comment(text),
                });
            }
            match self.tokens.next() {
                None => return true,
                Some(Token::Tag(name, value)) => game.add_tag(name, value),
                Some(Token::Comment { text, .. }) => game.items.push(Item::Comment(text)),
                Some(Token::Word(word)) => game.items.push(Item::Move(word)),
                Some(Token::Open) => {
                    game.depth += 1;
                    game.items.push(Item::Open);
                }
                Some(Token::Close) => {
                    game.depth = game.depth.saturating_sub(1);
                    game.items.push(Item::Close);
                }
                Some(Token::Result(_)) if game.depth > 0 => {}
                Some(Token::Result(outcome)) => {
                    game.outcome = Some(outcome);
                    return false;
                }
            }
        }
    }
}

impl Iterator for AnnotatedGames<'_> {
    type Item = Result<AnnotatedGame, String>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let text = self.next_text();
            let moves = text.items.iter().filter(|item| matches!(item, Item::Move(_))).count();
            if moves > self.max_moves {
                return Some(Err(format!("it has more than {} moves", self.max_moves)));
            }
            if moves > 0 || !text.tags.is_empty() {
                return Some(text.read());
            }
            if text.outcome.is_none() && self.lines.peek().is_none() {
                return None;
            }
        }
    }
}

impl<'t> Text<'t> {
    fn has_moves(&self) -> bool {
        self.items.iter().rev().any(|item| matches!(item, Item::Move(_)))
    }

    /// A comment before the tags is about the file, or the game before.
    fn add_tag(&mut self, name: &'t str, value: &'t str) {
        if self.tags.is_empty() && !self.has_moves() {
            self.items.clear();
        }
        self.tags.push((name, value));
    }

    /// The piece letters are English, unless only those of another language make every move legal.
    fn read(&self) -> Result<AnnotatedGame, String> {
        let mut tags = Tags::default();
        self.tags.iter().try_for_each(|(name, value)| tags.set(name, value))?;
        let start = tags.start()?;
        let words = self.items.iter().filter_map(|item| match item {
            Item::Move(word) => Some(*word),
            _ => None,
        });
        let may_be_english = !has_p_for_a_piece(words.clone());
        let languages = Language::ALL.into_iter().filter(|&language| match language {
            Language::ENGLISH => may_be_english,
            other => words.clone().all(|word| other.can_spell(word)),
        });
        let mut readings = languages.map(|language| self.read_in(language, &start));
        let sound = readings.find(|game| game.faults.is_empty());
        Ok(sound.unwrap_or_else(|| self.read_in(Language::ENGLISH, &start)))
    }

    fn read_in(&self, language: Language, start: &Board) -> AnnotatedGame {
        let tags = self.tags.iter().map(|&(name, value)| (name.to_owned(), unescape(value)));
        let mut game = AnnotatedGame {
            tags: tags.collect(),
            start: start.clone(),
            outcome: self.outcome,
            ..AnnotatedGame::default()
        };
        let mut line = Line::default();
        let mut outer = Vec::new();
        for item in &self.items {
            match *item {
                Item::Open => {
                    let inner = game.variation_of(&line, outer.len());
                    outer.push(std::mem::replace(&mut line, inner));
                }
                Item::Close => line = outer.pop().unwrap_or(line),
                _ if line.is_broken => {}
                Item::Move(word) => game.play(&mut line, word, language),
                Item::Glyph(glyph) => {
                    if let Some(last) = line.last {
                        game.moves[last].glyphs.push(glyph);
                    }
                }
                Item::Comment(text) => match line.last {
                    Some(last) => append(&mut game.moves[last].comment, text),
                    None if outer.is_empty() => append(&mut game.comment, text),
                    None => append(&mut line.introduction, text),
                },
            }
        }
        game
    }
}

/// The main line or a variation, as far as it has been read.
#[derive(Default)]
struct Line {
    /// The move that it branches off after.
    root: Option<usize>,
    last: Option<usize>,
    introduction: String,
    is_broken: bool,
}

impl AnnotatedGame {
    /// Begins an alternative to the last move of `line`, which is within `depth` others.
    fn variation_of(&mut self, line: &Line, depth: usize) -> Line {
        let is_too_deep = depth >= MAX_DEPTH;
        if is_too_deep && !line.is_broken {
            self.faults.push(format!("variations are nested more than {MAX_DEPTH} deep"));
        }
        let root = line.last.map_or(line.root, |last| self.moves[last].parent);
        Line { root, is_broken: line.is_broken || is_too_deep, ..Line::default() }
    }

    fn play(&mut self, line: &mut Line, word: &str, language: Language) {
        let parent = line.last.or(line.root);
        let mut board = self.start.clone();
        if let Some(before) = parent.map(|index| &self.moves[index]) {
            board = before.board.clone();
            board.play_unchecked(before.mv);
        }
        match read_san(&board, &language.translate(word)) {
            Ok(mv) => {
                let sign = &word[word.trim_end_matches(['!', '?']).len()..];
                line.last = Some(self.moves.len());
                self.moves.push(AnnotatedMove {
                    parent,
                    board,
                    mv,
                    introduction: std::mem::take(&mut line.introduction),
                    comment: String::new(),
                    glyphs: read_glyph(sign).into_iter().collect(),
                });
            }
            Err(why) => {
                let number = board.fullmove_number();
                let word: String = word.chars().take(20).collect();
                self.faults.push(format!("at move {number}, {word:?} {why}"));
                line.is_broken = true;
            }
        }
    }
}

fn append(comment: &mut String, text: &str) {
    for word in text.split_whitespace() {
        if !comment.is_empty() {
            comment.push(' ');
        }
        comment.push_str(word);
    }
}
