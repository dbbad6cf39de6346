//! A fight of uncertain length, followed turn by turn in the [`TurnOrder`].
//!
//! The monsters are in some [`Stage`]: how many have fallen, and how many blows have landed on the
//! next. Each stage has its own distribution of heroes. A turn of the hero's moves heroes between
//! stages, and a turn of the monsters' strikes the heroes of each.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::blows;
use super::context::OddsContext;
use super::first_monster::FirstMonster;
use super::healing::regenerate;
use super::hero_distribution::HeroDistribution;
use super::monster_chain::MonsterChain;
use super::rolled_count::CountCase;
use super::stages::{self, Stage, Stages};
use crate::diagnostic::Result;
use crate::rules::{Actor, Fight, HealingRules, Luck, QuietTime, TurnIntervals, TurnOrder};

/// The memory of an entry of [`Fighting::seen`], counted in states.
const STATES_PER_SEEN_ENTRY: u128 = 100;

/// Plays `fight`, whose number of monsters is fixed, and leaves the winners in `heroes`. Gives the sum
/// over them of weight × rounds fought.
pub fn follow(
    heroes: &mut HeroDistribution,
    fight: &Fight,
    chain: &mut MonsterChain,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<f64> {
    let intervals = align_clocks(heroes, fight, healing, context)?;
    let mut order = TurnOrder::new(intervals, fight.first.possible());
    let mut fighting = Fighting::new(std::mem::take(heroes), fight, intervals, chain, healing, context)?;
    let mut weighted_rounds = 0.0;
    while !fighting.is_over() && !context.found_death() {
        let turn = order.next_turn();
        fighting.pass_time(turn.wait, context)?;
        match turn.actor {
            Actor::OpeningMonsters => fighting.opening_attack(context)?,
            Actor::Monsters => fighting.monsters_attack(context)?,
            Actor::Hero => {
                let mut winners = fighting.hero_attacks(context)?;
                weighted_rounds += fighting.rounds * winners.total_weight(&context.workspace);
                regenerate(&mut winners, |_| TurnOrder::AFTER_LAST_TURN, healing, context)?;
                heroes.merge(winners, &mut context.workspace)?;
                if context.is_search() && fight.can_miss() {
                    fighting.bound_search(&order, context)?;
                }
            }
        }
        fighting.forget_empty_stages();
    }
    if healing.regen.is_some() {
        heroes.change_states(context, |state| state.clock.coarsen())?;
    }
    heroes.prune(context)?;
    Ok(weighted_rounds)
}

/// Puts every regeneration clock on a tick that also measures both intervals, and gives them in it.
fn align_clocks(
    heroes: &mut HeroDistribution,
    fight: &Fight,
    healing: &HealingRules,
    context: &mut OddsContext,
) -> Result<TurnIntervals> {
    if healing.regen.is_none() {
        return fight.intervals();
    }
    let (intervals, ticks_per_milli) = fight.intervals_on(heroes.healthiest().map(|vitals| vitals.clock))?;
    heroes.change_states(context, |state| state.clock.refine(ticks_per_milli))?;
    Ok(intervals)
}

/// About how many blows of the hero's, or turns of the monsters', the fight has: whichever is more.
pub fn expected_blows(fight: &Fight, intervals: TurnIntervals) -> f64 {
    let by_means = fight.hp.dist().mean() / fight.hero.blow.dist().mean();
    let hero_blows = fight.pack_size(Luck::Worst) as f64 * by_means.max(fight.blows_per_monster(Luck::Best) as f64);
    let monster_turns = hero_blows / fight.hero.hits.dist().mean() * intervals.hero as f64 / intervals.monsters as f64;
    hero_blows.max(monster_turns)
}

/// The heroes who have neither won nor died yet.
struct Fighting<'a> {
    fight: &'a Fight,
    healing: &'a HealingRules,
    chain: &'a mut MonsterChain,
    pack_size: u64,
    /// The numbers of blows that a turn of the hero's can have.
    hero_hits: Rc<[CountCase]>,
    /// Fast path: all the stages in which no monster has fallen, as one.
    ///
    /// In each of them the whole pack has attacked at every turn, so the hero has fared the same. One
    /// distribution and a plain weight for each stage are then enough. A search does not use this, since
    /// it prunes each stage on its own, and nor does a hero whose number of blows is rolled.
    facing_the_first: HeroDistribution,
    first_monster: FirstMonster,
    /// All other stages.
    stages: Stages,
    /// The hero's turns so far.
    rounds: f64,
    /// The hero's blows and the monsters' turns so far, and about how many there will be, for the limit on blows.
    blows: u64,
    expected_blows: f64,
    /// The rounds after which a search gives up; infinite in any other pass.
    max_rounds: f64,
    /// In a search, the heroes met after earlier rounds, by the ticks to the monsters' turn and the stage.
    seen: BTreeMap<(i128, Stage), HeroDistribution>,
}

