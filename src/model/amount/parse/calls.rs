//! Calls of functions and of defines.

use std::sync::Arc;

use super::Parser;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::amount::expr::{Clamp, Conditional, Define, Expr, PickEntry, UnsettledCall, Weight};
use crate::model::amount::words::{GROUP_FUNCTIONS, function_named};
use crate::text::{quoted, shortened};

/// Room for a list of arguments at first, so that a table of damage rolls seldom has to grow.
const USUAL_LIST_LEN: usize = 16;
/// The help with a wrong number of arguments shows so many characters of the right call.
const MAX_CHARS_SHOWN: usize = 100;

impl Parser<'_> {
    /// Reads the brackets after `name`, and gives the whole call.
    pub(super) fn call(&mut self, name: &str) -> Result<Expr> {
        match function_named(name) {
            Some("pick") => pick(self.bracketed(|parser| parser.list(Self::pick_entry))?),
            Some(function) => built_in(function, self.bracketed(|parser| parser.list(Self::expression))?),
            None if self.starts_total(name) => self.total(name),
            None => self.call_of_define(name),
        }
    }

    fn call_of_define(&mut self, name: &str) -> Result<Expr> {
        if name == "not" {
            return Err(self.unexpected("an operator or the end"));
        }
        let Some((vocabulary, locals)) = self.names else {
            self.has_unsettled_name = true;
            if GROUP_FUNCTIONS.contains(&name) {
                // If no define has the name, that is the fault, and not whatever its brackets hold.
                self.open_words.push(name.into());
            }
            let arguments = self.arguments_of_define()?;
            return Ok(Expr::UnsettledCall(Box::new(UnsettledCall { name: name.into(), arguments })));
        };
        if locals.parameter(name).is_some() {
            return Err(Error::invalid(format!("{} is a parameter, and cannot be called", quoted(name)))
                .with_help("multiply with `*`"));
        }
        let Some(define) = vocabulary.defines.get(name) else {
            let mut ahead = self.scanner;
            ahead.eat("(");
            let is_of_numbers = ahead.peek().is_some_and(|first| first.is_ascii_digit());
            if GROUP_FUNCTIONS.contains(&name) && !is_of_numbers {
                return Err(self.group_is_no_number(name));
            }
            return Err(vocabulary.unknown_function(name).within(self.span_of(name)));
        };
        let arguments = self.arguments_of_define()?;
        self.use_of(define, arguments)
    }

    fn arguments_of_define(&mut self) -> Result<Vec<Expr>> {
        self.bracketed(|parser| match parser.scanner.peek() {
            Some(')') => Ok(Vec::new()),
            _ => parser.list(Self::expression),
        })
    }

    /// Counts the body of `define` against the limits, as if it were written out here.
    pub(super) fn use_of(&mut self, define: &Arc<Define>, arguments: Vec<Expr>) -> Result<Expr> {
        if arguments.len() != define.parameters.len() {
            return Err(wrong_count(&define.name, &define.parameters, arguments.len()));
        }
        self.reach_depth(self.depth + 1 + define.size.nesting)?;
        self.size.bytes += define.size.bytes;
        if self.size.bytes > limits::DEFINE_BYTES {
            return Err(Error::limit("written out, the defines that this amount uses are past the limit of 1 MB")
                .with_help("a define counts each time that it is used, and an argument only once"));
        }
        Ok(Expr::Call { define: define.clone(), arguments: arguments.into() })
    }

    /// One or more of `item`, with commas between them.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(USUAL_LIST_LEN);
        items.push(item(self)?);
        while self.scanner.eat(",") {
            items.push(item(self)?);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn pick_entry(&mut self) -> Result<PickEntry> {
        let expr = self.expression()?;
        if !self.scanner.eat(":") {
            return Ok(PickEntry { expr, weight: Weight::Plain(Rational::ONE) });
        }
        let start = self.scanner;
        let open_words_before = self.open_words.len();
        let weight = self.expression()?;
        let problem = match &weight {
            Expr::Number(number) | Expr::Percent(number) if *number < Rational::ZERO => "is negative",
            Expr::Number(number) => return Ok(PickEntry { expr, weight: Weight::Plain(number.clone()) }),
            _ if self.open_words.len() == open_words_before && weight.contents().rolls => "rolls",
            _ => return Ok(PickEntry { expr, weight: Weight::Computed(Box::new(weight)) }),
        };
        Err(Error::invalid(format!("the weight {} {problem}", quoted(self.read_since(start))))
            .with_help("a weight follows its entry, does not roll and is 0 or more: `pick(0: 25, 2d8: 75)`"))
    }
}

fn pick(entries: Vec<PickEntry>) -> Result<Expr> {
    if entries.iter().all(|entry| entry.weight == Weight::Plain(Rational::ZERO)) {
        return Err(Error::invalid("every weight of this pick is 0"));
    }
    Ok(Expr::Pick(entries))
}

/// A call of any function but `pick`.
fn built_in(function: &str, arguments: Vec<Expr>) -> Result<Expr> {
    match function {
        "min" => return Ok(Expr::Min(arguments)),
        "max" => return Ok(Expr::Max(arguments)),
        "if" => {
            let [condition, then, otherwise] = exactly(arguments, function, "if(a >= b, x, y)")?;
            return Ok(Expr::If(Box::new(Conditional { condition, then, otherwise })));
        }
        "clamp" => {
            let [value, low, high] = exactly(arguments, function, "clamp(x, low, high)")?;
            return Ok(Expr::Clamp(Box::new(Clamp { value, low, high })));
        }
        _ => {}
    }
    let [argument] = exactly(arguments, function, &format!("{function}(x)"))?;
    let argument = Box::new(argument);
    Ok(match function {
        "floor" => Expr::Floor(argument),
        "ceil" => Expr::Ceil(argument),
        "round" => Expr::Round(argument),
        "abs" => Expr::Abs(argument),
        _ => Expr::Power { base: argument, exponent: Box::new(Expr::Number(Rational::ratio(1, 2))) },
    })
}

fn exactly<const COUNT: usize>(arguments: Vec<Expr>, function: &str, usage: &str) -> Result<[Expr; COUNT]> {
    arguments.try_into().map_err(|given: Vec<Expr>| wrong_usage(function, COUNT, given.len(), usage))
}

/// The error for a define or a script with these `parameters` that is `given` another number of arguments.
pub fn wrong_count(name: &str, parameters: &[Box<str>], given: usize) -> Error {
    let usage = if parameters.is_empty() { name.to_owned() } else { format!("{name}({})", parameters.join(", ")) };
    wrong_usage(name, parameters.len(), given, &usage)
}

fn wrong_usage(name: &str, wanted: usize, given: usize, usage: &str) -> Error {
    let plural = if wanted == 1 { "" } else { "s" };
    Error::invalid(format!("{} takes {wanted} argument{plural}, not {given}", quoted(name)))
        .with_help(format!("write `{}`", shortened(usage, MAX_CHARS_SHOWN)))
}
