//! Janggi, under the rules of Fairy-Stockfish's variant `janggi`, which `docs/janggi.md` states.

mod board;
mod fen;
mod moves;
mod piece;
mod set_up;
mod square;

pub use self::board::Board;
pub use self::fen::FenError;
pub(crate) use self::fen::build as build_board;
pub use self::moves::Move;
pub(crate) use self::piece::Piece;
pub use self::piece::Role;
pub(crate) use self::set_up::SetUp;
pub use self::square::Square;
use crate::{Ending, Game, GameResult, MoveCode, Outcome, Rng, Side};

const SQUARE_BITS: u32 = 7;

/// A game of Janggi in progress.
///
/// ```
/// use pawl_games::{Game, Outcome, Side, janggi::Janggi};
///
/// let mut game = Janggi::default();
/// for pass in ["e2e2", "e9e9"] {
///     game.play(game.read_move(pass).unwrap());
/// }
/// assert_eq!(game.conclusion().unwrap().outcome, Outcome::Win(Side::Second));
/// ```
#[derive(Debug, Clone)]
pub struct Janggi {
    board: Board,
    is_in_check: bool,
    last_move: Option<Move>,
    /// How the last move, a pass, has ended the game.
    ended: Option<Ending>,
    /// The key of each position since the last capture, and whether its side to move was in check.
    earlier: Vec<(u64, bool)>,
    quiet_plies: u32,
    move_number: u32,
}

impl Janggi {
    /// After this many plies without a capture, material is counted.
    pub const MAX_QUIET_PLIES: u32 = 100;

    pub(crate) fn new(board: Board, quiet_plies: u32, move_number: u32) -> Self {
        let is_in_check = board.is_in_check(board.stm);
        let earlier = Vec::new();
        let ended = board.is_in_check(!board.stm).then_some(Ending::Bikjang);
        Self { board, is_in_check, last_move: None, ended, earlier, quiet_plies, move_number }
    }

    /// The current position.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// That position, as Fairy-Stockfish writes it.
    pub fn fen(&self) -> String {
        fen::write(&self.board, self.quiet_plies, self.move_number)
    }

    /// The move that led to it.
    pub fn last_move(&self) -> Option<Move> {
        self.last_move
    }

    /// The plies since the last capture.
    pub fn quiet_plies(&self) -> u32 {
        self.quiet_plies
    }

    /// By how many half points the side to move would win a count.
    pub fn material_lead(&self) -> i32 {
        self.board.lead(self.board.stm)
    }

    /// Whether the position has stood before.
    pub fn is_repeated(&self) -> bool {
        self.repetitions().next().is_some()
    }

    /// How a pass would end the game now, if it would.
    pub fn ending_by_pass(&self) -> Option<Ending> {
        let after_pass = self.last_move.is_some_and(Move::is_pass).then_some(Ending::Passes);
        self.board.is_bikjang().then_some(Ending::Bikjang).or(after_pass)
    }

    /// The move that Fairy-Stockfish writes as `text`, if a record may have it here.
    pub fn read_move(&self, text: &str) -> Option<Move> {
        let is_meant = |mv: &Move| mv.to_string().eq_ignore_ascii_case(text.trim());
        self.pseudo_legal_moves().into_iter().find(is_meant).filter(|&mv| self.is_safe(mv))
    }

    /// A move for people to read: `Hb1c3`, `Ra1xa7+` or `pass`.
    pub fn describe(&self, mv: Move) -> String {
        let Some(piece) = self.board.piece_on(mv.from).filter(|_| !mv.is_pass()) else {
            return "pass".into();
        };
        let takes = if self.is_capture(mv) { "x" } else { "" };
        let checks = if self.board.after(mv).is_in_check(!piece.side) { "+" } else { "" };
        format!("{}{}{takes}{}{checks}", piece.role.initial(), mv.from, mv.to)
    }

    /// Whether `mv` takes a piece.
    pub fn is_capture(&self, mv: Move) -> bool {
        !mv.is_pass() && self.board.piece_on(mv.to).is_some()
    }

    /// The pass, and then every move that a piece could make if kings did not matter.
    fn pseudo_legal_moves(&self) -> Vec<Move> {
        let stm = self.board.stm;
        let mut moves = Vec::with_capacity(64);
        moves.push(Move { from: self.board.king(stm), to: self.board.king(stm) });
        for (from, _) in self.board.pieces(stm) {
            self.add_moves(from, |mv| moves.push(mv));
        }
        moves
    }

    fn add_moves(&self, from: Square, mut add: impl FnMut(Move)) {
        let is_capturable = |piece: Piece| piece.side != self.board.stm && piece.role != Role::King;
        self.board.reach(from, |to| {
            if self.board.piece_on(to).is_none_or(is_capturable) {
                add(Move { from, to });
            }
        });
    }

    /// Whether a pseudo-legal move leaves its king out of check, or accepts bikjang.
    fn is_safe(&self, mv: Move) -> bool {
        match mv.is_pass() {
            true => !self.is_in_check || self.board.is_bikjang(),
            false => !self.board.after(mv).is_in_check(self.board.stm),
        }
    }

