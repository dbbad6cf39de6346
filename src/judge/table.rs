//! The table of an explanation, in the terms of the problems and in any language.

use std::fmt;

use serde::Serialize;

use crate::answer::{Run, Trace};
use crate::catalogue::{Language, Phrase, phrase};
use crate::render::run::{hp_lost, worst_row};
use crate::render::table::{self, TableLine, cell};
use crate::render::words;
use crate::rules::{Event, Happening};

/// The steps of an [`Explanation`](super::Explanation), for a front end that lays out tables itself.
///
/// It is displayed as aligned text. It serializes as `columns`, each with `heading` and `holds_words`; `rows`, each a
/// list of cells; and a `note` to stand below them, or null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StepsTable {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
    note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Column {
    heading: String,
    /// Words are aligned left, and numbers right.
    holds_words: bool,
}

impl Column {
    fn of_words(heading: String) -> Self {
        Self { heading, holds_words: true }
    }

    fn of_numbers(heading: String) -> Self {
        Self { heading, holds_words: false }
    }
}

/// What the steps of a run stand for.
#[derive(Clone, Debug)]
pub(super) enum StepKinds {
    /// The attacks of a bandage, each at its second.
    Attacks { seconds: Vec<i64> },
    /// The enemies of a battle royale, and then its items.
    Moves { enemy_count: usize },
    /// The rooms of a dungeon.
    Rooms { holds_monster: Vec<bool> },
}

impl StepKinds {
    /// What the step at `index` is called.
    pub fn name(&self, index: usize) -> Phrase {
        let number = index + 1;
        match self {
            Self::Attacks { .. } => phrase!("attack", number),
            Self::Moves { enemy_count } if index < *enemy_count => phrase!("enemy", number),
            Self::Moves { enemy_count } => phrase!("item", number = number - enemy_count),
            Self::Rooms { holds_monster } if holds_monster[index] => phrase!("monster-room", number),
            Self::Rooms { .. } => phrase!("potion-room", number),
        }
    }

    fn second(&self, index: usize) -> Option<i64> {
        match self {
            Self::Attacks { seconds } => Some(seconds[index]),
            Self::Moves { .. } | Self::Rooms { .. } => None,
        }
    }
}

impl StepsTable {
    /// A row for each step that the hero reaches. A long table keeps its ends and the step with the lowest HP.
    pub(super) fn of_steps(run: &Run, kinds: &StepKinds, language: Language) -> Self {
        let say = |phrase: Phrase| phrase.text(language);
        let columns = vec![
            Column::of_words(say(phrase!("column-step"))),
            Column::of_numbers(say(phrase!("column-second"))),
            Column::of_numbers(say(phrase!("column-hp-lost"))),
            Column::of_numbers(say(phrase!("column-hp-after"))),
            Column::of_numbers(say(phrase!("column-rounds"))),
            Column::of_words(String::new()),
        ];
        let result = &run.result;
        let reached: Vec<usize> = (0..result.steps.len()).filter(|&row| result.steps[row].reached > 0).collect();
        let worst = worst_row(result);
        let worst_line = reached.iter().position(|&row| Some(row) == worst);
        let cells_of = |line: usize| {
            let row = &result.steps[reached[line]];
            let remark = if row.death > 0.0 { phrase!("dies") } else { phrase!("closest-call") };
            vec![
                say(kinds.name(row.step)),
                cell(kinds.second(row.step)),
                hp_lost(row),
                cell(row.hp.map(|hp| hp.median)),
                cell(row.rounds.map(|rounds| words::mean_count(result, rounds))),
                cell((Some(line) == worst_line).then(|| say(remark))),
            ]
        };
        let rows = table::fold(reached.len(), worst_line.as_slice()).into_iter().map(|line| match line {
            TableLine::Row(line) => cells_of(line),
            TableLine::Gap(count) => vec![say(phrase!("more-rows", count))],
        });
        let not_reached = result.steps.len() - reached.len();
        let note = (not_reached > 0).then(|| say(phrase!("not-reached", count = not_reached)));
        Self::without_empty_columns(columns, rows.collect(), note)
    }

    /// A row for each blow of a bandage, and for each second of healing.
    pub(super) fn of_events(trace: &Trace, kinds: &StepKinds, language: Language) -> Self {
        let say = |phrase: Phrase| phrase.text(language);
        let columns = vec![
            Column::of_numbers(say(phrase!("column-time"))),
            Column::of_words(say(phrase!("column-step"))),
            Column::of_words(say(phrase!("column-event"))),
            Column::of_numbers(say(phrase!("column-change"))),
            Column::of_numbers(say(phrase!("column-hp"))),
            Column::of_numbers(say(phrase!("column-streak"))),
        ];
        let cells_of = |event: &Event| {
            let is_attack = matches!(event.what, Happening::Blow { .. });
            let streak = trace.streak_after(event).zip(trace.streak_length());
            vec![
                event.time.to_string(),
                cell(is_attack.then(|| say(kinds.name(event.step)))),
                cell(description(event).map(say)),
                if event.change == 0 { "0".to_owned() } else { format!("{:+}", event.change) },
                event.after.hp.max(0).to_string(),
                cell(streak.map(|(pulses, full)| format!("{pulses}/{full}"))),
            ]
        };
        Self::without_empty_columns(columns, trace.run.result.trace.iter().map(cells_of).collect(), None)
    }

    fn without_empty_columns(columns: Vec<Column>, rows: Vec<Vec<String>>, note: Option<String>) -> Self {
        let filled = table::filled_columns(columns.len(), &rows);
        let filled_cells = |row: Vec<String>| filled.iter().map(|&column| cell(row.get(column))).collect();
        Self {
            columns: filled.iter().map(|&column| columns[column].clone()).collect(),
            rows: rows.into_iter().map(filled_cells).collect(),
            note,
        }
    }
}

/// A bandage has only blows and pulses.
fn description(event: &Event) -> Option<Phrase> {
    match event.what {
        Happening::Blow { damage } if event.after.alive() => Some(phrase!("blow", damage)),
        Happening::Blow { damage } => Some(phrase!("fatal-blow", damage)),
        Happening::Pulse { amount, completes_streak: true } => Some(phrase!("pulse-with-bonus", amount)),
        Happening::Pulse { amount, .. } => Some(phrase!("pulse", amount)),
        _ => None,
    }
}

impl fmt::Display for StepsTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header: Vec<&str> = self.columns.iter().map(|column| column.heading.as_str()).collect();
        f.write_str(&table::aligned(&header, self.rows.clone(), |column| self.columns[column].holds_words))?;
        match &self.note {
            Some(note) => writeln!(f, "{note}"),
            None => Ok(()),
        }
    }
}
