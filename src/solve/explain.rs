//! How the numbers of one step come about: its first occurrence, taken apart into plain figures.
//!
//! With scripts, what a step does depends on how the run has gone. It is then taken apart only as far as the usual
//! blows, for a hero as at the start.

use super::cheaper::next_attack;
use super::scripted::opening_blows;
use crate::control::Control;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::math::{Chance, Rational, Workspace};
use crate::model::{Key, Millis, Owner, Scenario};
use crate::rules::program::Program;
use crate::rules::{Action, Attack, Blow, Fight, Luck, Occurrence, Order, Roll, Schedule, StatGains, Stuck};

/// What can be said of a step.
#[derive(Clone, Debug)]
pub enum ExplainedStep {
    Plain(Box<StepDetails>),
    Scripted(ScriptedDetails),
}

/// A step of a scenario that is not plain.
#[derive(Clone, Debug)]
pub struct ScriptedDetails {
    pub step: usize,
    /// Each kind of monster, or the step itself if it is no fight.
    pub foes: Vec<FoeDetails>,
    /// Why the foes have no figures. An amount may divide by a counter that is 0 only at the start.
    pub obstacle: Option<Error>,
}

/// One kind of monster, as a hero who is as at the start would meet it.
#[derive(Clone, Debug)]
pub struct FoeDetails {
    pub owner: Owner,
    pub hp: Option<RollSummary>,
    pub count: Option<RollSummary>,
    /// One for each kind of hero, or for the first few of many. Empty if there is an obstacle.
    pub duels: Vec<Duel>,
}

/// The usual blows between one kind of monster and the first hero of one entry.
#[derive(Clone, Debug)]
pub struct Duel {
    pub hero: Owner,
    pub hero_blow: Option<BlowDetails>,
    pub enemy_blow: Option<BlowDetails>,
}

/// The first occurrence of a step, against the stats that the hero has by then.
#[derive(Clone, Debug)]
pub struct StepDetails {
    pub step: usize,
    /// What the hero has gained before it, and after it.
    pub gains_before: StatGains,
    pub gains_after: StatGains,
    pub wait: Millis,
    /// The share of a blow that gets through the reductions in force.
    pub kept: Rational,
    pub hero_blow: Option<BlowDetails>,
    pub enemy_blow: Option<BlowDetails>,
    pub action: ActionDetails,
    pub gain_potions: u64,
    pub heal: RollSummary,
    pub shield: RollSummary,
    /// The attack at which it gets cheaper.
    pub cheaper_at: Option<i64>,
}

#[derive(Clone, Debug)]
pub enum ActionDetails {
    None,
    NoMonster,
    Stuck(Stuck),
    Blows { hits: RollSummary },
    Fight(Box<FightDetails>),
}

/// One side's blow, with the formulas worked out.
#[derive(Clone, Debug)]
pub struct BlowDetails {
    pub lands: Chance,
    /// The chance that it lands and does damage.
    pub hurts: Chance,
    /// The damage of a blow that lands and is not critical.
    pub plain: RollSummary,
    pub crit: Chance,
    pub crit_damage: Rational,
    /// The damage of a blow that lands, with critical blows and reductions; and whether they change it.
    pub landed: RollSummary,
    pub landed_differs: bool,
}

#[derive(Clone, Debug)]
pub struct FightDetails {
    pub monsters: RollSummary,
    pub monster_hp: RollSummary,
    /// The blows that fell one monster, with the best and with the worst rolls.
    pub fewest_blows: u64,
    pub most_blows: u64,
    pub hero_can_miss: bool,
    pub hero: AttackRate,
    pub monster: AttackRate,
    /// The chance that the monsters get an opening attack.
    pub first: Chance,
    /// `None` if it depends on the rolls.
    pub length: Option<FightLength>,
}

/// So many blows every so many seconds.
#[derive(Clone, Debug)]
pub struct AttackRate {
    pub hits: RollSummary,
    pub interval: Rational,
}

