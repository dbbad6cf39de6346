//! Joins the rows of a header into one title for each column.
//!
//! ```text
//! Name   HP   Attack      Crit             Drop
//!             Min   Max   Rate   Damage    Item   Count
//! ```
//!
//! These columns are `Name`, `HP`, `Attack Min`, `Attack Max`, `Crit Rate`, `Crit Damage`, `Drop Item` and
//! `Drop Count`. Either row may be the one that was found as the [`Header`].

use std::collections::BTreeMap;

use super::column::{Column, Likeness};
use super::grid::{Cell, Grid, Row};
use super::header::{Header, count_numbers};
use super::titles::Title;
use super::vocabulary::ColumnContent;
use super::{remarks, words};
use crate::load::request::ColumnChoice;
use crate::model::Key;

/// The titled columns of a table. Two may still claim one key.
pub struct Headings {
    /// From left to right.
    pub columns: Vec<Column>,
    /// The index of the first row under the header.
    pub next_row: usize,
}

/// The cell that heads a column from the row above its title.
#[derive(Clone, Copy)]
struct GroupHeading<'a> {
    cell: Cell<'a>,
    /// Without merged cells, nothing may tell how far to the right a group reaches.
    is_certain: bool,
}

impl Headings {
    pub fn read(grid: &Grid, header: Header, choices: &[ColumnChoice]) -> Self {
        let row = grid.row(header.index);
        let mut columns: BTreeMap<u16, Column> = row.cells().map(|cell| (cell.column, Column::titled(cell))).collect();
        let mut next_row = header.index + 1;
        if let Some(below) = grid.rows_from(next_row).next()
            && below.number() - 1 == row.number()
            && is_lower_half(below, &columns)
        {
            join_lower_half(&mut columns, row, below);
            next_row += 1;
        }
        if header.index > 0 && grid.row(header.index - 1).number() + 1 == row.number() {
            join_upper_half(&mut columns, grid.row(header.index - 1), row, choices);
        }

        let mut columns: Vec<Column> = columns.into_values().collect();
        for column in &mut columns {
            column.follow(choices);
        }
        for choice in choices {
            dismiss_rivals(&mut columns, choice);
        }
        Self { columns, next_row }
    }
}

/// Whether `row`, which stands right under the titles of `columns`, has titles too. A step has numbers or a name,
/// and a row of types or descriptions changes the meaning of no title.
fn is_lower_half(row: Row, columns: &BTreeMap<u16, Column>) -> bool {
    let has_names = columns.values().any(|column| column.title.key() == Some(Key::Name));
    let continues_group = |cell: Cell| has_names && cell.column > 0 && row.get(cell.column - 1).is_some();
    let mut changes_a_title = false;
    for cell in row.cells() {
        if words::starts_with_digit(cell.text) {
            return false;
        }
        let Some(above) = columns.get(&cell.column) else {
            changes_a_title |= Title::parse(cell.text).has_meaning() || continues_group(cell);
            continue;
        };
        let is_name = matches!(above.title.key(), Some(Key::Name | Key::Monster));
        if is_name && Title::parse(cell.text).key() != above.title.key() && !words::is_type(cell.text) {
            return false;
        }
        let mut joined = above.title.clone();
        joined.qualify(cell.text);
        changes_a_title |= joined.content != above.title.content || joined.range_end != above.title.range_end;
    }
    changes_a_title && count_numbers(row) == 0
}

/// Joins the titles in `lower` to the `columns` of `upper`.
fn join_lower_half(columns: &mut BTreeMap<u16, Column>, upper: Row, lower: Row) {
    let groups = groups_over(upper, lower);
    for cell in lower.cells() {
        let mut column = Column::titled(cell);
        let group = groups.get(&cell.column);
        if let Some(&group) = group {
            put_in_group(&mut column, GroupHeading { is_certain: true, ..group });
        }
        let Some(above) = columns.get_mut(&cell.column) else {
            add_beside(columns, column);
            continue;
        };
        if group.is_none() {
            continue;
        }
        let heads_others = groups.get(&(cell.column + 1)).is_some_and(|next| next.cell.column == cell.column);
        if heads_others && column.title.has_meaning() {
            above.title = column.title;
        } else {
            above.title.qualify(cell.text);
        }
        above.name = column.name;
    }
}

/// Joins the groups in `upper` to the `columns` of `lower`, and adds the titles that stand in `upper` alone.
fn join_upper_half(columns: &mut BTreeMap<u16, Column>, upper: Row, lower: Row, choices: &[ColumnChoice]) {
    let is_caption = upper.cell_count() == 1 && upper.first().column <= lower.first().column;
    if is_caption {
        weigh_caption(columns, upper, lower);
        return;
    }
    // Such as `Level, 12`.
    let is_note = count_numbers(upper) > 0;
    if !is_note {
        for (index, group) in groups_over(upper, lower) {
            if let Some(column) = columns.get_mut(&index) {
                put_in_group(column, group);
            }
        }
    }
    for cell in upper.cells() {
        let mut column = Column::titled(cell);
        column.follow(choices);
        let is_title = column.content.is_some() || !is_note;
        if upper.cell_count() > 1 && is_title && !columns.contains_key(&cell.column) {
            add_beside(columns, column);
        }
    }
}

