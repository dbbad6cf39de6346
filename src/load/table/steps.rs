//! From the rows of a table to the steps of a draft.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::fillers::{RowContext, drop_fillers};
use super::layout::Table;
use super::monsters::MonsterTable;
use super::record::{Record, RecordEntry};
use super::words;
use crate::diagnostic::{Location, Place, Result};
use crate::model::{Draft, Key, KeyScope, Locator, Use};

/// Makes the rows of `table` the steps of `draft`, which has none yet.
pub fn add_steps(draft: &mut Draft, table: &Table, monsters: Option<&MonsterTable>) -> Result<()> {
    table.introduce_to(draft);
    let is_on_timeline = is_timeline(table);
    let names = names_for_after(table);
    let step_names: FxHashSet<&str> = names.iter().map(|name| &**name).collect();
    for (step, row) in table.rows().enumerate() {
        let mut record = Record::read(table, row, step, draft)?;
        record.entries.retain(|entry| !names_nothing(entry, &step_names, monsters));
        let calls_monster = record.has_nonzero(Key::Monster);
        if !calls_monster && !is_on_timeline {
            record.check_empty_hp(draft);
        }
        drop_fillers(&mut record, RowContext { is_on_timeline, calls_monster }, draft);
        record.fill_empty_attack(draft);
        let fields = record.to_fields(&step_names, draft)?;
        draft.push(fields)?;
        if let Some(proofs) = &mut draft.proofs {
            proofs.steps.push(record.to_row(&step_names));
        }
    }
    draft.locators.push(Arc::new(StepRows(table.clone())));
    Ok(())
}

/// Whether the rows have times. A column `at` with only zeros is a filler if it stands beside the keys of a route.
fn is_timeline(table: &Table) -> bool {
    let has_times = table.rows().any(|row| table.columns.cell(row, Key::At).is_some());
    has_times && (has_nonzero_value(table, |key| key == Key::At) || !has_nonzero_value(table, suggests_a_route))
}

/// A timeline may have items and `optional` too, but with every step at 0 it is more likely a route.
fn suggests_a_route(key: Key) -> bool {
    key.used_by() == Use::Route || matches!(key, Key::Takes | Key::Gives | Key::Optional)
}

/// Whether any row has more than a zero under a key that `is_wanted`. A cell that cannot be read has.
fn has_nonzero_value(table: &Table, is_wanted: impl Fn(Key) -> bool) -> bool {
    let mut sources = table.columns.sources.iter().filter(|source| is_wanted(source.key));
    sources.any(|source| {
        table.rows().any(|row| match source.value(row) {
            Ok(Some(value)) => !value.is_zero,
            Ok(None) => false,
            Err(_) => true,
        })
    })
}

/// The names by which `after` may call the steps. Without such a column, they are not collected.
fn names_for_after(table: &Table) -> Vec<Cow<'_, str>> {
    let mut names = Vec::new();
    if table.columns.name_other_steps() {
        for row in table.rows() {
            for key in [Key::Name, Key::Monster] {
                names.extend(table.text(row, key));
            }
        }
    }
    names
}

/// Whether `entry` is a `0` or a `no` in place of a name, and nothing is really called that.
fn names_nothing(entry: &RecordEntry, step_names: &FxHashSet<&str>, monsters: Option<&MonsterTable>) -> bool {
    let text = &*entry.text;
    match entry.key {
        Key::Monster => text == "0" && !monsters.is_some_and(|monsters| monsters.has(text)),
        Key::After | Key::AfterAny | Key::Takes | Key::Gives => {
            words::yes_or_no(text) == Some(false) && !step_names.contains(text)
        }
        _ => false,
    }
}

/// Points errors about a step at its row, and those about one of its keys at the cell.
struct StepRows(Table);

impl StepRows {
    fn find(&self, place: &Place, words: Option<&Range<usize>>) -> Option<Location> {
        let Self(table) = self;
        let Place::Step(step, key_name) = *place else { return None };
        if step >= table.row_count() {
            return None;
        }
        Some(match key_name.and_then(|name| Key::named(KeyScope::Step, name)) {
            Some(key) => table.location_of_words(table.row(step), key, words),
            None => table.location(table.row(step), None),
        })
    }
}

impl Locator for StepRows {
    fn locate(&self, place: &Place) -> Option<Location> {
        self.find(place, None)
    }

    fn locate_words(&self, place: &Place, words: &Range<usize>) -> Option<Location> {
        self.find(place, Some(words))
    }
}
