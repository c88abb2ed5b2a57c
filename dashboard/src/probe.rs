//! What a net thinks of each piece on each square, found by asking it: the piece is added to a fixed
//! set of ordinary positions, and the rise in the evaluation is averaged. That works for any net.

use std::collections::HashMap;
use std::sync::LazyLock;

use cozy_chess::{Board, BoardBuilder, Color, Piece, Square};
use parking_lot::Mutex;
use pawl_alphabeta::{Limits, Net, Simd};
use pawl_arena::{EnginePlayer, Referee};
use pawl_games::chess::Chess;
use pawl_games::{Adjudication, Opening, Purpose};
use serde::Serialize;
use utoipa::ToSchema;

use crate::blocking::off_thread;
use crate::coordinator::Coordinator;
use crate::problem::Problem;

const SAMPLE_GAMES: u64 = 60;
const SAMPLE_NODES: u64 = 200;
/// The middlegame's and the endgame's samples have this many pieces or up to two fewer, kings and
/// pawns aside.
const PIECES: [u32; 2] = [12, 4];
/// A lopsided position would show a net's flat tail, and not what the piece is worth.
const MAX_LEAD: i16 = 300;
const MAX_KEPT: usize = 500;

/// The sample positions for the middlegame and for the endgame.
static SAMPLES: LazyLock<[Vec<Board>; 2]> = LazyLock::new(samples);

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Learnt)]
pub(crate) struct PieceMaps {
    pub(crate) middlegame: Vec<PieceMap>,
    pub(crate) endgame: Vec<PieceMap>,
}

/// One of White's pieces, in centipawns. They come in the order PNBRQK.
#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct PieceMap {
    /// The mean over its squares; 0 for the king, who is moved and not added.
    pub(crate) value: i32,
    /// How much each square, from a1 to h8, differs from that; null where the piece never fits.
    squares: Vec<Option<i32>>,
}

/// The nets that have been probed, by id.
#[derive(Default)]
pub(crate) struct Probes(Mutex<HashMap<String, PieceMaps>>);

impl Probes {
    pub(crate) async fn get(
        &self,
        coordinator: &Coordinator,
        id: String,
    ) -> Result<PieceMaps, Problem> {
        if let Some(maps) = self.0.lock().get(&id) {
            return Ok(maps.clone());
        }
        let net = coordinator.net(&id).await?;
        let maps = off_thread(move || PieceMaps::of(&net)).await;
        let mut kept = self.0.lock();
        if kept.len() >= MAX_KEPT {
            kept.clear();
        }
        kept.insert(id, maps.clone());
        Ok(maps)
    }
}

impl PieceMaps {
    fn of(net: &Net) -> Self {
        let mut evaluate = net.evaluation(Simd::best());
        let mut for_white = |board: &Board| {
            let score = if net.is_blank() { 0.0 } else { f64::from(evaluate(board).to_i16()) };
            if board.side_to_move() == Color::White { score } else { -score }
        };
        let [middlegame, endgame] = SAMPLES.each_ref().map(|boards| {
            Piece::ALL
                .into_iter()
                .map(|piece| PieceMap::of(piece, boards, &mut for_white))
                .collect()
        });
        Self { middlegame, endgame }
    }
}

impl PieceMap {
    fn of(piece: Piece, boards: &[Board], for_white: &mut impl FnMut(&Board) -> f64) -> Self {
        let before: Vec<f64> = boards.iter().map(&mut *for_white).collect();
        let gains = Square::ALL.map(|square| {
            let each = boards.iter().zip(&before);
            mean(each.filter_map(|(board, before)| {
                Some(for_white(&with(board, piece, square)?) - before)
            }))
        });
        let value = mean(gains.into_iter().flatten()).unwrap_or(0.0);
        Self {
            value: if piece == Piece::King { 0 } else { value.round() as i32 },
            squares: gains
                .iter()
                .map(|gain| gain.map(|gain| (gain - value).round() as i32))
                .collect(),
        }
    }
}

