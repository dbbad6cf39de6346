//! What a run with scripts tells beside HP: how often each move is taken, and the hero's counters at the end.

use rustc_hash::FxHashMap;

use super::table::{folded, table};
use super::voice::Voice;
use super::words;
use crate::answer::names;
use crate::diagnostic::{Message, Naming, Setting};
use crate::model::{Key, Owner, Scenario};
use crate::solve::result::{FinalCounter, RunResult, StepResult};

/// Up to this many fights each get a column of moves. More would not fit across a terminal.
const MAX_FIGHT_COLUMNS: usize = 4;

/// How often each move is taken in a run.
pub struct MoveTally {
    /// The steps that have a column of their own. There are none if only one has moves, or too many do.
    pub steps: Vec<usize>,
    /// The heroes' first. Monsters of one name share their rows.
    pub rows: Vec<MoveRow>,
}

pub struct MoveRow {
    /// Such as `hero: Drink`.
    pub name: String,
    /// One for each of the tally's steps.
    pub by_step: Vec<f64>,
    pub in_all: f64,
}

impl MoveTally {
    /// It has every move of each fighter who takes any, since one that is never taken is worth knowing of.
    pub fn of(scenario: &Scenario, run: &RunResult) -> Self {
        let mut steps: Vec<_> = run.moves.iter().map(|used| used.step).collect();
        steps.dedup();
        if !(2..=MAX_FIGHT_COLUMNS).contains(&steps.len()) {
            steps.clear();
        }
        let mut uses: Vec<_> = run.moves.iter().collect();
        uses.sort_by_key(|used| if let Owner::Hero(entry) = used.owner { entry } else { usize::MAX });

        let mut rows = Vec::new();
        let mut row_numbers = FxHashMap::default();
        let mut add = |owner, index, step, mean| {
            let name = words::fighter_and_move(scenario, owner, index);
            let number = *row_numbers.entry((names::side(owner), name.clone())).or_insert(rows.len());
            if number == rows.len() {
                rows.push(MoveRow { name, by_step: vec![0.0; steps.len()], in_all: 0.0 });
            }
            rows[number].in_all += mean;
            if let Some(column) = steps.iter().position(|&shown| shown == step) {
                rows[number].by_step[column] += mean;
            }
        };
        for of_one_fighter in uses.chunk_by(|a, b| a.owner == b.owner) {
            let first = of_one_fighter[0];
            for index in 0..scenario.fields_of(first.owner).moves().len() {
                add(first.owner, Some(index), first.step, 0.0);
            }
            for used in of_one_fighter {
                add(used.owner, used.index, used.step, used.mean);
            }
        }
        Self { steps, rows }
    }

    /// For each row its name, its figures by step, and that of the whole run. A long list is folded.
    pub fn cells(&self, run: &RunResult) -> Vec<Vec<String>> {
        folded(self.rows.len(), &[], |index| {
            let MoveRow { name, by_step, in_all } = &self.rows[index];
            let figures = by_step.iter().chain([in_all]).map(|&mean| times(run, mean));
            std::iter::once(name.clone()).chain(figures).collect()
        })
    }
}

/// How often something happens in `run`: a whole number without chance, and otherwise a mean.
pub fn times(run: &RunResult, mean: f64) -> String {
    if run.rolled || mean == 0.0 { words::frequency(run, mean) } else { format!("{mean:.0}") }
}

/// Whether `row` is a fight that some runs never get out of, so that nothing in it has a mean count.
pub fn is_uncounted(scenario: &Scenario, row: &StepResult) -> bool {
    row.stuck_chance > 0.0 && row.rounds.is_none() && scenario.steps()[row.step].is_fight()
}

/// Says which fights the tally of moves leaves out, if anybody has moves in them.
pub fn not_counted(scenario: &Scenario, run: &RunResult) -> Option<String> {
    let heroes_have_moves = scenario.heroes().iter().any(|hero| !hero.moves().is_empty());
    let has_moves = |step: usize| {
        let mut monsters = Owner::all_in_step(step, &scenario.steps()[step]);
        heroes_have_moves || monsters.any(|(_, monster)| !monster.moves().is_empty())
    };
    let mut left_out = run.steps.iter().filter(|row| is_uncounted(scenario, row) && has_moves(row.step));
    let mut fights = scenario.mention(left_out.next()?.step);
    let others = left_out.count();
    if others > 0 {
        fights += &format!(" and {}", words::count(others, "other fight"));
    }
    Some(format!("Moves in {fights} are not counted, since the {} can be stuck there.", Voice::of(scenario).hero))
}

