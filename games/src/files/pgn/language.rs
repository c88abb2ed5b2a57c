//! The letters that other languages have for the pieces.

use std::str::FromStr;

const ENGLISH_LETTERS: [&str; 5] = ["K", "Q", "R", "B", "N"];

/// A language of piece letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Language {
    pub(super) name: &'static str,
    /// Those of the king, the queen, the rook, the bishop and the knight.
    letters: [&'static str; 5],
}

impl Language {
    pub(super) const ENGLISH: Self = Self { name: "English", letters: ENGLISH_LETTERS };
    pub(super) const ALL: [Self; 14] = [
        Self::ENGLISH,
        Self { name: "German", letters: ["K", "D", "T", "L", "S"] },
        Self { name: "Dutch", letters: ["K", "D", "T", "L", "P"] },
        Self { name: "French", letters: ["R", "D", "T", "F", "C"] },
        Self { name: "Spanish", letters: ["R", "D", "T", "A", "C"] },
        Self { name: "Italian", letters: ["R", "D", "T", "A", "C"] },
        Self { name: "Portuguese", letters: ["R", "D", "T", "B", "C"] },
        Self { name: "Romanian", letters: ["R", "D", "T", "N", "C"] },
        Self { name: "Polish", letters: ["K", "H", "W", "G", "S"] },
        Self { name: "Czech", letters: ["K", "D", "V", "S", "J"] },
        Self { name: "Hungarian", letters: ["K", "V", "B", "F", "H"] },
        Self { name: "Finnish", letters: ["K", "D", "T", "L", "R"] },
        Self { name: "Turkish", letters: ["Ş", "V", "K", "F", "A"] },
        Self { name: "Russian", letters: ["Кр", "Ф", "Л", "С", "К"] },
    ];

    /// Whether it has all the piece letters of the move `word`. In English, P is a pawn.
    pub(super) fn can_spell(self, word: &str) -> bool {
        let Parts { piece, promotion, .. } = Parts::of(word);
        let is_pawn = self == Self::ENGLISH && names_a_pawn(word);
        (is_pawn || self.english(piece).is_some()) && self.english(promotion).is_some()
    }

    /// The move `word` with English letters. Those that it lacks stay as they are.
    pub(super) fn translate(self, word: &str) -> String {
        let Parts { piece, middle, promotion } = Parts::of(word);
        let english = |letter| self.english(letter).unwrap_or(letter);
        [english(piece), middle, english(promotion)].concat()
    }

    fn english(self, letter: &str) -> Option<&'static str> {
        if letter.is_empty() {
            return Some("");
        }
        let is_same = |own: &&str| *own == letter || own.to_lowercase() == letter;
        self.letters.iter().position(is_same).map(|place| ENGLISH_LETTERS[place])
    }
}

/// Whether the move `word` starts with P, which is a pawn in English and a knight in Dutch.
pub(super) fn names_a_pawn(word: &str) -> bool {
    Parts::of(word).piece.eq_ignore_ascii_case("p")
}

/// Whether P is a piece in the game with these moves. One that has pawn moves without a letter does
/// not also give pawns a P.
pub(super) fn has_p_for_a_piece<'w>(mut words: impl Iterator<Item = &'w str> + Clone) -> bool {
    words.clone().any(names_a_pawn)
        && words.any(|word| word.starts_with(|c| matches!(c, 'a'..='h')))
}

/// A move's piece letter, its squares, and the letter that it promotes to. Either letter may be empty.
struct Parts<'w> {
    piece: &'w str,
    middle: &'w str,
    promotion: &'w str,
}

impl<'w> Parts<'w> {
    fn of(word: &'w str) -> Self {
        let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'h', b'1'..=b'8']);
        let Some(last_square) = word.as_bytes().windows(2).rposition(is_square) else {
            return Self { piece: "", middle: word, promotion: "" };
        };
        let is_letter = |c: char| c.is_alphabetic() && !matches!(c, 'a'..='h' | 'x' | 'X' | 'х');
        let piece = word.split(|c| !is_letter(c)).next().unwrap_or_default();
        let (squares, rest) = word.split_at(last_square + 2);
        let promotion = match squares.ends_with(['1', '8']) {
            true => rest.trim_matches(|c: char| !c.is_alphabetic()),
            false => "",
        };
        Self { piece, middle: &squares[piece.len()..], promotion }
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|language| language.name.eq_ignore_ascii_case(text));
        let names = || Self::ALL.map(|language| language.name.to_lowercase()).join(", ");
        found.ok_or_else(|| format!("expected one of {}", names()))
    }
}
