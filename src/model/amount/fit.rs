//! Whether an amount suits the key that it is given for.
//!
//! The parser accepts any amount. Here it meets its key: a key may forbid rolls or certain names, and
//! forms that are most likely slips, such as `10 + 5%`, are refused with the fix.

use std::fmt;

use super::expr::{Expr, Name};
use super::group::GroupBase;
use super::parse::Parsed;
use super::state::Side;
use super::vocabulary::Vars;
use super::{Amount, AmountForm, AmountRepr};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::key::{Key, Kind};
use crate::model::share::to_percent;
use crate::text::{brief, quoted, shortened};

/// A message shows so many characters of a number that is too large.
const MAX_DIGITS_SHOWN: usize = 30;

const CONDITIONS_DO_NOT_ROLL: &str =
    "a move that is taken at random has a `weight`; a script may roll, as in `if d6 >= 5 { hero.ready = 1 }`";

impl Amount {
    /// This amount as the value of `key`.
    /// One that is still open is left as it is, and checked once it is settled.
    ///
    /// For a key that measures the hero's HP, a lone `25%` becomes `25% * max_hp`.
    pub(in crate::model) fn fit(self, key: Key) -> Result<Self> {
        if self.is_open() {
            return Ok(self);
        }
        let kind = key.kind();
        let written = match &self.repr {
            AmountRepr::Whole(value) => return check_number(&Rational::int(*value), key).map(|()| self),
            AmountRepr::Written(written) => written,
        };
        let text = &*written.text;
        match written.expr.behind_names() {
            // The settler has held it to the key as the plain number that it is.
            Expr::Number(_) if self.named_number().is_some() => Ok(self),
            Expr::Number(number) => check_number(number, key).map(|()| self),
            Expr::Percent(share) if *share < Rational::ZERO && !key.may_be_negative() => Err(negative(text, kind)),
            percent @ Expr::Percent(_) if kind.reads_max_hp() => {
                let of_max_hp = Expr::product(percent.clone(), Expr::Name(Name::MaxHp));
                Ok(Self::of_parsed(text, Parsed::plain(of_max_hp)))
            }
            expr => {
                if written.contents.has_percentage {
                    check_percentages(text, expr, kind)?;
                }
                if written.contents.rolls && !kind.may_roll() {
                    return Err(must_not_roll(text, key));
                }
                self.check_names(key)?;
                self.check_constant(kind)?;
                Ok(self)
            }
        }
    }

    /// Checks a settled amount in the script of `key`.
    pub(in crate::model) fn fit_script(&self, key: Key) -> Result<()> {
        self.refuse_loose_percentage()?;
        self.check_names(key)
    }

    /// Refuses a percentage that is no factor.
    pub(in crate::model) fn refuse_loose_percentage(&self) -> Result<()> {
        match &self.repr {
            AmountRepr::Written(written) if written.contents.has_percentage => {
                check_percentages(&written.text, &written.expr, Kind::Script)
            }
            _ => Ok(()),
        }
    }

    /// The value of an amount that reads nothing and does not roll, if it has one.
    pub(in crate::model) fn constant(&self) -> Option<Rational> {
        if self.rolls() || !self.names().is_empty() { None } else { self.exact(&Vars::new()).ok() }
    }

    /// Refuses a weight or a time that is always negative.
    fn check_constant(&self, kind: Kind) -> Result<()> {
        if matches!(kind, Kind::Weight | Kind::Duration) && self.constant().is_some_and(|value| value < Rational::ZERO)
        {
            return Err(negative(quoted(&self.to_string()), kind));
        }
        Ok(())
    }

    /// Refuses an `it.X` that stands in no group.
    pub(in crate::model) fn refuse_loose_it(&self) -> Result<()> {
        let AmountForm::Expr(expr) = self.form() else { return Ok(()) };
        let Some(name) = expr.loose_it() else { return Ok(()) };
        let error = Error::invalid(format!("{} stands in no group", self.mention(name)));
        let help = "`it` is whom a group tests, as in `foes where it.hp < 10`; in the block of `each`, write `target`";
        Err(error.with_help(help).within(self.span_of(name)))
    }

