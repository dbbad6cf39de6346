//! The part of the text that belongs to each table with a header.
//!
//! ```text
//! # Act 1          A blank line parts it from both tables, so it belongs to neither.
//!
//! # The first.     From here ...
//! [[step]]
//! hp = 5
//! # Too few?       ... to here.
//! ```

use std::ops::Range;

use toml_edit::{Item, Table};

use super::lines::{closing_comments, is_comment, line_start, next_line};

pub struct Sections<'a> {
    text: &'a str,
    /// Where each header starts, in order.
    headers: Vec<usize>,
    /// Where each header and each value ends, in order. Between those and the next header are only comments.
    ends: Vec<usize>,
}

impl<'a> Sections<'a> {
    pub fn new(text: &'a str, root: &Table) -> Self {
        let mut headers = Vec::new();
        let mut ends = Vec::new();
        for_each_table(root, &mut |table| {
            headers.extend(header_of(table));
            ends.extend(table.iter().filter_map(|(_, item)| Some(item.as_value()?.span()?.end)));
        });
        ends.extend(&headers);
        headers.sort_unstable();
        ends.sort_unstable();
        Self { text, headers, ends }
    }

    /// Those of `row` and of the tables in it. They are one range, unless other tables stand between them.
    pub fn of_row(&self, row: &Table) -> Vec<Range<usize>> {
        let mut numbers = Vec::new();
        for_each_table(row, &mut |table| {
            numbers.extend(header_of(table).and_then(|header| self.headers.binary_search(&header).ok()));
        });
        numbers.sort_unstable();
        let runs = numbers.chunk_by(|number, next| number + 1 == *next);
        runs.map(|run| self.gap_before(run[0]).end..self.gap_before(run[run.len() - 1] + 1).start).collect()
    }

    /// What belongs to no table before the header of this `number`, or after the last table.
    fn gap_before(&self, number: usize) -> Range<usize> {
        let header = self.headers.get(number).map(|&header| line_start(self.text, header));
        let limit = header.unwrap_or(self.text.len() + 1);
        let last_end = self.ends[..self.ends.partition_point(|&end| end < limit)].last();
        let start = last_end.map_or(0, |&end| next_line(self.text, end));
        let end = header.map_or(self.text.len(), |header| header - closing_comments(&self.text[start..header]));
        let comments_of_the_last = self.text[start..end].split_inclusive('\n').take_while(|line| is_comment(line));
        start + comments_of_the_last.map(str::len).sum::<usize>()..end
    }
}

/// Where the header of `table` starts, if it has one.
pub fn header_of(table: &Table) -> Option<usize> {
    let has_header =
        table.position().is_some_and(|position| position > 0) && !table.is_implicit() && !table.is_dotted();
    table.span().filter(|_| has_header).map(|span| span.start)
}

/// `table` itself too.
pub fn for_each_table(table: &Table, visit: &mut dyn FnMut(&Table)) {
    visit(table);
    for (_, item) in table {
        tables_of(item).for_each(|inner| for_each_table(inner, visit));
    }
}

/// The table that `item` is, or the tables that it lists, unless they are inline.
pub fn tables_of(item: &Item) -> impl Iterator<Item = &Table> {
    item.as_table().into_iter().chain(item.as_array_of_tables().into_iter().flatten())
}
