//! Reading the diagrams of KIF and KI2.

use super::diagram::Diagram;
use crate::shogi::{Color, Piece, PieceKind};

/// The pieces on a board, in the order of [`PieceKind`].
pub(super) const PIECES: [char; 14] =
    ['歩', '香', '桂', '銀', '金', '角', '飛', '玉', 'と', '杏', '圭', '全', '馬', '龍'];
pub(super) const NUMERALS: [char; 10] =
    ['一', '二', '三', '四', '五', '六', '七', '八', '九', '十'];

/// What a line of a diagram gives.
enum Part<'t> {
    Hand(Color, &'t str),
    Rank(&'t str),
    SideToMove(Color),
}

pub(super) fn read(text: &str) -> Vec<Diagram> {
    let mut diagrams = Vec::new();
    let mut diagram = None::<Diagram>;
    let mut has_gotes_hand = false;
    for (number, line) in (1..).zip(text.lines()) {
        let Some(part) = part_of(line.trim()) else { continue };
        // Gote's hand stands above the board, and Sente's below it.
        let begins_another = match part {
            Part::Hand(Color::White, _) => has_gotes_hand,
            Part::Rank(_) => true,
            _ => false,
        };
        if let Some(done) = diagram.take_if(|diagram| begins_another && diagram.ranks >= 9) {
            diagrams.push(completed(done, std::mem::take(&mut has_gotes_hand)));
        }
        let diagram = diagram.get_or_insert_with(|| Diagram::new(number));
        let read = match part {
            Part::Hand(side, text) => {
                has_gotes_hand |= side == Color::White;
                read_hand(diagram, side, text)
            }
            Part::Rank(text) => {
                let squares = read_rank(text);
                let added = diagram.add_rank(squares.clone().unwrap_or_default());
                squares.and(added)
            }
            Part::SideToMove(side) => {
                diagram.set_side_to_move(side);
                Ok(())
            }
        };
        diagram.check(number, read);
    }
    diagrams.push(completed(diagram.unwrap_or_else(|| Diagram::new(1)), has_gotes_hand));
    diagrams
}

/// Books leave out the defender's hand, since by custom it has all the other pieces.
fn completed(mut diagram: Diagram, has_gotes_hand: bool) -> Diagram {
    if !has_gotes_hand && !diagram.has_king(Color::Black) {
        diagram.holder_of_rest = Some(Color::White);
    }
    diagram
}

fn part_of(line: &str) -> Option<Part<'_>> {
    if let Some(rank) = line.strip_prefix('|') {
        return Some(Part::Rank(rank.split('|').next()?));
    }
    let names = [
        ("先手", Color::Black),
        ("下手", Color::Black),
        ("後手", Color::White),
        ("上手", Color::White),
    ];
    let (rest, side) =
        names.into_iter().find_map(|(name, side)| Some((line.strip_prefix(name)?, side)))?;
    match rest.split_once(['：', ':']) {
        Some(("の持駒" | "の持ち駒", hand)) => Some(Part::Hand(side, hand.trim())),
        _ => (rest == "番").then_some(Part::SideToMove(side)),
    }
}

fn read_rank(text: &str) -> Result<Vec<Option<Piece>>, String> {
    let mut squares = Vec::new();
    let mut owner = Color::Black;
    for symbol in text.chars().filter(|symbol| !symbol.is_whitespace()) {
        match symbol {
            'v' | 'V' => owner = Color::White,
            '^' => {}
            '・' => squares.push(None),
            _ => {
                let owner = std::mem::replace(&mut owner, Color::Black);
                squares.push(Some(Piece::new(kind_of(symbol)?, owner)));
            }
        }
    }
    Ok(squares)
}

fn read_hand(diagram: &mut Diagram, side: Color, text: &str) -> Result<(), String> {
    if text.starts_with("残り") {
        diagram.holder_of_rest = Some(side);
        return Ok(());
    }
    let mut symbols =
        text.trim_start_matches("なし").chars().filter(|symbol| !symbol.is_whitespace()).peekable();
    let numeral = |symbol: &char| NUMERALS.iter().position(|numeral| numeral == symbol);
    while let Some(symbol) = symbols.next() {
        let kind = kind_of(symbol)?;
        // 十八 is ten and eight.
        let mut count = 0;
        while let Some(index) = symbols.peek().and_then(numeral) {
            count += index + 1;
            symbols.next();
        }
        (0..count.max(1)).try_for_each(|_| diagram.add_to_hand(side, kind))?;
    }
    Ok(())
}

fn kind_of(symbol: char) -> Result<PieceKind, String> {
    let usual = match symbol {
        '王' => '玉',
        '竜' => '龍',
        _ => symbol,
    };
    let index = PIECES.iter().position(|&piece| piece == usual);
    index.map(|index| PieceKind::all()[index]).ok_or_else(|| format!("{symbol:?} is no piece"))
}
