"""Reports as a reader meets them: in a real browser, offline, on a phone, by keyboard and on paper."""

import json
import random
import re
from pathlib import Path
from typing import Annotated

import pandas as pd
import pytest
from publish.publish_support import ODD_NAMES, REPORTS, duel_file, words

import balance

QUICK = {"games": 300, "seed": 1, "threads": 1}
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("svg text")].filter((each) => each.getClientRects().length)
    .map((each) => [parseFloat(getComputedStyle(each).fontSize), each.getScreenCTM()])
    .map(([size, scale]) => size * Math.hypot(scale.a, scale.b)))"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(page):
    """The calculator's rows, as the words of each cell."""
    page.wait_for_selector(".rp-answer tbody tr")
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.querySelector('svg') ? '' : cell.textContent))"
    return {name: rest for name, *rest in page.eval_on_selector_all(".rp-answer tbody tr", cells)}


def percents(text):
    return [float(each) / 100 for each in re.findall(r"([\d.]+)%", text)]


def sheets_of_paper(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))


@balance.rule
def volley(dice, shots: int = 3, hit_on: Annotated[int, range(1, 7)] = 4, aimed: bool = False) -> int:
    return sum(dice.roll(6) + aimed >= hit_on for _ in range(shots))


@pytest.fixture(scope="module")
def volley_page(tmp_path_factory):
    return balance.report(volley, shots=range(1, 4), seed=1).save(tmp_path_factory.mktemp("page") / "volley.html")


@pytest.mark.parametrize("width", [375, 1280])
def test_the_calculator_agrees_with_odds_by_keyboard_alone(volley_page, open_page, width):
    page, chance = open_page(volley_page, viewport={"width": width, "height": 800}), random.Random(width)
    shown(page)
    menus = page.eval_on_selector_all("select", "all => all.map(each => [each.name, [...each].map(o => o.value)])")
    assert [name for name, _ in menus] == ["shots", "hit_on", "aimed"]
    assert set("123456") <= set(menus[1][1])
    for _ in range(10):
        case = {name: chance.choice(values) for name, values in menus}
        page.locator("select").first.focus()
        for name, values in menus:
            moves = values.index(case[name]) - values.index(page.evaluate("document.activeElement.value"))
            for key in [*["ArrowDown" if moves > 0 else "ArrowUp"] * abs(moves), "Tab"]:
                page.keyboard.press(key)
        odds, rows = balance.odds(volley, case).set_index("outcome")["probability"], shown(page)
        assert list(rows) == list(map(str, odds.index))
        for hits, chance_of in odds.items():
            assert percents(" ".join(rows[str(hits)])) == pytest.approx([chance_of, odds.loc[hits:].sum()], abs=5.1e-5)
        assert page.locator(".rp-columns rect").count() == len(odds)
    mean = float(page.inner_text(".rp-summary").rpartition(" ")[2])
    assert mean == pytest.approx(odds.index @ odds, abs=0.005)
    page.reload()
    assert shown(page) == rows


def test_a_link_names_a_case_and_says_if_the_page_lacks_it(volley_page, open_page):
    page = open_page(volley_page, "#shots=2&hit_on=6&aimed=true")
    assert shown(page) == {"0": ["44.44%", "100%"], "1": ["44.44%", "55.56%"], "2": ["11.11%", "11.11%"]}
    page.evaluate("location.hash = '#shots=99'")
    page.wait_for_selector("text=The link asks for shots 99")


def test_without_scripts_and_on_paper_the_tables_remain(volley_page, open_page):
    page = open_page(volley_page, java_script_enabled=False)
    assert not page.is_visible("text=Look up a case") and page.is_visible("td >> text=12.5%")
    page = open_page(volley_page, viewport={"width": 720, "height": 800})
    shown(page)
    page.emulate_media(media="print")
    assert not page.is_visible("select") and page.is_visible("td >> text=12.5%")


