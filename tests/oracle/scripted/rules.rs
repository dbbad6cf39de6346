//! A scenario as the oracle holds it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::cast::Table;
use super::fighter::{Id, Kind};
use super::script::{self, Script};
use super::state::State;
use super::view::Scope;
use crate::amount::{Amount, Odds};

/// The amounts that the oracle works out, and the blows that it follows, before it gives a scenario up.
/// They take about a tenth of a second; the few larger scenarios would take longer than all the others.
const PATIENCE: usize = 50_000;

pub struct Rules<'a> {
    /// One for each copy.
    pub heroes: Vec<Table>,
    pub steps: Vec<Table>,
    /// The scenario's `[monsters]`.
    pub monsters: Vec<(&'a str, Table)>,
    /// Its `[rules]`.
    pub common: Table,
    /// Its `[scripts]`, each with its name and parameters.
    pub scripts: Vec<(&'a str, Vec<&'a str>, Script)>,
    pub vars: &'a Value,
    pub defines: Vec<(&'a str, &'a str)>,
    /// On a route each step once; on a timeline each occurrence, in order.
    pub agenda: Vec<Stop>,
    pub is_timeline: bool,
    pub reads_fight_time: bool,
    /// Whether any script runs at whole seconds.
    pub counts_seconds: bool,
    pub turns_of_the_fallen_pass: bool,

    /// The amount that is asked about at the end.
    pub measure: &'a str,
    /// Whether it is asked also of the runs that do not survive.
    pub measures_all: bool,
    parsed: RefCell<FxHashMap<String, Rc<Parsed>>>,
    work: Cell<usize>,
}

pub struct Stop {
    pub step: usize,
    /// Ticks from the start of a timeline.
    pub time: i64,
}

/// An amount, with its odds for the values that its names have had so far.
pub struct Parsed {
    pub amount: Amount,
    pub names: Vec<String>,
    pub known: RefCell<FxHashMap<Vec<Odds<RBig>>, Odds<RBig>>>,
}

impl<'a> Rules<'a> {
    pub fn new(scenario: &'a Value) -> Self {
        let entries = |table| scenario[table].as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), it));
        let texts = |table| entries(table).map(|(key, body)| (key, body.as_str().expect("text")));
        let named_script = |(header, body)| {
            let (name, parameters) = script::call(header);
            (name, parameters, script::parse(body))
        };
        let (steps, text) = (Table::steps(scenario), scenario.to_string());
        let mut rules = Self {
            heroes: Table::heroes(scenario),
            is_timeline: steps.iter().any(|step| step.get("at").is_some()),
            steps,
            monsters: entries("monsters").map(|(name, monster)| (name, Table::new(monster))).collect(),
            common: Table::new(&scenario["rules"]),
            scripts: texts("scripts").map(named_script).collect(),
            vars: &scenario["vars"],
            defines: texts("define").collect(),
            agenda: Vec::new(),
            reads_fight_time: text.contains("fight.time"),
            counts_seconds: text.contains("on_second") || text.contains("on_round"),
            turns_of_the_fallen_pass: text.contains("revive ") || text.contains("on_fallen_turn"),
            measure: "1",
            measures_all: false,
            parsed: RefCell::default(),
            work: Cell::new(0),
        };
        rules.agenda = rules.stops();
        rules
    }

    fn stops(&self) -> Vec<Stop> {
        let nowhere = State::default();
        let view = self.view(&nowhere, Scope::default());
        let mut stops = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let (at, every) = (view.ticks(step.get_or("at", "0")), view.ticks(step.get_or("every", "0")));
            let occurrences = match step.get("until") {
                Some(until) => (view.ticks(until) - at) / every + 1,
                None if self.is_timeline => view.whole(step.get_or("times", "1")),
                None => 1,
            };
            stops.extend((0..occurrences).map(|repeat| Stop { step: index, time: at + repeat * every }));
        }
        stops.sort_by_key(|stop| (stop.time, stop.step));
        stops
    }

    pub fn tire(&self) {
        self.work.set(self.work.get() + 1);
    }

    pub fn give_up(&self) {
        self.work.set(PATIENCE + 1);
    }

    /// Starts the count of work again.
    pub fn rest(&self) {
        self.work.set(0);
    }

    /// Whether the oracle has given up, after which scripts and blows do nothing.
    pub fn is_tired(&self) -> bool {
        self.work.get() > PATIENCE
    }

    pub fn step(&self, state: &State) -> &Table {
        &self.steps[self.agenda[state.stop].step]
    }

    /// The keys of a fighter, or with `None` those of the step.
    pub fn table(&self, state: &State, owner: impl Into<Option<Id>>) -> &Table {
        let Some(id) = owner.into() else { return self.step(state) };
        match state[id].kind {
            Kind::Hero => &self.heroes[id.place],
            Kind::Packed { step, entry } => &self.steps[step].pack[entry],
            Kind::Summoned(index) => &self.monsters[index].1,
        }
    }

    /// A key that `[rules]` has for all who lack it.
    pub fn key_or<'t>(&'t self, table: &'t Table, key: &str, default: &'t str) -> &'t str {
        table.get_or(key, self.common.get_or(key, default))
    }

    pub fn parse(&self, text: &str) -> Rc<Parsed> {
        if let Some(parsed) = self.parsed.borrow().get(text) {
            return parsed.clone();
        }
        let amount = Amount::parse(text);
        let names = amount.names(&self.defines).into_iter().collect();
        let parsed = Rc::new(Parsed { amount, names, known: RefCell::default() });
        self.parsed.borrow_mut().insert(text.into(), parsed.clone());
        parsed
    }
}
