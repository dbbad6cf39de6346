//! `judge solve`, `verify` and `convert`.

use crate::support::{Ran, onehp, onehp_in};

const BANDAGE: &str = "[5,1,5], 30, [[2,10],[9,15],[10,5],[11,5]]";
const DUNGEON: &str = "3 3\n1 1 20\n2 3 10\n1 3 100\n";

fn solve(problem: &str, input: &str) -> String {
    onehp(&format!("judge solve {problem}"), input).answer().to_owned()
}

fn verify(problem: &str, input: &str, answer: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input"), input).unwrap();
    onehp_in(folder.path(), &format!("judge verify {problem} input -"), answer)
}

#[test]
fn bandage_samples_and_edges() {
    assert_eq!(solve("bandage", BANDAGE), "5\n");
    assert_eq!(solve("250137", "[3,2,7], 20, [[1,15],[5,16],[8,6]]"), "-1\n");
    assert_eq!(solve("bandage", "[4, 2, 7]\n20\n[[1, 15], [5, 16], [8, 6]]\n"), "-1\n");
    assert_eq!(solve("bandage", "[1 1 1] 5 [[1 2] [3 2]]"), "3\n");
    assert_eq!(solve("bandage", "[1,1,1], 4, [[1,4],[4,3]]"), "-1\n");
}

#[test]
fn a_bandage_is_read_as_the_site_prints_it() {
    let row = "[5, 1, 5]\t30\t[[2, 10], [9, 15], [10, 5], [11, 5]]";
    for input in [
        format!("{row}\t5"),
        format!("{row}\t-1\n"),
        format!("입출력 예\nbandage\thealth\tattacks\tresult\n{row}\t5"),
        format!("입력값 〉\t{BANDAGE}"),
        format!(
            "테스트 1\r\n입력값 〉\t{BANDAGE}\r\n기댓값 〉\t5\r\n실행 결과 〉\t실행한 결괏값 4이 기댓값 5과 다릅니다.\r\n"
        ),
    ] {
        assert_eq!(solve("bandage", &input), "5\n", "{input}");
    }
    for two in [format!("{row}\t5\n{row}\t5"), format!("입력값 〉 {BANDAGE}\n테스트 2\n입력값 〉 {BANDAGE}")]
    {
        onehp("judge solve bandage", &two).refuses(&["a second input", ":2:1"]);
    }
    onehp("judge solve bandage", format!("{row} 5 6")).refuses(&["the end of the input"]);
}

#[test]
fn a_sample_may_have_its_heading() {
    assert_eq!(solve("dungeon", &format!("예제 입력 1 복사\n{DUNGEON}")), "49\n");
}

#[test]
fn any_kind_of_space_parts_numbers() {
    for space in ["\u{a0}", "\u{202f}", "\u{3000}", "\u{200b} "] {
        assert_eq!(solve("bandage", &BANDAGE.replace(' ', space)), "5\n");
        assert_eq!(solve("dungeon", &DUNGEON.replace(' ', space)), "49\n");
        assert_eq!(solve("battle-royale", &"1 0 2\n1 ".replace(' ', space)), "-1\n");
    }
}

#[test]
fn dungeon_samples_and_the_largest_answer() {
    assert_eq!(solve("dungeon", DUNGEON), "49\n");
    assert_eq!(solve("16434", "\u{feff}1 1\r\n1 1000000 1000000\r\n"), "999999000001\n");
    assert_eq!(
        solve("dungeon", &format!("123456 1\n{}", "1 1000000 1000000\n".repeat(123_456))),
        "123455876544000001\n"
    );
}

#[test]
fn numbers_of_every_length_are_read() {
    for digits in 1..=18 {
        let attack: i64 = "987654321098765432"[..digits].parse().unwrap();
        assert_eq!(solve("dungeon", &format!("2 1\n1 {attack} 2\n2 1 1\n")), format!("{}\n", attack + 1));
    }
}

#[test]
fn battle_royale_edges() {
    assert_eq!(solve("battle-royale", "2 0 2\n1\n1\n"), "0\n");
    assert_eq!(solve("19639", "0 1 2\n1\n"), "1\n");
    assert_eq!(solve("battle-royale", &format!("50000 0 100000\n{}", "50000\n".repeat(50_000))), "0\n");
}

#[test]
fn input_outside_the_bounds_is_answered_with_a_notice() {
    let ran = onehp("judge solve bandage", "[5,1,5], 2000, [[1000000000,10],[2,1995]]");
    assert_eq!(ran.answer(), "1990\n");
    assert!(ran.err.contains("outside the judge's bounds: health is 2000"), "{}", ran.err);
}

#[test]
fn a_dungeon_without_a_dragon_is_answered_with_a_notice() {
    let ran = onehp("judge solve dungeon", "2 1\n1 2 2\n2 1 1\n");
    assert_eq!(ran.answer(), "3\n");
    assert!(ran.err.contains("the last room holds a potion"), "{}", ran.err);
}

