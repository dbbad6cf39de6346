//! Keys of one step, or of the hero, that are each valid but make no sense together.

use super::amount::{Name, Stat};
use super::fields::Fields;
use super::key::{Key, KeyScope, Use};
use crate::diagnostic::{Error, Place};
use crate::limits;

/// A key that does not fit the keys beside it.
pub struct Conflict {
    pub key: Key,
    problem: &'static str,
    help: &'static str,
}

impl Conflict {
    /// The first conflict among the keys of `step`.
    pub fn in_step(step: &Fields, rules: &Fields) -> Option<Self> {
        let misplaced = step.iter().find_map(|(key, _)| misplaced_key(step, key));
        misplaced
            .or_else(|| combat_conflict(step, rules))
            .or_else(|| idle_target(step))
            .or_else(|| cooldown_conflict(step))
            .or_else(|| repeat_conflict(step))
            .or_else(|| reduction_conflict(step))
            .or_else(|| late_repeat(step))
            .or_else(|| optional_goal(step))
    }

    /// The first conflict among the keys of an entry of a pack, or of a monster that is summoned.
    pub fn in_pack_entry(entry: &Fields, rules: &Fields) -> Option<Self> {
        let lacks_hp = Self {
            key: Key::Hp,
            problem: "a monster of a pack needs `hp`",
            help: "give it `hp`, or call a monster that has it with `monster`",
        };
        combat_conflict(entry, rules).or((!entry.has(Key::Hp)).then_some(lacks_hp))
    }

    /// The first conflict among the keys of `hero`.
    pub fn in_hero(hero: &Fields) -> Option<Self> {
        unlimited_conflict(hero).or_else(|| regen_conflict(hero)).or_else(|| potions_conflict(hero))
    }

    /// `place` is where the key stands.
    pub fn into_error(self, place: Place) -> Error {
        Error::invalid(self.problem).with_help(self.help).at(place)
    }
}

/// Whether `key` belongs to another kind of step.
fn misplaced_key(step: &Fields, key: Key) -> Option<Conflict> {
    match key.used_by() {
        Use::Route if step.has(Key::At) => Some(Conflict {
            key,
            problem: "this key is for routes, and a step with `at` is on a timeline",
            help: "remove it, or remove every `at`",
        }),
        Use::Timeline if key == Key::StepCooldown && !step.has(Key::At) => Some(Conflict {
            key,
            problem: "this key is for moves, and for the optional steps of a timeline",
            help: "write it in a move, under [[step.move]]; the time between a monster's attacks is `interval`",
        }),
        Use::Timeline if !step.has(Key::At) => Some(Conflict {
            key,
            problem: "this key is for timelines",
            help: "give every step an `at`, or repeat a step of a route with `times`",
        }),
        _ if step.has(Key::Pack) && key != Key::Name && key.stands_in(KeyScope::PackEntry) => Some(Conflict {
            key,
            problem: "this key describes a monster, and the step has a `pack`",
            help: match key {
                Key::Count => "give each entry of the pack its own `count`, or repeat the fight with `times`",
                _ => "write it in an entry of the pack, or under [monsters]",
            },
        }),
        Use::Fighter | Use::Monster if !step.is_fight() => Some(Conflict {
            key,
            problem: "this key describes a monster, and the step has no `hp`",
            help: match key {
                Key::Count => "repeat a step with `times`, or a blow with `hits`",
                Key::Defense => "add `hp` to make it a fight; `gain_defense` raises the hero's",
                Key::MonsterShield => "add `hp` to make it a fight; `gain_shield` raises the hero's",
                Key::Counters => "add `hp` to make it a fight; `gives` and `do` change the hero's counters",
                _ if key.is_scripted() => {
                    "a step that is no fight can have only `do` and `on_hit`; the hero's go under [hero]"
                }
                _ => "add `hp` to make it a fight",
            },
        }),
        _ => None,
    }
}

fn combat_conflict(step: &Fields, rules: &Fields) -> Option<Conflict> {
    // A table of monsters replaces this key by the monster's own, so here there was no table.
    if step.has(Key::Monster) {
        return Some(Conflict {
            key: Key::Monster,
            problem: "there is no table of monsters to look it up in",
            help: "name one with `monsters_file` at the top of the scenario, or describe the monster under [monsters]",
        });
    }
    if step.has(Key::Attack) && step.has(Key::Damage) {
        return Some(Conflict {
            key: Key::Damage,
            problem: "a step has `attack` or `damage`, never both",
            help: "`attack` goes through the formulas; `damage` skips them",
        });
    }
    if step.has(Key::Hp) && !step.can_act(rules) {
        return Some(Conflict {
            key: Key::Hp,
            problem: "a monster needs `attack` or `damage`",
            help: "write `damage = 0` for a harmless one, or `heal` to give the hero HP",
        });
    }
    let reads_atk = |key: &Key| step.amount(*key).is_some_and(|chance| chance.reads(&Name::Stat(Stat::Atk)));
    if step.has(Key::Damage)
        && let Some(key) = [Key::HitChance, Key::CritChance].into_iter().find(reads_atk)
    {
        return Some(Conflict {
            key,
            problem: "this reads `atk`, and a step with `damage` has no `attack`",
            help: "read `acc`, or write `attack` in place of `damage`",
        });
    }
    None
}

