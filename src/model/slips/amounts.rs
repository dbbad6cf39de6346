//! Amounts that are valid arithmetic, but were hardly meant as such: `1d4/1d4/1d8`, `1/16`, `5d6>=5`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::forms::{has_zero, is_plain_sum, respelled_comparison, slash_list};
use super::{MAX_REMARKS, SlipFinder, SlipFindings};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error, ErrorKind, Result, Section};
use crate::math::{DiceCache, Rational, Workspace};
use crate::model::amount::{
    Amount, AmountForm, DEALT, Evaluation, Expr, FormulaStats, Name, Outcomes, RolledDice, Stat, State, Vars,
};
use crate::model::fields::Fields;
use crate::model::key::{Key, Kind};
use crate::model::parameter::Parameter;
use crate::model::script::{Statement, TimeUnit};
use crate::model::{Property, Value};
use crate::text::quoted;

/// After this many amounts that were too costly to work out just to look for a slip, no more are tried.
const MAX_COSTLY_AMOUNTS: usize = 20;
/// A formula may well overshoot 100% a little. From here on, it more likely counts in percent.
const LEAST_SUSPECT_CHANCE: Rational = Rational::int(2);
/// What stands in for the stats of a blow, as attack and accuracy and then as defense and evasion: each side the
/// stronger in turn.
const TRIAL_STATS: [[i64; 2]; 2] = [[TRIAL_RATING, 1], [1, TRIAL_RATING]];
/// A modest level or stat, at which a sound chance is not yet far past 100%.
const TRIAL_RATING: i64 = 10;

/// What becomes of an amount's value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    /// It is the value of this key.
    Key(Key),
    /// It is the count of an item.
    Items,
    /// A script deals it, or changes HP or a counter by it.
    Change,
    Condition,
    /// A script keeps it as it is.
    Exact,
}

impl Purpose {
    /// That of the amount with this `index` among those of `statement`.
    fn in_statement(statement: &Statement, index: usize) -> Self {
        match statement {
            Statement::If { .. } => Self::Condition,
            Statement::Let { .. } | Statement::Call { .. } | Statement::Each(..) => Self::Exact,
            Statement::Assign { lasts: Some((_, TimeUnit::Seconds)), .. } if index == 1 => Self::Exact,
            Statement::Assign { target, .. } if target.name.property == Property::Next => Self::Exact,
            Statement::Assign { target, .. } if target.name.counter() == Some(Key::Initiative.name()) => Self::Exact,
            _ => Self::Change,
        }
    }
}

pub fn findings(scenario: &SlipFinder) -> SlipFindings {
    let mut checker =
        Checker { scenario, checked: FxHashSet::default(), costly_amounts: 0, found: SlipFindings::default() };
    for definition in scenario.draft.definitions.iter() {
        let place = definition.header.place();
        checker
            .found
            .notices
            .extend(definition.body.notice(false).map(|notice| Diagnostic::about(place.clone(), notice)));
        checker.found.slips.extend(check_text(&definition.body).err().map(|slip| slip.at(place)));
    }
    for (section, fields) in scenario.sections().with_moves() {
        checker.check_fields(fields, &section);
    }
    checker.found
}

/// Checks what the text of `amount` shows by itself.
fn check_text(amount: &Amount) -> Result<()> {
    if let Some(slip) = amount.slip() {
        return Err(slip.clone().into_error());
    }
    let Some(entries) = amount.text().and_then(slash_list) else { return Ok(()) };
    let fix = if amount.rolls() {
        format!("for all of them together write {}", quoted(&entries.join(" + ")))
    } else {
        format!("write the one that counts, such as {}", entries[0])
    };
    let error = Error::invalid(format!("{} looks like a list, and is a division", quoted(&amount.to_string())));
    Err(error.with_help(format!("{fix}; a division that is meant goes in brackets")))
}

struct Checker<'a> {
    scenario: &'a SlipFinder<'a>,
    /// Long scenarios repeat a few texts many times.
    checked: FxHashSet<(&'a str, Purpose)>,
    costly_amounts: usize,
    found: SlipFindings,
}

