//! The text of a trace: a line for each move, blow, pulse and potion.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::combat_log::CombatLog;
use super::table::{COLUMN_GAP, cell};
use super::voice::Voice;
use super::{margins, words};
use crate::answer::{Answer, Run, Trace, names};
use crate::diagnostic::{Diagnostic, Naming};
use crate::model::{Key, Scenario};
use crate::rules::{Event, Happening};
use crate::solve::result::RunResult;

const HEADER: [&str; 8] = ["time", "step", "event", "change", "HP", "shield", "potions", "streak"];

type TraceLine = [String; HEADER.len()];

impl Answer for Trace {
    fn to_text(&self, _: Naming) -> String {
        let Run { scenario, result, .. } = &self.run;
        let (verdict, headline) = (words::verdict(scenario, result), headline(self));
        match (result.sample, &self.sampled_run) {
            (None, _) => format!("{verdict}\n\n{}", events(self)),
            (Some(_), None) => format!("{verdict}\n{headline}\n"),
            (Some(sample), Some(_)) => {
                format!("{verdict}\n{}\n{headline}\n\n{}", margins::source(sample), events(self))
            }
        }
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.run.diagnostics()
    }
}

/// How one sampled run ends, as a verb.
fn ending(scenario: &Scenario, alone: &RunResult) -> String {
    let Voice { survives, dies, hp: unit, .. } = Voice::of(scenario);
    match (alone.last, alone.stuck_at) {
        (Some(hp), _) => format!("{survives} with {} {unit}", hp.median),
        (None, Some((step, _))) => format!("is stuck at {}", scenario.mention(step)),
        (None, None) => dies.to_string(),
    }
}

/// How the traced run ends, as a sentence.
pub fn headline(trace: &Trace) -> String {
    let Run { scenario, result, .. } = &trace.run;
    match (result.sample, &trace.sampled_run) {
        (None, _) => words::verdict(scenario, result),
        (Some(sample), None) => {
            let died = if scenario.is_party() { "was lost" } else { "died" };
            format!("No run of seed {} {died}, so there is none to trace.", sample.seed)
        }
        (Some(_), Some(traced)) => {
            format!("This is run {}, which {}.", traced.number + 1, ending(scenario, &traced.alone))
        }
    }
}

/// The events as the cells of a table. There may be a million, so they are made as they are needed.
pub struct EventTable<'a> {
    trace: &'a Trace,
    /// Its sentences have their figures in them.
    log: Option<CombatLog<'a>>,
    /// Those that are shown, by their places in [`HEADER`].
    columns: Vec<usize>,
}

impl<'a> EventTable<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let Run { scenario, result, .. } = &trace.run;
        let log = CombatLog::of(scenario, result);
        let has_column = |heading: &str| match (&log, heading) {
            (None, _) => is_shown(trace, heading),
            (Some(_), "step") => scenario.steps().len() > 1,
            (Some(_), _) => matches!(heading, "time" | "event"),
        };
        let columns = (0..HEADER.len()).filter(|&column| has_column(HEADER[column])).collect();
        Self { trace, log, columns }
    }

    pub fn headings(&self) -> Vec<String> {
        self.columns.iter().map(|&column| HEADER[column].to_owned()).collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let trace = self.trace;
        let described: Box<dyn Iterator<Item = (&Event, String)>> = match &self.log {
            Some(log) => Box::new(log.lines()),
            None => Box::new(trace.run.result.trace.iter().map(|event| (event, description(trace, event)))),
        };
        described.map(move |(event, words)| {
            let mut cells = line(trace, event, words);
            self.columns.iter().map(|&column| std::mem::take(&mut cells[column])).collect()
        })
    }

    /// The other columns hold figures.
    pub fn holds_words(heading: &str) -> bool {
        matches!(heading, "step" | "event")
    }
}

