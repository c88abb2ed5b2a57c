//! The staged move picker. It hands out a position's moves, the most promising first, and does no
//! work before it is needed.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Piece, Rank};

use super::history::{Context, History};
use super::move_list::MoveList;
use super::params::{CAPTURE_HISTORY_DIVISOR, MVV_WEIGHT, QUIET_CHECK_BONUS};
use super::piece_moves::PieceMoves;
use super::see::{self, see_ge};
use crate::position::{Generator, Move, Occupant, Position};

/// More captures and promotions than any position with 16 pieces a side has.
const MAX_NOISY: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Generate,
    GoodNoisy,
    Killer,
    Quiet,
    BadNoisy,
}

/// The quiet moves that are handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quiets {
    All,
    Checks,
    None,
}

/// A move that is handed out.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub(super) mv: Move,
    /// Its history, if it is quiet.
    pub(super) quiet_history: Option<i32>,
}

pub(super) struct MovePicker<'p> {
    position: &'p Position,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    quiets: Quiets,
    wants_bad_noisy: bool,
    generator: Generator<'p>,
    /// The moves of the current stage.
    moves: MoveList,
    /// Captures that lose material, and underpromotions, put aside for the last stage.
    bad_noisy: ArrayVec<Move, MAX_NOISY>,
    bad_noisy_given: usize,
}

impl<'p> MovePicker<'p> {
    /// Every legal move.
    #[inline(always)]
    pub(super) fn all(
        position: &'p Position,
        tt_move: Option<Move>,
        killer: Option<Move>,
        context: Context,
    ) -> Self {
        Self {
            position,
            stage: Stage::TtMove,
            tt_move,
            killer,
            context,
            quiets: Quiets::All,
            wants_bad_noisy: true,
            generator: Generator::new(position, context.threats),
            moves: MoveList::new(),
            bad_noisy: ArrayVec::new(),
            bad_noisy_given: 0,
        }
    }

    /// Leaves out quiet moves from here on.
    pub(super) fn skip_quiets(&mut self) {
        self.quiets = Quiets::None;
    }

    /// Leaves out the quiet moves that give no check.
    #[inline(always)]
    pub(super) fn skip_quiets_but_checks(&mut self) {
        if self.quiets == Quiets::All {
            self.quiets = Quiets::Checks;
            if self.stage == Stage::Quiet {
                let position = self.position;
                let checks = self.position.checking_squares();
                self.moves.retain(|mv| checks[position.on(mv.from()).piece()].has(mv.to()));
            }
        }
    }

    /// Leaves out all but the captures and promotions that lose no material.
    pub(super) fn keep_only_good_noisy(&mut self) {
        self.skip_quiets();
        self.wants_bad_noisy = false;
    }

    /// Whether `mv`, which was last handed out, is known not to lose material.
    #[inline(always)]
    pub(super) fn is_known_to_pass_see(&self, mv: Move) -> bool {
        (self.stage == Stage::GoodNoisy) | self.context.threats.is_safe_move(mv)
    }

