//! Moves as people write them: SAN, however loosely, or coordinates.

use cozy_chess::{BitBoard, Board, File, Move, Piece, Rank, Square};

use super::is_castling;

/// No move has more letters and digits.
const MAX_SIGNS: usize = 8;

/// Why a text is not a move. Each message follows that text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum SanError {
    #[error("is not a move")]
    NotAMove,
    #[error("is a null move")]
    Null,
    #[error("is illegal")]
    Illegal,
    #[error("fits more than one move")]
    Ambiguous,
}

/// The legal move that `text` means. Case, marks of capture and check, figurines and German letters
/// make no difference, and a pawn that promotes to nothing becomes a queen.
///
/// ```
/// use pawl_games::chess::{SanError, read_fen, read_san};
///
/// let board = read_fen("4k3/8/8/8/8/5N2/8/1N2K2R w K -").unwrap();
/// assert_eq!(read_san(&board, "nb1-d2!"), Ok("b1d2".parse().unwrap()));
/// assert_eq!(read_san(&board, "0-0"), read_san(&board, "e1g1"));
/// assert_eq!(read_san(&board, "Nd2"), Err(SanError::Ambiguous));
/// ```
pub fn read_san(board: &Board, text: &str) -> Result<Move, SanError> {
    if matches!(text, "--" | "Z0" | "0000") {
        return Err(SanError::Null);
    }
    let mut signs = [0; MAX_SIGNS];
    let mut count = 0;
    for sign in text.chars().filter_map(sign) {
        *signs.get_mut(count).ok_or(SanError::NotAMove)? = sign;
        count += 1;
    }
    let is_capital = signs[0].is_ascii_uppercase();
    signs.make_ascii_lowercase();
    let signs = signs[..count].strip_suffix(b"ep").unwrap_or(&signs[..count]);
    if let b"oo" | b"ooo" = signs {
        let rights = board.castle_rights(board.side_to_move());
        return castling(board, if signs.len() == 2 { rights.short } else { rights.long });
    }
    let (first, rest) = signs.split_first().ok_or(SanError::NotAMove)?;
    let by_piece = || find(board, Some(piece(*first).ok_or(SanError::NotAMove)?), rest);
    let by_file = || find(board, None, signs);
    // B and D are both files and pieces, and the case says which to try first.
    let likely = if is_capital { by_piece() } else { by_file() };
    match likely {
        Err(SanError::NotAMove) if is_capital => by_file(),
        Err(SanError::NotAMove) => by_piece(),
        Err(SanError::Illegal) if !is_capital => by_piece().or(likely),
        _ => likely,
    }
}

/// The letter or digit that `character` stands for, unless it says nothing about which move it is.
fn sign(character: char) -> Option<u8> {
    match character {
        'x' | 'X' => None,
        '0' => Some(b'O'),
        '♔'..='♟' => Some(b"KQRBNP"[(character as usize - '♔' as usize) % 6]),
        _ if character.is_ascii_alphanumeric() => Some(character as u8),
        _ => character.is_alphanumeric().then_some(b'?'),
    }
}

fn piece(letter: u8) -> Option<Piece> {
    match letter {
        b's' => Some(Piece::Knight),
        b'l' => Some(Piece::Bishop),
        b't' => Some(Piece::Rook),
        b'd' => Some(Piece::Queen),
        _ => char::from(letter).try_into().ok(),
    }
}

fn castling(board: &Board, rook: Option<File>) -> Result<Move, SanError> {
    let from = board.king(board.side_to_move());
    let mv = rook.map(|rook| Move { from, to: Square::new(rook, from.rank()), promotion: None });
    mv.filter(|&mv| board.is_legal(mv)).ok_or(SanError::Illegal)
}

/// `signs` are any part of the origin, the destination, and any promotion.
fn find(board: &Board, moving: Option<Piece>, signs: &[u8]) -> Result<Move, SanError> {
    let file = |sign: u8| File::try_from(char::from(sign)).ok();
    let rank = |sign: u8| Rank::try_from(char::from(sign)).ok();
    let (signs, promotion) = match signs {
        [rest @ .., last] if last.is_ascii_alphabetic() => {
            (rest, Some(piece(*last).ok_or(SanError::NotAMove)?))
        }
        _ => (signs, None),
    };
    let (origin, &[to_file, to_rank]) = signs.split_last_chunk().ok_or(SanError::NotAMove)?;
    let to = file(to_file).zip(rank(to_rank)).map(|(file, rank)| Square::new(file, rank));
    let from = match *origin {
        [] if moving.is_none() => to.map(|to| to.file().bitboard()),
        [] => Some(BitBoard::FULL),
        [sign] => file(sign).map(File::bitboard).or(rank(sign).map(Rank::bitboard)),
        [first, second] => file(first).zip(rank(second)).map(|(f, r)| f.bitboard() & r.bitboard()),
        _ => None,
    };
    let (mut from, to) = from.zip(to).ok_or(SanError::NotAMove)?;
    if moving.is_some() || from.len() > 1 {
        from &= board.pieces(moving.unwrap_or(Piece::Pawn));
    }

    let mut found = Err(SanError::Illegal);
    board.generate_moves_for(from, |mut moves| {
        moves.to &= to.bitboard();
        for mv in moves
            .into_iter()
            .filter(|mv| mv.promotion == promotion.or(mv.promotion.and(Some(Piece::Queen))))
        {
            found = if found == Err(SanError::Illegal) { Ok(mv) } else { Err(SanError::Ambiguous) };
        }
        false
    });
    let king = board.king(board.side_to_move());
    let rights = board.castle_rights(board.side_to_move());
    let is_two_steps =
        from == king.bitboard() && king.file() == File::E && king.rank() == to.rank();
    match (found, to.file()) {
        (Err(SanError::Illegal), File::G) if is_two_steps => castling(board, rights.short),
        (Err(SanError::Illegal), File::C) if is_two_steps => castling(board, rights.long),
        (Ok(mv), _) if is_castling(board, mv) && origin.is_empty() => Err(SanError::Illegal),
        _ => found,
    }
}
