//! Scripts: what a move, a trigger or a step's `do` does.
//!
//! Like an amount, a script is read twice. [`parse`] turns its text into statements as soon as it is read, with
//! [`hints`] for what is no statement. Once the scenario's vars and defines are known, [`settle`] gives each
//! name its meaning and checks each amount.

mod hints;
mod parse;
mod settle;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::amount::{Amount, DEALT, LetNames, Name, StateName};
use super::key::Key;
use crate::diagnostic::{Error, Result};
use crate::limits;

/// Statements, with the text that they were read from.
#[derive(Debug, PartialEq)]
pub struct Script {
    /// As it was written. All spans count from its first character that is not white space.
    written: Arc<str>,
    statements: Vec<Statement>,
    outline: Arc<Outline>,
    /// Each name that it reads, with the first amount that does. `None` until it is settled.
    first_readings: Option<BTreeMap<Name, ScriptAmount>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The usual attack of whoever runs the script.
    Attack,
    /// One blow of this damage.
    Hit(ScriptAmount),
    /// The target is a counter, HP or the hero's shield, or else it is `next` and is added to.
    Assign {
        target: StateName,
        how: Assignment,
        amount: ScriptAmount,
    },
    Let {
        name: Box<str>,
        amount: ScriptAmount,
    },
    /// The block of the first condition that holds.
    If {
        arms: Vec<(ScriptAmount, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    /// Once for each monster that stands.
    Each(Vec<Statement>),
    /// Breaks the fight off.
    End,
}

/// `=`, `+=` or `-=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    Set,
    Add,
    Subtract,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptAmount {
    pub amount: Amount,
    /// Its bytes in the script's text.
    pub span: Range<usize>,
}

/// What the checks of a scenario ask of a script, noted while it is parsed. Each span is that of the first case.
#[derive(Debug, Default, PartialEq)]
struct Outline {
    attack: Option<Range<usize>>,
    end_or_each: Option<Range<usize>>,
    targets: BTreeMap<StateName, Range<usize>>,
    let_names: LetNames,
}

impl Script {
    /// Reads a script whose scenario is not known yet.
    pub(super) fn parse(written: &str) -> Result<Self> {
        if written.len() > limits::TEXT_BYTES {
            return Err(Error::limit("this script is past the limit of 16 MB of text"));
        }
        let (statements, outline) = parse::script(written.trim())?;
        Ok(Self { written: written.into(), statements, outline: outline.into(), first_readings: None })
    }

    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    /// It must be settled.
    pub fn reads(&self, name: &Name) -> bool {
        self.first_readings().any(|(read, _)| read == name)
    }

    /// The names that it gives with `let`, sorted.
    pub fn let_names(&self) -> impl Iterator<Item = &str> {
        self.outline.let_names.iter().map(Box::as_ref)
    }

    /// The text that spans count in.
    pub fn text(&self) -> &str {
        self.written.trim()
    }

    /// Shows `visit` each statement, and after it those in its blocks.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        walk_block(&self.statements, visit);
    }

    pub(super) fn is_settled(&self) -> bool {
        self.first_readings.is_some()
    }

    /// Each name that a settled script reads, with the first amount that does.
    pub(super) fn first_readings(&self) -> impl Iterator<Item = (&Name, &ScriptAmount)> {
        self.first_readings.iter().flatten()
    }

    /// All that it assigns to, each with where it first does.
    pub(super) fn targets(&self) -> impl Iterator<Item = (&StateName, &Range<usize>)> {
        self.outline.targets.iter()
    }

    /// Where it first has the statement `attack`.
    pub(super) fn first_attack(&self) -> Option<Range<usize>> {
        self.outline.attack.clone()
    }

    /// Where it first has `end` or `each`, which do something only in a fight.
    pub(super) fn first_end_or_each(&self) -> Option<Range<usize>> {
        self.outline.end_or_each.clone()
    }

    /// Whether, as the script of `key`, it reads `word` and has no other meaning for it than a var.
    pub(super) fn may_read_var(&self, word: &str, key: Key) -> bool {
        if self.outline.let_names.contains(word) || (word == DEALT && key.follows_a_blow()) {
            return false;
        }
        let mut may_read = false;
        self.walk(&mut |statement| may_read |= statement.amounts().any(|part| part.amount.may_read_var(word)));
        may_read
    }
}

fn walk_block<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        statement.blocks().for_each(|block| walk_block(block, visit));
    }
}

impl Statement {
    /// The blocks that stand directly in it.
    pub fn blocks(&self) -> impl Iterator<Item = &[Self]> {
        let (arms, last) = match self {
            Self::If { arms, otherwise } => (&arms[..], Some(otherwise)),
            Self::Each(body) => (&[][..], Some(body)),
            Self::Attack | Self::Hit(_) | Self::Assign { .. } | Self::Let { .. } | Self::End => (&[][..], None),
        };
        arms.iter().map(|(_, block)| block).chain(last).map(Vec::as_slice)
    }

    /// Its own amounts, without those in its blocks.
    pub fn amounts(&self) -> impl Iterator<Item = &ScriptAmount> {
        let (only, arms) = match self {
            Self::Hit(amount) | Self::Assign { amount, .. } | Self::Let { amount, .. } => (Some(amount), &[][..]),
            Self::If { arms, .. } => (None, &arms[..]),
            Self::Attack | Self::Each(_) | Self::End => (None, &[][..]),
        };
        only.into_iter().chain(arms.iter().map(|(condition, _)| condition))
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}
