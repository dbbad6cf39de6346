//! Keys that do less than they seem to, because of the keys around them.

use super::SlipFinder;
use crate::diagnostic::{Diagnostic, Error, Message, Setting, advice};
use crate::math::Rational;
use crate::model::amount::{Amount, GroupBase, Name, Side, Stat};
use crate::model::fields::Fields;
use crate::model::key::Key;
use crate::model::owner::Owner;
use crate::model::share::share;
use crate::text::quoted;

pub fn slips(scenario: &SlipFinder) -> Vec<Error> {
    let found = [
        potions_without_rules(scenario),
        unread_stat(scenario, Key::Accuracy, Stat::Acc, Key::HitChance),
        unread_stat(scenario, Key::Evasion, Stat::Eva, Key::DodgeChance),
        (0..scenario.draft.heroes.len()).find_map(|entry| hp_above_max_hp(scenario, entry)),
        skipped_by_damage(scenario, Key::Accuracy),
        skipped_by_damage(scenario, Key::HitFormula),
        skipped_by_damage(scenario, Key::AttackFormula),
        hit_formula_of_rules_skipped(scenario),
        defenses_skipped_by_column(scenario),
        shield_that_outlasts(scenario),
        attack_that_does_nothing(scenario),
    ];
    found.into_iter().flatten().collect()
}

/// Whether `key` holds an amount other than a plain 0, with which a sheet fills its gaps.
fn is_set(fields: &Fields, key: Key) -> bool {
    fields.amount(key).is_some_and(|amount| amount.as_whole() != Some(0))
}

impl SlipFinder<'_> {
    fn first_step_where(&self, has_slip: impl Fn(&Fields) -> bool) -> Option<Owner> {
        self.steps_and_monsters().find(|(_, step)| has_slip(step)).map(|(owner, _)| owner)
    }

    /// How to do without the `key` of a step.
    fn how_to_drop(&self, key: Key) -> Message {
        match self.draft.column_of(key) {
            Some(column) => Message::from("to leave its column out, ") + advice::leave_out(key.name(), &column.header),
            None => "remove it".into(),
        }
    }

    /// How to make `attack` of the steps' `damage`.
    fn how_to_use_formulas(&self) -> Message {
        match self.draft.column_of(Key::Damage) {
            Some(column) => advice::read_as(Key::Attack.name(), &column.header),
            None => "write `attack` in place of `damage`".into(),
        }
    }
}

fn potions_without_rules(scenario: &SlipFinder) -> Option<Error> {
    if scenario.draft.heroes.iter().any(|hero| hero.has(Key::PotionHeal)) {
        return None;
    }
    let finder =
        scenario.first_step_where(|step| step.has(Key::GainPotions) && step.count(Key::GainPotions) != Some(0))?;
    let fix = Message::from("give the hero potions = { heal = 40, drink_at = \"25%\" }, or ")
        + scenario.how_to_drop(Key::GainPotions);
    let error = Error::invalid("these are never drunk: the hero has no `potions` to say what one heals and when");
    Some(error.with_advice(fix).at(finder.place(Key::GainPotions)))
}

