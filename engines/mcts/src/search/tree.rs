//! The tree, and one simulation's way through it.

use pawl_games::Game;

use super::Evaluator;
use super::softmax::{argmax, softmax};

/// How much a move's prior counts beside its value.
const C_PUCT: f32 = 1.25;
/// First play urgency (FPU): an unvisited move is taken to be up to this much worse than its
/// position.
const FPU_REDUCTION: f32 = 0.25;
/// The policy's logits are divided by this, so that PUCT also tries moves that the net overlooks.
pub(super) const POLICY_TEMPERATURE: f32 = 1.5;

/// A position in a search tree. Its values are for the side that has moved into it.
#[derive(Debug, Clone)]
pub struct Node<M> {
    prior: f32,
    visits: u32,
    total: f32,
    /// The evaluator's own value, before any search.
    pub(super) raw_value: f32,
    /// Its value, if the game is over here or is won with the next move.
    proven: Option<f32>,
    pub(super) branches: Vec<(M, Self)>,
}

impl<M> Default for Node<M> {
    fn default() -> Self {
        Self {
            prior: 1.0,
            visits: 0,
            total: 0.0,
            raw_value: 0.0,
            proven: None,
            branches: Vec::new(),
        }
    }
}

impl<M: Copy> Node<M> {
    /// The policy's probability for the move that leads here, softened by a temperature.
    pub fn prior(&self) -> f32 {
        self.prior
    }

    /// The simulations that have come here.
    pub fn visits(&self) -> u32 {
        self.visits
    }

    /// Its value from −1 to 1, if it has been visited or proven.
    pub fn value(&self) -> Option<f32> {
        self.proven.or((self.visits > 0).then(|| self.total / self.visits as f32))
    }

    /// The legal moves, once it has been visited.
    pub fn branches(&self) -> &[(M, Self)] {
        &self.branches
    }

    pub(super) fn value_for_stm(&self) -> f32 {
        -self.value().unwrap_or(0.0)
    }

    /// A move that wins at once.
    pub(super) fn winning_branch(&self) -> Option<usize> {
        self.branches.iter().position(|(_, node)| node.proven == Some(1.0))
    }

    /// Runs one simulation from this node, whose position is `game`, and gives the value found. It
    /// takes the branch `first` if there is one.
    pub(super) fn simulate<G: Game<Move = M>>(
        &mut self,
        mut game: G,
        evaluator: &mut impl Evaluator<G>,
        first: Option<usize>,
    ) -> f32 {
        let value = match self.proven {
            Some(value) => value,
            None if self.branches.is_empty() => self.expand(&game, evaluator),
            None => {
                let chosen = first.unwrap_or_else(|| self.select_by_puct());
                let (mv, node) = &mut self.branches[chosen];
                game.play(*mv);
                -node.simulate(game, evaluator, None)
            }
        };
        self.visits += 1;
        self.total += value;
        value
    }

    /// Looks one move ahead for the game's end, which a young policy would take long to stumble on.
    fn expand<G: Game<Move = M>>(&mut self, game: &G, evaluator: &mut impl Evaluator<G>) -> f32 {
        let moves = game.legal_moves();
        let (value, mut logits) = evaluator.judge(game, &moves);
        let branch = |(mv, prior)| {
            let end = game.after(mv).conclusion();
            let half_points = end.and_then(|end| end.outcome.half_points(game.side_to_move()));
            let proven = half_points.map(|half_points| f32::from(half_points) - 1.0);
            (mv, Self { prior, proven, ..Self::default() })
        };
        logits.iter_mut().for_each(|logit| *logit /= POLICY_TEMPERATURE);
        self.branches = moves.into_iter().zip(softmax(logits)).map(branch).collect();
        self.raw_value = -value;
        self.proven = self.winning_branch().map(|_| -1.0);
        self.proven.unwrap_or(self.raw_value)
    }

    /// PUCT: the best sum of a move's value and a bonus that its visits use up.
    fn select_by_puct(&self) -> usize {
        let nodes = || self.branches.iter().map(|(_, node)| node);
        let tried: f32 = nodes().filter(|node| node.visits > 0).map(|node| node.prior).sum();
        let untried_value = self.value_for_stm() - FPU_REDUCTION * tried.sqrt();
        let bonus = C_PUCT * (self.visits as f32).sqrt();
        argmax(nodes().map(|node| {
            node.value().unwrap_or(untried_value) + bonus * node.prior / (1 + node.visits) as f32
        }))
    }
}
