//! Scripts, compiled to instructions.

use std::sync::Arc;

use super::Program;
use super::counters::CounterId;
use super::formula::{Attribute, Condition, DEALT_SLOT, Folded, GameInput, Site, WrittenAmount, slot_of, slot_of_let};
use super::group::GroupId;
use super::scope::Subject;
use super::stat_block::StatBlockId;
use crate::diagnostic::Error;
use crate::math::Rational;
use crate::model::{Assignment, Name, Owner, Script, ScriptAmount, Side, StateName, Statement, TimeUnit};

/// Instructions that run one after another, by their indices in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    start: u32,
    end: u32,
}

impl Block {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// All but its first instruction.
    pub fn rest(self) -> Self {
        Self { start: self.start + 1, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct CompiledScript {
    pub body: Block,
    /// `None` if it has no use for any.
    pub locals: Option<LocalSlots>,
    pub reads_dealt: bool,
    pub strikes: bool,
    /// By the side of its owner, whether anything in it depends on whom it is aimed at.
    pub needs_a_target: [bool; 2],
}

/// The slots that a script has for `dealt` and the names of `let`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalSlots {
    pub count: u32,
    /// An index into the program's lists of names.
    names: u32,
}

/// A number of a fighter's to which a script can add for a time.
#[derive(Clone, Copy)]
pub enum Stock {
    Shield,
    Counter(CounterId),
}

/// How long an addition lasts: so many ticks, or turns.
pub struct Duration {
    pub length: Folded<Rational>,
    pub unit: TimeUnit,
}

/// A compiled [`Statement`]. A tag of its own is quicker to read than one that is packed into a field.
#[repr(u8)]
pub enum Operation {
    Attack,
    Hit(Folded<i64>),
    ChangeHp(Subject, Assignment, Folded<i64>),
    ChangeStock(Subject, Stock, Assignment, Folded<i64>, Option<Box<Duration>>),
    /// By so many ticks.
    ChangeNext(Subject, Assignment, Folded<Rational>),
    ChangeInitiative(Subject, Assignment, Folded<Rational>),
    /// Sets the local with this slot.
    Let(u32, Folded<Rational>),
    /// The block of the first condition that holds, or else the last block.
    If(Box<[(Condition, Block)]>, Block),
    Each(GroupId, Block),
    Repeat(Folded<i64>, Block),
    /// With each argument, and the slot that it goes to.
    Call(Box<CompiledScript>, Box<[(u32, Folded<Rational>)]>),
    Revive(Folded<i64>),
    Summon(StatBlockId),
    End,
}

pub struct Instruction {
    pub operation: Operation,
    /// The locals of its script that nothing reads once its own amounts have been worked out.
    unneeded: Slots,
}

impl Instruction {
    pub fn unneeded_locals(&self) -> impl Iterator<Item = usize> {
        let Slots(bits) = self.unneeded;
        (0..(u64::BITS - bits.leading_zeros()) as usize).filter(move |&slot| Slots(bits).contains(slot))
    }
}

/// A set of a script's locals. Those past the 64th are in none, and so are never forgotten.
#[derive(Clone, Copy, Default)]
struct Slots(u64);

impl Slots {
    fn of(slots: impl Iterator<Item = usize>) -> Self {
        Self(slots.fold(0, |bits, slot| bits | 1u64.checked_shl(slot as u32).unwrap_or(0)))
    }

    fn contains(self, slot: usize) -> bool {
        self.0 >> slot & 1 == 1
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The script that is being compiled.
struct ScriptContext<'s> {
    site: Site<'s>,
    locals: Arc<[&'s str]>,
    slots: Slots,
}

impl<'s> ScriptContext<'s> {
    fn source(&self, written: &'s ScriptAmount) -> WrittenAmount<'s> {
        WrittenAmount {
            amount: &written.amount,
            site: Some(self.site),
            in_script: Some((&written.span, self.locals.clone())),
        }
    }

    /// The locals that `statement` itself reads.
    fn read_by(&self, statement: &Statement) -> Slots {
        let names = statement.amounts().flat_map(|written| written.amount.names());
        let passes_dealt =
            matches!(statement, Statement::Call { script: Some(called), .. } if called.outline().dealt.is_some());
        Slots::of(names.filter_map(|name| slot_of(name, &self.locals)).chain(passes_dealt.then_some(DEALT_SLOT)))
    }

    /// The locals that are read in the blocks of `statement`.
    fn read_within(&self, statement: &Statement) -> Slots {
        let inner = statement.blocks().flatten();
        inner.fold(Slots::default(), |slots, inner| slots.with(self.read_by(inner)).with(self.read_within(inner)))
    }
}

impl<'s> Program<'s> {
    /// The first of `block`, unless that is empty.
    #[inline]
    pub fn first_instruction(&self, block: Block) -> Option<&Instruction> {
        (!block.is_empty()).then(|| &self.instructions[block.start as usize])
    }

    /// Makes `error` point at the amount of the first instruction of `block`.
    pub fn blame_first_of(&self, block: Block, error: Error) -> Error {
        match &self.sources_of_instructions[block.start as usize] {
            Some(source) => source.blame(error),
            None => error,
        }
    }

    /// By slot, as a script writes them.
    pub fn names_of(&self, locals: LocalSlots) -> impl Iterator<Item = String> {
        let given = self.names_of_locals[locals.names as usize].iter().map(|name| format!("let {name}"));
        std::iter::once(Name::Dealt.as_str().to_owned()).chain(given)
    }

    /// The script at `site`, if there is one.
    pub(super) fn script(&mut self, site: Site<'s>) -> Option<CompiledScript> {
        let (fields, key) = self.key_at(site);
        Some(self.compile_script(fields.script(key)?, site))
    }

    fn compile_script(&mut self, script: &'s Script, site: Site<'s>) -> CompiledScript {
        let outline = script.outline();
        let reads_dealt = outline.dealt.is_some();
        let names: Arc<[_]> = script.let_names().collect();
        let count = if reads_dealt || !names.is_empty() { DEALT_SLOT + 1 + names.len() } else { 0 };
        let locals =
            (count > 0).then_some(LocalSlots { count: count as u32, names: self.names_of_locals.len() as u32 });
        self.names_of_locals.extend(locals.map(|_| names.clone()));
        let context = ScriptContext { site, locals: names, slots: Slots::of(0..count) };
        let body = self.block(script.statements(), &context, Slots::default());
        let uses_the_target = outline.target.is_some() || outline.blow.is_some() || outline.reads_a_stat;
        let needs_a_target =
            Side::BOTH.map(|side| uses_the_target || outline.side_named[side.other() as usize].is_some());
        CompiledScript { body, locals, reads_dealt, strikes: outline.strikes, needs_a_target }
    }

    /// All its callers share it.
    fn named_script(&mut self, name: &'s str, script: &'s Script) -> CompiledScript {
        if let Some(&known) = self.named_scripts.get(name) {
            return known;
        }
        let compiled = self.compile_script(script, Site::Script(name));
        self.named_scripts.insert(name, compiled);
        compiled
    }

    /// `needed` are the locals that are read after the block.
    fn block(&mut self, statements: &'s [Statement], context: &ScriptContext<'s>, mut needed: Slots) -> Block {
        let mut instructions = Vec::with_capacity(statements.len());
        for statement in statements.iter().rev() {
            let operation = self.operation(statement, context, needed);
            needed = needed.with(context.read_within(statement));
            instructions.push(Instruction { operation, unneeded: context.slots.without(needed) });
            needed = needed.with(context.read_by(statement));
        }
        let start = self.instructions.len();
        self.instructions.extend(instructions.into_iter().rev());
        let source_of = |statement: &'s Statement| statement.amounts().next().map(|written| context.source(written));
        self.sources_of_instructions.extend(statements.iter().map(source_of));
        Block { start: start as u32, end: self.instructions.len() as u32 }
    }

    fn operation(&mut self, statement: &'s Statement, context: &ScriptContext<'s>, needed: Slots) -> Operation {
        match statement {
            Statement::Attack(_) => Operation::Attack,
            Statement::Hit(damage) => Operation::Hit(self.whole(context.source(damage), 0)),
            Statement::Assign { target, how, amount, lasts } => {
                let duration = lasts.as_ref().map(|(length, unit)| {
                    let length = context.source(length);
                    let length = if *unit == TimeUnit::Turns { self.exact(length) } else { self.time(length) };
                    Duration { length, unit: *unit }.into()
                });
                self.assignment(&target.name, *how, context.source(amount), duration)
            }
            Statement::Let { name, amount } => {
                let slot = slot_of_let(name, &context.locals).expect("a script knows its names");
                Operation::Let(slot as u32, self.exact(context.source(amount)))
            }
            Statement::If { arms, otherwise } => {
                let arm = |(condition, body): &'s (ScriptAmount, Vec<Statement>)| {
                    (self.condition(&context.source(condition)), self.block(body, context, needed))
                };
                Operation::If(arms.iter().map(arm).collect(), self.block(otherwise, context, needed))
            }
            // The next time round reads its locals again.
            Statement::Each(group, body) => {
                let body = self.block(body, context, needed.with(context.read_within(statement)));
                Operation::Each(self.add_group(context.source(group)), body)
            }
            Statement::Repeat(times, body) => {
                let body = self.block(body, context, needed.with(context.read_within(statement)));
                Operation::Repeat(self.whole(context.source(times), 0), body)
            }
            Statement::Call { name, arguments, script } => {
                let script = script.as_deref().expect("the scripts of a scenario are settled");
                let (called, names) = (self.named_script(&name.name, script), Vec::from_iter(script.let_names()));
                let slots = script.parameters().iter().filter_map(|parameter| slot_of_let(parameter, &names));
                let arguments =
                    slots.zip(arguments).map(|(slot, given)| (slot as u32, self.exact(context.source(given))));
                Operation::Call(called.into(), arguments.collect())
            }
            Statement::Revive(hp) => Operation::Revive(self.whole(context.source(hp), 0)),
            Statement::Summon(monster) => {
                let kind = self.scenario.summoned_named(&monster.name).expect("a scenario has all whom it summons");
                Operation::Summon(self.stat_block_of_ally(Owner::Summoned(kind)))
            }
            Statement::End(_) => Operation::End,
        }
    }

    fn assignment(
        &mut self,
        target: &StateName,
        how: Assignment,
        amount: WrittenAmount<'s>,
        duration: Option<Box<Duration>>,
    ) -> Operation {
        match self.input(&Name::State(target.clone()), &[]) {
            GameInput::Next(subject) => Operation::ChangeNext(subject, how, self.time(amount)),
            GameInput::Initiative(subject) => Operation::ChangeInitiative(subject, how, self.exact(amount)),
            GameInput::Whole(subject, Attribute::Hp) => Operation::ChangeHp(subject, how, self.whole(amount, 0)),
            GameInput::Whole(subject, attribute) => {
                let stock =
                    if let Attribute::Counter(counter) = attribute { Stock::Counter(counter) } else { Stock::Shield };
                Operation::ChangeStock(subject, stock, how, self.whole(amount, 0), duration)
            }
            GameInput::FightTime | GameInput::Local(_) => unreachable!("a script assigns to a fighter"),
        }
    }
}
