"""Times each question through the command, Python and the page, on a small input and a large one.

The inputs have seeds and shapes of their own, so that nothing is tuned to them. All times are clock time, and include
reading the input. Those of the page run from a key that changes no figure to the finished answer.
"""

import json
import shutil
import statistics
import subprocess
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import onehp
import workloads
from page import opened
from playwright.sync_api import Browser, Page, sync_playwright

# A question is timed again until it has had so many turns or seconds.
MOST_TURNS = 9
ENOUGH_SECONDS = 2.0

# The page has the main answer above its tabs, and the contest problems in a view of their own.
MAIN_ANSWER = "Answer"
CONTEST = "Contest problems"

# Resolves with the seconds from the next key until nothing within `selector` is out of date or under way.
UNTIL_ANSWERED = """(selector) => { window.answered = new Promise((resolve) => {
  let keyAt, wasBusy;
  addEventListener("keydown", ({ timeStamp }) => (keyAt = timeStamp), true);
  new MutationObserver(() => {
    const isBusy = document.querySelector(`${selector}[aria-busy=true], ${selector} [aria-busy=true]`) !== null;
    if (wasBusy && !isBusy) resolve((performance.now() - keyAt) / 1000);
    wasBusy ||= isBusy;
  }).observe(document, { subtree: true, childList: true, attributes: true });
}) }"""


@dataclass
class Question:
    label: str
    # A key of `write_inputs`.
    input_name: str
    # `FILE` stands for the input, and `OUT` for a file to write.
    words: str
    in_python: Callable[[Path], object] | None
    # The page's tab, and what is chosen or typed there by its label.
    tab: str | None = None
    choices: dict[str, str] = field(default_factory=dict)


QUESTIONS = [
    Question("run", "heroes", "run FILE", lambda file: onehp.load(file).run(), MAIN_ANSWER),
    Question(
        "run --trace", "heroes", "run FILE --trace", lambda file: onehp.load(file).run(trace=True).to_dict(), "Log"
    ),
    Question(
        "run --measure",
        "heroes",
        "run FILE --measure fight.time",
        lambda file: onehp.load(file).run(measure="fight.time"),
        "Measure",
        {"Amount": "fight.time"},
    ),
    Question(
        "min",
        "heroes",
        "min level FILE --chance 90%",
        lambda file: onehp.load(file).min("level", chance=0.9),
        "Least value",
        {"Stat": "level"},
    ),
    Question(
        "max",
        "heroes",
        "max menace FILE --chance 90%",
        lambda file: onehp.load(file).max("menace", chance=0.9),
        "Least value",
        {"Find": "The greatest", "Stat": "menace"},
    ),
    Question("best", "heroes", "best FILE", lambda file: onehp.load(file).best(), "Best play"),
    Question("report", "heroes", "report FILE -o OUT", lambda file: onehp.load(file).report().to_html(), "Charts"),
    Question("sweep", "heroes", "sweep FILE level=1..10", lambda file: onehp.load(file).sweep("level=1..10")),
    Question("check", "heroes", "check FILE --chance 1%", lambda file: onehp.load(file).check(chance=0.01)),
    Question("diff", "heroes", "diff FILE FILE", lambda file: onehp.load(file).diff(onehp.load(file))),
    Question("show", "heroes", "show FILE", lambda file: onehp.load(file).to_toml()),
    Question("plan", "tower", "plan FILE", lambda file: onehp.load(file).plan(), "Best order"),
    Question("run --by", "game", "run FILE", lambda file: onehp.load_campaign(file).run(), MAIN_ANSWER),
    Question(
        "tune --by",
        "game",
        "tune ATK FILE --chance 90%",
        lambda file: onehp.load_campaign(file).tune("ATK", chance=0.9),
        "Tune",
    ),
    Question("judge solve --explain", "dungeon", "judge solve dungeon FILE --explain", None, CONTEST),
]


