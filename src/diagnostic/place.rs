//! Where something stands in a scenario, whatever file that came from.

use std::sync::Arc;

/// The part of a scenario that an error or a notice is about. Keys are held by their names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// The hero, or one of its keys.
    Hero(Option<&'static str>),
    Rules(&'static str),
    Var(String),
    /// The define of this name.
    Define(String),
    /// The floor of the map with this index.
    Floor(usize),
    /// The step at this index, or one of its keys.
    Step(usize, Option<&'static str>),
    /// A move, an entry of a pack or a monster of `[monsters]`, or one of its keys.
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
    Hero,
    Rules,
    Step(usize),
    /// The index of the step, and that of the entry in its `pack`.
    PackEntry(usize, usize),
    /// The monster of this name under `[monsters]`.
    Monster(Arc<str>),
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
            (Holder::Hero, None, _) => Place::Hero(key),
            (Holder::Step(step), None, _) => Place::Step(*step, key),
            (Holder::Rules, None, Some(key)) => Place::Rules(key),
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
            Holder::Hero | Holder::Rules | Holder::Monster(_) => None,
        }
    }

    /// The words that lead to it, without its step. Moves and entries count from 1, as steps do.
    fn path(&self) -> Vec<String> {
        let holder = match &self.holder {
            Holder::Hero => Some("hero".to_owned()),
            Holder::Rules => Some("rules".to_owned()),
            Holder::Step(_) => None,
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
        let (section, key) = self.in_a_step()?;
        let holder = match section.holder {
            Holder::PackEntry(_, entry) => Holder::PackEntry(index, entry),
            _ => Holder::Step(index),
        };
        Some(Section { holder, ..section }.place(key))
    }

    /// The section and the key, for a place in a step.
    pub fn in_a_step(&self) -> Option<(Section, Option<&'static str>)> {
        match self {
            Self::Step(step, key) => Some((Holder::Step(*step).into(), *key)),
            Self::Nested(section, key) if section.step().is_some() => Some(((**section).clone(), *key)),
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
