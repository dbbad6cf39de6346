//! The steps of a route with scripts or state, each played by the referee from where the hero stands.
//!
//! Items are kept out of that carryover, or each sum of gold would make a new set of stats. A step is played without
//! any, and again with each that the hero turns out to lack. Those are what it takes, and what is held at its end
//! is what it gives.

use super::numbering::Numbering;
use super::{Played, Player, StatsId, blind};
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::limits;
use crate::model::{ItemCount, Key, Links, Side};
use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Carryover, Exact, Game, Halt, Referee, RoundFinder, Style};
use crate::rules::{HealingRules, PlainEffect, Stuck};
use crate::solve::plan::refusal::has_chance;
use crate::solve::shortcuts::ScriptShortcuts;

/// A carryover is kept twice, and takes about so many times what a set of plain stats does, counters aside.
const STAT_SETS_PER_CARRYOVER: usize = 5;
/// And one more for so many counters.
const COUNTERS_PER_STAT_SET: usize = 6;
/// The referee remembers what each amount came to, and is replaced when that takes 40 MB.
const MOST_STATES_OF_A_REFEREE: usize = limits::STATES / 10;

/// How one step goes, for a hero who can pay for it.
pub struct Passage {
    /// Where the hero stands after it. `None` if the hero is stuck or dies.
    pub carryover: Option<Carryover>,
    pub is_stuck: bool,
    pub sums: PlainEffect,
    pub trade: Links,
}

pub struct ScriptedPlayer<'s> {
    pub referee: Referee<'s, Exact>,
    step_of_kind: &'s [usize],
    scripts: &'s ScriptShortcuts,
    /// By item, the index of its counter.
    item_counters: Vec<usize>,
    carryovers: Numbering<Carryover>,
}

fn referee<'s>(program: &'s Program, control: &Control) -> Result<Referee<'s, Exact>> {
    Referee::exact(program, Style::AsWrittenWithFastPaths, Tallies::default(), control)
}

impl<'s> ScriptedPlayer<'s> {
    pub fn new(
        program: &'s Program,
        scripts: &'s ScriptShortcuts,
        step_of_kind: &'s [usize],
        control: &Control,
    ) -> Result<Self> {
        let mut referee = referee(program, control)?;
        let item_counters: Vec<_> = scripts.items.iter().map(|item| program.counters.index(Side::Hero, item)).collect();
        let (start, _) = carryover_and_items(&referee.start()?.0, scripts, &item_counters);
        Ok(Self { referee, step_of_kind, scripts, item_counters, carryovers: Numbering::starting_with(start) })
    }

    pub fn start(&self) -> &Carryover {
        self.carryovers.get(super::STARTING_STATS)
    }

    /// A step of `kind` for any HP. `None` if it cannot be told so; `hp` says how far it is worth trying.
    pub fn play_blind(&mut self, kind: usize, carryover: &Carryover, hp: i64) -> Result<Option<Passage>> {
        if !self.scripts.a_fall_is_final {
            return Ok(None);
        }
        match self.pay_and_play(kind, carryover, |referee, game| blind::play(referee, game, hp)) {
            // A real hero may be dead before it comes to that.
            Err(error) if error.kind() != ErrorKind::Stopped => Ok(None),
            passage => passage,
        }
    }

