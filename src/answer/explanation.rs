//! How do the numbers of one step come about?

use serde::{Serialize, Serializer};

use super::run::Run;
use super::{names, step_number};
use crate::control::Control;
use crate::diagnostic::{Error, Result, Setting};
use crate::model::{Key, Scenario};
use crate::solve::explain::{BlowDetails, Duel, ExplainedStep, FoeDetails, explain};
use crate::spelling::nearest;
use crate::text::quoted;

impl Scenario {
    /// [`run`](Self::run), with the first occurrence of one step taken apart: each side's blow, the length
    /// of the fight, and the attack at which it gets cheaper. `step` is its name, or its number from 1.
    ///
    /// With counters, scripts, moves or packs, it gives the usual blows for a hero as at the start of the run, and
    /// the moves and triggers of each side. For a party, the blows are those between each hero and each kind of monster.
    ///
    /// # Errors
    ///
    /// As for [`run_with`](Self::run_with); if there is no such step; and if the hero is stuck before it.
    pub fn explain(&self, step: &str, control: &Control) -> Result<Explanation> {
        let step = find_step(self, step)?;
        let run = self.run_with(control)?;
        if !self.listed_steps().contains(&step) {
            let error = Error::invalid(format!("{} is listed after the goal, where the run ends", self.mention(step)));
            return Err(error.context(Setting::Explain));
        }
        Ok(Explanation { run, details: explain(self, step, control)? })
    }
}

/// The index of the step whose name, or else whose number, is `wanted`.
fn find_step(scenario: &Scenario, wanted: &str) -> Result<usize> {
    let labels: Vec<_> = (0..scenario.steps().len()).map(|step| scenario.label(step)).collect();
    let named: Vec<_> = (0..labels.len()).filter(|&step| labels[step] == wanted).take(2).collect();
    let numbered = wanted.parse::<usize>().ok().filter(|number| (1..=labels.len()).contains(number));
    match (&named[..], numbered) {
        (&[step], _) => Ok(step),
        (_, Some(number)) => Ok(number - 1),
        (&[first, second], None) => {
            let candidates = format!("step {} or step {}", step_number(first), step_number(second));
            let error = Error::invalid(Setting::Explain + format!(" {} could be {candidates}", quoted(wanted)));
            Err(error.with_help("give its number"))
        }
        _ => {
            let help = match nearest(wanted, labels.iter().map(String::as_str)) {
                Some(name) => format!("did you mean {}?", quoted(name)),
                None => format!("give a name, or a number from 1 to {}", labels.len()),
            };
            let error = Error::invalid(format!("there is no step {}", quoted(wanted)));
            Err(error.context(Setting::Explain).with_help(help))
        }
    }
}

/// A run, and how the numbers of one of its steps come about. It serializes as the run does, with `explain`.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(crate) run: Run,
    pub(crate) details: ExplainedStep,
}

impl Explanation {
    /// The run of the whole scenario.
    pub fn run(&self) -> &Run {
        &self.run
    }
}

#[derive(Serialize)]
struct ExplanationJson<'a> {
    #[serde(flatten)]
    run: &'a Run,
    explain: DetailsJson,
}

#[derive(Serialize)]
struct DetailsJson {
    step: usize,
    hero: Option<BlowJson>,
    enemy: Option<BlowJson>,
    cheaper_at_attack: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    monsters: Option<Vec<MonsterJson>>,
}

#[derive(Serialize)]
struct MonsterJson {
    /// It has no blows for a party.
    #[serde(flatten)]
    duel: DuelJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    heroes: Option<Vec<DuelJson>>,
}

#[derive(Serialize)]
struct DuelJson {
    name: String,
    hero: Option<BlowJson>,
    enemy: Option<BlowJson>,
}

impl DuelJson {
    fn of(name: String, duel: Option<&Duel>) -> Self {
        let hero = duel.and_then(|duel| duel.hero_blow.as_ref()).map(blow_json);
        Self { name, hero, enemy: duel.and_then(|duel| duel.enemy_blow.as_ref()).map(blow_json) }
    }
}

impl MonsterJson {
    fn of(scenario: &Scenario, foe: &FoeDetails) -> Self {
        let of_hero = |duel: &Duel| DuelJson::of(names::fighter(scenario, duel.hero), Some(duel));
        Self {
            duel: DuelJson::of(names::fighter(scenario, foe.owner), foe.duels.first().filter(|_| !scenario.is_party())),
            heroes: scenario.is_party().then(|| foe.duels.iter().map(of_hero).collect()),
        }
    }
}

impl DetailsJson {
    fn of(scenario: &Scenario, details: &ExplainedStep) -> Self {
        match details {
            ExplainedStep::Plain(details) => Self {
                step: step_number(details.step),
                hero: details.hero_blow.as_ref().map(blow_json),
                enemy: details.enemy_blow.as_ref().map(blow_json),
                cheaper_at_attack: details.cheaper_at,
                monsters: None,
            },
            ExplainedStep::Scripted(details) => {
                let monster = |foe: &FoeDetails| MonsterJson::of(scenario, foe);
                let (hero, enemy) =
                    details.foes.first().map(monster).map_or((None, None), |first| (first.duel.hero, first.duel.enemy));
                let has_several = scenario.is_party() || scenario.steps()[details.step].has(Key::Pack);
                let monsters = has_several.then(|| details.foes.iter().map(monster).collect());
                Self { step: step_number(details.step), hero, enemy, cheaper_at_attack: None, monsters }
            }
        }
    }
}

#[derive(Serialize)]
struct BlowJson {
    hit_chance: f64,
    damage_chance: f64,
    crit_chance: f64,
    min_damage: i64,
    max_damage: i64,
    mean_damage: f64,
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let explain = DetailsJson::of(&self.run.scenario, &self.details);
        ExplanationJson { run: &self.run, explain }.serialize(serializer)
    }
}

fn blow_json(blow: &BlowDetails) -> BlowJson {
    BlowJson {
        hit_chance: blow.lands.yes,
        damage_chance: blow.hurts.yes,
        crit_chance: blow.crit.yes,
        min_damage: blow.landed.low,
        max_damage: blow.landed.high,
        mean_damage: blow.landed.mean,
    }
}