    /// Refuses a name that `key` cannot read.
    fn check_names(&self, key: Key) -> Result<()> {
        self.refuse_loose_it()?;
        for name in self.names() {
            let Some(help) = why_unreadable(name, key) else { continue };
            let error = Error::invalid(format!("this key cannot read {}", self.mention(name))).with_help(help);
            return Err(if key.is_scripted() || name.is_state() { error.within(self.span_of(name)) } else { error });
        }
        Ok(())
    }

    /// One of its names as a message shows it, with the define through which it is read.
    pub(in crate::model) fn mention(&self, name: &Name) -> String {
        let mut through = String::new();
        if let AmountForm::Expr(expr) = self.form() {
            expr.walk(&mut |part| match part {
                Expr::Call { define, .. } if define.contents.names.contains(name) => {
                    through = format!(", which the define {} reads", quoted(&define.name));
                }
                _ => {}
            });
        }
        format!("`{}`{through}", brief(name.as_str()))
    }
}

/// Checks an amount that is just a number.
fn check_number(number: &Rational, key: Key) -> Result<()> {
    let kind = key.kind();
    let is_negative = *number < Rational::ZERO;

    if is_negative && !key.may_be_negative() {
        return Err(negative(number, kind));
    }
    if *number > Rational::int(limits::AMOUNT) || *number < Rational::int(-limits::AMOUNT) {
        return Err(Error::overflow(&shortened(&number.to_string(), MAX_DIGITS_SHOWN)));
    }
    match kind {
        Kind::Interval if *number == Rational::ZERO => Err(Error::invalid("an interval must be above 0")),

        // These are not rounded.
        Kind::Interval | Kind::HitFormula | Kind::Weight | Kind::Duration | Kind::Initiative => Ok(()),
        _ if number.as_int().is_some() => Ok(()),
        Kind::Condition => {
            Err(Error::invalid(format!("{number} is a fraction, and no condition")).with_help(CONDITIONS_DO_NOT_ROLL))
        }
        _ if is_negative || *number > Rational::ONE => Ok(()),
        _ => Err(rounds_to_zero(number, kind)),
    }
}

/// Refuses `10 + 5%`, which would be 10.05. Only in a chance, a factor or a weight does a percentage stand for itself.
fn check_percentages(text: &str, expr: &Expr, kind: Kind) -> Result<()> {
    if kind.is_share() || kind == Kind::Weight {
        return Ok(());
    }
    let Some(share) = expr.loose_percentage() else { return Ok(()) };
    let percent = to_percent(&share);
    let example = if kind.reads_max_hp() {
        "max_hp"
    } else if kind.is_formula() {
        "atk"
    } else if matches!(kind, Kind::Script | Kind::Condition | Kind::Group) {
        "hero.max_hp"
    } else {
        "200"
    };
    let mut help = format!("say what it is a share of, as in `{percent}% * {example}`");
    if kind == Kind::Script {
        help += ", or for a patient of `target.max_hp`";
    }
    if text.to_lowercase().contains("pick") {
        help += "; as a weight, it needs percentages on all the other entries too";
    }
    Err(Error::invalid(format!("in {}, {percent}% is a share of nothing", quoted(text))).with_help(help))
}

