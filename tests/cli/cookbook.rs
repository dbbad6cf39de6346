//! The recipes of the cookbook, and the example that combines several, give their answers.
//!
//! A recipe is a `###` section with a `toml` block, and a quote with which a line of its answer starts.
//! It is run with the flags that follow "this with" in its text.

use crate::scripted_runs::assert_near;
use crate::support::onehp;

const COOKBOOK: &str = include_str!("../../docs/cookbook.md");

struct Recipe<'a> {
    title: &'a str,
    scenario: &'a str,
    flags: &'a str,
    answer: &'a str,
}

impl<'a> Recipe<'a> {
    fn read(section: &'a str) -> Self {
        let title = section.lines().next().expect("a title");
        Self {
            title,
            scenario: between(section, "```toml", "```").unwrap_or_else(|| panic!("{title}: no scenario")),
            flags: between(section, " this with `", "`").unwrap_or_default(),
            answer: between(section, "\n> ", "\n").unwrap_or_else(|| panic!("{title}: no answer")),
        }
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(start)?;
    let (inside, _) = rest.split_once(end)?;
    Some(inside)
}

#[test]
fn every_recipe_gives_its_answer_and_no_notice() {
    let page = COOKBOOK.replace("\r\n", "\n");
    let recipes: Vec<_> = page.split("\n### ").skip(1).map(Recipe::read).collect();
    assert!(recipes.len() > 20, "only {} recipes were found", recipes.len());
    assert_eq!(recipes.len(), page.matches("```toml").count(), "a scenario is not run");
    for recipe in recipes {
        let ran = onehp(&format!("run - {}", recipe.flags), recipe.scenario);
        assert_eq!(ran.err, "", "{}", recipe.title);
        let is_answered = ran.answer().lines().any(|line| line.starts_with(recipe.answer));
        assert!(is_answered, "{}: {:?} is not in\n{}", recipe.title, recipe.answer, ran.out);
    }
}

#[test]
fn the_fighters_day_has_its_known_odds() {
    let ran = onehp("run examples/fighters-day.toml --json", "");
    assert_eq!(ran.err, "");
    let run = ran.json();
    assert_near(&run["survival"], 0.365_045_242_773_449_6);
    assert_near(&run["mean_hp"], 22.548_408_975_557_53);
}
