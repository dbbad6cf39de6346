//! What a settled script reads, sets and needs, so that no check has to walk it again.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{ScriptAmount, Spanned, Statement};
use crate::model::amount::{GroupBase, Name, Side, StateName, Who};
use crate::model::key::Key;

/// The bytes of the first case, if there is one.
type First = Option<Range<usize>>;

pub static EMPTY: Outline = Outline::NONE;

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// Each name that it reads itself, with the first amount that does.
    pub readings: BTreeMap<Name, ScriptAmount>,
    /// All that it assigns to itself, and all whom it summons.
    pub targets: BTreeMap<StateName, Range<usize>>,
    pub summons: BTreeMap<Box<str>, Range<usize>>,
    /// Its own change of an `initiative` with `for`, which only a counter of that name allows.
    pub timed_initiative: Option<Spanned<StateName>>,
    /// Its own `end`, `summon` or `each` of the monsters, which do something only in a fight.
    pub needs_a_fight: First,

    // The rest holds for the scripts that it calls too, and then points at the call.
    pub attack: First,
    pub dealt: First,
    /// `self`, `allies` or `others`.
    pub needs_a_self: First,
    /// Outside any `each`: `target`, or `revive`.
    pub target: First,
    /// Outside any `each`, by side: `hero.X` or `monster.X`.
    pub side_named: [First; 2],
    /// Outside any `each`: a blow, and the reading of a stat, whose key may read the target.
    pub blow: First,
    pub reads_a_stat: bool,
    /// Whether it has a blow anywhere.
    pub strikes: bool,
}

impl Outline {
    const NONE: Self = Self {
        readings: BTreeMap::new(),
        targets: BTreeMap::new(),
        summons: BTreeMap::new(),
        timed_initiative: None,
        needs_a_fight: None,
        attack: None,
        dealt: None,
        needs_a_self: None,
        target: None,
        side_named: [None, None],
        blow: None,
        reads_a_stat: false,
        strikes: false,
    };

    pub(super) fn of(statements: &[Statement]) -> Self {
        let mut outline = Self::NONE;
        outline.note_block(statements, false);
        outline
    }

    fn note_block(&mut self, statements: &[Statement], is_in_each: bool) {
        for statement in statements {
            statement.amounts().for_each(|part| self.note_amount(part, is_in_each));
            self.note_statement(statement, is_in_each);
            let is_in_each = is_in_each || matches!(statement, Statement::Each(..));
            statement.blocks().for_each(|block| self.note_block(block, is_in_each));
        }
    }

    fn note_amount(&mut self, part: &ScriptAmount, is_in_each: bool) {
        for name in part.amount.names() {
            self.readings.entry(name.clone()).or_insert_with(|| part.clone());
            self.reads_a_stat |= !is_in_each && name.as_stat_of_fighter().is_some();
            self.note_name(name, is_in_each, || {
                let words = part.amount.span_of(name);
                part.span.start + words.start..part.span.start + words.end
            });
        }
    }

    fn note_name(&mut self, name: &Name, is_in_each: bool, span: impl FnOnce() -> Range<usize>) {
        let first = match name {
            Name::Dealt => &mut self.dealt,
            _ if name.needs_a_self() => &mut self.needs_a_self,
            _ if is_in_each => return,
            Name::State(StateName { who: Who::Target, .. }) | Name::Group(GroupBase::Target) => &mut self.target,
            Name::State(StateName { who: Who::Side(side), .. }) => &mut self.side_named[*side as usize],
            _ => return,
        };
        first.get_or_insert_with(span);
    }

    fn note_statement(&mut self, statement: &Statement, is_in_each: bool) {
        match statement {
            Statement::Attack(span) | Statement::Hit(ScriptAmount { span, .. }) => {
                self.strikes = true;
                note_if(matches!(statement, Statement::Attack(_)), &mut self.attack, span);
                note_if(!is_in_each, &mut self.blow, span);
            }
            Statement::Assign { target: target @ Spanned { name, span }, lasts, .. } => {
                if lasts.is_some() && name.counter() == Some(Key::Initiative.name()) {
                    self.timed_initiative.get_or_insert_with(|| target.clone());
                }
                self.targets.entry(name.clone()).or_insert_with(|| span.clone());
                self.note_name(&Name::State(name.clone()), is_in_each, || span.clone());
            }
            Statement::Each(group, _) => {
                let is_of_monsters =
                    group.amount.as_group().is_some_and(|group| group.base == GroupBase::Side(Side::Monster));
                note_if(is_of_monsters, &mut self.needs_a_fight, &group.span);
            }
            Statement::Revive(hp) => note_if(!is_in_each, &mut self.target, &hp.span),
            Statement::Summon(Spanned { name, span }) => {
                self.summons.entry(name.clone()).or_insert_with(|| span.clone());
                note_if(true, &mut self.needs_a_fight, span);
            }
            Statement::End(span) => note_if(true, &mut self.needs_a_fight, span),
            Statement::Call { name, script, .. } => {
                script.iter().for_each(|called| self.note_call(called.outline(), is_in_each, &name.span));
            }
            Statement::Let { .. } | Statement::If { .. } | Statement::Repeat(..) => {}
        }
    }

    fn note_call(&mut self, called: &Self, is_in_each: bool, span: &Range<usize>) {
        self.strikes |= called.strikes;
        note_if(called.attack.is_some(), &mut self.attack, span);
        note_if(called.dealt.is_some(), &mut self.dealt, span);
        note_if(called.needs_a_self.is_some(), &mut self.needs_a_self, span);
        if is_in_each {
            return;
        }
        self.reads_a_stat |= called.reads_a_stat;
        note_if(called.target.is_some(), &mut self.target, span);
        note_if(called.blow.is_some(), &mut self.blow, span);
        for (own, theirs) in self.side_named.iter_mut().zip(&called.side_named) {
            note_if(theirs.is_some(), own, span);
        }
    }
}

fn note_if(is_a_case: bool, first: &mut First, span: &Range<usize>) {
    if is_a_case && first.is_none() {
        *first = Some(span.clone());
    }
}
