"""Every result and every worker belongs to one version of one scenario."""

import re

from playwright.sync_api import expect
from visitor import DATA, PAGE, SLOW, assert_same, command, command_json, verdict

BOSS = DATA / "ordinary/jrpg-boss.toml"
LONG_ROUTE = DATA / "slow/plan-regen-30.json"

# Counts the requests, and the workers that have one and have neither answered nor been ended.
WATCH_WORKERS = """
  const { postMessage, terminate } = Worker.prototype;
  Object.assign(window, { busy: new Set(), asked: [] });
  Worker.prototype.postMessage = function (task) {
    if (task.kind) {
      asked.push(task);
      busy.add(this);
      this.addEventListener("message", ({ data }) => "reply" in data && busy.delete(this));
    }
    postMessage.call(this, task);
  };
  Worker.prototype.terminate = function () {
    busy.delete(this);
    terminate.call(this);
  };
"""


def watch_workers(user):
    user.page.evaluate(f"() => {{ {WATCH_WORKERS} }}")


def change_time_limits(user, changes):
    """Makes some rounds shorter or longer, so that no test depends on the speed of the machine."""
    user.page.evaluate(
        """changes => {
          const { postMessage } = Worker.prototype;
          Worker.prototype.postMessage = function (task) {
            postMessage.call(this, task.seconds in changes ? { ...task, seconds: changes[task.seconds] } : task);
          };
        }""",
        {str(usual): changed for usual, changed in changes.items()},
    )


def asked(user, kind):
    """The time limit of each request for this kind of question, and whether it had an order to go on from."""
    return user.page.evaluate(
        "kind => asked.filter(task => task.question?.kind === kind).map(task => [task.seconds, !!task.order])", kind
    )


def wait_until(user, condition):
    user.page.evaluate(
        f"() => new Promise(done => {{ const look = () => ({condition}) ? done() : setTimeout(look, 20); look() }})"
    )


