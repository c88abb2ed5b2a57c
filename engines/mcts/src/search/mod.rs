//! The search. Each simulation walks down the `tree` by PUCT, and has the evaluator look at one new
//! position. With few simulations, or to explore, `gumbel` chooses among the root's moves instead.

mod evaluator;
mod gumbel;
mod softmax;
mod tree;

use std::time::{Duration, Instant};

use pawl_games::{Game, MoveCode, Rng};

pub use self::evaluator::Evaluator;
use self::softmax::{argmax, softmax};
pub use self::tree::Node;

/// With fewer simulations than this, PUCT would try hardly more than the policy's favourite.
const MIN_PUCT_SIMULATIONS: u32 = 64;
/// A tree this large takes about 250 MB, and grows no further.
const MAX_VISITS: u32 = 100_000;

/// How long a search goes on.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Budget {
    /// For this many simulations, besides those of a reused tree. With none, the policy alone chooses.
    Simulations(u32),
    /// For this long.
    Time(Duration),
}

/// The result of a search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SearchResult<M> {
    /// The move to play.
    pub best: M,
    /// The value for the side to move, from −1 to 1.
    pub value: f32,
    /// Each legal move with its probability in the improved policy, which is the policy's training
    /// target.
    pub policy: Vec<(M, f32)>,
}

/// A search tree for one game, and the evaluator that it grows by.
pub struct Search<G: Game, E> {
    evaluator: E,
    root: Node<G::Move>,
}

impl<G: Game, E: Evaluator<G>> Search<G, E> {
    /// A search with an empty tree.
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, root: Node::default() }
    }

    /// Empties the tree, for another game.
    pub fn forget(&mut self) {
        self.root = Node::default();
    }

    /// Keeps the part of the tree that follows a move which has been played.
    pub fn advance(&mut self, played: MoveCode) {
        let mut branches = std::mem::take(&mut self.root).branches.into_iter();
        self.root =
            branches.find(|(mv, _)| G::encode(*mv) == played).map(|b| b.1).unwrap_or_default();
    }

    /// The root of the current tree.
    pub fn root(&self) -> &Node<G::Move> {
        &self.root
    }

    /// Searches `game`, to which the tree has been advanced, unless it has no move. With a seed for
    /// `noise`, the move is drawn from the improved policy, as self-play needs.
    pub fn run(
        &mut self,
        game: &G,
        budget: Budget,
        noise: Option<u64>,
    ) -> Option<SearchResult<G::Move>> {
        let Self { evaluator, root } = self;
        if matches!(budget, Budget::Simulations(0)) {
            return policy_only(game, evaluator);
        } else if root.branches.is_empty() {
            *root = Node::default();
            root.simulate(game.clone(), evaluator, None);
        }
        root.branches.first()?;
        let began = Instant::now();
        let best = match budget {
            _ if let Some(winning) = root.winning_branch() => winning,
            Budget::Simulations(count) if noise.is_some() || count < MIN_PUCT_SIMULATIONS => {
                gumbel::choose(root, game, evaluator, count.min(MAX_VISITS), noise.map(Rng::new))
            }
            Budget::Simulations(count) => puct(root, game, evaluator, |done| done < count),
            Budget::Time(time) => puct(root, game, evaluator, |_| began.elapsed() < time),
        };
        let moves = root.branches.iter().map(|&(mv, _)| mv);
        let (best, node) = &root.branches[best];
        Some(SearchResult {
            best: *best,
            value: node.value().unwrap_or_else(|| root.value_for_stm()),
            policy: moves.zip(gumbel::improved_policy(root)).collect(),
        })
    }
}

/// A value as the score that chess gives the same chances.
pub fn centipawns(value: f32) -> i16 {
    const SURE: f32 = 0.999;
    (800.0 * libm::atanhf(value.clamp(-SURE, SURE))).round() as i16
}

/// Simulates while `go_on` says so, and gives the most visited branch.
fn puct<G: Game>(
    root: &mut Node<G::Move>,
    game: &G,
    evaluator: &mut impl Evaluator<G>,
    go_on: impl Fn(u32) -> bool,
) -> usize {
    let mut done = 0;
    while go_on(done) && root.visits() < MAX_VISITS {
        root.simulate(game.clone(), evaluator, None);
        done += 1;
    }
    argmax(root.branches.iter().map(|(_, node)| node.visits() as f32 + node.prior()))
}

fn policy_only<G: Game>(
    game: &G,
    evaluator: &mut impl Evaluator<G>,
) -> Option<SearchResult<G::Move>> {
    let moves = game.legal_moves();
    let (value, logits) = evaluator.judge(game, &moves);
    let best = *moves.get(argmax(logits.iter().copied()))?;
    Some(SearchResult { best, value, policy: moves.into_iter().zip(softmax(logits)).collect() })
}
