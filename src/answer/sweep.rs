//! How does the outcome move with one or two keys?

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::summary::{Precision, RowSummary, Summary, notices_of_many};
use super::{Streamed, csv};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error, Message, Result, Setting};
use crate::model::{Draft, Parameter, Scenario};
use crate::rules::program::Measure;
use crate::solve::result::{RunResult, Sample};
use crate::solve::sweep::{SweepAxis, SweepCell, SweepResult, position, sweep};
use crate::text::{quoted, shortened};

/// Characters of a range that a message repeats.
const SHOWN_CHARS: usize = 60;

/// The columns that CSV gains if any run is sampled.
const SAMPLE_COLUMNS: [&str; 3] = ["runs", "survival_low", "survival_high"];

/// The fields that a sampled row gains in JSON.
const SAMPLE_FIELDS: [&str; 5] = ["exact", "unit", "runs", "seed", "interval"];

impl Scenario {
    /// Runs every value of one hero key or var, or every pair of values of two. Each of `ranges` is
    /// `KEY=A..B` or `KEY=A..B:STEP`; decimals and percentages work where the key takes them. In a party a key follows
    /// a hero's name: `Archer.count=0..4`.
    ///
    /// ```
    /// use onehp::{Control, Hero, Scenario, Step};
    ///
    /// let trap = Scenario::builder(Hero::new(10)).step(Step::damage(12)).build()?;
    /// let sweep = trap.sweep(&["max_hp=10..20:10"], &Control::new())?;
    /// assert_eq!(sweep.to_csv().lines().last(), Some("20,survives,1.0,0.0,0.0,8,8.0"));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a range is not valid, past 1e6 runs, and as for [`run_with`](Self::run_with) at the first value that fails.
    pub fn sweep(&self, ranges: &[impl AsRef<str>], control: &Control) -> Result<Sweep> {
        let sweep = self.sweep_with(ranges, None, control)?;
        if sweep.is_complete() { Ok(sweep) } else { Err(Error::stopped()) }
    }

    /// [`sweep`](Self::sweep), with the mean in each run of an amount as for [`measure`](Self::measure): its text, and
    /// whether it is over [all runs](Self::measure_all). When stopped, it gives the rows that are done.
    ///
    /// # Errors
    ///
    /// As for `sweep` and `measure`.
    pub fn sweep_with(
        &self,
        ranges: &[impl AsRef<str>],
        measure: Option<(&str, bool)>,
        control: &Control,
    ) -> Result<Sweep> {
        self.check_listed_order()?;
        let axes = read_axes(ranges, |name| self.parameter(name))?;
        let amount = measure.map(|(text, _)| self.amount_to_measure(text)).transpose()?;
        let is_of_all_runs = measure.is_some_and(|(_, is_of_all_runs)| is_of_all_runs);
        let result = sweep(self, axes, amount.as_ref().map(|amount| Measure { amount, is_of_all_runs }), control)?;
        let notices = notices_of_many(result.done().map(|(_, cell)| cell.run()));
        Ok(Sweep { result, measured_amount: measure.map(|(text, _)| text.trim().to_owned()), notices })
    }
}

impl Draft {
    /// [`build`](Self::build), for a scenario that may leave out the keys or vars that [`Scenario::sweep`] is to
    /// vary. Each gets the first value of its range.
    ///
    /// # Errors
    ///
    /// As for `build`, and if a range is not valid.
    pub fn build_for_sweep(mut self, ranges: &[impl AsRef<str>]) -> Result<Scenario> {
        let axes = read_axes(ranges, |name| self.parameter(name))?;
        let mut replaced = Vec::new();
        for (axis, range) in axes.iter().zip(ranges) {
            if let Some((entry, key)) = axis.parameter.hero_key()
                && let Some(amount) = self.heroes[entry].amount(key)
            {
                replaced.push((axis.parameter.clone(), amount.clone()));
            }
            let origin = format!("the range {}", shortened(range.as_ref(), SHOWN_CHARS));
            self.set_parameter(&axis.parameter, &axis.text(0), origin)?;
            self.supplied.push(axis.parameter.clone());
            self.varied.push(axis.parameter.clone());
        }
        // Only with all its vars can a scenario tell whether a define rolls.
        for (parameter, amount) in replaced {
            let rolls = self.rolls(&amount);
            if rolls || amount.reads_state() {
                let what = if rolls { "roll" } else { "formula" };
                let change = format!(
                    "plain numbers replace the {what} {} of `{}`",
                    quoted(&amount.to_string()),
                    parameter.name()
                );
                self.notice(format!("{change}; to keep it, add a var and sweep that"));
            }
        }
        self.build()
    }
}

