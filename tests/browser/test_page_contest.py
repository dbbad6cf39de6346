"""The three contest problems."""

import pytest
from playwright.sync_api import expect
from visitor import PAGE, command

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
    table = command("judge", "solve", problem, "--explain", stdin=text).split("\n\n")[-1]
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


@pytest.mark.parametrize("title", ["Bandage", "Battle royale", "Dungeon"])
def test_the_steps_fit_a_phone(new_visitor, title):
    user = new_visitor(CONTEST, viewport={"width": 320, "height": 800})
    user.tab(title)
    assert user.field("Steps").evaluate("steps => steps.scrollWidth <= steps.clientWidth")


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
