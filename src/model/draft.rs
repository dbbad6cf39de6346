//! A scenario while it is being put together.

use std::sync::Arc;

use super::scenario::Shared;
use super::steps::Steps;
use super::{Expect, Fields, Key, Name, Scenario, Scope, Stat, Vars, parse};
#[cfg(feature = "cli")]
use super::{Knob, Raw};
use crate::error::{Error, Location, Place, Result};
use crate::limits;
use crate::text::quoted;

/// Notices kept for one scenario; the rest are only counted.
const MOST_NOTICES: usize = 10;

/// Knows where in a file each part of a scenario came from.
pub trait Locator: Send + Sync {
    fn locate(&self, place: &Place) -> Option<Location>;
}

/// Values that are each valid, but are not yet checked against each other.
#[derive(Clone, Default)]
pub struct Draft {
    pub name: Option<String>,
    pub hero: Fields,
    pub rules: Fields,
    pub vars: Vars,
    pub steps: Vec<Fields>,
    pub expect: Expect,
    /// The last one that knows a place has the say.
    pub locators: Vec<Arc<dyn Locator>>,
    notices: Vec<String>,
    more_notices: usize,
}

/// Adds to `error` where its place stands.
pub(super) fn locate(locators: &[Arc<dyn Locator>], error: Error) -> Error {
    let location = error.place().and_then(|place| locators.iter().rev().find_map(|locator| locator.locate(place)));
    error.located(location)
}

/// A hero key or a var whose value does not come from the file.
#[cfg(feature = "cli")]
struct Replaced(Place, String);

#[cfg(feature = "cli")]
impl Locator for Replaced {
    fn locate(&self, place: &Place) -> Option<Location> {
        (*place == self.0).then(|| Location { label: self.1.clone(), excerpt: None })
    }
}

impl Draft {
    pub fn notice(&mut self, notice: impl Into<String>) {
        if self.notices.len() < MOST_NOTICES {
            self.notices.push(notice.into());
        } else {
            self.more_notices += 1;
        }
    }

    /// Adds a notice about one key.
    pub fn notice_at(&mut self, place: Place, notice: Option<String>) {
        let Some(notice) = notice else { return };
        let mut about = Error::invalid(notice).at(place.clone());
        if let Place::Step(index, _) = place {
            about = about.in_step(index, None);
        }
        self.notice(about.summary());
    }

    /// Adds a step, unless there are too many.
    pub fn push(&mut self, step: Fields) -> Result<()> {
        if self.steps.len() == limits::STEPS {
            return Err(Steps::too_many());
        }
        self.steps.push(step);
        Ok(())
    }

    pub fn set_var(&mut self, name: &str, value: i64) -> Result<()> {
        let taken = !matches!(Name::of(name), Name::Var(_))
            || parse::FUNCTIONS.contains(&name)
            || name == "unlimited"
            || Key::all_in(Scope::Hero).any(|key| key.name().split('.').next() == Some(name));
        let error = if !parse::is_name(name) {
            Error::invalid(format!("{} cannot name a var", quoted(name)))
                .help("use letters, digits and `_`, not starting with a digit and not like a die")
        } else if taken {
            Error::invalid(format!("`{name}` already has a meaning"))
                .help(format!("choose another name, such as `base_{name}`"))
        } else if value.unsigned_abs() > limits::AMOUNT as u64 {
            Error::overflow("this var")
        } else {
            self.vars.insert(name.into(), value);
            return Ok(());
        };
        Err(error.at(Place::Var(name.to_owned())))
    }

    /// The hero key or var called `name`. A var need not be in `[vars]` if an amount reads it.
    #[cfg(feature = "cli")]
    pub fn knob(&self, name: &str) -> Result<Knob> {
        Knob::named(name, &self.vars).or_else(|error| {
            let var = Name::Var(name.into());
            let mut amounts = self.steps.iter().chain([&self.hero, &self.rules]).flat_map(Fields::amounts);
            if amounts.any(|(_, amount)| amount.reads(&var)) { Ok(Knob::Var(name.into())) } else { Err(error) }
        })
    }

    /// Gives a hero key or a var the value `text`; errors about it will point at `origin`.
    #[cfg(feature = "cli")]
    pub fn set(&mut self, knob: &Knob, text: &str, origin: String) -> Result<()> {
        self.locators.push(Arc::new(Replaced(knob.place(), origin)));
        let set = match knob {
            Knob::Hero(key) => self.hero.set(*key, &text.into()).map(|notice| self.notice_at(knob.place(), notice)),
            Knob::Var(name) => Raw::from(text).whole().and_then(|value| self.set_var(name, value)),
        };
        set.map_err(|error| locate(&self.locators, error.at(knob.place())))
    }

    pub fn build(mut self) -> Result<Scenario> {
        let steps = Steps::new(self.steps).map_err(|error| locate(&self.locators, error))?;
        if self.more_notices > 0 {
            self.notices.push(format!("and {} more notices", self.more_notices));
        }
        if steps.list.is_empty() {
            self.notices.push("the scenario has no steps".to_owned());
        }
        if steps.potions > 0 && !self.hero.has(Key::PotionHeal) {
            self.notices.push(
                "gain_potions has no effect: the hero has no `potions` to say what one heals and when".to_owned(),
            );
        }
        let all = || steps.list.iter().chain([&self.hero, &self.rules]);
        for (key, stat, chance) in [(Key::Accuracy, Stat::Acc, "hit_chance"), (Key::Evasion, Stat::Eva, "dodge_chance")]
        {
            let given = all().filter_map(|fields| fields.amount(key)).any(|amount| amount.whole() != Ok(0));
            if given && !all().flat_map(Fields::amounts).any(|(_, amount)| amount.reads(&Name::Stat(stat))) {
                let (key, stat) = (key.name(), stat.name());
                self.notices.push(format!(
                    "{key} has no effect, since no formula reads `{stat}`; a percentage is `{chance}` (for a table, --column {chance}=HEADER)"
                ));
            }
        }
        let Self { name, rules, expect, locators, notices, .. } = self;
        Scenario::checked(
            self.hero,
            self.vars,
            Arc::new(Shared { name, rules, steps, expect, locators, notices, pools: Default::default() }),
        )
    }
}
