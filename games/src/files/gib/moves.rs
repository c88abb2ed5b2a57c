//! The plies of a record, such as `79졸78`, `46초상14사장군` or `i3卒h3`.

use crate::Game;
use crate::janggi::{Janggi, Move, Role, Square};

pub(super) const PASS: &str = "한수쉼";
/// In the order of [`Role`]: Cho's in Hangul, Han's in Chinese characters, and other forms. Moves use
/// any of them for either side.
pub(super) const NAMES: [&str; 7] =
    ["차車\u{f902}", "포包", "마馬", "상象", "졸兵병卒", "사士", "장將궁宮"];

pub(super) fn role_named(letter: char) -> Option<Role> {
    Role::ALL.into_iter().find(|&role| NAMES[role as usize].contains(letter))
}

/// The plies in `text`, without their numbers and times.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ".{}\u{1a}".contains(c));
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    words.filter(move |word| !is_number(word) && !word.starts_with('<'))
}

pub(super) fn read(game: &Janggi, word: &str, is_old: bool) -> Result<Move, &'static str> {
    let board = game.board();
    let stm = game.side_to_move();
    let mv = if word.starts_with(PASS) {
        Move { from: board.king(stm), to: board.king(stm) }
    } else {
        let (mv, role) = parse(word, is_old).ok_or("is not a move")?;
        let piece = board.piece_on(mv.from).filter(|piece| piece.role == role);
        piece.ok_or("names a piece that is not there").map(|_| mv)?
    };
    game.decode_recorded(Janggi::encode(mv)).ok_or("is illegal")
}

fn parse(word: &str, is_old: bool) -> Option<(Move, Role)> {
    let (from, rest) = word.split_at(word.find(|c: char| !c.is_ascii())?);
    let (name, rest) = rest.split_at(rest.find(|c: char| c.is_ascii())?);
    let to = rest.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    let mv = Move { from: square(from, is_old)?, to: square(to, is_old)? };
    Some((mv, role_named(name.chars().last()?)?))
}

fn square(text: &str, is_old: bool) -> Option<Square> {
    match *text.as_bytes() {
        [file @ b'a'..=b'i', rank @ b'0'..=b'9'] => {
            Square::new((file - b'a').into(), (rank - b'0').into())
        }
        // From 1 to 90, file by file.
        _ if is_old => {
            let number = text.parse::<usize>().ok()?.checked_sub(1)?;
            Square::new(number / Square::RANKS, number % Square::RANKS)
        }
        // The rows count from Han's side, and the tenth is 0.
        [row @ b'0'..=b'9', column @ b'1'..=b'9'] => {
            Square::new((column - b'1').into(), usize::from(b'9' + 1 - row) % Square::RANKS)
        }
        _ => None,
    }
}

pub(super) fn write(game: &Janggi, mv: Move) -> String {
    let point = |at: Square| format!("{}{}", (Square::RANKS - at.rank()) % 10, at.file() + 1);
    let name = |at| {
        let piece = game.board().piece_on(at);
        piece.and_then(|piece| NAMES[piece.role as usize].chars().nth(piece.side as usize))
    };
    let [moved, taken] = [mv.from, mv.to].map(|at| String::from_iter(name(at)));
    if mv.is_pass() { PASS.into() } else { [point(mv.from), moved, point(mv.to), taken].concat() }
}
