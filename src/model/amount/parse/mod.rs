//! The parser of the amount language: recursive descent, in linear time.
//!
//! Each rule of the grammar is a method of [`Parser`]:
//!
//! ```text
//! expression  = conjunction { "or" conjunction }
//! conjunction = negation { "and" negation }
//! negation    = "not" negation | comparison
//! comparison  = sum [ ("<" | "<=" | ">" | ">=" | "==" | "!=") sum ]
//! sum         = product { ("+" | "-") product }
//! product     = signed { ("*" | "/") signed }
//! signed      = [ "+" | "-" ] power
//! power       = range [ "^" signed ]
//! range       = atom [ (".." | "~" | "to") atom ]
//! atom        = [ count ] dice | number [ "%" ] | "(" expression ")" | call | name
//! name        = [ word "." ] word
//! ```
//!
//! The operators are here. [`atoms`], [`calls`], [`dice`], [`groups`] and [`ranges`] have the rest, [`pasted`] the forms that are
//! read only as a whole amount, and [`hints`] the help with what is not an amount.

mod atoms;
mod calls;
mod dice;
mod groups;
mod hints;
mod pasted;
mod ranges;
mod scanner;

use std::ops::Range;

pub use calls::wrong_count;
use ranges::negative_end;
use scanner::Scanner;

use super::expr::{Addend, Comparison, Expr, Factor, Name, Size};
use super::slip::Slip;
use super::vocabulary::{Locals, Vocabulary};
use super::words::{JOINING_WORDS, continues_name, first_token};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::text::quoted;

/// The longer signs come first, so that `<=` is not read as `<`.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

/// Between whole numbers it is a range, and elsewhere minus.
const EN_DASH: char = '–';
const MINUS: [char; 3] = ['-', '−', EN_DASH];
const TIMES: [char; 2] = ['*', '×'];
const DIVIDED_BY: [char; 2] = ['/', '÷'];

/// What the parser makes of a text.
pub struct Parsed {
    pub expr: Expr,
    pub notice: Option<String>,
    pub slip: Option<Slip>,
    pub size: Size,
    /// Whether the vocabulary could change what the amount is, or whether it is valid.
    pub is_open: bool,
    /// The words that are dice or an operator unless the scenario names something so.
    pub open_words: Vec<Box<str>>,
}

impl Parsed {
    /// A tree about which there is nothing more to say.
    pub fn plain(expr: Expr) -> Self {
        Self { expr, notice: None, slip: None, size: Size::default(), is_open: false, open_words: Vec::new() }
    }
}

/// Parses an amount of a scenario, which may stand in a define or a script with its `locals`.
pub fn with_vocabulary(text: &str, vocabulary: Vocabulary, locals: Locals) -> Result<Parsed> {
    Parser::new(text, Some((vocabulary, locals))).whole_amount()
}

/// Parses a group. Without the scenario's `names` it stays open, since any word may be a hero's name.
pub fn group(text: &str, names: Option<(Vocabulary, Locals)>) -> Result<Parsed> {
    let mut parser = Parser::new(text, names);
    let expr = parser.whole_group()?;
    Ok(Parsed { is_open: names.is_none(), ..parser.finish(expr) })
}

/// Parses an amount whose scenario is not known yet.
pub fn without_vocabulary(text: &str) -> Result<Parsed> {
    let mut parser = Parser::new(text, None);
    let mut parsed = match parser.whole_amount() {
        Ok(parsed) => parsed,
        Err(error) if parser.open_words.is_empty() => return Err(error),
        // A name hides a word of the language, so only settling can tell whether this is a fault.
        Err(_) => Parsed { is_open: true, open_words: parser.open_words, ..Parsed::plain(Expr::Sum(Vec::new())) },
    };
    // In `atk * (100% + bonus)`, all depends on whether `bonus` is a define that is a share.
    if text.contains('%') && parsed.expr.loose_percentage().is_some() {
        parsed.expr.walk(&mut |part| parsed.is_open |= matches!(part, Expr::Name(Name::Var(_))));
    }
    Ok(parsed)
}

pub fn too_deep() -> Error {
    Error::limit("this amount is past the nesting limit of 64")
}