NOTE_HEADLINES = """() => {
  window.headlines = [];
  const note = () => headlines.push(document.querySelector("#answer")?.textContent ?? "");
  new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def margins_so_far(user):
    """Those of the figures that have stood in for the answer."""
    return [float(margin) for margin in re.findall(r"about [\d.]+% ± ([\d.]+)\.", str(user.page.evaluate("headlines")))]


def test_a_long_calculation_shows_progress_and_stops(user):
    user.open_text(SLOW)
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    user.button("Stop").click()
    expect(user.page.get_by_text("Stopped before there was an answer")).to_be_visible()
    expect(user.page.get_by_role("progressbar")).to_have_count(0)


def test_a_sample_has_the_digits_of_the_command_and_the_exact_answer_can_be_asked_for(user):
    user.settle()
    user.page.evaluate(NOTE_HEADLINES)
    user.open_text(BOSS.read_text())
    assert user.json() == command_json("run", BOSS)
    first, *_, last = margins_so_far(user)
    assert first > last
    expect(user.page.locator(".main-answer")).to_contain_text("Sampled from")
    user.button("Calculate exactly").click()
    expect(user.alert).to_contain_text("“Estimate” gives a sampled answer", timeout=120_000)
    user.button("Estimate").click()
    assert_same(user.json(), command_json("run", BOSS, "--estimate"))


def test_a_first_figure_gives_way_to_the_exact_answer(user):
    dragon = DATA / "ordinary/dnd-dragon.toml"
    user.settle()
    user.page.evaluate(NOTE_HEADLINES)
    user.open_text(dragon.read_text())
    expect(user.answer).to_have_text(verdict(dragon.read_text()))
    assert margins_so_far(user)
    assert user.json()["exact"]


def test_an_edit_cancels_the_work_under_way(user):
    user.open_text(SLOW)
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    user.field("Max HP").fill("1")
    expect(user.answer).to_have_text(verdict(SLOW, "--set", "max_hp=1"))


def test_a_stopped_search_keeps_the_best_so_far(user):
    user.open_files(LONG_ROUTE)
    user.tab("Best order")
    expect(user.panel.locator(".headline")).to_contain_text("The best order found")
    user.panel.get_by_role("button", name="Stop").click()
    expect(user.panel).to_contain_text("This is the best so far")
    assert user.json(user.panel)["proved"] is False


def test_an_answer_that_is_out_of_date_looks_so(user):
    expect(user.panel.locator("#course")).to_be_visible()
    user.field("Attack").fill("2d")
    expect(user.alert).to_contain_text("hero.attack")
    expect(user.page.get_by_text("Out of date")).to_be_visible()
    for part in (".main-answer", ".charts-panel"):
        expect(user.page.locator(f"{part} > .dated")).to_have_css("opacity", "0.4")
    expect(user.button("Copy answer")).to_be_disabled()


def test_stop_keeps_the_order_that_the_progress_line_showed_and_the_search_goes_on_from_it(user):
    watch_workers(user)
    change_time_limits(user, {0.4: 0, 2.5: 600})
    user.open_files(LONG_ROUTE)
    user.tab("Best order")
    status = user.panel.locator(".status")
    expect(status).to_contain_text(re.compile(r"best \d+ HP"))
    shown = int(re.search(r"best (\d+) HP", status.inner_text())[1])
    status.get_by_role("button", name="Stop").click()
    expect(status).to_contain_text("This is the best so far")
    assert user.json(user.panel)["hp"] >= shown
    expect(user.panel.locator("#course")).to_be_visible()

    user.button("Go on").click()
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    assert asked(user, "plan")[-1] == [600, True]
    assert user.json(user.panel, so_far=True)["hp"] >= shown


def test_a_search_goes_on_behind_another_tab(user):
    watch_workers(user)
    user.open_files(LONG_ROUTE)
    user.tab("Best order")
    expect(user.panel.locator(".headline")).to_contain_text("The best order found")
    user.tab("Best play")
    expect(user.page.get_by_role("tab", name="Best order")).to_have_class("busy")
    expect(user.page.locator(".status", has_text="In another tab").get_by_role("button", name="Stop")).to_be_visible()
    wait_until(user, "asked.some(task => task.question?.kind === 'plan' && task.seconds === 10)")
    user.tab("Best order")
    assert [seconds for seconds, _ in asked(user, "plan")] == [0.4, 2.5, 10]


def test_a_corrected_field_is_no_longer_red_during_a_long_run(user):
    user.open_text(SLOW)
    user.field("Defense").fill("2d")
    expect(user.field("Defense")).to_have_attribute("aria-invalid", "true")
    user.field("Defense").fill("2")
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    expect(user.field("Defense")).to_have_attribute("aria-invalid", "false")
    expect(user.alert).to_have_count(0)
    expect(user.page.locator(".main-answer > .dated")).to_have_count(0)


def test_stop_ends_every_worker_and_no_chart_of_another_scenario_stays(user):
    watch_workers(user)
    user.button("Pin").click()
    expect(user.panel.locator(".chart")).to_have_count(2)
    user.open_text(SLOW)
    user.button("Stop").click()
    expect(user.page.get_by_text("Stopped before there was an answer")).to_be_visible()
    expect(user.field("Now").locator(".chart")).to_have_count(0)
    wait_until(user, "busy.size === 0")


def test_charts_that_run_out_of_time_blame_no_step(user):
    change_time_limits(user, {0.4: 0, 2.5: 0, 10: 0})
    user.open_files(DATA / "slow/shield-10k.json")
    expect(user.panel).to_contain_text("The time ran out")
    expect(user.alert).to_have_count(0)
    expect(user.button("Give it a minute")).to_be_visible()


def test_a_new_name_or_comment_does_not_start_the_run_again(user):
    user.open_text(command("show", "-", stdin=SLOW))
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    watch_workers(user)
    user.field("Name of the scenario").press_sequentially('The "long" one')
    user.tab("Text")
    user.page.locator(".cm-line").first.click()
    user.page.keyboard.type(" # Slow.")
    assert 'long" one' in user.text()
    assert "# Slow." in user.text()
    assert asked(user, "main") == []


def test_nor_does_a_new_name_that_turns_json_into_toml(user):
    user.open_text(SLOW)
    user.button("Stop").click()
    user.field("Name of the scenario").fill("Long")
    assert 'name = "Long"' in user.text()
    expect(user.page.get_by_text("Stopped before there was an answer")).to_be_visible()


def test_a_phone_has_progress_and_stop_above_the_form(new_visitor):
    user = new_visitor(PAGE, viewport={"width": 390, "height": 800})
    user.open_files(("slow.json", SLOW))
    expect(user.page.get_by_role("progressbar")).to_be_visible()
    user.button("Stop").click()
    expect(user.answer).to_have_text("Stopped before there was an answer.")
    expect(user.field("Max HP")).to_be_visible()
    user.button("Start again").click()
    expect(user.page.get_by_role("progressbar")).to_be_visible()


def test_an_unfinished_search_by_samples_says_so(user):
    user.open_text((DATA / "slow/regen-5m.json").read_text())
    user.button("Estimate").click()
    expect(user.panel.locator("#least")).to_contain_text("search unfinished")
    for figure in user.panel.locator(".figure").all_inner_texts():
        assert "none found" not in figure
        assert ("≈" in figure) == ("sampled" in figure)
    user.tab("Least value")
    expect(user.panel.locator(".headline")).to_contain_text("The search is unfinished")


def test_a_slow_machine_gets_the_whole_answer_of_a_run(user):
    # Survival is known at once. Nearly all the work is for the counters, which no rule needs.
    text = """hero = { max_hp = 9, counters = "gold: 0, gems: 0" }
    step = [{ damage = "d2", times = 2, do = "hero.gold += d12; hero.gems += d12" }]"""
    expected = command_json("run", "-", stdin=text)
    assert [round(counter["mean"]) for counter in expected["counters"]] == [13, 13]

    change_time_limits(user, {0.4: 0})
    user.open_text(text)
    assert_same(user.json(), expected)