/// `find` gives the hero key or var of a name.
fn read_axes(ranges: &[impl AsRef<str>], find: impl Fn(&str) -> Result<Parameter>) -> Result<Vec<SweepAxis>> {
    if !(1..=2).contains(&ranges.len()) {
        let error = Error::invalid(format!("a sweep takes one or two keys, not {}", ranges.len()));
        return Err(error.with_advice(Message::from("hold the others still with ") + Setting::Set));
    }
    let mut axes: Vec<SweepAxis> = Vec::new();
    for text in ranges.iter().map(AsRef::as_ref) {
        let Some((name, range)) = text.split_once('=') else {
            let error = Error::invalid(format!("{} has no range", quoted(text)));
            return Err(error.with_help("write KEY=A..B, as in max_hp=80..160"));
        };
        let axis =
            SweepAxis::new(find(name.trim())?, range).map_err(|error| error.context(shortened(text, SHOWN_CHARS)))?;
        if axes.iter().any(|earlier| earlier.parameter == axis.parameter) {
            return Err(Error::invalid(format!("`{}` is swept twice", axis.parameter.name())));
        }
        axes.push(axis);
    }
    Ok(axes)
}

/// How a run ends for each value of a key, or each pair of values. It serializes as `keys`, `rows` and `complete`.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub(crate) result: SweepResult,
    pub(crate) measured_amount: Option<String>,
    pub(crate) notices: Vec<Diagnostic>,
}

impl Sweep {
    /// The rows of the JSON as CSV, with a header. Every cell is a number, a fixed word or the name of a
    /// key. One with a hero's name in it is written so that a spreadsheet takes it for text.
    pub fn to_csv(&self) -> String {
        let is_sampled = self.result.samples().next().is_some();
        let mut header = [self.key_columns(), self.run_columns()].concat();
        header.extend(SAMPLE_COLUMNS.iter().filter(|_| is_sampled).map(|&name| name.to_owned()));
        let row = |(index, cell): (usize, &SweepCell)| {
            let run = cell.run();
            let mut results: Vec<_> = Summary::of(&run).fields().into_iter().map(|(_, value)| value).collect();
            results.extend(self.measure_of(cell).map(|mean| json!(mean)));
            if is_sampled {
                let [low, high] = run.interval();
                results.extend([json!(run.sample.map(|sample| sample.runs)), json!(low), json!(high)]);
            }
            let values = position(&self.result.axes, index).map(|(axis, index)| axis.text(index));
            values.chain(results.iter().map(csv::cell)).collect()
        };
        let header = header.iter().map(|name| csv::cell(&json!(name))).collect();
        csv::table([header].into_iter().chain(self.result.done().map(row)))
    }

    /// False if it was stopped, and has only some of its rows.
    pub fn is_complete(&self) -> bool {
        self.result.cells.iter().all(|cell| cell.is_done)
    }

    /// `None` if nothing is measured. The mean itself is missing where nobody survives.
    fn measure_of(&self, cell: &SweepCell) -> Option<Option<f64>> {
        self.measured_amount.as_ref().map(|_| cell.measure.map(|(mean, _)| mean))
    }

    fn run_columns(&self) -> Vec<String> {
        let of_runs = Summary::of(&RunResult::default()).fields().into_iter().map(|(name, _)| name);
        of_runs.chain(self.measured_amount.as_ref().map(|_| "measure".to_owned())).collect()
    }

    /// What each key's values are called: its name, or `hero.hp` and `vars.death` where a run has a field of that name.
    fn key_columns(&self) -> Vec<String> {
        let mut taken = self.run_columns();
        if self.result.samples().next().is_some() {
            taken.extend(SAMPLE_COLUMNS.into_iter().chain(SAMPLE_FIELDS).map(str::to_owned));
        }
        let column = |axis: &SweepAxis| {
            let name = axis.parameter.name().to_owned();
            match axis.parameter {
                _ if !taken.contains(&name) => name,
                Parameter::Hero(_) | Parameter::Member { .. } => format!("hero.{name}"),
                Parameter::Var(_) => format!("vars.{name}"),
            }
        };
        self.result.axes.iter().map(column).collect()
    }
}

#[derive(Serialize)]
struct SweepJson<'a, Rows> {
    keys: &'a [String],
    #[serde(flatten)]
    precision: Precision,
    rows: Rows,
    complete: bool,
}

#[derive(Serialize)]
struct RowJson {
    #[serde(flatten)]
    values: Map<String, Json>,
    #[serde(flatten)]
    summary: RowSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    measure: Option<Option<f64>>,
}

impl Serialize for Sweep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = &self.key_columns();
        let rows = self.result.done().map(|(index, cell)| {
            let values = position(&self.result.axes, index).map(|(axis, index)| value_json(axis, index));
            RowJson {
                values: keys.iter().cloned().zip(values).collect(),
                summary: RowSummary::of(&cell.run()),
                measure: self.measure_of(cell),
            }
        });
        SweepJson {
            keys,
            precision: Precision::of(Sample::smallest(self.result.samples())),
            rows: Streamed(rows),
            complete: self.is_complete(),
        }
        .serialize(serializer)
    }
}

fn value_json(axis: &SweepAxis, index: usize) -> Json {
    if axis.is_share_of_hp() {
        return json!(axis.text(index));
    }
    let value = axis.value(index);
    match value.as_int() {
        Some(whole) => json!(whole),
        None => json!(value.to_f64()),
    }
}