/// `board` with a white `piece` on `square`, if that is empty and the position is legal and quiet.
fn with(board: &Board, piece: Piece, square: Square) -> Option<Board> {
    let mut setup = BoardBuilder::from_board(board);
    setup.castle_rights = BoardBuilder::empty().castle_rights;
    setup.en_passant = None;
    if piece == Piece::King {
        *setup.square_mut(board.king(Color::White)) = None;
    }
    let was_empty = setup.square_mut(square).replace((piece, Color::White)).is_none();
    setup.build().ok().filter(|changed| was_empty && changed.checkers().is_empty())
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The samples come from games of the hand-written weights, so they are the same for every net and
/// on every machine.
fn samples() -> [Vec<Board>; 2] {
    let player = || {
        EnginePlayer::new(
            String::new(),
            &Net::classical(),
            1 << 16,
            Limits::nodes(SAMPLE_NODES, u64::MAX),
        )
    };
    let mut white = player();
    let mut black = player();
    let referee = Referee {
        cutoffs: Adjudication { max_plies: 160, win_score: 600, draw_plies: 0 },
        time_control: None,
    };
    let mut samples: [Vec<Board>; 2] = Default::default();
    for seed in 0..SAMPLE_GAMES {
        let opening = Opening::random::<Chess>(Purpose::Rating, seed);
        let game =
            referee.play(&opening, [&mut white, &mut black], || true).expect("nothing stops it");
        let mut taken: [Option<Board>; 2] = [None, None];
        let visit = |position: &Chess, _, ply: &pawl_games::Ply| {
            let board = position.board();
            let pawns = board.pieces(Piece::Pawn);
            let has_room = (pawns & board.colors(Color::White)).len() < 8;
            if ply.quiet && has_room && ply.mover_score.is_some_and(|score| score.abs() < MAX_LEAD)
            {
                let pieces = (board.occupied() - pawns).len() - 2;
                for phase in
                    (0..2).filter(|&phase| (PIECES[phase] - 2..=PIECES[phase]).contains(&pieces))
                {
                    taken[phase].get_or_insert_with(|| board.clone());
                }
            }
        };
        game.replay(visit).expect("it has just been played");
        for (boards, board) in samples.iter_mut().zip(taken) {
            if let Some(board) = board {
                boards.extend([mirrored(&board), board]);
            }
        }
    }
    samples
}

/// `board` with its files reversed, so that the squares that a castled king usually occupies are
/// sampled too.
fn mirrored(board: &Board) -> Board {
    let mut setup = BoardBuilder::empty();
    setup.side_to_move = board.side_to_move();
    for square in board.occupied() {
        *setup.square_mut(square.flip_file()) = board.piece_on(square).zip(board.color_on(square));
    }
    setup.build().expect("the mirror of a legal position is legal")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probing_finds_the_usual_piece_values_in_both_kinds_of_net_and_nothing_in_a_blank_one() {
        assert!(
            SAMPLES.iter().all(|boards| boards.len() >= 10),
            "{:?}",
            SAMPLES.each_ref().map(Vec::len)
        );
        for net in [Net::classical(), Net::builtin()] {
            let PieceMaps { middlegame, endgame } = PieceMaps::of(&net);
            let value = |piece: Piece| middlegame[piece as usize].value;
            assert!([Piece::Pawn, Piece::Knight, Piece::Rook, Piece::Queen].map(value).is_sorted());
            let on =
                |piece: Piece, square: Square| endgame[piece as usize].squares[square as usize];
            assert!(on(Piece::Knight, Square::D5) > on(Piece::Knight, Square::A1));
            assert!(on(Piece::Pawn, Square::B7) > on(Piece::Pawn, Square::B2));
            assert_eq!(on(Piece::Pawn, Square::B8), None);
        }
        assert!(PieceMaps::of(&Net::zero()).endgame.iter().all(|piece| piece.value == 0));
    }
}
