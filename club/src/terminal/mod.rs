//! A game against the engine, in a terminal or through a pipe.

mod board;
mod mistake;

use std::io::{self, BufRead, Read, Write};
use std::time::SystemTime;

use cozy_chess::{Board, Color};
use pawl_arena::Player;
use pawl_games::chess::{Chess, legal_moves, read_san, write_fen, write_move};
use pawl_games::{Ending, Game, GameResult, Outcome, Side, text};

use crate::game::player_names;
use crate::session::GameSession;

const MAX_LINE_BYTES: u64 = 1 << 16;
const HELP: &str =
    "Type a move as e2e4 or Nf3, or one of: undo, moves, board, fen, pgn, resign, help, quit.";

/// The configuration of a game in a terminal.
pub struct Table {
    /// The first position.
    pub start: Board,
    /// The person's side.
    pub person: Side,
    /// The player of the other side.
    pub opponent: Box<dyn Player<Chess>>,
    /// Whether the board is drawn in colours.
    pub colours: bool,
    /// Whether a person is typing. Otherwise there is no prompt, and a mistake is an error, since the
    /// moves after it were meant for another position.
    pub interactive: bool,
}

struct Console<W> {
    table: Table,
    session: GameSession,
    output: W,
}

impl Table {
    /// The prompt that asks a person for a line.
    #[doc(hidden)]
    pub const PROMPT: &str = "> ";

    /// Plays until `quit` or the end of `input`.
    pub fn play(self, mut input: impl BufRead, output: impl Write) -> io::Result<()> {
        let prompt = if self.interactive { Self::PROMPT } else { "" };
        self.play_lines(output, |output| {
            output.write_all(prompt.as_bytes())?;
            output.flush()?;
            let mut line = Vec::new();
            match input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
                0 => Ok(None),
                MAX_LINE_BYTES => Err(io::Error::other("a line of input is over 64 KiB long")),
                _ => Ok(Some(text::decode(&line))),
            }
        })
    }

    /// Plays with the lines that `read_line` gives. It shows the prompt itself, as a line editor must.
    #[doc(hidden)]
    pub fn play_lines<W: Write>(
        mut self,
        output: W,
        mut read_line: impl FnMut(&mut W) -> io::Result<Option<String>>,
    ) -> io::Result<()> {
        let session = GameSession::new(self.start.clone());
        self.opponent.new_game(session.game()).map_err(io::Error::other)?;
        let mut console = Console { table: self, session, output };
        console.greet()?;
        loop {
            let Some(line) = read_line(&mut console.output)? else { return Ok(()) };
            for word in line.split(|c: char| c.is_whitespace() || c == ',') {
                if ["quit", "exit"].contains(&word.to_lowercase().as_str()) {
                    return Ok(());
                } else if !console.apply(word)? {
                    break;
                }
            }
        }
    }
}

impl<W: Write> Console<W> {
    fn greet(&mut self) -> io::Result<()> {
        let colour = if self.table.person == Side::First { "White" } else { "Black" };
        writeln!(self.output, "You are {colour}, against {}.\n{HELP}", self.table.opponent.name())?;
        self.reply()
    }

    /// Carries out one move or command, and returns whether the rest of the line still applies.
    fn apply(&mut self, word: &str) -> io::Result<bool> {
        let board = self.session.game().board().clone();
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
                let players = player_names("?", person, self.table.opponent.name());
                write!(self.output, "{}", self.session.pgn(players, SystemTime::now(), None))?;
            }
            "undo" => match self.session.take_back(person) {
                true => self.show()?,
                false => return self.refuse("You have made no move to take back.".into()),
            },
            _ if self.session.conclusion().is_some() => {
                return self
                    .refuse("The game is over. You can still type undo, pgn or quit.".into());
            }
            "resign" => {
                self.session.declare(Outcome::Win(!person), Ending::Declared);
                self.reply()?;
            }
            _ => match read_san(&board, word) {
                Ok(mv) => {
                    self.session.play(mv, None);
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
        if self.session.conclusion().is_none()
            && self.session.game().side_to_move() != self.table.person
        {
            self.output.flush()?;
            let choice = self.session.ask(&mut *self.table.opponent).map_err(io::Error::other)?;
            let mv = write_move(self.session.game().board(), choice.mv, false);
            self.session.play(choice.mv, choice.score);
            writeln!(self.output, "{} plays {mv}", self.table.opponent.name())?;
        }
        self.show()
    }

    fn show(&mut self) -> io::Result<()> {
        let board = self.session.game().board();
        let person = self.table.person;
        let perspective = if person == Side::First { Color::White } else { Color::Black };
        writeln!(
            self.output,
            "{}",
            board::draw(board, perspective, self.session.last_move(), self.table.colours)
        )?;
        match self.session.conclusion() {
            Some(conclusion) => writeln!(self.output, "{}", verdict(conclusion, person)),
            None if !board.checkers().is_empty() => writeln!(self.output, "Check."),
            None => Ok(()),
        }
    }
}

fn verdict(GameResult { outcome, ending }: GameResult, person: Side) -> String {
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
