//! A position as a PNG.

use cozy_chess::{Board, Color, Square};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use crate::step::checked_king;

/// The drawings of the pieces: an SVG with a symbol for each letter of `pnbrqk`.
pub const PIECES: &str = include_str!("../pieces.svg");

const PIXELS: u32 = 480;
/// The side of a square, in the drawing's units.
const SIDE: usize = 100;
const SHADES: [&str; 2] = ["#7fa392", "#e9eadb"];
/// The files' letters and the ranks' digits as strokes, so that no font is needed.
const LETTERS: [&str; 8] = [
    "M9 5v9M9 9.5a4.2 4.5 0 1 0 0 .1",
    "M1 0v14M1 9.5a4.2 4.5 0 1 1 0 .1",
    "M8 6.5a4.4 4.5 0 1 0 0 6",
    "M9 0v14M9 9.5a4.2 4.5 0 1 0 0 .1",
    "M1 9.5h8a4.2 4.5 0 1 0-1 3",
    "M8 0c-3 0-4 1-4 4v10M1 5h7",
    "M9 3v9c0 5-6 5-8 3M9 7a4.2 4.2 0 1 0 0 .1",
    "M1 0v14M1 9c0-5 8-6 8 0v5",
];
const DIGITS: [&str; 8] = [
    "M2 3l4-3v14",
    "M1 3c1-4 8-4 8 1 0 3-8 6-8 10h8",
    "M1 2a3.9 3.3 0 1 1 3.5 4.6a4.1 3.7 0 1 1-3.7 5",
    "M7 14V0L0 10h10",
    "M9 0H2L1 6.5a4.6 4.2 0 1 1 0 6",
    "M7 0C3 1 1 5 1 10a4.2 4.2 0 1 0 0-.1",
    "M1 0h8L3 14",
    "M5 6.5a3.5 3.2 0 1 1 .1 0M5 6.5a4.1 3.8 0 1 0 .1 0",
];

/// Draws `board` from the `perspective` of one side, with `moved` and a check marked.
pub(crate) fn png(board: &Board, perspective: Color, moved: &[Square]) -> Vec<u8> {
    let squares: String = Square::ALL.map(|at| square(board, at, perspective, moved)).concat();
    let drawing = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{PIXELS}" height="{PIXELS}" viewBox="0 0 {0} {0}"
            stroke-linecap="round" stroke-linejoin="round">{PIECES}{squares}</svg>"#,
        8 * SIDE
    );
    let tree = Tree::from_str(&drawing, &Options::default(), &Resolvers::default());
    let mut pixels = Pixmap::new(PIXELS, PIXELS).expect("it has a size");
    resvg::render(&tree.expect("it is SVG"), Transform::identity(), &mut pixels.as_mut());
    pixels.encode_png().expect("it is written to memory")
}

fn square(board: &Board, at: Square, perspective: Color, moved: &[Square]) -> String {
    let file = at.file() as usize;
    let rank = at.rank() as usize;
    let (column, row) =
        if perspective == Color::White { (file, 7 - rank) } else { (7 - file, rank) };
    let shade = SHADES[(file + rank) % 2];
    let ink = SHADES[(file + rank + 1) % 2];
    let fill = |colour: &str| format!(r#"<rect width="{SIDE}" height="{SIDE}" fill="{colour}"/>"#);
    let label = |strokes: &str, place: &str| {
        format!(
            r#"<path d="{strokes}" transform="translate({place})" fill="none" stroke="{ink}" stroke-width="2.2"/>"#
        )
    };
    let is_checked = checked_king(board) == Some(at);
    let piece = board.piece_on(at).map(|piece| {
        let (body, details) = match board.color_on(at) {
            Some(Color::White) => ("#fffdf7", "#18201d"),
            _ => ("#2f3936", "#b9c4bf"),
        };
        format!(
            r##"<use href="#{piece}" width="{SIDE}" height="{SIDE}" fill="{body}" color="{details}" stroke="#18201d" stroke-width="3"/>"##
        )
    });
    let layers = [
        Some(fill(shade)),
        moved.contains(&at).then(|| fill("#f0c94a80")),
        is_checked.then(|| fill("#e0503fa6")),
        (row == 7).then(|| label(LETTERS[file], "85 81")),
        (column == 0).then(|| label(DIGITS[rank], "5 6")),
        piece,
    ];
    let layers: String = layers.into_iter().flatten().collect();
    format!(r#"<g transform="translate({} {})">{layers}</g>"#, column * SIDE, row * SIDE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_of_the_chosen_perspective_stand_at_the_bottom() {
        let brightness_of_the_lower_left_rook = |perspective| {
            let pixels = Pixmap::decode_png(&png(&Board::default(), perspective, &[])).unwrap();
            pixels.pixel(PIXELS / 16, PIXELS - PIXELS / 20).unwrap().red()
        };
        assert_eq!(
            [Color::White, Color::Black].map(brightness_of_the_lower_left_rook),
            [0xff, 0x2f]
        );
    }
}
