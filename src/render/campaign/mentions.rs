//! How a sentence names some of the groups of a campaign.

use crate::answer::{Group, Groups};
use crate::render::words;

/// Stretches of groups that fit in a sentence.
const MAX_STRETCHES: usize = 8;

/// The groups that are `wanted`, if any are: `Stage 1 to 3, 7 and 19`, or `mage in Stage 2; rogue in every Stage`.
pub fn mention<A>(groups: &Groups<A>, wanted: impl Fn(&Group<A>) -> bool) -> Option<String> {
    let heroes = groups.heroes();
    let Some(by) = groups.by.as_deref().map(words::label) else {
        let names: Vec<_> = groups.iter().filter(|group| wanted(group)).map(|group| group.label().to_owned()).collect();
        return (!names.is_empty()).then(|| if names == [""] { "this scenario".to_owned() } else { joined(names) });
    };
    let of_hero = |hero| {
        let own: Vec<_> = groups.iter().filter(|group| group.hero() == hero).collect();
        let is_every_one = groups.is_complete() && own.len() > 1 && own.iter().all(|group| wanted(group));
        if is_every_one { Some(format!("every {by}")) } else { stretches(&by, &own, &wanted) }
    };
    let mentions: Vec<_> = heroes.iter().map(|&hero| of_hero(hero)).collect();
    if mentions.iter().all(|mention| *mention == mentions[0]) {
        return mentions.into_iter().next()?;
    }
    let with_heroes = heroes
        .iter()
        .zip(mentions)
        .filter_map(|(hero, mention)| Some(format!("{} in {}", words::label((*hero)?), mention?)));
    Some(with_heroes.collect::<Vec<_>>().join("; "))
}

fn stretches<A>(by: &str, groups: &[&Group<A>], wanted: impl Fn(&Group<A>) -> bool) -> Option<String> {
    let name = |group: &&Group<A>| words::label(group.name().unwrap_or_default());
    let mut texts = Vec::new();
    let mut unnamed = 0;
    for stretch in groups.split(|group| !wanted(group)) {
        match stretch {
            _ if texts.len() >= MAX_STRETCHES => unnamed += stretch.len(),
            [first, _, .., last] => texts.push(format!("{} to {}", name(first), name(last))),
            short => texts.extend(short.iter().map(name)),
        }
    }
    texts.extend((unnamed > 0).then(|| format!("{unnamed} more")));
    (!texts.is_empty()).then(|| format!("{by} {}", joined(texts)))
}

/// `a, b and c`.
fn joined(mut texts: Vec<String>) -> String {
    let last = texts.pop().unwrap_or_default();
    if texts.is_empty() { last } else { format!("{} and {last}", texts.join(", ")) }
}

/// ` (Stage 7, mage)`, or nothing for the only scenario.
pub fn in_brackets<A>(group: &Group<A>) -> String {
    if group.label().is_empty() { String::new() } else { format!(" ({})", group.label()) }
}