impl<'a> Checker<'a> {
    fn check_fields(&mut self, fields: &'a Fields, section: &Section) {
        for (key, value) in fields.iter() {
            // A template's numbers are cells, which are values as those of vars are.
            let is_filled_in =
                section.step().is_some() && self.scenario.draft.column_of(key).is_some_and(|column| column.is_template);
            let mut check = |amount: &'a Amount, purpose, span: Option<&Range<usize>>| {
                if self.found.notices.len() <= MAX_REMARKS
                    && let Some(notice) = amount.notice(key.kind().is_rounded())
                {
                    self.found.notices.push(Diagnostic::about(key.of(section), notice).within(span.cloned()));
                }
                if self.found.slips.len() < MAX_REMARKS
                    && let Err(slip) = self.check(amount, purpose, key, is_filled_in)
                {
                    self.found.slips.push(span.into_iter().cloned().fold(slip.at(key.of(section)), Error::within));
                }
            };
            match value {
                Value::Items(items) => items.iter().for_each(|item| check(&item.count, Purpose::Items, None)),
                Value::Script(script) => script.walk(&mut |statement| {
                    for (index, part) in statement.amounts().enumerate() {
                        check(&part.amount, Purpose::in_statement(statement, index), Some(&part.span));
                    }
                }),
                _ => value.as_written().into_iter().for_each(|amount| check(amount, Purpose::Key(key), None)),
            }
        }
    }

    /// `amount` stands in the value of `key`.
    fn check(&mut self, amount: &'a Amount, purpose: Purpose, key: Key, is_filled_in: bool) -> Result<()> {
        let is_chance = matches!(purpose, Purpose::Key(key) if key.kind().is_share() && key.kind().may_roll());
        let (AmountForm::Expr(expr), Some(text)) = (amount.form(), amount.text()) else {
            return match amount.as_whole() {
                Some(..0) if purpose == Purpose::Change && !is_filled_in => Err(negative(amount, purpose)),
                Some(2..) if is_chance => Err(chance_in_points(amount)),
                _ => Ok(()),
            };
        };
        if key.follows_a_blow() && amount.reads(&Name::Var(DEALT.into())) {
            return Err(Error::invalid("`dealt` is a var here, and hides the HP that the blow took")
                .with_help("rename the var; `dealt` is then that HP"));
        }
        if (is_plain_sum(text) && !is_chance) || !self.checked.insert((text, purpose)) {
            return Ok(());
        }

        check_text(amount)?;
        self.check_dice_comparisons(amount, expr, is_chance || purpose == Purpose::Condition)?;
        match purpose {
            _ if is_chance => self.check_chance(amount, expr, is_filled_in),
            Purpose::Key(key) if !key.kind().is_rounded() => Ok(()),
            Purpose::Condition | Purpose::Exact => Ok(()),
            _ if is_filled_in => Ok(()),
            _ => self.check_rounding(amount, expr, purpose),
        }
    }

    fn check_dice_comparisons(&mut self, amount: &Amount, expr: &Expr, is_condition: bool) -> Result<()> {
        let mut is_sound = true;
        expr.visit_dice_comparisons(is_condition, &mut |comparison, is_condition| {
            // What the dice are compared with may be a var that happens to be out of their reach.
            let mut is_known = !matches!(comparison, Expr::Compare { right, .. } if !right.contents().names.is_empty());
            comparison.walk(&mut |part| is_known &= !matches!(part, Expr::Parameter(_)));
            let holds = if is_known {
                self.attempt(amount, &self.scenario.draft.vars, &State::default(), |part| part.truth_of(comparison))
            } else {
                None
            };
            is_sound &= is_condition && holds.is_none_or(|holds| holds.possible() && !holds.certain());
        });
        if is_sound {
            return Ok(());
        }
        let problem = "compares the total of several dice, where other rollers count successes";
        let text = amount.to_string();
        let [counted, totalled] = respelled_comparison(&text).unwrap_or(["5d6cs>=5".into(), "5d6 >= 5".into()]);
        Err(Error::invalid(format!("{} {problem}", quoted(&text))).with_help(format!(
            "to count the dice write {}, and to compare their total {}, with spaces",
            quoted(&counted),
            quoted(&totalled)
        )))
    }

    /// A chance is clamped, so `1d6 - 7` never holds and `50 + level` always does.
    fn check_chance(&mut self, amount: &Amount, expr: &Expr, is_filled_in: bool) -> Result<()> {
        let vars = &self.scenario.draft.vars;
        let highest = TRIAL_STATS.map(|stats| self.highest_at(amount, vars, stats));
        let is_suspect =
            |highest: &Option<Rational>| highest.as_ref().is_some_and(|most| *most >= LEAST_SUSPECT_CHANCE);
        let mut is_suspect_with_all_at = |trial: i64| {
            let vars = amount.names().iter().map(|name| (name.as_str().into(), trial)).collect();
            highest.iter().all(is_suspect) && is_suspect(&self.highest_at(amount, &vars, TRIAL_STATS[0]))
        };
        let text = amount.to_string();
        let has_percent = text.contains('%');
        let is_in_points = match expr {
            Expr::Number(number) => *number > Rational::ONE,
            _ if expr.is_always_whole() => highest.iter().any(is_suspect),
            // With a fraction in it, it must be as high at a small value of each var too, so that no value is the cause.
            _ if amount.names().iter().all(|name| matches!(name, Name::Var(_))) => {
                is_suspect_with_all_at(if has_percent { 1 } else { TRIAL_RATING })
            }
            // `eva / 2` is a rating, whereas `acc / eva` and `(2 + acc - eva) / 4` weigh one stat against another.
            _ if matches!(amount.names(), [Name::Stat(_)]) && !has_percent => {
                highest.iter().flatten().any(|most| *most >= Rational::int(TRIAL_RATING / 2))
            }
            _ => is_suspect_with_all_at(1),
        };
        if expr.adds_points_to_a_percentage() {
            let problem = format!("{} adds points to a percentage, and as a chance each is 100%", quoted(&text));
            return Err(Error::invalid(problem).with_help("say what a point is worth, as in `75% + (acc - eva) * 1%`"));
        }
        if is_in_points {
            return Err(chance_in_points(amount));
        }
        let is_never = highest[0].as_ref().is_some_and(|most| *most <= Rational::ZERO);
        if is_never && amount.names().is_empty() && !has_zero(&text) && !is_filled_in {
            return Err(
                Error::invalid(format!("{} is a chance of 0", quoted(&text))).with_help("write 0 if that is meant")
            );
        }
        Ok(())
    }

    /// Checks an amount that is rounded down.
    fn check_rounding(&mut self, amount: &Amount, expr: &Expr, purpose: Purpose) -> Result<()> {
        let may_be_negative = matches!(purpose, Purpose::Key(key) if key.may_be_negative());
        let measures_hp = matches!(purpose, Purpose::Key(key) if matches!(key.kind(), Kind::Hp { .. }));
        let text = amount.to_string();
        let is_set_by_caller = |name: &Name| self.scenario.draft.varied.contains(&Parameter::Var(name.as_str().into()));
        let reads_only_vars = amount.names().iter().all(|name| matches!(name, Name::Var(_)) && !is_set_by_caller(name));
        // `level * 5%` is a share of nothing, as `1/16` is.
        let may_lack_its_whole = measures_hp && text.contains('%') && reads_only_vars;
        let is_negated = expr.is_negated() && !may_be_negative;
        if !(amount.names().is_empty() || may_lack_its_whole || is_negated) {
            return Ok(());
        }

        let highest = self.highest_at(amount, &self.scenario.draft.vars, TRIAL_STATS[0]);
        if is_negated && highest.as_ref().is_none_or(|highest| *highest <= Rational::ZERO) {
            return Err(negative(amount, purpose));
        }
        let Some(highest) = highest else { return Ok(()) };
        let result = if amount.rolls() { format!("comes to at most {highest}") } else { format!("comes to {highest}") };
        let is_plain_number = matches!(expr, Expr::Number(_)) && !matches!(purpose, Purpose::Key(_));
        let (fate, fix) = if highest > Rational::ZERO && highest < Rational::ONE && measures_hp {
            ("is rounded down to 0", format!("for a share of max HP write {}", quoted(&format!("max_hp * ({text})"))))
        } else if (highest > Rational::ZERO && highest < Rational::ONE) || is_plain_number {
            ("is rounded down", "amounts are whole numbers; write one, or count in a smaller unit".to_owned())
        } else if highest <= Rational::ZERO && amount.names().is_empty() && !has_zero(&text) && !may_be_negative {
            ("is always 0", "write 0 if that is meant; a range is written `10..14`".to_owned())
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("{} {result}, and so {fate}", quoted(&text))).with_help(fix))
    }

    /// The most that `amount` can come to before rounding, with these `vars`, and with stand-ins for the rest.
    fn highest_at(&mut self, amount: &Amount, vars: &Vars, [attacker, defender]: [i64; 2]) -> Option<Rational> {
        let fixed = |value| Outcomes::Fixed(Rational::int(value));
        let mut stats = FormulaStats::default();
        for (stat, value) in
            [(Stat::Atk, attacker), (Stat::Acc, attacker), (Stat::Def, defender), (Stat::Eva, defender)]
        {
            stats.set(stat, fixed(value));
        }
        let stand_in = |name: &Name| match name {
            Name::State(state) if state.property.stat_key().is_some() => attacker,
            _ => 1,
        };
        let state = amount.names().iter().filter(|name| name.is_state());
        let values = state.map(|name| (name.clone(), Ok(fixed(stand_in(name))))).collect();
        let state = State { values, totals: Some(Box::new(|_, _, _| Ok(Rational::ONE))) };
        self.attempt(amount, vars, &state, |evaluation| evaluation.outcomes(&stats))?.highest()
    }

    /// What `evaluate` gives, if it takes only a moment. A fault is left for a run that gets as far.
    fn attempt<T>(
        &mut self,
        amount: &Amount,
        vars: &Vars,
        state: &State,
        evaluate: impl FnOnce(&mut Evaluation) -> Result<T>,
    ) -> Option<T> {
        if self.costly_amounts >= MAX_COSTLY_AMOUNTS {
            return None;
        }
        // A control is first asked after about half a millisecond of work, which is all that this may take.
        let workspace = &mut Workspace::new(&Control::new().stop_when(|| true));
        let dice_cache = DiceCache::default();
        let dice = &mut RolledDice::new(&dice_cache);
        let result = evaluate(&mut Evaluation { amount, max_hp: 1, vars, state, dice, workspace });
        self.costly_amounts += usize::from(result.as_ref().is_err_and(|error| error.kind() != ErrorKind::Invalid));
        result.ok()
    }
}

fn negative(amount: &Amount, purpose: Purpose) -> Error {
    let fix = match purpose {
        Purpose::Key(Key::Heal) => "a `heal` cannot hurt; write the amount without its minus as `damage`",
        Purpose::Key(Key::GainShield) => "to take from the shield, write do = \"hero.shield -= 5\"",
        Purpose::Items => "write the count without its minus, under `gives` to add and under `takes` to use up",
        Purpose::Change => "write it without its minus: `-=` lowers, `+=` raises, and `hit` strikes a blow",
        _ => "amounts are 0 or more; `damage` hurts and `heal` heals",
    };
    Error::invalid(format!("{} is negative, and would count as 0", quoted(&amount.to_string()))).with_help(fix)
}

fn chance_in_points(amount: &Amount) -> Error {
    let text = amount.to_string();
    let in_percent = if Rational::parse(&text).is_some() { format!("{text}%") } else { format!("({text}) * 1%") };
    Error::invalid(format!("{} seems to count in percent, and as a chance all from 1 up is 100%", quoted(&text)))
        .with_help(format!(
            "write {}, or for a test such as a roll to hit `if(d20 + acc >= eva, 1, 0)`",
            quoted(&in_percent)
        ))
}
