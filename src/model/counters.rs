//! Which counters a scenario sets, and which it reads.

use std::collections::{BTreeMap, BTreeSet};

use super::amount::{Name, Property, Side, StateName, Who};
use super::draft::Draft;
use super::fields::Fields;
use super::items::NamedItem;
use super::key::Key;
use super::monsters::Monsters;
use super::readings::Spot;
use super::script::Spanned;
use super::sections::Sections;
use super::value::Value;
use crate::diagnostic::{Holder, Section};

/// The monster under `[monsters]` that stands for those of the steps that were left out.
const LEFT_OUT: &str = "left out";

/// What every fighter has under a name that a counter may hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Place,
    IsHero,
    /// Only in a scenario that has that key.
    Initiative,
}

impl Intrinsic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Place => "place",
            Self::IsHero => "is_hero",
            Self::Initiative => Key::Initiative.name(),
        }
    }
}

/// Counters by their names, each with the sides on which it may be meant.
#[derive(Default)]
pub struct CounterSet(BTreeMap<Property, [bool; 2]>);

impl CounterSet {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a StateName>) -> Self {
        let mut set = Self::default();
        for name in names {
            let sides = set.0.entry(name.property.clone()).or_default();
            Side::BOTH.into_iter().for_each(|side| sides[side as usize] |= name.who.may_be_on(side));
        }
        set
    }

    /// Whether one of them may be the same counter as `name`.
    pub fn may_have(&self, name: &StateName) -> bool {
        let sides = self.0.get(&name.property).copied().unwrap_or_default();
        Side::BOTH.into_iter().any(|side| sides[side as usize] && name.who.may_be_on(side))
    }
}

/// Each counter, as it is written, with the first spot that sets or reads it.
#[derive(Default)]
pub struct Counters {
    /// By `counters`, `gives` or a script.
    pub set: BTreeMap<StateName, Spot>,
    /// By an amount.
    pub read: BTreeMap<StateName, Spot>,
    /// Those that matter though no amount of a run reads them: a step takes them, or a spare monster reads them.
    pub otherwise_used: BTreeSet<StateName>,
    /// Those that no counter hides. They are none of the above.
    pub intrinsics: Vec<Intrinsic>,
    /// A script's change of a `place` or an `is_hero`, or for a time of an `initiative`.
    pub misassigned: Option<(StateName, Spot)>,
    timed_initiative: Option<(StateName, Spot)>,
    /// The names that a list of items has.
    listed: BTreeSet<Box<str>>,
}

impl Counters {
    pub fn of(sections: Sections, spare_monsters: &Monsters) -> Self {
        let mut counters = Self::default();
        let mut has_initiative = false;
        for (section, fields) in sections.all() {
            counters.add(fields, &section);
            has_initiative |= fields.has(Key::Initiative);
        }
        let read_in_a_run = std::mem::take(&mut counters.read);
        for (name, monster) in spare_monsters {
            counters.add(monster, &Holder::Monster(name.clone()).into());
        }
        let read_by_spares = std::mem::replace(&mut counters.read, read_in_a_run);
        counters.otherwise_used.extend(read_by_spares.into_keys());

        for intrinsic in [Intrinsic::Place, Intrinsic::IsHero] {
            // With one hero, to set `hero.place` makes it a counter, as it does any other word.
            let is_set_of_a_side = |side| counters.set.contains_key(&counter(Who::Side(side), intrinsic.name()));
            if sections.heroes.are_a_party() || !Side::BOTH.into_iter().any(is_set_of_a_side) {
                counters.take_out(intrinsic);
            }
        }
        if has_initiative {
            counters.take_out(Intrinsic::Initiative);
        }
        counters
    }

    /// Makes that word no counter, unless a list of items has it.
    fn take_out(&mut self, intrinsic: Intrinsic) {
        if self.listed.contains(intrinsic.name()) {
            return;
        }
        let is_meant = |name: &StateName| name.counter() == Some(intrinsic.name());
        let assigned = match intrinsic {
            Intrinsic::Initiative => self.timed_initiative.as_ref().map(|(name, spot)| (name, spot)),
            _ => self.set.iter().find(|(name, _)| is_meant(name)),
        };
        self.misassigned = self.misassigned.take().or(assigned.map(|(name, spot)| (name.clone(), spot.clone())));
        self.set.retain(|name, _| !is_meant(name));
        self.read.retain(|name, _| !is_meant(name));
        self.intrinsics.push(intrinsic);
    }

    fn add(&mut self, fields: &Fields, section: &Section) {
        let hero = Who::Side(Side::Hero);
        let owner = match section.holder {
            Holder::Hero(_) => hero.clone(),
            Holder::Summoned(_) => Who::Own,
            _ => Who::Side(Side::Monster),
        };
        for (key, who) in [(Key::Counters, owner), (Key::Gives, hero.clone())] {
            for item in fields.items(key) {
                self.set.entry(counter(who.clone(), &item.name)).or_insert_with(|| Spot::new(key.of(section), None));
                self.listed.insert(item.name.clone());
            }
        }
        for item in fields.items(Key::Takes) {
            self.otherwise_used.insert(counter(hero.clone(), &item.name));
            self.listed.insert(item.name.clone());
        }
        self.add_targets(fields, section);
        for (index, fields) in fields.moves().iter().enumerate() {
            self.add_targets(fields, &section.of_move(index));
        }
        fields.for_each_reading(|reading| match reading.name {
            Name::State(name) if name.counter().is_some() && !self.read.contains_key(name) => {
                self.read.insert(name.clone(), reading.spot(section));
            }
            _ => {}
        });
    }

    fn add_targets(&mut self, fields: &Fields, section: &Section) {
        for (key, script) in fields.scripts() {
            if let Some(Spanned { name, span }) = &script.outline().timed_initiative {
                self.timed_initiative = Some((name.clone(), Spot::new(key.of(section), Some(span.clone()))));
            }
            for (name, span) in &script.outline().targets {
                if name.counter().is_some() && !self.set.contains_key(name) {
                    self.set.insert(name.clone(), Spot::new(key.of(section), Some(span.clone())));
                }
            }
        }
    }
}

fn counter(who: Who, name: &str) -> StateName {
    StateName::new(who, Property::Counter(name.into()))
}

impl Draft {
    /// Lets each counter start at 0 that is still read, and that `before` only steps set which are now left out.
    pub(super) fn keep_counters_set(&mut self, before: &Counters) {
        let now = Counters::of(self.sections(), &self.monsters);
        let [was_set, is_set] = [before, &now].map(|counters| CounterSet::of(counters.set.keys()));
        for side in Side::BOTH {
            let is_of_side = |name: &&StateName| name.who.side().unwrap_or(Side::Monster) == side;
            let lost =
                now.read.keys().filter(is_of_side).filter(|name| was_set.may_have(name) && !is_set.may_have(name));
            let lost: BTreeSet<_> = lost.map(|name| name.property.name()).collect();
            let at_zero: Vec<_> =
                lost.into_iter().map(|name| NamedItem { name: name.into(), count: 0.into() }).collect();
            if at_zero.is_empty() {
                continue;
            }
            let owner = if side == Side::Hero {
                &mut self.heroes[0]
            } else {
                self.monsters.entry(LEFT_OUT.into()).or_default()
            };
            owner.put(Key::Counters, Value::Items([owner.counters(), &at_zero].concat().into()));
        }
    }
}
