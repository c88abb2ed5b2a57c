//! Writing a game as PGN.

use cozy_chess::util::display_san_move;
use cozy_chess::{Board, Color};

use crate::chess::{Chess, is_chess960, write_fen};
use crate::{Ending, Game, Outcome, Ply, Record, RecordError, Side};

const LINE_WIDTH: usize = 79;
/// Marks the games whose evaluations are their players' own.
pub(super) const ANNOTATOR: &str = "Pawl";

/// What PGN says of a game beyond its record.
#[derive(Debug, Clone, Default)]
pub struct PgnHeader {
    /// The name of the match.
    pub event: String,
    /// `YYYY.MM.DD`.
    pub date: String,
    /// The game's place in the match.
    pub round: String,
    /// In PGN's form, such as `10+0.1`, if the game had a clock.
    pub time_control: Option<String>,
}

/// The game in PGN's export format. A move's score follows it as `[%eval …]`, for White, and
/// each move of the opening has the comment `book`.
pub fn write_pgn(record: &Record, header: &PgnHeader) -> Result<String, RecordError> {
    let start: Chess = record.opening.start_game()?;
    let tags = tags(record, header, start.board());
    let mut text: String = tags.iter().map(|(name, value)| tag(name, value)).collect();

    let mut line = String::new();
    for word in movetext(record, start)? {
        if line.is_empty() || line.len() + 1 + word.len() > LINE_WIDTH {
            text.extend([line.as_str(), "\n"]);
            line = word;
        } else {
            line.extend([" ", &word]);
        }
    }
    Ok(text + &line + "\n\n")
}

fn tags(record: &Record, header: &PgnHeader, start: &Board) -> Vec<(&'static str, String)> {
    let name = |player: &str| if player.is_empty() { "?" } else { player }.to_owned();
    let mut tags = vec![
        ("Event", header.event.clone()),
        ("Site", "?".into()),
        ("Date", header.date.clone()),
        ("Round", header.round.clone()),
        ("White", name(&record.players[0])),
        ("Black", name(&record.players[1])),
        ("Result", result(record).into()),
    ];
    if is_chess960(start) {
        tags.push(("Variant", "Chess960".into()));
    }
    if *start != Board::default() {
        tags.extend([("SetUp", "1".into()), ("FEN", write_fen(start))]);
    }
    let termination = match record.conclusion.ending {
        Ending::MoveLimit | Ending::Adjudication => "adjudication",
        Ending::OutOfTime => "time forfeit",
        Ending::IllegalMove => "rules infraction",
        Ending::Abandonment => "abandoned",
        Ending::Unfinished => "unterminated",
        _ => "normal",
    };
    tags.push(("TimeControl", header.time_control.clone().unwrap_or("-".into())));
    tags.push(("Termination", termination.into()));
    tags.push(("Annotator", ANNOTATOR.into()));
    tags
}

fn tag(name: &str, value: &str) -> String {
    let value = value.replace(char::is_control, " ").replace('\\', r"\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]\n")
}

fn result(record: &Record) -> &'static str {
    match record.conclusion.outcome {
        Outcome::Win(Side::First) => "1-0",
        Outcome::Win(Side::Second) => "0-1",
        Outcome::Draw => "1/2-1/2",
        Outcome::Unknown => "*",
    }
}

fn movetext(record: &Record, mut game: Chess) -> Result<Vec<String>, RecordError> {
    let opening =
        record.opening.moves.iter().map(|&mv| Ply { mv, mover_score: None, quiet: false });
    let mut words: Vec<String> = Vec::new();
    for (index, ply) in opening.chain(record.plies.iter().copied()).enumerate() {
        let mv = game.decode(ply.mv).ok_or(RecordError::IllegalMove { ply: index + 1 })?;
        let board = game.board();
        let stm = game.board().side_to_move();
        if stm == Color::White {
            words.push(format!("{}.", board.fullmove_number()));
        } else if words.last().is_none_or(|word| word.ends_with('}')) {
            words.push(format!("{}...", board.fullmove_number()));
        }
        words.push(display_san_move(board, mv).to_string());
        words.extend((index < record.opening.moves.len()).then(|| "{book}".into()));
        words.extend(ply.mover_score.and_then(|score| evaluation(score, stm)));
        game.play(mv);
    }
    words.push(result(record).into());
    Ok(words)
}

/// The comment for the position after a move, unless that move mates.
fn evaluation(mover_score: i16, stm: Color) -> Option<String> {
    let score = i32::from(mover_score) * if stm == Color::White { 1 } else { -1 };
    match Ply::MATE - score.abs() {
        ..=1 => None,
        plies @ ..=Ply::LONGEST_MATE => {
            Some(format!("{{[%eval #{}]}}", score.signum() * (plies / 2)))
        }
        _ => Some(format!("{{[%eval {:.2}]}}", f64::from(score) / 100.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GameResult, Opening};

    #[test]
    fn a_game_is_written_as_the_standard_says_and_names_stay_text() {
        let code = |mv: &str| Chess::encode(mv.parse().unwrap());
        let ply = |(mv, score)| Ply { mv: code(mv), mover_score: Some(score), quiet: false };
        let record = Record {
            policies: Vec::new(),
            players: ["a \"b\"]\n[Result \\".into(), "c".into()],
            opening: Opening { start: String::new(), moves: vec![code("f2f3")] },
            plies: [("e7e5", 50), ("g2g4", -31_998), ("d8h4", 31_999)].map(ply).into(),
            conclusion: GameResult {
                outcome: Outcome::Win(Side::Second),
                ending: Ending::Checkmate,
            },
        };
        let event = "E".into();
        let date = "2026.01.02".into();
        let round = "1.2".into();
        let header = PgnHeader { event, date, round, time_control: None };
        let expected = r#"[Event "E"]
[Site "?"]
[Date "2026.01.02"]
[Round "1.2"]
[White "a \"b\"] [Result \\"]
[Black "c"]
[Result "0-1"]
[TimeControl "-"]
[Termination "normal"]
[Annotator "Pawl"]

1. f3 {book} 1... e5 {[%eval -0.50]} 2. g4 {[%eval #-1]} 2... Qh4# 0-1

"#;
        assert_eq!(write_pgn(&record, &header).unwrap(), expected);
    }
}
