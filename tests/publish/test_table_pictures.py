import re

import numpy as np
import pytest
from matplotlib import pyplot
from publish.publish_support import ODD_NAMES, assert_legible, duel_file, texts, title
from support import shell

import balance
from balance.engine.sampling.sampler import Sampler
from balance.publish.drawing import style
from balance.publish.replay.moments import moments_of, stances
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_grid
from balance.table import State

GAMES = 300


@pytest.fixture(scope="module")
def result():
    return balance.run("duel/treasure", games=GAMES, seed=3, threads=1)


def play_of(subject):
    return open_grid(subject, None, {}).play(())


def last_stances(play, seed, game):
    """From playing the game with no narration at all."""
    arguments = play.fresh_arguments()
    play.in_python(balance.Dice(seed, game, play.budget), arguments)
    return stances(arguments[0].figures)


@pytest.mark.parametrize("scenario", bundled_scenarios())
def test_show_draws_every_figure_and_piece(scenario):
    play, ax = play_of(scenario), balance.show(scenario)
    present = [(each.x, each.y) for each in play.arguments[0].figures if each.state != State.AWAY]
    centres = [path.get_extents().get_points().mean(axis=0) for path in ax.collections[0].get_paths()]
    assert sorted(np.round(centres, 4).tolist()) == sorted(np.round(present, 4).tolist())
    assert len(ax.patches) >= len(play.scenario.terrain)
    assert (ax.get_xlim(), ax.get_ylim()) == ((0, play.scenario.width), (0, play.scenario.depth))
    assert_legible(ax)


@pytest.mark.parametrize(("width", "depth"), [(120, 12), (12, 120), (1000, 1000)])
def test_a_table_of_any_shape_fits_a_narrow_page_with_long_names(tmp_path, width, depth):
    path = duel_file(tmp_path, "The very long named army of the north", title="A long title " * 10)
    text = path.read_text().replace("size = [10, 4]", "size = [2, 2]").replace("[6, 14]", "[6, 6]")
    path.write_text(f"{text}[table]\nwidth = {width}\ndepth = {depth}\n")
    ax = style.new_axes()
    ax.figure.set_figwidth(5.7)
    assert_legible(balance.show(path, ax=ax))


def test_show_names_its_own_file_and_keeps_names_as_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = duel_file(tmp_path, *ODD_NAMES[1:3], ODD_NAMES[4])
    assert shell("show", path).stderr.endswith("Wrote small-table.png\n")
    assert (tmp_path / "small-table.png").read_bytes().startswith(b"\x89PNG")
    assert pyplot.get_fignums() == []
    ax = balance.show(path)
    assert texts(ax.get_legend().texts)[:2] == ODD_NAMES[1:3]
    assert ODD_NAMES[4] in texts(ax.texts)
    assert title(ax) == "Before play: 2 figures for $5 $quad against 3 for _scouts"


def test_falls_are_where_the_games_leave_their_casualties(result, monkeypatch):
    play = play_of("duel/treasure")
    for game in (0, GAMES - 1):
        fallen = [[each.x, each.y] for each in last_stances(play, 3, game) if each.state == State.OUT]
        assert result.falls.query("game == @game")[["x", "y"]].to_numpy().tolist() == fallen
    monkeypatch.setattr(Sampler, "_compiled", lambda *_: None)
    in_python = balance.run("duel/treasure", games=3, seed=3, threads=1).falls
    assert len(in_python) and in_python.equals(result.falls.query("game < 3"))


def test_a_result_charts_its_outcomes_length_and_falls(result):
    outcomes, length, falls = (result.plot(kind) for kind in ("outcomes", "length", "falls"))
    assert [bar.get_width() for bar in outcomes.containers[0]] == pytest.approx(result.summary["probability"].tolist())
    shares = result.games["turns"].value_counts(normalize=True)
    drawn = np.sum([[bar.get_height() for bar in each] for each in length.containers], axis=0)
    assert drawn == pytest.approx(shares.reindex(range(min(shares.index), max(shares.index) + 1), fill_value=0).values)
    per_game = (result.falls["side"] == "black").sum() / GAMES
    assert texts(falls.get_legend().texts)[0] == f"black: {per_game:.1f} a game"
    for ax in (outcomes, length, falls, balance.plot(result.games, outcome="margin"), result.replay(0).plot()):
        assert_legible(ax)


