//! The `[define]` table: amounts with names, which other amounts may use.
//!
//! A [`Definition`] is one entry as it was read. Once all are known, [`Definitions::settle`] parses each
//! after those that it uses, so that a use can point straight at its [`Define`]. Recursion is impossible
//! in the result, and its size is bounded, so whatever walks an amount may follow those pointers.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::expr::{Define, Expr, Name};
use super::vocabulary::{Defines, HeroNames, Locals, Vars, Vocabulary};
use super::words::{function_named, has_a_meaning, is_keyword, is_name};
use super::{Amount, AmountForm, parse};
use crate::diagnostic::{Error, Place, Result};
use crate::limits;
use crate::text::quoted;

/// `"swing(d, bonus)" = "if(d + bonus >= 15, 1d8, 0)"`.
#[derive(Clone, Debug)]
pub struct Definition {
    pub header: DefineHeader,
    pub body: Amount,
}

/// The key of a definition: `power`, or `swing(d, bonus)`.
#[derive(Clone, Debug)]
pub struct DefineHeader {
    pub name: Box<str>,
    pub parameters: Box<[Box<str>]>,
}

impl DefineHeader {
    pub fn parse(text: &str) -> Result<Self> {
        let header = Self::parse_as("define", text)?;
        header.check_name().and_then(|()| header.check_parameters()).map_err(|error| error.at(header.place()))?;
        Ok(header)
    }

    /// Reads the form alone, which the key of a named script has too. `what` is what it names.
    pub fn parse_as(what: &str, text: &str) -> Result<Self> {
        let malformed = || {
            Error::invalid(format!("{} cannot name a {what}", quoted(text))).with_help(
                "write `power` or \"swing(d, bonus)\"; a name has letters, digits and `_`, and does not start with a \
                 digit or look like a die",
            )
        };
        let (name, list) = match text.split_once('(') {
            Some((name, rest)) => (name.trim(), rest.trim_end().strip_suffix(')').ok_or_else(malformed)?.trim()),
            None => (text.trim(), ""),
        };
        let mut parameters: Box<[Box<str>]> = Box::default();
        if !list.is_empty() {
            parameters = list.split(',').map(|parameter| parameter.trim().into()).collect();
        }
        if !is_name(name) || !parameters.iter().all(|parameter| is_name(parameter)) {
            return Err(malformed());
        }
        Ok(Self { name: name.into(), parameters })
    }

    fn check_name(&self) -> Result<()> {
        let name = &*self.name;
        let is_built_in_call = name.eq_ignore_ascii_case("d") || function_named(name).is_some();
        if is_keyword(name)
            || (is_built_in_call && !self.parameters.is_empty())
            || !matches!(Name::of(name), Name::Var(_))
        {
            return Err(has_a_meaning(name));
        }
        Ok(())
    }

    pub fn check_parameters(&self) -> Result<()> {
        if self.parameters.len() > limits::PARAMETERS {
            return Err(Error::limit("this has more than the limit of 32 parameters"));
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            if self.parameters[..index].contains(parameter) {
                return Err(Error::invalid(format!("the parameter {} is given twice", quoted(parameter))));
            }
        }
        Ok(())
    }

    /// What an error about the definition points at.
    pub fn place(&self) -> Place {
        Place::Define(self.name.to_string())
    }
}

impl fmt::Display for DefineHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.parameters.is_empty() { Ok(()) } else { write!(f, "({})", self.parameters.join(", ")) }
    }
}

impl Definition {
    fn has_parameter(&self, word: &str) -> bool {
        self.header.parameters.iter().any(|parameter| **parameter == *word)
    }

    /// The words of the body that may be the names of defines.
    fn words_used(&self) -> Vec<&str> {
        let AmountForm::Expr(body) = self.body.form() else { return Vec::new() };
        let mut words: Vec<_> = self.body.open_words().filter(|word| !self.has_parameter(word)).collect();
        body.walk(&mut |part| match part {
            Expr::Name(Name::Var(word)) if !self.has_parameter(word) => words.push(&**word),
            Expr::UnsettledCall(call) if !self.has_parameter(&call.name) => words.push(&*call.name),
            _ => {}
        });
        words
    }
}

/// All the definitions of a scenario, in the order of their names.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    by_name: BTreeMap<Box<str>, Definition>,
}

impl Definitions {
    pub fn add(&mut self, definition: Definition) -> Result<()> {
        let header = &definition.header;
        if self.by_name.contains_key(&header.name) {
            return Err(Error::invalid(format!("{} is defined twice", quoted(&header.name))).at(header.place()));
        }
        self.by_name.insert(header.name.clone(), definition);
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.by_name.values()
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Whether a body would read a var called `word`, if there were one.
    pub fn may_read_var(&self, word: &str) -> bool {
        self.iter().any(|definition| !definition.has_parameter(word) && definition.body.may_read_var(word))
    }

    /// The defines, ready for use.
    pub fn settle(&self, vars: &Vars, heroes: &HeroNames) -> Result<Defines> {
        let mut settler =
            DefineSettler { definitions: self, vars, heroes, defines: Defines::new(), under_way: Vec::new() };
        for definition in self.iter() {
            settler.settle(definition)?;
        }
        Ok(settler.defines)
    }
}

struct DefineSettler<'a> {
    definitions: &'a Definitions,
    vars: &'a Vars,
    heroes: &'a HeroNames,
    /// Those that are settled.
    defines: Defines,
    /// The names of those that wait, each for the next.
    under_way: Vec<&'a str>,
}

impl<'a> DefineSettler<'a> {
    /// Settles `definition`, after all that it uses.
    fn settle(&mut self, definition: &'a Definition) -> Result<()> {
        let header = &definition.header;
        if self.defines.contains_key(&header.name) {
            return Ok(());
        }
        let at_header = |error: Error| error.at(header.place());
        self.check_may_start(&header.name).map_err(at_header)?;
        self.under_way.push(&header.name);
        for word in definition.words_used() {
            if let Some(used) = self.definitions.by_name.get(word) {
                self.settle(used)?;
            }
        }
        self.under_way.pop();

        let vocabulary = Vocabulary { vars: self.vars, defines: &self.defines, heroes: self.heroes };
        let text = definition.body.to_string();
        let body = parse::with_vocabulary(&text, vocabulary, Locals::Parameters(&header.parameters))
            .map_err(|error| at_header(error.widened()))?;

        let define = Define::new(header.name.clone(), header.parameters.clone(), body.expr, body.size);

        self.defines.insert(header.name.clone(), Arc::new(define));
        Ok(())
    }

    fn check_may_start(&self, name: &str) -> Result<()> {
        if self.vars.contains_key(name) {
            return Err(
                Error::invalid(format!("{} is both a var and a define", quoted(name))).with_help("rename one of them")
            );
        }
        if let Some(start) = self.under_way.iter().position(|waiting| *waiting == name) {
            let cycle: Vec<_> = self.under_way[start..].iter().chain([&name]).map(|name| quoted(name)).collect();
            return Err(Error::invalid(format!("a define cannot use itself: {}", cycle.join(" uses "))));
        }
        if self.under_way.len() > limits::NESTING {
            return Err(parse::too_deep().at(Place::Define(self.under_way[0].to_owned())));
        }
        Ok(())
    }
}
