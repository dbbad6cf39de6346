//! The first value of a range at which something holds, given that it holds from there on.
//!
//! Ranges reach 1e18 and answers are mostly small. So the search gallops up from the start in growing
//! strides before it bisects, and its cost grows with the logarithm of the distance.

use std::ops::RangeInclusive;

use crate::diagnostic::Result;

/// Strides double up to this. An answer beyond it is likely far off or absent, so they then grow faster.
const LONG_STRIDE: i64 = 1 << 20;
const LONG_STRIDE_GROWTH: i64 = 32;
/// A guess may lengthen a stride so many times, up to a length at which a run is still cheap. A longer stride it only shortens.
const MOST_GROWTH_BY_GUESS: i64 = 8;
const LONGEST_STRIDE_BY_GUESS: i64 = 4096;
/// A stride passes its guess by one part in this many, since only a value that holds ends the gallop.
const PARTS_PAST_A_GUESS: i64 = 8;
/// The answer is mostly near the hint, so the first stride from there is one part in this many of the way to it.
const PARTS_OF_THE_WAY_TO_A_HINT: i64 = 4;
/// Guesses after which plain bisection takes over, so that bad ones cost little.
const MAX_GUESSES: usize = 12;

/// The first of `values` at which `holds`, or `None` if there is none.
pub fn first_where(values: RangeInclusive<i64>, mut holds: impl FnMut(i64) -> Result<bool>) -> Result<Option<i64>> {
    let mut bisection = Bisection::new(values, None);
    while let Some(value) = bisection.next_value() {
        bisection.note(holds(value)?, None);
    }
    Ok(bisection.lowest_that_holds())
}

/// How far a value is from holding, on a scale that is close to linear in the value and is 0 at the answer.
#[derive(Clone, Copy)]
struct Margin {
    value: i64,
    size: f64,
}

/// A search that is under way. Its caller tries the [next value](Self::next_value) and [notes](Self::note) what that showed.
///
/// Hints and margins only choose what is tried next. They cannot change the answer.
pub struct Bisection {
    /// It holds at no value below this.
    low: i64,
    end: i64,
    lowest_that_holds: Option<i64>,
    next: Option<i64>,
    stride: i64,
    hint: Option<i64>,
    /// The last two that were noted.
    earlier_margin: Option<Margin>,
    latest_margin: Option<Margin>,
    guesses: usize,
    /// Whether it gallops down, since it has held at every value so far.
    descends: bool,
}

impl Bisection {
    /// The start of `values` is tried first, and then `hint`, a value that is likely to be near the answer.
    pub fn new(values: RangeInclusive<i64>, hint: Option<i64>) -> Self {
        Self {
            low: *values.start(),
            end: *values.end(),
            lowest_that_holds: None,
            next: (!values.is_empty()).then_some(*values.start()),
            stride: 1,
            hint: hint.filter(|hint| hint > values.start() && hint <= values.end()),
            earlier_margin: None,
            latest_margin: None,
            guesses: 0,
            descends: false,
        }
    }

    /// For an answer that is likely to be at `value` or next to it. It gallops from there, up or down.
    pub fn around(values: RangeInclusive<i64>, value: i64) -> Self {
        Self { next: Some(value), descends: true, ..Self::new(values, None) }
    }

    /// `None` once the search is over.
    pub fn next_value(&self) -> Option<i64> {
        self.next
    }

    /// Once the search is over, this is its answer.
    pub fn lowest_that_holds(&self) -> Option<i64> {
        self.lowest_that_holds
    }

    /// Ends the search if it has the answer to one part in so many.
    pub fn settle_for(&mut self, parts: i64) {
        if self.lowest_that_holds.is_some_and(|high| high.saturating_sub(self.low) < high.abs() / parts) {
            self.next = None;
        }
    }

    /// Whether there is a lower value to try in place of the next.
    pub fn can_back_off(&self) -> bool {
        self.next.is_some_and(|next| next > self.low)
    }

    /// Gives up the next value for one half as far, without ruling anything out.
    pub fn back_off(&mut self) {
        let Some(next) = self.next else { return };
        let leap = (next - self.low) / 2;
        self.next = Some(self.low + leap);
        self.stride = (leap / 2).max(1);
    }

