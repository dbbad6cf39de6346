//! The values that a sweep gives one hero key or var.

use crate::diagnostic::{Error, Message, Result, Setting};
use crate::limits;
use crate::math::Rational;
use crate::model::{Kind, Parameter, share};
use crate::text::quoted;

/// Evenly spaced values of one hero key or var: `80..160:20` is 80, 100, 120, 140 and 160.
#[derive(Clone, Debug)]
pub struct SweepAxis {
    pub parameter: Parameter,
    first: Rational,
    step: Rational,
    pub len: usize,
    /// Whether the values are written as percentages.
    percent: bool,
}

impl SweepAxis {
    /// Reads `A..B` or `A..B:STEP`.
    pub fn new(parameter: Parameter, range: &str) -> Result<Self> {
        let name = parameter.name();
        if kind_of(&parameter) == Some(Kind::Flag) {
            let error = Error::invalid(format!("`{name}` is true or false, and has no range"));
            return Err(error.with_advice(Message::from("use ") + Setting::Set));
        }
        let (ends, step) = match range.split_once(':') {
            Some((ends, step)) => (ends, Some(step)),
            None => (range, None),
        };
        let Some((first, last)) = ends.split_once("..").filter(|_| !ends.contains("...")) else {
            return Err(Error::invalid(format!("{} is not a range", quoted(range))).with_help(how_to_write(name)));
        };
        let notation = RangeNotation::of(&parameter, range)?;
        let first = notation.read(first, name)?;
        let last = notation.read(last, name)?;
        if last < first {
            return Err(Error::invalid("the range runs backwards").with_help("put the lower end first"));
        }
        let step = match step {
            Some(step) => notation.read(step, name)?,
            None => notation.default_step(&first, &last)?,
        };
        let len = count_values(&first, &last, &step)?;
        Ok(Self { parameter, first, step, len, percent: notation == RangeNotation::Percentages })
    }

    pub fn value(&self, index: usize) -> Rational {
        &self.first + &(&self.step * &Rational::int(index as i64))
    }

    /// A value as a scenario file would write it.
    pub fn text(&self, index: usize) -> String {
        let value = self.value(index);
        if self.percent { format!("{}%", &value * &Rational::int(100)) } else { value.to_string() }
    }

    /// Whether the values are shares of max HP, which no plain number stands for.
    pub fn is_share_of_hp(&self) -> bool {
        self.percent && kind_of(&self.parameter).is_some_and(Kind::reads_max_hp)
    }

    /// `max_hp=120`.
    pub(super) fn assignment(&self, index: usize) -> String {
        format!("{}={}", self.parameter.name(), self.text(index))
    }
}

/// How the numbers of a range are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RangeNotation {
    WholeNumbers,
    Decimals,
    Percentages,
}

impl RangeNotation {
    fn of(parameter: &Parameter, range: &str) -> Result<Self> {
        let kind = kind_of(parameter);
        let is_share = kind.is_some_and(Kind::is_share);
        if !range.contains('%') {
            let takes_decimals = is_share || matches!(kind, Some(Kind::Interval | Kind::Time { .. }));
            Ok(if takes_decimals { Self::Decimals } else { Self::WholeNumbers })
        } else if is_share || kind.is_some_and(Kind::reads_max_hp) {
            Ok(Self::Percentages)
        } else {
            Err(Error::invalid(format!("`{}` takes no percentage", parameter.name())))
        }
    }

    /// One number of a range of the parameter `name`.
    fn read(self, text: &str, name: &str) -> Result<Rational> {
        let Ok(number) = share(text) else {
            return Err(Error::invalid(format!("{} is not a number", quoted(text))).with_help(how_to_write(name)));
        };
        match self {
            Self::Percentages if !text.contains('%') && number != Rational::ZERO => {
                let error = Error::invalid(format!("{} is not a percentage", quoted(text)));
                Err(error.with_help("put % on both ends and the step, as in 50%..100%:10%"))
            }
            Self::WholeNumbers if !is_whole(&number) => {
                Err(Error::invalid(format!("`{name}` takes whole numbers, not {}", quoted(text))))
            }
            _ => Ok(number),
        }
    }

    fn default_step(self, first: &Rational, last: &Rational) -> Result<Rational> {
        if self == Self::Percentages {
            Ok(Rational::ratio(1, 100))
        } else if first == last || (is_whole(first) && is_whole(last)) {
            Ok(Rational::ONE)
        } else {
            Err(Error::invalid("a range of decimals needs a step").with_help("as in 0.5..1:0.1"))
        }
    }
}

/// What a hero key holds; `None` for a var.
fn kind_of(parameter: &Parameter) -> Option<Kind> {
    parameter.hero_key().map(|(_, key)| key.kind())
}

fn is_whole(number: &Rational) -> bool {
    *number == number.floor()
}

fn how_to_write(name: &str) -> String {
    format!("write {name}=A..B or {name}=A..B:STEP")
}

fn count_values(first: &Rational, last: &Rational, step: &Rational) -> Result<usize> {
    let steps = match (last - first).checked_div(step) {
        Some(steps) if *step > Rational::ZERO => steps.floor(),
        _ => return Err(Error::invalid("the step must be above 0")),
    };
    match steps.as_int() {
        Some(steps) if steps < limits::SWEEP_RUNS as i64 => Ok(steps as usize + 1),
        _ => Err(too_many_runs()),
    }
}

pub(super) fn too_many_runs() -> Error {
    Error::limit("the sweep is past the limit of 1e6 runs")
        .with_help("narrow a range, or give it a step: KEY=A..B:STEP")
}