fn idle_target(step: &Fields) -> Option<Conflict> {
    const FOR_EACH_TARGET: [Key; 9] = [
        Key::Hp,
        Key::Attack,
        Key::Damage,
        Key::Heal,
        Key::GainShield,
        Key::GainAttack,
        Key::GainDefense,
        Key::GainMaxHp,
        Key::GainPotions,
    ];
    (step.has(Key::Target) && !FOR_EACH_TARGET.into_iter().any(|key| step.has(key))).then_some(Conflict {
        key: Key::Target,
        problem: "this says who gets the step's blows, gains, `heal` and `gain_shield`, and it has none",
        help: "a script picks its own, as in do = \"each random(heroes) { target.hp -= 5 }\"",
    })
}

fn cooldown_conflict(step: &Fields) -> Option<Conflict> {
    (step.has(Key::StepCooldown) && step.flag(Key::Optional) != Some(true)).then_some(Conflict {
        key: Key::StepCooldown,
        problem: "only an optional step can have a cooldown",
        help: "add `optional = true`, or space its repeats with `every`",
    })
}

fn repeat_conflict(step: &Fields) -> Option<Conflict> {
    if step.has(Key::Every) && step.has(Key::Times) == step.has(Key::Until) {
        return Some(Conflict {
            key: Key::Every,
            problem: "this needs either `times` or `until`, and not both",
            help: "`times` counts all occurrences; `until` is the last possible instant",
        });
    }
    if step.has(Key::Until) && !step.has(Key::Every) {
        return Some(Conflict {
            key: Key::Until,
            problem: "this needs `every`",
            help: "say how many seconds lie between the repeats",
        });
    }
    if step.has(Key::Until) && step.time(Key::Until) < step.time(Key::At) {
        return Some(Conflict {
            key: Key::Until,
            problem: "this is before `at`",
            help: "`until` is a time from the start, not a duration",
        });
    }
    None
}

fn reduction_conflict(step: &Fields) -> Option<Conflict> {
    if step.has(Key::Reduce) && !step.has(Key::Lasts) {
        return Some(Conflict {
            key: Key::Reduce,
            problem: "this needs `lasts`",
            help: "say for how many seconds blows do less",
        });
    }
    if step.has(Key::Lasts) && !step.has(Key::Reduce) {
        return Some(Conflict {
            key: Key::Lasts,
            problem: "this needs `reduce`",
            help: "for a repeating step, use `every` and `until`",
        });
    }
    None
}

/// Whether the repeats of `step` go on for so long that their times could overflow.
fn late_repeat(step: &Fields) -> Option<Conflict> {
    let every = step.time(Key::Every)?;
    let repeats = step.count(Key::Times)?.saturating_sub(1);
    if i128::from(every) * i128::from(repeats) > i128::from(limits::AMOUNT) {
        return Some(Conflict {
            key: Key::Every,
            problem: "the last repeat is past the limit of 1e18 milliseconds",
            help: "shorten it",
        });
    }
    None
}

fn optional_goal(step: &Fields) -> Option<Conflict> {
    (step.is_goal() && step.flag(Key::Optional) == Some(true)).then_some(Conflict {
        key: Key::Optional,
        problem: "the goal cannot be optional, since the run ends with it",
        help: "remove `optional` or `goal`",
    })
}

fn unlimited_conflict(hero: &Fields) -> Option<Conflict> {
    if hero.is_unlimited() && !hero.has(Key::StartHp) {
        return Some(Conflict {
            key: Key::MaxHp,
            problem: "\"unlimited\" needs `hp`",
            help: "say how much HP the hero starts with",
        });
    }
    None
}

fn regen_conflict(hero: &Fields) -> Option<Conflict> {
    let key = first_key_starting_with(hero, "regen.")?;
    if !hero.has(Key::RegenAmount) {
        return Some(Conflict { key, problem: "`regen` needs `amount`", help: "say how much each pulse heals" });
    }
    if hero.has(Key::RegenBonus) && !hero.has(Key::RegenStreak) {
        return Some(Conflict {
            key: Key::RegenBonus,
            problem: "this needs `streak`",
            help: "say after how many pulses in a row it is healed",
        });
    }
    None
}

fn potions_conflict(hero: &Fields) -> Option<Conflict> {
    let key = first_key_starting_with(hero, "potions.")?;
    if !hero.has(Key::PotionHeal) || !hero.has(Key::DrinkAt) {
        return Some(Conflict {
            key,
            problem: "`potions` needs both `heal` and `drink_at`",
            help: "write potions = { count = 2, heal = 40, drink_at = \"25%\" }",
        });
    }
    None
}

fn first_key_starting_with(fields: &Fields, prefix: &str) -> Option<Key> {
    fields.iter().map(|(key, _)| key).find(|key| key.name().starts_with(prefix))
}
