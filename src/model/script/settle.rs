//! Settling a script: giving each name its meaning, and checking each amount.

use std::sync::Arc;

use super::{NamedScripts, Outline, Script, ScriptAmount, Spanned, Statement, hints};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::amount::{
    Amount, AmountForm, Expr, LetNames, Locals, Name, Property, StateName, Vocabulary, wrong_count,
};
use crate::model::key::Key;
use crate::text::{brief, quoted};

const HOW_TO_ROLL_A_CHANCE: &str =
    "for a chance, compare a roll: `d3 == 1` holds one time in three, and `d100 <= 30` 30% of the time";

impl Script {
    /// The same script as the value of `key`, read with all that the scenario names. Those that it runs must be settled.
    pub(in crate::model) fn settled(&self, key: Key, vocabulary: Vocabulary, scripts: &NamedScripts) -> Result<Self> {
        let surely_set = self.parameters.iter().cloned().collect();
        let mut settler =
            ScriptSettler { text: self.text(), key, vocabulary, scripts, let_names: &self.let_names, surely_set };
        let mut settled = self.clone();
        settler.block(&mut settled.statements)?;
        settled.outline = Some(Outline::of(&settled.statements));
        Ok(settled)
    }
}

struct ScriptSettler<'a> {
    text: &'a str,
    key: Key,
    vocabulary: Vocabulary<'a>,
    scripts: &'a NamedScripts,
    let_names: &'a LetNames,
    /// Those that have a value here, whichever way the script has gone.
    surely_set: LetNames,
}

