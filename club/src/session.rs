//! A game session: a game in which moves can be taken back.

use std::time::SystemTime;

use cozy_chess::{Board, Move};
use pawl_arena::{Choice, Forfeit, Player, Turn};
use pawl_games::chess::{Chess, write_fen};
use pawl_games::files::{PgnHeader, write_pgn};
use pawl_games::{Ending, Game, GameResult, Opening, Outcome, Ply, Record, Side};

use crate::step::Step;

pub(crate) struct GameSession {
    opening: Opening,
    plies: Vec<Ply>,
    game: Chess,
    /// The game before each of `plies`.
    earlier: Vec<Chess>,
    /// What a resignation, an agreement or a clock has decided.
    declared: Option<GameResult>,
}

impl GameSession {
    pub(crate) fn new(start: Board) -> Self {
        let opening = Opening { start: write_fen(&start), moves: Vec::new() };
        Self { opening, plies: Vec::new(), game: start.into(), earlier: Vec::new(), declared: None }
    }

    /// The first position's FEN.
    pub(crate) fn start(&self) -> &str {
        &self.opening.start
    }

    pub(crate) fn game(&self) -> &Chess {
        &self.game
    }

    /// Each move, with the game before it.
    pub(crate) fn moves(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Chess, Move)> + ExactSizeIterator {
        let played = self.earlier.iter().zip(&self.plies);
        played.map(|(before, ply)| (before, before.decode(ply.mv).expect("it was played")))
    }

    /// The game at its start, and after each move.
    pub(crate) fn positions(&self) -> impl DoubleEndedIterator<Item = &Chess> {
        self.earlier.iter().chain([&self.game])
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        self.moves().map(|(before, mv)| Step::new(before.board(), mv))
    }

    pub(crate) fn last_move(&self) -> Option<Move> {
        self.moves().next_back().map(|(_, mv)| mv)
    }

    /// Plays `mv`, which must be legal.
    pub(crate) fn play(&mut self, mv: Move, mover_score: Option<i16>) {
        self.plies.push(Ply { mv: Chess::encode(mv), mover_score, quiet: false });
        self.earlier.push(self.game.clone());
        self.game.play(mv);
    }

    /// What `player` would play, in a game that has not ended.
    pub(crate) fn ask(&self, player: &mut dyn Player<Chess>) -> Result<Choice<Move>, Forfeit> {
        player.choose(&Turn {
            game: &self.game,
            opening: &self.opening,
            plies: &self.plies,
            clocks: None,
        })
    }

    /// Goes back to before the last move of `side`, and says whether it had made one.
    pub(crate) fn take_back(&mut self, side: Side) -> bool {
        let Some(place) = self.earlier.iter().rposition(|game| game.side_to_move() == side) else {
            return false;
        };
        self.game = self.earlier[place].clone();
        self.declared = None;
        self.earlier.truncate(place);
        self.plies.truncate(place);
        true
    }

    pub(crate) fn declare(&mut self, outcome: Outcome, ending: Ending) {
        self.declared = Some(GameResult { outcome, ending });
    }

    pub(crate) fn conclusion(&self) -> Option<GameResult> {
        self.game.conclusion().or(self.declared)
    }

    pub(crate) fn pgn(
        &self,
        players: [String; 2],
        began: SystemTime,
        time_control: Option<String>,
    ) -> String {
        let unfinished = GameResult { outcome: Outcome::Unknown, ending: Ending::Unfinished };
        let record = Record {
            policies: Vec::new(),
            players,
            opening: self.opening.clone(),
            plies: self.plies.clone(),
            conclusion: self.conclusion().unwrap_or(unfinished),
        };
        let moment = humantime::format_rfc3339(began).to_string();
        let header = PgnHeader {
            event: "Casual game".into(),
            date: moment[.."YYYY-MM-DD".len()].replace('-', "."),
            round: "-".into(),
            time_control,
        };
        write_pgn(&record, &header).expect("its moves are legal")
    }
}
