//! The baseline that a trained player should beat: a full-width search that only counts material.

use pawl_games::{Game, Rng};

const WIN: i32 = 1_000_000;

/// The best move by a search of `depth` plies, unless there is no move. `lead` is what the side to
/// move is ahead by. `rng` chooses among equals.
pub fn minimax<G: Game>(
    game: &G,
    depth: u32,
    lead: &impl Fn(&G) -> i32,
    rng: &mut Rng,
) -> Option<G::Move> {
    let mut moves = game.legal_moves();
    rng.shuffle(&mut moves);
    best(game, moves, depth.max(1), [-i32::MAX, i32::MAX], lead).1
}

fn best<G: Game>(
    game: &G,
    moves: Vec<G::Move>,
    depth: u32,
    [mut alpha, beta]: [i32; 2],
    lead: &impl Fn(&G) -> i32,
) -> (i32, Option<G::Move>) {
    let mut chosen = None;
    for mv in moves {
        let score = -score(&game.after(mv), depth - 1, [-beta, -alpha], lead);
        if score > alpha {
            alpha = score;
            chosen = Some(mv);
        }
        if alpha >= beta {
            break;
        }
    }
    (alpha, chosen)
}

fn score<G: Game>(game: &G, depth: u32, window: [i32; 2], lead: &impl Fn(&G) -> i32) -> i32 {
    match game.conclusion().and_then(|end| end.outcome.half_points(game.side_to_move())) {
        // The sooner the end, the more depth is left.
        Some(half_points) => (i32::from(half_points) - 1) * (WIN + depth as i32),
        None if depth == 0 => lead(game),
        None => best(game, game.legal_moves(), depth, window, lead).0,
    }
}