impl<'a> Fighting<'a> {
    fn new(
        heroes: HeroDistribution,
        fight: &'a Fight,
        intervals: TurnIntervals,
        chain: &'a mut MonsterChain,
        healing: &'a HealingRules,
        context: &mut OddsContext,
    ) -> Result<Self> {
        let mut facing_the_first = HeroDistribution::default();
        let mut stages = BTreeMap::new();
        let mut max_rounds = f64::INFINITY;
        if context.is_search() {
            max_rounds = fight.rounds(Luck::Worst) as f64 + context.search.spare_rounds;
        }
        if context.is_search() || !fight.hero.hits.is_fixed() {
            stages.insert(Stage::default(), heroes);
        } else {
            facing_the_first = heroes;
        }
        Ok(Self {
            fight,
            healing,
            chain,
            pack_size: fight.pack_size(Luck::Worst),
            hero_hits: CountCase::all_of(&fight.hero.hits, context)?.into(),
            facing_the_first,
            first_monster: FirstMonster::unhurt(),
            stages,
            rounds: 0.0,
            blows: 0,
            expected_blows: expected_blows(fight, intervals),
            max_rounds,
            seen: BTreeMap::new(),
        })
    }

    fn is_over(&self) -> bool {
        self.facing_the_first.is_empty() && self.stages.is_empty()
    }

    fn states_in_stages(&self) -> usize {
        self.stages.values().map(HeroDistribution::states).sum()
    }

    fn forget_empty_stages(&mut self) {
        self.stages.retain(|_, heroes| !heroes.is_empty());
    }

    fn distributions(&mut self) -> impl Iterator<Item = &mut HeroDistribution> {
        self.stages.values_mut().chain([&mut self.facing_the_first])
    }

    fn count_blow(&mut self, context: &mut OddsContext) -> Result<()> {
        self.blows += 1;
        context.count_blow(self.blows, self.expected_blows)
    }

    /// Lets the time before a turn pass.
    fn pass_time(&mut self, time: QuietTime, context: &mut OddsContext) -> Result<()> {
        // No pulse comes between two turns of one instant.
        if time.ticks == 0 {
            return Ok(());
        }
        let healing = self.healing;
        for heroes in self.distributions() {
            regenerate(heroes, |_| time, healing, context)?;
        }
        Ok(())
    }

    /// Mixes the heroes who suffer an opening attack with those who do not.
    fn opening_attack(&mut self, context: &mut OddsContext) -> Result<()> {
        let Self { fight, healing, pack_size, .. } = *self;
        let attacked = context.weight(fight.first.yes, fight.first.possible());
        let spared = context.weight(fight.first.no, !fight.first.certain());
        let attack = fight.blows_of_turn(pack_size);
        for heroes in self.distributions().filter(|heroes| !heroes.is_empty()) {
            let mut mixture = HeroDistribution::default();
            mixture.add_scaled(heroes, spared, &mut context.workspace)?;
            context.in_branch(attacked, |context| blows::take(heroes, attack, healing, context))?;
            mixture.add_scaled(heroes, attacked, &mut context.workspace)?;
            *heroes = mixture;
        }
        Ok(())
    }