/// If `key` is given but nothing reads it as `stat`, the `chance` or a formula was probably meant.
fn unread_stat(scenario: &SlipFinder, key: Key, stat: Stat, chance: Key) -> Option<Error> {
    let is_read_as_state = [Side::Hero, Side::Monster].into_iter().any(|side| scenario.reads_as_state(side, key));
    if is_read_as_state || scenario.reads_any(|name| *name == Name::Stat(stat)) {
        return None;
    }
    let (owner, _) = scenario.owners().find(|(_, fields)| is_set(fields, key))?;
    let formula = "\"if(d20 + acc >= eva, 1, 0)\"";
    let fix = match scenario.draft.column_of(key).filter(|_| !matches!(owner, Owner::Hero(_))) {
        Some(column) => {
            let damage =
                scenario.draft.column_of(Key::Damage).filter(|_| scenario.draft.column_of(Key::Attack).is_none());
            let mut usual = Message::from("pass ") + Setting::Set + format!(" rules.hit_formula={formula}");
            let mut in_a_form = Message::from(format!("write hit_formula = {formula} under [rules] in the text"));
            if let Some(damage) = damage {
                usual = usual + " " + advice::column_argument(Key::Attack.name(), &damage.header);
                in_a_form = in_a_form + " and " + advice::read_as(Key::Attack.name(), &damage.header);
            }
            Message::from("for a roll to hit ")
                + (usual + " (a scenario has that formula under [rules])").or_in_a_form(in_a_form)
                + ", and for a percentage "
                + advice::read_as(chance.name(), &column.header)
                + "; or "
                + scenario.how_to_drop(key)
        }
        None => format!(
            "for a roll to hit write hit_formula = {formula} under [rules], and for a percentage `{}`; or remove it",
            chance.name()
        )
        .into(),
    };
    let error = Error::invalid(format!("this has no effect, since no formula reads `{}`", stat.name()));
    Some(error.with_advice(fix).at(owner.place(key)))
}

fn hp_above_max_hp(scenario: &SlipFinder, entry: usize) -> Option<Error> {
    let amount = |key| scenario.draft.heroes[entry].amount(key).filter(|_| !scenario.is_varied(entry, key));
    let hp = amount(Key::StartHp)?;
    let is_above = match hp.text().filter(|text| text.ends_with('%')).map(share) {
        Some(Ok(share)) => share > Rational::ONE,
        _ => hp.constant()?.floor() > amount(Key::MaxHp)?.constant()?.floor(),
    };
    let error = Error::invalid(format!("{hp} is above max_hp"))
        .with_help("raise `max_hp`, give the rest as `shield`, or leave `hp` out to start with full HP");
    is_above.then(|| error.at(Owner::Hero(entry).place(Key::StartHp)))
}

/// A step that has both `damage` and `key`, which only the formulas would use.
fn skipped_by_damage(scenario: &SlipFinder, key: Key) -> Option<Error> {
    if scenario.reads_as_state(Side::Monster, key) {
        return None;
    }
    // The hero's `dodge_chance` is skipped too, but the step's own chances are not.
    let reads_accuracy = |step: &Fields| {
        let mut amounts = step.amounts().filter(|(key, _)| !key.kind().is_formula());
        key == Key::Accuracy && amounts.any(|(_, amount)| amount.reads(&Name::Stat(Stat::Acc)))
    };
    let owner =
        scenario.first_step_where(|step| is_set(step, Key::Damage) && is_set(step, key) && !reads_accuracy(step))?;
    let fix = Message::from("to use them, ") + scenario.how_to_use_formulas() + "; or " + scenario.how_to_drop(key);
    Some(Error::invalid("this has no effect, since `damage` skips the formulas").with_advice(fix).at(owner.place(key)))
}

/// A trap may well be meant to always hit, while the monsters roll. So this is only about a monster
/// that says nothing of its chance to hit, or about a formula that no blow uses at all.
fn hit_formula_of_rules_skipped(scenario: &SlipFinder) -> Option<Error> {
    let is_chosen = scenario.draft.column_of(Key::Damage).is_some_and(|column| column.is_chosen);
    if !scenario.draft.rules.has(Key::HitFormula) || is_chosen {
        return None;
    }
    let is_used = scenario.steps.list.iter().any(|step| step.is_fight() || step.has(Key::Attack));
    let owner = scenario.first_step_where(|step| {
        let says_how_it_hits = step.has(Key::HitChance) || step.has(Key::HitFormula) || is_set(step, Key::Accuracy);
        is_set(step, Key::Damage) && !says_how_it_hits && (step.has(Key::Hp) || !is_used)
    })?;
    let as_it_is = match scenario.draft.column_of(Key::Damage) {
        Some(column) => advice::read_as(Key::Damage.name(), &column.header),
        None => "give it hit_chance = 1".into(),
    };
    let fix =
        Message::from("to use that, ") + scenario.how_to_use_formulas() + "; if it is to land always, " + as_it_is;
    let error = Error::invalid("this always lands, since `damage` skips the hit_formula of [rules]");
    Some(error.with_advice(fix).at(owner.place(Key::Damage)))
}

