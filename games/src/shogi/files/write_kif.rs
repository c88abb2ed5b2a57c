//! Writing a problem and its solution as KIF.

use std::cmp::Reverse;

use encoding_rs::SHIFT_JIS;

use super::kif::{NUMERALS, PIECES};
use crate::shogi::{Color, HAND_KINDS, Move, PieceKind, Shogi, Square};

const FILES: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
const EDGE: &str = "+---------------------------+";

/// Moves that leave a solution after so many of its plies.
pub type Variation<'m> = (usize, &'m [Move]);

/// The problem `start` with the mating `line`, in Shift_JIS as in a .kif file, or in UTF-8 as in a
/// .kifu file. Without a mate the line is empty.
pub fn write_kif(start: &Shogi, line: &[Move], variations: &[Variation], is_utf8: bool) -> Vec<u8> {
    let encoding = if is_utf8 { "UTF-8" } else { "Shift_JIS" };
    let mut lines = vec![format!("#KIF version=2.0 encoding={encoding}")];
    lines.extend(diagram(start));
    lines.push("手数----指手---------消費時間--".into());
    lines.extend(moves(start, line));

    // A variation branches off the last line above it that has its ply, so the latest comes first.
    let mut variations = variations.to_vec();
    variations.sort_by_key(|&(plies, _)| Reverse(plies));
    for (plies, rest) in variations {
        lines.push(String::new());
        lines.push(format!("変化：{}手", plies + 1));
        lines.extend(moves(start, &[&line[..plies], rest].concat()).into_iter().skip(plies));
    }
    let text = lines.join("\r\n") + "\r\n";
    if is_utf8 { text.into_bytes() } else { SHIFT_JIS.encode(&text).0.into_owned() }
}

fn diagram(shogi: &Shogi) -> Vec<String> {
    let square = |square| match shogi.piece_on(square) {
        None => " ・".to_owned(),
        Some(piece) => {
            let owner = if piece.color() == Color::White { 'v' } else { ' ' };
            format!("{owner}{}", PIECES[piece.piece_kind().array_index()])
        }
    };
    let rank = |rank: u8| {
        let squares: String =
            (1..=9).rev().filter_map(|file| Square::new(file, rank)).map(square).collect();
        format!("|{squares}|{}", numeral(rank))
    };
    let files: String = FILES.iter().rev().flat_map(|&file| [' ', file]).collect();
    let mut lines = vec![format!("後手の持駒：{}", hand(shogi, Color::White))];
    lines.extend([format!(" {files}"), EDGE.into()]);
    lines.extend((1..=9).map(rank));
    lines.extend([EDGE.into(), format!("先手の持駒：{}", hand(shogi, Color::Black))]);
    lines.extend((shogi.side_to_move() == Color::White).then(|| "後手番".into()));
    lines
}

fn hand(shogi: &Shogi, side: Color) -> String {
    let held = HAND_KINDS.into_iter().zip(shogi.hand(side)).rev().filter(|&(_, count)| count > 0);
    let write = |(kind, count): (PieceKind, u8)| {
        let count = if count > 1 { numeral(count) } else { String::new() };
        format!("{}{count}\u{3000}", PIECES[kind.array_index()])
    };
    Some(held.map(write).collect::<String>())
        .filter(|text| !text.is_empty())
        .unwrap_or("なし".into())
}

/// `number` is from 1 to 20.
fn numeral(number: u8) -> String {
    match usize::from(number) {
        small @ ..=10 => NUMERALS[small - 1].into(),
        large => format!("十{}", NUMERALS[large - 11]),
    }
}

/// A numbered line for each move, and then one for the mate.
fn moves(start: &Shogi, line: &[Move]) -> Vec<String> {
    let mut shogi = start.clone();
    let mut last_square = None;
    let mut texts = Vec::new();
    for &mv in line {
        let to = mv.to();
        let square = match last_square.replace(to) == Some(to) {
            true => "同\u{3000}".to_owned(),
            false => format!("{}{}", FILES[usize::from(to.file()) - 1], numeral(to.rank())),
        };
        texts.push(match mv {
            Move::Drop { piece, .. } => format!("{square}{}打", name(piece.piece_kind())),
            Move::Normal { from, promote, .. } => {
                let piece = shogi.piece_on(from).expect("the move is legal").piece_kind();
                let promotion = if promote { "成" } else { "" };
                format!("{square}{}{promotion}({}{})", name(piece), from.file(), from.rank())
            }
        });
        shogi = shogi.after(mv);
    }
    texts.extend((!line.is_empty()).then(|| "詰み".into()));
    texts.iter().zip(1..).map(|(text, ply)| format!("{ply:4} {text}")).collect()
}

/// In a move, a promoted lance, knight or silver is written out.
fn name(kind: PieceKind) -> String {
    match kind.unpromote() {
        Some(base @ (PieceKind::Lance | PieceKind::Knight | PieceKind::Silver)) => {
            format!("成{}", name(base))
        }
        _ => PIECES[kind.array_index()].into(),
    }
}
