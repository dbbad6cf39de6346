//! The keys of a step, compiled.

use std::convert::Infallible;

use super::Program;
use super::counters::CounterId;
use super::formula::{Condition, Folded, Site, WrittenAmount};
use super::group::GroupId;
use super::script::CompiledScript;
use super::stat_block::{StatBlockId, Trigger};
use crate::math::{Chance, Rational};
use crate::model::{Fields, Key, Millis, NamedItem, Owner, Side};
use crate::rules::step_order::Part;

/// The keys that no fight without scripts has, on either side, beside the triggers.
const SCRIPTED_KEYS: [Key; 2] = [Key::Move, Key::Pack];

/// The keys of a step that count only before or after its fight.
const KEYS_AROUND_A_FIGHT: [Key; 7] =
    [Key::While, Key::Heal, Key::GainShield, Key::GainAttack, Key::GainDefense, Key::GainMaxHp, Key::GainPotions];

pub struct CompiledStep {
    /// Its index in the scenario.
    pub index: usize,
    /// Its `while`.
    pub condition: Condition,
    /// What it does, in order. A part that it lacks is left out.
    pub actions: Box<[CompiledPart]>,
    /// That of the step itself, from which a trap and a `do` strike.
    pub stat_block: StatBlockId,
    /// Whether it [settles](CompiledPart::Aim) which heroes it is for. Otherwise it is for whoever stands.
    pub singles_out: bool,
    /// The moves of its monsters.
    pub(super) moves: Box<[(Owner, Option<usize>)]>,
}

/// A compiled [`Part`].
pub enum CompiledPart {
    /// So many ticks.
    Wait(Rational),
    Take(Items),
    /// Settles which heroes it is for: those of its `target`, or else all who stand now.
    Aim(Option<GroupId>),
    Strike,
    Fight(Box<Encounter>),
    Gain(Box<Gains>),
    Heal(Folded<i64>),
    Shield(Folded<i64>),
    Run(CompiledScript),
    Reduce {
        lasts: Millis,
    },
    /// Starts its cooldown.
    Cool {
        lasts: Millis,
    },
}

/// Counters of the first hero's, each with how many.
pub type Items = Box<[(CounterId, Folded<i64>)]>;

pub struct Encounter {
    /// One for each entry of its pack.
    pub monsters: Box<[StatBlockId]>,
    /// The chance that they get an opening attack.
    pub first: Chance,
    /// Whether anyone in it has an `on_start`, and whether anything runs at whole seconds.
    pub has_on_start: bool,
    pub has_on_second: bool,
    /// Whether the plain keys say all about it, so that the fast paths can play it.
    pub is_plain: bool,
    /// Whether no key of either side is a roll or a chance.
    pub has_no_chance: bool,
}

pub struct Gains {
    pub attack: Folded<Rational>,
    pub defense: Folded<Rational>,
    pub max_hp: Folded<i64>,
    pub potions: Folded<i64>,
    pub gives: Items,
}

/// Whether none of its keys for a fight is a script or reads the state.
pub fn fights_plainly(fields: &Fields) -> bool {
    let mut in_the_fight = fields.amounts().filter(|(key, _)| !KEYS_AROUND_A_FIGHT.contains(key));
    let has_scripts = Key::TRIGGERS.into_iter().chain(SCRIPTED_KEYS).any(|key| fields.has(key));
    !has_scripts && !in_the_fight.any(|(_, amount)| amount.reads_state())
}

fn has_chance_in_a_fight(fields: &Fields) -> bool {
    const CHANCES: [Key; 4] = [Key::HitChance, Key::DodgeChance, Key::CritChance, Key::HitFormula];
    let rolls = fields.amounts().any(|(key, amount)| amount.rolls() && !KEYS_AROUND_A_FIGHT.contains(&key));
    let may_open = fields.chance(Key::First).is_some_and(|first| first.possible() && !first.certain());
    rolls || may_open || CHANCES.into_iter().any(|key| fields.has(key))
}

impl CompiledStep {
    pub fn encounter(&self) -> Option<&Encounter> {
        self.actions
            .iter()
            .find_map(|action| if let CompiledPart::Fight(encounter) = action { Some(&**encounter) } else { None })
    }
}

