//! Which of the rules that go beyond one hero against a pack a scenario has a use for.
//!
//! The referee skips the bookkeeping of those that it has not, and the searches take no shortcut if it has any.

use super::amount::{Expr, GroupBase, Name, Property, Side, Who};
use super::counters::Intrinsic;
use super::key::Key;
use super::scenario::Scenario;
use super::script::{Assignment, Statement};
use super::{Amount, AmountForm};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PartyRules {
    /// Whether the heroes' side can have more than one fighter.
    pub has_allies: bool,
    /// Whether a script's target can be told from the first foe that stands.
    pub picks_targets: bool,
    /// Whether the turns of the fallen pass.
    pub has_fallen_turns: bool,
    /// Whether a monster that has fallen can still make a difference.
    pub needs_the_fallen: bool,
    /// Whether it has a cooldown of a move, or a change that is taken back.
    pub has_timers: bool,
    /// Whether it has the key `initiative`, and whether more than the order of those rolls matters.
    pub has_initiative: bool,
    pub needs_initiative_values: bool,
    /// Whether it has any key, prefix, group or statement of those rules that sets none of the above.
    has_others: bool,
}

impl PartyRules {
    pub fn are_used(self) -> bool {
        self != Self::default()
    }

    fn note_name(&mut self, name: &Name, intrinsics: &[Intrinsic]) {
        self.picks_targets |= name.is_of(&Who::Target) || *name == Name::Group(GroupBase::Target);
        let Some(state) = name.as_state() else { return };
        let intrinsic = intrinsics.iter().find(|intrinsic| Some(intrinsic.name()) == state.counter());
        self.needs_the_fallen |= intrinsic == Some(&Intrinsic::Place);
        self.needs_initiative_values |= intrinsic == Some(&Intrinsic::Initiative);
        let is_monsters_shield = state.property == Property::Shield && state.who == Who::Side(Side::Monster);
        self.has_others |= intrinsic.is_some() || is_monsters_shield || !matches!(state.who, Who::Side(_));
    }

    fn note_amount(&mut self, amount: &Amount, intrinsics: &[Intrinsic]) {
        amount.names().iter().for_each(|name| self.note_name(name, intrinsics));
        let has_groups = amount.names().iter().any(|name| matches!(name, Name::Group(_)));
        if let AmountForm::Expr(expr) = amount.form()
            && has_groups
        {
            self.needs_the_fallen |= expr.names_the_fallen();
            self.has_others |= !matches!(expr, Expr::Group(group) if group.is_just(&GroupBase::Side(Side::Monster)));
        }
    }

    fn note_statement(&mut self, statement: &Statement, intrinsics: &[Intrinsic]) {
        statement.amounts().for_each(|part| self.note_amount(&part.amount, intrinsics));
        match statement {
            Statement::Assign { target, how, lasts, .. } => {
                self.note_name(&Name::State(target.name.clone()), intrinsics);
                self.has_timers |= lasts.is_some();
                self.has_others |= target.name.property == Property::Next && *how != Assignment::Add;
            }
            Statement::Revive(_) => self.has_fallen_turns = true,
            Statement::Summon(_) | Statement::Repeat(..) | Statement::Call { .. } => self.has_others = true,
            // They are spelt out, so that a new statement cannot slip past the proofs.
            Statement::Attack(_)
            | Statement::Hit(_)
            | Statement::Let { .. }
            | Statement::If { .. }
            | Statement::Each(..)
            | Statement::End(_) => {}
        }
    }

    fn note_key(&mut self, key: Key) {
        match key {
            Key::Target => self.picks_targets = true,
            Key::Initiative => self.has_initiative = true,
            Key::Cooldown => self.has_timers = true,
            Key::OnFallenTurn => self.has_fallen_turns = true,
            Key::MonsterShield | Key::StepCooldown | Key::OnTurnEnd => self.has_others = true,
            _ => {}
        }
    }
}

impl Scenario {
    /// It looks at every key, unless the scenario is plain.
    pub(crate) fn party_rules(&self) -> PartyRules {
        let mut rules = PartyRules { has_allies: self.has_allies(), ..PartyRules::default() };
        if self.is_plain() {
            return rules;
        }
        let intrinsics = &self.counters().intrinsics;
        rules.has_others = self.rules().scripts().next().is_some();
        for (_, fields) in self.sections().with_moves() {
            for (key, value) in fields.iter() {
                rules.note_key(key);
                let counts = fields.items(key).iter().map(|item| &item.count);
                counts.chain(value.as_written()).for_each(|amount| rules.note_amount(amount, intrinsics));
            }
            fields
                .scripts()
                .for_each(|(_, script)| script.walk(&mut |statement| rules.note_statement(statement, intrinsics)));
        }
        rules.picks_targets |= rules.has_allies || rules.has_fallen_turns;
        rules.needs_the_fallen |= rules.has_fallen_turns;
        rules.needs_initiative_values |= !self.summoned().is_empty();
        rules
    }
}
