//! Sheets fill unused cells with 0. This tells those fillers from the zeros that mean what they say.
//!
//! An `hp` of 0 on a trap is a filler, and a scenario file would leave the key out. But a monster's `attack`
//! of 0 is meant, and so is an attacker's `hit_chance` of 0. A `count` of 0 on a monster may be either.

use super::record::Record;
use crate::model::{Draft, Key, Use};

/// What is known of a row from outside it.
#[derive(Clone, Copy, Default)]
pub struct RowContext {
    pub is_on_timeline: bool,
    /// Whether it takes what it lacks from a table of monsters.
    pub calls_monster: bool,
}

/// Leaves out each 0 whose key does not apply to its row.
pub fn drop_fillers(record: &mut Record, context: RowContext, draft: &mut Draft) {
    let zeros = record.entries.iter().filter(|entry| entry.is_zero).map(|entry| entry.key);
    let (applying, fillers): (Vec<Key>, Vec<Key>) = zeros.partition(|&key| zero_applies(key, record, context));
    for key in applying {
        if matches!(key, Key::Count | Key::Hits | Key::Times | Key::While) && record.get(key) == Some("0") {
            let fix = "for the usual, leave the cell empty; for none, write (0), or delete the row";
            record.doubt(key, "0 could mean none, or only fill the cell".to_owned(), fix, draft);
        }
    }
    record.entries.retain(|entry| !fillers.contains(&entry.key));
}

fn zero_applies(key: Key, record: &Record, context: RowContext) -> bool {
    let has = |key| record.has_nonzero(key);
    // A 0 beside a monster's name replaces the monster's stat, unless there is an `hp` too: a row that
    // fills that cell fills them all.
    let overrides_monster = context.calls_monster && record.get(Key::Hp).is_none();
    let is_fight = !context.is_on_timeline && (has(Key::Hp) || overrides_monster);
    let strikes = is_fight || overrides_monster || has(Key::Attack) || has(Key::Damage);
    match key {
        Key::While => !context.is_on_timeline,
        _ if key.is_scripted() && record.get(key) == Some("0") => false,
        // A template has made more of the 0, as in `hero.hp += 0`.
        Key::Do => true,
        Key::At => context.is_on_timeline,
        Key::Attack => (is_fight || overrides_monster) && !has(Key::Damage),
        Key::Damage => is_fight && !context.calls_monster && record.get(Key::Attack).is_none(),
        Key::Reduce => has(Key::Lasts),
        Key::Lasts => has(Key::Reduce),
        Key::Until => has(Key::Every) && !has(Key::Times),
        Key::CritDamage => has(Key::CritChance),
        Key::AttackFormula | Key::HitFormula => strikes && !has(Key::Damage),
        Key::Interrupts => !has(Key::Pack),
        Key::Times => !context.is_on_timeline || (has(Key::Every) && !has(Key::Until)),
        Key::Interval | Key::First => false,
        Key::Count => is_fight,
        // A monster that does nothing has no blows to count.
        Key::Hits => has(Key::Attack) || has(Key::Damage) || overrides_monster,
        _ => match key.used_by() {
            Use::Combat => strikes,
            Use::Fighter => is_fight,
            _ => false,
        },
    }
}