impl<'s> Program<'s> {
    pub(super) fn compile_step(&mut self, index: usize) -> CompiledStep {
        let fields = &self.scenario.steps()[index];
        // Its moves are numbered after those of the heroes' side.
        let mut moves = std::mem::take(&mut self.moves_of_allies);
        let first_own_move = moves.len();
        let mut stat_blocks = Vec::new();
        for (owner, _) in Owner::all_in_step(index, fields) {
            stat_blocks.push(self.add_stat_block(owner, &mut moves));
        }
        let own_moves = moves.split_off(first_own_move).into();
        self.moves_of_allies = moves;

        let target = self.stat_block(stat_blocks[0]).target;
        // A hero who is revived during the step is not among those whom it is for.
        let singles_out = !fields.is_fight() && (target.is_some() || self.party_rules.has_fallen_turns);
        let mut actions = Vec::from_iter(fields.time(Key::StepCooldown).map(|lasts| CompiledPart::Cool { lasts }));
        let Ok(()) = Part::in_order::<Infallible>(|part| {
            actions.extend((singles_out && part == Part::Encounter).then_some(CompiledPart::Aim(target)));
            actions.extend(self.action(index, part, &stat_blocks));
            Ok(())
        });
        let condition = self.condition_key(Site::of(Owner::Step(index), Key::While));
        CompiledStep {
            index,
            condition,
            actions: actions.into(),
            stat_block: stat_blocks[0],
            singles_out,
            moves: own_moves,
        }
    }

    /// `stat_blocks` are that of the step, and then those of its pack.
    fn action(&mut self, step: usize, part: Part, stat_blocks: &[StatBlockId]) -> Option<CompiledPart> {
        const GAINS: [Key; 5] = [Key::GainAttack, Key::GainDefense, Key::GainMaxHp, Key::GainPotions, Key::Gives];
        let fields = &self.scenario.steps()[step];
        let site = |key| Site::of(Owner::Step(step), key);
        match part {
            Part::Wait => {
                fields.time(Key::Wait).filter(|&time| time > 0).map(|time| CompiledPart::Wait(self.ticks_in(time)))
            }
            Part::Takes => fields.has(Key::Takes).then(|| CompiledPart::Take(self.items(site(Key::Takes)))),
            Part::Encounter if fields.is_fight() => {
                Some(CompiledPart::Fight(self.encounter(fields, stat_blocks).into()))
            }
            Part::Encounter => fields.has_attack().then_some(CompiledPart::Strike),
            Part::Gains => {
                GAINS.iter().any(|&key| fields.has(key)).then(|| CompiledPart::Gain(self.gains(step).into()))
            }
            Part::Heal => fields.has(Key::Heal).then(|| CompiledPart::Heal(self.whole_key(site(Key::Heal), 0))),
            Part::Shield => {
                fields.has(Key::GainShield).then(|| CompiledPart::Shield(self.whole_key(site(Key::GainShield), 0)))
            }
            Part::Do => self.script(site(Key::Do)).map(CompiledPart::Run),
            Part::Reduce => {
                fields.time(Key::Lasts).filter(|&lasts| lasts > 0).map(|lasts| CompiledPart::Reduce { lasts })
            }
        }
    }

    fn encounter(&self, step: &Fields, stat_blocks: &[StatBlockId]) -> Encounter {
        let (hero, rules) = (self.scenario.hero(), self.scenario.rules());
        let monsters_have = |trigger| stat_blocks.iter().any(|&id| !self.stat_block(id).trigger(trigger).is_empty());
        Encounter {
            monsters: stat_blocks.iter().copied().filter(|&id| self.stat_block(id).is_fighter).collect(),
            first: step.chance(Key::First).unwrap_or(Chance::NEVER),
            has_on_start: monsters_have(Trigger::Start) || self.allies_have(Trigger::Start),
            has_on_second: monsters_have(Trigger::Second)
                || self.allies_have(Trigger::Second)
                || self.on_round.is_some(),
            is_plain: !self.party_rules.are_used() && [hero, rules, step].into_iter().all(fights_plainly),
            has_no_chance: ![hero, rules, step].into_iter().any(has_chance_in_a_fight),
        }
    }

    fn gains(&mut self, step: usize) -> Gains {
        let site = |key| Site::of(Owner::Step(step), key);
        let mut signed = |key| self.source(site(key)).map_or(Folded::Constant(Rational::ZERO), |gain| self.exact(gain));
        Gains {
            attack: signed(Key::GainAttack),
            defense: signed(Key::GainDefense),
            max_hp: self.whole_key(site(Key::GainMaxHp), 0),
            potions: self.whole_key(site(Key::GainPotions), 0),
            gives: self.items(site(Key::Gives)),
        }
    }

    fn items(&mut self, site: Site<'s>) -> Items {
        let mut items = Vec::new();
        let (fields, key) = self.key_at(site);
        for NamedItem { name, count } in fields.items(key) {
            let count = self.whole(WrittenAmount { amount: count, site: Some(site), in_script: None }, 0);
            items.push((self.counters.index(Side::Hero, name), count));
        }
        items.into()
    }
}
