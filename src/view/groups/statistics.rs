//! Intervals, and pass@k.

use std::f64::consts::FRAC_PI_2;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval. A mark between 0 and 1 varies no more than a yes or no with its mean, so for such a mark
/// the interval errs on the wide side.
pub fn wilson(mean: f64, cases: usize) -> [f64; 2] {
    let (n, mean) = (cases as f64, mean.clamp(0.0, 1.0));
    let centre = mean + Z * Z / (2.0 * n);
    let reach = Z * (mean * (1.0 - mean) / n + Z * Z / (4.0 * n * n)).sqrt();
    let [low, high] = [centre - reach, centre + reach].map(|end| end / (1.0 + Z * Z / n));
    [low.clamp(0.0, mean), high.clamp(mean, 1.0)]
}

/// The chance that k of a case's answers, drawn without replacement, hold one that is right.
pub fn pass_at(k: u64, answers: u64, right: u64) -> f64 {
    let wrong = answers - right;
    let stays_wrong = |drawn: u64| wrong.saturating_sub(drawn) as f64 / (answers - drawn) as f64;
    1.0 - (0..k.min(answers)).map(stays_wrong).product::<f64>()
}

/// Student's 95% interval for the mean of some differences. One difference has none.
pub fn paired(differences: &[f64]) -> Option<[f64; 2]> {
    let (n, freedom) = (differences.len() as f64, differences.len().checked_sub(1).filter(|&freedom| freedom > 0)?);
    let mean = differences.iter().sum::<f64>() / n;
    let variance = differences.iter().map(|one| (one - mean) * (one - mean)).sum::<f64>() / (n - 1.0);
    let reach = critical_t(freedom) * (variance / n).sqrt();
    Some([mean - reach, mean + reach])
}

/// The 97.5th percentile of Student's distribution, found by halving.
fn critical_t(freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..f64::MANTISSA_DIGITS {
        let angle = f64::midpoint(low, high);
        if chance_within(angle, freedom) < 0.95 { low = angle } else { high = angle }
    }
    (freedom as f64).sqrt() * libm::tan(low)
}

/// The chance that |t| is below √freedom · tan(angle). For whole degrees of freedom it is a finite series.
fn chance_within(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cos } else { 1.0 });
    for power in (freedom % 2..freedom).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
}
