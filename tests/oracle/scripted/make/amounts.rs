//! Small amounts and conditions that read whatever their place allows.

use serde_json::Value;

use super::{Maker, NAMED, plain_or_text};

pub const HERO_COUNTERS: [&str; 2] = ["rage", "gold"];
pub const MONSTER_COUNTER: &str = "venom";

pub const DEFINES: [(&str, &str); 4] = [
    ("wrapped(x)", "x - 31 * floor(x / 31)"),
    ("ahead(rank)", "count(heroes where it.place < rank)"),
    ("wounds", "min(3, hero.max_hp - hero.hp)"),
    ("doubled_at(x, edge)", "if(x >= edge, 2 * x, x) / 2"),
];

/// What an amount may do in its place.
#[derive(Clone)]
pub struct Reach {
    pub rolls: bool,
    pub reads_monster: bool,
    /// The stats that it may read, so that no key reads itself.
    pub stats: &'static [&'static str],
    /// The `let` names that are sure to be set, and `dealt`.
    pub locals: Vec<&'static str>,
}

impl Reach {
    pub const ANY: Self = Self {
        rolls: true,
        reads_monster: true,
        stats: &["attack", "defense", "accuracy", "evasion"],
        locals: Vec::new(),
    };

    pub fn without_rolls() -> Self {
        Self { rolls: false, ..Self::ANY }
    }

    pub fn hero_only(self) -> Self {
        Self { reads_monster: false, ..self }
    }
}

pub fn reads_turns(amount: &str) -> bool {
    amount.contains(".next") || amount.contains(".initiative")
}

