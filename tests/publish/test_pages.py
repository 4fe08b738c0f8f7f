import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from publish.publish_support import ODD_NAMES, duel_file

import balance


def places(replay):
    return replay.locator(".br-figure").evaluate_all("all => all.map(each => each.getAttribute('transform'))")


def test_a_replay_page_steps_through_the_game(open_page, tmp_path):
    scenario = duel_file(tmp_path, ODD_NAMES[0], ODD_NAMES[4], "</script>$5 $quad", "_scouts" * 20)
    told = balance.replay(scenario, seed=1, out=tmp_path / "game.html")
    page = open_page(tmp_path / "game.html")
    assert page.locator("li").all_text_contents() == [line.replace("  [", " [") for line in str(told).splitlines()]
    assert page.locator(".br-key span").all_inner_texts()[:2] == [ODD_NAMES[0], ODD_NAMES[4]]
    assert "</script>$5 $quad" in page.locator("svg title").all_text_contents()
    deployed, turns = places(page), told.row["turns"]

    page.get_by_role("slider").fill(str(turns))
    assert page.locator("output").inner_text() == f"Turn {turns} of {turns}"
    assert page.locator("li:visible").first.inner_text() == f"Turn {turns}"
    assert places(page) != deployed
    assert page.locator('.br-figure[data-state="3"]').count() == str(told).count(" is out")

    page.get_by_role("slider").fill("1")
    assert page.locator(".br-move").count() > 0
    page.locator("li:visible").first.click()
    assert (places(page), page.locator(".br-move").count()) == (deployed, 0)
    page.get_by_label("One line on").click()
    assert page.locator("li[aria-current]").inner_text() == page.locator("li:visible").nth(1).inner_text()


def test_replays_on_one_page_keep_to_themselves(open_page, tmp_path):
    game, roll = (balance.replay(subject, seed=1).fragment() for subject in ("duel/treasure", "duel.shot"))
    path = tmp_path / "several.html"
    path.write_text(f"<!DOCTYPE html><meta charset=utf-8>{game}{roll}{game}", encoding="utf-8")
    first, _, last = open_page(path).locator(".balance-replay").all()
    deployed = places(first)
    last.get_by_role("slider").fill("2")
    assert places(first) == deployed != places(last)


CELLS = [
    "import balance\nsheet = balance.explore('crunchzap.morale')\nsheet",
    "balance.plot(balance.odds('2d6', quiet=True))",
    "balance.replay('duel/treasure', seed=1)",
]


@pytest.fixture
def notebook_address(browser, tmp_path):
    """A notebook of `CELLS` in a JupyterLab of its own, on loopback."""
    pytest.importorskip("jupyterlab")
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(cell) for cell in CELLS]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "try.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(tmp_path / name) for name in folders}
    environment.pop("MPLBACKEND", None)
    token = secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
        *("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"),
        *("--LabApp.extension_manager=readonly", "--expose-app-in-browser"),
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    log = tmp_path / "lab.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not (found := [each for each in tmp_path.glob("*/jpserver-*.json") if each.stat().st_size]):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")
            time.sleep(0.2)
        yield f"{json.loads(found[0].read_text())['url']}lab/tree/try.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


def test_jupyterlab_shows_each_thing_once_and_its_sliders_work(browser, notebook_address, tmp_path):
    with browser.new_page(viewport={"width": 1400, "height": 2200}) as page:
        page.set_default_timeout(120_000)
        page.goto(notebook_address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        page.locator(".balance-replay[data-ready]").wait_for()

        chart = page.locator(".widget-html svg")
        before = chart.get_attribute("aria-label")
        page.locator(".widget-slider", has_text="Casualties").first.locator(".noUi-handle").press("ArrowRight")
        page.wait_for_function("was => document.querySelector('.widget-html svg').ariaLabel !== was", arg=before)
        assert "(casualties 1)" in chart.text_content()

        page.locator(".balance-replay input").fill("2")
        assert page.locator(".balance-replay output").inner_text().startswith("Turn 2 of")
        assert page.locator(".jp-RenderedImage img").count() == 1
        assert "Axes" not in page.locator(".jp-Notebook").inner_text()
