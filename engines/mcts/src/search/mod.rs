//! The search. Each simulation walks down the `tree` by PUCT, and has the judge look at one new
//! position. With few simulations, or to explore, `gumbel` chooses among the root's moves instead.

mod gumbel;
mod tree;

use std::time::{Duration, Instant};

use pawl_games::{Game, MoveCode, Rng};

pub use self::tree::Node;

/// With fewer simulations than this, PUCT would try hardly more than the policy's favourite.
const LEAST_FOR_PUCT: u32 = 64;
/// A tree this large takes about 250 MB, and grows no further.
const MAX_VISITS: u32 = 100_000;

/// What guides a search.
pub trait Judge<G: Game> {
    /// The value of `game` for its side to move, from −1 to 1, and a logit for each of `moves`.
    fn judge(&mut self, game: &G, moves: &[G::Move]) -> (f32, Vec<f32>);
}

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
pub struct Finding<M> {
    /// The move to play.
    pub best: M,
    /// For the side to move, from −1 to 1.
    pub value: f32,
    /// Each legal move with its share of the search's favour: what the policy should learn.
    pub policy: Vec<(M, f32)>,
}

/// A search tree for one game, and the judge that it grows by.
pub struct Search<G: Game, J> {
    judge: J,
    root: Node<G::Move>,
}

impl<G: Game, J: Judge<G>> Search<G, J> {
    /// With an empty tree.
    pub fn new(judge: J) -> Self {
        Self { judge, root: Node::default() }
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

    /// The tree as it stands.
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
    ) -> Option<Finding<G::Move>> {
        let Self { judge, root } = self;
        if matches!(budget, Budget::Simulations(0)) {
            return first_thought(game, judge);
        } else if root.branches.is_empty() {
            *root = Node::default();
            root.simulate(game.clone(), judge, None);
        }
        root.branches.first()?;
        let began = Instant::now();
        let best = match budget {
            _ if let Some(winning) = root.winning_branch() => winning,
            Budget::Simulations(count) if noise.is_some() || count < LEAST_FOR_PUCT => {
                gumbel::choose(root, game, judge, count.min(MAX_VISITS), noise.map(Rng::new))
            }
            Budget::Simulations(count) => puct(root, game, judge, |done| done < count),
            Budget::Time(time) => puct(root, game, judge, |_| began.elapsed() < time),
        };
        let moves = root.branches.iter().map(|&(mv, _)| mv);
        let (best, node) = &root.branches[best];
        Some(Finding {
            best: *best,
            value: node.value().unwrap_or_else(|| root.value_for_mover()),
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
    judge: &mut impl Judge<G>,
    go_on: impl Fn(u32) -> bool,
) -> usize {
    let mut done = 0;
    while go_on(done) && root.visits() < MAX_VISITS {
        root.simulate(game.clone(), judge, None);
        done += 1;
    }
    highest(root.branches.iter().map(|(_, node)| node.visits() as f32 + node.prior()))
}

fn first_thought<G: Game>(game: &G, judge: &mut impl Judge<G>) -> Option<Finding<G::Move>> {
    let moves = game.legal_moves();
    let (value, logits) = judge.judge(game, &moves);
    let best = *moves.get(highest(logits.iter().copied()))?;
    Some(Finding { best, value, policy: moves.into_iter().zip(softmax(logits)).collect() })
}

/// The place of the first of the highest.
fn highest(scores: impl Iterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    scores.enumerate().fold((0, f32::NEG_INFINITY), higher).0
}

fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let most = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - most));
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= sum);
    logits
}
