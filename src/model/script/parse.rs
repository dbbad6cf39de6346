//! The parser of scripts: recursive descent, in linear time.
//!
//! ```text
//! statements = [ statement ] { (";" | line end) [ statement ] }
//! statement  = "attack" | "end" | "hit" amount | "revive" amount | "let" name "=" amount
//!            | word "." name ("=" | "+=" | "-=") amount [ "for" amount [ "turns" ] ]
//!            | "if" amount block { "else" "if" amount block } [ "else" block ]
//!            | "each" [ group ] block | "repeat" amount block | "summon" (name | text in quotes)
//!            | name [ "(" amount { "," amount } ")" ]
//! block      = "{" statements "}"
//! ```
//!
//! An amount reaches to the next `;` or brace, or to a line end outside parentheses. It has a parser of its own.

use std::ops::Range;

use super::{Assignment, ScriptAmount, Spanned, Statement, TimeUnit, hints};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::amount::{
    Amount, DEALT, LetNames, Name, Property, StateName, Who, continues_name, first_token, has_a_meaning, is_keyword,
    is_name, starts_name,
};
use crate::text::quoted;

const LINE_ENDS: [char; 2] = ['\n', '\r'];
const QUOTES: [char; 2] = ['"', '\''];
const ASSIGNMENTS: [(&str, Assignment); 3] =
    [("+=", Assignment::Add), ("-=", Assignment::Subtract), ("=", Assignment::Set)];

pub fn script(text: &str) -> Result<(Vec<Statement>, LetNames)> {
    let text = without_comments(text);
    let mut parser = ScriptParser { text: &text, position: 0, depth: 0, let_names: LetNames::new() };
    let statements = parser.statements()?;
    if parser.rest().starts_with('}') {
        let error = Error::invalid("this `}` closes no block").with_help("remove it, or add the `{` that it closes");
        return Err(error.within(parser.next_token()));
    }
    Ok((statements, parser.let_names))
}