#[test]
fn a_bandage_is_explained_in_seconds() {
    let ran = onehp("judge solve bandage --explain", "[1,1,1], 5, [[61,2],[999,5],[1000,1]]");
    assert!(ran.answer().contains("Dies in \"attack 2\" at second 999."), "{}", ran.out);
    let rows: Vec<Vec<&str>> = ran.out.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.contains(&vec!["attack", "1", "61", "2", "3"]), "{}", ran.out);
    assert!(!ran.out.contains("16:39"), "{}", ran.out);
}

#[test]
fn malformed_input_is_refused_at_its_line() {
    onehp("judge solve dungeon", "3 3\n1 1 20\n2 3").refuses(&["ends early", "h of room 2 of 3", ":3:"]);
    onehp("judge solve dungeon", "1 3\n1 1 20 7\n").refuses(&["the end of the input", ":2:8"]);
    onehp("judge solve dungeon", "1 3\n3 1 20\n").refuses(&["must be 1 or 2", ":2:1"]);
    onehp("judge solve dungeon", "1 3\n1 1.5 20000\n").refuses(&["\"1.5\""]);
    onehp("judge solve dungeon", "1 1\n1 99999999999999999999 2\n").refuses(&["1e18"]);
    onehp("judge solve dungeon", "1 1\n1 999999999999 999999999999\n").refuses(&["room 1", "1e18"]);
    onehp("judge solve battle-royale", "999999999999 0 2\n1\n").refuses(&["enemy 2 of 999999999999"]);
    onehp("judge solve battle-royale", "1 0 2\n-1\n").refuses(&["\"-1\""]);
    onehp("judge solve bandage", "[5,1], 30, [[2,10]]").refuses(&["expected y"]);
    onehp("judge solve bandage", "").refuses(&["ends early"]);
}

#[test]
fn verify_accepts_any_right_order_and_names_the_wrong_move() {
    let input = "3 2 10\n5\n5\n1\n3\n2\n";
    verify("battle-royale", input, "-1\n1\n2\n-2\n-3\n").answer();
    verify("battle-royale", input, "-3 -2 2 1 -1").answer();
    for (answer, reason) in [
        ("-1 -2 1 2 -3", "dies at move 2"),
        ("-1 1 1", "move 3 repeats item 1"),
        ("-1 1 -2 -3", "leaves out item 2"),
        ("-4", "no enemy 4"),
        ("0", "there is an order"),
        ("yes", "move 1 is \"yes\""),
    ] {
        let ran = verify("battle-royale", input, answer);
        assert!(ran.status == 1 && ran.out.contains(reason), "{answer}: {}", ran.out);
    }
    verify("dungeon", DUNGEON, "49\r\n").answer();
    assert_eq!(verify("dungeon", DUNGEON, "48").out, "Wrong: your answer is 48; the right answer is 49.\n");
}

#[test]
fn a_converted_bandage_traces_every_second() {
    let trace = onehp("run - --trace --json", onehp("judge convert bandage", BANDAGE).answer()).json();
    let seconds: Vec<_> = trace["trace"]
        .as_array()
        .unwrap()
        .iter()
        .map(|event| (event["time"].as_f64().unwrap(), event["hp"].as_i64().unwrap()))
        .collect();
    let expected: Vec<_> = (1..).map(f64::from).zip([30, 20, 21, 22, 23, 24, 30, 30, 15, 10, 5]).collect();
    assert_eq!(seconds, expected);
    assert_eq!(onehp("run - --json", onehp("judge convert bandage --json", BANDAGE).answer()).json()["hp"], 5);
}

#[test]
fn explain_follows_the_answer_with_the_steps() {
    for (problem, input, parts) in [
        ("bandage", BANDAGE, &["5\n\nSurvives with 5 HP.", "with bonus"][..]),
        ("bandage", "[5,1,5], 2000, [[1000000000,10],[2,1995]]", &["1990\n\n", "attack 2"]),
        ("dungeon", DUNGEON, &["49\n\nWith max HP 49", "room 3, monster", "closest call"]),
        ("dungeon", "1 1\n2 1 1\n", &["1\n\nThe hero is never hurt"]),
        ("battle-royale", "2 1 2\n1\n1\n1\n", &["-1\n1\n-2\n\nThat order", "item 1"]),
        ("battle-royale", "3 1 2\n1\n1\n1\n1\n", &["0\n\nNo order survives", "deal 3", "enemy 3", "dies"]),
        ("battle-royale", "0 0 2\n", &[]),
    ] {
        let ran = onehp(&format!("judge solve {problem} --explain"), input);
        assert!(ran.answer().starts_with(&solve(problem, input)));
        assert!(parts.iter().all(|part| ran.out.contains(part)), "{}", ran.out);
    }
    let json = onehp("judge solve dungeon --explain --json", DUNGEON).json();
    assert_eq!(json["answer"], 49);
    assert_eq!(json["explain"]["steps"][2]["hp_lost"], 48);
}
