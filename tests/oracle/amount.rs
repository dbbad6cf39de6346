//! The amount language, read by a parser of the oracle's own and enumerated in exact rationals.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use crate::dice::{self, Suffix};

/// Every value that can come up, with its chance.
pub type Odds<T> = BTreeMap<T, RBig>;

/// The value of each name that an amount reads.
pub type Names<'a> = &'a dyn Fn(&str) -> i64;

/// What each name may come to. It is rolled anew wherever it is read.
pub type RolledNames<'a> = &'a dyn Fn(&str) -> Odds<RBig>;

/// The keys of a `[define]`, each with its body.
pub type Defines<'a> = &'a [(&'a str, &'a str)];

/// The defines of every scenario without scripts that has any.
pub const DEFINES: [(&str, &str); 6] = [
    ("third(x)", "x / 3"),
    ("swing(x, bonus)", "if(x + bonus >= 3, x, 0)"),
    ("coin", "d2"),
    ("both(x)", "x + third(x) * coin"),
    ("rank", "1 + min(level, 6) / 2"),
    ("edge", "atk - def"),
];

pub enum Amount {
    Number(RBig),
    Percent(RBig),
    /// A name, or the whole text of a [tally](is_tally).
    Name(String),
    /// The count, the sides unless they are Fudge dice, and the suffixes.
    Dice(Box<Amount>, Option<Box<Amount>>, Vec<Suffix>),
    /// Each entry with its weight.
    Pick(Vec<(Amount, Amount)>),
    /// A function, a define or an operator. A comparison gives 1 or 0.
    Apply(String, Vec<Amount>),
}

pub fn certain<T: Ord>(value: T) -> Odds<T> {
    Odds::from([(value, RBig::ONE)])
}

/// Adds up the chances of equal values, and leaves out what cannot happen.
pub fn gather<T: Ord>(entries: impl IntoIterator<Item = (T, RBig)>) -> Odds<T> {
    let mut odds = Odds::new();
    for (value, chance) in entries.into_iter().filter(|(_, chance)| !chance.is_zero()) {
        *odds.entry(value).or_insert(RBig::ZERO) += chance;
    }
    odds
}

pub fn floor(value: &RBig) -> i64 {
    value.floor().try_into().expect("a small number")
}

/// Whether a name is a `count(…)` or `sum(…)` of fighters, which is left to whoever knows the names.
pub fn is_tally(name: &str) -> bool {
    name.ends_with(')')
}

/// `text`, with the value of each argument in place of its name.
fn written_out(text: &str, arguments: &[(&str, RBig)]) -> String {
    let is_gap = |next: char| !next.is_alphanumeric() && !"_.".contains(next);
    let replaced = |piece: &str| {
        let word = piece.trim_end_matches(is_gap);
        let argument = arguments.iter().find(|(parameter, _)| *parameter == word);
        argument.map_or(piece.to_owned(), |(_, value)| format!("({value}){}", &piece[word.len()..]))
    };
    text.split_inclusive(is_gap).map(replaced).collect()
}

/// The parameters and the body of the define called `name`.
fn define<'a>(name: &str, defines: Defines<'a>) -> Option<(Vec<&'a str>, Amount)> {
    defines.iter().find_map(|(header, body)| {
        let mut words = header.split(['(', ',', ' ', ')']).filter(|word| !word.is_empty());
        if words.next() == Some(name) { Some((words.collect(), Amount::parse(body))) } else { None }
    })
}

/// What an amount reads.
#[derive(Clone, Copy)]
struct Scope<'a> {
    names: RolledNames<'a>,
    defines: Defines<'a>,
    arguments: &'a [(&'a str, RBig)],
}

impl Amount {
    pub fn parse(text: &str) -> Self {
        let mut parser = Parser { rest: text };
        let amount = parser.operators(0);
        assert_eq!(parser.rest, "", "in {text}");
        amount
    }

    /// `None` if an error, such as a division by zero, can happen.
    pub fn odds(&self, names: Names) -> Option<Odds<RBig>> {
        self.odds_with(&|name| certain(names(name).into()), &DEFINES)
    }

