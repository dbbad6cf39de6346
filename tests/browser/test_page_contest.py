"""The three contest problems."""

import pytest
from playwright.sync_api import expect
from visitor import EXAMPLES, PAGE, command

CONTEST = PAGE + "#contest"
LONG_BATTLE = "30 30 10\n" + "5\n" * 60


@pytest.mark.parametrize(
    ("title", "problem", "text", "wrong"),
    [
        ("Bandage", "bandage", "[3, 2, 7], 20, [[1, 15], [5, 16], [8, 6]]", "3"),
        ("Battle royale", "battle-royale", "2 1 10\n5\n5\n4\n", "-1 -2 1"),
        ("Dungeon", "dungeon", "1 1\n1 1000000 1000000\n", "3566587329"),
    ],
)
def test_a_contest_input_is_solved_and_an_output_verified(new_visitor, title, problem, text, wrong):
    user = new_visitor(CONTEST)
    user.tab(title)
    user.page.get_by_label("Input:").fill(text)
    right = command("judge", "solve", problem, stdin=text)
    expect(user.answer).to_have_text("Answer: " + " ".join(right.split()))
    table = command("judge", "solve", problem, "--explain", "--lang=en", stdin=text).split("\n\n")[-1]
    assert user.field("Steps").inner_text().split() == table.split()

    user.page.get_by_label("Your output").fill(wrong)
    expect(user.field("Verdict")).to_contain_text("Wrong: ")
    user.page.get_by_label("Your output").fill(right)
    expect(user.field("Verdict")).to_have_text("Right.")
    user.button("Open as a scenario").click()
    expect(user.field("Max HP")).to_be_visible()
    assert user.text() == command("judge", "convert", problem, stdin=text)

    user.button("Contest problems").click()
    user.page.get_by_label("Input:").fill("1\nx")
    expect(user.alert).to_contain_text("line ")


def test_a_sample_is_pasted_as_the_site_prints_it(new_visitor):
    user = new_visitor(CONTEST)
    for text, answer in [
        ("bandage\thealth\tattacks\tresult\n[1,\u00a01,\u00a01]\t5\t[[1, 2], [3, 2]]\t3", "3"),
        ("입력값 〉\t[1, 1, 1], 4, [[1, 4], [4, 3]]\n기댓값 〉\t-1", "-1"),
    ]:
        user.page.get_by_label("Input:").fill(text)
        expect(user.answer).to_have_text(f"Answer: {answer}")


def test_a_wrong_order_and_a_right_one_are_both_shown_whole(new_visitor):
    user = new_visitor(CONTEST)
    user.tab("Battle royale")
    user.page.get_by_label("Input:").fill(LONG_BATTLE)
    user.page.get_by_label("Your output").fill(" ".join(str(move) for move in range(-30, 31) if move))
    expect(user.field("Steps of your order")).to_contain_text("dies")
    expect(user.answer).to_have_text("A right order")
    right = command("judge", "solve", "battle-royale", stdin=LONG_BATTLE)
    expect(user.field("The whole answer")).to_have_value(" ".join(right.split()))
    expect(user.field("Steps").get_by_role("row")).to_have_count(61)


@pytest.mark.parametrize(
    ("locale", "steps", "titles"),
    [
        ("en-US", "Steps", ["Bandage", "Battle royale", "Dungeon"]),
        ("ko-KR", "진행 과정", ["붕대 감기", "배틀로얄", "드래곤 앤 던전"]),
    ],
)
def test_the_steps_fit_a_phone(new_visitor, locale, steps, titles):
    user = new_visitor(CONTEST, locale=locale, viewport={"width": 320, "height": 800})
    for title in titles:
        user.tab(title)
        assert user.field(steps).evaluate("steps => steps.scrollWidth <= steps.clientWidth"), title


@pytest.mark.parametrize(
    ("title", "problem", "wrong"),
    [("붕대 감기", "bandage", "3"), ("배틀로얄", "battle-royale", "-1 -2 -3"), ("드래곤 앤 던전", "dungeon", "<b>48")],
)
def test_a_korean_browser_sees_the_words_of_the_command(new_visitor, title, problem, wrong):
    user = new_visitor(CONTEST, locale="ko-KR")
    user.tab(title)
    expect(user.page.get_by_role("main")).to_have_attribute("lang", "ko")
    example = EXAMPLES / f"{problem}.txt"
    answer, lead, table = command("judge", "solve", problem, example, "--explain", "--lang=ko").split("\n\n")
    expect(user.answer).to_have_text("정답: " + " ".join(answer.split()))
    expect(user.page.get_by_text(lead)).to_be_visible()
    assert user.field("진행 과정").inner_text().split() == table.split()

    user.field("채점할 내 출력").fill(wrong)
    verdict = command("judge", "verify", problem, example, "-", "--lang=ko", stdin=wrong)
    assert verdict.startswith("틀렸습니다: ")
    expect(user.field("채점 결과")).to_have_text(verdict)

    user.page.get_by_label("입력:").fill("\nx")
    expect(user.alert).to_contain_text('와야 합니다(읽은 값: "x")')
    expect(user.alert).to_contain_text("2번째 줄")


def test_the_language_is_switched_and_lasts_through_a_reload(new_visitor):
    user = new_visitor(CONTEST)
    user.page.get_by_label("Input:").fill("[1, 1, 1], 2000, [[1, 4]]")
    user.button("한국어").click()
    expect(user.answer).to_have_text("정답: 1996")
    expect(user.page.get_by_text("알림: 입력이 문제의 제한을 벗어났습니다")).to_be_visible()
    user.page.reload()
    expect(user.button("한국어")).to_have_attribute("aria-pressed", "true")
    user.button("English").click()
    expect(user.page.get_by_text("Notice: the input is outside the judge's bounds")).to_be_visible()
    expect(user.page.get_by_role("main")).to_have_attribute("lang", "en")


def test_the_input_lasts_through_a_reload(new_visitor):
    user = new_visitor(CONTEST)
    user.tab("Dungeon")
    user.page.get_by_label("Input:").fill("1 1\n1 2 3")
    user.page.get_by_label("Your output").fill("5")
    user.page.reload()
    expect(user.page.get_by_label("Input:")).to_have_value("1 1\n1 2 3")
    expect(user.field("Verdict")).to_have_text("Right.")


def test_stop_leaves_no_answer_to_another_input(new_visitor):
    user = new_visitor(CONTEST)
    expect(user.answer).to_have_text("Answer: 5")
    user.page.evaluate("() => { Worker.prototype.postMessage = () => {} }")
    user.page.get_by_label("Input:").fill("[1, 1, 1], 4, [[1, 4]]")
    user.button("Stop").click()
    expect(user.page.get_by_text("Stopped before there was an answer")).to_be_visible()
    expect(user.answer).to_have_count(0)
