//! The parser of scripts: recursive descent, in linear time.
//!
//! ```text
//! statements = [ statement ] { (";" | line end) [ statement ] }
//! statement  = "attack" | "end" | "hit" amount | "let" name "=" amount | "each" block
//!            | ("hero" | "monster") "." name ("=" | "+=" | "-=") amount
//!            | "if" amount block { "else" "if" amount block } [ "else" block ]
//! block      = "{" statements "}"
//! ```
//!
//! An amount reaches to the next `;` or brace, or to a line end outside parentheses. It has a parser of its own.

use std::ops::Range;

use super::{Assignment, Outline, ScriptAmount, Statement, hints};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::amount::{
    Amount, DEALT, Name, Property, StateName, continues_name, first_token, has_a_meaning, is_keyword, is_name,
    starts_name,
};
use crate::text::quoted;

const LINE_ENDS: [char; 2] = ['\n', '\r'];
const ASSIGNMENTS: [(&str, Assignment); 3] =
    [("+=", Assignment::Add), ("-=", Assignment::Subtract), ("=", Assignment::Set)];

pub fn script(text: &str) -> Result<(Vec<Statement>, Outline)> {
    let text = without_comments(text);
    let mut parser = ScriptParser { text: &text, position: 0, depth: 0, outline: Outline::default() };
    let statements = parser.statements()?;
    if parser.rest().starts_with('}') {
        let error = Error::invalid("this `}` closes no block").with_help("remove it, or add the `{` that it closes");
        return Err(error.within(parser.next_token()));
    }
    Ok((statements, parser.outline))
}

/// `text` with spaces for the bytes of each comment, so that all else stays where it is.
fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut in_comment = false;
    for character in text.chars() {
        in_comment = character == '#' || (in_comment && !LINE_ENDS.contains(&character));
        if in_comment {
            code.extend(std::iter::repeat_n(' ', character.len_utf8()));
        } else {
            code.push(character);
        }
    }
    code
}

struct ScriptParser<'a> {
    text: &'a str,
    /// The first byte that has not been read.
    position: usize,
    /// How many blocks are open. Its limit bounds the recursion, here and in all that walks the statements.
    depth: usize,
    outline: Outline,
}

