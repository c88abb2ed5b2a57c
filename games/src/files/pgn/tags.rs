//! The tags of a game that are read.

use cozy_chess::Board;

use crate::chess::read_fen;

const NAME_CHARS: usize = 64;
const NAMES: [&str; 9] = [
    "Event",
    "White",
    "Black",
    "Result",
    "FEN",
    "Variant",
    "Termination",
    "TerminationDetails",
    "Annotator",
];
/// The variants that are chess, in lower case and with only their letters and digits.
const CHESS: [&str; 11] = [
    "",
    "standard",
    "normal",
    "chess",
    "classical",
    "fromposition",
    "chess960",
    "fischerandom",
    "fischerrandom",
    "frc",
    "dfrc",
];

#[derive(Default)]
pub(super) struct Tags([Option<String>; NAMES.len()]);

impl Tags {
    pub(super) fn is_read(name: &str) -> bool {
        place_of(name).is_some()
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0[place_of(name)?].as_deref()
    }

    /// Keeps the tag if it is one that is read. It fails if that already has another value.
    pub(super) fn set(&mut self, name: &str, escaped: &str) -> Result<(), String> {
        let Some(place) = place_of(name) else { return Ok(()) };
        let value = unescape(escaped);
        match self.0[place].replace(value.clone()) {
            Some(earlier) if earlier != value => Err(format!("it has two {} tags", NAMES[place])),
            _ => Ok(()),
        }
    }

    /// Whether it has this tag with another value.
    pub(super) fn contradicts(&self, name: &str, escaped: &str) -> bool {
        self.get(name).is_some_and(|value| value != unescape(escaped))
    }

    pub(super) fn players(&self) -> [String; 2] {
        ["White", "Black"]
            .map(|tag| self.get(tag).unwrap_or_default().chars().take(NAME_CHARS).collect())
    }

    /// The position that the game starts from.
    pub(super) fn start(&self) -> Result<Board, String> {
        let variant = self.get("Variant").unwrap_or_default();
        let letters = variant.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        if !CHESS.contains(&letters.as_str()) {
            return Err(format!("it is a game of {variant:.40?}, not of chess or Chess960"));
        }
        match self.get("FEN") {
            None | Some("" | "?") => Ok(Board::default()),
            Some(fen) => {
                read_fen(fen).map_err(|error| format!("its FEN tag: {:.200}", error.to_string()))
            }
        }
    }
}

fn place_of(name: &str) -> Option<usize> {
    NAMES.iter().position(|tag| tag.eq_ignore_ascii_case(name))
}

pub(super) fn unescape(value: &str) -> String {
    let parts: Vec<_> = value.trim().split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\")
}
