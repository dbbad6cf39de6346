//! The README and the docs say what the command does.
//!
//! In a `console` block, each line that starts with `$ ` is run from the project's root, and what
//! follows it must be its standard output. A line `...` stands for any number of lines.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::onehp;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let at_the_root = ["README.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name));
    let pages = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain(at_the_root);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n"))).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn output_of(command: &str) -> String {
    command.split(" | ").fold(String::new(), |input, stage| match stage.split_once(' ') {
        Some(("cat", file)) => fs::read_to_string(Path::new(ROOT).join(file)).unwrap(),
        Some(("echo", text)) => shlex::split(text).unwrap().join(" ") + "\n",
        Some(("onehp", args)) => onehp(args, input).out,
        _ => onehp(stage.strip_prefix("cargo run --release -- ").expect(stage), input).out,
    })
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        Some((line, rest)) => {
            printed.first().is_some_and(|first| first.trim_end() == *line) && matches(rest, &printed[1..])
        }
        None => printed.is_empty(),
    }
}

#[test]
fn commands_print_what_the_docs_show() {
    let mut commands = 0;
    for (path, page) in pages() {
        for block in blocks(&page, "console") {
            for example in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let printed = output_of(command);
                let [shown, lines] = [shown, &printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
                assert!(
                    !lines.is_empty() && matches(&shown, &lines),
                    "{}: `{command}` prints\n{printed}",
                    path.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}

/// The anchor of each heading, as GitHub makes it: in lower case, without punctuation, and with hyphens for spaces.
fn anchors(page: &str) -> Vec<String> {
    let prose = page.split("```").step_by(2).flat_map(str::lines);
    let headings = prose.filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_');
    headings.map(|heading| heading.trim().to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if name.is_empty() { path.clone() } else { path.with_file_name(name) };
            assert!(file.exists(), "{}: {link} leads to no file", path.display());
            if !anchor.is_empty() {
                let known = anchors(&fs::read_to_string(file).unwrap());
                assert!(known.contains(&anchor.to_owned()), "{}: {link} leads to no heading", path.display());
            }
        }
    }
}

#[test]
fn the_reference_has_every_key() {
    fn keys(schema: &serde_json::Value, found: &mut Vec<String>) {
        found.extend(schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned()));
        schema.as_object().into_iter().flat_map(|parts| parts.values()).for_each(|part| keys(part, found));
    }
    let (reference, mut found) = (fs::read_to_string(Path::new(ROOT).join("docs/scenario.md")).unwrap(), Vec::new());
    keys(&onehp("schema", "").json(), &mut found);
    assert!(found.len() > 48);
    found.retain(|key| !["`{}`", ".{}`", "[{}]"].iter().any(|form| reference.contains(&form.replace("{}", key))));
    assert_eq!(found, [""; 0]);
}

#[test]
fn the_first_map_ends_as_its_page_says() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/maps.md")).unwrap();
    let plan = onehp("plan - --json", blocks(&page, "toml").next().unwrap()).json();
    assert!(page.contains(&format!("ends with {} HP.", plan["hp"])), "{plan}");
}

#[test]
fn the_examples_meet_their_expectations() {
    assert_eq!(onehp("check examples --json", "").json()["failed"], 0);
}
