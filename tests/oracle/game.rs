//! The rules of the game, blow by blow and pulse by pulse, on every state that the hero can be in.

use std::hash::Hash;

use dashu_ratio::RBig;
use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::amount::{Odds, floor, gather};
use crate::harness::{Checked, Fault};
use crate::sheet::{SECOND, Sheet, items};
use crate::weight::Weight;

/// A fight that can go on for ever is cut off once it shows no new state and holds less than this share of the weight.
const NEGLIGIBLE: f64 = 1e-18;
/// A fight that the hero cannot win never ends, if so many instants in a row bring no new state and no death.
const QUIET_INSTANTS: usize = 100;
/// After so long, such a fight is given up. The hero's HP may be rising for ever.
const HOPELESS_SECONDS: i64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Body {
    pub hp: i64,
    pub shield: i64,
    pub potions: i64,
    /// Ticks from now to the next pulse.
    due: i64,
    /// Pulses since the last bonus or reset.
    streak: i64,
}

pub type Crowd<W> = FxHashMap<Body, W>;

/// The monsters that are left, and the HP of the one in front.
type Pack = (i64, i64);

#[derive(Clone)]
struct Regen {
    amount: i64,
    bonus: i64,
    streak: i64,
    every: i64,
    delay: i64,
    resets: bool,
}

/// A step's blow against the hero.
struct Blow<W> {
    damage: Vec<(i64, W)>,
    hits: Vec<(i64, W)>,
    interrupts: bool,
}

#[derive(Clone)]
pub struct Game<'a, W> {
    pub sheet: Sheet<'a>,
    pub alive: Crowd<W>,
    /// `None` if that cannot happen. Callers may take the dead away.
    pub dead: Option<W>,
    pub stuck: Option<W>,
    /// The weight of fights that were cut off.
    pub slack: f64,
    /// Whether a potion can have been drunk.
    pub drank: bool,
    /// If not, whoever cannot hurt a monster is stuck at once. To a search it is all the same.
    pub plays_hopeless_fights: bool,
    /// Ticks from now to the end of each reduction, and the share that it lets through.
    reductions: Vec<(i64, RBig)>,
    regen: Option<Regen>,
    drink_at: i64,
    potion: Vec<(i64, W)>,
    /// The moves of a state that are left before the oracle gives up. An instant of a fight counts as 30.
    pub patience: usize,
}

fn put<K: Eq + Hash, W: Weight>(map: &mut FxHashMap<K, W>, key: K, weight: W) {
    map.entry(key).and_modify(|total| total.add(&weight)).or_insert(weight);
}

/// Adds `part`, with its weights multiplied by `share`, to `crowd`.
fn join<W: Weight>(crowd: &mut Crowd<W>, part: &Crowd<W>, share: &W) {
    part.iter().for_each(|(&body, weight)| put(crowd, body, weight.times(share)));
}

fn pile<W: Weight>(total: &mut Option<W>, weight: &W) {
    total.get_or_insert_with(|| W::of(&RBig::ZERO)).add(weight);
}

fn weighed<W: Weight>(odds: Odds<i64>) -> Vec<(i64, W)> {
    odds.into_iter().map(|(value, chance)| (value, W::of(&chance))).collect()
}

pub fn total<W: Weight>(crowd: &Crowd<W>) -> f64 {
    crowd.values().map(W::float).sum()
}

impl<'a, W: Weight> Game<'a, W> {
    pub fn new(scenario: &'a Value) -> Self {
        let sheet = Sheet::new(scenario);
        let hero = sheet.hero();
        let hp = [hero.get("hp").map(|hp| sheet.fixed(hp)), sheet.max_hp].into_iter().flatten().min().expect("HP");
        let (shield, potions) = (sheet.fixed(&hero["shield"]), sheet.count(&hero["potions"]["count"], 0));
        let mut game = Self {
            sheet,
            alive: Crowd::default(),
            dead: None,
            stuck: None,
            slack: 0.0,
            drank: false,
            plays_hopeless_fights: false,
            reductions: Vec::new(),
            regen: None,
            drink_at: 0,
            potion: Vec::new(),
            patience: 5_000_000,
        };
        game.read_hero();
        let due = game.regen.as_ref().map_or(0, |regen| regen.delay + regen.every);
        if hp > 0 {
            game.alive.insert(Body { hp, shield, potions, due, streak: 0 }, W::of(&RBig::ONE));
        } else {
            game.dead = Some(W::of(&RBig::ONE));
        }
        game
    }

