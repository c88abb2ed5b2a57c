//! Reading a line from the GUI.

use std::time::Duration;

use cozy_chess::Color;
use pawl_games::Game;
use pawl_games::chess::{Chess, read_move};

use crate::limits::{Clock, Limits};

/// Longer than any game, and short enough for any sum of times.
const MAX_MILLIS: u64 = 1 << 40;

pub(super) enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    Position(Result<Chess, String>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    /// Prints the tunable constants as SPSA's input.
    #[cfg(feature = "tune")]
    Spsa,
    /// There is nothing to do, or only something to say.
    Other(Option<String>),
}

#[derive(Default)]
pub(super) struct Go {
    pub(super) ponder: bool,
    pub(super) infinite: bool,
    /// All but the clock and the moves, which depend on the position.
    limits: Limits,
    left: [Option<Duration>; Color::NUM],
    increment: [Duration; Color::NUM],
    moves_to_go: Option<u32>,
    moves: Vec<String>,
}

impl Command {
    /// As UCI asks, words before the first command are passed over.
    pub(super) fn read(line: &str) -> Self {
        let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        let command =
            (0..words.len()).find_map(|at| Self::named(words[at], &words[at + 1..], line));
        let unknown = words.first().map(|word| format!("unknown command {word:.40?}"));
        command.unwrap_or(Self::Other(unknown))
    }

    fn named(name: &str, rest: &[&str], line: &str) -> Option<Self> {
        Some(match name {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "setoption" => {
                let (name, value) =
                    split_at_word(rest.strip_prefix(&["name"]).unwrap_or(rest), "value");
                // A path may have any spaces in it, so the value is taken from the line itself.
                let start = value.first().map(|word| word.as_ptr().addr() - line.as_ptr().addr());
                let value = start.map_or("", |start| line[start..].trim_end());
                Self::SetOption { name: name.join(" "), value: value.to_owned() }
            }
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(position(rest)),
            "go" => Self::Go(Go::read(rest)),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            #[cfg(feature = "tune")]
            "spsa" => Self::Spsa,
            "debug" | "register" => Self::Other(None),
            _ => return None,
        })
    }
}

fn split_at_word<'w, 's>(words: &'w [&'s str], word: &str) -> (&'w [&'s str], &'w [&'s str]) {
    match words.iter().position(|&other| other == word) {
        Some(at) => (&words[..at], &words[at + 1..]),
        None => (words, &[]),
    }
}

fn position(words: &[&str]) -> Result<Chess, String> {
    let (start, moves) = split_at_word(words, "moves");
    let fen = start.strip_prefix(&["fen"]).unwrap_or(start).join(" ");
    let mut game = Chess::from_notation(&fen).map_err(|why| why.to_string())?;
    for text in moves {
        let illegal = || format!("{text:.20?} is not a legal move in {}", game.board());
        let mv = read_move(game.board(), text).ok_or_else(illegal)?;
        game.play(mv);
    }
    Ok(game)
}

impl Go {
    fn read(words: &[&str]) -> Self {
        let mut go = Self::default();
        let first_move =
            words.iter().position(|&word| word == "searchmoves").unwrap_or(words.len());
        for (at, &word) in words.iter().enumerate() {
            // Some GUIs send a clock that has run out as a negative number, or with a fraction.
            let number = words.get(at + 1).and_then(|text| text.parse::<f64>().ok());
            let count = number.map(|n| n as u64);
            let small = number.map(|n| n as u32);
            let time = count.map(|millis| Duration::from_millis(millis.min(MAX_MILLIS)));
            match word {
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "wtime" => go.left[Color::White as usize] = time,
                "btime" => go.left[Color::Black as usize] = time,
                "winc" => go.increment[Color::White as usize] = time.unwrap_or_default(),
                "binc" => go.increment[Color::Black as usize] = time.unwrap_or_default(),
                "movestogo" => go.moves_to_go = small.filter(|&moves| moves > 0),
                "movetime" => go.limits.time = time,
                "depth" => go.limits.depth = small,
                "nodes" => go.limits.hard_nodes = count,
                "mate" => go.limits.mate = small,
                _ if at > first_move => go.moves.push(word.to_owned()),
                _ => {}
            }
        }
        go
    }

    /// Whether only `stop` can be relied on to end it.
    pub(super) fn is_endless(&self) -> bool {
        let Limits { depth, hard_nodes, time, mate, .. } = self.limits;
        let has_limit = depth.or(mate).is_some() || hard_nodes.is_some() || time.is_some();
        self.infinite || !(has_limit || self.left.iter().any(Option::is_some))
    }

    pub(super) fn limits(&self, game: &Chess, overhead: Duration) -> Limits {
        let stm = game.board().side_to_move() as usize;
        let increment = self.increment[stm];
        let moves_to_go = self.moves_to_go;
        let left = self.left[stm].or(self.left[1 - stm]).filter(|_| !self.infinite);
        // Reductions find a mate late, so the search for one gives up well beyond its length.
        let mate_depth = self.limits.mate.map(|moves| moves.saturating_mul(4).saturating_add(10));
        Limits {
            depth: self.limits.depth.or(mate_depth),
            clock: left.map(|left| Clock { left, increment, moves_to_go, overhead }),
            moves: self.moves.iter().filter_map(|text| read_move(game.board(), text)).collect(),
            ..self.limits.clone()
        }
    }
}
