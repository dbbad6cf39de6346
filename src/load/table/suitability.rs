//! Tells whether a column is about the key that its title names, going by its cells.
//!
//! `Armor` may hold `hide`, and `Goal` a sentence. A column of which no cell suits the key is about something else.
//! But a cell that is only mistyped must count as suiting it, so that it is refused and not passed over.

use super::cells::{check_has_value, holds_numbers};
use super::column::Column;
use super::grid::{Cell, Row};
use super::role::TableRole;
use super::sheet::Sheet;
use super::titles::Title;
use super::words;
use crate::model::{Amount, Draft, GroupBase, Key, Kind, Name, Side, StateName, Statement, Value, Who};
use crate::spelling::is_slip_for;

/// In a longer table any name is taken for that of a step or a counter, since to look for each takes quadratic time.
const MAX_ROWS_COMPARED: usize = 300;

/// The part of a sheet under its header, and what its cells may refer to.
#[derive(Clone, Copy)]
pub struct SheetBody<'a> {
    pub sheet: &'a Sheet,
    pub first_row: usize,
    pub role: TableRole,
    pub draft: &'a Draft,
    pub expected_vars: &'a [String],
}

impl<'a> SheetBody<'a> {
    /// Whether `column` has values, and none of them suits `key`.
    pub fn rules_out(self, column: &Column, key: Key) -> bool {
        let mut values = self.values(column, key).peekable();
        // Without its HP a monster would be a trap.
        // A word such as `Single` may describe a column of numbers, but in one of targets it is a value.
        key != Key::Hp
            && (values.peek().is_some() || key == Key::Target)
            && !values.any(|cell| self.suits(cell, key, column))
    }

    /// The cells of `column`, but for those that describe it or only fill it.
    pub fn values(self, column: &Column, key: Key) -> impl Iterator<Item = Cell<'a>> {
        let index = column.index;
        self.rows().filter_map(move |row| row.get(index)).filter(move |cell| {
            let is_filler = words::is_blank(cell.text) || (key.is_scripted() && cell.text == "0");
            let describes_it = || words::is_type(cell.text) || Title::parse(cell.text).key() == Some(key);
            !is_filler && (words::starts_with_digit(cell.text) || cell.text.contains(' ') || !describes_it())
        })
    }

    fn rows(self) -> impl Iterator<Item = Row<'a>> {
        self.sheet.grid.rows_from(self.first_row)
    }

    fn suits(self, cell: Cell, key: Key, column: &Column) -> bool {
        let text = cell.text;
        let has_digit = text.contains(char::is_numeric);
        let is_yes_or_no = words::yes_or_no(text).is_some() || words::is_cross(text);
        let reads_state = Who::WORDS.iter().any(|who| has_prefix(text, who.word()));
        match key.kind() {
            _ if self.sheet.may_be_garbled(text) || text.starts_with('=') => true,
            Kind::Flag => is_yes_or_no || words::is_zero_or_no(text) || matches!(text, "1" | "1.0"),
            Kind::FlagOrShare if is_yes_or_no => true,
            Kind::Script => {
                let is_like_a_statement =
                    text.starts_with("hit ") && has_digit || text.contains("+=") || text.contains("-=");
                reads_state || is_like_a_statement || self.is_script(text, key)
            }
            Kind::Group => reads_state || self.is_group(text),
            Kind::Condition => reads_state || is_yes_or_no || self.is_amount(text),
            Kind::Pack => self.role == TableRole::StepsWithMonsters || words::starts_with_digit(text),
            Kind::Names | Kind::Items if self.sheet.grid.row_count() > MAX_ROWS_COMPARED => true,
            Kind::Names => words::listed_names(text).chain([text]).any(|name| self.is_nearly_a_step(name, column)),
            _ if key == Key::StepCooldown => has_digit && self.has_optional_steps(),
            _ if key == Key::Tile => !self.draft.floors.is_empty(),
            _ if key == Key::Counters => has_digit || words::listed_names(text).any(|name| self.is_a_counter(name)),
            _ if holds_numbers(key) => has_digit || check_has_value(cell).is_err() || self.is_amount(text),
            _ => true,
        }
    }

    /// Only those have a cooldown. Beside monsters, a column of that name is about their attacks.
    fn has_optional_steps(self) -> bool {
        let headers = self.sheet.grid.rows_from(0).take(self.first_row).flat_map(Row::cells);
        headers.into_iter().any(|cell| Title::parse(cell.text).key() == Some(Key::Optional))
    }

    /// A word alone is a script only if the scenario has one of that name.
    fn is_script(self, text: &str, key: Key) -> bool {
        let Ok(Value::Script(script)) = Value::read(key, &text.into()) else { return false };
        script.statements().iter().all(|statement| match statement {
            Statement::Call { name, .. } => self.draft.scripts.iter().any(|(known, _)| *known == *name.name),
            _ => true,
        })
    }

    /// Whether `text` has a word from which a group starts, just as it is spelt: `Self` or `Allies` may be anything.
    fn is_group(self, text: &str) -> bool {
        let is_base = |word| GroupBase::of_word(word).is_some() || self.draft.heroes.entry_named(word).is_some();
        let is_one_or_narrowed = !text.contains(' ') || text.contains('(') || text.contains(" where ");
        is_one_or_narrowed && text.split([' ', '(', ')', ',']).any(is_base)
    }

    /// Whether `text` is an amount whose words have a meaning, or a product of some that the caller may yet set.
    fn is_amount(self, text: &str) -> bool {
        let is_known = |name: &Name| match name {
            Name::Var(word) => self.draft.names(word) || self.expected_vars.iter().any(|var| **var == **word),
            Name::State(StateName { who: Who::Named(hero), .. }) => self.draft.heroes.entry_named(hero).is_some(),
            _ => true,
        };
        text.parse::<Amount>().is_ok_and(|amount| {
            text.contains(['*', '(']) && !text.contains(" (") || amount.names().iter().all(is_known)
        })
    }

    fn is_nearly_a_step(self, name: &str, column: &Column) -> bool {
        let mut others = self.rows().flat_map(Row::cells).filter(|cell| cell.column != column.index);
        words::starts_with_digit(name) || others.any(|cell| is_slip_for(name, cell.text))
    }

    fn is_a_counter(self, name: &str) -> bool {
        let is_meant = |read: &Name| {
            read.as_state().is_some_and(|state| state.who.may_be_on(Side::Monster) && state.counter() == Some(name))
        };
        let is_in_a_cell = |prefix| self.sheet.grid.mentions(&format!("{prefix}.{name}"));
        ["monster", "self"].into_iter().any(is_in_a_cell) || self.draft.sections().without_steps().read_any(is_meant)
    }
}

/// Whether `text` has `prefix.X`, and not just a sentence that ends in those letters.
fn has_prefix(text: &str, prefix: &str) -> bool {
    text.match_indices(prefix).any(|(start, _)| {
        let name = text[start + prefix.len()..].strip_prefix('.');
        !text[..start].ends_with(char::is_alphanumeric)
            && name.is_some_and(|name| name.starts_with(char::is_alphabetic))
    })
}
