//! A table of monsters, which steps call by name or id to take their stats.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fillers::{RowContext, drop_fillers};
use super::grid::Row;
use super::layout::Table;
use super::notices::listed;
use super::numbers::composed;
use super::record::Record;
use crate::diagnostic::{Error, Location, Place, Result, advice};
use crate::model::{self, Draft, Fields, Inheritances, Key, Locator};
use crate::spelling::nearest;
use crate::text::quoted;

/// The table of a `monsters_file`. A monster is known by the index of its row in it.
///
/// Only the rows that some step calls are read, so the rest of a game's monsters may be unfinished,
/// or share a name.
pub struct MonsterTable {
    table: Table,
    by_name: FxHashMap<Box<str>, LikeNamedMonsters>,
}

/// The first two monsters that have some name or id.
#[derive(Clone, Copy)]
struct LikeNamedMonsters {
    first: usize,
    second: Option<usize>,
}

impl MonsterTable {
    pub fn new(table: Table) -> Result<Self> {
        let id_columns: Vec<u16> = table.columns.ids().map(|column| column.index).collect();
        if !table.columns.has(Key::Name) && id_columns.is_empty() {
            let help = advice::name_a_column("name", "Title");
            let error = Error::invalid("a table of monsters needs a column of names or ids").with_advice(help);
            return Err(table.sheet.blame_encoding(table.error_at_header(error)));
        }
        let mut by_name = FxHashMap::default();
        for (monster, row) in table.rows().enumerate() {
            for name in names_of(&table, row, &id_columns) {
                let namesakes =
                    by_name.entry(composed(&name).into()).or_insert(LikeNamedMonsters { first: monster, second: None });
                if namesakes.second.is_none() && namesakes.first != monster {
                    namesakes.second = Some(monster);
                }
            }
        }
        Ok(Self { table, by_name })
    }

    pub fn has_column(&self, header: &str) -> bool {
        self.table.column(header).is_ok()
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(&*composed(name))
    }

    /// Replaces `monster` in each step of `draft`, and in each entry of a pack, by those keys of the monster that
    /// it lacks. A name that is under `[monsters]` is left for that.
    pub fn complete_steps(&self, draft: &mut Draft) -> Result<()> {
        self.table.introduce_to(draft);
        let mut stats_by_monster = FxHashMap::<(usize, bool), (Fields, model::RowTexts)>::default();
        let mut inheritances = Inheritances::default();
        for (caller, name) in draft.calls_of_monsters() {
            let Some(step) = caller.section().step().filter(|_| !draft.monsters.contains_key(&*name)) else { continue };
            let found = self.find(&name, draft).map_err(|error| self.table.sheet.blame_encoding(error));
            let monster = match found {
                Ok(monster) => monster,
                Err(error) => {
                    draft.refuse_value(draft.at_call_of_monster(caller, error))?;
                    continue;
                }
            };
            let needs_hp = ![Key::Hp, Key::At, Key::Pack].into_iter().any(|key| draft.steps[step].has(key));
            let (stats, row) = match stats_by_monster.entry((monster, needs_hp)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unread) => unread.insert(self.read_stats(monster, step, needs_hp, draft)?),
            };
            inheritances.pass_on(stats, monster, caller, draft);
            if let Some(proofs) = &mut draft.proofs
                && (needs_hp || !proofs.monsters.contains_key(&*name))
            {
                proofs.monsters.insert(name.into(), row.clone());
            }
        }
        draft.locators.push(Arc::new(InheritedCells { table: self.table.clone(), inheritances }));
        Ok(())
    }

    fn find(&self, name: &str, draft: &Draft) -> Result<usize> {
        let Some(&LikeNamedMonsters { first, second }) = self.by_name.get(&*composed(name)) else {
            return Err(self.no_such_monster(name, draft));
        };
        let Some(second) = second else { return Ok(first) };
        let first_row = self.table.row(first).number();
        let second_row = self.table.row(second).number();
        let sheet = self.table.sheet.label();
        Err(Error::invalid(format!("{} could be row {first_row} or row {second_row} of {sheet}", quoted(name)))
            .with_help("call it by an id, or give the monsters different names"))
    }

    fn no_such_monster(&self, name: &str, draft: &Draft) -> Error {
        let mut names: Vec<&str> = self.by_name.keys().map(|name| &**name).collect();
        names.sort_by_cached_key(|&name| (self.by_name[name].first, name));
        let help = match nearest(name, names.iter().copied().chain(draft.monsters.keys().map(Arc::as_ref))) {
            Some(likely) => format!("did you mean {}?", quoted(likely)),
            None => format!("it has {}", listed(names.into_iter().map(quoted))),
        };
        Error::invalid(format!("there is no monster {} in {}", quoted(name), self.table.sheet.label())).with_help(help)
    }

    /// Reads the row of `monster`. Errors and notices name `step`, the first that calls it.
    fn read_stats(
        &self,
        monster: usize,
        step: usize,
        needs_hp: bool,
        draft: &mut Draft,
    ) -> Result<(Fields, model::RowTexts)> {
        let mut record = Record::read(&self.table, self.table.row(monster), step, draft)?;
        if needs_hp {
            record.check_empty_hp(draft);
        }
        drop_fillers(&mut record, RowContext::default(), draft);
        record.fill_empty_attack(draft);
        let no_steps = FxHashSet::default();
        Ok((record.to_fields(&no_steps, draft)?, record.to_row(&no_steps)))
    }
}

/// All that the monster in `row` may be called by: its name and its ids, as they are stored and as they are shown.
fn names_of<'a>(table: &Table, row: Row<'a>, id_columns: &[u16]) -> Vec<Cow<'a, str>> {
    let mut names = Vec::new();
    if let Some(cell) = table.columns.cell(row, Key::Name) {
        names.push(table.text(row, Key::Name).unwrap_or(cell.text.into()));
        names.extend(cell.shown.map(Cow::from));
    }
    for cell in id_columns.iter().filter_map(|&column| row.get(column)) {
        names.push(cell.text.into());
        names.extend(cell.shown.map(Cow::from));
    }
    names
}

/// Points errors about an inherited key at the monster's cell.
struct InheritedCells {
    table: Table,
    inheritances: Inheritances<usize>,
}

impl Locator for InheritedCells {
    fn locate(&self, place: &Place) -> Option<Location> {
        let (&monster, key) = self.inheritances.source_of(place)?;
        Some(self.table.location(self.table.row(monster), Some(key)))
    }

    fn locate_words(&self, place: &Place, words: &Range<usize>) -> Option<Location> {
        let (&monster, key) = self.inheritances.source_of(place)?;
        Some(self.table.location_of_words(self.table.row(monster), key, Some(words)))
    }
}
