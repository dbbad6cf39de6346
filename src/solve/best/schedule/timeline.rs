//! A timeline as the search for a schedule sees it.

use rustc_hash::FxHashMap;

use crate::control::{Control, WorkMeter};
use crate::diagnostic::{ErrorKind, Result};
use crate::model::{Fields, Key, Millis, Scenario};
use crate::rules::program::{Program, Tallies};
use crate::rules::referee::{Game, Piece, Referee, Rollers, Sampler};

/// The size of a blow is the mean of so many.
const ROLLS_FOR_A_SIZE: u64 = 32;
const WORK_PER_SIZE: u64 = ROLLS_FOR_A_SIZE * 40 * WorkMeter::SCALAR;
/// A blow is heavy if it has at least this share of the size of the hardest.
const HEAVY: f64 = 0.3;
/// No piece of a timeline takes so many tasks, unless a script goes round for ever.
const PATIENCE: u64 = 20_000;
/// A step is compared with the last so many kinds of steps. The moves of a boss are fewer.
const KINDS_COMPARED: usize = 64;

/// An optional step.
pub struct Ability {
    pub step: usize,
    /// The position and the time of each of its occurrences, which a schedule knows by their index as *slots*.
    pub positions: Vec<usize>,
    pub times: Vec<Millis>,
    pub cooldown: Millis,
    /// How long it reduces blows, or 0.
    pub lasts: Millis,
}

/// For each ability, the slots at which it is used, ascending.
pub type Schedule = Vec<Vec<usize>>;

/// Something that happens under every schedule.
pub struct Stop {
    pub piece: Piece,
    pub at: Millis,
    /// The first position whose occurrence comes after it.
    pub next_position: usize,
    /// Whether a reduction can make a difference to it.
    pub may_strike: bool,
}

/// An occurrence that takes HP.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub position: usize,
    pub step: usize,
    pub at: Millis,
    /// The mean HP that it takes from heroes who are as at the start.
    pub size: f64,
}

pub struct Timeline {
    pub abilities: Vec<Ability>,
    /// The last is a wait of no time, after all occurrences.
    pub stops: Vec<Stop>,
    pub blows: Vec<Blow>,
    /// The times of the heavy ones, or of all occurrences if nothing takes HP.
    pub heavy_blows: Vec<Millis>,
    /// The reductions that are not optional: the position, the step and the end of each.
    pub fixed_reductions: Vec<(usize, usize, Millis)>,
    /// For each position, the first at which a step does the same.
    pub first_alike: Vec<usize>,
    pub has_chance: bool,
}

pub type Stage<'s> = Referee<'s, Sampler<'s>>;

impl Timeline {
    /// It forgets the counters that make no difference, so that more games are equal.
    pub fn referee<'s>(program: &'s Program, rollers: &'s Rollers, control: &Control) -> Result<Stage<'s>> {
        let mut referee = Referee::sampler(program, rollers, PATIENCE, control)?;
        referee.memory = program.counters.memory(Tallies::MEASURE);
        Ok(referee)
    }

