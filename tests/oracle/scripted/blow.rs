//! Whom a blow goes to, what it does, and all that it sets off.

use dashu_ratio::RBig;

use super::act::Running;
use super::fighter::{Id, Kind, Side};
use super::rules::Rules;
use super::state::{Fates, State};
use super::view::{Scope, View, rounded, weighed};
use crate::amount::{Odds, floor, gather};

impl Rules<'_> {
    /// Whom `owner` may pick: the first of a move's own `group`, or else the first foe by its `target` key.
    pub fn pick(&self, state: &State, owner: Id, group: Option<&str>) -> Vec<(Option<Id>, f64)> {
        let usual = if owner.side == Side::Heroes { "foes" } else { "random(foes)" };
        let text = group.unwrap_or(self.key_or(self.table(state, owner), "target", usual));
        let first = |members: Vec<Id>| members.into_iter().find(|id| group.is_some() || id.side != owner.side);
        let lists = self.view(state, Scope::of(owner)).group(text);
        lists.into_iter().map(|(members, chance)| (first(members), chance)).collect()
    }

    /// Picks anew if that is needed, and goes on with whom the next blow strikes, unless it is lost.
    fn aim(&self, state: State, running: Running, strike: impl Fn(State, Id) -> Fates) -> Fates {
        let scope = running.scope;
        let standing = |id: Option<Id>| id.filter(|&id| state[id].stands());
        let strike_at = |state: State, victim| match standing(victim) {
            Some(victim) => strike(state, victim),
            None => state.into(),
        };
        let Some(owner) = scope.owner else {
            return strike_at(state.clone(), self.view(&state, scope).whom("hero"));
        };
        if state[owner].has_fallen() {
            return state.into();
        }
        let target = scope.fixed.or(state.frame.picked);
        let is_ally = target.is_some_and(|target| target.side == owner.side);
        let victim = if is_ally { state.frame.kept_foe } else { target };
        if standing(victim).is_some() || (scope.fixed.is_some() && !is_ally) {
            return strike_at(state.clone(), victim);
        }
        Fates::over(self.pick(&state, owner, running.group.filter(|_| !is_ally)), |picked| {
            let mut state = state.clone();
            let remembered = if is_ally { &mut state.frame.kept_foe } else { &mut state.frame.picked };
            *remembered = picked.or(victim);
            strike_at(state, picked)
        })
    }

    pub fn hit(&self, state: State, amount: &str, running: Running) -> Fates {
        self.aim(state, running, |state, victim| {
            let damage = self.view(&state, Scope { fixed: Some(victim), ..running.scope }).roll(amount);
            Fates::over(weighed(damage), |damage| self.blow(state.clone(), running, victim, damage))
        })
    }

    /// The owner's usual attack, if it has one.
    pub fn attack(&self, state: State, running: Running) -> Fates {
        let table = self.table(&state, running.scope.owner);
        if !table.has_usual_attack() {
            return state.into();
        }
        let facing = |victim| Scope::facing(running.scope.owner, Some(victim));
        let strike = |state: State, victim| {
            let damage = self.view(&state, facing(victim)).damage();
            Fates::over(weighed(damage), |damage| self.blow(state.clone(), running, victim, damage))
        };
        self.aim(state, running, |state, victim| {
            let hits = self.view(&state, facing(victim)).roll(table.get_or("hits", "1"));
            Fates::over(weighed(hits), |hits| {
                Fates::from(state.clone()).for_each(0..hits, |state, _| self.aim(state, running, strike))
            })
        })
    }

    /// One blow on a victim that stands, and all that it sets off.
    fn blow(&self, mut state: State, running: Running, victim: Id, damage: i64) -> Fates {
        self.tire();
        if self.is_tired() {
            return state.into();
        }
        // Reductions are on timelines, where only heroes are struck.
        let damage = floor(&state.reductions.iter().fold(RBig::from(damage), |left, (_, share)| left * share));
        let absorbed = damage.min(state[victim].counter("shield"));
        state[victim].add("shield", -absorbed);
        let hp = state[victim].hp;
        let dealt = (damage - absorbed).min(hp);
        if dealt == 0 {
            return state.into();
        }
        let attacker = running.scope.owner;
        let interrupts = self.table(&state, attacker).get("interrupts") != Some("0");
        if interrupts && self.table(&state, victim).get("regen.reset_on_hit") == Some("1") {
            self.restart_regeneration(&mut state, victim);
        }
        let is_quiet = ["on_hurt", "on_hit", "on_death"].contains(&running.key);
        self.set_hp(state, victim, hp - dealt).then(|state| {
            let may_drink = state[victim].kind == Kind::Hero && state[victim].stands();
            let fates = if is_quiet { state.into() } else { self.answer(state, attacker, victim, dealt) };
            if may_drink { fates.then(|state| self.drink(state, victim)) } else { fates }
        })
    }

    /// Runs `on_hurt` and `on_hit`.
    fn answer(&self, state: State, attacker: Option<Id>, victim: Id, dealt: i64) -> Fates {
        let reaction = |scope, key| Running { dealt: Some(dealt), ..Running::new(scope, key) };
        let on_hit = reaction(Scope::facing(attacker, Some(victim)), "on_hit");
        let step = self.step(&state);
        self.react(state, reaction(Scope::facing(Some(victim), attacker), "on_hurt")).unless_halted(|state| {
            match (attacker, step.script("on_hit")) {
                (Some(_), _) => self.react(state, on_hit),
                // The `on_hit` of a step that is a fight belongs to its monsters.
                (None, Some(script)) if step.pack.is_empty() => self.run(state, script, on_hit, |_| {}),
                (None, _) => state.into(),
            }
        })
    }

    fn drink(&self, state: State, hero: Id) -> Fates {
        let (table, view) = (self.table(&state, hero), self.view(&state, Scope::of(hero)));
        let is_low = || state[hero].hp <= view.whole(table.get_or("potions.drink_at", "0"));
        if state[hero].potions == 0 || !state[hero].stands() || !is_low() {
            return state.into();
        }
        Fates::over(weighed(view.roll(table.get_or("potions.heal", "0"))), |heal| {
            let mut state = state.clone();
            state[hero].potions -= 1;
            state[hero].heal(heal);
            self.drink(state, hero)
        })
    }
}

