//! Scripts, compiled to instructions.

use std::sync::Arc;

use super::Program;
use super::formula::{Condition, DEALT_SLOT, Folded, Site, WrittenAmount, slot_of, slot_of_let};
use super::stat_block::StatBlockId;
use crate::diagnostic::Error;
use crate::math::Rational;
use crate::model::{Assignment, Key, Name, Property, ScriptAmount, Side, Statement};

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
}

/// The slots that a script has for `dealt` and the names of `let`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalSlots {
    pub count: u32,
    /// An index into the program's lists of names.
    names: u32,
}

/// Whose blows an instruction strikes, and whether they set off `on_hurt` and `on_hit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Striker {
    pub stat_block: StatBlockId,
    pub sets_off_triggers: bool,
}

/// A compiled [`Statement`].
pub enum Operation {
    Attack(Striker),
    Hit(Striker, Folded<i64>),
    ChangeHp(Side, Assignment, Folded<i64>),
    ChangeShield(Side, Assignment, Folded<i64>),
    /// The counter with this index.
    ChangeCounter(Side, u32, Assignment, Folded<i64>),
    /// By so many ticks.
    PutOffTurn(Side, Folded<Rational>),
    /// Sets the local with this slot.
    Let(u32, Folded<Rational>),
    /// The block of the first condition that holds, or else the last block.
    If(Box<[(Condition, Block)]>, Block),
    Each(Block),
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
    site: Site,
    striker: Striker,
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
        Slots::of(names.filter_map(|name| slot_of(name, &self.locals)))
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

    /// The script at `site`, if there is one. It is run by someone of `stat_block`.
    pub(super) fn script(&mut self, site: Site, stat_block: StatBlockId) -> Option<CompiledScript> {
        let script = self.fields_at(site).script(site.key)?;
        // So thorns do not answer thorns.
        let sets_off_triggers = !matches!(site.key, Key::OnHurt | Key::OnHit | Key::OnDeath);
        let reads_dealt = script.reads(&Name::Dealt);
        let names: Arc<[_]> = script.let_names().collect();
        let count = if reads_dealt || !names.is_empty() { DEALT_SLOT + 1 + names.len() } else { 0 };
        let locals =
            (count > 0).then_some(LocalSlots { count: count as u32, names: self.names_of_locals.len() as u32 });
        self.names_of_locals.extend(locals.map(|_| names.clone()));
        let striker = Striker { stat_block, sets_off_triggers };
        let context = ScriptContext { site, striker, locals: names, slots: Slots::of(0..count) };
        let body = self.block(script.statements(), &context, Slots::default());
        Some(CompiledScript { body, locals, reads_dealt })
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
            Statement::Attack => Operation::Attack(context.striker),
            Statement::Hit(damage) => Operation::Hit(context.striker, self.whole(context.source(damage), 0)),
            Statement::Assign { target, how, amount } => {
                let (side, source) = (target.side, context.source(amount));
                match &target.property {
                    Property::Next => {
                        Operation::PutOffTurn(side, self.duration(source, |time| *time >= Rational::ZERO))
                    }
                    Property::Hp => Operation::ChangeHp(side, *how, self.whole(source, 0)),
                    Property::Counter(name) => Operation::ChangeCounter(
                        side,
                        self.counters.index(side, name) as u32,
                        *how,
                        self.whole(source, 0),
                    ),
                    _ => Operation::ChangeShield(side, *how, self.whole(source, 0)),
                }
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
            Statement::Each(body) => {
                Operation::Each(self.block(body, context, needed.with(context.read_within(statement))))
            }
            Statement::End => Operation::End,
        }
    }
}
