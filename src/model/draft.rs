//! A scenario while it is being put together, and the step from there to a [`Scenario`].

use std::sync::Arc;

use super::amount::{Amount, Defines, Definitions, Vocabulary};
use super::expect::Expect;
use super::fields::Fields;
use super::group_cells::GroupCells;
use super::heroes::Heroes;
use super::key::{Key, KeyScope};
use super::locator::{Locator, Override, locate, location_of};
use super::monsters::Monsters;
use super::parameter::Parameter;
use super::proofreading::Proofs;
use super::raw::Raw;
use super::scenario::{Scenario, Shared};
use super::script::NamedScripts;
use super::sections::Sections;
use super::settler::Settler;
use super::slips::{MAX_REMARKS, SlipFinder};
use super::steps::Steps;
use super::summons::Summoned;
use super::vars::{Vars, check_var};
use crate::diagnostic::{Diagnostic, Error, Holder, Message, Place, Result, advice};
use crate::limits;
use crate::math::DiceCache;
use crate::text::quoted;

/// A scenario that has been read but is not yet checked as a whole.
///
/// Each value in a draft is valid on its own, but the values may not yet fit together: the hero may
/// lack `max_hp`, or an amount may read a var that has no value. So a draft can still be completed
/// before it becomes a [`Scenario`].
#[derive(Clone, Default)]
pub struct Draft {
    pub(crate) name: Option<String>,
    pub(crate) heroes: Heroes,
    pub(crate) rules: Fields,
    pub(crate) vars: Vars,
    pub(crate) definitions: Definitions,
    pub(crate) monsters: Monsters,
    pub(crate) scripts: NamedScripts,
    /// Empty until the monsters are filled in.
    pub(super) summoned: Summoned,
    pub(crate) steps: Vec<Fields>,
    /// The text of each floor of the map. Empty without one.
    pub(crate) floors: Vec<String>,
    pub(crate) expect: Expect,
    /// Where the parts came from. The last one that knows a place has the say.
    pub(crate) locators: Vec<Arc<dyn Locator>>,
    /// The hero keys and vars whose values only stand in until a question varies them.
    pub(crate) supplied: Vec<Parameter>,
    /// Those, and the others that a question is to vary.
    pub(crate) varied: Vec<Parameter>,
    /// The keys that the steps or their monsters have from a table.
    pub(crate) columns: Vec<SourceColumn>,
    pub(crate) cells: GroupCells,
    /// The vars whose columns gave no value, each with its error unless the caller goes on to set it.
    pub(crate) unfilled_vars: Vec<(Box<str>, Error)>,
    /// Present while it is read to find all its mistakes, and not only the first.
    pub(crate) proofs: Option<Proofs>,
    /// The slips that reading has shown, up to a few.
    pub(super) slips: Vec<Error>,
    /// Words in cells, each with its error unless the caller goes on to make it a var.
    pub(crate) doubtful_words: Vec<(Box<str>, Error)>,
    /// The notices about a file or a table as a whole.
    notices: Vec<Diagnostic>,
    /// Those about single cells, of which there may be one for each step.
    value_notices: Vec<Diagnostic>,
}

/// What becomes of the slips of a draft.
#[derive(Clone, Copy, PartialEq)]
pub enum Slips {
    Refused,
    /// Each is a notice.
    Marked,
    /// For a scenario that is made from a sound one.
    Ignored,
}

/// Where in a table a key comes from. The fix for a slip then speaks of that column.
#[derive(Clone)]
pub struct SourceColumn {
    pub key: Key,
    /// Or else a template.
    pub header: String,
    /// Whether the user named it for that key.
    pub is_chosen: bool,
    pub is_template: bool,
}

