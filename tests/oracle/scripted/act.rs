//! What scripts do to one state.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::fighter::{Id, Kind, Side, Span};
use super::rules::Rules;
use super::script::{Change, Statement, call};
use super::state::{Fates, Frame, State};
use super::view::{Scope, View, exact_ticks, weighed};
use crate::amount::{floor, holds};

/// More on one side are taken for summoning without end, which would overflow the stack.
const MAX_FIGHTERS: usize = 12;

/// Who runs a script, and how.
#[derive(Clone, Copy, Default)]
pub struct Running<'r> {
    /// All but the picked target, which may change and so is in the state's frame.
    pub scope: Scope,
    /// The key that the script is written under, or `do`.
    pub key: &'r str,
    /// The `target` of the move, if it has its own.
    pub group: Option<&'r str>,
    pub dealt: Option<i64>,
}

impl<'r> Running<'r> {
    pub fn new(scope: Scope, key: &'r str) -> Self {
        Self { scope, key, ..Self::default() }
    }

    fn first_locals(self) -> BTreeMap<Rc<str>, RBig> {
        BTreeMap::from_iter(self.dealt.map(|dealt| ("dealt".into(), dealt.into())))
    }
}

/// Whether a trigger of that fighter's may start now.
fn may_start(state: &State, owner: Id, key: &str) -> bool {
    match key {
        "on_death" => true,
        "on_hit" => !state[owner].has_fallen(),
        "on_hurt" => state[owner].stands(),
        "on_fallen_turn" => state[owner].has_fallen() && !state.is_won(),
        _ => state[owner].stands() && !state.is_won(),
    }
}

