//! A FEN reader for positions as people really write them.
//!
//! Only the placement and the side to move are required. Counters may be missing or out of range,
//! EPD operations or `moves` may follow, and castling may be written as `KQkq` or by file, in Chess960 too.
//! A castling right or en passant square that the board contradicts is dropped.

use cozy_chess::{
    Board, BoardBuilder, BoardBuilderError, Color, File, Piece, Rank, Square, get_king_moves,
};

use super::{SanError, read_san};

const MAX_BYTES: usize = 4096;

/// Why a text is not a chess position.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum FenError {
    #[error("the FEN is empty")]
    Empty,
    #[error("the FEN is longer than {MAX_BYTES} bytes")]
    TooLong,
    #[error("a FEN has 8 ranks separated by '/', and {0:?} has not")]
    RankCount(String),
    #[error("the rank {0:?} does not have 8 squares")]
    RankLength(String),
    #[error("{0:?} is not a piece; use PNBRQK for White and pnbrqk for Black")]
    Piece(char),
    #[error("the side to move is missing; add w or b after the ranks")]
    NoSideToMove,
    #[error("the side to move is w or b, not {0:?}")]
    SideToMove(String),
    #[error("{0:?} are not castling rights; use letters from KQkq, the rooks' files, or -")]
    Castling(String),
    #[error("{0:?} is not an en passant square; use one such as e3, or -")]
    EnPassant(String),
    #[error("the position is impossible: {0}")]
    Impossible(&'static str),
    #[error("after its `moves`, {0:.20?} {1}")]
    Move(String, SanError),
}

/// Reads a position in FEN or EPD. If `moves` follow it, as in UCI, it is the position after them.
///
/// ```
/// let board = pawl_games::chess::read_fen(" 4k3/8/8/8/8/8/8/4K2R w KQkq - ").unwrap();
/// assert_eq!(board.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// ```
pub fn read_fen(text: &str) -> Result<Board, FenError> {
    if text.len() > MAX_BYTES {
        return Err(FenError::TooLong);
    }
    let mut fields = text
        .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '"' | '\''))
        .split(|c: char| c.is_whitespace() || matches!(c, '_' | ';'))
        .filter(|field| !field.is_empty())
        .peekable();

    let placement = fields.next().ok_or(FenError::Empty)?;
    if placement == "startpos" && fields.peek().is_none_or(|&next| next == "moves") {
        return play_moves(Board::default(), text);
    }
    let mut setup = read_placement(placement)?;
    setup.side_to_move = read_side(fields.next().ok_or(FenError::NoSideToMove)?)?;

    let is_counter = |field: &&str| field.bytes().all(|byte| byte.is_ascii_digit());
    let is_field = |field: &&str| !is_counter(field) && *field != "moves";
    if let Some(castling) = fields.next_if(is_field) {
        read_castling(castling, &mut setup)?;
    }
    setup.en_passant = fields.next_if(is_field).map_or(Ok(None), read_square)?;
    let counters = [fields.next_if(is_counter), fields.next_if(is_counter)];
    let operand = |opcode| fields.clone().skip_while(|&field| field != opcode).nth(1);
    let counter = |place: usize, opcode| {
        let field = counters[place].or_else(|| operand(opcode).filter(is_counter));
        field.map(|field| field.parse().unwrap_or(u16::MAX))
    };
    setup.halfmove_clock = counter(0, "hmvc").unwrap_or(0).min(100) as u8;
    setup.fullmove_number = counter(1, "fmvn").unwrap_or(1).max(1);

    let board = build_board(&setup)?;
    if fields.next() == Some("moves") { play_moves(board, text) } else { Ok(board) }
}

/// Plays what stands in `text` from the word `moves` up to any semicolon.
fn play_moves(mut board: Board, text: &str) -> Result<Board, FenError> {
    let moves = text.split_once("moves").and_then(|(_, moves)| moves.split([';', '"']).next());
    for word in moves.unwrap_or_default().split_whitespace() {
        let unnumbered = word.rsplit('.').next().unwrap_or(word);
        if !unnumbered.is_empty() {
            let mv =
                read_san(&board, unnumbered).map_err(|why| FenError::Move(word.into(), why))?;
            board.play_unchecked(mv);
        }
    }
    Ok(board)
}

