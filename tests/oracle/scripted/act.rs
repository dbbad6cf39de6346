//! What scripts and blows do to one state.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::rules::{Rules, exact_ticks, weighed};
use super::script::{Change, Statement};
use super::state::{Actor, Fates, State};
use crate::amount::{floor, holds};

/// Who runs a script, and how.
#[derive(Clone, Copy)]
pub struct Running {
    owner: Actor,
    /// The place of the script's `monster`; `None` for the first one standing, whichever that is by then.
    monster: Option<usize>,
    /// Whether its blows set off no `on_hurt` and `on_hit`.
    quiet: bool,
}

fn place(actor: Actor) -> Option<usize> {
    if let Actor::Monster(place) = actor { Some(place) } else { None }
}

impl Running {
    pub fn by(owner: Actor) -> Self {
        Self { owner, monster: place(owner), quiet: false }
    }
}

impl Rules<'_> {
    /// Runs the script that the owner has under `key`, if any.
    pub fn trigger(&self, state: State, key: &str, running: Running, dealt: Option<i64>) -> Fates {
        match self.table(&state, running.owner).script(key) {
            Some(script) if !state.has_fallen(running.owner) => self.run(state, script, running, dealt),
            _ => state.into(),
        }
    }

    /// Runs a whole script, which has `let` names of its own.
    pub fn run(&self, mut state: State, script: &[Statement], running: Running, dealt: Option<i64>) -> Fates {
        let own = BTreeMap::from_iter(dealt.map(|dealt| ("dealt".into(), dealt.into())));
        let outer = std::mem::replace(&mut state.locals, own);
        self.block(state, script, running).with(|state| state.locals = outer.clone())
    }

    fn block(&self, state: State, block: &[Statement], running: Running) -> Fates {
        let mut fates = Fates::from(state);
        for statement in block {
            fates = fates.unless_halted(|state| self.statement(state, statement, running));
        }
        fates
    }

    fn statement(&self, state: State, statement: &Statement, running: Running) -> Fates {
        if self.is_tired() {
            return state.into();
        }
        let view = self.view(&state, running.monster);
        match statement {
            Statement::Attack => self.attack(state, running),
            Statement::Hit(amount) => match self.victim(&state, running) {
                Some(victim) => {
                    Fates::over(weighed(view.roll(amount)), |damage| self.blow(state.clone(), running, victim, damage))
                }
                None => state.into(),
            },
            Statement::Change(target, change, amount) => {
                let (side, key) = target.split_once('.').expect("a side");
                let actor = if side == "hero" { Some(Actor::Hero) } else { view.monster.map(Actor::Monster) };
                let Some(actor) = actor.filter(|&actor| !state.has_fallen(actor)) else { return state.into() };
                Fates::over(weighed(view.odds(amount)), |value| self.change(state.clone(), actor, key, *change, value))
            }
            Statement::Let(name, amount) => Fates::over(weighed(view.odds(amount)), |value| {
                state.clone().with(|state| drop(state.locals.insert(name.as_str().into(), value))).into()
            }),
            Statement::If(condition, then, otherwise) => Fates::over(weighed(view.odds(condition)), |value| {
                let branch = if holds(&value).expect("a whole number") { then } else { otherwise };
                self.block(state.clone(), branch, running)
            }),
            Statement::Each(body) => (0..state.monsters.len()).fold(state.into(), |fates, place| {
                fates.unless_halted(|state| match state.monsters[place].stands() {
                    true => self.block(state, body, Running { monster: Some(place), ..running }),
                    false => state.into(),
                })
            }),
            Statement::End => state.with(|state| state.broken_off = state.in_fight()).into(),
        }
    }

    fn change(&self, mut state: State, actor: Actor, key: &str, change: Change, value: RBig) -> Fates {
        let amount = floor(&value).max(0);
        let changed = |old: i64| match change {
            Change::Add => old + amount,
            Change::Subtract => (old - amount).max(0),
            Change::Set => amount,
        };
        let in_fight = state.in_fight();
        let fighter = state.fighter_mut(actor);
        match (actor, key) {
            (_, "hp") => {
                let hp = changed(fighter.hp).min(fighter.max_hp);
                return self.set_hp(state, actor, hp);
            }
            (_, "next") if in_fight => fighter.next += exact_ticks(value),
            (_, "next") => {}
            (Actor::Hero, "shield") => state.shield = changed(state.shield),
            _ => fighter.set_counter(key, changed(fighter.counter(key))),
        }
        state.into()
    }

    /// Sets the HP of one who has not fallen, and runs its `on_death` if that is 0.
    fn set_hp(&self, mut state: State, actor: Actor, hp: i64) -> Fates {
        let fighter = state.fighter_mut(actor);
        fighter.hp = hp;
        if hp > 0 || fighter.dying {
            return state.into();
        }
        fighter.dying = true;
        let fates = self.trigger(state, "on_death", Running { quiet: true, ..Running::by(actor) }, None);
        fates.with(|state| state.fighter_mut(actor).dying = false)
    }

    /// Whom the owner's next blow goes to; `None` if it is lost or not struck.
    fn victim(&self, state: &State, running: Running) -> Option<Actor> {
        let victim = match running.owner {
            Actor::Hero => Actor::Monster(self.view(state, running.monster).monster?),
            _ => Actor::Hero,
        };
        (state.stands(victim) && !state.has_fallen(running.owner)).then_some(victim)
    }

    /// The owner's usual attack.
    pub fn attack(&self, state: State, running: Running) -> Fates {
        let hits = self.table(&state, running.owner).get_or("hits", "1");
        let hits = self.view(&state, running.monster).of(running.owner).roll(hits);
        let strike = |state: State| {
            let Some(victim) = self.victim(&state, running) else { return state.into() };
            let damage = self.view(&state, None).blow(running.owner, victim);
            Fates::over(weighed(damage), |damage| self.blow(state.clone(), running, victim, damage))
        };
        Fates::over(weighed(hits), |hits| (0..hits).fold(state.clone().into(), |fates, _| fates.unless_halted(strike)))
    }

    /// One blow on a victim that stands, and all that it sets off.
    fn blow(&self, mut state: State, running: Running, victim: Actor, mut damage: i64) -> Fates {
        self.tire();
        if self.is_tired() {
            return state.into();
        }
        let attacker = running.owner;
        if victim == Actor::Hero {
            damage = floor(&state.reductions.iter().fold(RBig::from(damage), |left, (_, share)| left * share));
            let absorbed = damage.min(state.shield);
            state.shield -= absorbed;
            damage -= absorbed;
        }
        let hp = state.fighter_mut(victim).hp;
        let dealt = damage.min(hp);
        if dealt == 0 {
            return state.into();
        }
        let interrupts = self.table(&state, attacker).get("interrupts") != Some("0");
        if victim == Actor::Hero && interrupts && self.hero.get("regen.reset_on_hit") == Some("1") {
            self.restart_regeneration(&mut state);
        }
        // The `on_hit` of a step that is a fight belongs to its monsters, and not to its `do`.
        let has_on_hit = attacker != Actor::Step || self.step(&state).pack.is_empty();

        let mut fates = self.set_hp(state, victim, hp - dealt);
        let reaction = |owner| Running { owner, monster: place(attacker).or(place(victim)), quiet: true };
        if !running.quiet {
            fates = fates.unless_halted(|state| self.trigger(state, "on_hurt", reaction(victim), Some(dealt)));
        }
        if !running.quiet && has_on_hit {
            fates = fates.unless_halted(|state| self.trigger(state, "on_hit", reaction(attacker), Some(dealt)));
        }
        if victim == Actor::Hero { fates.then(|state| self.drink(state)) } else { fates }
    }

    fn drink(&self, state: State) -> Fates {
        let view = self.view(&state, None);
        let is_low = || state.hero.hp <= view.whole(self.hero.get_or("potions.drink_at", "0"));
        if state.potions == 0 || !state.hero.stands() || !is_low() {
            return state.into();
        }
        Fates::over(weighed(view.roll(self.hero.get_or("potions.heal", "0"))), |heal| {
            let mut state = state.clone();
            state.potions -= 1;
            state.hero.heal(heal);
            self.drink(state)
        })
    }
}