    /// Whether the rule set allows a safe move: bikjang must be broken, or accepted by a pass.
    fn is_allowed(&self, mv: Move) -> bool {
        self.ended.is_none()
            && (mv.is_pass() || !self.board.is_bikjang() || !self.board.after(mv).is_bikjang())
    }

    /// The places in `earlier` of this position, the latest first.
    fn repetitions(&self) -> impl Iterator<Item = usize> {
        (0..self.earlier.len()).rev().filter(|&place| self.earlier[place].0 == self.key())
    }

    fn repetition(&self) -> Option<GameResult> {
        let checks = self.earlier[self.repetitions().nth(1)?..].iter().map(|&(_, check)| check);
        let always_checked = |skipped| checks.clone().skip(skipped).step_by(2).all(|check| check);
        let winner = match (always_checked(0), always_checked(1)) {
            (true, false) => self.board.stm,
            (false, true) => !self.board.stm,
            _ => return Some(self.counted(Ending::Repetition)),
        };
        Some(GameResult { outcome: Outcome::Win(winner), ending: Ending::PerpetualCheck })
    }

    fn counted(&self, ending: Ending) -> GameResult {
        GameResult { outcome: self.outcome_at_limit(), ending }
    }
}

impl Default for Janggi {
    fn default() -> Self {
        Self::from_notation(&SetUp::start(SetUp::ALL[0], SetUp::ALL[0])).expect("it is a start")
    }
}

impl Game for Janggi {
    type Move = Move;
    type NotationError = FenError;

    fn from_notation(position: &str) -> Result<Self, FenError> {
        match position.trim() {
            "startpos" => Ok(Self::default()),
            text => fen::read(text).map(|(board, quiet, number)| Self::new(board, quiet, number)),
        }
    }

    fn random_start(rng: &mut Rng) -> String {
        let mut set_up = || SetUp::ALL[rng.below(SetUp::ALL.len())];
        SetUp::start(set_up(), set_up())
    }

    fn side_to_move(&self) -> Side {
        self.board.stm
    }

    fn legal_moves(&self) -> Vec<Move> {
        let mut moves = self.pseudo_legal_moves();
        moves.retain(|&mv| self.is_safe(mv) && self.is_allowed(mv));
        moves
    }

    fn play(&mut self, mv: Move) {
        self.ended = mv.is_pass().then(|| self.ending_by_pass()).flatten();
        self.earlier.push((self.key(), self.is_in_check));
        self.quiet_plies += 1;
        if self.is_capture(mv) {
            self.earlier.clear();
            self.quiet_plies = 0;
        }
        self.move_number += u32::from(self.board.stm == Side::Second);
        self.board = self.board.after(mv);
        self.last_move = Some(mv);
        self.is_in_check = self.board.is_in_check(self.board.stm);
    }

    fn conclusion(&self) -> Option<GameResult> {
        if let Some(ending) = self.ended {
            Some(self.counted(ending))
        } else if self.is_in_check && self.legal_moves().is_empty() {
            Some(GameResult { outcome: Outcome::Win(!self.board.stm), ending: Ending::Checkmate })
        } else if self.quiet_plies >= Self::MAX_QUIET_PLIES {
            Some(self.counted(Ending::FiftyMoves))
        } else {
            self.repetition()
        }
    }

    fn outcome_at_limit(&self) -> Outcome {
        Outcome::Win(if self.board.lead(Side::First) > 0 { Side::First } else { Side::Second })
    }

    fn encode(mv: Move) -> MoveCode {
        MoveCode((mv.from.index() | mv.to.index() << SQUARE_BITS) as u16)
    }

    fn decode(&self, code: MoveCode) -> Option<Move> {
        self.decode_recorded(code).filter(|&mv| self.is_allowed(mv))
    }

    fn decode_recorded(&self, MoveCode(code): MoveCode) -> Option<Move> {
        let from = Square::from_index((code % (1 << SQUARE_BITS)).into())?;
        let mv = Move { from, to: Square::from_index((code >> SQUARE_BITS).into())? };
        let piece = self.board.piece_on(from).filter(|piece| piece.side == self.board.stm)?;
        let mut is_pseudo_legal = mv.is_pass() && piece.role == Role::King;
        self.add_moves(from, |each| is_pseudo_legal |= each == mv);
        (is_pseudo_legal && self.is_safe(mv)).then_some(mv)
    }

    fn key(&self) -> u64 {
        self.board.key()
    }

    fn is_quiet(&self, best: Move) -> bool {
        self.is_allowed(best)
    }

    fn is_level(&self) -> bool {
        let count = |side| self.board.pieces(side).count();
        count(Side::First) + count(Side::Second) == 32
            && !self.is_in_check
            && self.ending_by_pass().is_none()
            && !self.legal_moves().into_iter().any(|mv| self.is_capture(mv))
    }
}
