import ipywidgets as widgets
import pytest
from matplotlib import pyplot
from matplotlib.layout_engine import ConstrainedLayoutEngine

import balance
from balance.publish.explore import widget


def share(sheet, outcome=True):
    return sheet.frame.set_index("outcome")["probability"][outcome]


def hit(dice, sides: int = 6, target: int = 4, luck: float = 0.0, aimed: bool = False) -> bool:
    return dice.roll(sides) + aimed >= target or dice.chance(luck)


def test_each_kind_of_setting_gets_its_control_and_moves_the_chart():
    sheet = balance.explore(hit, target=5)
    kinds = [widgets.IntSlider, widgets.IntSlider, widgets.FloatSlider, widgets.Checkbox]
    assert [type(each) for each in sheet.controls.values()] == kinds
    assert share(sheet) == pytest.approx(2 / 6)
    for name, value, expected in (("target", 4, 1 / 2), ("aimed", True, 2 / 3), ("luck", 0.25, 3 / 4)):
        sheet.controls[name].value = value
        assert share(sheet) == pytest.approx(expected)
    assert "The chance of success is 75%" in sheet.chart.value
    assert pyplot.get_fignums() == []


def test_a_browsers_rounding_does_not_change_a_setting():
    sheet = balance.explore(hit)
    sheet.controls["luck"].value = 1e-16
    sheet.controls["target"].value = 5
    assert "luck" not in sheet.frame


def test_a_bad_value_shows_its_message_until_it_is_mended():
    sheet = balance.explore(hit)
    sheet.controls["sides"].value = 0
    assert 'role="alert"' in sheet.message.value
    assert "<svg" in sheet.chart.value
    sheet.controls["sides"].value = 8
    assert (sheet.message.value, share(sheet)) == ("", 5 / 8)
    sheet.typed.value = "target=<b>"
    assert "&lt;b&gt;" in sheet.message.value


def test_a_setting_can_go_along_the_chart():
    sheet = balance.explore("crunchzap.morale", casualties=range(3))
    assert set(sheet.frame["casualties"]) == {0, 1, 2}
    assert sheet.controls["casualties"].disabled
    sheet.against.value = "training"
    assert list(sheet.frame["training"].unique()) == ["untrained", "basic", "regular", "veteran", "elite"]
    assert not sheet.controls["casualties"].disabled
    sheet.typed.value = "casualties=4,5"
    assert sheet.frame.equals(balance.odds("crunchzap.morale", casualties=[4, 5], training="untrained..elite"))


def test_a_point_that_is_slow_to_solve_is_sampled(monkeypatch):
    monkeypatch.setattr(widget, "_SOLVING", -1)
    sheet = balance.explore("starship.fight", threads=1)
    assert "fraction" in sheet.frame
    sheet.controls["hull"].value = 5
    assert "ci_low" in sheet.frame


def test_a_whole_game_gives_the_games_of_a_run_and_can_play_more(monkeypatch):
    monkeypatch.setattr(widget, "_PLAYING", 0.02)
    sheet = balance.explore("duel/treasure", seed=2, threads=1)
    sheet.controls["black.fighters"].value = 6
    games = sheet.frame["games"][0]
    assert sheet.frame.equals(balance.sweep("duel/treasure", {"black.fighters": 6}, games=games, seed=2, threads=1))
    sheet.refine.click()
    assert sheet.frame["games"][0] >= 2 * games


@pytest.mark.parametrize("subject", ["2d6", "daring_do.shot", "duel.showdown", "starship.attack"])
def test_any_mechanic_opens_with_a_chart(subject):
    sheet = balance.explore(subject)
    assert (sheet.message.value, sheet.chart.value.count("<svg")) == ("", 1)


def test_a_redraw_keeps_the_layout_until_the_words_around_the_plot_change(monkeypatch):
    sheet, laid_out, execute = balance.explore(hit), [], ConstrainedLayoutEngine.execute
    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", lambda *given: laid_out.append(execute(*given)))
    first = sheet.chart.value
    sheet.controls["target"].value = 5
    sheet.controls["target"].value = 4
    assert (len(laid_out), sheet.chart.value) == (0, first)
    sheet.against.value = "target"
    assert len(laid_out) == 1
