//! Stockfish's `.plain`: for each position the lines `fen`, `move`, `score`, `ply` and `result`, and
//! then `e`. The score and the result are for the side to move.

use super::chain::{Numbered, TrainingEntry};
use super::lines::Lines;
use super::skipped::Skipped;
use crate::chess::{
    en_passant_square, legal_en_passant_square, read_fen, read_move, with_counters, write_fen,
    write_move,
};

const KEYS: [&str; 5] = ["fen", "move", "score", "ply", "result"];

/// Whether a line with a FEN is followed by one with another key.
pub(super) fn begins(text: &str) -> bool {
    let keys = text.lines().filter_map(|line| line.split_whitespace().next());
    keys.clone().zip(keys.skip(1)).any(|(key, next)| key == "fen" && KEYS[1..].contains(&next))
}

/// The lines of one entry.
#[derive(Default)]
struct Fields {
    first_line: Option<u64>,
    values: [Option<String>; KEYS.len()],
    fault: Option<String>,
}

pub(super) fn entries(mut lines: Lines<'_>) -> impl Iterator<Item = Numbered> + Send {
    let mut fields = Fields::default();
    std::iter::from_fn(move || {
        loop {
            let text = match lines.next() {
                Some(Ok(text)) => text,
                Some(Err(skipped)) => return Some(Err(skipped)),
                None => return std::mem::take(&mut fields).finish(),
            };
            let (key, value) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
            // An entry that has lost its `e` ends where the next begins.
            let has_ended = key == "e" || key == "fen" && fields.values[0].is_some();
            let ended = has_ended.then(|| std::mem::take(&mut fields).finish()).flatten();
            if !matches!(key, "e" | "") && !key.starts_with('#') {
                fields.add(key, value.trim(), lines.number);
            }
            if ended.is_some() {
                return ended;
            }
        }
    })
}

impl Fields {
    fn add(&mut self, key: &str, value: &str, line: u64) {
        self.first_line.get_or_insert(line);
        match KEYS.iter().position(|&known| known == key) {
            Some(place) if self.values[place].is_none() => self.values[place] = Some(value.into()),
            Some(_) => self.fault = Some(format!("it has two lines of {key}")),
            None => self.fault = Some(format!("{key:.20?} is not one of {}", KEYS.join(", "))),
        }
    }

    fn finish(self) -> Option<Numbered> {
        let line = self.first_line?;
        Some(self.read().map(|entry| (line, entry)).map_err(|reason| Skipped { line, reason }))
    }

    fn read(self) -> Result<TrainingEntry, String> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let [fen, mv, score, ply, result] = self.values;
        let needed = |value: Option<String>, key| value.ok_or(format!("it has no {key}"));
        let mut board = read_fen(&needed(fen, "fen")?)
            .map_err(|error| format!("{:.200}", error.to_string()))?;
        if let Some(ply) = ply {
            let ply: u16 =
                ply.parse().map_err(|_| format!("the ply {ply:.20?} is not a number"))?;
            board = with_counters(&board, board.halfmove_clock(), ply / 2 + 1);
        }
        let mv = needed(mv, "move")?;
        let score = needed(score, "score")?;
        let result = needed(result, "result")?;
        Ok(TrainingEntry {
            mv: read_move(&board, &mv).ok_or(format!("the move {mv:.20?} is illegal"))?,
            score: score
                .parse()
                .map_err(|_| format!("the score {score:.20?} is not a whole number of 16 bits"))?,
            result: match result.parse() {
                Ok(result @ -1..=1) => result,
                _ => return Err(format!("the result {result:.20?} is not 1, 0 or -1")),
            },
            board,
        })
    }
}

/// The six lines of `entry`.
pub fn write_plain(entry: &TrainingEntry) -> String {
    let TrainingEntry { board, mv, score, result } = entry;
    // Stockfish gives an en passant square only where a pawn may capture on it.
    let fen = match (en_passant_square(board), legal_en_passant_square(board)) {
        (Some(square), None) => write_fen(board).replace(&format!(" {square} "), " - "),
        _ => write_fen(board),
    };
    let mv = write_move(board, *mv, false);
    let ply = entry.ply();
    format!("fen {fen}\nmove {mv}\nscore {score}\nply {ply}\nresult {result}\ne\n")
}
