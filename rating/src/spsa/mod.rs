//! Tuning by simultaneous perturbation stochastic approximation (SPSA), with the schedules that
//! OpenBench and fishtest use. One iteration is one game pair.

mod lines;

pub use self::lines::{read_parameters, write_parameters};

/// The stability constant A, as a share of the iterations.
const STABILITY: f64 = 0.1;
/// The exponent with which the gain a falls.
const ALPHA: f64 = 0.602;
/// The exponent with which the perturbation c falls.
const GAMMA: f64 = 0.101;
/// A smaller perturbation would often give both players the same integer.
const LEAST_INTEGER_PERTURBATION: f64 = 0.5;

/// A UCI option that is tuned.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// The option's name.
    pub name: String,
    /// Whether it takes only whole numbers.
    pub is_integer: bool,
    /// Whether its line gave its type, as OpenBench's do and fishtest's do not.
    pub is_typed: bool,
    /// Its value θ, which is not rounded.
    pub value: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The perturbation at the last iteration.
    pub c_end: f64,
    /// The learning rate at the last iteration.
    pub r_end: f64,
}

/// A place in a tune.
#[derive(Debug, Clone, Copy)]
pub struct Iteration {
    /// It counts from 1.
    pub number: u32,
    /// How many the tune has.
    pub total: u32,
}

impl Parameter {
    /// Says why it cannot be tuned, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let Self { name, value, min, max, c_end, r_end, .. } = self;
        let fault = if ![value, min, max, c_end, r_end].iter().all(|number| number.is_finite()) {
            "has a number that is not finite".to_owned()
        } else if min >= max {
            format!("has a minimum of {min}, which is not below its maximum of {max}")
        } else if !(min..=max).contains(&value) {
            format!("starts at {value}, which is not from {min} to {max}")
        } else if self.is_integer && (min.fract() != 0.0 || max.fract() != 0.0) {
            "is an integer, and its minimum or its maximum is not".to_owned()
        } else if *c_end <= 0.0 || *r_end <= 0.0 {
            "needs a c_end and an r_end above 0".to_owned()
        } else {
            return Ok(());
        };
        Err(format!("the parameter {name:.60} {fault}"))
    }

    /// The values of the two players, θ + cΔ and θ − cΔ. `direction` is Δ, which is 1 or −1.
    /// `chance`, from 0 to 1, rounds an integer up or down so that it is right on average.
    pub fn perturbed(&self, at: Iteration, direction: f64, chance: f64) -> [f64; 2] {
        let step = self.perturbation(at) * direction;
        [self.value + step, self.value - step].map(|value| {
            let value = if self.is_integer { (value + chance).floor() } else { value };
            value.clamp(self.min, self.max)
        })
    }

    /// Moves θ after games in which the first player had `lead` more wins than losses.
    pub fn update(&mut self, at: Iteration, direction: f64, lead: f64) {
        let total = f64::from(at.total);
        let stability = STABILITY * total;
        let decay = libm::pow((stability + total) / (stability + f64::from(at.number)), ALPHA);
        let gain = self.r_end * self.c_end * self.c_end * decay;
        let step = gain / self.perturbation(at) * lead * direction;
        self.value = (self.value + step).clamp(self.min, self.max);
    }

    fn perturbation(&self, at: Iteration) -> f64 {
        let c = self.c_end * libm::pow(f64::from(at.total) / f64::from(at.number), GAMMA);
        if self.is_integer { c.max(LEAST_INTEGER_PERTURBATION) } else { c }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::elo::expected_score;

    /// Seeded fractions from 0 to 1.
    fn fractions(mut state: u64) -> impl FnMut() -> f64 {
        move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 11) as f64 / (1u64 << 53) as f64
        }
    }

    #[test]
    fn the_last_iteration_perturbs_by_c_end_and_learns_at_r_end() {
        let mut parameter = read_parameters("A, float, 50, 0, 100, 4, 0.01").unwrap().remove(0);
        let last = Iteration { number: 1000, total: 1000 };
        assert_eq!(parameter.perturbed(last, -1.0, 0.3), [46.0, 54.0]);
        parameter.update(last, -1.0, 2.0);
        assert!((parameter.value - (50.0 - 0.01 * 4.0 * 2.0)).abs() < 1e-12);

        // c = 4 · 1000^0.101 = 8.036, and a = 0.16 · (1100 / 101)^0.602 = 0.6737.
        let first = Iteration { number: 1, total: 1000 };
        parameter.value = 50.0;
        assert!((parameter.perturbed(first, 1.0, 0.0)[0] - 58.036).abs() < 0.001);
        parameter.update(first, 1.0, 1.0);
        assert!((parameter.value - 50.0 - 0.6737 / 8.036).abs() < 1e-4);
    }

    #[test]
    fn the_players_always_differ_in_an_integer_and_keep_to_its_range() {
        let mut parameter = read_parameters("A, int, 3, 0, 5, 0.1, 0.002").unwrap().remove(0);
        let at = Iteration { number: 9, total: 10 };
        assert_eq!(parameter.perturbed(at, 1.0, 0.2), [3.0, 2.0]);
        assert_eq!(parameter.perturbed(at, 1.0, 0.7), [4.0, 3.0]);
        parameter.update(at, 1.0, 1e9);
        assert_eq!(parameter.perturbed(at, 1.0, 0.7), [5.0, 5.0]);
    }

    #[test]
    fn a_tune_finds_the_optimum_of_a_noisy_function() {
        const OPTIMUM: [f64; 3] = [70.0, -20.0, 0.35];
        const WIDTH: [f64; 3] = [50.0, 100.0, 0.5];
        let lines = "A, int, 20, 0, 100, 10, 0.004\nB, 80, -200, 200, 20, 0.004\n\
                     C, float, 0.85, 0, 1, 0.1, 0.004";
        // Each parameter starts one width from its optimum, which costs 40 Elo.
        let elo = |values: [f64; 3]| -> f64 {
            (0..3).map(|i| -40.0 * ((values[i] - OPTIMUM[i]) / WIDTH[i]).powi(2)).sum()
        };
        for seed in 0..5 {
            let mut parameters = read_parameters(lines).unwrap();
            let mut chance = fractions(seed);
            let total = 20_000;
            for number in 1..=total {
                let at = Iteration { number, total };
                let directions = [(); 3].map(|()| (chance() - 0.5).signum());
                let values =
                    [0, 1, 2].map(|i| parameters[i].perturbed(at, directions[i], chance()));
                let [first, second] = [0, 1].map(|player| elo(values.map(|both| both[player])));
                let mut game = || (expected_score(first - second) - chance()).signum();
                let lead = game() + game();
                for (parameter, direction) in parameters.iter_mut().zip(directions) {
                    parameter.update(at, direction, lead);
                }
            }
            let reached = elo([0, 1, 2].map(|i| parameters[i].value));
            assert!(reached > -8.0, "{reached} Elo from the optimum: {parameters:?}");
        }
    }
}
