//! The two files of the catalogue agree with each other, and with the code that uses them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use onehp::Language;
use onehp::catalogue::phrase;

const ENGLISH: &str = include_str!("../src/catalogue/en.ftl");
const KOREAN: &str = include_str!("../src/catalogue/ko.ftl");

/// The variables of each message, by its id. An attribute is listed as `id.name`.
type Variables = BTreeMap<String, BTreeSet<String>>;

fn messages_of(source: &str) -> Variables {
    let mut messages = Variables::new();
    for entry in fluent_syntax::parser::parse(source).expect("valid Fluent").body {
        let Entry::Message(message) = entry else { continue };
        let id = message.id.name;
        let mut variables = BTreeSet::new();
        for pattern in message.value.iter().chain(message.attributes.iter().map(|attribute| &attribute.value)) {
            add_variables(pattern, &mut variables);
        }
        assert!(messages.insert(id.to_owned(), variables).is_none(), "{id} is there twice");
        for attribute in &message.attributes {
            messages.insert(format!("{id}.{}", attribute.id.name), BTreeSet::new());
        }
    }
    messages
}

fn add_variables(pattern: &Pattern<&str>, variables: &mut BTreeSet<String>) {
    for element in &pattern.elements {
        let inline = match element {
            PatternElement::TextElement { .. } => continue,
            PatternElement::Placeable { expression: Expression::Inline(inline) } => inline,
            PatternElement::Placeable { expression: Expression::Select { selector, variants } } => {
                variants.iter().for_each(|variant| add_variables(&variant.value, variables));
                selector
            }
        };
        match inline {
            InlineExpression::VariableReference { id } => variables.extend([id.name.to_owned()]),
            InlineExpression::StringLiteral { .. } => {}
            other => panic!("these tests cannot check {other:?}"),
        }
    }
}

/// The text of every file under `folder`.
fn source_of(folder: impl AsRef<Path>) -> String {
    let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let text_of = |path: &Path| if path.is_dir() { source_of(path) } else { fs::read_to_string(path).unwrap() };
    paths.map(|entry| text_of(&entry.unwrap().path())).collect()
}

/// The names of the variables that a call of `phrase!` gives, from the text after its id.
fn given_variables(call: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut depth = 0;
    for (index, character) in call.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth == 0 => break,
            ')' => depth -= 1,
            ',' if depth == 0 => names.extend(call[index + 1..].trim_start().split([' ', ',', ')', '\n']).take(1)),
            _ => {}
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

#[test]
fn both_languages_have_the_same_messages_and_variables() {
    assert_eq!(messages_of(ENGLISH), messages_of(KOREAN));
}

#[test]
fn the_code_uses_just_the_messages_that_there_are_and_gives_their_variables() {
    let mut messages = messages_of(ENGLISH);
    messages.retain(|id, _| !id.contains('.'));
    let mut unused = messages.clone();
    for call in (source_of("src") + &source_of("bindings/wasm/src")).split("phrase!(").skip(1) {
        let Some((id, rest)) = call.trim_start().strip_prefix('"').and_then(|call| call.split_once('"')) else {
            assert!(call.starts_with('@'), "only the macro itself has no id: {call}");
            continue;
        };
        assert_eq!(messages.get(id), Some(&given_variables(rest)), "{id}");
        unused.remove(id);
    }
    assert_eq!(unused, Variables::new());
}

#[test]
fn the_page_uses_just_the_labels_that_there_are() {
    let mut used = BTreeSet::new();
    for call in source_of("web/src/contest").split("label(").skip(1).filter(|call| call.starts_with(['"', '`'])) {
        let name = call.split(['"', '`']).nth(1).unwrap();
        match name.split_once('}') {
            Some((_, part)) => used.extend(["bandage", "battle-royale", "dungeon"].map(|name| format!("{name}{part}"))),
            None => used.extend([name.to_owned()]),
        }
    }
    let labels = phrase!("page").attributes(Language::Korean);
    assert_eq!(used, labels.into_iter().map(|(name, _)| name.to_owned()).collect());
}

#[test]
fn no_korean_particle_depends_on_a_variable() {
    let particles = ["이", "가", "은", "는", "을", "를", "과", "와", "로", "으로", "라", "예요"];
    for after_a_variable in KOREAN.split('}').skip(1) {
        let next = after_a_variable.trim_start_matches(['"', '`', ')']);
        assert!(!particles.iter().any(|particle| next.starts_with(particle)), "{after_a_variable}");
    }
}

#[test]
fn a_number_is_never_rounded_and_a_count_has_its_plural() {
    let text = phrase!("answer-empty", right = 123_455_876_544_000_001_i64).text(Language::Korean);
    assert_eq!(text, "답이 비어 있습니다. 정답은 123455876544000001입니다");
    let notes = [1_usize, 200_000].map(|count| phrase!("not-reached", count).text(Language::English));
    assert_eq!(notes, ["Not reached: 1 step.", "Not reached: 200000 steps."]);
}

#[test]
fn only_a_korean_locale_is_korean() {
    for locale in ["ko", "ko-KR", "ko_KR.UTF-8", "KO-kp"] {
        assert_eq!(Language::of_locale(locale), Language::Korean, "{locale}");
    }
    for locale in ["", "C", "en-KR", "kok-IN"] {
        assert_eq!(Language::of_locale(locale), Language::English, "{locale}");
    }
}
