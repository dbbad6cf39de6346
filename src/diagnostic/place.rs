//! Where something stands in a scenario, whatever file that came from.

use std::sync::Arc;

/// The part of a scenario that an error or a notice is about. Keys are held by their names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// The first hero, or one of its keys.
    Hero(Option<&'static str>),
    Rules(&'static str),
    Var(String),
    /// The define of this name.
    Define(String),
    /// The floor of the map with this index.
    Floor(usize),
    /// The step at this index, or one of its keys.
    Step(usize, Option<&'static str>),
    /// Any other section, such as a move or an entry of a pack, or one of its keys.
    Nested(Box<Section>, Option<&'static str>),
}

/// One table of keys: those of a holder, or those of one of its moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Section {
    pub holder: Holder,
    pub move_index: Option<usize>,
}

/// What has keys of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    /// The entry of `[[hero]]` with this index.
    Hero(usize),
    Rules,
    Step(usize),
    /// The index of the step, and that of the entry in its `pack`.
    PackEntry(usize, usize),
    /// The monster of this name under `[monsters]`.
    Monster(Arc<str>),
    /// The kind with this index among those that scripts summon.
    Summoned(usize),
    /// The script of this name under `[scripts]`, which is held as a `do`.
    Script(Arc<str>),
}

impl From<Holder> for Section {
    fn from(holder: Holder) -> Self {
        Self { holder, move_index: None }
    }
}

impl Section {
    /// The place of `key`, or without one that of the whole section.
    pub fn place(&self, key: Option<&'static str>) -> Place {
        match (&self.holder, self.move_index, key) {
            (Holder::Hero(0), None, _) => Place::Hero(key),
            (Holder::Step(step), None, _) => Place::Step(*step, key),
            (Holder::Rules, None, Some(key)) => Place::Rules(key),
            (Holder::Script(_), ..) => Place::Nested(Box::new(self.clone()), None),
            _ => Place::Nested(Box::new(self.clone()), key),
        }
    }

    /// The section of the holder's move at `index`.
    pub fn of_move(&self, index: usize) -> Self {
        Self { holder: self.holder.clone(), move_index: Some(index) }
    }

    /// The index of the step that it is, or is a part of.
    pub fn step(&self) -> Option<usize> {
        match self.holder {
            Holder::Step(step) | Holder::PackEntry(step, _) => Some(step),
            Holder::Hero(_) | Holder::Rules | Holder::Monster(_) | Holder::Summoned(_) | Holder::Script(_) => None,
        }
    }

    /// The words that lead to it, without its step. Moves and entries count from 1, as steps do.
    fn path(&self) -> Vec<String> {
        let holder = match &self.holder {
            Holder::Hero(0) => Some("hero".to_owned()),
            Holder::Hero(entry) => Some(format!("hero[{}]", entry + 1)),
            Holder::Script(name) => Some(format!("scripts.{name}")),
            Holder::Rules => Some("rules".to_owned()),
            Holder::Step(_) | Holder::Summoned(_) => None,
            Holder::PackEntry(_, entry) => Some(format!("pack[{}]", entry + 1)),
            Holder::Monster(name) => Some(format!("monsters.{name}")),
        };
        holder.into_iter().chain(self.move_index.map(|index| format!("move[{}]", index + 1))).collect()
    }
}

impl Place {
    /// The key, as messages name it.
    pub(super) fn key(&self) -> Option<String> {
        match self {
            Self::Hero(key) => key.map(|key| format!("hero.{key}")),
            Self::Rules(key) => Some(format!("rules.{key}")),
            Self::Var(name) => Some(format!("vars.{name}")),
            Self::Define(name) => Some(format!("define.{name}")),
            Self::Floor(_) => Some("map".to_owned()),
            Self::Step(_, key) => key.map(str::to_owned),
            Self::Nested(section, key) => {
                let mut path = section.path();
                path.extend(key.map(str::to_owned));
                Some(path.join("."))
            }
        }
    }

    /// Whether it is a hero or one of its keys, and not in a move.
    pub fn is_key_of_a_hero(&self) -> bool {
        match self {
            Self::Nested(section, _) => matches!(**section, Section { holder: Holder::Hero(_), move_index: None }),
            _ => matches!(self, Self::Hero(_)),
        }
    }

    /// The index of the step that it is in.
    pub fn step(&self) -> Option<usize> {
        match self {
            Self::Step(step, _) => Some(*step),
            Self::Nested(section, _) => section.step(),
            _ => None,
        }
    }

    /// The same place in the step at `index`. `None` if it is in no step.
    pub fn moved_to_step(&self, index: usize) -> Option<Self> {
        let (section, key) = self.section_and_key().filter(|(section, _)| section.step().is_some())?;
        let holder = match section.holder {
            Holder::PackEntry(_, entry) => Holder::PackEntry(index, entry),
            _ => Holder::Step(index),
        };
        Some(Section { holder, ..section }.place(key))
    }

    /// For a place in a step, or a nested one.
    pub fn section_and_key(&self) -> Option<(Section, Option<&'static str>)> {
        match self {
            Self::Step(step, key) => Some((Holder::Step(*step).into(), *key)),
            Self::Nested(section, key) => Some(((**section).clone(), *key)),
            _ => None,
        }
    }

    /// What a nested place is a part of. It stands in where the place itself was not written, as in a
    /// `pack` that is one text.
    pub fn enclosing(&self) -> Option<Self> {
        let Self::Nested(section, key) = self else { return None };
        match (&section.holder, section.move_index, key) {
            (_, _, Some(_)) => Some(section.place(None)),
            (holder, Some(_), None) => Some(Section::from(holder.clone()).place(Some("move"))),
            (Holder::PackEntry(step, _), None, None) => Some(Self::Step(*step, Some("pack"))),
            _ => None,
        }
    }
}
