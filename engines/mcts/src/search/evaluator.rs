//! The source of a search's values and priors.

use pawl_games::Game;

/// What guides a search: a policy and value net, or anything that stands in for one.
pub trait Evaluator<G: Game> {
    /// Evaluates `game`. It returns the value for the side to move, from −1 to 1, and a policy
    /// logit for each of `moves`.
    fn judge(&mut self, game: &G, moves: &[G::Move]) -> (f32, Vec<f32>);
}
