"""`train` and `--trained`, on a game whose best weights and scores are known."""

import math
import re
import tomllib
from dataclasses import dataclass
from typing import Annotated

import pytest
from support import shell

import balance
from balance import BadInput
from balance.analysis import trained
from balance.analysis.train.saving import block_text, with_blocks
from balance.analysis.train.weights import WeightSpace
from balance.contract import Contest, Game, Record, Ruleset, finish, setting, weight
from balance.engine.faults import rule_failed
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.sampler import Sampler


@dataclass(frozen=True)
class Rules:
    wind: float = 0.0
    waiting_pays: float = 0.0


@dataclass(frozen=True)
class Team:
    sail: float = 0.0  # what it gains from the wind
    clumsy: float = 1.0  # what it loses by aiming off


@dataclass(frozen=True)
class Archer:
    skill: float = 0.0


@dataclass(frozen=True)
class Aim:
    lean: Annotated[float, weight("Best at the wind.", -10, 10, step=1)] = 0.0
    arrows: Annotated[int, weight("Best at 3.", 0, 6, step=1)] = 3
    wait: Annotated[float, weight("Games time out above 1.", 0, 2, step=1)] = 0.0
    feather: Annotated[float, weight("It does nothing.", step=1)] = 1.0
    luck: Annotated[float, weight("More would be better.", 0, 9, step=0)] = 0.0


@dataclass(eq=False, kw_only=True)
class Match(Game):
    chance: float
    slow: bool


def setup(scenario):
    """The log-odds of a win are the difference between the sides' forms."""
    rules = scenario.rules

    def form(side):
        aim, team = side.tactic, side.options
        off = team.clumsy * (aim.lean - rules.wind) ** 2 / 4 + abs(aim.arrows - 3) / 2
        skill = sum(unit.count * unit.profile.skill for unit in side.units) * math.exp(-off)
        return team.sail * rules.wind - off + aim.luck + rules.waiting_pays * aim.wait + skill

    first, second = map(form, scenario.sides)
    slow = any(side.tactic.wait > 1 for side in scenario.sides)
    return Match(record=Record(), figures=[], chance=(1 + math.tanh((first - second) / 2)) / 2, slow=slow)


@balance.rule
def shoot(dice, game: Match) -> Contest:
    return finish(game, 0 if dice.chance(game.chance) else 1, game.slow)


PARTS = {"title": "Archery", "rules": Rules, "side": Team, "unit": Archer, "table": (10, 10), "setup": setup}
ARCHERY = Ruleset(name="archery", tactics={"straight": Aim(), "wild": Aim(lean=-2, arrows=6)}, play=shoot, **PARTS)
TEXT = 'format = 1\nruleset = "archery"\n\n[sides.red]\n\n[sides.blue]  # the visitors\n'
USUAL = {"seed": 1, "threads": 1, "plugin": ARCHERY}
TRAINED = {"trained": True, "training_games": 32_000, "games": 8000, **USUAL}
UNEVEN = {"red.sail": 0.25, "red.clumsy": 1.5, "blue.clumsy": 0.5}


def chance(log_odds):
    return 1 / (1 + math.exp(-log_odds))


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game.toml").write_text(TEXT)
    return tmp_path / "game.toml"


def weights(frame):
    return dict(zip(frame["weight"], frame["value"]))


def test_it_finds_the_best_weights_and_the_scenario_can_then_play_them(game):
    game.write_text(TEXT + "[tactics.straight]\narrows = 1\n")
    frame = balance.train(game, wind=2, games=60_000, out=game, **USUAL)
    found, trial = weights(frame), frame.attrs["tactics"]["trained"]
    assert found["lean"] == pytest.approx(2, abs=0.4) and found["arrows"] == 3
    assert (found["feather"], found["luck"]) == (1, 0)
    truth = chance(2 - (found["lean"] - 2) ** 2 / 4)
    assert trial["against_start"]["ci_low"] - 0.01 < truth < trial["against_start"]["ci_high"] + 0.01
    assert trial["reply"]["ci_low"] < 0.53 and trial["timed_out"]["score"] == 0

    text = game.read_text()
    assert text.startswith(TEXT) and "wind=2 --plugin" in text and "--games 60000 --seed 1" in text
    assert balance.__version__ in text
    assert tomllib.loads(text)["tactics"]["trained"] == found
    played = balance.run(game, {"wind": 2, "red.tactic": "trained"}, games=20_000, **USUAL).summary
    assert played["probability"][0] == pytest.approx(truth, abs=0.011)


def test_threads_change_nothing_and_a_seed_does(game):
    one, three, other = (
        balance.train(game, wind=2, games=3000, plugin=ARCHERY, seed=seed, threads=threads)
        for seed, threads in ((1, 1), (1, 3), (2, 1))
    )
    assert one.equals(three) and one.attrs == three.attrs and not one.equals(other)


