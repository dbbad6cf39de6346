//! Sampled figures, with no digit beyond their margins, and never as 0% or 100%.

use super::words;
use crate::solve::result::{HpSummary, Sample};

/// `1,000,000 runs`.
pub fn runs(sample: Sample) -> String {
    let digits = sample.runs.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    words::count(groups.join(","), "run")
}

/// The line that says what the figures of an answer rest on.
pub fn source(sample: Sample) -> String {
    format!("Sampled from {} with seed {}. Margins hold 19 times in 20.", runs(sample), sample.seed)
}

/// A margin rounded up to one digit, and the decimals that this takes. They are negative from 10 up.
fn one_digit(margin: f64) -> (f64, i32) {
    let decimals = |margin: f64| -margin.log10().floor() as i32;
    let scale = 10f64.powi(decimals(margin));
    let rounded = (margin * scale).ceil() / scale;
    // A hair more, since the logarithm of 0.1 may fall just short of -1.
    (rounded, decimals(rounded * (1.0 + 1e-9)))
}

/// The share of the runs as a percentage, and its margin. One that would look like 0% or 100% is given as the
/// bound of its interval, which has no margin.
fn percentage(sample: Sample, share: f64) -> (String, Option<String>) {
    let (margin, decimals) = one_digit(100.0 * sample.margin(share));
    let (decimals, scale) = (decimals.max(0) as usize, 10f64.powi(decimals.max(0)));
    let [low, high] = sample.interval(share).map(|end| 100.0 * end * scale);
    match (100.0 * share * scale).round() {
        0.0 => (format!("<{:.decimals$}%", high.ceil() / scale), None),
        all if all >= 100.0 * scale => (format!(">{:.decimals$}%", low.floor() / scale), None),
        shown => {
            // A margin must not seem to reach past 0% or 100%.
            let doubt = match (margin * scale).round() {
                margin if margin > shown => format!("(at most {:.decimals$}%)", high.ceil() / scale),
                margin if shown + margin > 100.0 * scale => format!("(at least {:.decimals$}%)", low.floor() / scale),
                _ => format!("± {margin:.decimals$}"),
            };
            (format!("{:.decimals$}%", shown / scale), Some(doubt))
        }
    }
}

pub fn percent(sample: Sample, share: f64) -> String {
    percentage(sample, share).0
}

/// `62.1% ± 0.1`.
pub fn percent_with_margin(sample: Sample, share: f64) -> String {
    match percentage(sample, share) {
        (percent, Some(doubt)) => format!("{percent} {doubt}"),
        (bound, None) => bound,
    }
}

/// `value` to the digit of its `margin`, and with at most `most_decimals`. `None` if it has no margin to go by.
pub fn within(value: f64, margin: f64, most_decimals: i32) -> Option<String> {
    let decimals = margin.is_normal().then(|| one_digit(margin).1)?.min(most_decimals);
    let scale = 10f64.powi(-decimals);
    // Adding 0 turns -0 into 0.
    Some(format!("{:.*}", decimals.max(0) as usize, (value / scale).round() * scale + 0.0))
}

/// `412.3 ± 0.6`.
pub fn mean_with_margin(summary: HpSummary) -> String {
    with_margin(summary.mean, summary.margin)
}

/// The same for any mean.
pub fn with_margin(mean: f64, margin: f64) -> String {
    let rounded =
        || Some(format!("{} ± {}", within(mean, margin, i32::MAX)?, within(one_digit(margin).0, margin, i32::MAX)?));
    rounded().unwrap_or_else(|| words::mean(mean))
}

/// About the margin of a mean count whose spread was not kept. It takes that to be as large as the mean, or for
/// something rare as large as for events that come at random.
pub fn margin_of_count(sample: Sample, mean: f64) -> f64 {
    const DEVIATIONS: f64 = 2.0;
    DEVIATIONS * mean.max(mean.sqrt()) / (sample.runs as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(hits: u64, runs: u64) -> String {
        percent_with_margin(Sample { runs, seed: 0, cut_off: 0, first_death: None }, hits as f64 / runs as f64)
    }

    #[test]
    fn a_share_has_no_digit_beyond_its_margin() {
        assert_eq!([shown(621_527, 1_000_000), shown(622, 1000), shown(6, 10)], ["62.2% ± 0.1", "62% ± 4", "60% ± 40"]);
        assert_eq!([shown(0, 1_000_000), shown(1000, 1000), shown(1, 500)], ["<0.0004%", ">99.6%", "<2%"]);
        assert_eq!([shown(6, 20_000), shown(98, 100)], ["0.03% (at most 0.07%)", "98% (at least 92%)"]);
    }

    #[test]
    fn no_share_looks_impossible_or_certain() {
        for runs in (1..60).chain([999, 1000, 54_321]) {
            for hits in (0..=runs).filter(|&hits| hits < 40 || runs - hits < 40) {
                let text = shown(hits, runs);
                let number: f64 = text.trim_start_matches(['<', '>']).split('%').next().unwrap().parse().unwrap();
                assert!(0.0 < number && number < 100.0, "{hits} of {runs}: {text}");
            }
        }
    }

    #[test]
    fn a_mean_is_rounded_to_its_margin() {
        let shown = |mean, margin| mean_with_margin(HpSummary { mean, margin, ..HpSummary::exactly(0) });
        assert_eq!(
            [shown(412.345, 0.53), shown(412_345.0, 960.0), shown(7.0, 0.0)],
            ["412.3 ± 0.6", "412000 ± 1000", "7"]
        );
    }
}
