//! One hero or monster, with all that it carries.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_ratio::RBig;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Heroes,
    Monsters,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Heroes { Self::Monsters } else { Self::Heroes }
    }
}

/// Which fighter is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    pub side: Side,
    /// From 0.
    pub place: usize,
}

impl Id {
    /// The first hero, who carries the party's counters.
    pub const LEADER: Self = Self { side: Side::Heroes, place: 0 };
}

/// Where a fighter's keys are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Among the heroes, at the fighter's own place.
    #[default]
    Hero,
    /// In that entry of a step's pack.
    Packed { step: usize, entry: usize },
    /// In that entry of `[monsters]`.
    Summoned(usize),
}

/// How long an addition still lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    Ticks(i64),
    /// So many of its owner's turns are yet to start.
    Turns(i64),
}

/// What is left of an addition that is to be taken back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Addition {
    counter: Rc<str>,
    left: i64,
    lasts: Span,
}

/// The ticks until each thing is open again, by its index. What is open is not listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cooldowns(BTreeMap<usize, i64>);

impl Cooldowns {
    pub fn is_open(&self, index: usize) -> bool {
        !self.0.contains_key(&index)
    }

    pub fn start(&mut self, index: usize, ticks: i64) {
        if ticks > 0 {
            self.0.insert(index, ticks);
        }
    }

    pub fn pass(&mut self, ticks: i64) {
        self.0.values_mut().for_each(|left| *left -= ticks);
        self.0.retain(|_, left| *left > 0);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub kind: Kind,
    pub hp: i64,
    pub max_hp: i64,
    /// Ticks until its next turn.
    pub next: i64,
    pub initiative: RBig,
    /// Whether its `on_death` is running.
    pub dying: bool,
    /// Of its moves.
    pub cooldowns: Cooldowns,
    /// The shield is one of them. Those at 0 are left out, so that equal states compare equal.
    counters: BTreeMap<Rc<str>, i64>,
    /// The oldest first.
    additions: Vec<Addition>,

    /// Whether it has fallen at any time. This and the rest only a hero has.
    pub fell: bool,
    pub potions: i64,
    pub attack_gained: i64,
    pub defense_gained: i64,
    /// Ticks until the next pulse, if it regenerates.
    pub pulse: Option<i64>,
    /// Pulses since the last bonus or reset.
    pub streak: i64,
}

impl Fighter {
    pub fn new(kind: Kind, hp: i64) -> Self {
        Self { kind, hp, max_hp: hp, ..Self::default() }
    }

    pub fn stands(&self) -> bool {
        self.hp > 0
    }

    pub fn has_fallen(&self) -> bool {
        self.hp == 0 && !self.dying
    }

    pub fn heal(&mut self, amount: i64) {
        self.hp = self.max_hp.min(self.hp + amount);
    }

    pub fn counter(&self, name: &str) -> i64 {
        self.counters.get(name).copied().unwrap_or(0)
    }

    /// Adds for good. What is taken away comes from timed additions first.
    pub fn add(&mut self, name: &str, amount: i64) {
        let mut owed = (-amount).max(0);
        for addition in self.additions.iter_mut().filter(|addition| &*addition.counter == name) {
            let used = owed.min(addition.left);
            addition.left -= used;
            owed -= used;
        }
        self.additions.retain(|addition| addition.left > 0);
        self.shift(name, amount);
    }

    pub fn add_for(&mut self, name: &str, amount: i64, lasts: Span) {
        let (Span::Ticks(length) | Span::Turns(length)) = lasts;
        if amount > 0 && length > 0 {
            self.additions.push(Addition { counter: name.into(), left: amount, lasts });
            self.shift(name, amount);
        }
    }

    fn shift(&mut self, name: &str, amount: i64) {
        match self.counter(name) + amount {
            ..=0 => self.counters.remove(name),
            value => self.counters.insert(name.into(), value),
        };
    }

    /// Takes back the additions that last only so long.
    fn take_back(&mut self, lasts: Span) {
        let over: Vec<_> = self.additions.extract_if(.., |addition| addition.lasts == lasts).collect();
        over.iter().for_each(|addition| self.shift(&addition.counter, -addition.left));
    }

    pub fn start_turn(&mut self) {
        for addition in &mut self.additions {
            if let Span::Turns(turns) = &mut addition.lasts {
                *turns -= 1;
            }
        }
    }

    pub fn end_turn(&mut self) {
        self.take_back(Span::Turns(0));
    }

    pub fn pass(&mut self, ticks: i64) {
        self.next = (self.next - ticks).max(0);
        if self.stands() {
            self.pulse = self.pulse.map(|left| left - ticks);
        }
        self.cooldowns.pass(ticks);
        for addition in &mut self.additions {
            if let Span::Ticks(left) = &mut addition.lasts {
                *left = (*left - ticks).max(0);
            }
        }
        self.take_back(Span::Ticks(0));
    }
}