def test_sampled_cases_have_the_sweeps_intervals_and_a_sheets_names_stay_text(open_page):
    sheet = pd.DataFrame({"name": [*ODD_NAMES, "</script>"], "shots": [1, 2, 3, 1, 2, 3], "hit_on": [2, 2, 2, 5, 5, 5]})
    swept = balance.sweep("(shots)d6>=hit_on", rows_from=sheet, out="saved", **QUICK)
    page = open_page(balance.report("saved").save().absolute())
    shown(page)
    assert page.locator("select").count() == 1 and page.locator("b").count() == 0
    for place, name in enumerate(sheet["name"]):
        page.select_option("select", index=place)
        assert page.eval_on_selector("select", "menu => menu.selectedOptions[0].text").startswith(name)
        rows = shown(page)
        for row in swept[swept["name"] == name].itertuples():
            wanted = [row.probability, row.ci_low, row.ci_high]
            assert percents(rows[str(row.outcome)][0]) == pytest.approx(wanted, abs=1e-4)
    assert "From 300 games" in page.inner_text(".rp-answer")


def test_a_tap_or_a_hover_gives_a_marks_value(volley_page, open_page):
    for act, options in (("tap", {"has_touch": True}), ("hover", {"viewport": {"width": 1280, "height": 800}})):
        page = open_page(volley_page, **options)
        shown(page)
        getattr(page.locator("figure .balance-marks rect:visible").filter(has_text="shots 3, at least 2"), act)()
        assert page.inner_text("[role=tooltip]") == "shots 3, at least 2: 50%"
    # The target lies on the mark that is drawn: half-way up the scale.
    ring, half = (
        page.locator(each).first.bounding_box()
        for each in ("[data-value*='3, at least 2']", "text:visible >> text=40%")
    )
    assert 0 < half["y"] - ring["y"] < 40


def test_a_card_has_only_its_tables_and_takes_one_sheet(open_page):
    page = open_page(balance.report("daring_do", card=True, seed=1).save().absolute())
    assert page.locator("table").count() >= 5 and page.locator("svg, select, script").count() == 0
    assert sheets_of_paper(page) == 1


@pytest.fixture(scope="module")
def odd_report(tmp_path_factory):
    first, second, terrain, *title = ODD_NAMES
    path = duel_file(tmp_path_factory.mktemp("odd"), first, second, terrain, " ".join(title))
    return balance.report(path, **QUICK)


def test_names_stand_as_typed_in_a_browser_at_phone_width(odd_report, open_page):
    page = open_page(odd_report.save("odd.html").absolute())
    charts = " ".join(page.locator("figure").all_text_contents())
    for name in ODD_NAMES:
        assert name in page.inner_text("body") and name in charts
    assert page.locator("b").count() == 0
    assert 11 <= page.evaluate(SMALLEST_TEXT) < 20
    assert (
        page.evaluate("new Set([...document.querySelectorAll('[id]')].map(e => e.id)).size")
        == page.locator("[id]").count()
    )
    with page.expect_download() as download:
        page.click("text=Download the data")
    assert pd.read_csv(download.value.path())["outcome"].tolist() == [*ODD_NAMES[:2], "draw"]
    page.locator("input[type=range]").fill("1")
    assert page.inner_text("output").startswith("Turn 1")


def test_markdown_has_its_images_and_keeps_names_as_text(odd_report):
    text = odd_report.save("blog/my post.md").read_text(encoding="utf-8")
    links = [Path("blog", each.replace("%20", " ")) for each in re.findall(r"(?<!\\)\]\((\S+)\)", text)]
    assert sorted(each.suffix for each in links) == [".csv"] + [".png"] * 4
    assert all(each.stat().st_size for each in links)
    prose = re.sub(r"```text.*?```", "", text, flags=re.DOTALL)
    assert "<b>" not in prose and r"\$5 \$quad" in prose
    rendered = words(pytest.importorskip("markdown_it").MarkdownIt().enable("table").render(prose))
    assert all(name in rendered for name in (*ODD_NAMES[:2], "[red] 龍"))


def test_the_committed_pages_open_cleanly_from_their_index(open_page):
    index = open_page(REPORTS / "index.html")
    for link in index.locator("h2 a").all():
        page = open_page(REPORTS / link.get_attribute("href"))
        assert page.inner_text("h1") == link.inner_text()
    assert index.locator("h2 a").count() == len(json.loads((REPORTS / "snapshot.json").read_text()))
