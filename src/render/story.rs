//! What a run with scripts tells beside HP: how often each move is taken, and the hero's counters at the end.

use rustc_hash::FxHashMap;

use super::table::{folded, table};
use super::words;
use crate::diagnostic::{Message, Naming, Setting};
use crate::model::{Owner, Scenario};
use crate::solve::result::{FinalCounter, RunResult, StepResult};

/// Up to this many fights each get a column of moves. More would not fit across a terminal.
const MAX_FIGHT_COLUMNS: usize = 4;

/// How often each move is taken in a run.
pub struct MoveTally {
    /// The steps that have a column of their own. There are none if only one has moves, or too many do.
    pub steps: Vec<usize>,
    /// The hero's first. Monsters of one name share their rows.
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
        uses.sort_by_key(|used| used.owner != Owner::HERO);

        let mut rows = Vec::new();
        let mut row_numbers = FxHashMap::default();
        let mut add = |owner, index, step, mean| {
            let name = words::fighter_and_move(scenario, owner, index);
            let number = *row_numbers.entry((owner == Owner::HERO, name.clone())).or_insert(rows.len());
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
    let has_moves = |step: usize| {
        let mut monsters = Owner::all_in_step(step, &scenario.steps()[step]);
        !scenario.hero().moves().is_empty() || monsters.any(|(_, monster)| !monster.moves().is_empty())
    };
    let mut left_out = run.steps.iter().filter(|row| is_uncounted(scenario, row) && has_moves(row.step));
    let mut fights = scenario.mention(left_out.next()?.step);
    let others = left_out.count();
    if others > 0 {
        fights += &format!(" and {}", words::count(others, "other fight"));
    }
    Some(format!("Moves in {fights} are not counted, since the hero can be stuck there."))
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
pub fn counters(run: &RunResult, measured: Option<&str>, naming: Naming) -> String {
    let text = table(&["counter", "at the end", "10–90%"], counter_cells(run));
    text + &not_followed(run, measured, naming).map(|note| note + "\n").unwrap_or_default()
}

/// For each counter that was followed its name, its mean and, with chance, its percentiles. A long list is folded.
pub fn counter_cells(run: &RunResult) -> Vec<Vec<String>> {
    let known: Vec<_> = run.counters.iter().filter_map(|counter| Some((&counter.name, counter.summary?))).collect();
    folded(known.len(), &[], |index| {
        let (name, summary) = &known[index];
        if run.rolled {
            vec![words::label(name), words::mean_of(*summary), words::middle(summary)]
        } else {
            vec![words::label(name), summary.median.to_string()]
        }
    })
}

/// Names the counters that would have taken long to follow, and says how to see one.
pub fn not_followed(run: &RunResult, measured: Option<&str>, naming: Naming) -> Option<String> {
    /// As many as fit in a sentence.
    const MAX_NAMED: usize = 5;
    run.last?;
    let is_measured =
        |counter: &FinalCounter| measured.and_then(|text| text.strip_prefix("hero.")) == Some(&counter.name);
    let unknown: Vec<_> =
        run.counters.iter().filter(|counter| counter.summary.is_none() && !is_measured(counter)).collect();
    let mut names: Vec<_> = unknown.iter().take(MAX_NAMED).map(|counter| words::label(&counter.name)).collect();
    let how = Message::from(" Try ") + Setting::Measure + format!(" hero.{}.", names.first()?);
    if unknown.len() > MAX_NAMED {
        names.push(format!("and {} more", unknown.len() - MAX_NAMED));
    }
    Some(format!("Not followed, to save time: {}.{}", names.join(", "), naming.say(&how.or_in_a_form(""))))
}
