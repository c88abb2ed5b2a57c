//! Tsume shogi: every move of the attacker is a check.

use pawl_games::shogi::{Color, Move, PieceKind, Shogi};

use crate::line::successors;
use crate::{Estimate, Hand, Problem};

/// Which moves and roles a problem has.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ShogiRules {
    /// Whether the attacker may decline a promotion that only adds moves. Against the ban on mate by
    /// a dropped pawn, that can be the only way. The defender always may.
    pub all_legal_moves: bool,
    /// Whether, with both kings on the board, a side that is to move and in check is the defender.
    pub checked_root_defends: bool,
}

impl Default for ShogiRules {
    fn default() -> Self {
        Self { all_legal_moves: true, checked_root_defends: false }
    }
}

/// A position of shogi, and who is to be mated.
#[derive(Clone)]
pub struct ShogiProblem {
    shogi: Shogi,
    attacker: Color,
    all_legal_moves: bool,
}

impl ShogiProblem {
    /// The owner of the only king defends. With two, the side to move attacks unless `rules` say otherwise.
    pub fn new(shogi: Shogi, rules: ShogiRules) -> Self {
        let stm = shogi.side_to_move();
        let defends = shogi.king(stm).is_some()
            && (shogi.king(stm.flip()).is_none()
                || (rules.checked_root_defends && shogi.is_in_check()));
        let attacker = if defends { stm.flip() } else { stm };
        Self { shogi, attacker, all_legal_moves: rules.all_legal_moves }
    }

    /// The position.
    pub fn shogi(&self) -> &Shogi {
        &self.shogi
    }

    /// Whether `mv` is one of a pair, of which the one that promotes only adds moves to its piece.
    fn gains_by_promoting(&self, mv: Move) -> bool {
        let Move::Normal { from, to, .. } = mv else { return false };
        let stm = self.shogi.side_to_move();
        match self.shogi.piece_on(from).map(|piece| piece.piece_kind()) {
            Some(PieceKind::Pawn | PieceKind::Bishop | PieceKind::Rook) => {
                from.relative_rank(stm).min(to.relative_rank(stm)) <= 3
            }
            Some(PieceKind::Lance) => to.relative_rank(stm) == 2,
            _ => false,
        }
    }
}

impl Problem for ShogiProblem {
    type Move = Move;

    fn bounds_to_try(&self) -> u16 {
        0
    }

    fn is_attackers_turn(&self) -> bool {
        self.shogi.side_to_move() == self.attacker
    }

    fn key(&self) -> u64 {
        self.shogi.board_key()
    }

    fn hands(&self) -> [Hand; 2] {
        [self.attacker, self.attacker.flip()].map(|side| {
            let mut hand = Hand::default();
            hand.0[..7].copy_from_slice(&self.shogi.hand(side));
            hand
        })
    }

    fn could_drop(&self) -> bool {
        self.is_attackers_turn() || self.shogi.is_checked_from_afar() || !self.shogi.is_in_check()
    }

    fn any_successor(&self, _is_last: bool, mut visit: impl FnMut(Move, &Self) -> bool) -> bool {
        if !self.is_attackers_turn() {
            return self.shogi.any_move(|mv| visit(mv, &self.after(mv)));
        }
        self.shogi.any_check(|mv| {
            (self.all_legal_moves || mv.is_promoting() || !self.gains_by_promoting(mv))
                && visit(mv, &self.after(mv))
        })
    }

    fn after(&self, mv: Move) -> Self {
        Self { shogi: self.shogi.after(mv), ..*self }
    }

    fn is_mated(&self) -> bool {
        !self.is_attackers_turn() && !self.shogi.any_move(|_| true)
    }

    fn outlook(&self, _before: &Self) -> Estimate {
        if self.is_attackers_turn() {
            let mut checks = 0;
            self.shogi.any_check(|_| {
                checks += 1;
                false
            });
            return Estimate::Open { proof: 2, disproof: checks.max(1) };
        }
        let mut replies = 0;
        let mut can_drop = false;
        self.shogi.any_move(|mv| {
            replies += u32::from(!mv.is_drop());
            can_drop |= mv.is_drop();
            false
        });
        match replies + u32::from(can_drop) {
            0 => Estimate::Mated,
            replies => Estimate::Open { proof: 2 * replies, disproof: 2 },
        }
    }

    fn family(&self, mv: Move) -> Option<u16> {
        const INTERPOSITIONS: u16 = 0;
        match mv {
            Move::Drop { .. } => (!self.is_attackers_turn()).then_some(INTERPOSITIONS),
            Move::Normal { from, to, .. } => {
                self.gains_by_promoting(mv).then(|| u16::from_le_bytes([from.index(), to.index()]))
            }
        }
    }

    fn is_interposed_drop(&self, mv: Move) -> bool {
        mv.is_drop() && !self.is_attackers_turn() && self.shogi.is_in_check()
    }

    fn after_taking_and_giving_back(&self, drop: Move) -> Vec<Self> {
        let Move::Drop { piece, to } = drop else { return Vec::new() };
        let captures = successors(self).into_iter().filter(|(mv, _)| mv.to() == to);
        let give_back = |(_, after): (_, Self)| {
            Some(Self { shogi: after.shogi.with_piece_handed_over(piece.piece_kind())?, ..after })
        };
        captures.filter_map(give_back).collect()
    }
}
