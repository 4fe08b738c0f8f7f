"""What `price` can price in a wargame, and when it gives no verdict."""

import math
from dataclasses import dataclass
from typing import Annotated

import pytest

import balance
from balance import BadInput
from balance.analysis.price.wares import Wares
from balance.contract import Contest, Game, Record, Ruleset, finish, setting
from balance.subjects import open_subject


@dataclass(frozen=True)
class Rules:
    clumsiness: float = 0.0  # the strength that each inch of move costs
    stampede: float = 0.0  # what a side gains if all its figures have more than one wound


@dataclass(frozen=True)
class Brute:
    wounds: int = 1
    move: int = 4
    fear: Annotated[int, setting("A penalty.", -3, 0)] = 0


@dataclass(eq=False, kw_only=True)
class Shove(Game):
    chance: float


def setup(scenario):
    def strength(units):
        rules = scenario.rules
        total = sum(
            each.count * (each.profile.wounds - rules.clumsiness * (each.profile.move - 4 - each.profile.fear))
            for each in units
        )
        return 4 * math.log(total) + rules.stampede * all(each.profile.wounds > 1 for each in units if each.count)

    first, second = (strength(side.units) for side in scenario.sides)
    return Shove(record=Record(), figures=[], chance=1 / (1 + math.exp(second - first)))


@balance.rule
def shove(dice, game: Shove) -> Contest:
    return finish(game, 0 if dice.chance(game.chance) else 1, False)


SCRUM = Ruleset(name="scrum", title="Scrum", rules=Rules, table=(10, 10), unit=Brute, setup=setup, play=shove)


@pytest.fixture
def price(tmp_path):
    def priced(ogre, upgrade="none", **settings):
        side = "[sides.{0}.men]\ncount = 12\nmove = 4\npoints = 10\n[sides.{0}.ogres]\ncount = 3\npoints = 99\n{1}\n"
        text = 'format = 1\nruleset = "scrum"\n' + side.format("red", ogre) + side.format("blue", ogre)
        (tmp_path / "scrum.toml").write_text(text)
        return balance.price(tmp_path / "scrum.toml", settings, upgrade=upgrade, games=5000, seed=1, plugin=SCRUM)

    return priced


def test_a_stat_with_no_value_is_a_point_of_it(price):
    frame = price("wounds = 3", "wounds").set_index("item")
    assert frame["points"]["men.wounds=2"] == pytest.approx(10, rel=0.25)
    assert frame.attrs["sound"] and frame["flag"]["ogres"] == "costs too much" and not frame.attrs["limit"]


def test_a_point_of_a_stat_stays_within_a_bound_of_zero(price):
    assert price("wounds = 3", "fear")["item"].tolist()[-1] == "men.fear=-1"


@pytest.mark.parametrize(
    ("ogre", "upgrade", "clumsiness", "cause"),
    [
        ("wounds = 1", "none", 0, "no better than counting heads"),
        ("wounds = 3", "men.move=5", 0.5, "men.move=5 is an advantage, and yet costs −"),
        ("move = 5", "none", 0.6, "a change from men to ogres is an advantage, and yet costs −"),
    ],
)
def test_unsound_prices_give_no_verdict(price, ogre, upgrade, clumsiness, cause):
    frame = price(ogre, upgrade, clumsiness=clumsiness)
    said = frame.attrs["verdict"]
    assert said.startswith("These prices give no verdict") and cause in said and "your own points" not in said
    assert not frame["flag"].any() and not frame.attrs["sound"]


def test_a_drawback_may_cost_less_than_nothing(price):
    frame = price("wounds = 3", "ogres.wounds=2")
    assert frame["ci_high"][2] < 0 and frame.attrs["sound"] and "no price" not in frame.attrs["verdict"]


@pytest.mark.parametrize("upgrade", ["men.move=5", "men.fear=-1"])
def test_an_upgrade_below_nothing_is_no_price_to_use(price, upgrade):
    said = price("wounds = 3", upgrade, clumsiness=0.5).attrs["verdict"]
    assert "no price to use" in said and "may be wasting the advantage: try --trained" in said


def test_a_force_that_prices_cannot_hold_comes_first(price):
    frame = price("wounds = 3", stampede=6)
    assert frame.attrs["verdict"].startswith("Points alone cannot balance this game. The strongest force")
    assert frame.attrs["limit"] == ["ogres"] and "Limit how many of ogres" in frame.attrs["verdict"]


WARGAME = """format = 1
ruleset = "wargame"
[rules]
shoot = "repeat(shots, (aim + pierce >= skill) * (d6 < target.save))"
pierce = 0
[weapons.rifle]
range = 24
shots = 1
[weapons.pistol]
range = 6
shots = 3
[weapons.laser]
range = 30
shots = 2
[sides.red.troopers]
count = 5
weapons = ["rifle"]
aim = "d6"
skill = 4
save = 5
[sides.blue.guards]
count = 2
weapons = ["rifle"]
aim = "d6"
skill = 3
save = 5
"""


@pytest.fixture
def wares(tmp_path):
    (tmp_path / "game.toml").write_text(WARGAME)
    subject = open_subject(tmp_path / "game.toml")
    return lambda *upgrade: Wares(subject, subject.blueprint.scenario({}), None, upgrade)


@pytest.mark.parametrize(
    ("typed", "name", "is_better"),
    [
        ("skill", "troopers.skill=3", True),
        ("guards.save", "guards.save=4", True),
        ("aim", "troopers.aim=d8", True),
        ("pierce", "troopers.pierce=1", True),
        ("pistol", "troopers.weapons=rifle+pistol", True),
        ("rifle.shots", "troopers.rifle.shots=2", True),
        ("guards.rifle.range=30", "guards.rifle.range=30", True),
        ("troopers.weapons=laser", "troopers.weapons=laser", True),
        ("troopers.weapons=pistol", "troopers.weapons=pistol", False),
        ("troopers.skill=5", "troopers.skill=5", False),
    ],
)
def test_a_wargames_own_rolls_say_what_is_better(wares, typed, name, is_better):
    found = wares(typed)
    assert found.items[2].name == name
    assert found.outclasses(2, found.items[2].upgrades) == is_better
    assert found.outclasses(1, 0) and not found.outclasses(0, 1)


def test_a_changed_weapon_is_a_copy_that_only_its_upgrade_carries(wares):
    found = wares("rifle.shots=3")
    shots = [found.scenario.weapons[item.profile.weapons[0]].stats["shots"] for item in found.items]
    assert shots == [1, 1, 3]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("rifle", "has rifle already"), ("laser.shots", "no such unit carries"), ("skil", "Did you mean 'skill'")],
)
def test_a_faulty_upgrade_is_refused(wares, typed, cause):
    with pytest.raises(BadInput, match=cause):
        wares(typed)
