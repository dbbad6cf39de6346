//! Dice, ranges and picks whose parts are amounts.

use super::cases::Mixture;
use super::outcomes::Outcomes::{self, Fixed};
use super::outcomes::{bounded, small_whole};
use super::{Evaluation, Frame, shown};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Chance, Dice, Distribution, Rational, Suffix};
use crate::model::amount::expr::{DiceTerm, Expr, Faces, PickEntry, Success, Weight};

/// What one count and number of sides costs beside its totals, counted in values.
const COST_OF_A_CASE: u128 = 30;

/// What a count, the sides or an end of a range can be.
struct WholeValues {
    /// With their probabilities, ascending. There is at least one.
    values: Vec<(i64, f64)>,
}

impl WholeValues {
    fn least(&self) -> i64 {
        self.values.first().map_or(0, |&(value, _)| value)
    }

    fn greatest(&self) -> i64 {
        self.values.last().map_or(0, |&(value, _)| value)
    }
}

impl Evaluation<'_, '_> {
    /// What `expr` can come to, rounded down.
    fn whole_values(&mut self, expr: &Expr, frame: Frame) -> Result<WholeValues> {
        let mut values = Vec::new();
        for point in self.evaluate(expr, frame)?.floor().into_sorted_points(self.workspace)? {
            let value = small_whole(&point.value).ok_or_else(|| Error::overflow("a part of this roll"))?;
            values.push((value, point.weight));
        }
        Ok(WholeValues { values })
    }

    pub(super) fn range(&mut self, low: &Expr, high: &Expr, frame: Frame) -> Result<Outcomes> {
        let lows = self.whole_values(low, frame)?;
        let highs = self.whole_values(high, frame)?;
        if lows.greatest() > highs.least() {
            let problem = format!("has a range that runs backwards, from {} to {},", lows.greatest(), highs.least());
            return Err(self.fault(&problem, frame).with_help("guard the upper end, as in `1..max(1, x)`"));
        }
        self.between(&lows, &highs)
    }

    fn between(&mut self, lows: &WholeValues, highs: &WholeValues) -> Result<Outcomes> {
        if lows.values.len().saturating_mul(highs.values.len()) > limits::VALUES {
            return Err(Error::limit("the ends of this range are past the limit of 1e7 pairs of values")
                .with_help("use narrower rolls"));
        }
        Ok(Outcomes::whole(Distribution::between(&lows.values, &highs.values, self.workspace)?.into()))
    }

    pub(super) fn dice_term(&mut self, term: &DiceTerm, frame: Frame) -> Result<Outcomes> {
        let counts = self.whole_values(&term.count, frame)?;
        if counts.least() < 0 {
            let problem = format!("rolls a negative number of dice, {},", counts.least());
            return Err(self.fault(&problem, frame).with_help("guard the count, as in `(max(0, x))d6`"));
        }
        if counts.greatest() > limits::DICE {
            return Err(Error::limit(format!("{} dice are past the limit of 1e4 in a term", counts.greatest())));
        }
        let (lowest_face, highest_faces) = match &term.faces {
            Faces::UpTo(sides) => (1, self.whole_values(sides, frame)?),
            Faces::Fudge => (-1, WholeValues { values: vec![(1, 1.0)] }),
        };
        if counts.greatest() == 0 {
            return Ok(Fixed(Rational::ZERO));
        }
        if highest_faces.least() < 1 {
            let problem = format!("rolls a die without sides, a d{},", highest_faces.least());
            return Err(self.fault(&problem, frame).with_help("guard the sides, as in `1d(max(1, x))`"));
        }
        let dice = Dice { count: 1, lowest_face, highest_face: 1, suffixes: term.suffixes.clone() };
        if let Some(success) = &term.success {
            return self.successes(&dice, success, &counts, &highest_faces, frame);
        }
        if dice.is_plain() && counts.least() == 1 && counts.greatest() == 1 {
            // One die is a range from 1, which has a quicker way.
            return self.between(&counts, &highest_faces);
        }
        self.mixed_dice(dice, &counts, &highest_faces)
    }

