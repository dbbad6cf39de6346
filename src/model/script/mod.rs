//! Scripts: what a move, a trigger or a step's `do` does.
//!
//! Like an amount, a script is read twice. [`parse`] turns its text into statements as soon as it is read, with
//! [`hints`] for what is no statement. Once all that the scenario names is known, [`settle`] gives each name its
//! meaning and checks each amount, and [`outline`] notes what the checks of the scenario ask. [`named`] has `[scripts]`.
//!
//! # Adding a statement
//!
//! 1. Add a variant to `Statement`, and its word to `parse` and `hints`. If it sets a counter, strikes or needs a
//!    fight, have the parser note that in the `Outline`. The compiler then lists the other analyses that must know what
//!    it reads and changes. In `PartyRules`, setting `has_others` turns the shortcuts of `min` and `plan` off for it.
//! 2. Compile it to a new `Operation` in `rules/program/script.rs`.
//! 3. Play it in `run_instruction` of `rules/referee/scripts.rs`. Ask the driver for any roll or HP first, and change
//!    the game only after that, through such methods as `change_stock`, which also write the trace. Exact odds,
//!    sampling, `best` and `plan` then all have it.
//! 4. Teach `tests/oracle/scripted` to read, play and generate it (`script.rs`, `act.rs` and `make/scripts.rs`), and
//!    add a row to docs/scripts.md.

mod hints;
mod named;
mod outline;
mod parse;
mod settle;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use named::NamedScripts;
pub use outline::Outline;

use super::amount::{Amount, DEALT, LetNames, StateName};
use super::key::Key;
use crate::diagnostic::{Error, Result};
use crate::limits;

/// Statements, with the text that they were read from.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// As it was written. All spans count from its first character that is not white space.
    written: Arc<str>,
    statements: Vec<Statement>,
    /// Those of an entry of `[scripts]`. They are among the `let_names`.
    parameters: Arc<[Box<str>]>,
    let_names: Arc<LetNames>,
    /// `None` until it is settled.
    outline: Option<Outline>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The usual attack of whoever runs the script.
    Attack(Range<usize>),
    /// One blow of this damage.
    Hit(ScriptAmount),
    /// The target is a counter, HP, the shield or `next`.
    Assign {
        target: Spanned<StateName>,
        how: Assignment,
        amount: ScriptAmount,
        /// After which it is taken back.
        lasts: Option<(ScriptAmount, TimeUnit)>,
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
    /// Once for each member of the group.
    Each(ScriptAmount, Vec<Statement>),
    Repeat(ScriptAmount, Vec<Statement>),
    /// Runs an entry of `[scripts]`, which it points at once it is settled.
    Call {
        name: Spanned<Box<str>>,
        arguments: Vec<ScriptAmount>,
        script: Option<Arc<Script>>,
    },
    /// The target stands again, with this HP.
    Revive(ScriptAmount),
    /// One of `[monsters]` joins the fight.
    Summon(Spanned<Box<str>>),
    /// Breaks the fight off.
    End(Range<usize>),
}

/// `=`, `+=` or `-=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    Set,
    Add,
    Subtract,
}

/// What follows `for` is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeUnit {
    Seconds,
    Turns,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptAmount {
    pub amount: Amount,
    /// Its bytes in the script's text.
    pub span: Range<usize>,
}

/// A name, with its bytes in the script's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned<T> {
    pub name: T,
    pub span: Range<usize>,
}

impl Script {
    /// Reads a script whose scenario is not known yet.
    pub(super) fn parse(written: &str) -> Result<Self> {
        if written.len() > limits::TEXT_BYTES {
            return Err(Error::limit("this script is past the limit of 16 MB of text"));
        }
        let (statements, let_names) = parse::script(written.trim())?;
        Ok(Self {
            written: written.into(),
            statements,
            parameters: [].into(),
            let_names: let_names.into(),
            outline: None,
        })
    }

    pub fn statements(&self) -> &[Statement] {
        &self.statements
    }

    pub fn parameters(&self) -> &[Box<str>] {
        &self.parameters
    }

    /// The names that it gives with `let`, and its parameters; sorted.
    pub fn let_names(&self) -> impl Iterator<Item = &str> {
        self.let_names.iter().map(Box::as_ref)
    }

    /// The text that spans count in.
    pub fn text(&self) -> &str {
        self.written.trim()
    }

    /// Shows `visit` each statement, and after it those in its blocks. It does not go into the scripts that it calls.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        walk_block(&self.statements, visit);
    }

    pub(super) fn is_settled(&self) -> bool {
        self.outline.is_some()
    }

    /// It is empty until the script is settled.
    pub fn outline(&self) -> &Outline {
        self.outline.as_ref().unwrap_or(&outline::EMPTY)
    }

    /// Whether, as the script of `key`, it reads `word` and has no other meaning for it than a var.
    pub(super) fn may_read_var(&self, word: &str, key: Key) -> bool {
        if self.let_names.contains(word) || (word == DEALT && key.follows_a_blow()) {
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
            Self::Each(_, body) | Self::Repeat(_, body) => (&[][..], Some(body)),
            _ => (&[][..], None),
        };
        arms.iter().map(|(_, block)| block).chain(last).map(Vec::as_slice)
    }

    /// Its own amounts and groups, without those in its blocks.
    pub fn amounts(&self) -> impl Iterator<Item = &ScriptAmount> {
        let list = match self {
            Self::Hit(amount) | Self::Assign { amount, .. } | Self::Let { amount, .. } => std::slice::from_ref(amount),
            Self::Each(amount, _) | Self::Repeat(amount, _) | Self::Revive(amount) => std::slice::from_ref(amount),
            Self::Call { arguments, .. } => arguments,
            Self::If { .. } | Self::Attack(_) | Self::Summon(_) | Self::End(_) => &[],
        };
        let arms = if let Self::If { arms, .. } = self { &arms[..] } else { &[] };
        let duration = if let Self::Assign { lasts: Some((duration, _)), .. } = self { Some(duration) } else { None };
        list.iter().chain(arms.iter().map(|(condition, _)| condition)).chain(duration)
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}
