//! A game against the engine, in a terminal or through a pipe.

mod board;
mod mistake;

use std::io::{self, BufRead, Read, Write};
use std::time::SystemTime;

use cozy_chess::{Board, Color};
use pawl_arena::Player;
use pawl_games::chess::{Chess, legal_moves, read_san, write_fen, write_move};
use pawl_games::{Conclusion, Ending, Game, Outcome, Side, text};

use crate::game::seated;
use crate::sitting::Sitting;

const MAX_LINE_BYTES: u64 = 1 << 16;
const HELP: &str =
    "Type a move as e2e4 or Nf3, or one of: undo, moves, board, fen, pgn, resign, help, quit.";

/// The terms of a game.
pub struct Table {
    /// The first position.
    pub start: Board,
    /// The person's side.
    pub person: Side,
    /// Who plays the other.
    pub opponent: Box<dyn Player<Chess>>,
    /// Whether the board is drawn in colours.
    pub colours: bool,
    /// Whether a person is typing. Otherwise there is no prompt, and a mistake is an error, since the
    /// moves after it were meant for another position.
    pub interactive: bool,
}

struct Dialogue<W> {
    table: Table,
    sitting: Sitting,
    output: W,
}

impl Table {
    /// Plays until `quit` or the end of `input`.
    pub fn play(mut self, mut input: impl BufRead, output: impl Write) -> io::Result<()> {
        let sitting = Sitting::new(self.start.clone());
        self.opponent.new_game(sitting.game()).map_err(io::Error::other)?;
        let mut dialogue = Dialogue { table: self, sitting, output };
        dialogue.greet()?;
        loop {
            dialogue.prompt()?;
            let mut line = Vec::new();
            match input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
                0 => return Ok(()),
                MAX_LINE_BYTES => {
                    return Err(io::Error::other("a line of input is over 64 KiB long"));
                }
                _ => {}
            }
            for word in text::decode(&line).split(|c: char| c.is_whitespace() || c == ',') {
                if ["quit", "exit"].contains(&word.to_lowercase().as_str()) {
                    return Ok(());
                } else if !dialogue.obey(word)? {
                    break;
                }
            }
        }
    }
}

impl<W: Write> Dialogue<W> {
    fn greet(&mut self) -> io::Result<()> {
        let colour = if self.table.person == Side::First { "White" } else { "Black" };
        writeln!(self.output, "You are {colour}, against {}.\n{HELP}", self.table.opponent.name())?;
        self.reply()
    }

    fn prompt(&mut self) -> io::Result<()> {
        if self.table.interactive {
            write!(self.output, "> ")?;
        }
        self.output.flush()
    }

    /// Says whether the rest of the line still makes sense.
    fn obey(&mut self, word: &str) -> io::Result<bool> {
        let board = self.sitting.game().board().clone();
        let person = self.table.person;
        let unnumbered =
            word.rsplit_once('.').filter(|_| word.starts_with(|c: char| c.is_ascii_digit()));
        let word = unnumbered.map_or(word, |(_, rest)| rest);
        match word.to_lowercase().as_str() {
            "" => {}
            "help" | "?" => writeln!(self.output, "{HELP}")?,
            "board" => self.show()?,
            "fen" => writeln!(self.output, "{}", write_fen(&board))?,
            "moves" => {
                writeln!(self.output, "{}", mistake::list(&board, legal_moves(&board).into_iter()))?
            }
            "pgn" => {
                let players = seated("?", person, self.table.opponent.name());
                write!(self.output, "{}", self.sitting.pgn(players, SystemTime::now()))?;
            }
            "undo" => match self.sitting.take_back(person) {
                true => self.show()?,
                false => return self.refuse("You have made no move to take back.".into()),
            },
            _ if self.sitting.conclusion().is_some() => {
                return self
                    .refuse("The game is over. You can still type undo, pgn or quit.".into());
            }
            "resign" => {
                self.sitting.declare(Outcome::Win(!person));
                self.reply()?;
            }
            _ => match read_san(&board, word) {
                Ok(mv) => {
                    self.sitting.play(mv, None);
                    self.reply()?;
                }
                Err(error) => return self.refuse(mistake::explain(&board, word, error)),
            },
        }
        Ok(true)
    }

    fn refuse(&mut self, why: String) -> io::Result<bool> {
        if !self.table.interactive {
            return Err(io::Error::other(why));
        }
        writeln!(self.output, "{why}").map(|()| false)
    }

    /// Lets the opponent move if it is its turn, and shows how things stand.
    fn reply(&mut self) -> io::Result<()> {
        if self.sitting.conclusion().is_none()
            && self.sitting.game().side_to_move() != self.table.person
        {
            self.output.flush()?;
            let choice = self.sitting.ask(&mut *self.table.opponent).map_err(io::Error::other)?;
            let mv = write_move(self.sitting.game().board(), choice.mv, false);
            self.sitting.play(choice.mv, choice.score);
            writeln!(self.output, "{} plays {mv}", self.table.opponent.name())?;
        }
        self.show()
    }

    fn show(&mut self) -> io::Result<()> {
        let board = self.sitting.game().board();
        let person = self.table.person;
        let viewer = if person == Side::First { Color::White } else { Color::Black };
        writeln!(
            self.output,
            "{}",
            board::draw(board, viewer, self.sitting.last_move(), self.table.colours)
        )?;
        match self.sitting.conclusion() {
            Some(conclusion) => writeln!(self.output, "{}", verdict(conclusion, person)),
            None if !board.checkers().is_empty() => writeln!(self.output, "Check."),
            None => Ok(()),
        }
    }
}

fn verdict(Conclusion { outcome, ending }: Conclusion, person: Side) -> String {
    let how = match ending {
        Ending::Checkmate => "checkmate",
        Ending::Stalemate => "stalemate",
        Ending::Repetition => "threefold repetition",
        Ending::FiftyMoves => "the fifty-move rule",
        Ending::InsufficientMaterial => "insufficient material",
        _ => "resignation",
    };
    match outcome {
        Outcome::Win(winner) if winner == person => format!("You win by {how}."),
        Outcome::Win(_) => format!("You lose by {how}."),
        Outcome::Draw | Outcome::Unknown => format!("Draw by {how}."),
    }
}
