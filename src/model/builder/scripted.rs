//! The setters for counters, scripts, moves and packs.

use super::pending::Pending;
use super::{Hero, ScenarioBuilder, Step, setters};
use crate::model::amount::Amount;
use crate::model::key::Key;

/// Something that the hero or a monster can do on its turn.
///
/// A fighter takes the first of its moves that is open, and otherwise its usual attack. Scripts and conditions
/// are written as in a scenario file, and are checked when the scenario is built.
///
/// ```
/// use onehp::{Hero, Move, Scenario, Step};
///
/// let drink = Move::new("Drink")
///     .needs("hero.flasks")
///     .when("hero.hp <= 14")
///     .does("hero.flasks -= 1; hero.hp += 2d4+2");
/// let hero = Hero::new(30).attack(8).counter("flasks", 2).add_move(drink);
/// let troll = Step::fight(40).deals(6).on_turn("monster.hp += 3");
/// Scenario::builder(hero).step(troll).build()?;
/// # Ok::<(), onehp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Move {
    pub(super) pending: Pending,
}

impl Move {
    /// A move that is always open, and does nothing yet. One named `attack` takes the place of the usual attack.
    pub fn new(name: &str) -> Self {
        let mut pending = Pending::default();
        pending.set_text(Key::Name, name);
        Self { pending }
    }

    setters! {
        /// The key `do`: its script.
        does(&str) => set_text Do;
        /// The condition under which the rules allow it.
        needs(&str) => set_text Needs;
        /// The condition under which its owner wants it.
        when(&str) => set_text When;
        /// Open moves that have a weight are drawn by it. It is not rounded, and 0 closes the move.
        weight(impl Into<Amount>) => set_amount Weight;
        /// Seconds that it takes, not rounded; 0 makes it free. The default is its owner's interval.
        time(impl Into<Amount>) => set_amount Time;
    }
}

/// The setters of a fighter's triggers, which the rules may have for all.
macro_rules! trigger_setters {
    () => {
        setters! {
            /// A script that runs when a fight starts.
            on_start(&str) => set_text OnStart;
            /// A script that runs at the start of each of its turns.
            on_turn(&str) => set_text OnTurn;
            /// A script that runs after a blow took some of its HP, if it stands. It may read `dealt`.
            on_hurt(&str) => set_text OnHurt;
            /// A script that runs after one of its blows took HP. It may read `dealt`.
            on_hit(&str) => set_text OnHit;
            /// A script that runs when its HP comes to 0. It is dead only if its HP is still 0 after that.
            on_death(&str) => set_text OnDeath;
            /// A script that runs at each whole second of a fight, a wait or a timeline.
            on_second(&str) => set_text OnSecond;
            /// A script that runs at the end of each of its turns, lost ones too.
            on_turn_end(&str) => set_text OnTurnEnd;
            /// A script that runs on each turn that passes while it has fallen.
            on_fallen_turn(&str) => set_text OnFallenTurn;
        }
    };
}

/// The setters that the hero and a monster share.
macro_rules! fighter_setters {
    () => {
        trigger_setters!();

        /// Lets its counter `name` start at `count`, which does not roll. Call it once for each counter.
        #[must_use]
        pub fn counter(mut self, name: &str, count: impl Into<Amount>) -> Self {
            self.pending.add_item(Key::Counters, name, count.into());
            self
        }

        /// Adds a move after those that it has.
        #[must_use]
        pub fn add_move(mut self, new_move: Move) -> Self {
            self.pending.add_tables(Key::Move, [new_move.pending]);
            self
        }
    };
}

impl ScenarioBuilder {
    trigger_setters!();
}

impl Hero {
    fighter_setters!();
}

impl Step {
    /// A fight against different monsters, which are struck in this order. Each is a [`fight`](Self::fight) that
    /// has only the keys of a monster, and perhaps a [`name`](Self::name) and a [`count`](Self::count).
    pub fn pack(monsters: impl IntoIterator<Item = Self>) -> Self {
        let mut pending = Pending::default();
        pending.add_tables(Key::Pack, monsters.into_iter().map(|monster| monster.pending));
        Self { pending }
    }

    fighter_setters!();
    setters! {
        /// The key `do`: a script that runs after the step's heal and shield, outside any fight.
        does(&str) => set_text Do;
        /// The key `while`: on a route, the step repeats as long as this condition holds.
        repeat_while(&str) => set_text While;
    }
}