impl ScriptSettler<'_> {
    /// Settles statements that may not run. Gives the names that they are the first to set.
    fn block(&mut self, statements: &mut [Statement]) -> Result<LetNames> {
        let mut set_here = LetNames::new();
        for statement in statements {
            for name in self.statement(statement)? {
                if self.surely_set.insert(name.clone()) {
                    set_here.insert(name);
                }
            }
        }
        for name in &set_here {
            self.surely_set.remove(name);
        }
        Ok(set_here)
    }

    /// Gives the names that `statement` surely sets.
    fn statement(&mut self, statement: &mut Statement) -> Result<LetNames> {
        match statement {
            Statement::Attack(_) | Statement::Summon(_) | Statement::End(_) => {}
            Statement::Hit(amount) | Statement::Revive(amount) => self.amount(amount)?,
            Statement::Assign { target, amount, lasts, .. } => {
                self.assignment(target, amount)?;
                lasts.iter_mut().try_for_each(|(duration, _)| self.time(duration))?;
            }
            Statement::Call { name, arguments, script } => {
                arguments.iter_mut().try_for_each(|argument| self.amount(argument))?;
                match (&*name.name, &arguments[..], self.scripts.get(&name.name)) {
                    ("revive", [hp], None) => *statement = Statement::Revive(hp.clone()),
                    _ => {
                        *script = Some(
                            self.called(&name.name, arguments.len())
                                .map_err(|error| error.within(name.span.clone()))?,
                        )
                    }
                }
            }
            Statement::Let { name, amount } => {
                self.check_is_free(name).map_err(|error| {
                    let start = self.text[..amount.span.start].rfind(&**name).unwrap_or_default();
                    error.within(start..start + name.len())
                })?;
                self.amount(amount)?;
                return Ok([name.clone()].into());
            }
            Statement::If { arms, otherwise } => return self.choice(arms, otherwise),
            // They may run zero times, so they surely set nothing.
            Statement::Each(amount, block) | Statement::Repeat(amount, block) => {
                self.amount(amount)?;
                self.block(block)?;
            }
        }
        Ok(LetNames::new())
    }

    fn assignment(&mut self, target: &mut Spanned<StateName>, amount: &mut ScriptAmount) -> Result<()> {
        let StateName { who, property, .. } = &target.name;
        let named = StateName::parse(who.word(), property.name(), Some(self.vocabulary.heroes));
        target.name = named.map_err(|error| error.within(target.span.clone()))?;
        if target.name.property == Property::Next { self.time(amount) } else { self.amount(amount) }
    }

    fn time(&mut self, time: &mut ScriptAmount) -> Result<()> {
        self.amount(time)?;
        if plain_number(&time.amount).is_some_and(|time| time < Rational::ZERO) {
            let error = Error::invalid(format!("{} is negative", quoted(&time.amount.to_string())));
            return Err(error.with_help("a time is 0 or more; `-=` brings a turn sooner").within(time.span.clone()));
        }
        Ok(())
    }

    /// The entry of `[scripts]` that is called `name`, and given so many `arguments`.
    fn called(&self, name: &str, arguments: usize) -> Result<Arc<Script>> {
        let Some(script) = self.scripts.get(name) else {
            let help = hints::for_unknown_statement(name, self.scripts.iter().map(|(name, _)| name));
            return Err(Error::invalid(format!("expected a statement, found {}", quoted(name))).with_help(help));
        };
        if arguments != script.parameters.len() {
            return Err(wrong_count(name, &script.parameters, arguments));
        }
        if script.outline().dealt.is_some() && !self.key.follows_a_blow() {
            let error =
                Error::invalid(format!("{} reads `dealt`, which only `on_hurt` and `on_hit` have", quoted(name)));
            return Err(error.with_help("give that script a parameter in its place"));
        }
        Ok(script.clone())
    }

    /// Gives the names that every block sets.
    fn choice(&mut self, arms: &mut [(ScriptAmount, Vec<Statement>)], otherwise: &mut [Statement]) -> Result<LetNames> {
        let mut set_by_arms = Vec::new();
        for (condition, block) in arms {
            if plain_number(&condition.amount).is_some_and(|number| !number.is_whole()) {
                let error = Error::invalid(format!(
                    "{} is a fraction, and no condition",
                    quoted(&condition.amount.to_string())
                ));
                return Err(error.with_help(HOW_TO_ROLL_A_CHANCE).within(condition.span.clone()));
            }
            self.amount(condition)?;
            set_by_arms.push(self.block(block)?);
        }
        let mut set_by_all = self.block(otherwise)?;
        set_by_all.retain(|name| set_by_arms.iter().all(|names| names.contains(name)));
        Ok(set_by_all)
    }

    /// Refuses a name for `let` that means something else already.
    fn check_is_free(&self, name: &str) -> Result<()> {
        let what = match self.vocabulary {
            Vocabulary { vars, .. } if vars.contains_key(name) => "var",
            Vocabulary { defines, .. } if defines.contains_key(name) => "define",
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("`let` cannot name this {}, which is a {what}", quoted(name)))
            .with_help("choose another name"))
    }

    fn amount(&mut self, part: &mut ScriptAmount) -> Result<()> {
        self.settle_and_check(part).map_err(|error| error.in_part(part.span.clone()))
    }

    fn settle_and_check(&mut self, part: &mut ScriptAmount) -> Result<()> {
        part.amount = part.amount.settled_among(self.vocabulary, Locals::Lets(self.let_names))?;
        if plain_number(&part.amount).is_some_and(|number| number.abs() > Rational::int(limits::AMOUNT)) {
            return Err(Error::overflow("this number"));
        }
        part.amount.fit_script(self.key)?;
        for name in part.amount.names() {
            if matches!(name, Name::Let(word) if !self.surely_set.contains(word)) {
                let word = brief(name.as_str());
                let help = format!("give it a value before any `if` or `each` that sets it, as in `let {word} = 0`");
                let error = Error::invalid(format!("`{word}` may have no value here")).with_help(help);
                return Err(error.within(part.amount.span_of(name)));
            }
        }
        Ok(())
    }
}

/// The value of an amount that is just a number, a percentage, or a quotient of two numbers.
fn plain_number(amount: &Amount) -> Option<Rational> {
    match amount.form() {
        AmountForm::Whole(number) => Some(Rational::int(number)),
        AmountForm::Expr(Expr::Number(number) | Expr::Percent(number)) => Some(number.clone()),
        AmountForm::Expr(Expr::Product(factors))
            if factors.len() == 2 && factors.iter().all(|factor| matches!(factor.expr, Expr::Number(_))) =>
        {
            amount.constant()
        }
        AmountForm::Expr(_) => None,
    }
}