impl Draft {
    pub(crate) fn sections(&self) -> Sections<'_> {
        let Self { heroes, rules, scripts, steps, .. } = self;
        Sections { heroes, rules, scripts, summoned: &self.summoned.kinds, steps }
    }

    pub(super) fn column_of(&self, key: Key) -> Option<&SourceColumn> {
        self.columns.iter().find(|column| column.key == key)
    }

    /// Whether it has a var or a define called `word`.
    pub(crate) fn names(&self, word: &str) -> bool {
        self.vars.contains_key(word) || self.definitions.has(word)
    }

    /// Notes a slip, for which the scenario gets no answer.
    pub(crate) fn slip(&mut self, slip: Error) {
        if self.slips.len() < self.most_slips() {
            self.slips.push(slip);
        }
    }

    /// Adds a notice that is about no key in particular.
    pub(crate) fn notice(&mut self, notice: impl Into<Message>) {
        self.add_notice(Diagnostic::new(notice));
    }

    /// Adds a notice about the value at `place`, unless there are many.
    pub(crate) fn notice_at(&mut self, place: Place, notice: impl Into<Message>) {
        if self.value_notices.len() <= MAX_REMARKS {
            self.value_notices.push(Diagnostic::about(place, notice));
        }
    }

    /// Adds a notice about a file or a table as a whole.
    pub(crate) fn add_notice(&mut self, notice: Diagnostic) {
        self.notices.push(notice);
    }

    /// Adds a step, unless there are too many.
    pub(crate) fn push(&mut self, step: Fields) -> Result<()> {
        if self.steps.len() == limits::STEPS {
            return Err(Steps::too_many());
        }
        self.steps.push(step);
        Ok(())
    }

    /// Defines a var, or gives it another value.
    pub(crate) fn set_var(&mut self, name: &str, value: i64) -> Result<()> {
        check_var(name, value).map_err(|error| error.at(Place::Var(name.to_owned())))?;
        self.vars.insert(name.into(), value);
        self.unfilled_vars.retain(|(unfilled, _)| **unfilled != *name);
        Ok(())
    }

    /// The hero key or var called `name`. A var need not be in `[vars]` if an amount reads it.
    pub(crate) fn parameter(&self, name: &str) -> Result<Parameter> {
        match Parameter::named(name, &self.vars, &self.heroes) {
            Ok(Parameter::Hero(key)) if key.yields_to_a_var() && self.may_read_var(name) => {
                Ok(Parameter::Var(name.into()))
            }
            Err(_) if self.definitions.has(name) => Err(Parameter::is_a_define(name)),
            Err(_) if self.may_read_var(name) => Ok(Parameter::Var(name.into())),
            result => result,
        }
    }

    /// Gives a hero key or a var the value `text`; errors about it will point at `origin`.
    pub(crate) fn set_parameter(
        &mut self,
        parameter: &Parameter,
        text: &str,
        origin: impl Into<Message>,
    ) -> Result<()> {
        self.locators.push(Arc::new(Override { place: parameter.place(), origin: origin.into() }));
        self.assign(parameter, &Raw::from(text)).map_err(|error| self.locate(error.at(parameter.place())))
    }

    /// Gives a key of `[rules]` the value `text`; errors about it will point at `origin`.
    pub(crate) fn set_rule(&mut self, key: Key, text: &str, origin: impl Into<Message>) -> Result<()> {
        self.locators.push(Arc::new(Override { place: key.of_rules(), origin: origin.into() }));
        self.rules.set(key, &Raw::from(text)).map_err(|error| self.locate(error.at(key.of_rules())))
    }

    fn assign(&mut self, parameter: &Parameter, raw: &Raw) -> Result<()> {
        match parameter {
            Parameter::Hero(key) => self.heroes[0].set(*key, raw),
            Parameter::Member { entry, key, .. } => self.heroes[*entry].set(*key, raw),
            Parameter::Var(name) => self.set_var(name, raw.whole()?),
        }
    }

    /// Checks the values against each other. A slip is an error, unless the scenario is only to be looked at.
    pub(crate) fn into_scenario(mut self, slips: Slips) -> Result<Scenario> {
        if let Some((_, error)) = self.doubtful_words.iter().find(|(word, _)| !self.names(word)) {
            return Err(error.clone());
        }
        if let Some((_, error)) = self.unfilled_vars.first() {
            return Err(error.clone());
        }
        // A doubt about a table is the likely cause of whatever else is wrong with its rows.
        if slips == Slips::Refused
            && let Some(first) = self.slips.first()
        {
            return Err(self.locate(first.clone()));
        }
        let defines = self.settle().map_err(|error| self.locate(error))?;
        self.fill_in_monsters()?;
        let layout = self.lay_out_map().map_err(|error| self.locate(error))?;
        // Errors and notices speak of the steps as they are written, and not of each copy on a map.
        let written = if layout.is_some() { without_order(&self.steps) } else { std::mem::take(&mut self.steps) };
        let mut steps =
            Steps::new(written, &self.vars, &self.rules).map_err(|error| self.locate(self.blame_column(error)))?;
        let (notices, first_slip) = self.review(&steps, slips);
        let map = match layout {
            Some(layout) => {
                let map = self.replace_steps_by_copies(layout)?;
                steps = Steps::new(std::mem::take(&mut self.steps), &self.vars, &self.rules)
                    .map_err(|error| self.locate(error))?;
                Some(map)
            }
            None => None,
        };
        let shared = Shared {
            name: self.name,
            rules: self.rules,
            monsters: self.monsters,
            definitions: self.definitions,
            defines,
            hero_names: self.heroes.names(),
            scripts: self.scripts,
            map,
            expect: self.expect,
            cells: self.cells,
            locators: self.locators,
            supplied: self.supplied,
            notices: notices.into(),
            dice_cache: DiceCache::default(),
        };
        let scenario = Scenario::checked(self.heroes, self.summoned, self.vars, Arc::new(steps), Arc::new(shared))?;
        // What is plainly invalid comes first, since a slip may only follow from it.
        first_slip.map_or(Ok(scenario), Err)
    }

    /// All the notices, and the slip that is to be refused, if any.
    fn review(&mut self, steps: &Steps, treatment: Slips) -> (Vec<Diagnostic>, Option<Error>) {
        let mut slips = std::mem::take(&mut self.slips);
        let mut of_values = std::mem::take(&mut self.value_notices);
        if treatment != Slips::Ignored {
            let findings = SlipFinder { draft: self, steps }.findings();
            slips.extend(findings.slips);
            of_values.extend(findings.notices);
        }
        if of_values.len() > MAX_REMARKS {
            of_values.splice(MAX_REMARKS.., [Diagnostic::new("and more notices")]);
        }
        let mut notices = [std::mem::take(&mut self.notices), of_values].concat();
        for notice in &mut notices {
            notice.set_location(location_of(&self.locators, notice));
        }

        let mut slips = slips.into_iter().map(|slip| self.locate(steps.in_its_step(slip)));
        let refused = if treatment == Slips::Refused { slips.next() } else { None };
        notices.extend(slips.map(Error::into_notice));
        (notices, refused)
    }

    /// Adds to an `error` about a key that a column's title gave that the column may be about something else.
    pub(crate) fn blame_column(&self, error: Error) -> Error {
        let Some(Place::Step(_, Some(name))) = error.diagnostic().place() else { return error };
        // Beside a pack or a time it is the `hp` that is refused, whose column is seldom about anything else.
        let column = match Key::named(KeyScope::Step, name) {
            Some(Key::Hp) => self.column_of(Key::Pack).or(self.column_of(Key::At)),
            key => key.and_then(|key| self.column_of(key)),
        };
        let Some(column) = column.filter(|column| !column.is_chosen) else {
            return error;
        };
        let problem = format!("if {} is not about `{}`, ", quoted(&column.header), column.key.name());
        error.with_advice_last(Message::from(problem) + advice::leave_out(column.key.name(), &column.header))
    }

    /// Reads the defines, and again each amount that depends on them or on the names of the vars.
    pub(super) fn settle(&mut self) -> Result<Defines> {
        let heroes = &self.heroes.names();
        let defines = self.definitions.settle(&self.vars, heroes)?;
        let vocabulary = Vocabulary { vars: &self.vars, defines: &defines, heroes };
        self.scripts.settle(vocabulary)?;
        let mut settler = Settler::new(vocabulary, &self.scripts);
        for (entry, hero) in self.heroes.iter_mut().enumerate() {
            settler.settle(hero, &Holder::Hero(entry).into())?;
        }
        settler.settle(&mut self.rules, &Holder::Rules.into())?;
        for (name, monster) in &mut self.monsters {
            settler.settle(monster, &Holder::Monster(name.clone()).into())?;
        }
        for (index, step) in self.steps.iter_mut().enumerate() {
            let settled = settler.settle(step, &Holder::Step(index).into());
            settled.map_err(|error| error.in_step(index, step.text(Key::Name)))?;
        }

        Ok(defines)
    }

    /// Whether `amount` rolls, be it in a define. If that cannot be told, building the scenario will say why.
    pub(crate) fn rolls(&self, amount: &Amount) -> bool {
        let heroes = &self.heroes.names();
        let Ok(defines) = self.definitions.settle(&self.vars, heroes) else { return amount.rolls() };
        amount.settled(Vocabulary { vars: &self.vars, defines: &defines, heroes }).as_ref().unwrap_or(amount).rolls()
    }

    /// Whether an amount would read a var called `name`, if there were one.
    fn may_read_var(&self, name: &str) -> bool {
        let mut all_fields = self.sections().all().map(|(_, fields)| fields).chain(self.monsters.values());
        self.definitions.may_read_var(name) || all_fields.any(|fields| fields.may_read_var(name))
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        locate(&self.locators, error)
    }
}

