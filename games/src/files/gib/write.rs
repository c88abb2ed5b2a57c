//! Writing a record as Janggi programs read it.

use encoding_rs::EUC_KR;

use super::headers::{BOARD, DRAW, EVENT, PLAYERS, RESULT, SET_UPS, SIDES};
use super::moves::{self, NAMES};
use crate::janggi::{Janggi, SetUp, Square};
use crate::{Ending, Game, GameResult, Outcome, Record, RecordError};

const PLIES_IN_A_LINE: usize = 6;

/// `record` as a part of a .gib file, in CP949.
pub fn write_gib(record: &Record, event: &str) -> Result<Vec<u8>, RecordError> {
    let mut game: Janggi = record.opening.start_game()?;
    let mut headers = vec![(EVENT, event.to_owned())];
    headers.extend(PLAYERS.into_iter().zip(record.players.clone()));
    headers.extend(start(&game));
    let mut plies = Vec::new();
    for (code, ply) in record.moves().zip(1..) {
        let mv = game.decode_recorded(code).ok_or(RecordError::IllegalMove { ply })?;
        plies.push(format!("{ply}. {}", moves::write(&game, mv)));
        game.play(mv);
    }
    headers.extend([("총수", plies.len().to_string()), (RESULT, result(record.conclusion))]);

    let plain = |value: &str| value.replace(|c: char| c == '"' || c.is_control(), " ");
    let lines = headers.iter().map(|(key, value)| format!("[{key} \"{}\"]", plain(value)));
    let moves = plies.chunks(PLIES_IN_A_LINE).map(|line| line.join(" "));
    let lines: Vec<_> = lines.chain([String::new()]).chain(moves).collect();
    Ok(EUC_KR.encode(&(lines.join("\r\n") + "\r\n\r\n")).0.into_owned())
}

fn start(game: &Janggi) -> Vec<(&'static str, String)> {
    let mut starts = SetUp::ALL.into_iter().flat_map(|cho| SetUp::ALL.map(|han| [cho, han]));
    if let Some(set_ups) = starts.find(|&[cho, han]| SetUp::start(cho, han) == game.fen()) {
        return SET_UPS.into_iter().zip(set_ups.map(|set_up| set_up.name().into())).collect();
    }
    let rank = |rank| {
        let mut text = String::new();
        let mut next = 0;
        for square in (0..Square::FILES).filter_map(|file| Square::new(file, rank)) {
            if let Some(piece) = game.board().piece_on(square) {
                text.extend((square.file() > next).then(|| (square.file() - next).to_string()));
                text.extend(NAMES[piece.role as usize].chars().nth(piece.side as usize));
                next = square.file() + 1;
            }
        }
        text
    };
    let ranks: Vec<String> = (0..Square::RANKS).map(rank).collect();
    vec![(BOARD, format!("{} {}", ranks.join("/"), SIDES[game.side_to_move() as usize][0]))]
}

fn result(GameResult { outcome, ending }: GameResult) -> String {
    let manner = match ending {
        Ending::Checkmate => "완승",
        Ending::OutOfTime => "시간승",
        Ending::IllegalMove | Ending::Abandonment => "실격승",
        Ending::Declared | Ending::Adjudication | Ending::PerpetualCheck => "승",
        _ => "점수승",
    };
    match outcome {
        Outcome::Win(winner) => format!("{} {manner}", SIDES[winner as usize][0]),
        Outcome::Draw => DRAW.into(),
        Outcome::Unknown => "미상".into(),
    }
}
