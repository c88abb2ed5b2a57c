//! Why what a person typed is not a move.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Move, Piece, Square};
use pawl_games::chess::{SanError, legal_moves};

/// One or two sentences on `text`, which `error` refused.
pub(super) fn explain(board: &Board, text: &str, error: SanError) -> String {
    let squares = squares_in(text);
    let shown = format!("{:.20}", text.escape_debug().to_string());
    let listed =
        |wanted: &dyn Fn(&Move) -> bool| list(board, legal_moves(board).into_iter().filter(wanted));
    match (error, &squares[..]) {
        (SanError::NotAMove | SanError::Null, _) => {
            format!("{shown} is not a move or a command. Type a move as e2e4 or Nf3, or `help`.")
        }
        (SanError::Ambiguous, squares) => {
            let has_twin = |mv: &Move| {
                let twins = board.piece_on(mv.from).map(|piece| board.pieces(piece));
                let others = twins.unwrap_or_default() - mv.from.bitboard();
                board.generate_moves_for(others, |moves| moves.to.has(mv.to))
            };
            let fitting = listed(&|mv| Some(&mv.to) == squares.last() && has_twin(mv));
            format!("{shown} fits more than one move: {fitting}.")
        }
        _ if !board.checkers().is_empty() => {
            format!("{shown} is illegal: you are in check. You can play {}.", listed(&|_| true))
        }
        (_, &[from, _]) => match board.piece_on(from).map(name) {
            None => format!("{shown} is illegal: nothing stands on {from}."),
            Some(piece) if board.color_on(from) != Some(board.side_to_move()) => {
                format!("{shown} is illegal: the {piece} on {from} is not yours.")
            }
            Some(piece) => {
                let state = if board.pinned().has(from) { " is pinned, and" } else { "" };
                format!(
                    "{shown} is illegal: the {piece} on {from}{state} can play {}.",
                    listed(&|mv| mv.from == from)
                )
            }
        },
        (_, &[to]) if !board.generate_moves(|moves| moves.to.has(to)) => {
            format!("{shown} is illegal: none of your pieces can go to {to}.")
        }
        (_, &[to]) => {
            format!("{shown} is illegal. To {to} you can play {}.", listed(&|mv| mv.to == to))
        }
        _ => format!("{shown} is illegal here. `moves` lists those that are not."),
    }
}

/// The moves in SAN, sorted.
pub(super) fn list(board: &Board, moves: impl Iterator<Item = Move>) -> String {
    let mut names: Vec<_> = moves.map(|mv| display_san_move(board, mv).to_string()).collect();
    names.sort();
    if names.is_empty() { "no move".into() } else { names.join(", ") }
}

fn squares_in(text: &str) -> Vec<Square> {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    letters.windows(2).filter_map(|name| String::from_iter(name).parse().ok()).collect()
}

fn name(piece: Piece) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][piece as usize]
}
