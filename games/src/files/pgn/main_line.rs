//! The moves of a game. They are played in English as they come, and again at the game's end if their
//! letters turn out to be of another language.

use cozy_chess::{Board, Color, Move};

use super::language::{Language, has_p_for_a_piece, names_a_pawn};
use crate::chess::read_san;
use crate::files::skipped::{MAX_PLIES, Skipped};

/// This is longer than any move with its marks.
const KEPT_CHARS: usize = 24;

pub(super) struct MainLine {
    pub(super) start: Board,
    /// Each move as it is written, and the number of its line.
    words: Vec<(String, u64)>,
    as_written: Reading,
}

/// The moves that some words give, up to the first that is not legal.
struct Reading {
    board: Board,
    moves: Vec<Move>,
    fault: Option<Skipped>,
}

impl MainLine {
    pub(super) fn new(start: Board) -> Self {
        Self { as_written: Reading::new(&start), start, words: Vec::new() }
    }

    /// How many words it has, legal or not.
    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// How many of them are legal in English.
    pub(super) fn legal_plies(&self) -> usize {
        self.as_written.moves.len()
    }

    pub(super) fn push(&mut self, word: &str, line: u64) -> Result<(), String> {
        if self.words.len() == MAX_PLIES {
            return Err(format!("it has over {MAX_PLIES} plies"));
        }
        self.as_written.play(word, word, line);
        self.words.push((word.chars().take(KEPT_CHARS).collect(), line));
        Ok(())
    }

    /// Takes the last word back if it is `result`, such as the `0-0` of a double forfeit.
    pub(super) fn drop_last_if(&mut self, result: &str) {
        if self.words.pop_if(|(word, _)| word == result).is_some() {
            self.as_written = self.read_in(Language::ENGLISH);
        }
    }

    /// The first word that is no legal move in English.
    pub(super) fn fault(&self) -> Option<&Skipped> {
        self.as_written.fault.as_ref()
    }

    /// The moves, and their language: the `given` one, or the only one in which they are all legal.
    pub(super) fn finish(self, given: Option<Language>) -> Result<(Vec<Move>, Language), Skipped> {
        if let Some(language) = given {
            return Ok((self.read_in(language).finish()?, language));
        }
        let words = || self.words.iter().map(|(word, _)| word.as_str());
        let has_p = words().any(names_a_pawn);
        let can_spell = |language: &Language| words().all(|word| language.can_spell(word));
        if !has_p && self.fault().is_none() && can_spell(&Language::ENGLISH) {
            return Ok((self.as_written.moves, Language::ENGLISH));
        }
        let is_p_a_piece = has_p_for_a_piece(words());
        let languages = Language::ALL.into_iter().filter(can_spell);
        let languages =
            languages.filter(|&language| !(is_p_a_piece && language == Language::ENGLISH));
        let (legal, illegal): (Vec<_>, Vec<_>) = languages
            .map(|language| (language, self.read_in(language)))
            .partition(|(_, reading)| reading.fault.is_none());
        if let Some((language, reading)) = legal.first() {
            return match legal.iter().find(|(_, other)| other.moves != reading.moves) {
                None => Ok((reading.moves.clone(), *language)),
                Some((other, _)) => Err(self.ambiguous(*language, *other)),
            };
        }
        // What is left is English with odd letters, such as capitals for files, or has a wrong move.
        let as_written = (!is_p_a_piece || illegal.is_empty()).then_some(self.as_written);
        let readings = illegal.into_iter().map(|(_, reading)| reading).chain(as_written);
        let longest = readings.max_by_key(|reading| reading.moves.len()).expect("there is one");
        Ok((longest.finish()?, Language::ENGLISH))
    }

    fn read_in(&self, language: Language) -> Reading {
        let mut reading = Reading::new(&self.start);
        for (word, line) in &self.words {
            reading.play(&language.translate(word), word, *line);
        }
        reading
    }

    fn ambiguous(&self, first: Language, second: Language) -> Skipped {
        let reason = format!(
            "its moves are legal in {} and in {}, and differ; say which with --language",
            first.name, second.name
        );
        Skipped { line: self.words.first().map_or(0, |&(_, line)| line), reason }
    }
}

impl Reading {
    fn new(start: &Board) -> Self {
        Self { board: start.clone(), moves: Vec::new(), fault: None }
    }

    fn play(&mut self, english: &str, written: &str, line: u64) {
        if self.fault.is_some() {
            return;
        }
        match read_san(&self.board, english) {
            Ok(mv) => {
                self.board.play_unchecked(mv);
                self.moves.push(mv);
            }
            Err(error) => {
                let number = self.board.fullmove_number();
                let dots = if self.board.side_to_move() == Color::White { "." } else { "..." };
                let word = written.escape_debug().to_string();
                let reason = format!("{number}{dots} {word:.20} {error}");
                self.fault = Some(Skipped { line, reason });
            }
        }
    }

    fn finish(self) -> Result<Vec<Move>, Skipped> {
        self.fault.map_or(Ok(self.moves), Err)
    }
}