impl<'a> ScriptParser<'a> {
    /// Reads up to a `}` or the end.
    fn statements(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            self.skip(|character| character.is_whitespace() || character == ';');
            if self.rest().is_empty() || self.rest().starts_with('}') {
                return Ok(statements);
            }
            let statement = self.statement()?;
            self.skip_spaces();
            if !self.is_at_end_of_statement() {
                return Err(self.unexpected("`;` or a line end", hints::after_statement(&statement, self.rest())));
            }
            statements.push(statement);
        }
    }

    fn is_at_end_of_statement(&self) -> bool {
        self.rest().chars().next().is_none_or(|next| next == ';' || next == '}' || LINE_ENDS.contains(&next))
    }

    fn statement(&mut self) -> Result<Statement> {
        let start = self.position;
        let word = self.word();
        if !word.is_empty() && self.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(starts_name)) {
            return self.assignment(word);
        }
        if matches!(word, "end" | "each") {
            self.outline.end_or_each.get_or_insert(start..self.position);
        }
        Ok(match word {
            "attack" => {
                self.outline.attack.get_or_insert(start..self.position);
                Statement::Attack
            }
            "end" => Statement::End,
            "hit" => {
                Statement::Hit(self.amount("`hit` needs its damage, as in `hit 2d6`; `attack` is the usual attack")?)
            }
            "let" => self.naming()?,
            "if" => self.choice()?,
            "each" => Statement::Each(self.block("write `each { … }`; inside it, `monster` is each one in turn")?),
            _ => {
                self.position = start;
                return Err(self.unexpected("a statement", &hints::for_unknown_statement(self.rest())));
            }
        })
    }

    /// Reads an assignment from the dot after its `side` on.
    fn assignment(&mut self, side: &str) -> Result<Statement> {
        let start = self.position - side.len();
        self.eat(".");
        let property = self.word();
        let span = start..self.position;
        let target = StateName::parse(side, property).map_err(|error| error.within(span.clone()))?;
        self.skip_spaces();
        let is_comparison = self.rest().starts_with("==");
        let Some((_, how)) = ASSIGNMENTS.into_iter().find(|(sign, _)| !is_comparison && self.eat(sign)) else {
            return Err(self.unexpected("`=`, `+=` or `-=`", &hints::after_target(&target, self.rest())));
        };
        check_target(&target, how).map_err(|error| error.within(span.clone()))?;
        let amount = self.amount("an amount follows on the same line, as in `hero.hp += 2d4`")?;
        self.outline.targets.entry(target.clone()).or_insert(span);
        Ok(Statement::Assign { target, how, amount })
    }

    /// Reads what follows `let`.
    fn naming(&mut self) -> Result<Statement> {
        const EXAMPLE: &str = "write `let blast = 8d6`; a counter, such as `hero.rage`, is set without `let`";
        self.skip_spaces();
        let span = self.next_token();
        let name = &self.text[span.clone()];
        if !is_name(name) {
            return Err(self.unexpected("a name", EXAMPLE));
        }
        if is_keyword(name) || name == DEALT || Name::of(name) == Name::MaxHp {
            return Err(has_a_meaning(name).within(span));
        }
        self.position = span.end;
        self.skip_spaces();
        if !self.eat("=") {
            return Err(self.unexpected("`=`", EXAMPLE));
        }
        self.outline.let_names.insert(name.into());
        Ok(Statement::Let { name: name.into(), amount: self.amount(EXAMPLE)? })
    }

    /// Reads what follows `if`.
    fn choice(&mut self) -> Result<Statement> {
        let mut arms = Vec::new();
        loop {
            let condition = self.amount(hints::IF_NEEDS_BRACES)?;
            arms.push((condition, self.block(hints::IF_NEEDS_BRACES)?));
            let after_block = self.position;
            self.skip(char::is_whitespace);
            if !self.eat_word("else") {
                self.position = after_block;
                return Ok(Statement::If { arms, otherwise: Vec::new() });
            }
            self.skip_spaces();
            if !self.eat_word("if") {
                let otherwise = self.block("write `else { … }` or `else if x { … }`, with the `{` on the same line")?;
                return Ok(Statement::If { arms, otherwise });
            }
        }
    }

    /// Reads statements in braces. `help` is for when no brace comes next.
    fn block(&mut self, help: &str) -> Result<Vec<Statement>> {
        self.skip_spaces();
        let opening = self.next_token();
        if !self.eat("{") {
            return Err(self.unexpected("`{`", help));
        }
        if self.depth == limits::NESTING {
            return Err(Error::limit("this script is past the nesting limit of 64 blocks").within(opening));
        }
        self.depth += 1;
        let statements = self.statements()?;
        self.depth -= 1;
        if !self.eat("}") {
            return Err(Error::invalid("this `{` is never closed").with_help("end its block with `}`").within(opening));
        }
        Ok(statements)
    }

    /// `help` is for when there is no amount at all.
    fn amount(&mut self, help: &str) -> Result<ScriptAmount> {
        self.skip_spaces();
        let text = self.rest()[..amount_len(self.rest())].trim_end();
        if text.is_empty() {
            return Err(self.unexpected("an amount", help));
        }
        let span = self.position..self.position + text.len();
        self.position = span.end;
        let amount = Amount::parse(text).map_err(|error| hints::in_amount(error, text).in_part(span.clone()))?;
        Ok(ScriptAmount { amount, span })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.position = self.text.len() - self.rest().trim_start_matches(is_skipped).len();
    }

    /// Skips white space, but no line end.
    fn skip_spaces(&mut self) {
        self.skip(|character| character.is_whitespace() && !LINE_ENDS.contains(&character));
    }

    /// Reads letters, digits and `_`.
    fn word(&mut self) -> &'a str {
        let start = self.position;
        self.skip(continues_name);
        &self.text[start..self.position]
    }

    /// Reads `token` if it comes next. Says whether it did.
    fn eat(&mut self, token: &str) -> bool {
        let comes_next = self.rest().starts_with(token);
        if comes_next {
            self.position += token.len();
        }
        comes_next
    }

    fn eat_word(&mut self, word: &str) -> bool {
        first_token(self.rest()) == word && self.eat(word)
    }

    fn next_token(&self) -> Range<usize> {
        self.position..self.position + first_token(self.rest()).len()
    }

    /// The error for what comes next.
    fn unexpected(&self, expected: &str, help: &str) -> Error {
        let found = match first_token(self.rest()) {
            "" => "the end of the script".to_owned(),
            token if token.starts_with(LINE_ENDS) => "the end of the line".to_owned(),
            token => quoted(token),
        };
        Error::invalid(format!("expected {expected}, found {found}")).with_help(help).within(self.next_token())
    }
}

/// The bytes of the amount that `text` starts with.
fn amount_len(text: &str) -> usize {
    let mut open_parentheses = 0_usize;
    let ends_amount = |character| {
        match character {
            '(' => open_parentheses += 1,
            ')' => open_parentheses = open_parentheses.saturating_sub(1),
            _ => {}
        }
        matches!(character, ';' | '{' | '}') || (open_parentheses == 0 && LINE_ENDS.contains(&character))
    };
    text.find(ends_amount).unwrap_or(text.len())
}

/// Refuses what a script cannot change.
fn check_target(target: &StateName, how: Assignment) -> Result<()> {
    match target.property {
        Property::Hp | Property::Shield | Property::Counter(_) => Ok(()),
        Property::Next if how == Assignment::Add => Ok(()),
        Property::Next => Err(hints::next_is_only_raised(target)),
        _ => {
            Err(Error::invalid(format!("a script cannot change `{target}`")).with_help(hints::for_fixed_target(target)))
        }
    }
}