    /// As [`Self::odds`], with names that may roll and any defines.
    pub fn odds_with(&self, names: RolledNames, defines: Defines) -> Option<Odds<RBig>> {
        self.odds_in(Scope { names, defines, arguments: &[] })
    }

    /// The names that it may read, also through defines.
    pub fn names(&self, defines: Defines) -> BTreeSet<String> {
        let (called, parts): (_, Vec<&Self>) = match self {
            Self::Number(_) | Self::Percent(_) => (None, Vec::new()),
            Self::Name(name) if define(name, defines).is_none() => return [name.clone()].into(),
            Self::Name(name) => (Some(name), Vec::new()),
            Self::Dice(count, sides, _) => (None, [&**count].into_iter().chain(sides.as_deref()).collect()),
            Self::Pick(entries) => (None, entries.iter().flat_map(|(entry, weight)| [entry, weight]).collect()),
            Self::Apply(name, arguments) => (Some(name), arguments.iter().collect()),
        };
        let mut names: BTreeSet<_> = parts.iter().flat_map(|part| part.names(defines)).collect();
        if let Some((parameters, body)) = called.and_then(|name| define(name, defines)) {
            names.extend(body.names(defines).into_iter().filter(|name| !parameters.contains(&name.as_str())));
        }
        names
    }

    fn odds_in(&self, scope: Scope) -> Option<Odds<RBig>> {
        match self {
            Self::Number(value) | Self::Percent(value) => Some(certain(value.clone())),
            Self::Name(name) => match scope.arguments.iter().find(|(parameter, _)| parameter == name) {
                Some((_, value)) => Some(certain(value.clone())),
                None if is_tally(name) => Some((scope.names)(&written_out(name, scope.arguments))),
                None if define(name, scope.defines).is_some() => apply(name, &[], scope),
                None => Some((scope.names)(name)),
            },
            Self::Dice(count, None, suffixes) => {
                for_each_value(&[count], scope, |values| dice::total(floor(&values[0]), -1..=1, suffixes))
            }
            Self::Dice(count, Some(sides), suffixes) => for_each_value(&[count, sides], scope, |values| {
                dice::total(floor(&values[0]), 1..=floor(&values[1]), suffixes)
            }),
            Self::Pick(entries) => {
                let weights: Vec<_> = entries.iter().map(|(_, weight)| weight).collect();
                for_each_value(&weights, scope, |weights| {
                    let total = weights.iter().fold(RBig::ZERO, |total, weight| total + weight);
                    if total.is_zero() || weights.iter().any(|weight| *weight < RBig::ZERO) {
                        return None;
                    }
                    mix(entries.iter().zip(weights).map(|((entry, _), weight)| (entry, weight / &total)), scope)
                })
            }
            Self::Apply(name, arguments) => apply(name, &arguments.iter().collect::<Vec<_>>(), scope),
        }
    }
}

/// Rolls each of `parts` once, and goes on with `then` for every combination of their values.
fn for_each_value(parts: &[&Amount], scope: Scope, then: impl Fn(&[RBig]) -> Option<Odds<RBig>>) -> Option<Odds<RBig>> {
    let mut cases = certain(Vec::new());
    for part in parts {
        let odds = part.odds_in(scope)?;
        let pairs = cases.iter().flat_map(|case| odds.iter().map(move |next| (case, next)));
        cases = gather(pairs.map(|((known, p), (value, q))| ([known, std::slice::from_ref(value)].concat(), p * q)));
    }
    let mut entries = Vec::new();
    for (values, share) in cases {
        entries.extend(then(&values)?.into_iter().map(|(value, chance)| (value, chance * &share)));
    }
    Some(gather(entries))
}