    /// Reads the keys of the hero that may follow max HP.
    fn read_hero(&mut self) {
        let (sheet, hero) = (&self.sheet, self.sheet.hero());
        self.drink_at = sheet.fixed(&hero["potions"]["drink_at"]);
        self.potion = weighed(sheet.rolled(&hero["potions"]["heal"]));
        self.regen = hero.get("regen").map(|regen| Regen {
            amount: sheet.fixed(&regen["amount"]),
            bonus: sheet.fixed(&regen["bonus"]),
            streak: sheet.count(&regen["streak"], 1),
            every: sheet.ticks(&regen["every"], "1"),
            delay: sheet.ticks(&regen["delay"], "0"),
            resets: regen["reset_on_hit"] == true,
        });
    }

    fn healed(&self, body: Body, amount: i64) -> Body {
        Body { hp: (body.hp + amount).min(self.sheet.max_hp.unwrap_or(i64::MAX)), ..body }
    }

    fn tire(&mut self, moves: usize) -> Checked {
        self.patience = self.patience.checked_sub(moves).ok_or(Fault::TooLarge)?;
        Ok(())
    }

    /// Moves on by `ticks`. The pulse of the last instant comes only if that instant is `over`.
    fn aged(&self, crowd: Crowd<W>, ticks: i64, over: bool) -> Crowd<W> {
        let Some(regen) = &self.regen else { return crowd };
        let mut next = Crowd::default();
        for (mut body, weight) in crowd {
            body.due -= ticks;
            while body.due < 0 || (over && body.due == 0) {
                body.streak = (body.streak + 1) % regen.streak;
                body = self.healed(body, regen.amount + if body.streak == 0 { regen.bonus } else { 0 });
                body.due += regen.every;
            }
            put(&mut next, body, weight);
        }
        next
    }

    pub fn pass(&mut self, ticks: i64, over: bool) {
        let alive = std::mem::take(&mut self.alive);
        self.alive = self.aged(alive, ticks, over);
        self.reductions.iter_mut().for_each(|(left, _)| *left -= ticks);
        self.reductions.retain(|&(left, _)| left > 0);
    }

    /// One attack each by `monsters` monsters.
    fn attacked(&mut self, mut crowd: Crowd<W>, blow: &Blow<W>, monsters: i64) -> Checked<Crowd<W>> {
        for _ in 0..monsters {
            let mut after = Crowd::default();
            for (hits, chance) in &blow.hits {
                let mut part = Crowd::default();
                join(&mut part, &crowd, chance);
                join(&mut after, &self.hit(part, blow, *hits)?, &W::of(&RBig::ONE));
            }
            crowd = after;
        }
        Ok(crowd)
    }

    /// So many blows in a row.
    fn hit(&mut self, mut crowd: Crowd<W>, blow: &Blow<W>, hits: i64) -> Checked<Crowd<W>> {
        for _ in 0..hits {
            self.tire(crowd.len() * blow.damage.len())?;
            let (mut next, mut hurt) = (Crowd::default(), Crowd::default());
            for (before, weight) in crowd {
                for (damage, chance) in &blow.damage {
                    let absorbed = before.shield.min(*damage);
                    let mut body = Body { hp: before.hp - (damage - absorbed), ..before };
                    body.shield -= absorbed;
                    if body.hp <= 0 {
                        pile(&mut self.dead, &weight.times(chance));
                    } else if body.hp == before.hp {
                        put(&mut next, body, weight.times(chance));
                    } else {
                        if let Some(regen) = self.regen.as_ref().filter(|regen| regen.resets && blow.interrupts) {
                            (body.due, body.streak) = (regen.delay + regen.every, 0);
                        }
                        put(&mut hurt, body, weight.times(chance));
                    }
                }
            }
            while !hurt.is_empty() {
                for (body, weight) in std::mem::take(&mut hurt) {
                    if body.hp > self.drink_at || body.potions == 0 {
                        put(&mut next, body, weight);
                        continue;
                    }
                    self.drank = true;
                    for (heal, chance) in &self.potion {
                        let body = Body { potions: body.potions - 1, ..self.healed(body, *heal) };
                        put(&mut hurt, body, weight.times(chance));
                    }
                }
            }
            crowd = next;
        }
        Ok(crowd)
    }

