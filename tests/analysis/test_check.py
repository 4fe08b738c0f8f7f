"""`check`, on aims whose truth is known."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import shell

import balance
from balance import registry
from balance.engine.sampling.intervals import Estimate

SAMPLE = Path(__file__).parents[1] / "samples" / "aims-format-1.toml"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_plugins", {})


def aims(subject, *lines, head=""):
    numbered = "".join(f'"aim {number}" = {{ {line} }}\n' for number, line in enumerate(lines))
    Path("aims.toml").write_text(f'format = 1\nsubject = "{subject}"\n{head}\n[aims]\n{numbered}', encoding="utf-8")
    return "aims.toml"


def test_the_sample_of_format_1():
    frame = balance.check(SAMPLE)
    assert list(frame)[:6] == ["aim", "verdict", "value", "ci_low", "ci_high", "games"] and frame.attrs["seed"] == 7
    assert frame["verdict"].tolist() == ["holds", "holds", "fails", "holds", "holds", "holds", "holds"]
    assert frame["games"].tolist() == [1000] * 4 + [0] * 3, "a clear case stops at the first look"
    assert frame["value"][4] == 21 / 36 and frame["case"][5] == "score=4 cover=true"


def test_the_first_move_needs_a_winner():
    @balance.rule
    def lead(dice) -> int:
        return dice.roll(6) + dice.choose(0, (0, 1)) - dice.roll(6) - dice.choose(1, (0, 1))

    with pytest.raises(balance.BadInput, match="does not say who wins"):
        balance.check(aims("", 'measure = "first move", under = "3 points"'), subject=lead)
    assert balance.check(aims("", 'measure = "mean", under = 1'), subject=lead)["value"][0] == 0


def test_whole_games_are_measured_as_their_rows_have_them():
    lines = ("score of purple", "chance of turns > 3 and outcome != black", "mean black.shots", "first move")
    bounds = ('over = "1%"', 'over = "0%"', "over = 0", 'under = "45 points"')
    file = aims("duel/treasure", *(f'measure = "{each}", {bound}' for each, bound in zip(lines, bounds)))
    found = balance.check(file, "black.fighters=6", games=1000, seed=3)["value"]
    rows = balance.run("duel/treasure", "black.fighters=6", games=1000, seed=3).games
    purple = rows["outcome"].map({"purple": 1, "draw": 0.5, "black": 0})
    late = (rows["turns"] > 3) & (rows["outcome"] != "black")
    assert found[:3].tolist() == pytest.approx([purple.mean(), late.mean(), rows["black.shots"].mean()])
    starts = purple[rows["first"] == "purple"], 1 - purple[rows["first"] == "black"]
    pairs = min(map(len, starts))
    assert found[3] == pytest.approx(np.mean([each[:pairs] for each in starts]) - 0.5)


@pytest.mark.parametrize(
    ("line", "verdict", "value"),
    [
        ("at_most = 7", "holds", 7),
        ("under = 7", "fails", 7),
        ('measure = "chance of 7", at_least = "1 in 6"', "holds", 1 / 6),
        ('measure = 7, over = "1/6"', "fails", 1 / 6),
        ('measure = "chance of ≥ 10", at_least = 0.16, at_most = "17 %"', "holds", 1 / 6),
        ('measure = "outcome > 3 and outcome < 6", under = "19%"', "fails", 7 / 36),
        ('subject = "1d10 >= need", grid = { need = "2..8" }, at_least = "30%"', "holds", 0.3),
        ('subject = "1d10 >= need", grid = { need = "2..8" }, over = "30%", under = "95%"', "fails", 0.3),
        ('subject = "d6!", at_most = 4.2', "too close", 4.2),
        ('subject = "duel.exchange", measure = "hits_dealt > hits_taken", under = "1/3"', "holds", 5 / 16),
        ('subject = "d6 vs d4", measure = "score of any side", at_most = "60%"', "fails", 2 / 3),
        ('subject = "d6 vs d4", measure = "score of any side", at_least = "30%"', "holds", 1 / 3),
    ],
)
def test_an_exact_aim_is_decided_exactly_even_on_its_bound(line, verdict, value):
    row = balance.check(aims("2d6", line)).iloc[0]
    assert (row["verdict"], row["value"], row["games"]) == (verdict, pytest.approx(value), 0)


def test_forces_meet_in_both_seats():
    """With one die each and the first seat winning ties, both seats together count a tie as a half."""
    Path("own.py").write_text(
        "import balance\n\n@balance.rule\ndef clash(dice, die: int = 6, enemy_die: int = 6) -> bool:\n"
        "    return dice.roll(die) >= dice.roll(enemy_die)\n"
    )
    forces = "forces = { small = { die = 2 }, middling = { die = 4 }, large = { die = 8 } }"
    measures = ("score of any force", "overall score of any force", "score of middling")
    file = aims("clash", *(f'measure = "{each}", at_most = "85%", {forces}' for each in measures))
    frame = balance.check(file, plugin="own.py")
    assert frame["value"].tolist() == [7 / 8, (7 / 8 + 3 / 4) / 2, 3 / 4]
    assert frame["case"].tolist() == ["large against small", "large", "middling against small"]
    assert balance.check(file, subject="own.py:clash").equals(frame)
    sampled = balance.check(file, "own.py:clash", sampled=True, seed=1)
    assert sampled["verdict"].tolist() == frame["verdict"].tolist() == ["fails", "holds", "holds"]
    assert ((sampled["ci_low"] < frame["value"]) & (frame["value"] < sampled["ci_high"])).all()


def test_a_second_mover_with_the_edge_fails_an_aim_on_the_first_move():
    @balance.rule
    def race(dice) -> balance.Winner:
        dice.choose(0, (0, 1))
        return int(dice.roll(5) > 2)

    row = balance.check(aims("", 'measure = "first move", under = "3 points"'), subject=race).iloc[0]
    assert (row["verdict"], row["value"]) == ("fails", pytest.approx(-0.1))


def test_on_the_bound_it_is_wrong_in_under_one_run_in_twenty():
    """An even chance is at most 50% and is not under it, so each verdict but `too close` is wrong for one of these."""
    file = aims("1d2 >= 2", 'at_most = "50%"')
    verdicts = [
        balance.check(file, sampled=True, games=3375, seed=seed, threads=1)["verdict"][0] for seed in range(400)
    ]
    assert verdicts.count("too close") >= 380


def test_an_interval_holds_at_every_look_and_is_no_wider_than_it_must_be():
    rng, missed = np.random.default_rng(1), 0
    for _ in range(60):
        totals = np.cumsum([rng.multinomial(2**look, [0.45, 0.1, 0.45]) for look in range(3, 17)], axis=0)
        looks = [Estimate.at_any_time(dict(zip((0, 0.5, 1), each)), 0.2, True) for each in totals]
        missed += any(not each.low <= 0.5 <= each.high for each in looks)
    assert missed <= 0.2 * 60
    assert 1.96 < looks[-1].margin / (0.225 / looks[-1].games) ** 0.5 < 3.2


def test_the_risk_is_shared_among_the_cases_of_an_aim():
    file = aims("1d2 + 0 * n >= 2", 'grid = { n = 1 }, at_most = "50%"', 'grid = { n = "1..50" }, at_most = "50%"')
    one, many = balance.check(file, sampled=True, games=1000, seed=1).itertuples()
    assert one.value == many.value and many.ci_low < one.ci_low - 0.01 and many.ci_high > one.ci_high + 0.01


def test_a_close_case_plays_on_until_it_is_decided_or_precise_enough():
    file = aims("1d100 <= 51", 'over = "50%"', 'subject = "1d6", over = 3.45', 'at_most = "51%"')
    frame = balance.check(file, sampled=True, seed=1)
    assert frame["verdict"].tolist() == ["holds", "holds", "too close"] and frame["games"][2] == 200_000
    assert frame["games"][:2].between(2000, 100_000).all()
    rough = balance.check(file, sampled=True, seed=1, precision=0.02).iloc[2]
    assert 0.015 < (rough["ci_high"] - rough["ci_low"]) / 2 <= 0.02
    assert balance.check(file, sampled=True, seed=1, threads=1).equals(frame)


def test_the_shell_gives_a_status_and_markdown_in_which_text_stays_text():
    file = aims("duel.shot", "at_least = 1")
    assert shell("check", file).exit_code == 0
    Path(file).write_text(Path(file).read_text().replace("aim 0", "<b>a | *b*"))
    result = shell("check", file, "hit_on=8", "--format=markdown", "--out=page.md")
    assert result.exit_code == 3 and result.stdout == Path("page.md").read_text(encoding="utf-8")
    assert "| &lt;b&gt;a \\| \\*b\\* | ❌ fails | 0.6667 | exact |" in result.stdout and "hit\\_on=8" in result.stdout
    assert json.loads(shell("check", file, "hit_on=8", "--format=json").stdout)[0]["verdict"] == "fails"
    assert shell("check", file, "hit_on=8", "--out=table.csv").exit_code == 3 and Path("table.csv.json").exists()


def test_the_chart_shades_what_is_wanted_and_puts_a_failure_first():
    ax = balance.plot(balance.check(aims("1d4 >= 4", 'under = "50%"', 'at_least = "30%", at_most = "60%"')))
    assert [each.get_text() for each in ax.texts] == ["Fails at 25%: aim 1", "Holds at 25%: aim 0"]
    assert (ax.patches[0].get_x(), ax.patches[0].get_width(), ax.lines[0].get_xdata()[0]) == pytest.approx(
        (0.3, 0.3, 0.25)
    )


def test_a_variant_and_a_sheet_reach_the_aims_that_can_use_them():
    balance.new("variant", "duel.shot", "mine.py")
    Path("mine.py").write_text(Path("mine.py").read_text().replace("return hits", "return 0"))
    Path("units.csv").write_text("name,bonus\nscout,1\nknight,2\n")
    file = aims("duel.shot", "over = 0", 'subject = "1d6 + bonus", rows_from = "units.csv", under = 5')
    frame = balance.check(file, plugin="mine.py")
    assert frame["value"].tolist() == [0, 5.5] and "knight" in frame["case"][1]
    assert frame.attrs["variants"][0]["part"] == "duel.shot"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('measure = "first move"', "it has no bound"),
        ('at_mots = "55%"', "Did you mean 'at_most'"),
        ("at_most = 55", 'Write it as in "55%"'),
        ("at_least = 1", 'Write it as in "55%"'),
        ('at_most = "55,5%"', "will not do"),
        ('at_most = "155%"', "out of range"),
        ('at_most = "100%"', "cannot fail"),
        ('at_most = "40%", at_least = "60%"', "Swap the two"),
        ('at_most = "40%", under = "60%"', "two bounds the same way"),
        ('measure = "first move", under = 3', '"3 points"'),
        ('measure = "first mover", under = 3', "'first move'"),
        ('measure = "mean turns", under = "8%"', "unit"),
        ('measure = "mean turns <= 8", under = 8', "chance of"),
        ('measure = "chance of turns", under = 8', '"mean turns"'),
        ('measure = "turn <= 8", under = "8%"', "Did you mean 'turns'"),
        ('measure = "3 < turns < 8", under = "8%"', "one comparison"),
        ('measure = "outcome > black", under = "8%"', "not a number"),
        ('measure = "score of blak", under = "8%"', "Did you mean 'black'"),
        ('grid = { black.fihgters = 3 }, under = "8%"', "black.fighters"),
        ('subject = "2d6 + n", grid = { n = "1..10001" }, under = 8', "limit of 10,000 cases"),
        ('subject = "own.py:rule", under = 8', "never runs code"),
        ('plugin = "own.py", under = 8', "never runs code"),
    ],
)
def test_a_faulty_aim_is_named_with_its_fix(line, said):
    result = shell("check", aims("duel/treasure", line))
    assert result.exit_code == 2 and "aims.toml: the aim 'aim 0'" in result.stderr and said in result.stderr


def test_the_starter_opens_and_other_files_are_refused():
    assert shell("check", *balance.new("aims"), "--games=100").exit_code in (0, 3)
    assert "balance new aims" in shell("check", *balance.new("study")).stderr
    assert "never runs code" in shell("check", aims("own.py", "over = 1")).stderr
    assert "unknown setting 'hit'" in shell("check", aims("2d6", "over = 1"), "hit=3").stderr


def test_the_verdict_leaves_no_failure_unsaid():
    frame = balance.check(aims("d6", *['measure = "mean", over = 4'] * 5))
    assert frame.attrs["verdict"].endswith("“aim 3” and “aim 4” fail too.")
