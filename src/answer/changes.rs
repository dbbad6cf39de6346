//! The values in which two scenarios differ, in words.
//!
//! They are compared as they were read, so a cell that is only spelt otherwise is no change, and neither is one that
//! nothing reads. Steps are paired by their names.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::campaign::target_of;
use super::scenario::table;
use crate::diagnostic::Result;
use crate::load::Part;
use crate::model::{Key, KeyScope, Scenario, SourceColumn};
use crate::text::brief;

/// Nobody reads more of one scenario. The rest are only counted.
const MAX_CHANGES: usize = 200;

/// A scenario, with what else is known of its table.
pub struct Version {
    pub scenario: Scenario,
    columns: Vec<SourceColumn>,
    /// That of a column, unless the scenario expects a chance itself.
    target: Option<String>,
}

impl Version {
    pub fn of(part: &Part) -> Result<Self> {
        let draft = part.draft()?;
        let columns = draft.columns.clone();
        let scenario = draft.build()?;
        let target = target_of(part, &scenario).ok().flatten().filter(|_| scenario.expect().survival.is_none());
        Ok(Self { scenario, columns, target: target.map(|target| target.text) })
    }

    /// All but its steps.
    fn head(&self) -> Json {
        let mut head: serde_json::Map<_, _> =
            self.scenario.tables().map(|(name, table)| (name.to_owned(), table)).collect();
        head.insert("name".to_owned(), json!(self.scenario.name()));
        head.insert("target".to_owned(), json!(self.target));
        Json::Object(head)
    }

    /// What the user calls `key` of a step: the header of its column, if it has just one.
    fn title_of<'a>(&'a self, key: &'a str) -> &'a str {
        let column = self.columns.iter().find(|column| column.key.name() == key && !column.is_template);
        column.map_or(key, |column| &column.header)
    }
}

/// Such as `"Ogre": HP 150 → 180 (cell D4)`.
pub fn changes(old: &Version, new: &Version) -> Vec<String> {
    let mut list = ChangeList::default();
    compare(&old.head(), &new.head(), "", &mut |path, change| list.add(|| format!("{} {change}", brief(path))));

    let partners = pair_steps(&old.scenario, &new.scenario);
    for (step, &partner) in partners.iter().enumerate() {
        let mention = || new.scenario.mention(step);
        let Some(partner) = partner else {
            list.add(|| format!("{} is added", mention()));
            continue;
        };
        let [old_keys, new_keys] = [&old.scenario.steps()[partner], &new.scenario.steps()[step]];
        if old_keys == new_keys {
            continue;
        }
        compare(&table(old_keys), &table(new_keys), "", &mut |path, change| {
            list.add(|| {
                let location =
                    Key::named(KeyScope::Step, path).and_then(|key| new.scenario.location_of(&key.of_step(step)));
                let cell = location.and_then(|location| location.cell()).map(|cell| format!(" (cell {cell})"));
                format!("{}: {} {change}{}", mention(), brief(new.title_of(path)), cell.unwrap_or_default())
            });
        });
    }
    let mut kept: Vec<usize> = partners.into_iter().flatten().collect();
    if !kept.is_sorted() {
        list.add(|| "the steps are in another order".to_owned());
        kept.sort_unstable();
    }
    for step in (0..old.scenario.steps().len()).filter(|step| kept.binary_search(step).is_err()) {
        list.add(|| format!("{} is removed", old.scenario.mention(step)));
    }
    list.texts.extend((list.left_out > 0).then(|| format!("and {} more", list.left_out)));
    list.texts
}

#[derive(Default)]
struct ChangeList {
    texts: Vec<String>,
    left_out: usize,
}

impl ChangeList {
    fn add(&mut self, text: impl FnOnce() -> String) {
        if self.texts.len() < MAX_CHANGES {
            self.texts.push(text());
        } else {
            self.left_out += 1;
        }
    }
}

/// For each step of `new`, the step of `old` that it was.
fn pair_steps(old: &Scenario, new: &Scenario) -> Vec<Option<usize>> {
    let (old, new) = (old.steps(), new.steps());
    // Steps that share a name, or have none, are told apart by what stays the same before and after a change.
    let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
    let same_end = ends.take_while(|(old, new)| old == new).count();
    let (old_middle, new_middle) = (same_start..old.len() - same_end, same_start..new.len() - same_end);

    let mut unpaired = FxHashMap::<_, VecDeque<usize>>::default();
    for step in old_middle.clone() {
        unpaired.entry(old[step].text(Key::Name)).or_default().push_back(step);
    }
    let mut partners: Vec<_> = (0..same_start).map(Some).collect();
    partners.extend(new_middle.clone().map(|step| unpaired.get_mut(&new[step].text(Key::Name))?.pop_front()));
    // One that has a new name is still in its place.
    for step in new_middle.filter(|step| old_middle.contains(step)) {
        if partners[step].is_none() {
            partners[step] = unpaired
                .get_mut(&old[step].text(Key::Name))
                .and_then(|steps| (steps.front() == Some(&step)).then(|| steps.pop_front())?);
        }
    }
    partners.extend((old_middle.end..old.len()).map(Some));
    partners
}

/// Calls `note` with the path of each value that differs, and with how it does.
fn compare(old: &Json, new: &Json, path: &str, note: &mut dyn FnMut(&str, String)) {
    match (old, new) {
        _ if old == new => {}
        (Json::Object(old_keys), Json::Object(new_keys)) => {
            for key in new_keys.keys().chain(old_keys.keys().filter(|key| !new_keys.contains_key(*key))) {
                let inner = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(&old[key], &new[key], &inner, note);
            }
        }
        (Json::Array(old_list), Json::Array(new_list)) if old[0].is_object() => {
            for index in 0..old_list.len().max(new_list.len()) {
                compare(&old[index], &new[index], &format!("{path}[{}]", index + 1), note);
            }
        }
        _ => {
            let [old, new] = from_near_the_change([old, new].map(text_of));
            note(path, format!("{} → {}", brief(&old), brief(&new)));
        }
    }
}

fn text_of(value: &Json) -> String {
    match value {
        Json::Null => "none".to_owned(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Long texts are cut short, so what they start with alike gives way to where they differ.
fn from_near_the_change(texts: [String; 2]) -> [String; 2] {
    /// Enough to find the place by.
    const CHARS_BEFORE: usize = 25;
    let alike = texts[0].chars().zip(texts[1].chars()).take_while(|(old, new)| old == new).count();
    if alike <= CHARS_BEFORE {
        return texts;
    }
    texts.map(|text| "…".chars().chain(text.chars().skip(alike - CHARS_BEFORE)).collect())
}