/// A sheet calls its monsters' blows `Damage` without meaning that nothing lessens them, unless it has attacks too.
pub fn defenses_skipped_by_column(scenario: &SlipFinder) -> Option<Error> {
    let draft = scenario.draft;
    let column =
        draft.column_of(Key::Damage).filter(|column| !column.is_chosen && draft.column_of(Key::Attack).is_none())?;
    let any_hero = |key, has: fn(&Fields, Key) -> bool| {
        draft.heroes.iter().enumerate().any(|(entry, hero)| has(hero, key) || scenario.is_varied(entry, key))
    };
    let dodges =
        any_hero(Key::DodgeChance, |hero, key| hero.has(key) && hero.chance(key).is_none_or(|dodge| dodge.possible()));
    let gains_defense = scenario.steps.list.iter().any(|step| is_set(step, Key::GainDefense));
    let has_defense = any_hero(Key::Defense, is_set) || gains_defense;
    let skipped = if has_defense && !scenario.reads_as_state(Side::Hero, Key::Defense) {
        "defense"
    } else if dodges {
        "dodge_chance"
    } else {
        return None;
    };
    let owner = scenario.first_step_where(|step| step.has(Key::Hp) && is_set(step, Key::Damage))?;
    let fix = Message::from("for blows that it lessens, ")
        + scenario.how_to_use_formulas()
        + "; for those that it does not, "
        + advice::read_as(Key::Damage.name(), &column.header);
    let problem = format!("{} is read as `damage`, which skips the hero's {skipped}", quoted(&column.header));
    Some(Error::invalid(problem).with_advice(fix).at(owner.place(Key::Damage)))
}

fn shield_that_outlasts(scenario: &SlipFinder) -> Option<Error> {
    let owner = scenario.first_step_where(|step| step.has(Key::Lasts) && is_set(step, Key::GainShield))?;
    let error = Error::invalid("`lasts` ends the `reduce`, but not the `gain_shield` beside it").with_help(
        "for a shield that stays, give it a step of its own; for one that ends, write do = \"hero.shield += 50 for 10\"",
    );
    Some(error.at(owner.place(Key::Lasts)))
}

/// With a `when` that is never true, such a move only switches the usual attack off.
fn attack_that_does_nothing(scenario: &SlipFinder) -> Option<Error> {
    let is_idle = |listed: &Fields| {
        let is_closed = |key| listed.amount(key).is_some_and(|condition| condition.as_whole() == Some(0));
        listed.is_named_attack() && !listed.has(Key::Do) && !is_closed(Key::When) && !is_closed(Key::Needs)
    };
    let (owner, index) =
        scenario.owners().find_map(|(owner, fields)| Some((owner, fields.moves().iter().position(is_idle)?)))?;
    let error = Error::invalid("this move replaces the usual attack, and without a `do` it does nothing")
        .with_help("to attack, give it do = \"attack\"; to wait, give it another name");
    Some(error.at(owner.move_place(index, Key::Name)))
}

/// A fighter's own `target` picks only foes, so with a group of its own side it strikes nobody.
pub fn targets_without_foes(scenario: &SlipFinder) -> Option<Diagnostic> {
    let has_no_foe = |&(owner, fields): &(Owner, &Fields)| {
        let Some(group) = fields.amount(Key::Target).and_then(Amount::as_group) else { return false };
        let is_hero = matches!(owner, Owner::Hero(_));
        match group.base {
            GroupBase::Side(Side::Hero) | GroupBase::Named(_) => is_hero,
            GroupBase::Side(Side::Monster) => !is_hero && !matches!(owner, Owner::Summoned(_)),
            _ => group.base.needs_a_self(),
        }
    };
    let (owner, _) = scenario.owners().find(has_no_foe)?;
    let notice = "this group never has a foe, so every blow that goes by it is lost; to aim at an ally, give a move the `target`";
    Some(Diagnostic::about(owner.place(Key::Target), notice))
}