/// `text` with spaces for the bytes of each comment, so that all else stays where it is.
fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut in_comment = false;
    let mut open_quote = None;
    for character in text.chars() {
        in_comment = (character == '#' && open_quote.is_none()) || (in_comment && !LINE_ENDS.contains(&character));
        open_quote = match open_quote {
            None if !in_comment && QUOTES.contains(&character) => Some(character),
            _ => open_quote.filter(|&quote| quote != character && !LINE_ENDS.contains(&character)),
        };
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
    let_names: LetNames,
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
        let span = start..self.position;
        if is_name(word)
            && !hints::RESERVED_WORDS.contains(&word)
            && let Some(arguments) = self.arguments()?
        {
            return Ok(Statement::Call { name: Spanned { name: word.into(), span }, arguments, script: None });
        }
        Ok(match word {
            "attack" => Statement::Attack(span),
            "end" => Statement::End(span),
            "hit" => {
                Statement::Hit(self.amount("`hit` needs its damage, as in `hit 2d6`; `attack` is the usual attack")?)
            }
            "revive" => Statement::Revive(self.amount(hints::REVIVE)?),
            "summon" => Statement::Summon(self.name_of_monster()?),
            "let" => self.naming()?,
            "if" => self.choice()?,
            "each" => Statement::Each(self.group(span)?, self.block(hints::EACH)?),
            "repeat" => Statement::Repeat(self.amount(hints::REPEAT)?, self.block(hints::REPEAT)?),
            _ => {
                self.position = start;
                return Err(self.unexpected("a statement", &hints::for_unknown_statement(self.rest(), [])));
            }
        })
    }

    /// Reads the rest of the statement, if that is nothing or just a list in brackets.
    fn arguments(&mut self) -> Result<Option<Vec<ScriptAmount>>> {
        let start = self.position;
        self.skip_spaces();
        let mut spans = Vec::new();
        if self.eat("(") {
            while spans.is_empty() || self.eat(",") {
                self.skip(char::is_whitespace);
                let from = self.position;
                self.position += len_up_to(self.rest(), &[',', ')']);
                spans.push(from..self.position);
            }
            if !self.eat(")") {
                return Err(self.unexpected("`)`", "close each `(` with a `)`"));
            }
            self.skip_spaces();
        }
        if !self.is_at_end_of_statement() {
            self.position = start;
            return Ok(None);
        }
        if matches!(&spans[..], [only] if only.is_empty()) {
            spans.clear();
        }
        spans.into_iter().map(|span| self.part(span, Amount::parse)).collect::<Result<_>>().map(Some)
    }

    fn name_of_monster(&mut self) -> Result<Spanned<Box<str>>> {
        self.skip_spaces();
        let start = self.position;
        let name = match self.rest().chars().next().filter(|first| QUOTES.contains(first)) {
            Some(quote) => self.rest()[1..].split_once(quote).map(|(name, _)| {
                self.position += name.len() + 2;
                name.trim()
            }),
            None => Some(self.word()),
        };
        match name.filter(|name| !name.is_empty()) {
            Some(name) => Ok(Spanned { name: name.into(), span: start..self.position }),
            None => Err(self.unexpected("the name of a monster", hints::SUMMON)),
        }
    }

    /// Reads what follows the `each` at `keyword`. Without a group, it is for the monsters.
    fn group(&mut self, keyword: Range<usize>) -> Result<ScriptAmount> {
        let span = self.next_amount();
        if span.is_empty() {
            return Ok(ScriptAmount { amount: Amount::parse_group("monsters")?, span: keyword });
        }
        self.part(span, Amount::parse_group)
    }

    /// Reads an assignment from the dot after its `prefix` on.
    fn assignment(&mut self, prefix: &str) -> Result<Statement> {
        let start = self.position - prefix.len();
        self.eat(".");
        let property = self.word();
        let span = start..self.position;
        let at_target = |error: Error| error.within(span.clone());
        let target = StateName::parse(prefix, property, None).map_err(at_target)?;
        self.skip_spaces();
        let is_comparison = self.rest().starts_with("==");
        let Some((_, how)) = ASSIGNMENTS.into_iter().find(|(sign, _)| !is_comparison && self.eat(sign)) else {
            return Err(self.unexpected("`=`, `+=` or `-=`", &hints::after_target(&target, self.rest())));
        };
        check_target(&target).map_err(at_target)?;
        let mut amount = self.next_amount();
        let mut lasts = None;
        if let Some(word) = self.find_after_operand("for", amount.clone()) {
            check_may_last(&target, how).map_err(|error| error.within(word.clone()))?;
            lasts = Some(self.duration(word.end..amount.end)?);
            amount.end = word.start;
        }
        let amount = self.required(amount, "an amount follows on the same line, as in `hero.hp += 2d4`")?;
        Ok(Statement::Assign { target: Spanned { name: target, span }, how, amount, lasts })
    }

    /// Parses what follows `for`.
    fn duration(&self, mut span: Range<usize>) -> Result<(ScriptAmount, TimeUnit)> {
        let is_last = |word: &Range<usize>| word.end == span.end;
        let turns =
            ["turns", "turn"].into_iter().find_map(|word| self.find_after_operand(word, span.clone()).filter(is_last));
        span.end = turns.as_ref().map_or(span.end, |word| word.start);
        let duration = self.required(span, hints::DURATION).map_err(|error| error.with_help(hints::DURATION))?;
        Ok((duration, if turns.is_some() { TimeUnit::Turns } else { TimeUnit::Seconds }))
    }

    /// Where `word` first follows a whole operand in `span`. Elsewhere it may be the name of a var.
    fn find_after_operand(&self, word: &str, span: Range<usize>) -> Option<Range<usize>> {
        let text = &self.text[span.clone()];
        let (start, _) = text.match_indices(word).find(|&(start, _)| {
            let before = text[..start].trim_end();
            let last_word = before.rsplit(|character| !continues_name(character)).next().unwrap_or_default();
            let ends_operand = before.ends_with([')', '%', '!']) || !(last_word.is_empty() || is_keyword(last_word));
            ends_operand && before.len() < start && first_token(&text[start..]) == word
        })?;
        Some(span.start + start..span.start + start + word.len())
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
        check_local_name(name).map_err(|error| error.within(span.clone()))?;
        self.position = span.end;
        self.skip_spaces();
        if !self.eat("=") {
            return Err(self.unexpected("`=`", EXAMPLE));
        }
        self.let_names.insert(name.into());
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
        let span = self.next_amount();
        self.required(span, help)
    }

    /// Passes over the amount that comes next, and gives its bytes.
    fn next_amount(&mut self) -> Range<usize> {
        self.skip_spaces();
        let start = self.position;
        self.position += self.rest()[..len_up_to(self.rest(), &LINE_ENDS)].trim_end().len();
        start..self.position
    }

    /// The amount at `span`. `help` is for when there is none.
    fn required(&self, span: Range<usize>, help: &str) -> Result<ScriptAmount> {
        if span.is_empty() { Err(self.unexpected("an amount", help)) } else { self.part(span, Amount::parse) }
    }

    fn part(&self, span: Range<usize>, parse: fn(&str) -> Result<Amount>) -> Result<ScriptAmount> {
        let text = self.text[span.clone()].trim_start();
        let start = span.end - text.len();
        let text = text.trim_end();
        let span = start..start + text.len();
        let amount = parse(text).map_err(|error| hints::in_amount(error, text).in_part(span.clone()))?;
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

/// The bytes of `text` before a `;` or a brace, or before one of `ends` outside parentheses.
fn len_up_to(text: &str, ends: &[char]) -> usize {
    let mut open_parentheses = 0_usize;
    let is_the_end = |character| {
        let is_outside = open_parentheses == 0;
        match character {
            '(' => open_parentheses += 1,
            ')' => open_parentheses = open_parentheses.saturating_sub(1),
            _ => {}
        }
        matches!(character, ';' | '{' | '}') || (is_outside && ends.contains(&character))
    };
    text.find(is_the_end).unwrap_or(text.len())
}

/// Refuses a name for a `let` or a parameter that the language has for itself.
pub fn check_local_name(name: &str) -> Result<()> {
    if is_keyword(name) || name == DEALT || Name::of(name) == Name::MaxHp { Err(has_a_meaning(name)) } else { Ok(()) }
}

/// Refuses what a script cannot change.
fn check_target(target: &StateName) -> Result<()> {
    let help = match target.property {
        _ if target.who == Who::It => "`it` is only whom a group tests; in the block of `each`, write `target`".into(),
        Property::Hp | Property::Shield | Property::Counter(_) | Property::Next => return Ok(()),
        _ => hints::for_fixed_target(target),
    };
    Err(Error::invalid(format!("a script cannot change `{target}`")).with_help(help))
}

/// Refuses a `for` after what cannot be taken back.
fn check_may_last(target: &StateName, how: Assignment) -> Result<()> {
    if matches!(target.property, Property::Counter(_) | Property::Shield) && how != Assignment::Subtract {
        return Ok(());
    }
    Err(Error::invalid("`for` goes only with `+=` or `=` of a counter or the shield")
        .with_help("add to a counter, as in `target.weak += 1 for 2 turns`, and let a key or a trigger read that"))
}
