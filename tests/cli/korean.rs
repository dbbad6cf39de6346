//! `judge` in Korean.

use unicode_width::UnicodeWidthStr;

use crate::support::{Ran, onehp, onehp_in};

const DUNGEON: &str = "3 3\n1 1 20\n2 3 10\n1 3 100\n";
/// It has a notice, since its last room holds a potion.
const NO_DRAGON: &str = "2 1\n1 2 2\n2 1 1\n";

/// Runs `judge` with `args` in an empty folder, where a failing input may be saved.
fn judge_in(language: &str, args: &str) -> Ran {
    onehp_in(tempfile::tempdir().unwrap().path(), &format!("judge --lang {language} {args}"), "")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
    assert!(!text.contains(['\u{2068}', '\u{2069}']), "{text:?} has marks of bidi isolation");
}

#[test]
fn verdicts_are_in_the_words_of_a_korean_judge() {
    let verify =
        |problem: &str, answer| onehp(&format!("judge verify {problem} examples/{problem}.txt - --lang ko"), answer);
    assert_eq!(verify("dungeon", "49").answer(), "맞았습니다.\n");
    let wrong = verify("dungeon", "48");
    assert_eq!((wrong.status, &*wrong.out), (1, "틀렸습니다: 제출한 답은 48, 정답은 49입니다.\n"));
    assert_has(&verify("battle-royale", "-1 -2 -3").out, &["3번째 행동에서 죽습니다", "3번 적의 피해량은 5"]);
    assert_has(&verify("battle-royale", "1 1").out, &["2번째 행동은 1번 아이템인데, 1번째 행동에서 이미"]);
    assert_has(&verify("dungeon", "{$right}\x1b[2J").out, &[r#""{$right}\u{1b}[2J""#]);
}

#[test]
fn errors_and_notices_have_korean_labels() {
    let solve = |input| onehp("judge solve dungeon --lang ko", input);
    solve("3 3\n1 1 20\n2 3").refuses(&["오류: 입력이 중간에 끝났습니다.", "2번 방의 h", "--> 표준 입력:3:4"]);
    solve("1 3\n1 1 20 7\n").refuses(&["(읽은 값: \"7\")", "\n  도움말: 입력에 적힌 개수보다"]);
    solve("1 1\n1 999999999999 999999999999\n").refuses(&["오류: 1번 방: 필요한 최대 체력이"]);
    assert_eq!(
        solve(NO_DRAGON).err,
        "알림: 입력이 문제의 제한을 벗어났습니다: 마지막 방에 용이 아니라 포션이 있습니다\n"
    );
    judge_in("ko", "convert dungeon missing.txt").refuses(&["오류: missing.txt 파일을 읽을 수 없습니다"]);
    judge_in("ko", "test dungeon main.txt").refuses(&["오류: \"main.txt\" 파일의 확장자", "도움말: 그 밖의"]);
    judge_in("fr", "solve dungeon").refuses(&["en, ko"]);
}

#[test]
fn tables_are_aligned_by_the_width_of_their_letters() {
    let ran = onehp("judge solve bandage examples/bandage.txt --explain --lang ko", "");
    assert_has(ran.answer(), &["살아남습니다. 남은 체력은 5입니다.", "연속 시간", "회복 6(추가 회복 포함)"]);
    let widths: Vec<usize> = ran.out.lines().skip(4).map(str::width).collect();
    assert_eq!(widths, [widths[0]; 12], "{}", ran.out);

    let lost_battle = format!("100 0 90\n{}", "1\n".repeat(100));
    let ran = onehp("judge solve battle-royale --explain --lang ko", lost_battle);
    assert_has(ran.answer(), &["어떤 순서로도", "… 66개 생략", "사망\n"]);
    let ran = onehp("judge solve bandage --explain --lang ko", "[1,1,1] 5 [[61,9],[62,1]]");
    assert_has(ran.answer(), &["61초에 1번 공격을 받고 죽습니다.", "시각(초)", "도달하지 못한 단계: 1개\n"]);
}

#[test]
fn what_a_program_reads_is_the_same_in_both_languages() {
    for (args, input) in [
        ("solve dungeon", DUNGEON),
        ("solve battle-royale examples/battle-royale.txt", ""),
        ("convert battle-royale examples/battle-royale.txt", ""),
        ("solve dungeon --explain --json", NO_DRAGON),
        ("solve bandage examples/bandage.txt --explain --json", ""),
        ("verify battle-royale examples/battle-royale.txt - --json", "-1 -2 -3"),
    ] {
        let [english, korean] = ["en", "ko"].map(|code| onehp(&format!("judge {args} --lang {code}"), input));
        assert!(!english.out.is_empty() && korean.out.is_ascii(), "{args}: {}", korean.out);
        assert_eq!((english.status, english.out), (korean.status, korean.out));
    }
}

/// Other systems have a setting for the language, and no variables.
#[cfg(target_os = "linux")]
#[test]
fn the_locale_chooses_the_language_unless_the_flag_does() {
    let verdict = |variables: &[(&str, &str)], flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_onehp"));
        command.env_clear().envs(variables.iter().copied()).current_dir(env!("CARGO_MANIFEST_DIR"));
        command.args(["judge", "verify", "dungeon", "examples/dungeon.txt", "-"]).args(flags);
        crate::support::run(&mut command, "49").out
    };
    let korean = "ko_KR.UTF-8";
    for variable in ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"] {
        assert_eq!(verdict(&[(variable, korean)], &[]), "맞았습니다.\n", "{variable}");
    }
    assert_eq!(verdict(&[], &[]), "Right.\n");
    assert_eq!(verdict(&[("LC_ALL", "C"), ("LANG", korean)], &[]), "Right.\n");
    assert_eq!(verdict(&[("LC_ALL", korean)], &["--lang", "en"]), "Right.\n");
    assert_eq!(verdict(&[("LC_ALL", "C")], &["--lang", "ko"]), "맞았습니다.\n");
}

