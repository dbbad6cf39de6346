//! Tables with a row for each step of a run.

use super::labels::{excerpt, row_name_with_repeats, value_excerpt};
use crate::model::{Fields, Key, Scenario, clock};
use crate::render::run::{SKIPPED, Skips, alive_after, broken_off, dies_here, remark, rounds, stuck_here, worst_row};
use crate::render::table::{self, fold};
use crate::render::voice::{Voice, capitalized};
use crate::render::words;
use crate::solve::result::{RunResult, StepResult};

/// A longer table is folded, which keeps the page small enough to mail.
const MAX_ROWS: usize = 120;
/// The most characters of one value, and of all the keys and values, in the small print under a step's name.
const VALUE_LENGTH: usize = 40;
const KEYS_LENGTH: usize = 240;
/// The keys that a row already shows, in its name or in a column.
const KEYS_SHOWN_ELSEWHERE: [Key; 4] = [Key::Name, Key::At, Key::Count, Key::Times];

#[derive(Default)]
pub struct StepTable {
    /// Of the columns after the step's number and name.
    pub headings: Vec<String>,
    pub lines: Vec<StepLine>,
}

pub enum StepLine {
    Step(StepRow),
    /// Says how many rows are left out here.
    Gap(String),
}

pub struct StepRow {
    /// The step's, from 1.
    pub number: usize,
    pub label: StepLabel,
    /// Why the row stands out, such as `deadliest` or `not reached`.
    pub tag: Option<&'static str>,
    pub is_reached: bool,
    /// One for each heading.
    pub cells: Vec<String>,
}

pub struct StepLabel {
    pub name: String,
    /// The step's keys and values. It may be empty.
    pub keys: String,
}

impl StepTable {
    /// Each step's keys, and all that is known of how it goes.
    pub fn detailed(scenario: &Scenario, run: &RunResult) -> Self {
        let mut columns = if run.rolled {
            vec![
                StepColumn::Time,
                StepColumn::DiesHere,
                StepColumn::StuckHere,
                StepColumn::Alive,
                StepColumn::MeanHp,
                StepColumn::HpPercentiles,
            ]
        } else {
            vec![StepColumn::Time, StepColumn::HpLost, StepColumn::Hp]
        };
        if run.steps.iter().any(|row| row.shield > 0.0) {
            columns.push(StepColumn::Shield);
        }
        if scenario.has_potions() {
            columns.push(StepColumn::Potions);
        }
        columns.extend([StepColumn::RoundsToWin, StepColumn::TurnsTaken, StepColumn::BrokenOff]);
        let label = |row: &StepResult| StepLabel {
            name: row_name_with_repeats(scenario, run, row),
            keys: keys(&scenario.steps()[row.step]),
        };
        Self::new(scenario, run, columns, label)
    }

    /// Only the `name` of each step of a run without chance, and the HP after it.
    pub fn brief(scenario: &Scenario, run: &RunResult, name: fn(&Scenario, usize) -> String) -> Self {
        Self::new(scenario, run, vec![StepColumn::Hp], |row| StepLabel {
            name: name(scenario, row.step),
            keys: String::new(),
        })
    }

    /// Columns with nothing in them are left out.
    fn new(
        scenario: &Scenario,
        run: &RunResult,
        mut columns: Vec<StepColumn>,
        label: impl Fn(&StepResult) -> StepLabel,
    ) -> Self {
        let notable = worst_row(run);
        let outline = outline(run, notable);
        columns.retain(|column| {
            outline.iter().any(|entry| match entry {
                table::TableLine::Row(index) => column.cell(scenario, run, &run.steps[*index]).is_some(),
                table::TableLine::Gap(_) => false,
            })
        });

        let skips = Skips::of(scenario, run);
        let row_at = |index: usize| {
            let row = &run.steps[index];
            let tag = match row.reached {
                0 if skips.has(index) => Some(SKIPPED),
                0 => Some("not reached"),
                _ => remark(scenario, run, index, notable),
            };
            StepRow {
                number: row.step + 1,
                label: label(row),
                tag,
                is_reached: row.reached > 0,
                cells: columns.iter().map(|column| column.cell(scenario, run, row).unwrap_or_default()).collect(),
            }
        };
        let lines = outline.into_iter().map(|entry| match entry {
            table::TableLine::Row(index) => StepLine::Step(row_at(index)),
            table::TableLine::Gap(hidden) => StepLine::Gap(table::gap_note(hidden)),
        });
        Self {
            headings: columns.iter().map(|column| column.heading(Voice::of(scenario))).collect(),
            lines: lines.collect(),
        }
    }
}

