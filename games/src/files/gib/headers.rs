//! What the headers of a record say: the players, the start and the result.

use super::moves::role_named;
use crate::janggi::{Janggi, Piece, SetUp, Square, build_board};
use crate::{Ending, Game, GameResult, Outcome, Side};

pub(super) const EVENT: &str = "대회명";
pub(super) const PLAYERS: [&str; 2] = ["초대국자", "한대국자"];
pub(super) const SET_UPS: [&str; 2] = ["초차림", "한차림"];
const OTHER_SET_UPS: [&str; 2] = ["초포진", "한포진"];
pub(super) const BOARD: &str = "판";
pub(super) const RESULT: &str = "대국결과";
const NOTATION: &str = "기보형식";
/// Each side, in Hangul and in Chinese characters.
pub(super) const SIDES: [[char; 2]; 2] = [['초', '楚'], ['한', '漢']];
pub(super) const DRAW: &str = "무승부";
const MAX_VALUE_CHARS: usize = 300;

/// The headers of a record whose keys are known.
#[derive(Default)]
pub(super) struct Headers(Vec<(&'static str, String)>);

/// The key and the value, if `line` is a header.
pub(super) fn split(line: &str) -> Option<(&str, &str)> {
    let inner = line.strip_prefix('[')?.trim_end_matches(']');
    let (key, value) = inner.split_at(inner.find(['"', ' ', '\t'])?);
    Some((key, value.trim().trim_matches('"').trim()))
}

pub(super) fn is_known(line: &str) -> bool {
    split(line).is_some_and(|(key, _)| known(key).is_some())
}

fn known(key: &str) -> Option<&'static str> {
    let pairs = [PLAYERS, SET_UPS, OTHER_SET_UPS].into_iter().flatten();
    pairs.chain([EVENT, BOARD, RESULT, NOTATION]).find(|&each| each == key)
}

impl Headers {
    pub(super) fn add(&mut self, key: &str, value: &str) {
        self.0.extend(known(key).map(|key| (key, value.chars().take(MAX_VALUE_CHARS).collect())));
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(super) fn has_old_coordinates(&self) -> bool {
        self.get(NOTATION) == Some("구좌표")
    }

    pub(super) fn players(&self) -> [String; 2] {
        PLAYERS.map(|key| self.get(key).unwrap_or_default().to_owned())
    }

    pub(super) fn start(&self) -> Result<Janggi, String> {
        if let Some(board) = self.get(BOARD).filter(|board| !board.is_empty()) {
            return read_board(board).map_err(|why| format!("its {BOARD} is unreadable: {why}"));
        }
        let set_up = |side: usize| {
            let name = self.get(SET_UPS[side]).or(self.get(OTHER_SET_UPS[side]));
            let name = name.ok_or(format!("it has no {} and no {BOARD}", SET_UPS[side]))?;
            let named = SetUp::ALL.into_iter().find(|set_up| set_up.name() == name);
            named.ok_or(format!("{name:.30?} is not a set-up"))
        };
        Janggi::from_notation(&SetUp::start(set_up(0)?, set_up(1)?)).map_err(|why| why.to_string())
    }

    /// The wordings are many, and some are mistyped. Each begins with a side, which won unless it says 패.
    pub(super) fn conclusion(&self) -> GameResult {
        let text = self.get(RESULT).unwrap_or_default();
        let outcome = match side_named(text) {
            _ if text.contains(DRAW) => Outcome::Draw,
            Some(side) => Outcome::Win(if text.contains('패') { !side } else { side }),
            None => Outcome::Unknown,
        };
        let ending = match outcome {
            Outcome::Unknown => Ending::Unfinished,
            Outcome::Win(_) if text.contains("시간") => Ending::OutOfTime,
            Outcome::Win(_) if text.contains("끊김") || text.contains("실격") => {
                Ending::Abandonment
            }
            _ => Ending::Declared,
        };
        GameResult { outcome, ending }
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(each, _)| *each == key).map(|(_, value)| value.as_str())
    }
}

fn side_named(text: &str) -> Option<Side> {
    [Side::First, Side::Second].into_iter().find(|&side| text.starts_with(SIDES[side as usize]))
}

/// Like a FEN, but from Cho's back rank on, with Hangul for Cho, and without a rank's last empty points.
fn read_board(text: &str) -> Result<Janggi, String> {
    let mut words = text.split_whitespace();
    let mut pieces = Vec::new();
    for (rank, text) in words.next().unwrap_or_default().split('/').enumerate() {
        let mut file = 0;
        for letter in text.chars() {
            if !letter.is_ascii_digit() {
                let role = role_named(letter).ok_or(format!("{letter:?} is not a piece"))?;
                let side =
                    if ('가'..='힣').contains(&letter) { Side::First } else { Side::Second };
                let square = Square::new(file, rank).ok_or("a piece is off the board")?;
                pieces.push((square, Piece { side, role }));
            }
            file += letter.to_digit(10).unwrap_or(1) as usize;
        }
    }
    let stm = words.next().and_then(side_named).unwrap_or(Side::First);
    build_board(&pieces, stm).map(|board| Janggi::new(board, 0, 1)).map_err(|why| why.to_string())
}
