//! Which numbers give the chance that is wanted?

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::groups::{Answered, Groups};
use super::least::read_chance;
use super::summary::Precision;
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error, Message, Result, Setting};
use crate::load::{Campaign, Part, TunedColumn};
use crate::math::{Chance, Rational};
use crate::solve::tune::{ON_TARGET, TuneResult, gap, tune};

impl Campaign {
    /// For each group, finds whole numbers for the column `header` that bring survival nearest to `chance`, such as `90%`
    /// or `{Target}`. Each is within 1 of the old one times a factor that is common to the group. It needs the feature
    /// `tables`.
    ///
    /// ```
    /// use std::collections::HashMap;
    /// use onehp::{Control, Loader};
    ///
    /// let mut files = HashMap::from([("traps.csv", "Name;Bonus\r\nPit;2\r\n")]);
    /// let loader = Loader::new().column("damage", "1d10 + {Bonus}").set("max_hp", 20);
    /// let tuned = loader.load_campaign("traps.csv", &mut files)?.tune("Bonus", "70%", &Control::new())?;
    /// assert_eq!(tuned.tuned_table()?.bytes, b"Name;Bonus\r\nPit;12\r\n");
    /// # Ok::<(), onehp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run). The column must be one of the table of steps, and hold plain numbers.
    pub fn tune(&self, header: &str, chance: &str, control: &Control) -> Result<Groups<Tuning>> {
        self.ask_parts(control, |part, control| tune_part(part, header, chance, control))
    }
}

fn tune_part(part: &Part, header: &str, chance: &str, control: &Control) -> Result<Answered<Tuning>> {
    let column = TunedColumn::of(part, header)?;
    let scenario = part.draft()?.build()?;
    scenario.check_listed_order()?;
    let chance = read_chance(chance, scenario.cells())?;
    let old: Vec<_> = column.cells.iter().map(|cell| cell.number.to_f64()).collect();
    let scenario_with = |numbers: &[i64]| column.draft_with(numbers)?.build();
    let result = tune(&scenario, &old, &scenario_with, Chance::of(&chance), &control.quiet())?;
    let mut answered = Answered::about(&scenario, Tuning { column, chance, result });
    if !answered.answer.is_reached() {
        answered.notices.push(Diagnostic::new("the target is not reached, so the numbers are only the nearest"));
    }
    Ok(answered)
}

/// The tuned numbers of one group.
#[derive(Clone)]
pub struct Tuning {
    pub(crate) column: TunedColumn,
    pub(crate) chance: Rational,
    pub(crate) result: TuneResult,
}

impl Tuning {
    /// Each new number is within 1 of the old one times this.
    pub fn factor(&self) -> f64 {
        self.result.factor
    }

    /// The chance of survival with the old numbers.
    pub fn before(&self) -> f64 {
        self.result.before.survival
    }

    /// The same with the new ones, as a run of them gives it.
    pub fn survival(&self) -> f64 {
        self.result.after.survival
    }

    /// Whether that is within 1.5 points of the chance that was asked for, beside the margin of a sample. Certainty, and
    /// its opposite, must be met by an exact run.
    pub fn is_reached(&self) -> bool {
        let (after, chance) = (&self.result.after, Chance::of(&self.chance));
        if chance.yes == 0.0 || chance.no == 0.0 {
            return after.sample.is_none() && gap(after, chance) == 0.0;
        }
        gap(after, chance).abs() <= ON_TARGET + after.margin()
    }
}

impl fmt::Debug for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuning").field("numbers", &self.result.numbers).field("survival", &self.survival()).finish()
    }
}

/// The file of a table with its tuned numbers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TunedTable {
    /// Of a text table, every other byte is as it was. A workbook's sheet, or a JSON list, is CSV in UTF-8.
    pub bytes: Vec<u8>,
    /// What the user should know about it.
    pub notices: Vec<Diagnostic>,
}

impl Groups<Tuning> {
    /// The table with the new numbers. A group that has no answer keeps its old ones.
    ///
    /// # Errors
    ///
    /// If they are those of several heroes, if the tuning was stopped, or if the file would not be read as it was tuned.
    pub fn tuned_table(&self) -> Result<TunedTable> {
        if self.iter().any(|group| group.hero() != self.groups[0].hero()) {
            let one = Message::from("tune for one ") + Setting::Hero;
            return Err(Error::unsupported("each hero has other numbers, and a table holds one set").with_advice(one));
        }
        if !self.is_complete() {
            return Err(Error::stopped());
        }
        let groups: Vec<_> = self.answered().map(|(_, tuning)| (&tuning.column, &tuning.result.numbers[..])).collect();
        let (bytes, refusal) = TunedColumn::rewritten(&groups)?;
        let converted = groups.first().filter(|(column, _)| column.is_converted());
        let on_format = converted.map(|(column, _)| {
            format!("{} is written as CSV, which has its values and no formula or format", column.file_label())
        });
        let on_refusal = refusal.map(|refusal| {
            let place = refusal.diagnostic().location().map(|location| format!(" ({location})")).unwrap_or_default();
            format!("mend this before the tuned table is read: {}{place}", refusal.diagnostic().summary())
        });
        Ok(TunedTable { bytes, notices: on_format.into_iter().chain(on_refusal).map(Diagnostic::new).collect() })
    }
}

#[derive(Serialize)]
struct TuningJson<'a> {
    column: &'a str,
    chance: f64,
    factor: f64,
    before: f64,
    survival: f64,
    reached: bool,
    #[serde(flatten)]
    precision: Precision,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<Json>,
    cells: Vec<Json>,
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let TuneResult { numbers, before, after, .. } = &self.result;
        let sample = after.sample.or(before.sample);
        let cells = self.column.cells.iter().zip(numbers).map(|(cell, new)| {
            let old = cell.number.as_int().map_or_else(|| json!(cell.number.to_f64()), Json::from);
            json!({ "row": cell.row, "old": old, "new": new })
        });
        let json = TuningJson {
            column: &self.column.header,
            chance: self.chance.to_f64(),
            factor: self.factor(),
            before: self.before(),
            survival: self.survival(),
            reached: self.is_reached(),
            precision: Precision::of(sample),
            interval: sample.map(|_| json!({ "before": before.interval(), "survival": after.interval() })),
            cells: cells.collect(),
        };
        json.serialize(serializer)
    }
}
