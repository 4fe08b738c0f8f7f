"""The size of a report with a calculator over 20,000 cases, and how soon it answers in Chromium."""

import itertools
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from playwright.sync_api import sync_playwright

import balance

GRIDS = {
    "a roll to hit": ("3d6 + skill - range >= need", "skill=1..25 range=1..20 need=1..40"),
    "an attack's damage": (
        "repeat(repeat(repeat((shots)d6>=hit, d6>=wound), d6 < save), damage)",
        "shots=1..20 hit=2..6 wound=2..6 save=3..7 damage=1,2,3,d3,d3+1,d6,d6+1,2d3",
    ),
}
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-quic"]
# Picks one of a spread of cases, and gives the time until the page is laid out again.
ANSWER = """(n) => {
    const menus = [...document.querySelectorAll("select")];
    menus.forEach((menu, m) => (menu.selectedIndex = Math.floor(((n * Math.sqrt(2 + m * 3.1)) % 1) * menu.length)));
    const began = performance.now();
    menus[0].dispatchEvent(new Event("change", { bubbles: true }));
    document.body.getBoundingClientRect();
    return performance.now() - began;
}"""


def slowest(path: Path) -> tuple[float, float]:
    """Of 100 answers, in milliseconds: by the clock, and in the page's own CPU time, which takes in painting."""
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        page = playwright.chromium.launch(executable_path=program, args=FLAGS).new_page()
        page.goto(path.as_uri())
        page.locator(".rp-answer tbody tr").first.scroll_into_view_if_needed()
        meter = page.context.new_cdp_session(page)
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})
        clock, spent = [], [0.0]
        for case in range(1, 101):
            clock.append(page.evaluate(ANSWER, case))
            page.evaluate("new Promise(requestAnimationFrame)")
            metrics = meter.send("Performance.getMetrics")["metrics"]
            spent.append(1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration"))
    return max(clock), max(after - before for before, after in itertools.pairwise(spent))


def measure() -> Iterator[Figure]:
    for job, (roll, settings) in GRIDS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = balance.report(roll, settings.split(), seed=1, quiet=True).save(Path(folder, "page.html"))
            yield Figure(f"the page for 20,000 cases of {job}", path.stat().st_size / 1e6, 2, None, True, " MB")
            for how, taken in zip(("by the clock", "in CPU time"), slowest(path)):
                yield Figure(f"its slowest answer, {how}", taken, 100, None, True, " ms")
