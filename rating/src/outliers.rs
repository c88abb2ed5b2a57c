//! Finding the workers whose results do not fit the others'.

use crate::Pentanomial;

/// A test in which all workers are alike has one flagged about this rarely, each time that it is looked at.
const FALSE_ALARMS: f64 = 0.001;
/// The χ² test is unsound for fewer pairs.
const LEAST_PAIRS: f64 = 30.0;

/// The pairs that were lost, level and won.
type Counts = [f64; 3];

/// Whether each of `results` differs from the rest by more than chance, by a χ² test of its lost,
/// level and won pairs. The worst is set aside first, so that it does not make the others look odd.
/// Of two that differ, the one with fewer pairs is the outlier.
pub fn outliers(results: &[Pentanomial]) -> Vec<bool> {
    let counts: Vec<Counts> = results.iter().map(merged).collect();
    let mut total: Counts = std::array::from_fn(|cell| counts.iter().map(|its| its[cell]).sum());
    let mut flags = vec![false; results.len()];
    // With two degrees of freedom, χ² exceeds x with the probability exp(−x / 2).
    let threshold = -2.0 * libm::log(FALSE_ALARMS / results.len() as f64);
    loop {
        let unflagged = (0..counts.len()).filter(|&worker| !flags[worker]);
        let scored = unflagged.map(|worker| (worker, chi_squared(counts[worker], total)));
        match scored.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((worst, statistic)) if statistic > threshold => {
                flags[worst] = true;
                total = std::array::from_fn(|cell| total[cell] - counts[worst][cell]);
            }
            _ => return flags,
        }
    }
}

fn merged(result: &Pentanomial) -> Counts {
    let [both_lost, lost, level, won, both_won] = result.0.map(f64::from);
    [both_lost + lost, level, won + both_won]
}

/// Compares `own` with the rest of `total`. It is zero if they are too few, or more than that rest.
fn chi_squared(own: Counts, total: Counts) -> f64 {
    let pairs: f64 = own.iter().sum();
    let share = pairs / total.iter().sum::<f64>();
    if pairs < LEAST_PAIRS || share > 0.5 {
        return 0.0;
    }
    let cells = own.into_iter().zip(total).filter(|&(_, all)| all > 0.0);
    cells.map(|(own, all)| (own - share * all).powi(2) / (share * (1.0 - share) * all)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_worker_that_differs_by_more_than_chance_is_flagged() {
        let usual = Pentanomial([10, 240, 500, 240, 10]);
        let lucky = Pentanomial([1, 18, 50, 29, 2]);
        let biased = Pentanomial([0, 100, 400, 380, 20]);
        let barely_seen = Pentanomial([0, 0, 0, 0, 20]);
        let flags = outliers(&[usual, lucky, biased, usual, barely_seen]);
        assert_eq!(flags, [false, false, true, false, false]);
        assert_eq!(outliers(&[usual, biased]), [false, true]);
        assert_eq!(outliers(&[biased]), [false]);
        assert!(outliers(&[]).is_empty());
    }
}
