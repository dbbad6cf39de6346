//! The section on a party: who falls, where, and to whom.

use rustc_hash::FxHashMap;

use super::labels::step_name;
use super::story::StoryPanel;
use crate::answer::names;
use crate::model::{Owner, Scenario};
use crate::render::party::Roster;
use crate::render::table::{TableLine, fold, folded};
use crate::render::words;
use crate::solve::result::{Fall, RunResult};

/// As many columns of steps or of monsters as fit in half of the page.
const MAX_COLUMNS: usize = 5;

pub struct Falls {
    pub caption: String,
    pub hp_heading: &'static str,
    pub heroes: Vec<HeroLine>,
    /// Where, and to whom.
    pub panels: Vec<StoryPanel>,
}

pub struct HeroLine {
    /// Its name, its chance to fall, and its HP. One that stands for rows that are left out has only a name.
    pub cells: Vec<String>,
    /// In percent.
    pub falls: f64,
}

impl Falls {
    /// `None` unless it is a party.
    pub fn of(scenario: &Scenario, run: &RunResult) -> Option<Self> {
        let roster = Roster::of(scenario, run)?;
        let heroes = fold(roster.rows.len(), &[]).into_iter().zip(roster.cells()).map(|(line, cells)| match line {
            TableLine::Row(index) => HeroLine { cells, falls: 100.0 * roster.rows[index].falls },
            TableLine::Gap(_) => HeroLine { cells, falls: 0.0 },
        });
        let caption = ["A hero who is revived has still fallen."].into_iter().chain(roster.note_on_copies());

        let of_all_runs = if run.rolled { ", out of all runs" } else { "" };
        let by_step = Breakdown {
            id: "falls-where",
            title: "Where they fall",
            caption: format!("The step of each hero's first fall{of_all_runs}."),
        };
        let by_culprit = Breakdown {
            id: "falls-to-whom",
            title: "To whom they fall",
            caption: format!("Whose blow or script brings each hero's first fall{of_all_runs}."),
        };
        let where_they_fall = by_step.panel(&roster, |fall| step_name(scenario, run.steps[fall.row].step));
        let to_whom = by_culprit.panel(&roster, |fall| culprit(scenario, fall.by));
        Some(Self {
            caption: caption.collect::<Vec<_>>().join(" "),
            hp_heading: if run.rolled { "Mean HP after a win" } else { "HP at the end" },
            heroes: heroes.collect(),
            panels: where_they_fall.filter(|_| run.steps.len() > 1).into_iter().chain(to_whom).collect(),
        })
    }
}

fn culprit(scenario: &Scenario, by: Owner) -> String {
    match by {
        Owner::Hero(_) => "A hero's script".to_owned(),
        Owner::Step(step) => words::step_name(scenario, step),
        _ => words::label(&names::fighter(scenario, by)),
    }
}

/// A table of the heroes' first falls.
struct Breakdown {
    id: &'static str,
    title: &'static str,
    caption: String,
}

impl Breakdown {
    /// It has a column for each heading that `heading_of` gives, or for the most frequent and one for the rest.
    fn panel(self, roster: &Roster, heading_of: impl Fn(&Fall) -> String) -> Option<StoryPanel> {
        let mut columns: Vec<(String, Vec<&Fall>)> = Vec::new();
        let mut numbers = FxHashMap::default();
        for fall in roster.falls() {
            let number = *numbers.entry(heading_of(fall)).or_insert_with_key(|heading| {
                columns.push((heading.clone(), Vec::new()));
                columns.len() - 1
            });
            columns[number].1.push(fall);
        }
        if columns.len() > MAX_COLUMNS {
            let total = |falls: &[&Fall]| falls.iter().map(|fall| fall.chance).sum::<f64>();
            columns.sort_by(|(_, one), (_, other)| total(other).total_cmp(&total(one)));
            let rare = columns.split_off(MAX_COLUMNS - 1);
            columns.push((format!("{} others", rare.len()), rare.into_iter().flat_map(|(_, falls)| falls).collect()));
        }
        let (headings, chances): (Vec<_>, Vec<_>) =
            columns.into_iter().map(|(heading, falls)| (heading, roster.chances_of(falls))).unzip();
        let rows = folded(roster.rows.len(), &[], |index| {
            let row = &roster.rows[index];
            let figures = chances.iter().map(|column| roster.how_often(row, column[index]));
            std::iter::once(row.name.clone()).chain(figures).collect()
        });
        let Self { id, title, caption } = self;
        (!headings.is_empty()).then(|| StoryPanel {
            id,
            title,
            caption,
            headings: [vec!["Hero".to_owned()], headings].concat(),
            rows,
        })
    }
}