    /// How many of the dice meet a comparison, whose other side is rolled once.
    fn successes(
        &mut self,
        dice: &Dice,
        success: &Success,
        counts: &WholeValues,
        highest_faces: &WholeValues,
        frame: Frame,
    ) -> Result<Outcomes> {
        let mut mixture = Mixture::default();
        for target in self.evaluate(&success.target, frame)?.into_sorted_points(self.workspace)? {
            let whole = |number: Rational| small_whole(&number).ok_or_else(|| Error::overflow("a part of this roll"));
            let (floor, ceiling) = (whole(target.value.floor())?, whole(target.value.ceil())?);
            let mut dice = dice.clone();
            let (least, most) = success.comparison.whole_numbers(floor, ceiling);
            dice.suffixes.push(Suffix::Count(least, most));
            mixture.add(self.mixed_dice(dice, counts, highest_faces)?, target.weight, self.workspace)?;
        }
        mixture.finish(self.workspace)
    }

    /// The total of dice like `dice`, over every count and highest face.
    fn mixed_dice(&mut self, mut dice: Dice, counts: &WholeValues, highest_faces: &WholeValues) -> Result<Outcomes> {
        let mut cases = Vec::new();
        let mut values = 0;
        for &(count, count_weight) in &counts.values {
            for &(highest_face, face_weight) in &highest_faces.values {
                dice = Dice { count, highest_face, ..dice };
                values += dice.most_values() + COST_OF_A_CASE;
                if values > limits::VALUES_OF_ROLLED_DICE && !cases.is_empty() {
                    return Err(Error::limit(
                        "over all their counts and sides, these dice are past the limit of 3e7 values",
                    )
                    .with_help("use narrower rolls"));
                }
                cases.push((dice.clone(), count_weight * face_weight));
            }
        }
        let mut mixture = Mixture::default();
        // The largest first, since it is the likeliest to be refused.
        for (dice, probability) in cases.into_iter().rev() {
            let total = self.dice.total(dice, self.workspace)?;
            mixture.add(Outcomes::whole(total), probability, self.workspace)?;
        }
        mixture.finish(self.workspace)
    }

    pub(super) fn pick(&mut self, entries: &[PickEntry], frame: Frame) -> Result<Outcomes> {
        let mut weights = Vec::with_capacity(entries.len());
        let mut total = Rational::ZERO;
        for entry in entries {
            let weight = match &entry.weight {
                Weight::Plain(weight) => weight.clone(),
                Weight::Computed(weight) => self.computed_weight(weight, frame)?,
            };
            total = bounded(&total + &weight)?;
            weights.push(weight);
        }
        if total == Rational::ZERO {
            return Err(self.fault("has a pick whose every weight is 0", frame));
        }
        let choices = entries.iter().zip(&weights).map(|(entry, weight)| (&entry.expr, probability(weight, &total)));
        match table_of_whole_numbers(choices.clone()) {
            Some(table) => Ok(Outcomes::whole(table.into())),
            None => self.one_of(choices, frame),
        }
    }

    fn computed_weight(&mut self, weight: &Expr, frame: Frame) -> Result<Rational> {
        match self.evaluate(weight, frame)? {
            Fixed(weight) if weight >= Rational::ZERO => Ok(weight),
            Fixed(weight) => {
                let problem = format!("has a pick with a negative weight, {},", shown(&weight));
                Err(self.fault(&problem, frame).with_help("guard the weight, as in `max(0, x)`"))
            }
            _ => Err(self.fault("has a pick whose weight rolls", frame)),
        }
    }
}

/// The probability of the entry of a pick that has `weight`, out of `total`.
fn probability(weight: &Rational, total: &Rational) -> f64 {
    match (weight.as_int(), total.as_int()) {
        (Some(weight), Some(total)) => weight as f64 / total as f64,
        _ => Chance::of(&weight.checked_div(total).unwrap_or(Rational::ZERO)).yes,
    }
}

/// Fast path: the distribution of a pick whose entries are all written as whole numbers, as in a
/// table of damage rolls. `None` for any other pick.
fn table_of_whole_numbers<'e>(choices: impl ExactSizeIterator<Item = (&'e Expr, f64)>) -> Option<Distribution> {
    let mut points = Vec::with_capacity(choices.len());
    for (expr, probability) in choices.filter(|&(_, probability)| probability > 0.0) {
        let Expr::Number(number) = expr else { return None };
        points.push((small_whole(number)?, probability));
    }
    Some(Distribution::from_points(points))
}
