//! What answers call fighters and moves. The names are as the user wrote them, and not yet safe to print.

use rustc_hash::FxHashSet;

use crate::model::{Key, Name, Owner, Scenario, Side, StateName, Statement, Who};
use crate::rules::program::attacks_by_default;
use crate::rules::{Event, Participant};

/// `hero` or `monster`.
pub fn side(owner: Owner) -> &'static str {
    if matches!(owner, Owner::Hero(_)) { "hero" } else { "monster" }
}

/// `hero`, or a monster's name. One without a name is called by its place: `step 2`, `step 2, monster 1`.
pub fn fighter(scenario: &Scenario, owner: Owner) -> String {
    match (owner, scenario.fields_of(owner).text(Key::Name)) {
        (Owner::Hero(entry), _) if scenario.is_party() => scenario.heroes().label(entry),
        (Owner::Hero(_), _) => "hero".to_owned(),
        (_, Some(name)) => name.to_owned(),
        (Owner::Summoned(_), None) => unreachable!("a monster that is called by name has one"),
        (Owner::Step(step), None) => format!("step {}", step + 1),
        (Owner::PackEntry(step, entry), None) => {
            format!("{}, monster {}", fighter(scenario, Owner::Step(step)), entry + 1)
        }
    }
}

/// The name of the move at `index`, or else its number. For `None`, what its owner falls back on.
pub fn of_move(scenario: &Scenario, owner: Owner, index: Option<usize>) -> String {
    let fields = scenario.fields_of(owner);
    match index {
        Some(index) => fields.moves()[index].text(Key::Name).map_or_else(|| (index + 1).to_string(), str::to_owned),
        None if attacks_by_default(fields) => "usual attack".to_owned(),
        None => "wait".to_owned(),
    }
}

/// The counters that a party's first hero carries for all: the items of steps, and those that are written `party.X`.
pub fn party_counters(scenario: &Scenario) -> FxHashSet<String> {
    let mut counters = FxHashSet::default();
    if !scenario.is_party() {
        return counters;
    }
    let of_party = |state: &StateName| state.counter().filter(|_| state.who == Who::Party).map(str::to_owned);
    for (_, fields) in scenario.sections().with_moves() {
        counters
            .extend(fields.items(Key::Gives).iter().chain(fields.items(Key::Takes)).map(|item| item.name.to_string()));
        let names = fields.amounts().flat_map(|(_, amount)| amount.names());
        counters.extend(names.filter_map(Name::as_state).filter_map(of_party));
    }
    for script in scenario.sections().all_scripts() {
        script.walk(&mut |statement| {
            if let Statement::Assign { target, .. } = statement {
                counters.extend(of_party(&target.name));
            }
        });
    }
    counters
}

/// Tells the fighters of a trace apart.
pub struct Cast<'a> {
    scenario: &'a Scenario,
    /// By place.
    heroes: Vec<String>,
    /// The names on the heroes' side, which a monster may have too.
    allies: FxHashSet<&'a str>,
}

impl<'a> Cast<'a> {
    pub fn of(scenario: &'a Scenario, events: &[Event]) -> Self {
        let involved = events.iter().filter_map(|event| event.involved.as_ref());
        let allies = involved.flat_map(|both| [&both.by, &both.on]).flatten().filter(|who| who.side == Side::Hero);
        let allies = allies.filter_map(|ally| Self::own_name(scenario, ally.owner)).collect();
        Self { scenario, heroes: scenario.heroes().labels_by_place(), allies }
    }

    fn own_name(scenario: &Scenario, owner: Owner) -> Option<&str> {
        match owner {
            Owner::Hero(entry) => scenario.heroes().name(entry),
            _ => scenario.fields_of(owner).text(Key::Name),
        }
    }

    /// `Cleric`, `Goblin 2` or `Enemy Wolf`. What the user wrote goes through `shown`.
    pub fn name(&self, fighter: &Participant, shown: impl Fn(&str) -> String) -> String {
        let name = match (fighter.owner, Self::own_name(self.scenario, fighter.owner)) {
            (Owner::Hero(_), _) => return shown(&self.heroes[fighter.place - 1]),
            (_, Some(name)) if fighter.side == Side::Monster && self.allies.contains(name) => {
                format!("Enemy {}", shown(name))
            }
            (_, Some(name)) => shown(name),
            (_, None) => "Monster".to_owned(),
        };
        if fighter.copies > 1 { format!("{name} {}", fighter.copy) } else { name }
    }
}
