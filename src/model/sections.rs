//! All the tables of keys that take part in a run, for whatever has to look at each.

use super::amount::Name;
use super::fields::Fields;
use super::heroes::Heroes;
use super::owner::Owner;
use super::script::{NamedScripts, Script};
use crate::diagnostic::{Holder, Section};

/// Those of a draft or of a scenario.
#[derive(Clone, Copy)]
pub struct Sections<'a> {
    pub heroes: &'a Heroes,
    pub rules: &'a Fields,
    pub scripts: &'a NamedScripts,
    pub summoned: &'a [Fields],
    pub steps: &'a [Fields],
}

impl<'a> Sections<'a> {
    /// The heroes, the monsters that scripts summon, the steps and the entries of their packs.
    pub fn owners(self) -> impl Iterator<Item = (Owner, &'a Fields)> {
        let heroes = self.heroes.iter().enumerate().map(|(entry, fields)| (Owner::Hero(entry), fields));
        let summoned = self.summoned.iter().enumerate().map(|(kind, fields)| (Owner::Summoned(kind), fields));
        heroes.chain(summoned).chain(Owner::all_in_steps(self.steps))
    }

    /// The owners, `[rules]` and each entry of `[scripts]`.
    pub fn all(self) -> impl Iterator<Item = (Section, &'a Fields)> {
        let owners = self.owners().map(|(owner, fields)| (owner.section(), fields));
        owners.chain([(Holder::Rules.into(), self.rules)]).chain(self.scripts.sections())
    }

    /// The same, each followed by its moves.
    pub fn with_moves(self) -> impl Iterator<Item = (Section, &'a Fields)> {
        self.all().flat_map(|(section, fields)| {
            let own = std::iter::once((section.clone(), fields));
            own.chain(fields.moves().iter().enumerate().map(move |(index, listed)| (section.of_move(index), listed)))
        })
    }

    pub fn all_scripts(self) -> impl Iterator<Item = &'a Script> {
        self.with_moves().flat_map(|(_, fields)| fields.scripts()).map(|(_, script)| script)
    }

    /// There may be a million steps, so what they read is looked up and not searched for.
    pub fn without_steps(self) -> Self {
        Self { steps: &[], ..self }
    }

    /// Whether any reads a name that `is_wanted`.
    pub fn read_any(self, is_wanted: impl Fn(&Name) -> bool) -> bool {
        let mut is_read = false;
        self.all().for_each(|(_, fields)| fields.for_each_reading(|reading| is_read |= is_wanted(reading.name)));
        is_read
    }
}
