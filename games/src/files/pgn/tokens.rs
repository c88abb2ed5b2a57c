//! One line of PGN as tokens. Move numbers and glyphs say nothing to an import, and are left out.

use crate::{Outcome, Side};

pub(super) enum Token<'t> {
    /// A name, and a value that is still escaped.
    Tag(&'t str, &'t str),
    /// The part of a comment that is on this line.
    Comment {
        text: &'t str,
        ends: bool,
    },
    Open,
    Close,
    Result(Outcome),
    /// A move, if it is anything.
    Word(&'t str),
}

/// What [`Tokens::next`] passes over, and people want kept.
pub(super) enum Remark<'t> {
    Glyph(u8),
    Comment(&'t str),
}

pub(super) struct Tokens<'t> {
    rest: &'t str,
    in_comment: bool,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(line: &'t str, in_comment: bool) -> Self {
        Self { rest: line, in_comment }
    }

    pub(super) fn is_in_comment(&self) -> bool {
        self.in_comment
    }

    pub(super) fn next(&mut self) -> Option<Token<'t>> {
        loop {
            self.rest = self.rest.trim_start();
            let first = self.rest.chars().next()?;
            let after = &self.rest[first.len_utf8()..];
            let (token, rest) = match first {
                _ if self.in_comment => return Some(self.comment(self.rest)),
                '{' => return Some(self.comment(after)),
                ';' => return None,
                '(' => (Some(Token::Open), after),
                ')' => (Some(Token::Close), after),
                '[' if let Some((name, value, rest)) = tag(self.rest) => {
                    (Some(Token::Tag(name, value)), rest)
                }
                _ => {
                    let (word, rest) = self.rest.split_at(word_length(self.rest));
                    (classify(word), rest)
                }
            };
            self.rest = rest;
            if token.is_some() {
                return token;
            }
        }
    }

    /// The glyph that comes next, or else the comment that runs to the end of the line.
    pub(super) fn next_remark(&mut self) -> Option<Remark<'t>> {
        self.rest = self.rest.trim_start();
        if self.in_comment || self.rest.is_empty() {
            return None;
        }
        if let Some(comment) = self.rest.strip_prefix(';') {
            self.rest = "";
            return Some(Remark::Comment(comment));
        }
        let (word, rest) = self.rest.split_at(word_length(self.rest));
        let glyph = read_glyph(word)?;
        self.rest = rest;
        Some(Remark::Glyph(glyph))
    }

    fn comment(&mut self, from: &'t str) -> Token<'t> {
        let closed = from.split_once('}');
        let (text, rest) = closed.unwrap_or((from, ""));
        self.rest = rest;
        self.in_comment = closed.is_none();
        Token::Comment { text, ends: !self.in_comment }
    }
}

pub(in crate::files) fn is_tag(line: &str) -> bool {
    tag(line.trim_start()).is_some()
}

/// The name and value of the tag that `text` starts with, and what follows. People leave quotes in
/// a value unescaped, so it ends only at one before a bracket.
fn tag(text: &str) -> Option<(&str, &str, &str)> {
    const QUOTES: [char; 4] = ['"', '“', '”', '„'];
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, rest) =
        inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?);
    let value = rest.trim_start().strip_prefix(QUOTES).filter(|_| !name.is_empty())?;
    let is_end = |&(place, _): &(usize, &str)| {
        let Some(before) = value[..place].trim_end().strip_suffix(QUOTES) else { return false };
        (before.len() - before.trim_end_matches('\\').len()).is_multiple_of(2)
    };
    let end = value.match_indices(']').find(is_end).map(|(place, _)| place);
    let (value, rest) =
        end.map_or((value.trim_end_matches(']'), ""), |end| (&value[..end], &value[end + 1..]));
    let value = value.trim_end();
    Some((name, value.strip_suffix(QUOTES).unwrap_or(value), rest))
}

/// The name and value on a line that is meant as one tag, and lacks its quotes or its first bracket.
pub(super) fn malformed_tag(line: &str) -> Option<(&str, &str)> {
    let has_quoted_end = line.ends_with("\"]");
    let inside = line.strip_prefix('[').or(has_quoted_end.then_some(line))?.trim_start();
    let (name, rest) = inside
        .split_at(inside.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(inside.len()));
    let is_one = !is_tag(line) && name.starts_with(char::is_alphabetic) && !rest.contains('[');
    let (value, after) = rest.rsplit_once(']').unwrap_or((rest, ""));
    let value = value.trim_matches(|c: char| c.is_whitespace() || "\"'=:".contains(c));
    (is_one && after.trim().is_empty()).then_some((name, value))
}

/// The length of the word that `text` starts with, which is at least one character.
fn word_length(text: &str) -> usize {
    let is_break = |c: char| c.is_whitespace() || matches!(c, '{' | '(' | ')' | ';' | '$' | '[');
    let end =
        text.char_indices().skip(1).find(|&(_, c)| is_break(c)).map_or(text.len(), |(end, _)| end);
    // A promotion may be written as e8(Q).
    match text.as_bytes()[end - 1..] {
        [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] => end + 3,
        _ => end,
    }
}

/// The number of a numeric annotation glyph, which may be written as its sign.
pub(super) fn read_glyph(word: &str) -> Option<u8> {
    Some(match word {
        "!" => 1,
        "?" => 2,
        "!!" => 3,
        "??" => 4,
        "!?" => 5,
        "?!" => 6,
        "=" => 10,
        "∞" => 13,
        "+=" | "⩲" => 14,
        "=+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" => 18,
        "-+" => 19,
        _ => return word.strip_prefix('$')?.parse().ok(),
    })
}

fn classify(word: &str) -> Option<Token<'_>> {
    if let Some(outcome) = read_result(word) {
        return Some(Token::Result(outcome));
    }
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_zeros = word.starts_with('0') && !unnumbered.starts_with('.');
    let word = if is_zeros { word } else { unnumbered.trim_start_matches(['.', '…']) };
    let is_glyph = word.starts_with('$')
        || matches!(word, "e.p." | "e.p" | "ep" | "N" | "TN" | "D")
        || !word.contains(|c: char| c.is_alphanumeric()) && word != "--";
    (!is_glyph).then_some(Token::Word(word))
}

pub(in crate::files) fn read_result(word: &str) -> Option<Outcome> {
    let Some(scores) = word.split_once(['-', '–', '—', '−', '‑', ':']) else {
        return match word {
            "*" => Some(Outcome::Unknown),
            "1/2" | "½" => Some(Outcome::Draw),
            _ => None,
        };
    };
    match (scores.0.trim(), scores.1.trim()) {
        ("1", "0") => Some(Outcome::Win(Side::First)),
        ("0", "1") => Some(Outcome::Win(Side::Second)),
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => Some(Outcome::Draw),
        _ => None,
    }
}
