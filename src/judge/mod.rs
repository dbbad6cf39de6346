//! The three contest problems that onehp grew from, in their judges' own formats.
//!
//! A [`Problem`] reads a judge's input. An [`Input`] can then be solved, explained or converted to
//! a [`Scenario`](crate::Scenario), and can verify someone's answer. Each result is owned data: its
//! `Serialize` form is the JSON of the `onehp judge` command, and its `Display` form is the text.
//!
//! ```
//! use onehp::Control;
//! use onehp::judge::Problem;
//!
//! // A hero with attack 3 meets a monster, a potion and the dragon.
//! let input = Problem::Dungeon.read("example", b"3 3\n1 1 20\n2 3 10\n1 3 100\n")?;
//! let control = Control::new();
//! assert_eq!(input.solve(&control)?.number(), Some(49));
//!
//! let verdict = input.verify(b"48", &control)?;
//! assert_eq!(verdict.reason(), Some("your answer is 48; the right answer is 49"));
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! An input outside its judge's bounds is still answered, with a notice. Only one kind can take
//! long: a battle royale with values above half of max HP, which is NP-hard. The [`Control`] can
//! stop that search, which gives an error of kind [`Stopped`](crate::ErrorKind::Stopped).
//!
//! # In Korean
//!
//! `Display` and JSON are always in English. Each text also has a method that takes a [`Language`], and
//! an error gets its language from a [`Naming`](crate::Naming). The library reads no locale itself.
//!
//! ```
//! use onehp::judge::Problem;
//! use onehp::{Control, Language, Naming};
//!
//! let input = Problem::Dungeon.read("example", b"1 1\n1 2 3\n")?;
//! assert_eq!(input.verify(b"5", &Control::new())?.text_in(Language::Korean), "맞았습니다.\n");
//!
//! let error = Problem::Dungeon.read("example", b"1 1\n").unwrap_err();
//! let error = error.named(Naming::default().in_language(Language::of_locale("ko-KR")));
//! assert!(error.to_string().starts_with("입력이 중간에 끝났습니다."));
//! # Ok::<(), onehp::Error>(())
//! ```
//!
//! # Why the answers are right
//!
//! **A bandage needs no clock.** Between attacks at times `p` and `q` lie `gap = q - p - 1` quiet
//! seconds, and the streak starts at 0. So they heal `gap * x + gap / t * y`, with the division rounded
//! down. HP only rises in a gap, so capping once at its end gives the same as capping every second.
//!
//! **A battle royale needs no sorting.** If the enemies' total is at least M plus the items' total, every
//! order dies. Otherwise take the enemies as listed, use items only while the next enemy would kill, and
//! use the rest at the end.
//!
//! 1. When an enemy would kill, HP is at most its damage, and so at most M/2.
//! 2. An item heals at most M/2, so none of it is lost to the cap.
//! 3. If the items ran out before some enemy, all of M and every item in full would not have covered the
//!    damage up to that enemy. The totals rule that out.
//!
//! Nothing here depends on the order within either list. With values above M/2, step 2 fails. The usual
//! greedy, which fights above M/2 and heals otherwise, is right for the same reason: the hero can die only
//! after every item has been used in full.
//!
//! **A dungeon needs no binary search.** The hero needs `ceil(h / attack)` blows, and the monster does not
//! answer the last, so a fight costs `(h - 1) / attack * a`. Track the *wound*, which is max HP minus HP.
//! It starts at 0, a fight adds its cost, and a potion makes it `max(0, wound - h)`. Neither step reads max
//! HP, so the wounds are the same for every max HP. The hero lives just when max HP is above each of them,
//! and the answer is the deepest wound plus 1.
//!
//! That also shows that if max HP m survives, so does m + 1. So the usual binary search is right too, though
//! it walks the dungeon about 60 times. The reverse greedy is a third way. It works out the costs from the
//! first room on, since they depend on the potions, and then goes back from the last room with `need`, the
//! least HP that survives the rest. That starts at 1, a fight adds its cost, and a potion makes it
//! `max(1, need - h)`. HP is never above max HP, so the answer is the largest `need`, and not the last.
//!
//! [`Control`]: crate::Control
//! [`Language`]: crate::Language

// A file for each problem turns its format into calls of the engine, and states no rule itself.
mod bandage;
mod battle_royale;
mod dungeon;
mod explanation;
mod input;
mod problem;
mod remark;
mod scan;
mod solution;
mod table;
#[cfg(test)]
mod tests;
mod verdict;

pub use explanation::Explanation;
pub use input::Input;
pub use problem::Problem;
pub use solution::Solution;
pub use table::StepsTable;
pub use verdict::Verdict;