impl Maker<'_> {
    /// `hero` or `monster`, or with groups any prefix.
    pub fn side(&mut self, reach: &Reach) -> &'static str {
        if self.style.has_groups {
            return self.prefix(reach);
        }
        if reach.reads_monster && self.has_fights && self.rng.percent(50) { "monster" } else { "hero" }
    }

    /// With groups, all fighters have the hero's counters.
    pub fn counter(&mut self, side: &str) -> String {
        let name =
            if side == "hero" || self.style.has_groups { self.rng.pick(&HERO_COUNTERS) } else { MONSTER_COUNTER };
        format!("{}.{name}", if side == NAMED && self.rng.percent(50) { "party" } else { side })
    }

    /// The shield of the hero, or with groups that of `side`.
    pub fn shield(&self, side: &str) -> String {
        format!("{}.shield", if self.style.has_groups { side } else { "hero" })
    }

    /// Something that reads state, mostly from 0 to 3. It may be a fraction, but is never negative.
    pub fn reading(&mut self, reach: &Reach) -> String {
        if !reach.locals.is_empty() && self.rng.percent(60) {
            return self.rng.pick(&reach.locals).into();
        }
        let side = self.side(reach);
        let may_read_stats = !reach.stats.is_empty() && (reach.rolls || !self.stats_roll);
        match self.rng.int(0, if self.style.has_groups { 18 } else { 11 }) {
            0 | 1 => format!("{side}.hp / 3"),
            2 => format!("25% * {side}.max_hp"),
            3 => format!("2 * {side}.next"),
            4 | 5 if side == "monster" => "monster.count".into(),
            4 => self.shield(side),
            5 => format!("{}.potions", self.a_hero()),
            6 | 7 if may_read_stats => format!("abs({side}.{})", self.rng.pick(reach.stats)),
            8 if self.has_names && self.voice.has_hero => "wounds".into(),
            12 | 13 => format!("{side}.place"),
            14 => format!("{side}.is_hero"),
            15 if self.has_fights => format!("abs({side}.initiative)"),
            16..=18 => self.tally(reach).unwrap_or_else(|| self.shield(side)),
            _ => self.counter(side),
        }
    }

    /// A whole number that does not roll unless it may, and so can be a condition.
    pub fn condition(&mut self, reach: &Reach) -> String {
        let side = self.side(reach);
        if reach.rolls && self.by_chance(35) {
            let against_state = format!("d3 > {}", self.reading(reach));
            return self.rng.pick(&["d2 == 1", "d3 > 1", "0..1", &against_state]).into();
        }
        match self.rng.int(0, 9) {
            0 | 1 => format!("{side}.hp {} {}", self.rng.pick(&["<=", ">"]), self.rng.int(2, 7)),
            2 => self.counter(side),
            3 => format!("not {}", self.counter(side)),
            4 => format!("{} {} {}", self.condition(reach), self.rng.pick(&["and", "or"]), self.condition(reach)),
            5 => format!("{side}.hp < {side}.max_hp"),
            _ => {
                let comparison = self.rng.pick(&["<", "<=", ">", ">=", "==", "!="]);
                format!("{} {comparison} {}", self.reading(reach), self.rng.int(1, 2))
            }
        }
    }

    /// An amount of about `size`, which is never negative.
    pub fn amount(&mut self, reach: &Reach, size: i64) -> String {
        if reach.rolls && self.by_chance(45) {
            let forms = [
                format!("{}..{}", (size - 1).max(0), size + 1),
                format!("d2 + {}", (size - 1).max(0)),
                format!("pick({size}: 3, 0)"),
                format!("pick({size}: 1 + {}, {})", self.reading(&Reach { rolls: false, ..reach.clone() }), size + 2),
                format!("{size} + 0..min(2, {})", self.reading(reach)),
            ];
            return self.rng.pick(&forms);
        }
        if self.has_names && self.rng.percent(25) {
            let forms = [
                format!("{size} + level / 2"),
                format!("max(0, {} - level)", size + 1),
                format!("doubled_at({size} + {}, level + 2)", self.reading(reach)),
            ];
            return self.rng.pick(&forms);
        }
        if !self.often() && (reach.locals.is_empty() || self.rng.percent(30)) {
            return size.to_string();
        }
        match self.rng.int(0, 3) {
            0 => format!("if({}, {size}, {})", self.condition(reach), size + 1),
            1 => format!("max(0, {} - {})", size + 1, self.reading(reach)),
            _ => format!("{} + {}", (size - 1).max(0), self.reading(reach)),
        }
    }

    /// An amount for a key, of a size from `low` to `high`.
    pub fn key(&mut self, reach: &Reach, low: i64, high: i64) -> Value {
        let size = self.rng.int(low, high);
        plain_or_text(&self.amount(reach, size))
    }

    /// `attack`, `defense`, `accuracy` or `evasion`. Only `attack` reads the others.
    pub fn stat(&mut self, key: &str, low: i64, high: i64) -> Value {
        let stats = if key == "attack" { &Reach::ANY.stats[1..] } else { &[] };
        let stat = self.key(&Reach { rolls: self.stats_roll, stats, ..Reach::ANY }, low, high);
        if key != "attack" && self.rng.percent(15) {
            return format!("{} - 1", self.reading(&Reach { stats, ..Reach::without_rolls() })).into();
        }
        stat
    }

    /// A chance of about `usual`; without chance, one that is 0 or 1 by the state.
    pub fn chance(&mut self, usual: &[&str]) -> Value {
        let condition = self.condition(&Reach::ANY);
        if !self.style.has_chance {
            return format!("if({condition}, 1, 0)").into();
        }
        if self.often() { format!("if({condition}, {}, 1/2)", self.rng.pick(usual)).into() } else { self.value(usual) }
    }

    /// Seconds above 0. They read nothing of the turns, which are not set yet when an `interval` is first needed.
    pub fn seconds(&mut self) -> Value {
        const SECONDS: &[&str] = &["0.5", "1", "1.5", "2", "2/3"];
        let condition = self.condition(&Reach { stats: &[], ..Reach::without_rolls() });
        if self.often() && !reads_turns(&condition) {
            return format!("if({condition}, {}, 1)", self.rng.pick(SECONDS)).into();
        }
        self.value(SECONDS)
    }

    pub fn attack_formula(&mut self) -> Value {
        let forms = [
            "max(1, atk - def)".into(),
            "atk - def + acc - eva".into(),
            format!("atk - def + {}", self.amount(&Reach::ANY, 1)),
            format!("if({}, atk, atk / 2) - def", self.condition(&Reach::ANY)),
        ];
        self.rng.pick::<String>(&forms).into()
    }

    pub fn hit_formula(&mut self) -> Value {
        let reading = self.reading(&Reach::ANY);
        if self.style.has_chance {
            return format!("(2 + acc - eva + {reading}) / 4").into();
        }
        format!("if(acc + {reading} >= eva, 1, 0)").into()
    }
}
