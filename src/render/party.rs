//! Who of a party falls, and what each hero is left with.

use std::ops::Range;

use super::table::{cell, folded, table};
use super::{margins, words};
use crate::answer::Run;
use crate::model::Scenario;
use crate::solve::result::{Fall, HeroResult, HpSummary, PartyResult, RunResult};

/// In a larger party, the copies of a hero share a row.
const MAX_SINGLE_HEROES: usize = 12;

/// The heroes of a run, in the rows of a table.
pub struct Roster<'a> {
    run: &'a RunResult,
    party: &'a PartyResult,
    pub rows: Vec<RosterRow>,
}

/// One hero, or all copies of one. Its figures are then those of the average copy.
pub struct RosterRow {
    pub name: String,
    /// Indices among the heroes.
    heroes: Range<usize>,
    pub falls: f64,
    hp: Option<HpSummary>,
}

impl<'a> Roster<'a> {
    /// `None` for one hero, and for a run that knows only how it ends.
    pub fn of(scenario: &Scenario, run: &'a RunResult) -> Option<Self> {
        let party = run.party.as_ref().filter(|_| scenario.is_party())?;
        let rows = names(scenario).into_iter().map(|(name, heroes)| {
            let HeroResult { falls, hp } = average(&party.heroes[heroes.clone()]);
            RosterRow { name, heroes, falls, hp }
        });
        Some(Self { run, party, rows: rows.collect() })
    }

    /// For each row its name, how often it falls, and its HP at the end. A long list is folded.
    pub fn cells(&self) -> Vec<Vec<String>> {
        folded(self.rows.len(), &[], |index| {
            let row = &self.rows[index];
            vec![row.name.clone(), self.how_often(row, row.falls), cell(row.hp.map(words::mean_of))]
        })
    }

    pub fn to_text(&self) -> String {
        let hp_heading = if self.run.rolled { "mean HP after a win" } else { "HP at the end" };
        let note = self.note_on_copies().map(|note| format!("{note}\n"));
        table(&["hero", "falls", hp_heading], self.cells()) + &note.unwrap_or_default()
    }

    fn fate_of(&self, heroes: Range<usize>) -> String {
        let copies = heroes.len();
        if copies == 0 {
            return String::new();
        }
        let HeroResult { falls, hp } = average(&self.party.heroes[heroes.clone()]);
        let how_often = self.how_often(&RosterRow { name: String::new(), heroes, falls, hp }, falls);
        let fall = match self.run.sample {
            None if falls == 0.0 => "Never falls".to_owned(),
            None if !self.run.rolled && copies == 1 => "Falls".to_owned(),
            None if !self.run.rolled => format!("{how_often} fall"),
            _ => format!("Falls in {}", words::spelt_out(&how_often)),
        };
        let each = if copies > 1 { " each" } else { "" };
        let when = if self.run.rolled { "after a win" } else { "at the end" };
        fall + &hp.map(|hp| format!("; {} HP{each} {when}", words::mean_of(hp))).unwrap_or_default()
    }

    pub fn note_on_copies(&self) -> Option<&'static str> {
        let has_copies = self.rows.iter().any(|row| row.heroes.len() > 1);
        has_copies.then_some("A row for several copies gives their average.")
    }

    /// The first falls of all heroes, by row of the run.
    pub fn falls(&self) -> &'a [Fall] {
        &self.party.falls
    }

    /// For each row, the chance that its first fall is among `falls`.
    pub fn chances_of<'f>(&self, falls: impl IntoIterator<Item = &'f Fall>) -> Vec<f64> {
        let mut chances = vec![0.0; self.rows.len()];
        for fall in falls {
            let index = self.rows.partition_point(|row| row.heroes.end <= fall.hero);
            chances[index] += fall.chance / self.rows[index].heroes.len() as f64;
        }
        chances
    }

    /// The `chance` of a fall for `row`, in words. A dash if that cannot happen.
    pub fn how_often(&self, row: &RosterRow, chance: f64) -> String {
        let copies = row.heroes.len();
        match self.run.sample {
            None if chance == 0.0 => "–".to_owned(),
            None if !self.run.rolled && copies == 1 => "yes".to_owned(),
            None if !self.run.rolled => format!("{:.0} of {copies}", chance * copies as f64),
            // A total of chances can miss the 1 that it should come to.
            None if chance > row.falls - f64::EPSILON.sqrt() && row.falls == 1.0 => words::percent(1.0, 0.0),
            _ => words::share(self.run, chance, (1.0 - chance).max(f64::MIN_POSITIVE)),
        }
    }
}