    /// Takes in whether it holds at the next value, and by what margin if that is known.
    pub fn note(&mut self, holds: bool, margin: Option<f64>) {
        let Some(value) = self.next else { return };
        if holds {
            self.lowest_that_holds = Some(value);
        } else {
            self.low = value + 1;
            self.descends = false;
        }
        let mut guess = None;
        if let Some(size) = margin.filter(|size| size.is_finite()) {
            self.earlier_margin = self.latest_margin.replace(Margin { value, size });
            guess = self.guess();
        }
        self.next = match self.lowest_that_holds {
            Some(high) => (self.low < high).then(|| self.value_below(high, guess)),
            None => (self.low <= self.end).then(|| self.value_above(value, guess)),
        };
    }

    /// Where the line through the last two margins crosses 0.
    fn guess(&self) -> Option<i64> {
        let earlier = self.earlier_margin?;
        let latest = self.latest_margin?;
        let distance = (latest.value - earlier.value) as f64 * latest.size / (earlier.size - latest.size);
        let is_usable = distance.is_finite() && self.guesses < MAX_GUESSES;
        is_usable.then(|| latest.value.saturating_add(distance.ceil() as i64))
    }

    /// A step of the bisection.
    fn value_below(&mut self, high: i64, guess: Option<i64>) -> i64 {
        let Some(guess) = guess.filter(|guess| (self.low..=high).contains(guess)) else {
            let middle = self.low + (high - self.low) / 2;
            if !self.descends {
                return middle;
            }
            self.stride = self.stride.saturating_mul(2);
            return middle.max(high.saturating_sub(self.stride / 2));
        };
        self.guesses += 1;
        guess.min(high - 1)
    }

    /// A step of the gallop, from the value that was `last` tried.
    fn value_above(&mut self, last: i64, guess: Option<i64>) -> i64 {
        if let Some(hint) = self.hint.take() {
            self.stride = ((hint - last) / PARTS_OF_THE_WAY_TO_A_HINT).max(1);
            return hint;
        }
        let mut leap = self.stride;
        if let Some(guess) = guess.filter(|&guess| guess > last) {
            let distance = guess.saturating_sub(last);
            let lengthened = leap.saturating_mul(MOST_GROWTH_BY_GUESS).min(LONGEST_STRIDE_BY_GUESS);
            leap = distance.saturating_add(distance / PARTS_PAST_A_GUESS).min(leap.max(lengthened));
            self.guesses += usize::from(leap < self.stride);
        }
        self.stride = leap.saturating_mul(if leap < LONG_STRIDE { 2 } else { LONG_STRIDE_GROWTH });
        last.saturating_add(leap).min(self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answer, and the values that were tried for it.
    fn search(mut bisection: Bisection, answer: i64, margin: impl Fn(i64) -> f64) -> (Option<i64>, Vec<i64>) {
        let mut tried = Vec::new();
        while let Some(value) = bisection.next_value() {
            tried.push(value);
            bisection.note(value >= answer, Some(margin(value)));
        }
        (bisection.lowest_that_holds(), tried)
    }

    #[test]
    fn no_hint_or_margin_changes_the_answer() {
        let margins: [fn(i64) -> f64; 4] = [|_| 1.0, |value| -value as f64, |value| (value as f64).sin(), |_| f64::NAN];
        for answer in -6..45 {
            for (hint, margin) in (-8..50).zip(margins.into_iter().cycle()) {
                let (found, _) = search(Bisection::new(-5..=40, Some(hint)), answer, margin);
                assert_eq!(found, (answer <= 40).then_some(answer.max(-5)), "{hint}");
                assert_eq!(search(Bisection::around(-5..=40, hint.clamp(-5, 40)), answer, margin).0, found, "{hint}");
            }
        }
    }

    #[test]
    fn straight_margins_lead_to_the_answer_with_little_overshoot() {
        let answer = 123_456;
        let bisection = Bisection::new(1..=i64::MAX / 4, Some(100_000));
        let (found, tried) = search(bisection, answer, |value| (value - answer) as f64 + 0.5);
        assert_eq!(found, Some(answer));
        assert!(tried.len() <= 6 && tried.iter().all(|&value| value < 130_000), "{tried:?}");
    }
}