/// The only cell of `upper` is most likely the table's caption. But `Drop` may be a group of its first columns.
fn weigh_caption(columns: &mut BTreeMap<u16, Column>, upper: Row, lower: Row) {
    let caption = upper.first();
    let covers = |column: u16| column == caption.column || upper.merged_over(column).is_some();
    let is_merged_over_a_part = upper.is_merged(caption) && !lower.cells().all(|cell| covers(cell.column));
    for column in columns.values_mut() {
        if !column.title.key().is_some_and(|key| remarks::names_other_thing(caption.text, key)) {
            continue;
        }
        if is_merged_over_a_part && covers(column.index) {
            put_in_group(column, GroupHeading { cell: caption, is_certain: true });
        } else if !is_merged_over_a_part && column.title.key() == Some(Key::Count) {
            column.title.possible_group = Some(caption.text.to_owned());
        }
    }
}

/// Adds a column that has no title in the header's own row. It yields to one that has.
fn add_beside(columns: &mut BTreeMap<u16, Column>, mut column: Column) {
    if let Some(content) = column.title.content
        && columns.values().any(|other| other.title.content == Some(content))
    {
        column.title.content = None;
    }
    columns.insert(column.index, column);
}

/// The group in `upper` of each cell of `lower` that has one. A merged group covers what it covers, and any
/// other reaches to the right as far as the next.
fn groups_over<'a>(upper: Row<'a>, lower: Row<'a>) -> BTreeMap<u16, GroupHeading<'a>> {
    // Where some titles stand in the upper row alone, those in the lower row all belong to groups.
    let has_lone_title =
        upper.cells().any(|cell| lower.get(cell.column).is_none() && Title::parse(cell.text).has_meaning());
    let mut groups = BTreeMap::<u16, GroupHeading>::new();
    for cell in lower.cells() {
        let group_to_the_left = cell.column.checked_sub(1).and_then(|left| groups.get(&left));
        let group = match (upper.get(cell.column).or_else(|| upper.merged_over(cell.column)), group_to_the_left) {
            (Some(above), _) if above.text == cell.text => continue,
            (Some(above), _) => GroupHeading { cell: above, is_certain: true },
            (None, Some(left)) if !upper.is_merged(left.cell) => {
                GroupHeading { cell: left.cell, is_certain: has_lone_title }
            }
            (None, _) => continue,
        };
        groups.insert(cell.column, group);
    }
    groups
}

fn put_in_group(column: &mut Column, group: GroupHeading) {
    let text = group.cell.text;
    let group_title = Title::parse(text);
    let title = &mut column.title;
    let says_the_same = title.content.is_some() && title.content == group_title.content;
    if !says_the_same {
        column.name = format!("{text} {}", column.name);
        if !group.is_certain && !surely_belongs(title, text) {
            title.possible_group = Some(text.to_owned());
            return;
        }
        title.qualify(text.split(['(', '[']).next().unwrap_or_default().trim());
    }
    title.remarks.extend(group_title.remarks);
}

/// Whether `title` is part of a `group` that may or may not reach it: if it says nothing alone, or if the
/// two often go together.
fn surely_belongs(title: &Title, group: &str) -> bool {
    match title.key() {
        None => true,
        Some(key @ (Key::Name | Key::Count)) => remarks::names_other_thing(group, key),
        Some(_) => title.joined_with(group) == Some(ColumnContent::Key(Key::CritDamage)),
    }
}

/// Takes the key of `choice` away from the columns that the user did not mean.
fn dismiss_rivals(columns: &mut [Column], choice: &ColumnChoice) {
    let has_key = |column: &Column| column.key() == Some(choice.key);
    let is_exact = |column: &Column| column.likeness(&choice.title) == Some(Likeness::Exact);
    let applies_here =
        choice.title.trim().is_empty() || columns.iter().any(|column| column.is_chosen && has_key(column));
    if !applies_here {
        return;
    }
    let has_exact_match = columns.iter().any(|column| column.is_chosen && is_exact(column));
    for column in columns {
        if column.title.range_end.is_some_and(|end| end.key == choice.key) {
            column.title.range_end = None;
        }
        let is_only_similar = has_exact_match && !is_exact(column);
        if has_key(column) && (!column.is_chosen || is_only_similar) {
            column.content = None;
            column.is_chosen = false;
        }
    }
}
