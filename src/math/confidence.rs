//! 95% confidence intervals of what a sample shows.

use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

/// The chance of missing the truth on each side.
const TAIL: f64 = 0.025;

/// With more degrees of freedom, Student's quantile moves by less than a part in 50,000.
const MOST_FREEDOM: u64 = 100_000;

/// The share of its reach to which an end of an interval is found. Finer digits would depend on the platform's
/// logarithms, and so differ between the page and the command.
const PRECISION: f64 = 1e-6;

/// The Clopper–Pearson interval for the chance of what has happened in `hits` of `runs`.
pub fn chance_interval(hits: u64, runs: u64) -> [f64; 2] {
    [least_chance(hits, runs), 1.0 - least_chance(runs - hits, runs)]
}

/// The quantile is bisected here, since that of statrs does not end for some samples of 1e8 runs.
fn least_chance(hits: u64, runs: u64) -> f64 {
    let Ok(beta) = Beta::new(hits as f64, (runs - hits + 1) as f64) else { return 0.0 };
    let share = hits as f64 / runs as f64;
    let (mut low, mut high) = (0.0, share);
    while high - low > PRECISION * f64::min(share - low, high) {
        let middle = f64::midpoint(low, high);
        if beta.cdf(middle) < TAIL { low = middle } else { high = middle }
    }
    low
}

/// How far Student's interval reaches on each side of the mean of `values`, which come with how often they came up.
/// `None` for fewer than two.
pub fn margin_of_mean(values: &[(i64, f64)]) -> Option<f64> {
    let count: f64 = values.iter().map(|&(_, times)| times).sum();
    // From the least, so that large values lose no digits.
    let excesses = || values.iter().map(|&(value, times)| ((value - values[0].0) as f64, times));
    let mean = excesses().map(|(excess, times)| excess * times).sum::<f64>() / count;
    let squares: f64 = excesses().map(|(excess, times)| (excess - mean).powi(2) * times).sum();
    let student = StudentsT::new(0.0, 1.0, (count - 1.0).min(MOST_FREEDOM as f64)).ok()?;
    let quantile = (student.inverse_cdf(1.0 - TAIL) / PRECISION).round() * PRECISION;
    Some(quantile * (squares / (count - 1.0) / count).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those of SciPy's `beta.ppf` and `t.ppf`.
    #[test]
    fn intervals_are_the_known_ones() {
        for (hits, runs, known) in [
            (0, 1, [0.0, 0.975]),
            (0, 1_000_000, [0.0, 3.688872650206e-06]),
            (5, 1_000, [0.001625419517563, 0.01162947055981]),
            (1_000, 1_000, [0.9963179161031, 1.0]),
            (620_000, 1_000_000, [0.619047813608, 0.6209514912752]),
            (50_000_000, 100_000_000, [0.499901996802, 0.500098003198]),
            (3, 1_000_000_000, [6.186721233229e-10, 8.767273088678e-09]),
            (500_000_000, 1_000_000_000, [0.4999690097484, 0.5000309902516]),
        ] {
            let (found, known): (_, [f64; 2]) = (chance_interval(hits, runs), known);
            let is_close = |end: usize| (found[end] - known[end]).abs() <= 1e-5 * (known[1] - known[0]);
            assert!(is_close(0) && is_close(1), "{hits} of {runs}: {found:?}");
        }
        let margin = margin_of_mean(&[(1, 1.0), (2, 1.0), (6, 1.0)]).unwrap();
        assert!((margin - 6.572410607).abs() < 1e-6, "{margin}");
        assert_eq!(margin_of_mean(&[(5, 1.0)]), None);
    }
}
