"""Makes report.png and page.png again, after `cargo build && web/build`.

It needs playwright, chromium on the PATH, and a font with Korean such as Noto Sans CJK.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder, "den.html")
    subprocess.run(
        [ROOT / "target/debug/onehp", "report", ROOT / "examples/den.toml", "-o", report, "--time-limit=120"],
        check=True,
    )
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    for name, file, width, height in [
        ("report", report, 1100, 1838),
        ("page", ROOT / "web/dist/onehp.html", 1360, 960),
    ]:
        page.set_viewport_size({"width": width, "height": height})
        page.goto(file.as_uri())
        page.locator("#curves").wait_for()
        page.locator("progress").wait_for(state="detached")
        page.screenshot(path=DOCS / f"{name}.png")
