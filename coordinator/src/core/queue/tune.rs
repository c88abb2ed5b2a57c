//! A tune's part in a job. All the pairs of a job have one perturbation, which follows from the test's
//! seed and the job's first pair, so nothing need be kept of it.

use pawl_games::Rng;
use pawl_proto::v1::TestSpec;
use pawl_rating::spsa::{Iteration, Parameter};

/// The two players' values of each parameter, in the job that begins with `first_pair`.
pub(super) fn perturbed(spec: &TestSpec, first_pair: u32) -> [Vec<f64>; 2] {
    let at = iteration(spec, first_pair);
    let draws = spec.params.iter().zip(draws(spec, first_pair));
    let values = draws.map(|(tuned, (direction, chance))| {
        let [first, second] = Parameter::from(tuned).perturbed(at, direction, chance);
        (first, second)
    });
    values.collect::<(Vec<_>, Vec<_>)>().into()
}

/// Moves the parameters by the result of that job.
pub(super) fn update(spec: &mut TestSpec, first_pair: u32, half_points: &[u8]) {
    let at = iteration(spec, first_pair);
    let lead = half_points.iter().map(|&pair| f64::from(pair) - 2.0).sum();
    let draws = draws(spec, first_pair);
    for (tuned, (direction, _)) in spec.params.iter_mut().zip(draws) {
        let mut parameter = Parameter::from(&*tuned);
        parameter.update(at, direction, lead);
        tuned.value = parameter.value;
    }
}

fn iteration(spec: &TestSpec, first_pair: u32) -> Iteration {
    Iteration { number: (first_pair + 1).min(spec.max_pairs), total: spec.max_pairs }
}

/// For each parameter, the direction of its perturbation and the chance that rounds it.
fn draws(spec: &TestSpec, first_pair: u32) -> impl Iterator<Item = (f64, f64)> + use<> {
    let mut rng = Rng::new(Rng::mix([!spec.seed(), first_pair.into()]));
    std::iter::repeat_with(move || ([-1.0, 1.0][rng.below(2)], rng.fraction()))
}
