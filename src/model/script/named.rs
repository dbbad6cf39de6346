//! The `[scripts]` table: scripts with names, which others may run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Script, Spanned, Statement, hints, parse};
use crate::diagnostic::{Error, Holder, Place, Result, Section};
use crate::limits;
use crate::model::amount::{DefineHeader, Vocabulary, has_a_meaning};
use crate::model::fields::Fields;
use crate::model::key::Key;
use crate::model::raw::Raw;
use crate::model::value::{Value, read_script_text};
use crate::text::quoted;

/// Each is held as the `do` of some keys, so that all which checks the scripts of keys checks these too.
#[derive(Clone, Debug, Default)]
pub struct NamedScripts {
    by_name: BTreeMap<Arc<str>, Fields>,
}

impl NamedScripts {
    /// Reads the key of an entry, such as `bleed(n)`.
    pub fn header(text: &str) -> Result<DefineHeader> {
        let header = DefineHeader::parse_as("script", text)?;
        header.check_parameters()?;
        if hints::RESERVED_WORDS.contains(&&*header.name) {
            return Err(has_a_meaning(&header.name));
        }
        header.parameters.iter().try_for_each(|parameter| parse::check_local_name(parameter))?;
        Ok(header)
    }

    /// What an error about the script called `name` points at.
    pub(crate) fn place_of(name: &str) -> Place {
        Section::from(Holder::Script(name.into())).place(None)
    }

    pub fn add(&mut self, header: DefineHeader, body: &Raw) -> Result<()> {
        let at_script = |error: Error| error.at(Self::place_of(&header.name));
        if self.by_name.contains_key(&*header.name) {
            return Err(at_script(Error::invalid(format!("{} is defined twice", quoted(&header.name)))));
        }
        let mut script = read_script_text(body).and_then(Script::parse).map_err(at_script)?;
        Arc::make_mut(&mut script.let_names).extend(header.parameters.iter().cloned());
        script.parameters = header.parameters.into();
        self.put(header.name.into(), script);
        Ok(())
    }

    fn put(&mut self, name: Arc<str>, script: Script) {
        self.by_name.entry(name).or_default().put(Key::Do, Value::Script(script.into()));
    }

    pub(super) fn get(&self, name: &str) -> Option<&Arc<Script>> {
        if let Value::Script(script) = self.by_name.get(name)?.get(Key::Do)? { Some(script) } else { None }
    }

    /// By name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Script)> {
        self.by_name.iter().filter_map(|(name, fields)| Some((&**name, fields.script(Key::Do)?)))
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = (Section, &Fields)> {
        self.by_name.iter().map(|(name, fields)| (Holder::Script(name.clone()).into(), fields))
    }

    /// Settles each after those that it runs.
    pub(in crate::model) fn settle(&mut self, vocabulary: Vocabulary) -> Result<()> {
        let names: Vec<_> = self.by_name.keys().cloned().collect();
        names.iter().try_for_each(|name| self.settle_one(name, vocabulary, &mut Vec::new()))
    }

    /// Each script that is `under_way` waits for the next, and the last for this one.
    fn settle_one(&mut self, name: &str, vocabulary: Vocabulary, under_way: &mut Vec<Box<str>>) -> Result<()> {
        let Some(script) = self.get(name).filter(|script| !script.is_settled()).cloned() else { return Ok(()) };
        let mut calls = Vec::new();
        script.walk(&mut |statement| {
            calls.extend(if let Statement::Call { name, .. } = statement { Some(name) } else { None })
        });
        under_way.push(name.into());
        for Spanned { name: called, span } in calls {
            check_may_wait_for(called, under_way)
                .map_err(|error| error.within(span.clone()).at(Self::place_of(name)))?;
            self.settle_one(called, vocabulary, under_way)?;
        }
        under_way.pop();
        // Whether it may read `dealt` is up to its callers.
        let settled = script.settled(Key::OnHit, vocabulary, self).map_err(|error| error.at(Self::place_of(name)))?;
        self.put(name.into(), settled);
        Ok(())
    }
}

fn check_may_wait_for(called: &str, under_way: &[Box<str>]) -> Result<()> {
    if let Some(start) = under_way.iter().position(|waiting| **waiting == *called) {
        let circle: Vec<_> = under_way[start..].iter().map(Box::as_ref).chain([called]).map(quoted).collect();
        let error = Error::invalid(format!("a script cannot run itself: {}", circle.join(" runs ")));
        return Err(error.with_help("to do something several times, write `repeat 3 { … }`"));
    }
    if under_way.len() > limits::NESTING {
        return Err(Error::limit("these scripts run each other past the nesting limit of 64"));
    }
    Ok(())
}
