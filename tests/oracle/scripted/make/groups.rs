//! Prefixes and groups that name whoever their place allows.

use super::Maker;
use super::amounts::Reach;

/// The one hero that every scenario with groups has.
pub const NAMED: &str = "Ann";

/// Groups nest no deeper, since each level multiplies the oracle's work.
const MAX_DEPTH: usize = 2;

/// Whom a key or a script may speak of.
#[derive(Clone, Copy)]
pub struct Voice {
    pub has_self: bool,
    pub has_target: bool,
    /// Whether it is clear who `hero` is.
    pub has_hero: bool,
    /// How many groups are testing a fighter.
    depth: usize,
}

impl Voice {
    pub const FIGHTER: Self = Self { has_self: true, ..Self::AIMED };
    /// That of `on_round`, and of the keys of a step that are for each hero.
    pub const AIMED: Self = Self { has_target: true, has_hero: true, ..Self::NOBODY };
    pub const NOBODY: Self = Self { has_self: false, has_target: false, has_hero: false, depth: 0 };
}

impl Maker<'_> {
    pub fn in_voice<T>(&mut self, voice: Voice, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.voice, voice);
        let made = make(self);
        self.voice = outer;
        made
    }

    /// The voice of what a step does once.
    pub fn once(&self) -> Voice {
        Voice { has_hero: !self.style.is_party, ..Voice::NOBODY }
    }

    /// A prefix that means some hero.
    pub fn a_hero(&self) -> &'static str {
        if self.voice.has_hero { "hero" } else { NAMED }
    }

    /// The prefix of the items of `takes` and `gives`.
    pub fn purse(&self) -> &'static str {
        if self.style.has_groups { "party" } else { "hero" }
    }

    /// One of the `choices` that are allowed, by their weights.
    fn one_of(&mut self, choices: &[(&'static str, usize, bool)]) -> &'static str {
        let allowed = choices.iter().filter(|choice| choice.2);
        self.rng.pick(&allowed.flat_map(|&(word, weight, _)| vec![word; weight]).collect::<Vec<_>>())
    }

    pub fn prefix(&mut self, reach: &Reach) -> &'static str {
        self.one_of(&[
            ("it", 24, self.voice.depth > 0),
            ("self", 3, self.voice.has_self),
            ("target", 4, self.voice.has_target),
            ("hero", 2, self.voice.has_hero),
            ("monster", 2, self.has_fights && reach.reads_monster),
            (NAMED, 1, true),
        ])
    }

    /// A group of either side that does not roll.
    pub fn group(&mut self, reach: &Reach) -> String {
        let word = self.one_of(&[
            ("heroes", 3, true),
            ("monsters", 3, self.has_fights && reach.reads_monster),
            ("allies", 3, self.voice.has_self),
            ("others", 2, self.voice.has_self),
            ("foes", 3, reach.reads_monster && (self.has_fights || !self.voice.has_self)),
            ("self", 1, self.voice.has_self),
            ("target", 1, self.voice.has_target),
            (NAMED, 1, true),
            ("Bob", 1, self.has_bob),
        ]);
        self.filtered(word, reach)
    }

    /// `word` with up to two filters, one of which may be `fallen`.
    pub fn filtered(&mut self, word: &str, reach: &Reach) -> String {
        let reach = &Reach { rolls: false, ..reach.clone() };
        let mut group = word.to_owned();
        for _ in 0..self.rng.pick(&[0, 0, 1, 1, 1, 2]) {
            group = match self.rng.int(0, 9) {
                0 if !group.contains("fallen") => format!("fallen({group})"),
                0..=3 => format!("{group} where {}", self.testing(|maker| maker.condition(reach))),
                4 | 5 => format!("{}({group})", self.rng.pick(&["first", "last", "last"])),
                6 => format!("{}({group}, {})", self.rng.pick(&["first", "last"]), self.amount(reach, 2)),
                _ => format!("{}({group}, {})", self.rng.pick(&["lowest", "highest"]), self.rating(reach)),
            };
        }
        group
    }

    /// Now and then, one member of `group` at random.
    pub fn drawn(&mut self, group: String, reach: &Reach) -> String {
        match (self.by_chance(60), self.rng.percent(50)) {
            (false, _) => group,
            (true, false) => format!("random({group})"),
            (true, true) => format!("random({group}, {})", self.rating(reach)),
        }
    }

    /// A `count` or a `sum`, unless groups are nested too deep for another.
    pub fn tally(&mut self, reach: &Reach) -> Option<String> {
        if self.voice.depth >= MAX_DEPTH {
            return None;
        }
        Some(match self.rng.int(0, 5) {
            0 if self.has_names => format!("ahead({}.place)", self.prefix(reach)),
            0..=3 => format!("count({})", self.group(reach)),
            _ => format!("min(3, sum({}, {}))", self.group(reach), self.rating(reach)),
        })
    }

    /// An amount that mostly reads `it`, and does not roll.
    fn rating(&mut self, reach: &Reach) -> String {
        self.testing(|maker| maker.reading(&Reach { rolls: false, ..reach.clone() }))
    }

    fn testing(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        self.in_voice(Voice { depth: self.voice.depth + 1, ..self.voice }, make)
    }
}
