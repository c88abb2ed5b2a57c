//! The staged move picker. It hands out a position's moves, the most promising first, and does no
//! work before it is needed.

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Piece, Rank};

use super::history::{Context, History};
use super::move_list::MoveList;
use super::params::{self, weigh};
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
    pub(super) is_quiet: bool,
    /// Its butterfly and continuation history if it is quiet, and else its capture history.
    pub(super) history: i32,
}

pub(super) struct MovePicker<'p> {
    position: &'p Position,
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    context: &'p Context,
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
        context: &'p Context,
    ) -> Self {
        Self {
            position,
            stage: Stage::TtMove,
            tt_move,
            killer,
            context,
            quiets: Quiets::All,
            wants_bad_noisy: true,
            generator: Generator::new(position, &context.threats),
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
                let checks = position.checking_squares();
                self.moves.retain(|mv| checks[position.on(mv.from()).piece()].has(mv.to()));
            }
        }
    }

    /// Leaves out all but the captures and promotions that lose no material.
    pub(super) fn keep_only_good_noisy(&mut self) {
        self.skip_quiets();
        self.wants_bad_noisy = false;
    }

    /// Whether the move that was last handed out is a capture that loses material.
    #[inline(always)]
    pub(super) fn is_at_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    /// Whether `mv`, which was last handed out, has passed SEE already or cannot fail it.
    #[inline(always)]
    pub(super) fn is_exempt_from_see(&self, mv: Move) -> bool {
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
                return Some(if position.is_noisy(mv) {
                    self.noisy_pick(mv, history)
                } else {
                    self.quiet_pick(mv, history)
                });
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::GoodNoisy;
            self.score_noisy(history);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(pick) = self.next_good_noisy(history) {
                return Some(pick);
            }
            self.stage = Stage::Killer;
            // A killer that is left out here may still come later, as a check.
            let is_new = |&mv: &Move| self.quiets == Quiets::All && Some(mv) != self.tt_move;
            self.killer = self.killer.filter(is_new);
            if let Some(mv) = self.killer
                && !position.is_noisy(mv)
                && self.generator.allows(mv)
            {
                return Some(self.quiet_pick(mv, history));
            }
        }
        if self.stage == Stage::Killer && self.quiets != Quiets::None {
            self.stage = Stage::Quiet;
            self.score_quiets(history);
        }
        if self.stage == Stage::Quiet
            && self.quiets != Quiets::None
            && let Some(mv) = self.next_quiet()
        {
            return Some(self.quiet_pick(mv, history));
        }
        self.stage = Stage::BadNoisy;
        self.bad_noisy_given += 1;
        let mv = *self.bad_noisy.get(self.bad_noisy_given - 1)?;
        Some(self.noisy_pick(mv, history))
    }

    #[inline(always)]
    fn quiet_pick(&self, mv: Move, history: &History) -> Pick {
        let history = history.quiet(self.position, mv.from(), self.context)(mv.to());
        Pick { mv, is_quiet: true, history }
    }

    #[inline(always)]
    fn noisy_pick(&self, mv: Move, history: &History) -> Pick {
        Pick { mv, is_quiet: false, history: history.noisy(self.position, mv) }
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
                let score = params::mvv_weight() * see::value(victim)
                    + weigh(history.noisy(position, mv), params::capture_history_weight())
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
        let gain = see::value(queen) - see::value(self.position.on(mv.from()));
        self.moves.add(mv.promoting(Piece::Queen), score + params::mvv_weight() * gain / 2);
        if self.wants_bad_noisy {
            for piece in [Piece::Knight, Piece::Rook, Piece::Bishop] {
                self.moves.add(mv.promoting(piece), score);
            }
        }
    }

    #[inline(always)]
    fn score_quiets(&mut self, history: &History) {
        let position = self.position;
        let checks = position.checking_squares();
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
            let unsafe_squares = self.context.threats.by_lesser_than(position.on(from));
            let escape = params::threat_escape_bonus() * i32::from(unsafe_squares.has(from));
            for to in targets {
                let bonus = escape + params::quiet_check_bonus() * i32::from(checks.has(to))
                    - params::threat_entry_malus() * i32::from(unsafe_squares.has(to));
                // Half of the sum fits in the list.
                self.moves.add(Move::new(from, to), (score(to) + bonus) >> 1);
            }
        }
        self.moves.close();
    }

    #[inline(always)]
    fn next_quiet(&mut self) -> Option<Move> {
        loop {
            let mv = self.moves.take()?;
            if (Some(mv) != self.tt_move) & (Some(mv) != self.killer) {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, history: &History) -> Option<Pick> {
        loop {
            let mv = self.moves.take()?;
            if Some(mv) == self.tt_move {
                continue;
            }
            let pick = self.noisy_pick(mv, history);
            let slack = if self.wants_bad_noisy {
                weigh(pick.history.max(0), params::good_noisy_history_weight())
            } else {
                0
            };
            let underpromotes = mv.promotion().is_some_and(|piece| piece != Piece::Queen);
            if !underpromotes
                && (self.context.threats.is_safe_move(mv) || see_ge(self.position, mv, -slack))
            {
                return Some(pick);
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
    use pawl_games::chess::{legal_moves, read_fen};

    use super::*;
    use crate::position::{PlacedPiece, Threats};

    #[test]
    fn a_killer_that_gives_check_survives_futility_pruning_with_its_own_history() {
        let position = Position::from(&read_fen("4k3/8/8/8/8/8/8/R3K3 w").unwrap());
        let check = Move::pack("a1a8".parse().unwrap());
        let context = Context { threats: Threats::default(), moves: [PlacedPiece::NONE; 2] };
        let mut picker = MovePicker::all(&position, None, Some(check), &context);
        picker.skip_quiets_but_checks();
        let history = History::new();
        let picked: Vec<_> = std::iter::from_fn(|| picker.next(&history))
            .map(|pick| (pick.mv, pick.history))
            .collect();
        assert_eq!(picked, [(check, 0)]);
    }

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
            let mut picker = MovePicker::all(&position, hint, rng.choose(&legal), &context);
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
