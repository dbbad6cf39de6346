//! What can be read, but was probably not meant.
//!
//! A scenario with such a *slip* gets no answer: building it fails with the first, and says how to write each thing
//! that it may mean. It still opens, so that whoever stored it can look at it, and each slip is then a notice.
//!
//! A slip is known by its form. What a var or a stat merely happens to bring about is none, since `min` and `sweep`
//! try all kinds of values. [`amounts`] looks at each amount alone, by the [`forms`] that it has, [`keys`] at keys that
//! have no effect where they stand, [`names`] at those of items and counters, and [`outside_fights`] at what needs a
//! monster where there is none.

mod amounts;
mod forms;
mod keys;
mod names;
mod outside_fights;

use super::amount::{Name, Side};
use super::counters::Counters;
use super::draft::Draft;
use super::fields::Fields;
use super::key::Key;
use super::owner::Owner;
use super::sections::Sections;
use super::steps::Steps;
use crate::diagnostic::{Diagnostic, Error};

/// So many slips, and notices of single values, show what is wrong and leave the answer on the screen.
pub const MAX_REMARKS: usize = 10;

/// The first few of each.
#[derive(Default)]
pub struct SlipFindings {
    pub slips: Vec<Error>,
    /// How amounts with one sensible reading, such as `61-73`, are read.
    pub notices: Vec<Diagnostic>,
}

/// A scenario whose steps are checked, and whose hero may not yet be.
pub struct SlipFinder<'a> {
    /// All but the steps.
    pub draft: &'a Draft,
    pub steps: &'a Steps,
}

impl<'a> SlipFinder<'a> {
    pub fn findings(&self) -> SlipFindings {
        let mut findings = amounts::findings(self);
        for slips in [names::slips, keys::slips, outside_fights::slips] {
            findings.slips.extend(slips(self));
        }
        findings.notices.extend(keys::targets_without_foes(self));
        findings.slips.truncate(MAX_REMARKS);
        findings
    }

    /// Those that hold whatever else the scenario has or lacks.
    pub fn slips_of_single_values(&self) -> Vec<Error> {
        [amounts::findings(self).slips, names::misread_names(self)].concat()
    }

    /// One that only a table has, and that the same values would not be in a scenario file.
    pub fn slip_of_a_column(&self) -> Option<Error> {
        keys::defenses_skipped_by_column(self)
    }

    /// All owners but the heroes.
    fn steps_and_monsters(&self) -> impl Iterator<Item = (Owner, &'a Fields)> + use<'a> {
        self.owners().skip(self.draft.heroes.len())
    }

    fn sections(&self) -> Sections<'a> {
        Sections { steps: &self.steps.list, ..self.draft.sections() }
    }

    fn owners(&self) -> impl Iterator<Item = (Owner, &'a Fields)> + use<'a> {
        self.sections().owners()
    }

    fn counters(&self) -> Counters {
        Counters::of(self.sections(), &self.draft.monsters)
    }

    /// Whether anything reads a name that `is_wanted`.
    fn reads_any(&self, is_wanted: impl Fn(&Name) -> bool) -> bool {
        self.steps.names_read.keys().any(&is_wanted) || self.sections().without_steps().read_any(is_wanted)
    }

    /// Whether anything may read the stat `key` of `side` as state, as in `monster.evasion`.
    fn reads_as_state(&self, side: Side, key: Key) -> bool {
        self.reads_any(|name| {
            name.as_stat_of_fighter().is_some_and(|(who, stat)| who.may_be_on(side) && stat.key() == key)
        })
    }

    /// Whether a question tries other values of `key` of the hero at `entry`, or has put one in for want of any.
    fn is_varied(&self, entry: usize, key: Key) -> bool {
        self.draft.varied.iter().any(|parameter| parameter.hero_key() == Some((entry, key)))
    }
}
