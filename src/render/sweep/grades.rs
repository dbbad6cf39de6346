//! The words and shades that both layouts of a sweep share.

use std::ops::RangeInclusive;

use crate::render::table::cell;
use crate::render::words;
use crate::solve::sweep::{Grade, SweepAxis, SweepCell};

/// Stretches of values that fit in a sentence.
const MAX_STRETCHES: usize = 4;

pub const BEST_TO_WORST: [Grade; 6] =
    [Grade::Certain, Grade::NineInTen, Grade::Half, Grade::UnderHalf, Grade::Dies, Grade::Stuck];

pub fn shade(grade: Grade) -> char {
    match grade {
        Grade::Certain => '█',
        Grade::NineInTen => '▓',
        Grade::Half => '▒',
        Grade::UnderHalf => '░',
        Grade::Dies => '·',
        Grade::Stuck => 'x',
    }
}

pub fn meaning(grade: Grade) -> &'static str {
    match grade {
        Grade::Certain => "survives",
        Grade::NineInTen => "survives 90% or more",
        Grade::Half => "survives 50% to 90%",
        Grade::UnderHalf => "survives under 50%",
        Grade::Dies => "dies",
        Grade::Stuck => "stuck",
    }
}

/// Whether survival is neither certain nor impossible in some run.
pub fn has_chance(grades: &[Grade]) -> bool {
    grades.iter().any(|grade| (Grade::UnderHalf..Grade::Certain).contains(grade))
}

/// `8 to 12, 15`: the values of `axis` whose grade `is_wanted`, if there are any.
pub fn stretches(axis: &SweepAxis, grades: &[Grade], is_wanted: impl Fn(Grade) -> bool) -> Option<String> {
    let mut found: Vec<RangeInclusive<usize>> = Vec::new();
    for index in (0..grades.len()).filter(|&index| is_wanted(grades[index])) {
        match found.last_mut() {
            Some(last) if last.end() + 1 == index => *last = *last.start()..=index,
            _ => found.push(index..=index),
        }
    }
    let mut texts = Vec::new();
    for stretch in found.iter().take(MAX_STRETCHES) {
        let from = axis.text(*stretch.start());
        let to = axis.text(*stretch.end());
        texts.push(if from == to { from } else { format!("{from} to {to}") });
    }
    if found.len() > MAX_STRETCHES {
        texts.push(format!("and {} more", found.len() - MAX_STRETCHES));
    }
    (!texts.is_empty()).then(|| texts.join(", "))
}

/// The mean of the amount that is measured; nothing without one.
pub fn measure(run: &SweepCell) -> String {
    cell(run.measure.map(|(mean, margin)| words::mean_within(mean, margin)))
}
