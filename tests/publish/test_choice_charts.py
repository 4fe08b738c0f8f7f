"""The charts of `choices`, and the report's section on them."""

import io

import pandas as pd
import pytest
from choices_support import bids, keep_or_roll, pig, race
from matplotlib.colors import to_hex
from publish.publish_support import assert_legible, detail, texts, title

import balance
from balance import BadInput
from balance.publish.charts import chart


@balance.rule
def climb(dice) -> int:
    """Going on is right if the face and the height come to 5 or more, or at once in a wind."""
    wind, height, face = dice.roll(4) == 1, dice.roll(3), dice.roll(6)
    return (2 * (face + height + 2 * wind) - 9) * dice.choose(0, (0, 1))


def cells(ax):
    """Each patch's centre, with its width and the option of its colour, pale or not."""
    legend = ax.get_legend()
    names = {to_hex(each.get_facecolor()): name for each, name in zip(legend.legend_handles, texts(legend.get_texts()))}
    drawn = ax.collections[0]
    boxes = [path.get_extents() for path in drawn.get_paths()]
    return [
        (
            round((box.x0 + box.x1) / 2),
            round((box.y0 + box.y1) / 2),
            round(box.width / 0.94, 6),
            names.get(to_hex(each)),
        )
        for box, each in zip(boxes, drawn.get_facecolors())
    ]


def test_a_strategy_is_drawn_over_the_variables_that_matter_most():
    frame = balance.choices(climb, players="best", states=True)
    for table in (frame, pd.read_csv(io.StringIO(frame.to_csv(index=False)))):
        ax = chart(table)
        assert ax.get_xlabel() == "Face" and ax.get_ylabel() == "Height" and "wind: no" in detail(ax)
        assert set(cells(ax)) == {(x, y, 1, str(int(x + y >= 5))) for x in range(1, 7) for y in range(1, 4)}
        assert_legible(ax)
    windy = chart(frame[frame["wind"]], x="height", y="face")
    assert set(cells(windy)) == {(x, y, 1, str(int(x + y >= 3))) for x in range(1, 4) for y in range(1, 7)}
    assert "wind: yes" in detail(windy)


def test_a_mix_divides_its_cell():
    frame = balance.choices(bids, players="best", states=True)
    ax = chart(frame[(frame["player"] == 0) & (frame["loop"] == 0)])
    assert cells(ax) == [(0, 0, 0.5, "1"), (0, 0, 0.5, "2")] and "a mix of options 1 and 2" in title(ax)
    assert_legible(chart(frame))


def test_one_variable_is_drawn_for_each_player():
    ax = chart(balance.choices(pig, goal=8, hold=4, states=True))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Total", "Player")
    assert set(cells(ax)) == {(x, y, 1, "bank" if x >= 4 else "roll") for x in range(2, 8) for y in (0, 1)}


def test_axes_that_make_no_sense_are_refused():
    frame = balance.choices(climb, players="best", states=True)
    for table, axes in ((frame, {"y": "hight"}), (frame, {"x": "face", "y": "face"}), (balance.odds("d6"), {"y": "a"})):
        with pytest.raises(BadInput, match="plot: "):
            chart(table, **axes)


def test_each_option_has_a_bar_for_its_loss():
    ax = chart(balance.choices(keep_or_roll, players="best"))
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([7 / 6] * 2)
    assert texts(ax.texts) == ["1.17 · taken 60%", "1.17 · taken 40%"]
    assert_legible(ax)


def test_a_report_judges_best_play_and_varies_no_player():
    report = balance.report(pig, goal=4, hold=3, seed=1)
    assert any("“bank” is dead" in each for each in report.findings)
    assert set(report.tables["Is this a real choice?"]["players"]) == {"best"}
    asked = {name for name in report.tables if name.startswith("What difference")}
    assert asked == {"What difference does “goal” make?", "What difference does “hold” make?"}
    assert "The options" in report.html()


def test_a_report_keeps_to_the_players_that_it_is_given():
    report = balance.report(race, goal=[2], runners=[2, 3], players="random", seed=1)
    table = report.tables["Is this a real choice?"]
    assert set(table["players"]) == {"random"} and table["taken"].tolist() == pytest.approx(table["offered"] / 2)
    assert not any("always 0" in each for each in report.findings)  # as it is for `usual`
