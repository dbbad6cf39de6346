//! `judge test PROBLEM FILE`, from a folder that holds nothing but the file.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{ROOT, has, judge_test, word};
use crate::support::{Ran, onehp_in};

fn source(path: &str) -> String {
    fs::read_to_string(format!("{ROOT}/tests/data/solutions/{path}")).unwrap()
}

/// `text` with a change that must apply.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old:?} is not in:\n{text}");
    text.replace(old, new)
}

/// Tests a file called `name`, and checks that nothing is left beside it.
fn test_file(problem_and_options: &str, name: &str, content: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    let dashes = if name.starts_with('-') { "--" } else { "" };
    let arguments =
        format!("judge test {problem_and_options} --json --cases 2 --time-limit 60 {dashes} {}", word(name));
    let ran = onehp_in(folder.path(), &arguments, "");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    ran
}

#[track_caller]
fn passes_as(form: &str, problem: &str, name: &str, content: impl AsRef<[u8]>) {
    let report = test_file(problem, name, content).json();
    assert_eq!(report["verdict"], "passed");
    assert_eq!(report["tested_as"], form);
}

#[track_caller]
fn is_wrong_as(form: &str, problem: &str, name: &str, content: impl AsRef<[u8]>) -> Value {
    let ran = test_file(problem, name, content);
    assert_eq!(ran.status, 1, "{}{}", ran.out, ran.err);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["verdict"], "wrong_answer", "{report}");
    assert_eq!(report["tested_as"], form);
    report
}

/// A `solution` that prints as it goes passes, with `own_main` after it, and fails if 0 HP is alive.
fn check_function(tool: &str, name: &str, own_main: &str) {
    if !has(tool) {
        return;
    }
    let right = source(&format!("programmers/{name}"));
    passes_as("function", "bandage", name, format!("{right}\n{own_main}\n"));
    let report = is_wrong_as("function", "bandage", name, edited(&right, "hp <= 0", "hp < 0"));
    assert_eq!(report["reason"], "your `solution` returned 0; the right answer is -1");
}

#[test]
fn a_python_solution() {
    check_function("python3", "solution.py", "if __name__ == '__main__':\n    print(int(input()))");
}

#[test]
fn a_java_solution() {
    check_function("javac", "Solution.java", "class Try { public static void main(String[] args) { } }");
}

#[test]
fn a_cpp_solution() {
    check_function("g++", "solution.cpp", "int main() { cout << solution({5, 1, 5}, 30, {{2, 10}}); }");
}

#[test]
fn a_c_solution() {
    check_function("gcc", "solution.c", "int main(void) { puts(\"5\"); }");
}

#[test]
fn a_javascript_solution() {
    check_function("node", "solution.js", "module.exports = solution; // no line feed");
}

/// A dungeon program passes as `name`, and fails if the monster answers the last blow.
fn check_dungeon_program(tool: &str, path: &str, name: &str) {
    if !has(tool) {
        return;
    }
    let right = source(path);
    passes_as("program", "dungeon", name, as_saved_on_windows(&right));
    let report = is_wrong_as("program", "dungeon", name, edited(&right, "(h - 1)", "h"));
    assert_eq!(report["reason"], "your program printed 2; the right answer is 1");
}

/// With a byte order mark, CRLF, and at the end a comment in CP949.
fn as_saved_on_windows(text: &str) -> Vec<u8> {
    let comment = if text.starts_with("\"\"\"") { "# " } else { "// " };
    ["\u{feff}".as_bytes(), text.replace('\n', "\r\n").as_bytes(), comment.as_bytes(), b"\xbf\xeb\xbb\xe7\r\n"].concat()
}

#[test]
fn a_reverse_greedy_in_a_file_named_like_a_module() {
    check_dungeon_program("python3", "programs/reverse_greedy.py", "sys.py");
}

#[test]
fn a_binary_search_from_zero_in_a_file_with_an_awkward_name() {
    check_dungeon_program("g++", "programs/search_from_zero.cpp", "-o 드래곤 앤 던전.cc");
}

