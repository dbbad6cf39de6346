//! The monsters of `[monsters]` that scripts summon.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::draft::Draft;
use super::fields::Fields;
use super::monsters::Inheritances;
use super::owner::Owner;

/// The kinds that can be summoned, by ascending name.
#[derive(Clone, Default)]
pub struct Summoned {
    names: Arc<[Arc<str>]>,
    /// Each has all the keys of its monster.
    pub kinds: Vec<Fields>,
}

impl Summoned {
    pub fn kind_named(&self, name: &str) -> Option<usize> {
        self.names.binary_search_by(|known| (**known).cmp(name)).ok()
    }
}

impl Draft {
    /// Lists each of `[monsters]` that a script of a run summons, and each that those summon. One that is missing
    /// there is left to the checks of the scenario.
    pub(super) fn list_the_summoned(&mut self, inheritances: &mut Inheritances<Arc<str>>) {
        let mut names = BTreeSet::new();
        let mut unread: Vec<_> = self.sections().all().map(|(_, fields)| fields).collect();
        while let Some(fields) = unread.pop() {
            unread.extend(fields.moves());
            let summons = fields.scripts().flat_map(|(_, script)| script.outline().summons.keys());
            for (name, monster) in summons.filter_map(|name| self.monsters.get_key_value(&**name)) {
                unread.extend(names.insert(name.clone()).then_some(monster));
            }
        }
        let kinds = names.iter().map(Fields::calling).collect();
        self.summoned = Summoned { names: names.iter().cloned().collect(), kinds };
        for (kind, name) in names.into_iter().enumerate() {
            let stats = self.monsters[&name].clone();
            inheritances.pass_on(&stats, name, Owner::Summoned(kind), self);
        }
    }
}