/// `steps` without the keys that name other steps, since those may name copies that are yet to be made.
fn without_order(steps: &[Fields]) -> Vec<Fields> {
    let mut steps = steps.to_vec();
    for step in &mut steps {
        step.remove(Key::After);
        step.remove(Key::AfterAny);
    }
    steps
}

impl Scenario {
    /// The same heroes and rules on other steps, which have no places in a file.
    pub(crate) fn with_steps(&self, steps: Vec<Fields>) -> Result<Self> {
        self.redrafted(self.heroes().clone(), steps).into_scenario(Slips::Ignored)
    }

    /// The same scenario with other heroes and other steps, which have no places in a file.
    pub(crate) fn with_fields(&self, heroes: Heroes, steps: Vec<Fields>) -> Result<Self> {
        Draft { expect: self.expect().clone(), ..self.redrafted(heroes, steps) }.into_scenario(Slips::Ignored)
    }

    /// Those of a scenario that was made from another.
    pub(crate) fn slips(&self) -> Vec<Error> {
        let draft = &Draft { summoned: self.summoned.clone(), ..self.redrafted(self.heroes().clone(), Vec::new()) };
        SlipFinder { draft, steps: self.all_steps() }.findings().slips
    }

    fn redrafted(&self, heroes: Heroes, steps: Vec<Fields>) -> Draft {
        let mut draft = Draft {
            name: self.name().map(str::to_owned),
            heroes,
            rules: self.rules().clone(),
            scripts: self.named_scripts().clone(),
            vars: self.vars().clone(),
            definitions: self.definitions().clone(),
            monsters: self.spare_monsters().clone(),
            steps,
            ..Draft::default()
        };
        if self.has_scripts_or_state() {
            draft.keep_counters_set(&self.counters());
        }
        draft
    }
}
