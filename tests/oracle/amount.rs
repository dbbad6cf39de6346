//! The amount language, read by a parser of the oracle's own and enumerated in exact rationals.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::vec::IntoIter;

use dashu_ratio::RBig;

/// Every value that can come up, with its chance.
pub type Odds<T> = BTreeMap<T, RBig>;

/// The value of each name that an amount reads.
pub type Names<'a> = &'a dyn Fn(&str) -> i64;

pub enum Amount {
    Number(RBig),
    Percent(RBig),
    Name(String),
    /// The sum of so many whole numbers, each from the first bound to the second.
    Dice(i64, i64, i64),
    Pick(Vec<(Amount, RBig)>),
    /// A function or an operator. A comparison gives 1 or 0.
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

impl Amount {
    pub fn parse(text: &str) -> Self {
        let mut parser = Parser(tokens(text).into_iter().peekable());
        let amount = parser.operators(0);
        assert_eq!(parser.0.next(), None, "in {text}");
        amount
    }

    /// `None` if a division by zero can happen.
    pub fn odds(&self, names: Names) -> Option<Odds<RBig>> {
        Some(match self {
            Self::Number(value) | Self::Percent(value) => certain(value.clone()),
            Self::Name(name) => certain(names(name).into()),
            &Self::Dice(count, low, high) => {
                let die = gather((low..=high).map(|face| (face.into(), RBig::ONE / RBig::from(high - low + 1))));
                (0..count).try_fold(certain(RBig::ZERO), |sum, _| combine("+", &sum, &die))?
            }
            Self::Pick(entries) => {
                let total = entries.iter().fold(RBig::ZERO, |total, (_, weight)| total + weight);
                mix(entries.iter().map(|(amount, weight)| (amount, weight / &total)), names)?
            }
            Self::Apply(name, arguments) => {
                let first = arguments[0].odds(names)?;
                let each = |round: fn(RBig) -> RBig| gather(first.clone().into_iter().map(|(x, p)| (round(x), p)));
                match name.as_str() {
                    "floor" => each(|x| x.floor().into()),
                    "ceil" => each(|x| x.ceil().into()),
                    "round" => each(|x| (x + RBig::ONE / RBig::from(2)).floor().into()),
                    "if" => mix(first.into_iter().map(|(x, p)| (&arguments[1 + usize::from(x.is_zero())], p)), names)?,
                    _ => arguments[1..].iter().try_fold(first, |a, b| combine(name, &a, &b.odds(names)?))?,
                }
            }
        })
    }
}

fn mix<'a>(branches: impl Iterator<Item = (&'a Amount, RBig)>, names: Names) -> Option<Odds<RBig>> {
    let mut entries = Vec::new();
    for (amount, share) in branches {
        entries.extend(amount.odds(names)?.into_iter().map(|(value, chance)| (value, chance * &share)));
    }
    Some(gather(entries))
}

fn combine(operator: &str, left: &Odds<RBig>, right: &Odds<RBig>) -> Option<Odds<RBig>> {
    let mut entries = Vec::new();
    for ((a, p), (b, q)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        let truth = |holds: bool| RBig::from(u8::from(holds));
        let value = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" if b.is_zero() => return None,
            "/" => a / b,
            "min" => a.min(b).clone(),
            "max" => a.max(b).clone(),
            "<" => truth(a < b),
            "<=" => truth(a <= b),
            ">" => truth(a > b),
            ">=" => truth(a >= b),
            "==" => truth(a == b),
            "!=" => truth(a != b),
            _ => panic!("no operator {operator}"),
        };
        entries.push((value, p * q));
    }
    Some(gather(entries))
}

/// Words (numbers, dice, ranges and names), comparisons, and single signs.
fn tokens(text: &str) -> Vec<String> {
    let class = |c: char| (c.is_alphanumeric() || "._%".contains(c), "<>=!".contains(c));
    let letters: Vec<char> = text.chars().collect();
    let pieces = letters.chunk_by(|&a, &b| class(a) == class(b) && class(a) != (false, false));
    pieces.map(String::from_iter).filter(|token| token != " ").collect()
}

struct Parser(Peekable<IntoIter<String>>);

impl Parser {
    /// From the loosest to the tightest.
    const OPERATORS: [&[&str]; 3] = [&["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/"]];

    fn eat(&mut self, token: &str) -> bool {
        self.0.next_if(|next| next == token).is_some()
    }

    fn operators(&mut self, level: usize) -> Amount {
        let Some(operators) = Self::OPERATORS.get(level) else { return self.term() };
        let mut amount = self.operators(level + 1);
        while let Some(operator) = self.0.next_if(|next| operators.contains(&next.as_str())) {
            amount = Amount::Apply(operator, vec![amount, self.operators(level + 1)]);
        }
        amount
    }

    /// What follows an opening parenthesis: amounts with their weights.
    fn list(&mut self) -> Vec<(Amount, RBig)> {
        let mut entries = Vec::new();
        while entries.is_empty() || self.eat(",") {
            let amount = self.operators(0);
            entries.push((amount, if self.eat(":") { decimal(&self.0.next().expect("a weight")) } else { RBig::ONE }));
        }
        assert!(self.eat(")"));
        entries
    }

    fn term(&mut self) -> Amount {
        let word = self.0.next().expect("a term");
        let whole = |digits: &str| digits.parse::<i64>().ok();
        if word == "(" {
            self.list().remove(0).0
        } else if self.eat("(") {
            let entries = self.list();
            match word.as_str() {
                "pick" => Amount::Pick(entries),
                _ => Amount::Apply(word, entries.into_iter().map(|(amount, _)| amount).collect()),
            }
        } else if let Some((low, high)) = word.split_once("..").and_then(|(a, b)| whole(a).zip(whole(b))) {
            Amount::Dice(1, low, high)
        } else if let Some((count, sides)) = word.split_once('d').and_then(|(a, b)| Some((whole(a), whole(b)?))) {
            Amount::Dice(count.unwrap_or(1), 1, sides)
        } else if let Some(percent) = word.strip_suffix('%') {
            Amount::Percent(decimal(percent) / RBig::from(100))
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            Amount::Number(decimal(&word))
        } else {
            Amount::Name(word)
        }
    }
}

fn decimal(text: &str) -> RBig {
    let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    RBig::from(text.replace('.', "").parse::<i64>().expect("digits")) / RBig::from(10i64.pow(places as u32))
}