def test_uneven_sides_learn_apart_and_a_given_weight_stays(game):
    found = weights(frame := balance.train(game, {"wind": 2, "blue.lean": -1}, games=30_000, **USUAL))
    assert sum(each["after"]["score"] for each in frame.attrs["tactics"].values()) == pytest.approx(1)
    assert found["blue.lean"] == -1 and found["red.lean"] > 1
    assert "lean" in weights(balance.train(game, UNEVEN, shared=True, games=2000, **USUAL))
    with pytest.raises(BadInput, match="different weights"):
        balance.train(game, {"blue.lean": -1}, shared=True, **USUAL)


def test_weights_that_did_not_move_are_given_no_gain(game):
    verdict = balance.train(game, {"red.player": "random"}, games=2000, **USUAL).attrs["verdict"]
    assert verdict.startswith("Training changed no weight, so trained_red is") and "still be beaten" not in verdict


def test_stalling_that_pays_is_a_finding(game):
    frame = balance.train(game, waiting_pays=1, games=10_000, **USUAL)
    assert "Good play stalls: 100%" in frame.attrs["verdict"] and "about the rules" in frame.attrs["verdict"]


def test_steps_come_from_the_named_tactics_where_none_is_declared():
    @dataclass(frozen=True)
    class Plain:
        large: float = 100.0
        chance: Annotated[float, setting("", 0, 1)] = 0.0
        solved: float | None = None

    space = WeightSpace(Plain(), [Plain(), Plain(chance=0.4)])
    assert space.tactic(space.point(Plain(150, 0.2))) == Plain(150, 0.2)
    assert list(space.point(Plain(150, 0.2))) == pytest.approx([math.asinh(1)] * 2)
    assert space.tactic(-9 * space.point(Plain(100, 1))) == Plain()


def test_weights_that_their_class_refuses_give_way_to_the_nearest():
    @dataclass(frozen=True)
    class Ordered:
        low: float = 2.0
        high: float = 4.0

        def __post_init__(self):
            assert self.low <= self.high

    space = WeightSpace(Ordered(), [Ordered()])
    assert 3 < space.tactic(space.point(Ordered(5, 5)) * (1, 0)).low <= 4
    assert space.restored(Ordered(5, 5), ["high"]) == Ordered(5, 5)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\n")]
)
@pytest.mark.parametrize("tail", ["", "# Café", "\n# Café\n[rules]\nwind = 1"])
def test_saving_keeps_every_other_byte_and_replaces_only_its_own_block(game, encoding, end, tail):
    def saved(lean):
        game.write_bytes(with_blocks(game, "archery", {"keen": block_text("keen", {"lean": lean}, ["1."])}))
        return game.read_bytes()

    original = ("# Mêlée\n" + TEXT).rstrip().replace("\n", end)
    game.write_bytes(original.encode(encoding))
    assert saved(1).startswith(original.encode(encoding))
    text = game.read_bytes().decode(encoding) + tail.replace("\n", end)
    game.write_bytes(text.encode(encoding))
    assert saved(2) == text.replace("lean = 1", "lean = 2").encode(encoding)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT + "[tactics.Trained]\nlean = 1\n", "did not write"),
        ("tactics = { own = { lean = 1 } }\n" + TEXT, "cannot be added"),
        (TEXT.replace("archery", "duel"), "scenario of duel"),
        ("[project]\nname = 'x'\n", "neither a scenario"),
        ("[oops", "not valid TOML"),
    ],
)
def test_a_file_that_would_be_harmed_is_refused_before_any_game(game, text, cause):
    (out := game.with_name("out.toml")).write_text(text)
    with pytest.raises(BadInput, match=cause):
        balance.train(game, out=out, games=10**9, **USUAL)
    assert out.read_text() == text


def test_training_can_reverse_a_comparison(game):
    frame = balance.compare(game, UNEVEN, changes={"wind": 2}, **TRAINED)
    (row,) = frame.itertuples()
    assert row.untrained_difference == pytest.approx(chance(-0.5) - 0.5, abs=0.02)
    assert 0 < row.ci_low < chance(0.5) - 0.5 + 0.01 < row.ci_high + 0.02
    assert frame.attrs["trained"]["changes_the_answer"] and frame.attrs["verdict"].startswith("Training changes")


def test_a_mirror_stays_even_however_poor_the_training(game):
    options = TRAINED | {"training_games": 4000}
    assert balance.compare(game, changes={"wind": 3}, **options)["difference"][0] == 0
    frame = balance.matchups(game, wind=2, forces={"a": {"tactic": "wild"}, "b": {"tactic": "straight"}}, **options)
    assert list(frame["score"]) == [0.5, 0.5] and frame.attrs["trained"]["changes_the_answer"]
    assert min(frame["untrained_score"]) == pytest.approx(chance(1 - 4 - 1.5), abs=0.01)