/// These are for the view of an attacker that faces the defender.
impl View<'_, '_> {
    /// A formula or a chance that is written in `scope`, with each stat of the blow that it reads rolled once.
    fn formula(self, text: &str, scope: Scope) -> Odds<RBig> {
        let (attacker, defender) = (self.scope.owner, self.scope.fixed);
        let stats = [
            ("atk", attacker, "attack"),
            ("def", defender, "defense"),
            ("acc", attacker, "accuracy"),
            ("eva", defender, "evasion"),
        ];
        let parsed = self.rules.parse(text);
        let is_read = |name: &str| parsed.names.iter().any(|read| read == name);
        let is_rolled = |name: &str| self.stats.iter().any(|stat| stat.0 == name);
        let Some((name, owner, key)) = stats.into_iter().find(|stat| is_read(stat.0) && !is_rolled(stat.0)) else {
            return Self { scope, ..self }.odds(text);
        };
        gather(self.stat(owner, key).into_iter().flat_map(|(value, share)| {
            let stats = [self.stats, &[(name, value)]].concat();
            let odds = View { stats: &stats, ..self }.formula(text, scope);
            odds.into_iter().map(move |(value, chance)| (value, chance * &share))
        }))
    }

    /// What one blow of a usual attack does before reductions and shields; a miss does 0.
    fn damage(self) -> Odds<i64> {
        let (rules, attacking) = (self.rules, self.scope);
        let defending = Scope::facing(attacking.fixed, attacking.owner);
        let (ours, theirs) = (rules.table(self.state, attacking.owner), rules.table(self.state, defending.owner));
        let chance = |text: &str, scope| {
            let rolls = self.formula(text, scope);
            rolls.into_iter().fold(RBig::ZERO, |mean, (x, p)| mean + x.clamp(RBig::ZERO, RBig::ONE) * p)
        };
        let mut lands = chance(ours.get_or("hit_chance", "1"), attacking);
        let damage = if let Some(damage) = ours.get("damage") {
            self.roll(damage)
        } else {
            lands *= RBig::ONE - chance(theirs.get_or("dodge_chance", "0"), defending);
            lands *= chance(rules.key_or(ours, "hit_formula", "1"), attacking);
            rounded(self.formula(rules.key_or(ours, "attack_formula", "atk - def"), attacking), 0)
        };
        let critical = &lands * chance(ours.get_or("crit_chance", "0"), attacking);
        let factor = self.exact(ours.get_or("crit_damage", "2"));
        let mut entries = vec![(0, RBig::ONE - &lands)];
        for (damage, chance) in damage {
            entries.push((floor(&(RBig::from(damage) * &factor)), &chance * &critical));
            entries.push((damage, chance * (&lands - &critical)));
        }
        gather(entries)
    }
}
