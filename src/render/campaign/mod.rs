//! The text of an answer for each group of a campaign: a few sentences with what it finds, and then a table.

mod check;
mod diff;
mod mentions;
pub mod run;
pub mod search;
#[cfg(feature = "tables")]
mod tune;

use self::mentions::{in_brackets, mention};
use super::table::{folded, table};
use super::{margins, words};
use crate::answer::{Answer, Group, Groups};
use crate::diagnostic::{Diagnostic, Naming, Setting};
use crate::solve::result::Sample;
use crate::text::shortened;

/// A longer table is folded: a few screenfuls.
const MAX_ROWS: usize = 200;
/// The rows around which such a table stays unfolded. Each keeps five lines.
const MAX_NOTABLE_ROWS: usize = MAX_ROWS / 5;
/// Characters of an error that fit beside a row.
const ERROR_CHARS: usize = 100;

/// How the answers of one kind are shown for many groups.
pub trait Listed: Sized {
    /// The sentences above the table.
    fn findings(groups: &Groups<Self>) -> Vec<String>;

    /// The headings and cells of its row, which are alike for all groups.
    fn cells(group: &Group<Self>, answer: &Self) -> Vec<(String, String)>;

    /// The one cell that stands for it beside those of other heroes. `None` gives each hero a row.
    fn figure(_group: &Group<Self>, _answer: &Self) -> Option<String> {
        None
    }

    /// Whether a finding is about it, so that a long table keeps its row.
    fn is_notable(group: &Group<Self>, answer: &Self) -> bool;

    /// Whether it has a row at all.
    fn is_shown(&self) -> bool {
        true
    }

    fn sample(&self) -> Option<Sample>;
}

impl<A: Listed + serde::Serialize> Answer for Groups<A> {
    fn to_text(&self, naming: Naming) -> String {
        let findings = self.findings().join("\n");
        let (header, rows) = side_by_side(self).unwrap_or_else(|| one_under_another(self));
        let header: Vec<_> = header.iter().map(String::as_str).collect();
        let mut text = format!("{findings}\n");
        if rows.len() > MAX_ROWS {
            let notable: Vec<_> = (0..rows.len()).filter(|&row| rows[row].is_notable).take(MAX_NOTABLE_ROWS).collect();
            let table = table(&header, folded(rows.len(), &notable, |row| rows[row].cells.clone()));
            text += &format!("\n{table}{} lists every row.\n", naming.of(Setting::Csv));
        } else if !rows.is_empty() {
            text += &format!("\n{}", table(&header, rows.into_iter().map(|row| row.cells).collect()));
        }
        if let Some(sample) = Sample::smallest(self.answered().filter_map(|(_, answer)| answer.sample())) {
            text += &format!("\n{}\n", margins::source(sample).replace("from", "from at least"));
        }
        text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.notices
    }
}

impl<A: Listed> Groups<A> {
    /// What it finds, in sentences. Groups without an answer come first, since the others say nothing of them.
    pub(crate) fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        if !self.is_complete() {
            findings.push(format!("Stopped after {} of {}.", self.groups.len(), self.total));
        }
        findings.extend(mention(self, |group| group.answer.is_err()).map(|broken| format!("Broken: {broken}.")));
        if self.answered().next().is_some() {
            findings.extend(A::findings(self));
        }
        findings
    }
}

pub struct Row {
    pub cells: Vec<String>,
    pub is_notable: bool,
}

fn is_notable<A: Listed>(group: &Group<A>) -> bool {
    group.answer().map_or(true, |answer| A::is_notable(group, answer))
}

fn error_remark<A>(group: &Group<A>) -> Option<String> {
    Some(format!("error: {}", shortened(&group.answer().err()?.diagnostic().summary(), ERROR_CHARS)))
}

/// A row for each group and hero.
pub fn one_under_another<A: Listed>(groups: &Groups<A>) -> (Vec<String>, Vec<Row>) {
    let first = groups.answered().next().map(|(group, answer)| A::cells(group, answer)).unwrap_or_default();
    let mut header = vec![words::label(groups.by.as_deref().unwrap_or_default()), "hero".to_owned()];
    header.extend(first.into_iter().map(|(heading, _)| heading).chain([String::new()]));
    let names_heroes = groups.heroes().len() > 1 || groups.by.is_none();
    let row = |group: &Group<A>| {
        let mut cells = [group.name(), group.hero().filter(|_| names_heroes)]
            .map(|name| words::label(name.unwrap_or_default()))
            .to_vec();
        cells.extend(group.answer().into_iter().flat_map(|answer| A::cells(group, answer)).map(|(_, cell)| cell));
        cells.resize(header.len() - 1, String::new());
        if let Some(remark) = error_remark(group) {
            // Beside the other remarks, if those have a column.
            cells.truncate(header.iter().skip(2).position(String::is_empty).unwrap_or(0) + 2);
            cells.push(remark);
        }
        Row { cells, is_notable: is_notable(group) }
    };
    let rows = groups.iter().filter(|group| group.answer().map_or(true, A::is_shown)).map(row).collect();
    (header, rows)
}

/// A row for each group, with a column for each hero. `None` unless there are several of both.
pub fn side_by_side<A: Listed>(groups: &Groups<A>) -> Option<(Vec<String>, Vec<Row>)> {
    let heroes = groups.heroes();
    let by = groups.by.as_deref().filter(|_| heroes.len() > 1)?;
    groups.answered().find_map(|(group, answer)| A::figure(group, answer))?;
    let mut header = vec![words::label(by), "target".to_owned()];
    header.extend(heroes.iter().map(|hero| words::label(hero.unwrap_or_default())).chain([String::new()]));
    let row = |of_heroes: &[Group<A>]| {
        let mut targets: Vec<_> =
            of_heroes.iter().filter_map(|group| Some(words::label(&group.target.as_ref()?.text))).collect();
        targets.dedup();
        let mut cells = vec![words::label(of_heroes[0].name().unwrap_or_default()), targets.join(", ")];
        for &hero in &heroes {
            let group = of_heroes.iter().find(|group| group.hero() == hero);
            let figure =
                |group: &Group<A>| group.answer().map_or(Some("broken".to_owned()), |answer| A::figure(group, answer));
            cells.push(group.and_then(figure).unwrap_or_default());
        }
        let with_hero = |group: &Group<A>| Some(format!("{}, {}", words::label(group.hero()?), error_remark(group)?));
        cells.extend(of_heroes.iter().find_map(with_hero));
        Row { cells, is_notable: of_heroes.iter().any(is_notable) }
    };
    Some((header, groups.by_group().map(row).collect()))
}

fn column(heading: &str, cell: impl Into<String>) -> (String, String) {
    (heading.to_owned(), cell.into())
}