    /// One turn of the monsters that stand.
    fn monsters_attack(&mut self, context: &mut OddsContext) -> Result<()> {
        self.count_blow(context)?;
        let Self { fight, healing, pack_size, .. } = *self;
        let states_outside_fight = context.states_elsewhere;
        let states = self.states_in_stages();
        context.states_elsewhere += states;
        let heroes = &mut self.facing_the_first;
        if !heroes.is_empty() {
            let attack = fight.blows_of_turn(pack_size);
            let weight = self.first_monster.weight_of_standing();
            context.in_branch(weight, |context| blows::take(heroes, attack, healing, context))?;
        }
        context.share_out(self.stages.iter_mut(), states, |(stage, heroes), context| {
            blows::take(heroes, fight.blows_of_turn(pack_size - stage.fallen), healing, context)
        })?;
        context.states_elsewhere = states_outside_fight;
        Ok(())
    }

    /// One turn of the hero's. Takes out those who win in it, and gives them.
    fn hero_attacks(&mut self, context: &mut OddsContext) -> Result<HeroDistribution> {
        self.rounds += 1.0;
        let mut winners = HeroDistribution::default();
        // The stages of those whose turn has had all its blows, while the turns of others go on.
        let mut finished = BTreeMap::new();
        let mut struck = 0;
        for case in self.hero_hits.clone().iter() {
            while struck < case.count && !self.is_over() {
                self.count_blow(context)?;
                self.strike(&mut winners, context)?;
                struck += 1;
            }
            if self.is_over() || case.weight_above == 0.0 {
                break;
            }
            self.set_aside(case, &mut finished, context)?;
        }
        for (stage, mut heroes) in finished {
            // Those whose turn had no blow have not been pruned by one.
            heroes.prune(context)?;
            self.stages.entry(stage).or_default().merge(heroes, &mut context.workspace)?;
        }
        Ok(winners)
    }

    /// Moves to `finished` the share of each stage for which the hero's turn ends with the blows of `case`.
    fn set_aside(&mut self, case: &CountCase, finished: &mut Stages, context: &mut OddsContext) -> Result<()> {
        let ends = context.weight(case.weight / case.weight_of_reaching(), true);
        let goes_on = context.weight(case.weight_above / case.weight_of_reaching(), true);
        for (&stage, heroes) in &mut self.stages {
            let all = std::mem::take(heroes);
            finished.entry(stage).or_default().add_scaled(&all, ends, &mut context.workspace)?;
            heroes.add_scaled(&all, goes_on, &mut context.workspace)?;
        }
        Ok(())
    }

    /// One blow of the hero's, which misses, lands or fells a monster.
    fn strike(&mut self, winners: &mut HeroDistribution, context: &mut OddsContext) -> Result<()> {
        if !self.stages.is_empty() {
            stages::strike(&mut self.stages, self.chain, context)?;
        }
        if let Some(won) = self.stages.remove(&Stage { fallen: self.pack_size, landed: 0 }) {
            winners.merge(won, &mut context.workspace)?;
        }
        if !self.facing_the_first.is_empty() {
            let falls = self.first_monster.strike(self.chain, context)?;
            let next = Stage { fallen: 1, landed: 0 };
            let destination = if self.pack_size == 1 { winners } else { self.stages.entry(next).or_default() };
            destination.add_scaled(&self.facing_the_first, falls, &mut context.workspace)?;
            if self.first_monster.has_fallen() {
                self.facing_the_first = HeroDistribution::default();
            }
        }

        let states = self.states_in_stages();
        context.share_out(self.stages.values_mut(), states, |heroes, context| heroes.prune(context))?;
        self.forget_empty_stages();
        Ok(())
    }

    /// In a search no weight fades, so a hero who can miss would fight for ever. After a round this
    /// drops the heroes who have been here before, and all of them once the spare rounds are used up.
    fn bound_search(&mut self, order: &TurnOrder, context: &mut OddsContext) -> Result<()> {
        for (&stage, heroes) in &mut self.stages {
            let seen = self.seen.entry((order.ticks_to_monsters(), stage)).or_default();
            heroes.retain_unseen(seen, context)?;
        }
        context.workspace.meter.admit(self.seen.len() as u128 * STATES_PER_SEEN_ENTRY)?;
        if self.rounds > self.max_rounds {
            context.search.cut_a_fight_short |= self.stages.values().any(|heroes| !heroes.is_empty());
            self.stages.clear();
        }
        Ok(())
    }
}
