"""Measures the page in Chromium. Each time is taken inside the page, so the driver's own delays are not in it."""

import gzip
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "web/dist/onehp.html"
OPENINGS = 7
KEYSTROKES = 20
ROWS = 5000
# That of a quick typist.
MILLISECONDS_BETWEEN_KEYS = 120

# Notes when each key goes down, when the next frame is drawn, and when the main answer is again up to date.
PROBE = """
window.times = { first: undefined, frames: [], answers: [] };
let keyAt;
const afterFrame = (then) => requestAnimationFrame(() => setTimeout(then));
addEventListener("keydown", ({ timeStamp }) => {
  keyAt = timeStamp;
  afterFrame(() => times.frames.push(performance.now() - timeStamp));
}, true);
let wasBusy = true;
new MutationObserver(() => {
  const isBusy = document.querySelector(".main-answer > .dated")?.ariaBusy !== "false";
  const since = keyAt;
  if (wasBusy && !isBusy) {
    afterFrame(() => since ? times.answers.push(performance.now() - since) : (times.first ??= performance.now()));
  }
  wasBusy = isBusy;
}).observe(document, { subtree: true, childList: true, attributes: true });
"""


def opened(browser: Browser) -> Page:
    page = browser.new_context(viewport={"width": 1360, "height": 900}).new_page()
    page.add_init_script(PROBE)
    page.goto(PAGE.as_uri())
    page.locator("#course").wait_for()
    return page


def typed_into(page: Page, label: str, pause: int) -> dict[str, list[float]]:
    """Types a digit at the end of a field and takes it away again, over and over."""
    page.get_by_label(label, exact=True).press("Control+End")
    page.wait_for_timeout(500)
    page.evaluate("times.frames = []; times.answers = []")
    for key in ["1", "Backspace"] * (KEYSTROKES // 2):
        page.keyboard.press(key)
        page.wait_for_timeout(pause)
    page.locator(".main-answer > [aria-busy=false]").wait_for()
    page.wait_for_timeout(100)
    times: dict[str, list[float]] = page.evaluate("times")
    return times


def row(what: str, milliseconds: list[float]) -> list[object]:
    return [what, f"{statistics.median(milliseconds):,.0f} ms", f"{max(milliseconds):,.0f} ms"]


def milliseconds_of(words: list[Path | str]) -> float:
    start = time.perf_counter()
    subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)


def sheet() -> bytes:
    rows = (f"Monster {n},{10 + n % 20},1d4+{2 + n % 3},80%,{6 + n % 5}\n" for n in range(ROWS))
    return ("Name,HP,ATK,Hit Rate,Heal\n" + "".join(rows)).encode()


def rows(browser: Browser, command: Path) -> Iterator[list[object]]:
    firsts = []
    for _ in range(OPENINGS):
        page = opened(browser)
        firsts.append(page.evaluate("times.first"))
        page.context.close()
    yield row("from opening to the first answer", firsts)

    page = opened(browser)
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("button", name="Adventuring day").click()
    for pause, manner in [(MILLISECONDS_BETWEEN_KEYS, "typing on"), (300, "while its charts are under way")]:
        yield row(f"from a key to the answer, adventuring day, {manner}", typed_into(page, "Max HP", pause)["answers"])

    page.get_by_role("button", name="Examples").click()
    page.get_by_role("button", name="Knight and cleric").click()
    yield row("from a key to the answer, party.toml", typed_into(page, "Name, step 1", 500)["answers"])

    # Its run takes long enough to show the engine's own speed. A step's new name starts it again, and changes no figure.
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("button", name="Ember Warden").click()
    page.get_by_role("tab", name="Best order").click()
    in_page = typed_into(page, "Name, step 1", 500)["answers"]
    by_command = [milliseconds_of([command, "run", ROOT / "examples/boss.toml"]) for _ in range(KEYSTROKES)]
    yield row("from a key to the answer, boss.toml", in_page)
    yield row("the command on the same file", by_command)

    page.get_by_role("tab", name="Charts").click()
    page.get_by_role("button", name="Examples").click()
    page.get_by_role("list", name="Examples").get_by_role("button", name="Forest road").click()
    page.get_by_label("Files to open").set_input_files({"name": "long.csv", "mimeType": "", "buffer": sheet()})
    page.get_by_label("Name, step 12", exact=True).wait_for()
    for label, where in [("Defense", "the form"), ("Name, step 3", "the grid"), ("The scenario's text", "the text")]:
        if where == "the text":
            page.get_by_role("tab", name="Text").click()
        times = typed_into(page, label, MILLISECONDS_BETWEEN_KEYS)
        yield row(f"from a key to the next frame, {ROWS:,} rows, in {where}", times["frames"])
        yield ["and from the last key to the answer", f"{times['answers'][-1]:,.0f} ms", ""]


def table(command: Path) -> Iterator[list[object]]:
    yield ["what", "median", "slowest"]
    yield ["the file, gzipped", f"{len(gzip.compress(PAGE.read_bytes())) / 1e6:.2f} MB", ""]
    with sync_playwright() as playwright:
        yield from rows(playwright.chromium.launch(executable_path=shutil.which("chromium")), command)