def test_a_result_displays_as_a_chart_and_a_table(tmp_path):
    page = balance.run(duel_file(tmp_path, ODD_NAMES[0]), games=50, seed=1, threads=1)._repr_html_()
    assert page.count("<svg") == 1
    assert "<td>&lt;b&gt;Orks &amp; &#34;Co&#34;&lt;/b&gt;</td>" in page
    assert "<b>" not in page


@pytest.mark.parametrize("scenario", ["crunchzap/drop-assault", "daring_do/combined-arms", "starship/pickup"])
def test_the_moments_end_as_their_game_does(scenario):
    play = play_of(scenario)
    moments, now = moments_of(play, 1, 0), stances(play.arguments[0].figures)
    for moment in moments:
        starts = {(each.x, each.y) for each in now}
        assert all(mark.points[0] in starts for mark in moment.marks if mark.kind == "move")
        now = [moment.changes.get(number, was) for number, was in enumerate(now)]
    told = balance.replay(scenario, seed=1)
    assert now == last_stances(play, 1, 0)
    assert "\n".join(str(each.line) for each in moments) == str(told)
    assert moments[-1].turn == told.row["turns"]
    assert {"move", "shot"} <= {mark.kind for moment in moments for mark in moment.marks}


def test_find_picks_from_the_games_of_the_run(result):
    games = result.games
    assert result.replay(find="longest").game == games["turns"].idxmax()
    assert result.replay(find="comeback").game == games["comeback"].idxmax()
    typical = balance.replay("duel/treasure", seed=3, find="Typical", games=GAMES, threads=1).row
    assert typical["outcome"] == games["outcome"].mode()[0]
    assert abs(typical["turns"] - games["turns"].median()) <= 1


def test_find_says_how_to_see_the_game_again():
    found = shell("replay", "duel/treasure", "--find", "longest", "--games", 50, "--threads", 1, "--seed", 5)
    again = re.search(r"give (--seed 5 --game \d+)", found.stderr)[1]
    assert shell("replay", "duel/treasure", *again.split()).stdout == found.stdout


def test_the_longest_game_of_a_mechanic_has_the_most_rolls():
    lengths = [str(balance.replay("starship.fight", seed=1, game=game)).count("\n") for game in range(30)]
    assert lengths[balance.replay("starship.fight", seed=1, find="longest", games=30, threads=1).game] == max(lengths)


def test_a_game_number_without_a_seed_gets_a_warning():
    assert "game 7 of a new run" in shell("replay", "duel.shot", "--game", 7).stderr
    assert "new run" not in shell("replay", "duel.shot", "--game", 7, "--seed", 1).stderr


@pytest.mark.parametrize("ending", ["html", "txt", "svg"])
def test_a_saved_replay_has_the_same_bytes_each_time(tmp_path, ending):
    paths = [tmp_path / f"{name}.{ending}" for name in "ab"]
    for path in paths:
        assert shell("replay", "duel/treasure", "--seed", 1, "--out", path).stdout == ""
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert b"purple" in paths[0].read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("replay duel/treasure --find longets", "Did you mean 'longest'"),
        ("replay duel/treasure --find longest --game 1", "Give one of them"),
        ("replay duel/treasure --games 5", "Give --find too"),
        ("replay duel/treasure --out game.pdf", "End it in .html"),
        ("replay duel.shot --find comeback", "not a whole game"),
        ("replay duel.shot --out game.png", "not played on a table"),
        ("show duel.shot", "not played on a table"),
        ("show duel/treasure --out table.gif", ".png or .svg"),
        ("show duel/treasure black.fighters=1..3", "one value"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    answer = shell(*words.split())
    assert (answer.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in answer.stderr
