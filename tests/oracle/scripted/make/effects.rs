//! The statements that go with groups: `each`, `repeat`, timed changes, turn order, named scripts, `revive`, `summon`.

use super::Maker;
use super::amounts::Reach;
use super::groups::Voice;
use super::scripts::{Place, change};
use crate::scripted::script::{self, Change, NAME_STEM, Script, Statement};

/// The entries of `[monsters]` that may be summoned, as a script writes them.
const SUMMONED: [&str; 2] = ["Imp", "\"Acid slime\""];

/// The counter of [`Maker::witness`].
pub const TRAIL: &str = "party.trail";

/// Runs a statement twice at most in a run, of all those that share the counter.
fn limited(counter: &str, statement: Statement) -> Statement {
    let counter = format!("party.{counter}");
    Statement::If(format!("{counter} < 2"), vec![change(&counter, Change::Add, "1"), statement], Script::new())
}

impl Maker<'_> {
    pub fn effect(&mut self, place: &Place) -> Statement {
        // With chance or choices, the trail would multiply the states.
        if !self.style.has_chance && !self.style.has_choices && self.rng.percent(30) {
            return self.witness(&place.reach);
        }
        match self.rng.int(0, 19) {
            0..=4 if place.may_nest() => {
                let group = self.group(&place.reach);
                let group = self.drawn(group, &place.reach);
                let voice = self.inside_each();
                let mut body = self.in_voice(voice, |maker| maker.block(&mut place.inner()));
                body.extend(self.rng.percent(30).then(|| change("target.hp", Change::Subtract, "1")));
                Statement::Each(group, body)
            }
            5 | 6 if place.may_nest() => {
                let times = self.amount(&place.reach, 2);
                Statement::Repeat(format!("min({times}, 2.5)"), self.block(&mut place.inner()))
            }
            7 | 8 if place.may_nest() => self.call(place),
            9 | 10 => self.revival(place),
            11 | 12 if self.has_fights => limited("summons", Statement::Summon(self.summoned().into())),
            13 | 14 if self.has_fights => self.haste(&place.reach),
            15 if self.has_fights => self.new_initiative(&place.reach),
            _ => self.timed(&place.reach),
        }
    }

    /// Stirs whom a prefix means, and one reading, into a counter. Its final value shows almost any slip in
    /// what ran and in which order, even one that costs nobody any HP.
    fn witness(&mut self, reach: &Reach) -> Statement {
        let (whom, reading) = (self.prefix(reach), self.reading(reach));
        let stirred = format!("wrapped(2 * {TRAIL} + {whom}.place + 5 * {whom}.is_hero + floor(7 * ({reading})))");
        change(TRAIL, Change::Set, stirred)
    }

    /// Outside a fight, every group is one of heroes.
    fn inside_each(&self) -> Voice {
        let mut voice = self.voice;
        (voice.has_target, voice.has_hero) = (true, voice.has_hero || !self.has_fights);
        voice
    }

    fn timed(&mut self, reach: &Reach) -> Statement {
        let prefix = self.prefix(reach);
        let target = if self.rng.percent(50) { format!("{prefix}.shield") } else { self.counter(prefix) };
        let length = self.amount(reach, 2);
        let lasts = match self.rng.int(0, 7) {
            0 => format!("min({length}, 2.5) turns"),
            1 => format!("min(floor({length}), 3) / 2"),
            _ => self.rng.pick(&["1 turn", "1 turn", "2 turns", "1", "2", "1.5", "2/3"]).into(),
        };
        let amount = self.amount(reach, 2);
        match self.rng.percent(30) {
            true => Statement::Timed(target, Change::Set, format!("min({amount}, 3)"), lasts),
            false => Statement::Timed(target.clone(), Change::Add, format!("min({amount}, 4 - {target})"), lasts),
        }
    }

    fn haste(&mut self, reach: &Reach) -> Statement {
        let next = format!("{}.next", self.prefix(reach));
        let time = if self.by_chance(30) { "(0..1)" } else { self.rng.pick(&["0", "1", "0.5", "1/3"]) };
        let how = if time == "0" { Change::Set } else { self.rng.pick(&[Change::Set, Change::Subtract]) };
        // Without a limit, time mostly stands still.
        if self.rng.percent(90) { limited("hastes", change(&next, how, time)) } else { change(&next, how, time) }
    }

    fn new_initiative(&mut self, reach: &Reach) -> Statement {
        let initiative = format!("{}.initiative", self.prefix(reach));
        let how = self.rng.pick(&[Change::Set, Change::Add, Change::Subtract]);
        if how == Change::Set {
            return change(&initiative, how, format!("floor(min({}, 3)) - 1.5", self.amount(reach, 2)));
        }
        let step = change(&initiative, how, self.rng.pick(&["1", "0.5", "2"]));
        Statement::If(format!("abs({initiative}) < 2"), vec![step], Script::new())
    }

    fn revival(&mut self, place: &Place) -> Statement {
        let mut statement = Statement::Revive(self.amount(&place.reach, 2));
        // Without a limit, many fights have no end.
        if self.rng.percent(80) {
            statement = limited("revivals", statement);
        }
        if self.voice.has_target && self.rng.percent(25) {
            return statement;
        }
        let sides: &[_] = if self.voice.has_self { &["allies", "allies", "foes"] } else { &["heroes"] };
        Statement::Each(format!("fallen({})", self.rng.pick(sides)), vec![statement])
    }

    /// An `on_fallen_turn` that counts up to a revival, and does something else before or after.
    pub fn death_saves(&mut self, place: &Place) -> Script {
        let mut rise = vec![Statement::Revive(self.amount(&place.reach, 2))];
        rise.insert(self.rng.int(0, 1) as usize, self.statement(&mut place.inner()));
        let is_time = format!("self.saves == {}", self.rng.int(1, 2));
        vec![change("self.saves", Change::Set, "min(self.saves + 1, 3)"), Statement::If(is_time, rise, Script::new())]
    }

    /// Calls an entry of `[scripts]`: a new one, or one that any fighter may run.
    fn call(&mut self, place: &Place) -> Statement {
        let is_fighters = self.voice.has_self && self.has_fights;
        let header = if is_fighters && !self.shared_scripts.is_empty() && self.rng.percent(50) {
            self.rng.pick(&self.shared_scripts)
        } else {
            self.named_script(place, is_fighters)
        };
        let (name, parameters) = script::call(&header);
        let arguments: Vec<_> = parameters.iter().map(|_| self.amount(&place.reach, 2)).collect();
        Statement::Call(if arguments.is_empty() { name.into() } else { format!("{name}({})", arguments.join(", ")) })
    }

    /// Adds an entry to `[scripts]`, and gives its key. A parameter may have the name of a `let` of the caller's.
    fn named_script(&mut self, caller: &Place, is_fighters: bool) -> String {
        let parameters = &["power", "lead"][..self.rng.int(0, 2) as usize];
        let mut place = caller.inner();
        place.reach.locals.retain(|&name| name == "dealt");
        let is_shared = is_fighters && place.reach.locals.is_empty() && self.rng.percent(60);
        place.may_attack &= !is_shared;
        place.reach.locals.extend(parameters);
        let script = self.block(&mut place);

        let name = format!("{NAME_STEM}{}", self.scripts.len() + 1);
        let header = if parameters.is_empty() { name } else { format!("{name}({})", parameters.join(", ")) };
        let text = self.print(&script);
        self.scripts.insert(header.clone(), text);
        self.shared_scripts.extend(is_shared.then(|| header.clone()));
        header
    }

    /// The one monster of the scenario that is summoned, which may fight on either side and summon its like.
    fn summoned(&mut self) -> &'static str {
        if let Some(name) = self.summoned {
            return name;
        }
        let name = self.rng.pick(&SUMMONED);
        self.summoned = Some(name);
        let mut monster = self.monster();
        monster["hp"] = self.in_voice(Voice::NOBODY, |maker| maker.key(&Reach::ANY.hero_only(), 1, 3));
        // A lone percentage is a share of a hero's HP, and so is nothing to strike a monster with.
        if monster["damage"] == "20%" {
            monster["damage"] = 1.into();
        }
        self.monsters.insert(name.trim_matches('"').into(), monster);
        name
    }
}