/// The table of events. Its cells are made once to measure them and again to write them, and are never all held.
fn events(trace: &Trace) -> String {
    let table = EventTable::of(trace);
    let headings = table.headings();
    let lines = || std::iter::once(headings.clone()).chain(table.rows());
    let mut widths = vec![0; headings.len()];
    for line in lines() {
        for (width, cell) in widths.iter_mut().zip(&line) {
            *width = cell.width().max(*width);
        }
    }
    let gap = " ".repeat(COLUMN_GAP.into());
    let mut text = String::new();
    for line in lines() {
        for (column, cell) in line.iter().enumerate() {
            let padding = widths[column] - cell.width();
            let (before, after) = if EventTable::holds_words(&headings[column]) { (0, padding) } else { (padding, 0) };
            // Writing to a string cannot fail.
            let _ = write!(text, "{:before$}{cell}{:after$}{gap}", "", "");
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    text
}

fn is_shown(trace: &Trace, heading: &str) -> bool {
    let Run { scenario, result, .. } = &trace.run;
    match heading {
        "shield" => scenario.hero().has(Key::Shield) || result.trace.iter().any(|event| event.after.shield > 0),
        "potions" => scenario.has_potions(),
        "streak" => trace.streak_length().is_some(),
        _ => true,
    }
}

fn line(trace: &Trace, event: &Event, description: String) -> TraceLine {
    let scenario = &trace.run.scenario;
    let to_the_millisecond = (event.time * 1000.0).round() / 1000.0;
    let is_between_steps = scenario.is_timeline() && matches!(event.what, Happening::Pulse { .. });
    let streak = trace.streak_after(event).zip(trace.streak_length());
    [
        to_the_millisecond.to_string(),
        if is_between_steps { String::new() } else { words::step(scenario, event.step) },
        description,
        if event.change == 0 { "0".to_owned() } else { format!("{:+}", event.change) },
        event.after.hp.max(0).to_string(),
        event.after.shield.to_string(),
        event.after.potions.to_string(),
        cell(streak.map(|(pulses, full)| format!("{pulses}/{full}"))),
    ]
}

fn description(trace: &Trace, event: &Event) -> String {
    match event.monster {
        Some(owner) => {
            format!("{} ({})", happening(trace, event), words::label(&names::fighter(&trace.run.scenario, owner)))
        }
        None => happening(trace, event),
    }
}

fn happening(trace: &Trace, event: &Event) -> String {
    match event.what {
        Happening::Blow { damage } if !event.after.alive() => format!("blow of {damage}, fatal"),
        Happening::Blow { damage } => format!("blow of {damage}"),
        Happening::Strike { damage, left: 0 } => format!("hero deals {damage}, it falls"),
        Happening::Strike { damage, left } => format!("hero deals {damage}, {left} left"),
        Happening::Pulse { amount, completes_streak: true } if trace.streak_length().is_some() => {
            format!("pulse of {amount}, with bonus")
        }
        Happening::Pulse { amount, .. } => format!("pulse of {amount}"),
        Happening::Potion { amount } => format!("potion of {amount}"),
        Happening::Heal { amount } => format!("heal of {amount}"),
        Happening::Shield { amount: change @ ..0 } => format!("shield falls by {}", -change),
        Happening::Shield { amount } => format!("shield of {amount}"),
        Happening::Loss { amount } if !event.after.alive() => format!("loss of {amount}, fatal"),
        Happening::Loss { amount } => format!("loss of {amount}"),
        Happening::MonsterHp { change, left: 0 } => format!("monster loses {}, it falls", -change),
        Happening::MonsterHp { change: change @ ..0, left } => format!("monster loses {}, {left} left", -change),
        Happening::MonsterHp { change, left } => format!("monster heals {change}, now {left}"),
        Happening::Move { owner, index } => words::fighter_and_move(&trace.run.scenario, owner, index),
        Happening::Counter { ref name, value } => format!("{} = {value}", words::label(name)),
        Happening::Fall | Happening::Revival | Happening::Summons => unreachable!("only a combat log has these"),
        Happening::End => "the fight is broken off".to_owned(),
    }
}