#[derive(Clone, Debug)]
pub struct FightLength {
    pub rounds: u128,
    pub monster_blows: u128,
    /// What each of them deals, if that is not rolled.
    pub damage_each: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub struct RollSummary {
    pub low: i64,
    pub high: i64,
    pub mean: f64,
}

impl RollSummary {
    fn of(roll: &Roll) -> Self {
        Self { low: roll.low, high: roll.high, mean: roll.dist().mean() }
    }
}

/// Fails if the scenario is plain and the hero is stuck before the step.
pub fn explain(scenario: &Scenario, step: usize, control: &Control) -> Result<ExplainedStep> {
    let details = if scenario.is_plain() {
        match step_details(scenario, step, &mut Workspace::new(control)) {
            // The other explanation goes on without a roll that is too wide to list.
            Err(error) if error.is_too_large() => {
                scripted_details(scenario, step, control).map(ExplainedStep::Scripted)
            }
            details => details.map(|details| ExplainedStep::Plain(details.into())),
        }
    } else {
        scripted_details(scenario, step, control).map(ExplainedStep::Scripted)
    };
    details.map_err(|error| scenario.locate(error))
}

fn scripted_details(scenario: &Scenario, step: usize, control: &Control) -> Result<ScriptedDetails> {
    match foes(scenario, step, control) {
        Ok(foes) => Ok(ScriptedDetails { step, foes, obstacle: None }),
        Err(error) if error.kind() == ErrorKind::Stopped => Err(error),
        Err(error) => {
            let owners = Owner::all_in_step(step, &scenario.steps()[step]).filter(|(_, keys)| !keys.has(Key::Pack));
            let unknown = |(owner, _)| FoeDetails { owner, hp: None, count: None, duels: Vec::new() };
            Ok(ScriptedDetails { step, foes: owners.map(unknown).collect(), obstacle: Some(error) })
        }
    }
}

fn foes(scenario: &Scenario, step: usize, control: &Control) -> Result<Vec<FoeDetails>> {
    let unreduced = |blow: Option<Blow>| blow.map(|blow| blow_details(blow, &Rational::ONE)).transpose();
    let mut foes = Vec::new();
    let program = &Program::compile(scenario, Order::Only(step), None, control)?;
    for opening in opening_blows(program, control)? {
        let mut duels = Vec::new();
        for duel in opening.duels {
            let (hero_blow, enemy_blow) = (unreduced(duel.hero)?, unreduced(duel.theirs)?);
            duels.push(Duel { hero: Owner::Hero(duel.entry), hero_blow, enemy_blow });
        }
        foes.push(FoeDetails {
            owner: opening.monster,
            hp: opening.hp.as_ref().map(RollSummary::of),
            count: Some(RollSummary::of(&opening.count)),
            duels,
        });
    }
    Ok(foes)
}

fn step_details(scenario: &Scenario, step: usize, workspace: &mut Workspace) -> Result<StepDetails> {
    let mut schedule = Schedule::new(scenario, Order::Listed, workspace)?;
    let Occurrence { stats: gains, kept, effect, .. } = first_occurrence(scenario, step, &mut schedule, workspace)?;
    let resolver = &mut schedule.resolver;
    let fields = &scenario.steps()[step];

    // The blow of a hero who cannot hurt the monster is shown, since it tells why.
    let lacks_an_item = matches!(effect.stuck(), Some(Stuck::Lacks { .. }));
    let mut hero_blow = None;
    if fields.has(Key::Hp) && !lacks_an_item {
        hero_blow = Some(blow_details(resolver.hero_blow(step, gains, workspace)?, &Rational::ONE)?);
    }
    let mut enemy_blow = None;
    if (fields.has(Key::Attack) || fields.has(Key::Damage)) && !lacks_an_item {
        enemy_blow = Some(blow_details(resolver.step_blow(step, gains, workspace)?, &kept)?);
    }
    let action = match &effect.action {
        Action::None if fields.has(Key::Hp) => ActionDetails::NoMonster,
        Action::None if enemy_blow.is_some() => ActionDetails::Blows { hits: RollSummary::of(&Roll::ZERO) },
        Action::None => ActionDetails::None,
        Action::Stuck(why) => ActionDetails::Stuck(*why),
        Action::Unwinnable(_) => ActionDetails::Stuck(Stuck::CannotHurt),
        Action::Blows { hits, .. } => ActionDetails::Blows { hits: RollSummary::of(hits) },
        Action::Fight(fight) => ActionDetails::Fight(fight_details(fight, workspace)?.into()),
    };
    Ok(StepDetails {
        step,
        gains_before: gains,
        gains_after: effect.stats_after,
        wait: effect.wait,
        kept,
        hero_blow,
        enemy_blow,
        action,
        gain_potions: effect.gain_potions,
        heal: RollSummary::of(&effect.heal),
        shield: RollSummary::of(&effect.shield),
        cheaper_at: next_attack(scenario, step, gains, resolver, workspace),
    })
}

fn first_occurrence(
    scenario: &Scenario,
    step: usize,
    schedule: &mut Schedule,
    workspace: &mut Workspace,
) -> Result<Occurrence> {
    if scenario.steps()[step].is_absent() {
        return Err(Error::unsupported(format!("{} never happens: its `times` comes to 0", scenario.mention(step))));
    }
    let mut last_step = 0;
    while let Some(occurrence) = schedule.next(workspace)? {
        if occurrence.step == step {
            return Ok(occurrence);
        }
        last_step = occurrence.step;
    }
    let stuck_at = scenario.mention(last_step);
    Err(Error::unsupported(format!("{} is never reached: nobody gets past {stuck_at}", scenario.mention(step))))
}

/// `kept` is the share of it that gets through the reductions.
fn blow_details(blow: Blow, kept: &Rational) -> Result<BlowDetails> {
    let landed = blow.landed(kept)?;
    let (harmless, harmful) = landed.dist().split(0);
    let cases = [(Chance::NEVER, harmless), (Chance::ALWAYS, harmful)];
    let possible_cases = cases.into_iter().filter(|(_, values)| values.len() > 0);
    let hurts_if_landed = Chance::mean(possible_cases.map(|(hurts, values)| (hurts, values.total())));
    Ok(BlowDetails {
        lands: blow.lands,
        hurts: blow.lands.and(hurts_if_landed),
        plain: RollSummary::of(&blow.plain),
        crit: blow.crit,
        crit_damage: blow.crit_damage.clone(),
        landed: RollSummary::of(&landed),
        landed_differs: landed != blow.plain,
    })
}

fn fight_details(fight: &Fight, workspace: &mut Workspace) -> Result<FightDetails> {
    let mut length = None;
    if fight.has_fixed_length() && fight.has_fixed_opening() && fight.monster.hits.is_fixed() {
        let blow = &fight.monster.blow;
        length = Some(FightLength {
            rounds: fight.rounds(Luck::Worst),
            monster_blows: fight.monster_blows(Luck::Worst, &mut workspace.meter)?,
            damage_each: blow.is_fixed().then_some(blow.low),
        });
    }
    let rate = |attack: &Attack| AttackRate { hits: RollSummary::of(&attack.hits), interval: attack.interval.clone() };
    Ok(FightDetails {
        monsters: RollSummary::of(&fight.count),
        monster_hp: RollSummary::of(&fight.hp),
        fewest_blows: fight.blows_per_monster(Luck::Best),
        most_blows: fight.blows_per_monster(Luck::Worst),
        hero_can_miss: fight.can_miss(),
        hero: rate(&fight.hero),
        monster: rate(&fight.monster),
        first: fight.first,
        length,
    })
}