/// The table of moves, and a line on the fights that it leaves out. It is empty if no move is taken.
pub fn moves(scenario: &Scenario, run: &RunResult) -> String {
    let tally = MoveTally::of(scenario, run);
    let fights: Vec<_> = tally.steps.iter().map(|&step| format!("in {}", words::step_name(scenario, step))).collect();
    let mut header = vec!["move"];
    header.extend(fights.iter().map(String::as_str));
    header.push(if run.rolled { "uses per run" } else { "uses" });
    let text = table(&header, tally.cells(run));
    text + &not_counted(scenario, run).map(|note| note + "\n").unwrap_or_default()
}

/// The table of the survivors' counters, and a line on those that were not followed. `measured` is the amount that
/// the screen shows already.
pub fn counters(scenario: &Scenario, run: &RunResult, measured: Option<&str>, naming: Naming) -> String {
    let text = table(&["counter", "at the end", "10–90%"], counter_cells(scenario, run));
    text + &not_followed(scenario, run, measured, naming).map(|note| note + "\n").unwrap_or_default()
}

/// Each with the name that is shown, which in a party says whose it is: `party.gold`, or `Knight.rage`.
///
/// A run knows only the counters of a party's first hero. That hero has the others' too, but at 0, which tells nothing.
pub fn counters_to_show<'a>(scenario: &Scenario, run: &'a RunResult) -> Vec<(String, &'a FinalCounter)> {
    let heroes = scenario.heroes();
    let own = heroes[heroes.entries_by_place().next().unwrap_or_default()].items(Key::Counters);
    let first = words::label(&heroes.labels_by_place()[0]);
    let of_party = names::party_counters(scenario);
    let name_of = |counter: &FinalCounter| {
        let name = words::label(&counter.name);
        let is_ever_held = || counter.summary.is_some_and(|summary| summary.mean > 0.0);
        if !scenario.is_party() {
            Some(name)
        } else if of_party.contains(&counter.name) {
            Some(format!("party.{name}"))
        } else {
            (is_ever_held() || own.iter().any(|item| *item.name == *counter.name)).then(|| format!("{first}.{name}"))
        }
    };
    run.counters.iter().filter_map(|counter| Some((name_of(counter)?, counter))).collect()
}

/// For each counter that was followed its name, its mean and, with chance, its percentiles. A long list is folded.
pub fn counter_cells(scenario: &Scenario, run: &RunResult) -> Vec<Vec<String>> {
    let known: Vec<_> = counters_to_show(scenario, run)
        .into_iter()
        .filter_map(|(name, counter)| Some((name, counter.summary?)))
        .collect();
    folded(known.len(), &[], |index| {
        let (name, summary) = &known[index];
        if run.rolled {
            vec![name.clone(), words::mean_of(*summary), words::middle(summary)]
        } else {
            vec![name.clone(), summary.median.to_string()]
        }
    })
}

/// Names the counters that would have taken long to follow, and says how to see one.
pub fn not_followed(scenario: &Scenario, run: &RunResult, measured: Option<&str>, naming: Naming) -> Option<String> {
    /// As many as fit in a sentence.
    const MAX_NAMED: usize = 5;
    run.last?;
    let prefix = if scenario.is_party() { "party." } else { "hero." };
    let is_measured =
        |counter: &FinalCounter| measured.and_then(|text| text.strip_prefix(prefix)) == Some(&counter.name);
    let unknown: Vec<_> = counters_to_show(scenario, run)
        .into_iter()
        .map(|(_, counter)| counter)
        .filter(|counter| counter.summary.is_none() && !is_measured(counter))
        .collect();
    let mut names: Vec<_> = unknown.iter().take(MAX_NAMED).map(|counter| words::label(&counter.name)).collect();
    let how = Message::from(" Try ") + Setting::Measure + format!(" {prefix}{}.", names.first()?);
    if unknown.len() > MAX_NAMED {
        names.push(format!("and {} more", unknown.len() - MAX_NAMED));
    }
    Some(format!("Not followed, to save time: {}.{}", names.join(", "), naming.say(&how.or_in_a_form(""))))
}
