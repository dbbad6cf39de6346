//! The smallest parts of an amount: numbers, names, and what stands in brackets.

use super::Parser;
use super::dice::starts_dice;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::model::amount::expr::{Expr, Name};
use crate::model::amount::group::GroupBase;
use crate::model::amount::name::DEALT;
use crate::model::amount::state::{Property, StateName, Who};
use crate::model::amount::words::{is_name, looks_like_dice, starts_name};
use crate::model::share::from_percent;
use crate::text::quoted;

impl Parser<'_> {
    pub(super) fn atom(&mut self) -> Result<Expr> {
        match self.scanner.peek() {
            Some('(') => {
                let expr = self.bracketed(Self::expression)?;
                self.alone_or_count(expr)
            }
            Some('0'..='9' | '.') => self.numeric(),
            Some(character) if starts_name(character) => self.word(),
            _ => Err(self.unexpected("a number, a roll or a name")),
        }
    }

    /// `expr`, or so many dice if a `d` follows it directly.
    fn alone_or_count(&mut self, expr: Expr) -> Result<Expr> {
        if starts_dice(self.scanner.rest()) { self.dice(expr) } else { Ok(expr) }
    }

    fn numeric(&mut self) -> Result<Expr> {
        let Some(text) = self.scanner.decimal() else { return Err(self.unexpected("a number")) };
        let Some(number) = Rational::parse(text) else {
            return Err(Error::limit(format!("{} is past the limit of 1,000 digits", quoted(text))));
        };
        if starts_dice(self.scanner.rest()) {
            if !number.is_whole() {
                return Err(Error::invalid(format!("{} is not a whole number of dice", quoted(text))));
            }
            return self.dice(Expr::Number(number));
        }
        Ok(if self.scanner.eat("%") { Expr::Percent(from_percent(&number)) } else { Expr::Number(number) })
    }

    fn word(&mut self) -> Result<Expr> {
        let mut ahead = self.scanner;
        let word = ahead.word();
        let is_die = match word {
            // `d%` and `d(size)`.
            "d" | "D" => starts_dice(self.scanner.rest()),
            _ => !is_name(word) || (looks_like_dice(word) && !self.is_hidden(word)),
        };
        if is_die {
            return self.dice(Expr::Number(Rational::ONE));
        }
        self.scanner = ahead;
        if ahead.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(starts_name)) {
            return self.state_name(word);
        }
        if ahead.peek() == Some('(') {
            let call = self.call(word)?;
            return self.alone_or_count(call);
        }
        self.name(word)
    }

    /// Reads the dot after `prefix`, and what follows it.
    fn state_name(&mut self, prefix: &str) -> Result<Expr> {
        self.scanner.eat(".");
        let property = self.scanner.word();
        let span = self.span_of(prefix).start..self.span_of(property).end;
        if (prefix, property) == ("fight", "time") {
            return Ok(Expr::Name(Name::FightTime));
        }
        let heroes = self.names.map(|(vocabulary, _)| vocabulary.heroes);
        let name = StateName::parse(prefix, property, heroes).map_err(|error| error.within(span))?;
        self.has_unsettled_name |= heroes.is_none() && matches!(name.who, Who::Named(_));
        Ok(Expr::Name(Name::State(name)))
    }

    /// A word that is not called. A parameter hides anything else of its name.
    fn name(&mut self, word: &str) -> Result<Expr> {
        let name = Name::of(word);
        let Some((vocabulary, locals)) = self.names else { return Ok(Expr::Name(name)) };
        if let Some(index) = locals.parameter(word) {
            return Ok(Expr::Parameter(index));
        }
        if locals.is_let(word) {
            return Ok(Expr::Name(Name::Let(word.into())));
        }
        if let Some(define) = vocabulary.defines.get(word) {
            return self.use_of(define, Vec::new());
        }
        match name {
            Name::Var(_) if vocabulary.vars.contains_key(word) => Ok(Expr::Name(name)),
            Name::Var(_) if word == DEALT => Ok(Expr::Name(Name::Dealt)),
            Name::Var(_) if GroupBase::of_word(word).is_some() || vocabulary.heroes.contains(word) => {
                Err(self.group_is_no_number(word))
            }
            Name::Var(_) if self.open_groups > 0 && Property::by_synonym(word).is_some() => {
                let error = vocabulary.unknown_name(word, locals).within(self.span_of(word));
                Err(error.with_help(format!("that of the member which is being tested is `it.{word}`")))
            }
            Name::Var(_) => Err(vocabulary.unknown_name(word, locals).within(self.span_of(word))),
            _ => Ok(Expr::Name(name)),
        }
    }
}
