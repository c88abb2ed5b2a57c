//! Reading the starting positions of CSA records.

use super::diagram::Diagram;
use crate::shogi::{Color, Piece, PieceKind, Square};

/// In the order of [`PieceKind`].
const PIECES: [&str; 14] =
    ["FU", "KY", "KE", "GI", "KI", "KA", "HI", "OU", "TO", "NY", "NK", "NG", "UM", "RY"];

pub(super) fn read(text: &str) -> Vec<Diagram> {
    let mut diagrams = Vec::new();
    let mut diagram = None::<Diagram>;
    // Comments, names and headers are free text, and may have commas in them.
    let lines = (1..).zip(text.lines().map(str::trim));
    for (number, line) in lines.filter(|(_, line)| !line.starts_with(['\'', 'N', '$'])) {
        for statement in line.split(',') {
            match statement.as_bytes() {
                // The side to move ends a position, and a slash a record.
                [sign @ (b'+' | b'-')] => {
                    let mut done = diagram.take().unwrap_or_else(|| Diagram::new(number));
                    done.set_side_to_move(side_of(*sign));
                    diagrams.push(done);
                }
                [b'/'] => diagrams.extend(diagram.take()),
                [b'P', kind, ..] if kind.is_ascii() && *kind != b'I' => {
                    let diagram = diagram.get_or_insert_with(|| Diagram::new(number));
                    let read = read_pieces(diagram, *kind, &statement[2..]);
                    diagram.check(number, read);
                }
                _ => {}
            }
        }
    }
    diagrams.extend(diagram.or_else(|| diagrams.is_empty().then(|| Diagram::new(1))));
    diagrams
}

/// `kind` is the character after the `P`: a rank's number, or a side's sign.
fn read_pieces(diagram: &mut Diagram, kind: u8, text: &str) -> Result<(), String> {
    let text: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    match kind {
        b'+' | b'-' => text.chunks(4).try_for_each(|piece| place(diagram, side_of(kind), piece)),
        _ if kind.wrapping_sub(b'1') == diagram.ranks => diagram.add_rank(read_rank(&text)?),
        _ => Err(format!("P{} is not the next rank", char::from(kind))),
    }
}

fn read_rank(mut text: &[u8]) -> Result<Vec<Option<Piece>>, String> {
    let mut squares = Vec::new();
    loop {
        text = match text {
            [] => return Ok(squares),
            [b'*', rest @ ..] => {
                squares.push(None);
                rest
            }
            [sign @ (b'+' | b'-'), first, second, rest @ ..] => {
                squares.push(Some(Piece::new(kind_of(&[*first, *second])?, side_of(*sign))));
                rest
            }
            _ => return Err("a square is * or a piece with its sign, such as +FU".into()),
        }
    }
}

/// `text` is a square and a piece, such as `55FU`. The square 00 is the hand.
fn place(diagram: &mut Diagram, side: Color, text: &[u8]) -> Result<(), String> {
    match text {
        b"00AL" => diagram.holder_of_rest = Some(side),
        [b'0', b'0', name @ ..] => diagram.add_to_hand(side, kind_of(name)?)?,
        [file, rank, name @ ..]
            if let Some(square) = Square::new(file.wrapping_sub(b'0'), rank.wrapping_sub(b'0')) =>
        {
            diagram.put(square, Piece::new(kind_of(name)?, side));
        }
        _ => return Err(format!("\"{}\" is not a square and a piece", text.escape_ascii())),
    }
    Ok(())
}

fn kind_of(name: &[u8]) -> Result<PieceKind, String> {
    let index = PIECES.iter().position(|piece| piece.as_bytes() == name);
    let unknown = || format!("\"{}\" is no piece", name.escape_ascii());
    index.map(|index| PieceKind::all()[index]).ok_or_else(unknown)
}

fn side_of(sign: u8) -> Color {
    if sign == b'+' { Color::Black } else { Color::White }
}