#[test]
fn a_c_program_with_a_large_array_and_the_maths_library() {
    check_dungeon_program("gcc", "programs/large_array.c", "16434.c");
}

#[test]
fn a_recursive_java_program_in_a_package_and_under_another_name() {
    check_dungeon_program("javac", "programs/Recursive.java", "16434.java");
}

#[test]
fn a_rust_program() {
    check_dungeon_program("rustc", "programs/one_pass.rs", "my solution.rs");
}

#[test]
fn a_recursive_javascript_program_that_exits_after_a_long_answer() {
    if has("node") {
        let right = source("programs/early_exit.js");
        passes_as("program", "battle-royale", "main.js", &right);
        is_wrong_as("program", "battle-royale", "main.js", edited(&right, "hp > enemies", "hp >= enemies"));
    }
}

#[test]
fn javascript_reads_dev_stdin_as_either_kind_of_module_under_any_package() {
    if !has("node") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("package.json"), r#"{ "type": "module" }"#).unwrap();
    let solution = edited(&source("programmers/solution.js"), "console.log", "console.error");
    let main = "const lines = fs.readFileSync('/dev/stdin', 'utf8').trim().split('\\n');
        console.log(solution(...lines.map((line) => JSON.parse(line))));";
    for import in ["const fs = require('fs');", "import fs from 'fs';"] {
        fs::write(folder.path().join("main.js"), format!("{import}\n{solution}\n{main}")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_onehp"));
        command.args(["judge", "test", "--lang=en", "bandage", "main.js", "--cases", "0"]).current_dir(&folder);
        let output = command.env("TMPDIR", folder.path()).env("FORCE_COLOR", "1").output().unwrap();
        let screen = String::from_utf8_lossy(&output.stdout);
        assert!(screen.starts_with("Passed") && screen.contains("whole program"), "{output:?}");
    }
}

#[test]
fn a_whole_bandage_program_may_have_a_solution_of_its_own() {
    if has("python3") {
        let right = source("bandage.py");
        passes_as("program", "bandage", "re.py", format!("# coding: cp949\n# 붕대 감기\n{right}"));
        is_wrong_as("program", "bandage", "re.py", edited(&right, "hp -= damage", "hp -= damage + 1"));
    }
}

#[test]
fn a_compile_error_is_no_verdict() {
    for (tool, name, text, message) in [
        ("python3", "a.py", "def solution(:\n", "SyntaxError"),
        ("node", "a.js", "function solution( {\n", "SyntaxError"),
        ("gcc", "a.c", "int main(void) { return missing; }\n", "missing"),
        ("g++", "a.cpp", "int solution() { return missing; }\n", "missing"),
        ("javac", "A.java", "class Solution { int solution() { return missing; } }\n", "missing"),
        ("rustc", "a.rs", "fn main() { missing }\n", "missing"),
    ] {
        if has(tool) {
            test_file("bandage", name, text).refuses(&[name, "does not compile", message]);
        }
    }
}

#[test]
fn a_file_with_nothing_to_run_is_refused() {
    if has("python3") {
        test_file("bandage", "a.py", "def solve(bandage, health, attacks): pass\n").refuses(&["no function solution"]);
    }
    if has("javac") {
        test_file("dungeon", "A.java", source("programmers/Solution.java")).refuses(&["no `main`"]);
    }
}

#[test]
fn an_unknown_or_missing_file_or_compiler_is_refused() {
    test_file("dungeon", "main.kt", "").refuses(&["\"main.kt\" does not end in .py", "after `--`"]);
    judge_test("dungeon absent.py").refuses(&["cannot read absent.py"]);

    let file = format!("{ROOT}/tests/data/solutions/at_size.cpp");
    let mut command = Command::new(env!("CARGO_BIN_EXE_onehp"));
    let output = command.args(["judge", "test", "--lang=en", "dungeon", &file]).env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs g++"), "{output:?}");
}
