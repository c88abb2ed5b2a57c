//! An engine's move, and the tree in which it found it.

use std::cmp::Reverse;

use pawl_games::janggi::{Janggi, Move};
use pawl_games::{Game, Rng};
use pawl_mcts::net::Network;
use pawl_mcts::{Budget, Node, Search, Simd, minimax};
use serde::Serialize;
use utoipa::ToSchema;

use super::board::{play_through, step};
use crate::error::{Error, Result};
use crate::line::Line;
use crate::step::Step;

/// The tree has a node for each simulation, and is sent whole.
const MAX_SIMULATIONS: u32 = 10_000;
/// At a greater depth a move can take minutes.
const MAX_DEPTH: u32 = 4;

/// The engine that is asked for a move.
pub enum Opponent {
    /// A net and its simulations. With none, its policy alone chooses.
    Tree(Network, u32),
    /// A search for material, of so many plies.
    Minimax(u32),
}

/// An engine's move.
#[derive(Debug, Serialize, ToSchema)]
pub struct Reply {
    step: Step,
    /// Every legal move, the most visited first. Minimax keeps no tree, and gives none.
    tree: Vec<Branch>,
    /// What the engine makes of its position, from −1 to 1; null for minimax.
    value: Option<f32>,
}

#[derive(Debug, Serialize, ToSchema)]
struct Branch {
    #[serde(flatten)]
    step: Step,
    visits: u32,
    /// The policy's probability for the move.
    prior: f32,
    /// From −1 to 1, for the side that makes the move; null if it was never tried.
    value: Option<f32>,
    /// The answers that were tried.
    #[schema(no_recursion)]
    branches: Vec<Branch>,
}

impl Opponent {
    /// The engine's move after `line`.
    pub fn reply(&self, line: &Line) -> Result<Reply> {
        let game = play_through(line)?;
        let ended = || Error::conflict("the game has ended");
        if game.conclusion().is_some() {
            return Err(ended());
        }
        let (mv, tree, value) = match *self {
            Self::Tree(ref network, simulations @ ..=MAX_SIMULATIONS) => {
                let mut search = Search::new(network.inference(Simd::best()));
                let found = search.run(&game, Budget::Simulations(simulations), None);
                let found = found.ok_or_else(ended)?;
                (found.best, branches(&game, search.root(), 0), Some(found.value))
            }
            Self::Minimax(depth @ 1..=MAX_DEPTH) => {
                let mv = minimax(&game, depth, &Janggi::material_lead, &mut Rng::new(game.key()));
                (mv.ok_or_else(ended)?, Vec::new(), None)
            }
            Self::Tree(..) => {
                return Err(Error::Invalid(format!(
                    "a search has at most {MAX_SIMULATIONS} simulations"
                )));
            }
            Self::Minimax(_) => {
                return Err(Error::Invalid(format!("minimax's depth is 1 to {MAX_DEPTH} here")));
            }
        };
        Ok(Reply { step: step(&game, mv), tree, value })
    }
}

fn branches(game: &Janggi, node: &Node<Move>, least_visits: u32) -> Vec<Branch> {
    let tried = node.branches().iter().filter(|(_, node)| node.visits() >= least_visits);
    let branch = |(mv, node): &(Move, Node<Move>)| Branch {
        step: step(game, *mv),
        visits: node.visits(),
        prior: node.prior(),
        value: node.value(),
        branches: branches(&game.after(*mv), node, 1),
    };
    let mut branches: Vec<_> = tried.map(branch).collect();
    branches.sort_by_key(|branch| Reverse((branch.visits, branch.prior.to_bits())));
    branches
}