    fn fight(&mut self, step: &Value, blow: &Blow<W>, strike: &[(i64, W)]) -> Checked {
        let (sheet, hero) = (&self.sheet, self.sheet.hero());
        let (ours, theirs) = (sheet.interval(&hero["interval"]), sheet.interval(&step["interval"]));
        let fresh = weighed::<W>(sheet.at_least_one(&step["hp"]));
        let hero_hits = weighed::<W>(sheet.few(&hero["hits"]));
        let pack_sizes = sheet.few(&step["count"]);
        let first = sheet.share(&step["first"], "0");

        let before = std::mem::take(&mut self.alive);
        let mut packs = FxHashMap::<Pack, Crowd<W>>::default();
        for (monsters, share) in pack_sizes {
            if monsters == 0 {
                join(&mut self.alive, &before, &W::of(&share));
                continue;
            }
            let mut opened = Crowd::default();
            for (attackers, chance) in gather([(0, RBig::ONE - &first), (monsters, first.clone())]) {
                let mut part = Crowd::default();
                join(&mut part, &before, &W::of(&(chance * &share)));
                join(&mut opened, &self.attacked(part, blow, attackers)?, &W::of(&RBig::ONE));
            }
            fresh.iter().for_each(|(hp, chance)| join(packs.entry((monsters, *hp)).or_default(), &opened, chance));
        }

        let can_miss = strike.iter().chain(&hero_hits).any(|&(number, _)| number == 0);
        let is_hopeless = [strike, &hero_hits].iter().any(|odds| odds.iter().all(|&(number, _)| number == 0));
        if is_hopeless && !self.plays_hopeless_fights {
            self.get_stuck(packs.into_values());
            return Ok(());
        }
        let (mut now, mut seen, mut quiet_instants) = (0, FxHashSet::default(), 0);
        loop {
            let dead_before = self.dead.take();
            let then = now;
            now = (then / ours * ours + ours).min(then / theirs * theirs + theirs);
            packs = packs.into_iter().map(|(pack, crowd)| (pack, self.aged(crowd, now - then, false))).collect();
            if now % ours == 0 {
                packs = self.hero_attacks(&packs, &hero_hits, strike, &fresh)?;
            }
            let (mut news, mut fighting) = (false, 0.0);
            for (pack, crowd) in std::mem::take(&mut packs) {
                let crowd = self.attacked(crowd, blow, if now % theirs == 0 { pack.0 } else { 0 })?;
                let crowd = self.aged(crowd, 0, true);
                self.tire(30 * crowd.len())?;
                if pack.0 == 0 {
                    join(&mut self.alive, &crowd, &W::of(&RBig::ONE));
                } else if !crowd.is_empty() {
                    let phase = now % ours.lcm(&theirs);
                    crowd.keys().for_each(|&body| news |= seen.insert((phase, pack, body)));
                    fighting += total(&crowd);
                    packs.insert(pack, crowd);
                }
            }
            let is_quiet = !news && self.dead.is_none();
            quiet_instants = if is_quiet { quiet_instants + 1 } else { 0 };
            dead_before.iter().for_each(|weight| pile(&mut self.dead, weight));
            if is_hopeless && quiet_instants > QUIET_INSTANTS {
                self.get_stuck(packs.into_values());
                return Ok(());
            }
            if is_hopeless && now > HOPELESS_SECONDS * SECOND {
                return Err(Fault::TooLarge);
            }
            if packs.is_empty() || (can_miss && !news && fighting <= NEGLIGIBLE * total(&before)) {
                self.slack += fighting;
                return Ok(());
            }
        }
    }

    /// One turn of the hero's, with each number of `hits`.
    fn hero_attacks(
        &mut self,
        packs: &FxHashMap<Pack, Crowd<W>>,
        hits: &[(i64, W)],
        strike: &[(i64, W)],
        fresh: &[(i64, W)],
    ) -> Checked<FxHashMap<Pack, Crowd<W>>> {
        let mut next = FxHashMap::<Pack, Crowd<W>>::default();
        for (hits, chance) in hits {
            let mut part = packs.clone();
            for _ in 0..*hits {
                part = self.struck(part, strike, fresh)?;
            }
            part.iter().for_each(|(&pack, crowd)| join(next.entry(pack).or_default(), crowd, chance));
        }
        Ok(next)
    }