/// The board, without an en passant square that it contradicts. cozy-chess lets kings touch.
pub(crate) fn build_board(setup: &BoardBuilder) -> Result<Board, FenError> {
    let built =
        setup.build().or_else(|_| BoardBuilder { en_passant: None, ..setup.clone() }.build());
    match built {
        Ok(board) if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) => {
            Err(FenError::Impossible("the kings stand next to each other"))
        }
        Ok(board) if board.checkers().len() <= 2 => Ok(board),
        Ok(_) => Err(FenError::Impossible("three pieces give check at once")),
        Err(BoardBuilderError::InvalidCastlingRights) => {
            Err(FenError::Impossible("a castling right has no king or rook at home"))
        }
        Err(_) => check_pieces(setup)
            .and(Err(FenError::Impossible("the side that is not to move is in check"))),
    }
}

fn is_dash(field: &str) -> bool {
    field.chars().all(|c| matches!(c, '-' | '\u{2013}' | '\u{2014}' | '\u{2212}'))
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn read_placement(placement: &str) -> Result<BoardBuilder, FenError> {
    let rows: Vec<&str> = placement.trim_end_matches('/').split('/').collect();
    if rows.len() != Rank::NUM {
        return Err(FenError::RankCount(placement.to_owned()));
    }
    let mut setup = BoardBuilder::empty();
    for (row, &rank) in rows.iter().zip(Rank::ALL.iter().rev()) {
        let wrong_length = || FenError::RankLength((*row).to_owned());
        let mut filled = 0;
        for letter in row.chars() {
            if let Some(gap) = letter.to_digit(10) {
                filled += gap as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase());
            let piece = piece.map_err(|_| FenError::Piece(letter))?;
            let file = File::try_index(filled).ok_or_else(wrong_length)?;
            *setup.square_mut(Square::new(file, rank)) = Some((piece, color_of(letter)));
            filled += 1;
        }
        if filled != File::NUM {
            return Err(wrong_length());
        }
    }
    Ok(setup)
}

fn read_side(field: &str) -> Result<Color, FenError> {
    match field.to_ascii_lowercase().as_str() {
        "w" | "white" => Ok(Color::White),
        "b" | "black" => Ok(Color::Black),
        _ => Err(FenError::SideToMove(field.to_owned())),
    }
}

fn read_square(field: &str) -> Result<Option<Square>, FenError> {
    if is_dash(field) {
        return Ok(None);
    }
    let square = field.to_ascii_lowercase().parse();
    square.map(Some).map_err(|_| FenError::EnPassant(field.to_owned()))
}

fn squares_of(setup: &BoardBuilder, piece: Piece, color: Color) -> Vec<Square> {
    Square::ALL.into_iter().filter(|&square| setup.square(square) == Some((piece, color))).collect()
}

/// cozy-chess gives one error for all of these.
fn check_pieces(setup: &BoardBuilder) -> Result<(), FenError> {
    for color in Color::ALL {
        let pawns = squares_of(setup, Piece::Pawn, color);
        let pieces = setup.board.iter().flatten().filter(|(_, owner)| *owner == color).count();
        if squares_of(setup, Piece::King, color).len() != 1 {
            return Err(FenError::Impossible("each side needs exactly one king"));
        }
        if pawns.len() > 8 || pieces > 16 {
            return Err(FenError::Impossible(
                "a side has more than 8 pawns or more than 16 pieces",
            ));
        }
        if pawns.iter().any(|pawn| matches!(pawn.rank(), Rank::First | Rank::Eighth)) {
            return Err(FenError::Impossible("a pawn stands on the first or last rank"));
        }
    }
    Ok(())
}

fn read_castling(field: &str, setup: &mut BoardBuilder) -> Result<(), FenError> {
    if is_dash(field) {
        return Ok(());
    }
    for letter in field.chars().filter(|&letter| letter != '-') {
        let color = color_of(letter);
        let home_files = |piece| -> Vec<File> {
            let squares = squares_of(setup, piece, color).into_iter();
            let at_home = squares.filter(|square| square.rank() == Rank::First.relative_to(color));
            at_home.map(Square::file).collect()
        };
        let king = home_files(Piece::King).pop();
        let rooks = home_files(Piece::Rook);
        // K and Q name the outermost rook on that side of the king.
        let rook = match letter.to_ascii_lowercase() {
            'k' => rooks.last().copied().filter(|&rook| Some(rook) > king),
            'q' => rooks.first().copied().filter(|&rook| Some(rook) < king),
            file => {
                let file =
                    File::try_from(file).map_err(|_| FenError::Castling(field.to_owned()))?;
                rooks.contains(&file).then_some(file)
            }
        };
        match (king, rook) {
            (Some(king), Some(rook)) if rook > king => {
                setup.castle_rights_mut(color).short = Some(rook);
            }
            (Some(_), Some(rook)) => setup.castle_rights_mut(color).long = Some(rook),
            _ => {}
        }
    }
    Ok(())
}