/// The help for a `key` that reads `name`, unless it may.
fn why_unreadable(name: &Name, key: Key) -> Option<&'static str> {
    let kind = key.kind();
    let may_read_state = key.may_read(Side::Hero);
    Some(match name {
        Name::MaxHp if kind.reads_max_hp() => return None,
        Name::MaxHp if key.is_scripted() && may_read_state => "write `hero.max_hp` or `monster.max_hp`",
        Name::MaxHp if may_read_state => {
            "write `hero.max_hp`; only damage, heal, gain_shield, and the hero's hp, shield, regen and potions \
             can read it alone"
        }
        Name::MaxHp => "only damage, heal, gain_shield, and the hero's hp, shield, regen and potions can",
        Name::Stat(_) if kind.reads_stats() => return None,
        Name::Stat(_) if key.is_scripted() && may_read_state => {
            "say whose stat it is, as in `hero.attack` or `monster.defense`"
        }
        Name::Stat(_) => "only the formulas, hit_chance, dodge_chance and crit_chance can",
        Name::State(_) | Name::Group(_) if key.may_read(Side::Monster) => return None,
        Name::State(state) if may_read_state && state.who.may_be_on(Side::Hero) && !name.needs_a_self() => return None,
        Name::Group(base) if may_read_state && *base != GroupBase::Side(Side::Monster) && !base.needs_a_self() => {
            return None;
        }
        Name::FightTime if may_read_state => return None,
        Name::State(_) | Name::Group(_) if may_read_state => {
            "it is worked out before there is a monster, so it can read only the heroes"
        }
        Name::State(_) | Name::Group(_) | Name::FightTime if key == Key::Times => {
            "to repeat a step as long as something holds, write `while`"
        }
        Name::State(_) | Name::Group(_) | Name::FightTime if key == Key::Counters => {
            "counters start at amounts that read only vars; `on_start` can set one later"
        }
        Name::State(_) | Name::Group(_) | Name::FightTime if key == Key::DrinkAt => {
            "to drink on another condition, write drinking as a move with a `when`"
        }
        Name::State(_) | Name::Group(_) | Name::FightTime => {
            "it is worked out before the run starts, so it cannot follow what happens in it"
        }
        Name::Dealt if !key.follows_a_blow() => {
            "only `on_hurt` and `on_hit` read the HP that a blow took; a var of that name goes under [vars]"
        }
        Name::Dealt | Name::Var(_) | Name::Let(_) => return None,
    })
}

fn negative(amount: impl fmt::Display, kind: Kind) -> Error {
    let help = match kind {
        Kind::Weight => "a weight is 0 or more, and 0 closes the move",
        Kind::Duration => "a time is 0 or more, and 0 makes the move free",
        Kind::Condition => "write true, false, or a comparison such as \"hero.hp <= 10\"",
        _ => "amounts are 0 or more; `damage` hurts and `heal` heals",
    };
    Error::invalid(format!("{amount} is negative")).with_help(help)
}

fn rounds_to_zero(number: &Rational, kind: Kind) -> Error {
    let help = if kind.reads_max_hp() {
        format!("for a share of max HP write \"{}%\"", to_percent(number))
    } else {
        "amounts are whole numbers; count in a smaller unit".to_owned()
    };
    Error::invalid(format!("{number} would be rounded down to 0")).with_help(help)
}

fn must_not_roll(text: &str, key: Key) -> Error {
    let help = match key {
        Key::Gives => "roll in a script, as in `do = \"hero.gold += 2d6\"`",
        Key::Takes => "roll in a script, as in `do = \"hero.gold -= 2d6\"`",
        Key::GainPotions => {
            "roll a counter in a script, as in `do = \"hero.gold += 2d6\"`, and let a later step read that"
        }
        Key::Counters => "roll in a script, as in `on_start = \"monster.rage = 1d4\"`",
        Key::Time => "roll in the move's script, as in `hero.next += 1d4`",
        Key::Needs | Key::When | Key::Weight => CONDITIONS_DO_NOT_ROLL,
        Key::While => "roll in the step's script, as in `do = \"hero.done = d6 == 6\"`, and read that counter here",
        _ => {
            "only attack, defense, accuracy, evasion, damage, heal, gain_shield, a monster's hp, potions.heal, \
             initiative, hits, count, hit_chance, dodge_chance, crit_chance and the formulas may roll"
        }
    };
    Error::invalid(format!("{} rolls, and this key must be a fixed amount", quoted(text))).with_help(help)
}
