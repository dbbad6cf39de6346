//! What a table is read for. The same column can mean different things in different roles.

use crate::load::request::TableRequest;
use crate::model::{Draft, Key, Use};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableRole {
    /// Each row is a step. A column `Monster` beside stats holds the step's name.
    Steps,
    /// Each row is a step, and there is a table of monsters that a column `Monster` refers to.
    StepsWithMonsters,
    /// Each row is a monster that steps may call by its name or id.
    Monsters,
}

impl TableRole {
    /// That of the table of steps of `request`.
    pub fn of_steps(draft: &Draft, request: &TableRequest) -> Self {
        let has_monsters = request.monsters.is_some() || !draft.monsters.is_empty();
        if has_monsters { Self::StepsWithMonsters } else { Self::Steps }
    }

    /// Whether a table in this role gives `key`. A monster has a name and stats; how many of it there are,
    /// who strikes first and what it leaves behind are up to the step.
    pub fn gives(self, key: Key) -> bool {
        self != Self::Monsters
            || matches!(key, Key::Name | Key::Hp | Key::Damage)
            || matches!(key.used_by(), Use::Combat | Use::Fighter)
    }
}
