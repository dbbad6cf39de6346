//! Answers about a hero or a party with capped hit points: whether they survive, with how little,
//! in which order, and by which moves. They are exact where that is quick. Otherwise runs are
//! sampled, and the answer has its margin; [`Control::exact`] chooses.
//!
//! # Does the hero survive?
//!
//! A [`Scenario`] is a [`Hero`] and some [`Step`]s. Here a trap is followed by three fights and a
//! fountain. [`Scenario::run`] takes them as listed.
//!
//! ```
//! use onehp::{Amount, Hero, Outcome, Scenario, Step};
//!
//! let crypt = Scenario::builder(Hero::new(180).attack(12))
//!     .step(Step::damage("2d6+3".parse::<Amount>()?))
//!     .step(Step::fight(50).attack(14).times(3))
//!     .step(Step::heal(40))
//!     .build()?;
//!
//! let run = crypt.run()?;
//! assert_eq!(run.outcome(), Outcome::Chance);
//! // The fights cost 168 HP, so the hero dies if the dice show 9 or more.
//! assert!((run.death() - 10.0 / 36.0).abs() < 1e-12);
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! An [`Amount`] is a number, a roll or a formula. Whole numbers convert by themselves, and the rest
//! is parsed. Setters never fail; `build` checks everything and names the step and key at fault.
//!
//! # With how little?
//!
//! [`Scenario::min`] finds the least value of a hero key or a var, for certain survival or for a
//! chance of it. Scenarios can also be read from TOML or JSON.
//!
//! ```
//! use onehp::{Min, Scenario};
//!
//! let gauntlet = Scenario::from_toml(r#"
//!     hero = { max_hp = 20 }
//!     step = [{ damage = "2d6", heal = 3, times = 4 }]
//! "#)?;
//!
//! assert_eq!(gauntlet.min(&Min::new("max_hp"))?.value(), Some(40));
//! assert_eq!(gauntlet.min(&Min::new("max_hp").chance(0.95))?.value(), Some(28));
//! assert!(gauntlet.with("max_hp", 27)?.run()?.survival() < 0.95);
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! # In which order?
//!
//! [`Scenario::plan`] finds the order of a route without chance that ends with the most HP.
//!
//! ```
//! use onehp::{Hero, Scenario, Step};
//!
//! let floor = Scenario::builder(Hero::new(100).attack(10))
//!     .step(Step::fight(60).attack(20).name("Ogre"))
//!     .step(Step::fight(20).attack(5).name("Guard").optional(true))
//!     .step(Step::new().gain_attack(10).after("Guard").optional(true))
//!     .build()?;
//!
//! let plan = floor.plan()?;
//! assert_eq!(plan.order(), Some(&[1, 2, 0][..]));
//! assert_eq!((plan.hp(), plan.proved()), (Some(55), true));
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! # By which moves?
//!
//! Counters, scripts and [`Move`]s hold a game's own rules. `run` plays the moves as they are written, and
//! [`Scenario::best`] finds the way of playing that survives most often.
//!
//! ```
//! use onehp::{Control, Hero, Move, Scenario, Step};
//!
//! let drink = Move::new("Drink")
//!     .needs("hero.flasks")
//!     .when("hero.hp <= 5")
//!     .does("hero.flasks -= 1; hero.hp += 20");
//! let hero = Hero::new(30).attack(10).counter("flasks", 1).add_move(drink);
//! let troll = Step::fight(32).deals(10).on_turn("monster.hp += 2");
//! let bridge = Scenario::builder(hero).step(troll).build()?;
//!
//! // The hero goes from 10 HP to 0, and so never drinks. Drinking at 10 HP wins.
//! let best = bridge.best(&Control::new())?;
//! assert_eq!((best.as_written(), best.value()), (0.0, 1.0));
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! # Files, other questions and JSON
//!
//! A [`Loader`] reads a scenario together with its spreadsheets, from whatever [`Files`] it is given. A sheet of stages
//! is a [`Campaign`], which answers for all of them and for several heroes at once.
//! The module [`answer`] lists every question: traces, sweeps, checks, reports and more, and [`judge`] has
//! the three contest problems. Each answer serializes as the JSON that the `onehp` command prints, and
//! gives the command's text too.
//!
//! ```
//! use onehp::answer::Answer;
//! use onehp::{Hero, Naming, Scenario, Step};
//!
//! let run = Scenario::builder(Hero::new(30)).step(Step::damage(12)).build()?.run()?;
//! assert_eq!(serde_json::to_value(&run).unwrap()["hp"], 18);
//! assert!(run.to_text(Naming::default()).starts_with("Survives with 18 HP."));
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! An [`Error`] and a notice are each a [`Diagnostic`]: data with the step, the key and the span or cell.
//!
//! # Long calculations
//!
//! The library reads no clock, file or terminal. Every question can be given a [`Control`], which can
//! stop it, watch its [`Progress`] and bound its memory. A search that is stopped gives the best that it
//! has found, and says that it is not proved.
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `tables` | CSV files and workbooks. |
//! | `report` | A report, or a single answer, as an HTML page. |
//! | `parallel` | All cores for sweeps and reports. |
//! | `cli` (default) | The `onehp` command, and all of the above. |
//!
//! Everything but `cli` also builds for WebAssembly. The keys and rules are those of scenario files,
//! which `docs/scenario.md` and `docs/scripts.md` in the repository list.

// The engine is the same under every feature, so parts of it go unused when one is off.
#![cfg_attr(not(all(feature = "tables", feature = "report")), allow(dead_code, unused_imports))]

pub mod answer;
#[doc(hidden)]
pub mod catalogue;
mod control;
mod diagnostic;
pub mod judge;
mod limits;
mod load;
mod math;
mod model;
mod parallel;
mod render;
mod rules;
mod solve;
mod spelling;
mod spreadsheet;
mod text;

pub use answer::{Best, Greatest, Least, Outcome, Plan, Run, StepResult};
pub use catalogue::Language;
pub use control::{Control, Progress};
pub use diagnostic::{Diagnostic, Error, ErrorKind, Location, Naming};
pub use load::{Campaign, Files, HiddenRows, Loader, Proofread};
pub use model::{Amount, Draft, Hero, Move, Potions, Regen, Scenario, ScenarioBuilder, Step};
pub use solve::min::Min;
