//! Whether an ending can happen at all, however rarely.
//!
//! Single runs settle most cases. The rest need a *search*: a pass with the same operations as a
//! pass over the probabilities, but with the weight 1 for every state that can be reached.
//!
//! A search trims nothing. It tries the cheap cases first: without potions before with them, and with few misses before
//! many.

use super::context::{Ending, Mode, OddsContext};
use super::extremes::Extremes;
use super::hero_distribution::HeroDistribution;
use super::question::OddsQuery;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::rules::{EffectTarget, Occurrence};

/// The rounds that the hero may waste on misses in each fight, in the first pass of a search.
const FIRST_SPARE_ROUNDS: f64 = 64.0;
/// What each further pass multiplies that by. It is large so that the earlier passes cost little beside the last.
const SPARE_ROUNDS_GROWTH: f64 = 16.0;

/// Whether the hero of a search has the scenario's potions.
#[derive(Clone, Copy, PartialEq)]
enum WithPotions {
    Kept,
    TakenAway,
}

/// Plays the single runs alone. Also gives the step at which the hero is stuck, if they get that far.
pub fn play_extremes(question: OddsQuery) -> Result<(Extremes, Option<usize>)> {
    let scenario = question.scenario;
    let workspace = &mut Workspace::new(question.control);
    let mut schedule = question.schedule(workspace)?;
    let mut extremes = Extremes::new(schedule.start, scenario.has_potions());
    while extremes.alive()
        && let Some(occurrence) = schedule.next(workspace)?
    {
        extremes.play(&occurrence, &mut workspace.meter).map_err(|error| scenario.in_step(occurrence.step, error))?;
        if occurrence.effect.stuck().is_some() {
            return Ok((extremes, Some(occurrence.step)));
        }
    }
    Ok((extremes, None))
}

/// Whether `ending` can happen: by `extremes`, which have played the scenario, or else by a search.
pub fn is_possible(question: OddsQuery, ending: Ending, extremes: &Extremes) -> Result<bool> {
    let known = match ending {
        Ending::Death => extremes.can_die(),
        Ending::Finish => extremes.can_live(),
    };
    if let Some(possible) = known {
        return Ok(possible);
    }
    // A hero who cannot die without potions cannot with them, and that search is far smaller.
    if ending == Ending::Death && question.scenario.has_potions() && !search(question, ending, WithPotions::TakenAway)?
    {
        return Ok(false);
    }
    search(question, ending, WithPotions::Kept)
}

/// A hero who regenerates while missing may reach ever new states, so short fights are tried first.
fn search(question: OddsQuery, ending: Ending, potions: WithPotions) -> Result<bool> {
    let context = &mut OddsContext::new(Mode::Search(ending), question.control);
    context.search.spare_rounds = FIRST_SPARE_ROUNDS;
    loop {
        context.search.cut_a_fight_short = false;
        if search_once(question, ending, potions, context)? {
            return Ok(true);
        }
        if !context.search.cut_a_fight_short {
            return Ok(false);
        }
        context.search.spare_rounds *= SPARE_ROUNDS_GROWTH;
    }
}

/// Whether one pass reaches `ending`.
fn search_once(question: OddsQuery, ending: Ending, potions: WithPotions, context: &mut OddsContext) -> Result<bool> {
    let scenario = question.scenario;
    let mut schedule = question.schedule(&mut context.workspace)?;
    let mut heroes = HeroDistribution::certain(schedule.start);
    let mut potions_to_find = scenario.potions_found();
    context.died = f64::from(!heroes.alive());
    while heroes.alive()
        && !context.found_death()
        && let Some(occurrence) = schedule.next(&mut context.workspace)?
    {
        context.search.potions_ahead = potions == WithPotions::Kept && potions_to_find > 0;
        play(&occurrence, &mut heroes, potions, context).map_err(|error| scenario.in_step(occurrence.step, error))?;
        potions_to_find = potions_to_find.saturating_sub(occurrence.effect.gain_potions);
    }
    Ok(match ending {
        Ending::Death => context.found_death(),
        Ending::Finish => heroes.alive(),
    })
}

fn play(
    occurrence: &Occurrence,
    heroes: &mut HeroDistribution,
    potions: WithPotions,
    context: &mut OddsContext,
) -> Result<()> {
    if potions == WithPotions::TakenAway {
        heroes.change_states(context, |state| state.potions = 0)?;
    }
    occurrence.play(heroes, context)
}