def write_inputs(folder: Path) -> dict[str, list[Path]]:
    """The small and the large input of each kind. A game's sheet has the name of its scenario."""
    texts = {
        "heroes": [json.dumps(workloads.expedition(*size)) for size in [(1, 4), (5, 12)]],
        "tower": [json.dumps(workloads.tower(steps, seed=12)) for steps in (40, 400)],
        "game": [json.dumps(workloads.game(f"game-{size}.csv")) for size in ("small", "large")],
        "dungeon": [workloads.dungeon(rooms, seed=14) for rooms in (100, 123_456)],
    }
    (folder / "game-small.csv").write_text(workloads.stages(8))
    (folder / "game-large.csv").write_text(workloads.stages(200))
    inputs: dict[str, list[Path]] = {}
    for name, (small, large) in texts.items():
        suffix = "txt" if name == "dungeon" else "json"
        inputs[name] = [folder / f"{name}-small.{suffix}", folder / f"{name}-large.{suffix}"]
        inputs[name][0].write_text(small)
        inputs[name][1].write_text(large)
    return inputs


def median_of(measure: Callable[[], float]) -> float:
    times = [measure()]
    while len(times) < MOST_TURNS and sum(times) < ENOUGH_SECONDS:
        times.append(measure())
    return statistics.median(times)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def by_command(command: Path, question: Question, file: Path) -> float:
    paths = {"FILE": str(file), "OUT": str(file.with_suffix(".html"))}
    words = [str(command), *(paths.get(word, word) for word in question.words.split())]
    return median_of(lambda: seconds_of(lambda: subprocess.run(words, capture_output=True, check=True)))


def ask_on(page: Page, question: Question, file: Path) -> str:
    """Puts the cursor at the end of the input's text. Gives the selector of the place of the answer."""
    if question.tab == CONTEST:
        page.get_by_role("navigation").get_by_text(CONTEST).click()
        page.get_by_role("tab", name="Dungeon").click()
        # Chromium takes minutes over so many lines unless they are pasted.
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.evaluate("text => navigator.clipboard.writeText(text)", file.read_text())
        page.get_by_label("Input").press("Control+A")
        page.keyboard.press("Control+V")
        return ".judgement"
    # A tab whose question has no work until it is filled in, so that no other goes on beside the one that is timed.
    page.get_by_role("tab", name="Measure").click()
    page.get_by_label("Files to open").set_input_files([file, *file.parent.glob(f"{file.stem}.csv")])
    page.get_by_role("tab", name="Text").click()
    page.get_by_label("The scenario's text").get_by_text("max_hp").first.wait_for()
    if question.tab != MAIN_ANSWER:
        page.get_by_role("tab", name=question.tab).click()
    panel = page.locator(".results .tab-panel")
    for label, choice in question.choices.items():
        control = panel.locator("label", has=page.get_by_text(label, exact=True)).locator("input, select")
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=choice)
        else:
            control.fill(choice)
    page.get_by_label("The scenario's text").press("Control+End")
    return ".main-answer" if question.tab == MAIN_ANSWER else ".results .tab-panel"


def on_page(browser: Browser, question: Question, file: Path) -> float:
    page = opened(browser)
    page.set_default_timeout(0)
    selector = ask_on(page, question, file)

    def after_a_key() -> float:
        page.wait_for_timeout(500)
        page.locator("[aria-busy=true]").first.wait_for(state="detached")
        page.evaluate(UNTIL_ANSWERED, selector)
        page.keyboard.press("Space")
        return float(page.evaluate("answered"))

    seconds = median_of(after_a_key)
    page.context.close()
    return seconds


def cells(command: Path, browser: Browser, question: Question, file: Path) -> list[str]:
    """The command's time, and the two others as ratios to it."""
    seconds = by_command(command, question, file)
    in_python = question.in_python and median_of(partial(seconds_of, partial(question.in_python, file)))
    in_page = question.tab and on_page(browser, question, file)
    ratios = [f"{other / seconds:,.1f}×" if other else "–" for other in (in_python, in_page)]
    return [f"{1000 * seconds:,.0f} ms", *ratios]


def table(command: Path, folder: Path) -> Iterator[list[object]]:
    yield ["question", "small", "Python", "page", "large", "Python", "page"]
    inputs = write_inputs(folder)
    warnings.simplefilter("ignore", onehp.Notice)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for question in QUESTIONS:
            small, large = (cells(command, browser, question, file) for file in inputs[question.input_name])
            yield [f"`{question.label}`", *small, *large]