fn apply(name: &str, arguments: &[&Amount], scope: Scope) -> Option<Odds<RBig>> {
    if let Some((parameters, body)) = define(name, scope.defines) {
        return for_each_value(arguments, scope, |values| {
            let arguments: Vec<_> = parameters.iter().copied().zip(values.iter().cloned()).collect();
            body.odds_in(Scope { arguments: &arguments, ..scope })
        });
    }
    let truth_of = |part: &Amount| for_each_value(&[part], scope, |values| Some(certain(truth(holds(&values[0])?))));
    match name {
        "if" | "and" | "or" => for_each_value(&arguments[..1], scope, |values| match (name, holds(&values[0])?) {
            ("if", true) => arguments[1].odds_in(scope),
            ("if", false) => arguments[2].odds_in(scope),
            ("and", true) | ("or", false) => truth_of(arguments[1]),
            (_, first) => Some(certain(truth(first))),
        }),
        ".." => for_each_value(arguments, scope, |ends| dice::total(1, floor(&ends[0])..=floor(&ends[1]), &[])),
        _ => for_each_value(arguments, scope, |values| calculate(name, values).map(certain)),
    }
}

pub fn holds(condition: &RBig) -> Option<bool> {
    if condition.denominator().is_one() { Some(!condition.is_zero()) } else { None }
}

fn truth(holds: bool) -> RBig {
    RBig::from(u8::from(holds))
}

/// Leaves out the branches that cannot be taken.
fn mix<'a>(branches: impl Iterator<Item = (&'a Amount, RBig)>, scope: Scope) -> Option<Odds<RBig>> {
    let mut entries = Vec::new();
    for (amount, share) in branches.filter(|(_, share)| !share.is_zero()) {
        entries.extend(amount.odds_in(scope)?.into_iter().map(|(value, chance)| (value, chance * &share)));
    }
    Some(gather(entries))
}

fn calculate(operator: &str, values: &[RBig]) -> Option<RBig> {
    let half = RBig::ONE / RBig::from(2);
    Some(match (operator, values) {
        ("floor", [x]) => x.floor().into(),
        ("ceil", [x]) => x.ceil().into(),
        ("round", [x]) => (x + half).floor().into(),
        ("abs", [x]) => x.clone().max(-x),
        ("sqrt", [x]) => power(x, &half)?,
        ("not", [x]) => truth(!holds(x)?),
        ("-", [x]) => -x,
        ("min", _) => values.iter().min()?.clone(),
        ("max", _) => values.iter().max()?.clone(),
        ("clamp", [_, low, high]) if low > high => return None,
        ("clamp", [x, low, high]) => x.clamp(low, high).clone(),
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*", [a, b]) => a * b,
        ("/", [_, b]) if b.is_zero() => return None,
        ("/", [a, b]) => a / b,
        ("^", [a, b]) => power(a, b)?,
        ("<", [a, b]) => truth(a < b),
        ("<=", [a, b]) => truth(a <= b),
        (">", [a, b]) => truth(a > b),
        (">=", [a, b]) => truth(a >= b),
        ("==", [a, b]) => truth(a == b),
        ("!=", [a, b]) => truth(a != b),
        _ => panic!("no operator {operator}"),
    })
}