    /// `play` plays a game to the end of its step, or gives `None`.
    fn pay_and_play(
        &mut self,
        kind: usize,
        carryover: &Carryover,
        play: impl Fn(&mut Referee<'s, Exact>, &mut Game) -> Result<Option<(Halt, PlainEffect)>>,
    ) -> Result<Option<Passage>> {
        if self.referee.states() > MOST_STATES_OF_A_REFEREE {
            self.referee = referee(self.referee.program, self.referee.workspace.meter.control())?;
        }
        let mut carryover = carryover.clone();
        let mut trade = Links::default();
        loop {
            let mut game = self.referee.game_at(self.step_of_kind[kind], &carryover)?;
            let Some((ending, sums)) = play(&mut self.referee, &mut game)? else { return Ok(None) };
            if let Some(lacking) = self.lacking_item(kind, &ending) {
                carryover.counters[self.item_counters[lacking.item]] = lacking.count;
                trade.takes.push(lacking);
                continue;
            }
            let mut after = None;
            if matches!(ending, Halt::Arrived) {
                let (carryover, gives) = carryover_and_items(&game, self.scripts, &self.item_counters);
                after = Some(carryover);
                trade.gives = gives;
            }
            return Ok(Some(Passage { carryover: after, is_stuck: matches!(ending, Halt::Stuck(_)), sums, trade }));
        }
    }

    /// What a step of `kind` takes of an item, if the lack of that is its `ending`.
    fn lacking_item(&self, kind: usize, ending: &Halt) -> Option<ItemCount> {
        let &Halt::Stuck(Stuck::LacksCounter { entry, needs, .. }) = ending else { return None };
        let name = &self.referee.program.scenario.steps()[self.step_of_kind[kind]].items(Key::Takes)[entry].name;
        Some(ItemCount { item: self.scripts.items.binary_search(name).ok()?, count: needs })
    }
}

/// Where the hero of `game` stands as far as it matters, and apart from that the items that are held.
fn carryover_and_items(game: &Game, scripts: &ScriptShortcuts, item_counters: &[usize]) -> (Carryover, Vec<ItemCount>) {
    let mut carryover = game.carryover();
    if scripts.shield_is_renewed {
        carryover.shield = 0;
    }
    let mut items = Vec::new();
    for (item, &counter) in item_counters.iter().enumerate() {
        let count = std::mem::take(&mut carryover.counters[counter]);
        items.extend((count > 0).then_some(ItemCount { item, count }));
    }
    (carryover, items)
}

/// How the next step of `game` ends for a hero with `hp`, and sums that hold for just that HP.
fn play_with_hp(referee: &mut Referee<Exact>, game: &mut Game, hp: i64) -> Result<(Halt, PlainEffect)> {
    referee.follow_alone(game, hp, false);
    let mut finder = RoundFinder::default();
    loop {
        referee.driver.marks.clear();
        let halt = referee.advance(game)?;

        let ending = match halt {
            Halt::Pause if finder.has_come_round(0, game) => Halt::Stuck(Stuck::Endless),
            Halt::Pause => continue,
            Halt::Arrived | Halt::Died | Halt::Stuck(_) => halt,
            _ => return Err(referee.in_step(game, has_chance(referee.program.party_rules.has_allies))),
        };
        let hp_after = game.hero().known_hp();
        let sums = PlainEffect::new((hp - hp_after).max(0), (hp_after - hp).max(0), HealingRules::UNCAPPED);
        return Ok((ending, sums));
    }
}

impl Player for ScriptedPlayer<'_> {
    fn play(&mut self, kind: usize, stats: StatsId, hp: i64, depends_on_hp: bool) -> Result<Played> {
        let before = self.carryovers.get(stats).clone();
        let blind = if depends_on_hp { None } else { self.play_blind(kind, &before, hp)? };
        let depends_on_hp = blind.is_none();
        let passage = match blind {
            None => self.pay_and_play(kind, &before, |referee, game| play_with_hp(referee, game, hp).map(Some))?,
            passage => passage,
        };
        let Passage { carryover, is_stuck, sums, trade } = passage.expect("a step with a known HP comes to an end");
        let stats_after = carryover.map_or(stats, |carryover| self.carryovers.number(carryover));
        Ok(Played { stuck: is_stuck, stats_after, sums, trade, effect: None, depends_on_hp })
    }

    fn stat_sets_met(&self) -> usize {
        self.carryovers.len() * (STAT_SETS_PER_CARRYOVER + self.start().counters.len() / COUNTERS_PER_STAT_SET)
    }
}
