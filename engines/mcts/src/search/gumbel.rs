//! Choosing at the root by sequential halving, which improves on the policy even with a handful of
//! simulations (Danihelka and others, "Policy improvement by planning with Gumbel", 2022).

use pawl_games::{Game, Rng};

use super::softmax::softmax;
use super::tree::POLICY_TEMPERATURE;
use super::{Evaluator, Node};

const MAX_CANDIDATES: usize = 16;
/// A difference in value is worth this many logits for each visit of the most visited move, which is
/// credited with `C_VISIT` more.
const C_SCALE: f32 = 0.3;
const C_VISIT: f32 = 50.0;
/// The temperature of the root's policy. Each generation adds its search's values to the logits of
/// the last, so at 1 the policy would grow ever sharper, and never try a move again once it had
/// given up on it.
const ROOT_TEMPERATURE: f32 = 1.15;

/// Spends `simulations` on ever fewer moves, and gives the branch of the last one left.
pub(super) fn choose<G: Game>(
    root: &mut Node<G::Move>,
    game: &G,
    evaluator: &mut impl Evaluator<G>,
    simulations: u32,
    mut noise: Option<Rng>,
) -> usize {
    let mut draw = || noise.as_mut().map_or(0.0, gumbel);
    let gumbels: Vec<f32> = root.branches.iter().map(|_| draw()).collect();
    let mut candidates: Vec<usize> = (0..gumbels.len()).collect();
    let keep_best = |candidates: &mut Vec<usize>, logits: Vec<f32>, count: usize| {
        candidates.sort_by(|&a, &b| (logits[b] + gumbels[b]).total_cmp(&(logits[a] + gumbels[a])));
        candidates.truncate(count);
    };
    let mut left = simulations as usize;
    let count = (left / 2).clamp(2, MAX_CANDIDATES);
    keep_best(&mut candidates, root.branches.iter().map(|(_, node)| logit(node)).collect(), count);
    while candidates.len() > 1 {
        let rounds = candidates.len().next_power_of_two().ilog2() as usize;
        let each = (left / (rounds * candidates.len())).max(1);
        for &branch in candidates.iter().cycle().take((each * candidates.len()).min(left)) {
            root.simulate(game.clone(), evaluator, Some(branch));
            left -= 1;
        }
        let half = candidates.len().div_ceil(2);
        keep_best(&mut candidates, improved_logits(root), half);
    }
    candidates[0]
}

/// The policy, shifted toward the moves that the search has found better than their position.
pub(super) fn improved_policy<M: Copy>(root: &Node<M>) -> Vec<f32> {
    softmax(improved_logits(root))
}

fn improved_logits<M: Copy>(root: &Node<M>) -> Vec<f32> {
    let nodes = || root.branches.iter().map(|(_, node)| node);
    let most_visits = nodes().map(Node::visits).max().unwrap_or(0);
    let scale = C_SCALE * (C_VISIT + most_visits as f32);
    let untried = mixed_value(root);
    nodes().map(|node| logit(node) + scale * node.value().unwrap_or(untried)).collect()
}

/// What a move drawn from the policy is worth, by the evaluator and by the moves that were tried.
fn mixed_value<M: Copy>(root: &Node<M>) -> f32 {
    let mut visits = 0.0;
    let mut priors = f32::MIN_POSITIVE;
    let mut values = 0.0;
    for (_, node) in root.branches.iter().filter(|(_, node)| node.visits() > 0) {
        visits += node.visits() as f32;
        priors += node.prior();
        values += node.prior() * node.value().unwrap_or(0.0);
    }
    (visits * values / priors - root.raw_value) / (1.0 + visits)
}

fn logit<M: Copy>(node: &Node<M>) -> f32 {
    libm::logf(node.prior().max(f32::MIN_POSITIVE)) * POLICY_TEMPERATURE / ROOT_TEMPERATURE
}

fn gumbel(rng: &mut Rng) -> f32 {
    -libm::log(-libm::log(rng.fraction().max(f64::MIN_POSITIVE))) as f32
}
