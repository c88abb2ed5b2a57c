//! Reading a line from the GUI.

use std::time::Duration;

use pawl_games::Side;

use super::variant::Go;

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
    Position {
        start: String,
        moves: Vec<String>,
    },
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
            "position" => position(rest),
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

fn position(words: &[&str]) -> Command {
    let (start, moves) = split_at_word(words, "moves");
    Command::Position {
        start: start.strip_prefix(&["fen"]).unwrap_or(start).join(" "),
        moves: moves.iter().map(|&mv| mv.to_owned()).collect(),
    }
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
                "wtime" => go.left[Side::First as usize] = time,
                "btime" => go.left[Side::Second as usize] = time,
                "winc" => go.increment[Side::First as usize] = time.unwrap_or_default(),
                "binc" => go.increment[Side::Second as usize] = time.unwrap_or_default(),
                "movestogo" => go.moves_to_go = small.filter(|&moves| moves > 0),
                "movetime" => go.time = time,
                "depth" => go.depth = small,
                "nodes" => go.nodes = count,
                "mate" => go.mate = small,
                _ if at > first_move => go.moves.push(word.to_owned()),
                _ => {}
            }
        }
        go
    }
}