impl Run {
    /// For each entry of a party as it is listed, how that fares in a few words. Those for several copies are about their
    /// average. The wording may change between releases. It is empty for one hero.
    pub fn fates_in_words(&self) -> Vec<String> {
        let Some(roster) = Roster::of(&self.scenario, &self.result) else { return Vec::new() };
        let heroes = self.scenario.heroes();
        let mut start = 0;
        let fate = |entry| {
            let copies = start..start + heroes.copies(entry);
            start = copies.end;
            roster.fate_of(copies)
        };
        (0..heroes.len()).map(fate).collect()
    }
}

/// The name of each row, with its heroes.
fn names(scenario: &Scenario) -> Vec<(String, Range<usize>)> {
    let heroes = scenario.heroes();
    let labels = heroes.labels_by_place();
    let mut rows = Vec::new();
    let mut start = 0;
    for entry in 0..heroes.len() {
        let copies = heroes.copies(entry);
        let all = start..start + copies;
        start = all.end;
        if copies < 2 || labels.len() <= MAX_SINGLE_HEROES {
            rows.extend(all.map(|hero| (words::label(&labels[hero]), hero..hero + 1)));
        } else if let Some(name) = heroes.name(entry) {
            rows.push((format!("{} ×{copies}", words::label(name)), all));
        } else {
            rows.push((format!("Heroes {}–{}", all.start + 1, all.end), all));
        }
    }
    rows
}

/// Its margin is the widest of theirs, and its percentiles are those of the first.
fn average(copies: &[HeroResult]) -> HeroResult {
    let count = copies.len() as f64;
    let hps = || copies.iter().filter_map(|copy| copy.hp);
    let hp = hps().next().map(|first| HpSummary {
        mean: hps().map(|hp| hp.mean).sum::<f64>() / count,
        margin: hps().map(|hp| hp.margin).fold(0.0, f64::max),
        ..first
    });
    HeroResult { falls: copies.iter().map(|copy| copy.falls).sum::<f64>() / count, hp }
}

/// What a verdict adds for a party that can win: `someone falls in 88.0%`, or `Wizard falls`.
pub fn who_falls(scenario: &Scenario, run: &RunResult) -> Option<String> {
    let party = run.party.as_ref().filter(|_| scenario.is_party() && run.survival > 0.0)?;
    let fallen: Vec<_> = (0..party.heroes.len()).filter(|&hero| party.heroes[hero].falls > 0.0).collect();
    Some(match (run.sample, &fallen[..]) {
        (Some(sample), _) => {
            let share = margins::percent_with_margin(sample, 1.0 - party.nobody_falls);
            format!("someone falls in {}", words::spelt_out(&share))
        }
        (None, []) if run.death == 0.0 => "nobody falls".to_owned(),
        (None, _) if run.rolled && party.nobody_falls == 0.0 => "someone always falls".to_owned(),
        (None, _) if run.rolled => {
            let chance = words::nonzero_if(true, 1.0 - party.nobody_falls);
            format!("someone falls in {}", words::percent(chance, party.nobody_falls))
        }
        (None, &[hero]) => format!("{} falls", words::label(&scenario.heroes().labels_by_place()[hero])),
        (None, _) => format!("{} of {} heroes fall", fallen.len(), party.heroes.len()),
    })
}