    #[inline(always)]
    pub(super) fn next(&mut self, history: &History) -> Option<Pick> {
        let position = self.position;
        if self.stage == Stage::TtMove {
            self.stage = Stage::Generate;
            let wanted = |&mv: &Move| self.quiets == Quiets::All || position.is_noisy(mv);
            if let Some(mv) = self.tt_move.filter(wanted)
                && self.generator.allows(mv)
            {
                return Some(self.describe(mv, history));
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::GoodNoisy;
            self.score_noisy(history);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy() {
                return Some(Pick { mv, quiet_history: None });
            }
            self.stage = Stage::Killer;
            let is_new = |&mv: &Move| self.quiets == Quiets::All && Some(mv) != self.tt_move;
            if let Some(mv) = self.killer.filter(is_new)
                && !position.is_noisy(mv)
                && self.generator.allows(mv)
            {
                return Some(self.describe(mv, history));
            }
        }
        if self.stage == Stage::Killer && self.quiets != Quiets::None {
            self.stage = Stage::Quiet;
            self.score_quiets(history);
        }
        if self.stage == Stage::Quiet
            && self.quiets != Quiets::None
            && let Some(pick) = self.next_quiet()
        {
            return Some(pick);
        }
        self.stage = Stage::BadNoisy;
        self.bad_noisy_given += 1;
        let mv = *self.bad_noisy.get(self.bad_noisy_given - 1)?;
        Some(Pick { mv, quiet_history: None })
    }

    #[inline(always)]
    fn describe(&self, mv: Move, history: &History) -> Pick {
        let is_quiet = !self.position.is_noisy(mv);
        Pick {
            mv,
            quiet_history: is_quiet
                .then(|| history.quiet(self.position, mv.from(), self.context)(mv.to())),
        }
    }

    /// Orders captures by MVV-LVA (most valuable victim, least valuable attacker) and capture
    /// history.
    #[inline(always)]
    fn score_noisy(&mut self, history: &History) {
        let position = self.position;
        let mut piece_moves = PieceMoves::new();
        self.generator.noisy(
            #[inline(always)]
            |from, targets| piece_moves.add(from, targets),
        );
        let promoting =
            Rank::Seventh.relative_to(position.stm()).bitboard() & position.pieces(Piece::Pawn);
        for (from, targets) in piece_moves.iter() {
            let attacker = position.on(from);
            for to in targets {
                let mv = Move::new(from, to);
                let victim = position.victim(mv);
                let score = MVV_WEIGHT * see::value(victim)
                    + history.noisy(attacker.on(to), victim) / CAPTURE_HISTORY_DIVISOR
                    - attacker.piece() as i32;
                if promoting.has(from) {
                    self.score_promotions(mv, score);
                } else {
                    self.moves.add(mv, score);
                }
            }
        }
        self.moves.close();
    }

    #[inline(always)]
    fn score_promotions(&mut self, mv: Move, score: i32) {
        let queen = Occupant::new(self.position.stm(), Piece::Queen);
        self.moves.add(mv.promoting(Piece::Queen), score + MVV_WEIGHT * see::value(queen));
        if self.wants_bad_noisy {
            for piece in [Piece::Knight, Piece::Rook, Piece::Bishop] {
                self.moves.add(mv.promoting(piece), score);
            }
        }
    }

    #[inline(always)]
    fn score_quiets(&mut self, history: &History) {
        let position = self.position;
        let checks = self.position.checking_squares();
        let checks = |from| checks[position.on(from).piece()];
        let always = if self.quiets == Quiets::All { BitBoard::FULL } else { BitBoard::EMPTY };
        let mut piece_moves = PieceMoves::new();
        self.generator.quiet(
            #[inline(always)]
            |from, targets| piece_moves.add(from, targets & (always | checks(from))),
        );
        self.moves.clear();
        for (from, targets) in piece_moves.iter() {
            let score = history.quiet(position, from, self.context);
            let checks = checks(from);
            for to in targets {
                let bonus = QUIET_CHECK_BONUS * i32::from(checks.has(to));
                self.moves.add(Move::new(from, to), score(to) + bonus);
            }
        }
        self.moves.close();
    }

    #[inline(always)]
    fn next_quiet(&mut self) -> Option<Pick> {
        loop {
            let (mv, history) = self.moves.take()?;
            if (Some(mv) != self.tt_move) & (Some(mv) != self.killer) {
                return Some(Pick { mv, quiet_history: Some(history) });
            }
        }
    }

    #[inline(always)]
    fn next_good_noisy(&mut self) -> Option<Move> {
        loop {
            let (mv, _) = self.moves.take()?;
            if Some(mv) == self.tt_move {
                continue;
            }
            let underpromotes = mv.promotion().is_some_and(|piece| piece != Piece::Queen);
            if !underpromotes
                && (self.context.threats.is_safe_move(mv) || see_ge(self.position, mv, 0))
            {
                return Some(mv);
            }
            if self.wants_bad_noisy {
                self.bad_noisy.push(mv);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use cozy_chess::Board;
    use pawl_games::Rng;
    use pawl_games::chess::legal_moves;

    use super::*;
    use crate::position::{PlacedPiece, Threats};

    #[test]
    fn gives_each_legal_move_once_whatever_the_table_says() {
        let history = History::new();
        let mut rng = Rng::new(1);
        let mut board = Board::default();
        for _ in 0..20_000 {
            let position = Position::from(&board);
            let mut legal: Vec<_> = legal_moves(&board).into_iter().map(Move::pack).collect();
            let junk = Move::from_code(rng.below(5 << 12) as u16);
            let hint = if rng.below(2) == 0 { junk } else { rng.choose(&legal) };
            let threats =
                rng.choose(&[Threats::default(), Threats::against_stm(&position)]).unwrap();
            let context = Context { threats, moves: [PlacedPiece::NONE; 2] };
            assert!(legal.iter().all(|&mv| !threats.is_safe_move(mv) || see_ge(&position, mv, 0)));
            let mut picker = MovePicker::all(&position, hint, rng.choose(&legal), context);
            let mut picked: Vec<_> =
                std::iter::from_fn(|| picker.next(&history)).map(|pick| pick.mv).collect();
            picked.sort_by_key(|mv| mv.code());
            legal.sort_by_key(|mv| mv.code());
            assert_eq!(picked, legal, "{board}");
            match rng.choose(&legal).filter(|_| board.fullmove_number() < 100) {
                Some(mv) => board.play(mv.unpack()),
                None => board = Board::default(),
            }
        }
    }
}