impl<'a> Rules<'a> {
    pub fn script_view<'v>(&'v self, state: &'v State, running: Running) -> View<'v, 'a> {
        self.view(state, Scope { picked: state.frame.picked, ..running.scope })
    }

    /// Runs a trigger that has no fixed target.
    pub fn trigger(&self, state: State, owner: Id, key: &str) -> Fates {
        self.react(state, Running::new(Scope::of(owner), key))
    }

    /// Runs a fighter's trigger: that of `[rules]`, and then its own.
    pub fn react(&self, state: State, running: Running) -> Fates {
        let owner = running.scope.owner.expect("a fighter");
        let scripts = [&self.common, self.table(&state, owner)].map(|table| table.script(running.key));
        Fates::from(state).for_each(scripts.into_iter().flatten(), |state, script| {
            if may_start(&state, owner, running.key) { self.run(state, script, running, |_| {}) } else { state.into() }
        })
    }

    /// Picks a target unless it is fixed, makes a change to the state, and runs a whole script.
    pub fn run(&self, state: State, script: &[Statement], running: Running, prepare: impl Fn(&mut State)) -> Fates {
        let picks = match running.scope {
            Scope { owner: Some(owner), fixed: None, .. } => self.pick(&state, owner, running.group),
            _ => vec![(None, 1.0)],
        };
        let fates = Fates::over(picks, |picked| {
            let frame = Frame { locals: running.first_locals(), picked, kept_foe: None };
            self.block(State { frame, ..state.clone() }.with(&prepare), script, running)
        });
        fates.with(|after| after.frame = state.frame.clone())
    }

    fn block(&self, state: State, block: &[Statement], running: Running) -> Fates {
        Fates::from(state).for_each(block, |state, statement| self.statement(state, statement, running))
    }

    fn statement(&self, state: State, statement: &Statement, running: Running) -> Fates {
        if self.is_tired() {
            return state.into();
        }
        let view = self.script_view(&state, running);
        match statement {
            Statement::Attack => self.attack(state, running),
            Statement::Hit(amount) => self.hit(state, amount, running),
            Statement::Change(target, change, amount) => {
                let Some((id, key)) = changeable(view, target, running) else { return state.into() };
                Fates::over(weighed(view.odds(amount)), |value| self.change(state.clone(), id, key, *change, value))
            }
            Statement::Timed(target, change, amount, lasts) => {
                let Some((id, key)) = changeable(view, target, running) else { return state.into() };
                let replaced = if *change == Change::Set { state[id].counter(key) } else { 0 };
                let cleared = state.clone().with(|state| state[id].add(key, -replaced));
                Fates::over(weighed(view.roll(amount)), |amount| {
                    let add = |span| cleared.clone().with(|state| state[id].add_for(key, amount, span)).into();
                    Fates::over(spans(view, lasts), add)
                })
            }
            Statement::Let(name, amount) => Fates::over(weighed(view.odds(amount)), |value| {
                state.clone().with(|state| drop(state.frame.locals.insert(name.as_str().into(), value))).into()
            }),
            Statement::If(condition, then, otherwise) => Fates::over(weighed(view.odds(condition)), |value| {
                let branch = if holds(&value).expect("a whole number") { then } else { otherwise };
                self.block(state.clone(), branch, running)
            }),
            Statement::Each(group, body) => Fates::over(view.group(group), |members| {
                Fates::from(state.clone()).for_each(members, |now, id| match now[id].stands() == state[id].stands() {
                    true => self.block(now, body, Running { scope: running.scope.at(id), ..running }),
                    false => now.into(),
                })
            }),
            Statement::Repeat(times, body) => Fates::over(weighed(view.roll(times)), |times| {
                Fates::from(state.clone()).for_each(0..times, |state, _| self.block(state, body, running))
            }),
            Statement::Call(text) => self.call(view, text, running),
            Statement::Revive(amount) => {
                let Some(id) = view.whom("target").filter(|&id| state[id].has_fallen()) else { return state.into() };
                Fates::over(weighed(view.roll(amount)), |hp| state.clone().with(|state| state[id].heal(hp)).into())
            }
            Statement::Summon(name) => self.summon(state, name.trim_matches('"'), running.scope),
            Statement::End => state.with(|state| state.broken_off = state.in_fight()).into(),
        }
    }

    /// Runs an entry of `[scripts]`, which shares all with its caller but the `let` names.
    fn call(&self, caller: View, text: &str, running: Running) -> Fates {
        let (name, arguments) = call(text);
        let (_, parameters, script) = self.scripts.iter().find(|script| script.0 == name).expect("a known script");
        let start = caller.state.clone().with(|state| state.frame.locals = running.first_locals());
        let bound = Fates::from(start).for_each(parameters.iter().zip(arguments), |state, (&parameter, argument)| {
            Fates::over(weighed(caller.odds(argument)), |value| {
                state.clone().with(|state| drop(state.frame.locals.insert(parameter.into(), value))).into()
            })
        });
        let fates = bound.then(|state| self.block(state, script, running));
        fates.with(|state| state.frame.locals = caller.state.frame.locals.clone())
    }

    fn summon(&self, state: State, name: &str, summoner: Scope) -> Fates {
        if !state.in_fight() || summoner.owner.is_some_and(|owner| state[owner].has_fallen()) {
            return state.into();
        }
        let index = self.monsters.iter().position(|monster| monster.0 == name).expect("a known monster");
        let side = summoner.own_side();
        let id = Id { side, place: state.side(side).count() };
        if id.place >= MAX_FIGHTERS {
            self.give_up();
        }
        let arrivals = self.arrivals(&state, Kind::Summoned(index), &self.monsters[index].1);
        Fates::over(arrivals, |fighter| state.clone().with(|state| state.fighters_mut(side).push(fighter)).into())
            .then(|state| self.get_ready(state, id, false))
            .then(|state| self.trigger(state, id, "on_start"))
    }

    fn change(&self, mut state: State, id: Id, key: &str, change: Change, value: RBig) -> Fates {
        let changed = |old: RBig, amount: RBig| match change {
            Change::Add => old + amount,
            Change::Subtract => old - amount,
            Change::Set => amount,
        };
        let whole = |old: i64, amount: i64| floor(&changed(old.into(), amount.max(0).into())).max(0);
        let in_fight = state.in_fight();
        let fighter = &mut state[id];
        match key {
            "hp" => {
                let hp = whole(fighter.hp, floor(&value)).min(fighter.max_hp);
                return self.set_hp(state, id, hp);
            }
            "next" | "initiative" if !in_fight => {}
            "next" => fighter.next = whole(fighter.next, exact_ticks(value)),
            "initiative" => fighter.initiative = changed(fighter.initiative.clone(), value),
            _ => fighter.add(key, whole(fighter.counter(key), floor(&value)) - fighter.counter(key)),
        }
        state.into()
    }

    /// Sets the HP of one who has not fallen, and runs its `on_death` if that is 0.
    pub fn set_hp(&self, mut state: State, id: Id, hp: i64) -> Fates {
        state[id].hp = hp;
        if hp > 0 || state[id].dying {
            return state.into();
        }
        state[id].dying = true;
        self.trigger(state, id, "on_death").with(|state| {
            let fighter = &mut state[id];
            fighter.dying = false;
            fighter.fell |= fighter.kind == Kind::Hero && fighter.has_fallen();
        })
    }
}

/// The fighter and the key of a `target` such as `self.hp`, if that can be changed.
fn changeable<'t>(view: View, target: &'t str, running: Running) -> Option<(Id, &'t str)> {
    let (prefix, key) = target.split_once('.').expect("a prefix");
    let id = view.whom(prefix)?;
    let is_counter = !["hp", "shield", "next", "initiative"].contains(&key);
    let is_own_turn = running.key == "on_fallen_turn" && running.scope.owner == Some(id);
    (!view.state[id].has_fallen() || (is_counter && (id.side == Side::Heroes || is_own_turn))).then_some((id, key))
}

/// What the text after a `for` can come to.
fn spans(view: View, lasts: &str) -> Vec<(Span, f64)> {
    match lasts.strip_suffix(" turns").or(lasts.strip_suffix(" turn")) {
        Some(turns) => weighed(view.roll(turns)).into_iter().map(|(turns, p)| (Span::Turns(turns), p)).collect(),
        None => weighed(view.odds(lasts)).into_iter().map(|(time, p)| (Span::Ticks(exact_ticks(time)), p)).collect(),
    }
}