/// The whole power first, and then its root: exactly, or else to the nearest 1e-18.
fn power(base: &RBig, exponent: &RBig) -> Option<RBig> {
    if *exponent < RBig::ZERO {
        return if base.is_zero() { None } else { power(&(RBig::ONE / base), &-exponent) };
    }
    let raised = base.pow(exponent.numerator().try_into().expect("a small exponent"));
    let degree: usize = exponent.denominator().try_into().expect("a small degree");
    if *base < RBig::ZERO && degree.is_multiple_of(2) {
        return None;
    }
    let size = raised.clone().max(-&raised);
    let mut root = RBig::ZERO;
    if !size.is_zero() {
        root = RBig::from_parts(size.numerator().nth_root(degree), size.denominator().nth_root(degree));
    }
    if root.pow(degree) != size {
        let half_units = RBig::from(2_000_000_000_000_000_000u64);
        let scaled = (size * half_units.pow(degree)).floor();
        let halves = if scaled.is_zero() { scaled } else { scaled.nth_root(degree) };
        root = RBig::from((halves + 1) / 2 * 2) / half_units;
    }
    Some(if raised < RBig::ZERO { -root } else { root })
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// From the loosest to the tightest.
    const OPERATORS: [&'static [&'static str]; 5] =
        [&["or "], &["and "], &["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/"]];
    /// `not` binds less tightly than this level.
    const COMPARISONS: usize = 2;

    fn eat_adjacent(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().starts_with(token) && {
            self.take_while(|next| next == ' ');
            self.eat_adjacent(token)
        }
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|next| next.is_ascii_digit())
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|next| next.is_alphanumeric() || next == '_')
    }

    /// From an opening parenthesis to the one that closes it.
    fn parenthesized(&mut self) -> &'a str {
        let mut depth = 0;
        let last = self.rest.find(|next| {
            depth += i32::from(next == '(') - i32::from(next == ')');
            depth == 0
        });
        let (taken, rest) = self.rest.split_at(last.expect("a closing parenthesis") + 1);
        self.rest = rest;
        taken
    }

    fn operators(&mut self, level: usize) -> Amount {
        let Some(operators) = Self::OPERATORS.get(level) else { return self.signed() };
        if level == Self::COMPARISONS && self.eat("not ") {
            return Amount::Apply("not".into(), vec![self.operators(level)]);
        }
        let mut amount = self.operators(level + 1);
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            amount = Amount::Apply(operator.trim().into(), vec![amount, self.operators(level + 1)]);
        }
        amount
    }

    fn signed(&mut self) -> Amount {
        if self.eat("-") {
            return Amount::Apply("-".into(), vec![self.signed()]);
        }
        let mut amount = self.term();
        if self.eat("..") {
            amount = Amount::Apply("..".into(), vec![amount, self.term()]);
        }
        if self.eat("^") { Amount::Apply("^".into(), vec![amount, self.signed()]) } else { amount }
    }

    /// What follows an opening parenthesis: amounts with their weights.
    fn list(&mut self) -> Vec<(Amount, Amount)> {
        let mut entries = Vec::new();
        while entries.is_empty() || self.eat(",") {
            let amount = self.operators(0);
            entries.push((amount, if self.eat(":") { self.operators(0) } else { Amount::Number(RBig::ONE) }));
        }
        assert!(self.eat(")"));
        entries
    }

    fn term(&mut self) -> Amount {
        self.take_while(|next| next == ' ');
        let count = if self.is_at_dice() { Amount::Number(RBig::ONE) } else { self.simple_term() };
        if !self.is_at_dice() {
            return count;
        }
        self.eat_adjacent("d");
        let sides = if self.eat_adjacent("F") { None } else { Some(Box::new(self.simple_term())) };
        Amount::Dice(Box::new(count), sides, self.suffixes())
    }

    fn is_at_dice(&self) -> bool {
        matches!(self.rest.as_bytes(), [b'd', b'0'..=b'9' | b'(' | b'F', ..])
    }

    fn suffixes(&mut self) -> Vec<Suffix> {
        let mut suffixes = Vec::new();
        while !self.rest.starts_with("!=")
            && let Some(name) = dice::SUFFIXES.into_iter().find(|name| self.eat_adjacent(name))
        {
            suffixes.push(Suffix { name, number: self.digits().parse().unwrap_or(1) });
        }
        suffixes
    }

    fn simple_term(&mut self) -> Amount {
        if self.eat("(") {
            return self.list().remove(0).0;
        }
        if self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            let mut text = self.digits().to_owned();
            if !self.rest.starts_with("..") && self.eat_adjacent(".") {
                text = format!("{text}.{}", self.digits());
            }
            let number = decimal(&text);
            return if self.eat("%") { Amount::Percent(number / RBig::from(100)) } else { Amount::Number(number) };
        }
        let mut word = self.word().to_owned();
        if !self.rest.starts_with("..") && self.eat_adjacent(".") {
            word = format!("{word}.{}", self.word());
        }
        if ["count", "sum"].contains(&word.as_str()) {
            return Amount::Name(word + self.parenthesized());
        }
        if !self.eat("(") {
            return Amount::Name(word);
        }
        let entries = self.list();
        match word.as_str() {
            "pick" => Amount::Pick(entries),
            _ => Amount::Apply(word, entries.into_iter().map(|(amount, _)| amount).collect()),
        }
    }
}

fn decimal(text: &str) -> RBig {
    let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    RBig::from(text.replace('.', "").parse::<i64>().expect("digits")) / RBig::from(10i64.pow(places as u32))
}
