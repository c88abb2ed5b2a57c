//! Janggi's .gib files: headers such as `[초차림 "마상상마"]`, and then numbered plies. Here they are
//! told apart into records; `headers` and `moves` read the parts of one.

mod headers;
mod moves;
mod write;

use self::headers::Headers;
pub use self::write::write_gib;
use super::lines::Lines;
use super::skipped::{Found, MAX_PLIES, Skipped};
use crate::janggi::Janggi;
use crate::text::{self, CodePage};
use crate::{Entry, Game, Opening, Ply, Record};

/// Whether a file with this start is a .gib file.
pub(super) fn begins(head: &[u8]) -> bool {
    let mut lines = head
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .map(|line| text::decode_line(line, CodePage::Cp949));
    let is_known = |line: &str| headers::is_known(line.trim_start_matches('\u{feff}').trim());
    lines.any(|line| is_known(&line)) || text::decode(head).lines().any(is_known)
}

pub(super) struct Records<'r> {
    lines: Lines<'r>,
    draft: Option<Draft>,
    in_comment: bool,
    after_blank_line: bool,
}

#[derive(Default)]
struct Draft {
    first_line: u64,
    headers: Headers,
    /// The game, which exists from its first move on.
    play: Option<Play>,
    fault: Option<Skipped>,
}

struct Play {
    start: String,
    game: Janggi,
    plies: Vec<Ply>,
}

impl<'r> Records<'r> {
    pub(super) fn new(mut lines: Lines<'r>) -> Self {
        lines.code_page = CodePage::Cp949;
        Self { lines, draft: None, in_comment: false, after_blank_line: true }
    }

    /// Gives the record that this line shows to have ended.
    fn read_line(&mut self, text: &str) -> Option<Found> {
        let after_blank_line = std::mem::replace(&mut self.after_blank_line, text.is_empty());
        // A comment that is never closed must not swallow the next record.
        self.in_comment &= !(after_blank_line && headers::is_known(text));
        let line = self.lines.number;
        if let Some((key, value)) = headers::split(text).filter(|_| !self.in_comment) {
            let ended = self.draft.take_if(|draft| !draft.has_room_for(key));
            let draft = self.draft.get_or_insert(Draft { first_line: line, ..Draft::default() });
            draft.headers.add(key, value);
            return ended.map(Draft::finish);
        }
        let draft = self.draft.as_mut()?;
        for part in text.split_inclusive(['{', '}']) {
            if !self.in_comment {
                moves::words(part).for_each(|word| draft.take(word, line));
            }
            self.in_comment = part.ends_with('{') || self.in_comment && !part.ends_with('}');
        }
        None
    }
}

impl Iterator for Records<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        while let Some(line) = self.lines.next() {
            match (line, &mut self.draft) {
                (Ok(text), _) => {
                    if let Some(found) = self.read_line(&text) {
                        return Some(found);
                    }
                }
                (Err(skipped), Some(draft)) if draft.fault.is_none() => draft.fault = Some(skipped),
                (Err(skipped), _) => return Some(Err(skipped)),
            }
        }
        self.draft.take().map(Draft::finish)
    }
}

impl Draft {
    fn has_room_for(&self, key: &str) -> bool {
        self.play.is_none() && self.fault.is_none() && !self.headers.has(key)
    }

    fn take(&mut self, word: &str, line: u64) {
        if self.fault.is_none() {
            self.fault = self.play_word(word).err().map(|reason| Skipped { line, reason });
        }
    }

    fn play_word(&mut self, word: &str) -> Result<(), String> {
        let is_old = self.headers.has_old_coordinates();
        let Play { game, plies, .. } = match &mut self.play {
            Some(play) => play,
            none => none.insert(Play::of(&self.headers)?),
        };
        if plies.len() == MAX_PLIES {
            return Err(format!("the game has over {MAX_PLIES} plies"));
        }
        let mv = moves::read(game, word, is_old)
            .map_err(|why| format!("ply {}, {word:.30?}, {why}", plies.len() + 1))?;
        plies.push(Ply { mv: Janggi::encode(mv), mover_score: None, quiet: game.is_quiet(mv) });
        game.play(mv);
        Ok(())
    }

    fn finish(self) -> Found {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let play = self.play.map_or_else(|| Play::of(&self.headers), Ok);
        let Play { start, game, plies } =
            play.map_err(|reason| Skipped { line: self.first_line, reason })?;
        let declared = self.headers.conclusion();
        let by_rules = game.conclusion().filter(|rules| rules.outcome == declared.outcome);
        Ok(Entry::Game(Record {
            players: self.headers.players(),
            opening: Opening { start, moves: Vec::new() },
            plies,
            policies: Vec::new(),
            conclusion: by_rules.unwrap_or(declared),
        }))
    }
}

impl Play {
    fn of(headers: &Headers) -> Result<Self, String> {
        headers.start().map(|game| Self { start: game.fen(), game, plies: Vec::new() })
    }
}