def test_each_side_keeps_a_weight_of_its_tactic_that_is_not_trained(game):
    game.write_text(TEXT + "[tactics.lucky]\nluck = 2\n")
    forces = {"a": {"tactic": "lucky"}, "b": {"tactic": "straight"}}
    frame = balance.matchups(game, forces=forces, **TRAINED | {"training_games": 4000})
    assert frame["score"][0] == pytest.approx(chance(2), abs=0.05)


def test_an_interval_allows_for_runs_that_disagree():
    runs = [Estimate.around(each, 0.002, 10**6) for each in (0.02, 0.04, 0.06, 0.12)]
    assert Estimate.over_runs(runs).margin == pytest.approx(3.182 * 0.043205 / 2, rel=1e-3)  # t for 3 degrees
    assert Estimate.over_runs(runs[:1] * 4).margin == pytest.approx(0.001)


def test_tune_gives_the_value_that_is_even_under_trained_play(game):
    fixed = {"wind": 2, "red.clumsy": 1.5, "blue.clumsy": 0.5}
    frame = balance.tune(game, fixed, over={"red.sail": [0, 0.5, 1]}, top=1, **TRAINED | {"training_games": 16_000})
    assert list(frame["red.sail"]) == [0]
    assert frame.attrs["verdict"].startswith("Training changes the answer: without it the best is red.sail=0.5")


def test_price_says_what_training_moves(game):
    units = "[sides.{0}.bows]\ncount = 6\nskill = 0.2\n[sides.{0}.aces]\ncount = 3\nskill = 0.4\n"
    game.write_text(TEXT + units.format("red") + units.format("blue"))
    frame = balance.price(game, wind=1, upgrade="none", **TRAINED | {"training_games": 8000})
    assert frame["ci_low"][1] - 1 < 20 < frame["ci_high"][1] + 1
    assert frame["untrained_points"][1] == pytest.approx(20, rel=0.2)
    assert "Training does not clearly change the answer" in frame.attrs["verdict"]


def test_where_nothing_moves_the_example_is_not_a_fixed_figure():
    prices = [Estimate.exactly(10), Estimate.around(15, 1, 100)]
    assert "it, aces is 15" in trained.of_estimates(["bows", "aces"], prices, prices, is_share=False)[1]


def test_a_report_opens_with_trained_play(game):
    out = game.with_name("report.md")
    balance.report(game, UNEVEN | {"wind": 2}, out=out, **TRAINED | {"games": 2000})
    text = out.read_text(encoding="utf-8")
    assert re.search("favours? red", text) and "blue.**" not in text and "Training changes the answer" in text
    assert "times as many games" not in text  # they would not narrow the trainings' own luck
    assert "--training-games 32000 --trained" in text


def test_a_setting_named_trained_wins():
    @balance.rule
    def drill(dice, trained: int = 0, size: int = 2) -> bool:
        return dice.roll(size) <= trained

    frame = balance.compare(drill, trained=1, size=4, changes={"trained": 2}, exact=True)
    assert list(frame)[:2] == ["trained", "size"] and frame["difference"][0] == 0.25
    assert "trained" not in frame.attrs


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train duel.shot", "not a whole game"),
        ("train duel/treasure hit_on=7,8", "one value"),
        ("train duel/treasure players=random", "play at random"),
        ("train duel/treasure --name a.b", "one word"),
        ("train duel/treasure --plot x.png", "no chart"),
        ("train duel/treasure --out x.txt", ".toml"),
        ("compare duel.shot --with hit_on=9 --trained", "not a whole game"),
        ("report duel.shot --trained", "not a whole game"),
        ("compare duel/treasure --with hit_on=9 --training-games 5000", "goes with --trained"),
        ("compare duel/treasure black.fighters=1..20 --with hit_on=1..12 --trained", "limit of 200"),
    ],
)
def test_what_cannot_be_trained_is_refused(words, cause):
    result = shell(*words.split())
    assert result.exit_code == 2 and cause in result.stderr


def test_a_game_that_fails_in_training_is_not_sent_to_replay(game, monkeypatch):
    def failing(sampler, jobs):
        raise rule_failed(next(jobs).play, ZeroDivisionError("by zero"), 5, 7)

    monkeypatch.setattr(Sampler, "tallies", failing)
    with pytest.raises(BadInput, match=r"by zero\. It happens in training"):
        balance.train(game, **USUAL)


def test_a_game_with_no_tactics_is_refused(game):
    game.write_text(TEXT.replace("archery", "plain"))
    with pytest.raises(BadInput, match="plain has no tactics"):
        balance.train(game, plugin=Ruleset(name="plain", play=shoot, **PARTS))
