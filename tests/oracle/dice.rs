//! Dice, by listing every way in which they can lie on the table.

use std::ops::RangeInclusive;

use dashu_ratio::RBig;

use crate::amount::{Odds, certain, gather};

/// Each comes before those that it starts with.
pub const SUFFIXES: [&str; 15] =
    ["kh", "kl", "k", "dh", "dl", "ro<=", "ro", "min", "!!", "!", "cs>=", "cs<=", "cs>", "cs<", "cs="];
/// The most dice that one die adds by exploding.
const DEPTH: usize = 100;

pub struct Suffix {
    pub name: &'static str,
    pub number: i64,
}

/// The faces on the table, ascending.
type Table = Vec<i64>;

/// `None` for a negative count, or a die without faces.
pub fn total(count: i64, faces: RangeInclusive<i64>, suffixes: &[Suffix]) -> Option<Odds<RBig>> {
    if count < 0 || (count > 0 && faces.is_empty()) {
        return None;
    }
    let die = gather(faces.clone().map(|face| (vec![face], RBig::ONE / RBig::from(faces.clone().count()))));
    let mut tables = certain(Table::new());
    for _ in 0..count {
        tables = together(&tables, &die);
        if suffixes.is_empty() {
            // Only the sum matters, which keeps many dice within reach.
            tables = summed(tables);
        }
    }
    for suffix in suffixes {
        let replacement = match suffix.name {
            "!" => explosion(&die, *faces.end()),
            "!!" => summed(explosion(&die, *faces.end())),
            _ => die.clone(),
        };
        let mut entries = Vec::new();
        for (table, share) in tables {
            let after = apply(suffix, table, *faces.end(), &replacement);
            entries.extend(after.into_iter().map(|(table, chance)| (table, chance * &share)));
        }
        tables = gather(entries);
    }
    Some(gather(tables.into_iter().map(|(table, chance)| (table.iter().sum::<i64>().into(), chance))))
}

/// Each table as one die that shows its total.
fn summed(tables: Odds<Table>) -> Odds<Table> {
    gather(tables.into_iter().map(|(table, chance)| (vec![table.iter().sum()], chance)))
}

fn together(left: &Odds<Table>, right: &Odds<Table>) -> Odds<Table> {
    let pairs = left.iter().flat_map(|first| right.iter().map(move |second| (first, second)));
    gather(pairs.map(|((first, p), (second, q))| {
        let mut table = [&first[..], second].concat();
        table.sort();
        (table, p * q)
    }))
}

/// A die that shows `highest`, with all the dice that it adds.
fn explosion(die: &Odds<Table>, highest: i64) -> Odds<Table> {
    let mut going_on = certain(vec![highest]);
    let mut ended = Odds::new();
    for _ in 0..DEPTH {
        let (again, last): (Odds<_>, Odds<_>) =
            together(&going_on, die).into_iter().partition(|(table, _)| table[0] == highest);
        going_on = again;
        ended.extend(last);
    }
    ended.extend(going_on);
    ended
}

/// `replacement` is what a die becomes that is rerolled or explodes.
fn apply(suffix: &Suffix, table: Table, highest: i64, replacement: &Odds<Table>) -> Odds<Table> {
    let few = (suffix.number as usize).min(table.len());
    let others = table.len() - few;
    let is_replaced = |face: i64| match suffix.name {
        "ro" => face == suffix.number,
        "ro<=" => face <= suffix.number,
        _ => face == highest,
    };
    let count = |meets: fn(&i64, &i64) -> bool| {
        certain(vec![table.iter().filter(|face| meets(face, &suffix.number)).count() as i64])
    };
    match suffix.name {
        "cs>=" => count(i64::ge),
        "cs<=" => count(i64::le),
        "cs>" => count(i64::gt),
        "cs<" => count(i64::lt),
        "cs=" => count(i64::eq),
        "kh" | "k" => certain(table[others..].to_vec()),
        "kl" => certain(table[..few].to_vec()),
        "dh" => certain(table[..others].to_vec()),
        "dl" => certain(table[few..].to_vec()),
        "min" => certain(table.iter().map(|&face| face.max(suffix.number)).collect()),
        _ => {
            let (replaced, staying): (Table, Table) = table.iter().partition(|&&face| is_replaced(face));
            replaced.iter().fold(certain(staying), |tables, _| together(&tables, replacement))
        }
    }
}