#[cfg(unix)]
#[test]
fn the_tester_reports_in_korean_and_its_json_does_not_change() {
    for (program, parts) in [
        ("echo 7", &["틀렸습니다: 프로그램의 출력은 7, 정답은", "\n반례:\n1 1\n", "\n정답:\n", "받은 피해"][..]),
        ("sh -c 'seq 40 >&2; exit 3'", &["런타임 에러: ", "종료 코드는 3입니다.", "표준 에러:", "… 24줄 생략"]),
        ("sh -c 'kill -KILL $$'", &["런타임 에러: ", "시그널 번호는 9 (SIGKILL)입니다."]),
        ("echo -4611686018427387904", &["오버플로로 보입니다.", "이분 탐색의 `lo + hi` 값이 2^63을 넘습니다."]),
    ] {
        let ran = judge_in("ko", &format!("test dungeon -- {program}"));
        assert_eq!(ran.status, 1, "{}", ran.err);
        assert_has(&ran.out, parts);
        let [english, korean] = ["en", "ko"].map(|code| judge_in(code, &format!("test dungeon --json -- {program}")));
        assert_eq!(english.out, korean.out);
    }
    let hung = judge_in("ko", "test dungeon --time-limit 0.05 -- sleep 60");
    assert_has(&hung.out, &["시간 초과: 프로그램이 0.05초 안에 끝나지 않았습니다."]);
    assert_has(&hung.err, &["알림: 실제 경과 시간"]);

    let onehp = shlex::try_quote(env!("CARGO_BIN_EXE_onehp")).unwrap();
    let right = judge_in("ko", &format!("test bandage --cases 0 -- {onehp} judge solve bandage --lang ko"));
    assert!(right.answer().starts_with("맞았습니다. 입력 "), "{}", right.out);
}