    pub fn of(program: &Program, rollers: &Rollers, control: &Control) -> Result<Self> {
        let scenario = program.scenario;
        let has_scripts = scenario.sections().with_moves().any(|(_, fields)| fields.scripts().next().is_some());
        let strikes = |fields: &Fields| fields.scripts().any(|(_, script)| script.outline().strikes);
        let seconds_strike = scenario.heroes().iter().chain([scenario.rules()]).any(strikes);
        let mut timeline = Self {
            abilities: Vec::new(),
            stops: Vec::new(),
            blows: Vec::new(),
            heavy_blows: Vec::new(),
            fixed_reductions: Vec::new(),
            first_alike: first_alike(program),
            has_chance: false,
        };
        let referee = &mut Self::referee(program, rollers, control)?;
        let mut abilities = FxHashMap::default();
        let mut sizes = FxHashMap::default();
        let mut now = 0;
        for (position, appointment) in program.agenda.iter().enumerate() {
            let (step, at) = (appointment.step, appointment.at);
            let fields = &scenario.steps()[step];
            if at > now && (has_scripts || program.regenerates) {
                let piece = Piece::Wait(at - now);
                timeline.stops.push(Stop { piece, at, next_position: position, may_strike: seconds_strike });
            }
            now = at;
            let kind = timeline.first_alike[position];
            if kind == position {
                referee.workspace.meter.charge(WORK_PER_SIZE)?;
                sizes.insert(kind, size_of_blow(referee, position)?);
                timeline.has_chance |= referee.has_rolled();
            }
            let lasts = fields.time(Key::Lasts).unwrap_or(0);
            if scenario.is_optional(step) {
                let index = *abilities.entry(step).or_insert(timeline.abilities.len());
                if index == timeline.abilities.len() {
                    let cooldown = fields.time(Key::StepCooldown).unwrap_or(0);
                    timeline.abilities.push(Ability {
                        step,
                        positions: Vec::new(),
                        times: Vec::new(),
                        cooldown,
                        lasts,
                    });
                }
                timeline.abilities[index].positions.push(position);
                timeline.abilities[index].times.push(at);
                continue;
            }
            let may_strike = fields.has_attack() || strikes(fields);
            timeline.stops.push(Stop {
                piece: Piece::Occurrence(position),
                at,
                next_position: position + 1,
                may_strike,
            });
            timeline.fixed_reductions.extend((lasts > 0).then_some((position, step, at + lasts)));
            timeline.blows.extend((sizes[&kind] > 0.0).then_some(Blow { position, step, at, size: sizes[&kind] }));
        }
        timeline.stops.push(Stop { piece: Piece::Wait(0), at: now, next_position: usize::MAX, may_strike: false });
        timeline.heavy_blows = heavy(&timeline.blows).map(|blow| blow.at).collect();
        if timeline.heavy_blows.is_empty() {
            timeline.heavy_blows = timeline.stops.iter().map(|stop| stop.at).collect();
        }
        Ok(timeline)
    }

    /// The index of the first stop that comes after the occurrence at `position`.
    pub fn stop_after(&self, position: usize) -> usize {
        self.stops.partition_point(|stop| {
            stop.next_position <= position + usize::from(stop.piece == Piece::Occurrence(position))
        })
    }

    pub fn positions_in(&self, schedule: &Schedule) -> impl Iterator<Item = usize> {
        self.abilities
            .iter()
            .zip(schedule)
            .flat_map(|(ability, slots)| slots.iter().map(|&slot| ability.positions[slot]))
    }
}

/// Those of `blows` that are heavy beside the others.
pub fn heavy(blows: &[Blow]) -> impl Iterator<Item = &Blow> {
    let hardest = blows.iter().map(|blow| blow.size).fold(0.0, f64::max);
    blows.iter().filter(move |blow| blow.size >= HEAVY * hardest)
}

/// Says whether the run goes on. A model comes to games that no run does, so a fault of a script only ends that one.
pub fn survives(referee: &mut Stage, game: &mut Game, piece: Piece, reductions: &[usize], luck: u64) -> Result<bool> {
    match referee.play_piece(game, piece, reductions, luck) {
        Err(error) if error.kind() != ErrorKind::Stopped => Ok(false),
        played => played,
    }
}

/// The heroes have a shield that holds, so that a blow counts in full though it would kill.
fn size_of_blow(referee: &mut Stage, position: usize) -> Result<f64> {
    let start = referee.first_game().with_great_shields();
    let total = |game: &Game| game.heroes().iter().map(|hero| hero.known_hp() as f64 + hero.shield as f64).sum::<f64>();
    let mut taken = 0.0;
    for luck in 0..ROLLS_FOR_A_SIZE {
        let mut game = start.clone();
        survives(referee, &mut game, Piece::Occurrence(position), &[], luck)?;
        taken += (total(&start) - total(&game)).max(0.0);
    }
    Ok(taken / ROLLS_FOR_A_SIZE as f64)
}

fn first_alike(program: &Program) -> Vec<usize> {
    let mut kinds: Vec<(Fields, usize)> = Vec::new();
    let mut by_step = FxHashMap::default();
    let mut first_of = |step: usize, position: usize| {
        let fields = without_its_times(program.scenario, step);
        let known = kinds.iter().rev().take(KINDS_COMPARED).find(|(kind, _)| *kind == fields).map(|&(_, first)| first);
        kinds.extend(known.is_none().then_some((fields, position)));
        known.unwrap_or(position)
    };
    let steps = program.agenda.iter().map(|appointment| appointment.step).enumerate();
    steps.map(|(position, step)| *by_step.entry(step).or_insert_with(|| first_of(step, position))).collect()
}

fn without_its_times(scenario: &Scenario, step: usize) -> Fields {
    let mut fields = scenario.steps()[step].clone();
    for key in [Key::Name, Key::At, Key::Every, Key::Until, Key::Times] {
        fields.remove(key);
    }
    fields
}