struct Parser<'a> {
    /// The whole amount, for messages.
    text: &'a str,
    scanner: Scanner<'a>,
    /// What the scenario names, once that is known.
    names: Option<(Vocabulary<'a>, Locals<'a>)>,
    /// How many brackets, `not`s and `^`s are open. Its limit bounds the recursion, here and in all that
    /// walks the tree.
    depth: usize,
    /// The greatest depth so far, and the bytes of the defines used so far.
    size: Size,
    notice: Option<String>,
    slip: Option<Slip>,
    /// How much of the text follows the last term that rolls several dice.
    rest_after_several_dice: Option<usize>,
    /// How many amounts of groups are open.
    open_groups: usize,
    open_words: Vec<Box<str>>,
    /// Whether it calls what may be a define, or has a prefix that may be a hero's name.
    has_unsettled_name: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, names: Option<(Vocabulary<'a>, Locals<'a>)>) -> Self {
        Self {
            text,
            scanner: Scanner::new(text),
            names,
            depth: 0,
            size: Size::default(),
            notice: None,
            slip: None,
            rest_after_several_dice: None,
            open_groups: 0,
            open_words: Vec::new(),
            has_unsettled_name: false,
        }
    }

    fn whole_amount(&mut self) -> Result<Parsed> {
        let expr = match self.pasted_form()? {
            Some(expr) => expr,
            None => self.expression()?,
        };
        if self.scanner.peek().is_some() {
            return Err(self.unexpected("an operator or the end"));
        }
        Ok(self.finish(expr))
    }

    fn finish(&mut self, expr: Expr) -> Parsed {
        Parsed {
            expr,
            notice: self.notice.take(),
            slip: self.slip.take(),
            size: Size { nesting: self.size.nesting, bytes: self.size.bytes + self.text.len() },
            is_open: self.has_unsettled_name || !self.open_words.is_empty(),
            open_words: std::mem::take(&mut self.open_words),
        }
    }

    fn expression(&mut self) -> Result<Expr> {
        // A shortcut, since most entries of a list are plain numbers.
        self.scanner.skip_space();
        if let Some(value) = self.scanner.whole_argument() {
            return Ok(Expr::Number(Rational::int(value)));
        }
        self.joined_by("or", Self::conjunction, Expr::Or)
    }

    fn conjunction(&mut self) -> Result<Expr> {
        self.joined_by("and", Self::negation, Expr::And)
    }

    /// One `part`, or several with `word` between them, which `join` makes one.
    fn joined_by(
        &mut self,
        word: &str,
        part: impl Fn(&mut Self) -> Result<Expr>,
        join: fn(Vec<Expr>) -> Expr,
    ) -> Result<Expr> {
        let first = part(self)?;
        if !self.scanner.eat_word(word) {
            return Ok(first);
        }
        let mut parts = vec![first, part(self)?];
        while self.scanner.eat_word(word) {
            parts.push(part(self)?);
        }
        Ok(join(parts))
    }

    fn negation(&mut self) -> Result<Expr> {
        let mut ahead = self.scanner;
        if !ahead.eat_word("not") || !self.not_is_operator(ahead) {
            return self.comparison();
        }
        self.scanner = ahead;
        Ok(Expr::Not(Box::new(self.nested(Self::negation)?)))
    }

    /// Whether a `not` is the operator and not a var, given what comes `after` it.
    fn not_is_operator(&mut self, mut after: Scanner) -> bool {
        let Some(next) = after.peek() else { return false };
        let could_follow_a_var = next == '+' || MINUS.contains(&next) || JOINING_WORDS.contains(&{ after }.word());
        if could_follow_a_var {
            return !self.is_hidden("not");
        }
        next == '(' || continues_name(next) || after.decimal().is_some()
    }

    fn comparison(&mut self) -> Result<Expr> {
        let left = self.sum()?;
        let touches_dice = self.rest_after_several_dice == Some(self.scanner.rest().len());
        let Some(comparison) = self.comparison_sign() else { return Ok(left) };
        let right = self.sum()?;
        if self.comparison_sign().is_some() {
            return Err(Error::invalid(format!("in {}, comparisons are chained", quoted(self.text))).with_help(
                "join them with `and`, as in `1 < x and x < 3`; a roll that is written twice is rolled twice",
            ));
        }
        Ok(Expr::Compare { left: Box::new(left), comparison, right: Box::new(right), touches_dice })
    }

    fn comparison_sign(&mut self) -> Option<Comparison> {
        if !matches!(self.scanner.peek(), Some('<' | '>' | '=' | '!')) {
            return None;
        }
        COMPARISONS.into_iter().find(|(sign, _)| self.scanner.eat(sign)).map(|(_, comparison)| comparison)
    }

    fn sum(&mut self) -> Result<Expr> {
        let start = self.scanner;
        let first = self.product()?;
        if !self.scanner.peek().is_some_and(|next| next == '+' || MINUS.contains(&next)) {
            return Ok(first);
        }
        let mut terms = vec![Addend { subtracted: false, expr: first }];
        loop {
            if self.scanner.eat("+") {
                terms.push(Addend { subtracted: false, expr: self.product()? });
            } else if self.scanner.eat_sign(&MINUS) {
                terms.push(Addend { subtracted: true, expr: self.product()? });
            } else {
                self.check_for_dashed_range(&terms, start);
                return Ok(Expr::Sum(terms));
            }
        }
    }

    fn product(&mut self) -> Result<Expr> {
        let first = self.signed()?;
        if !self.scanner.peek().is_some_and(|next| TIMES.contains(&next) || DIVIDED_BY.contains(&next)) {
            return Ok(first);
        }
        let mut factors = vec![Factor { divides: false, expr: first }];
        loop {
            if self.scanner.eat_sign(&TIMES) {
                factors.push(Factor { divides: false, expr: self.signed()? });
            } else if self.scanner.eat_sign(&DIVIDED_BY) {
                factors.push(Factor { divides: true, expr: self.signed()? });
            } else {
                return Ok(Expr::Product(factors));
            }
        }
    }

    fn signed(&mut self) -> Result<Expr> {
        let start = self.scanner;
        let is_negated = self.scanner.eat_sign(&MINUS);
        if !is_negated {
            self.scanner.eat("+");
        }
        let (base, is_range) = self.range()?;
        if is_negated && is_range {
            // `-1..3` could mean from −1 to 3, or `1..3` subtracted.
            return Err(negative_end(self.read_since(start)));
        }
        match self.power(base)? {
            expr if !is_negated => Ok(expr),
            Expr::Number(number) => Ok(Expr::Number(number.negated())),
            Expr::Percent(share) => Ok(Expr::Percent(share.negated())),
            expr => Ok(Expr::Sum(vec![Addend { subtracted: true, expr }])),
        }
    }

    /// Raises `base`, if a `^` comes next.
    fn power(&mut self, base: Expr) -> Result<Expr> {
        if !self.scanner.eat("^") {
            return Ok(base);
        }
        Ok(Expr::Power { base: Box::new(base), exponent: Box::new(self.nested(Self::signed)?) })
    }

    /// Parses `inside` one level deeper.
    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.reach_depth(self.depth)?;
        let parsed = inside(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    fn reach_depth(&mut self, depth: usize) -> Result<()> {
        self.size.nesting = self.size.nesting.max(depth);
        if depth > limits::NESTING { Err(too_deep()) } else { Ok(()) }
    }

    fn bracketed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        self.nested(|parser| {
            let parsed = inside(parser)?;
            parser.expect(")")?;
            Ok(parsed)
        })
    }

    /// Whether the scenario gives `word` a meaning, which then hides the one that the language gives it.
    fn is_hidden(&mut self, word: &str) -> bool {
        let Some((vocabulary, locals)) = self.names else {
            self.open_words.push(word.into());
            return false;
        };
        let is_local = locals.parameter(word).is_some() || locals.is_let(word);
        is_local || vocabulary.vars.contains_key(word) || vocabulary.defines.contains_key(word)
    }

    /// Notes the first slip. The `problem` is said of the whole amount.
    fn slip(&mut self, problem: &str, fix: String) {
        self.slip.get_or_insert_with(|| Slip { problem: format!("{} {problem}", quoted(self.text)), fix });
    }

    /// The text from `start` to here.
    fn read_since(&self, start: Scanner<'a>) -> &'a str {
        start.rest()[..start.rest().len() - self.scanner.rest().len()].trim()
    }

    /// The bytes of the whole amount that `part`, a slice of it, takes up.
    fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        start..start + part.len()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.scanner.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// The error for what comes next. Its help guesses what was meant.
    fn unexpected(&self, expected: &str) -> Error {
        self.unexpected_in("an amount", expected)
    }

    /// The same, in a text that should be `what`.
    fn unexpected_in(&self, what: &str, expected: &str) -> Error {
        let (before, rest) = self.text.split_at(self.text.len() - self.scanner.rest().len());
        let found = if rest.is_empty() { "the end".to_owned() } else { quoted(rest) };
        let message = format!("{} is not {what}: expected {expected}, found {found}", quoted(self.text));
        Error::invalid(message).with_help(hints::for_unexpected(before, rest)).within(self.span_of(first_token(rest)))
    }
}

/// The value of a plain whole number.
fn as_whole(expr: &Expr) -> Option<i64> {
    if let Expr::Number(number) = expr { number.as_int() } else { None }
}