    /// One blow of the hero's.
    fn struck(
        &mut self,
        packs: FxHashMap<Pack, Crowd<W>>,
        strike: &[(i64, W)],
        fresh: &[(i64, W)],
    ) -> Checked<FxHashMap<Pack, Crowd<W>>> {
        let mut next = FxHashMap::<Pack, Crowd<W>>::default();
        for ((left, hp), crowd) in packs {
            self.tire(crowd.len() * strike.len())?;
            for (damage, chance) in strike {
                let mut go = |pack: Pack, share: &W| join(next.entry(pack).or_default(), &crowd, share);
                if hp > *damage {
                    go((left, hp - damage), chance);
                } else if left > 1 {
                    fresh.iter().for_each(|(hp, share)| go((left - 1, *hp), &chance.times(share)));
                } else {
                    go((0, 0), chance);
                }
            }
        }
        Ok(next)
    }

    fn get_stuck(&mut self, crowds: impl IntoIterator<Item = Crowd<W>>) {
        crowds.into_iter().flatten().for_each(|(_, weight)| pile(&mut self.stuck, &weight));
    }

    /// Changes every body by every roll of the amount `value`, if there is one.
    fn receive(&mut self, value: Option<&Value>, change: impl Fn(&Self, Body, i64) -> Body) -> Checked {
        let Some(value) = value else { return Ok(()) };
        let (rolls, mut next) = (weighed::<W>(self.sheet.rolled(value)), Crowd::default());
        self.tire(self.alive.len() * rolls.len())?;
        for (&body, weight) in &self.alive {
            rolls.iter().for_each(|(roll, chance)| put(&mut next, change(self, body, *roll), weight.times(chance)));
        }
        self.alive = next;
        Ok(())
    }

    /// One occurrence of a step.
    pub fn take(&mut self, step: &'a Value) -> Checked {
        if self.alive.is_empty() {
            return Ok(());
        }
        if let Some(wait) = step.get("wait") {
            self.pass(self.sheet.ticks(wait, "0"), true);
        }
        for (item, number) in items(&step["takes"]) {
            let held = self.sheet.items.entry(item).or_default();
            *held -= number;
            if *held < 0 {
                let alive = std::mem::take(&mut self.alive);
                self.get_stuck([alive]);
                return Ok(());
            }
        }
        if step.get("attack").or(step.get("damage")).is_some() {
            let through = self.reductions.iter().fold(RBig::ONE, |product, (_, share)| product * share);
            let damage = self.sheet.blow(step, self.sheet.hero()).into_iter();
            let damage = weighed(gather(damage.map(|(damage, p)| (floor(&(RBig::from(damage) * &through)), p))));
            let blow =
                Blow { damage, hits: weighed(self.sheet.few(&step["hits"])), interrupts: step["interrupts"] != false };
            if step.get("hp").is_some() {
                let strike = self.sheet.blow(self.sheet.hero(), step);

                self.fight(step, &blow, &weighed(strike))?;
            } else {
                let alive = std::mem::take(&mut self.alive);
                self.alive = self.attacked(alive, &blow, 1)?;
            }
        }

        self.sheet.attack_gained += self.sheet.signed(&step["gain_attack"]);
        self.sheet.defense_gained += self.sheet.signed(&step["gain_defense"]);
        if let Some(gain) = step.get("gain_max_hp") {
            self.sheet.max_hp = self.sheet.max_hp.map(|max_hp| max_hp + self.sheet.fixed(gain));
            self.receive(Some(gain), Self::healed)?;
            self.read_hero();
        }
        self.receive(step.get("gain_potions"), |_, body, more| Body { potions: body.potions + more, ..body })?;
        for (item, number) in items(&step["gives"]) {
            *self.sheet.items.entry(item).or_default() += number;
        }
        self.receive(step.get("heal"), Self::healed)?;
        self.receive(step.get("gain_shield"), |_, body, more| Body { shield: body.shield + more, ..body })?;
        if let Some(share) = step.get("reduce") {
            self.reductions.push((self.sheet.ticks(&step["lasts"], "0"), RBig::ONE - self.sheet.share(share, "0")));
        }
        Ok(())
    }
}
