//! Chess problems. As is their custom, the fifty-move rule does not apply.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Rank, get_between_rays, get_bishop_moves, get_bishop_rays,
    get_knight_moves, get_pawn_attacks, get_rook_moves, get_rook_rays,
};

use crate::{Estimate, Problem};

/// A position of chess, and who is to be mated.
#[derive(Debug, Clone)]
pub struct ChessProblem {
    board: Board,
    attacker: Color,
    checks_only: bool,
}

impl ChessProblem {
    /// The side to move attacks: with any move, or with `checks_only`.
    pub fn new(board: Board, checks_only: bool) -> Self {
        Self { attacker: board.side_to_move(), board, checks_only }
    }

    /// The same with the side to move as the defender.
    pub fn defended(self) -> Self {
        Self { attacker: !self.board.side_to_move(), ..self }
    }

    /// The position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// For each kind of piece, the squares on which it may check, and then the pieces that may check
    /// wherever they go.
    fn checking_squares(&self) -> ([BitBoard; Piece::NUM], BitBoard) {
        let board = &self.board;
        let stm = board.side_to_move();
        let king = board.king(!stm);
        let occupied = board.occupied();
        let diagonal = get_bishop_moves(king, occupied);
        let straight = get_rook_moves(king, occupied);
        let queens = board.pieces(Piece::Queen);
        let snipers = (get_bishop_rays(king) & (board.pieces(Piece::Bishop) | queens))
            | (get_rook_rays(king) & (board.pieces(Piece::Rook) | queens));
        let between = (snipers & board.colors(stm))
            .into_iter()
            .map(|from| get_between_rays(from, king) & occupied);
        let screens =
            between.filter(|screen| screen.len() == 1).fold(BitBoard::EMPTY, |all, one| all | one);
        let mut pawns = get_pawn_attacks(king, !stm) | Rank::Eighth.relative_to(stm).bitboard();
        pawns |= board.en_passant().map_or(BitBoard::EMPTY, |file| file.bitboard());
        let castling = board.colors(stm);
        (
            [pawns, get_knight_moves(king), diagonal, straight, diagonal | straight, castling],
            screens,
        )
    }
}

impl Problem for ChessProblem {
    type Move = Move;

    fn bounds_to_try(&self) -> u16 {
        if self.checks_only { 1 } else { 4 }
    }

    fn is_attackers_turn(&self) -> bool {
        self.board.side_to_move() == self.attacker
    }

    fn key(&self) -> u64 {
        self.board.hash()
    }

    fn any_successor(&self, is_last: bool, mut visit: impl FnMut(Move, &Self) -> bool) -> bool {
        if !self.is_attackers_turn() || !(is_last || self.checks_only) {
            return self
                .board
                .generate_moves(|moves| moves.into_iter().any(|mv| visit(mv, &self.after(mv))));
        }
        let (squares, screens) = self.checking_squares();
        self.board.generate_moves(|mut moves| {
            if !screens.has(moves.from) {
                moves.to &= squares[moves.piece as usize];
            }
            moves.into_iter().any(|mv| {
                let after = self.after(mv);
                !after.board.checkers().is_empty() && visit(mv, &after)
            })
        })
    }

    fn after(&self, mv: Move) -> Self {
        let mut after = self.clone();
        after.board.play_unchecked(mv);
        after
    }

    fn is_mated(&self) -> bool {
        !self.board.checkers().is_empty()
            && !self.is_attackers_turn()
            && !self.board.generate_moves(|_| true)
    }

    fn outlook(&self, before: &Self) -> Estimate {
        let board = &self.board;
        let is_check = !board.checkers().is_empty();
        if board.colors(self.attacker).len() == 1 {
            return Estimate::Safe;
        }
        if self.is_attackers_turn() {
            let was_capture = board.occupied().len() < before.board.occupied().len();
            let king_moved = board.king(!self.attacker) != before.board.king(!self.attacker);
            let disproof = match (was_capture || is_check, king_moved) {
                (true, _) => 2,
                (false, true) => 3,
                (false, false) => 4,
            };
            return Estimate::Open { proof: 4, disproof };
        }
        let mut replies = 0;
        let mut flights = 0;
        board.generate_moves(|moves| {
            replies += moves.len() as u32;
            flights += if moves.piece == Piece::King { moves.len() as u32 } else { 0 };
            false
        });
        match replies {
            0 if is_check => Estimate::Mated,
            0 => Estimate::Safe,
            _ => Estimate::Open { proof: 4 * replies + 8 * flights, disproof: 4 },
        }
    }
}