#[derive(Clone, Copy)]
enum StepColumn {
    Time,
    DiesHere,
    StuckHere,
    Alive,
    HpLost,
    Hp,
    MeanHp,
    HpPercentiles,
    Shield,
    Potions,
    RoundsToWin,
    TurnsTaken,
    BrokenOff,
}

impl StepColumn {
    fn heading(self, voice: &Voice) -> String {
        capitalized(match self {
            Self::Time => "At",
            Self::DiesHere => return capitalized(voice.dies) + " here",
            Self::StuckHere => "Stuck here",
            Self::Alive => "Alive",
            Self::HpLost => "HP lost",
            Self::Hp | Self::MeanHp => "HP after",
            Self::HpPercentiles => "10–90%",
            Self::Shield => "Shield",
            Self::Potions => "Potions",
            Self::RoundsToWin => "Rounds to win",
            Self::TurnsTaken => voice.turns_taken,
            Self::BrokenOff => "Broken off",
        })
    }

    /// `None` for a blank.
    fn cell(self, scenario: &Scenario, run: &RunResult, row: &StepResult) -> Option<String> {
        if row.reached == 0 {
            return None;
        }
        let anyone_is_alive = row.hp.is_some();
        let [to_win, taken] = rounds(run, row.rounds, row.rounds_are_turns);
        match self {
            Self::Time => scenario.steps()[row.step].time(Key::At).map(clock),
            Self::DiesHere => Some(dies_here(run, row)),
            Self::StuckHere => stuck_here(scenario, run, row),
            Self::Alive => (!row.stuck).then(|| alive_after(run, row)),
            Self::HpLost => row.lost.filter(|&lost| lost > 0).map(|lost| lost.to_string()),
            Self::Hp => row.hp.map(|hp| words::percentile(&hp, hp.median).to_string()),
            Self::MeanHp => row.hp.map(words::mean_of),
            Self::HpPercentiles => row.hp.map(|hp| words::middle(&hp)),
            Self::Shield => anyone_is_alive.then(|| words::mean_count(run, row.shield)),
            Self::Potions => anyone_is_alive.then(|| words::mean_count(run, row.potions)),
            Self::RoundsToWin => to_win,
            Self::TurnsTaken => taken,
            Self::BrokenOff => broken_off(run, row),
        }
    }
}

/// Every row or, of a long table, the ends and the surroundings of the notable row and of a stuck one.
fn outline(run: &RunResult, notable: Option<usize>) -> Vec<table::TableLine> {
    let count = run.steps.len();
    if count <= MAX_ROWS {
        return (0..count).map(table::TableLine::Row).collect();
    }
    let stuck = run.steps.iter().position(|row| row.stuck);
    let must_show: Vec<_> = notable.into_iter().chain(stuck).collect();
    fold(count, &must_show)
}

/// Such as `hp 50 · attack 14`. A no-break space keeps each key with its value.
fn keys(step: &Fields) -> String {
    let mut listed = Vec::new();
    for (key, value) in step.iter() {
        if !KEYS_SHOWN_ELSEWHERE.contains(&key) {
            listed.push(format!("{}\u{a0}{}", key.name(), value_excerpt(value, VALUE_LENGTH)));
        }
    }
    excerpt(&listed.join(" · "), KEYS_LENGTH)
}
