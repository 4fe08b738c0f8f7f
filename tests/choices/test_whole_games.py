"""The shared chooser, and the engine's players in whole games."""

import math
import random
from collections import Counter

import pytest

import balance
from balance import contract
from balance.contract.choosing import NO_KIND, Menu, Option
from balance.dice import Dice
from balance.publish.report.request import Request, grid_at
from balance.publish.report.sections import choices
from balance.subjects import open_subject

DUEL = "duel/treasure"
QUIET = {"seed": 1, "threads": 1, "quiet": True}

# Three doors, of which the tactic likes the worst; and a matching game that only a peek could win.
DOORS = """
from dataclasses import dataclass
from typing import Annotated
from balance import contract, table
from balance.dice import Dice, rule

@dataclass(frozen=True)
class Rules:
    pennies: Annotated[bool, contract.written("Match pennies instead.")] = False
    effort: Annotated[int, contract.written("A rule with the name of one of the players' settings.")] = 0

@dataclass(frozen=True)
class Tactic:
    leftness: Annotated[float, contract.weight("For each door further left.", step=1)] = 1.0

@dataclass(eq=False, kw_only=True)
class Show(contract.Game):
    figures: list[table.Figure]
    rules: Rules
    tactic: Tactic
    doors: contract.Menu
    coins: list[contract.Menu]
    even: tuple[float, ...] = (0.5, 0.5)

def setup(scenario):
    made, red = contract.Deployment(scenario), scenario.sides[0]
    coins = [made.menu(side, "coin", ("heads", "tails"), secret=True) for side in scenario.sides]
    doors = made.menu(red, "door", ("left", "middle", "right", "locked"))
    return Show(record=made.record, figures=[], rules=scenario.rules, tactic=red.tactic, doors=doors, coins=coins)

@rule
def play(dice: Dice, game: Show) -> contract.Contest:
    contract.start_turn(dice, game)
    if game.rules.pennies:
        theirs = contract.choose_from_mix(dice, game.coins[1], game.even)
        return contract.finish(game, int(theirs != contract.choose_from_mix(dice, game.coins[0], game.even)), False)
    for door in range(3):
        contract.offer(dice, game.doors, contract.weigh(game.tactic, leftness=-door), door, target=door)
    option = contract.choose(dice, game.doors)
    wins = option is not None and dice.roll(10) <= 1 + 4 * option.target
    return contract.finish(game, int(not wins), False)

RULESET = contract.Ruleset(
    name="doors", title="Doors", rules=Rules, table=(9.0, 9.0), tactics={"left": Tactic()}, setup=setup, play=play
)
"""


@pytest.fixture(scope="module")
def doors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("doors")
    (folder / "doors.py").write_text(DOORS)
    (folder / "doors.toml").write_text('format = 1\nruleset = "doors"\n[sides.red]\n[sides.blue]\n')
    return {"subject": folder / "doors.toml", "plugin": folder / "doors.py"} | QUIET


def near(share, games):
    return pytest.approx(share, abs=4 * math.sqrt(share * (1 - share) / games))


def menu_of(room, **fields):
    return Menu(name="", kinds=tuple("abcd"), side=0, shortlist=[Option() for _ in range(room)], **fields)


@pytest.mark.parametrize("room", [1, 3])
def test_the_first_of_the_best_allowed_options_is_taken(room):
    draw, dice = random.Random(1), Dice(1)
    for banned in (NO_KIND, 2):
        menu = menu_of(room, banned=banned)
        for _ in range(300):
            options = [(draw.randrange(5), draw.randrange(4)) for _ in range(draw.randrange(7))]
            for at, (worth, kind) in enumerate(options):
                contract.offer(dice, menu, worth, kind, at)
            taken, allowed = contract.choose(dice, menu), [each for each in options if each[1] != banned]
            if allowed:
                assert taken.target == options.index(max(allowed, key=lambda each: each[0]))
            else:
                assert (taken is None) == (not options)


def test_a_choice_left_to_chance_is_even_and_the_next_is_not():
    dice, menu, taken = Dice(1), menu_of(1), Counter()
    for number in range(3000):
        if number % 2:
            contract.leave_to_chance(menu)
        for at in range(3):
            contract.offer(dice, menu, at, target=at)
        taken[number % 2, contract.choose(dice, menu).target] += 1
    assert taken[0, 2] == 1500
    assert [taken[1, at] / 1500 for at in range(3)] == [near(1 / 3, 1500)] * 3


@pytest.mark.parametrize(
    ("shares", "banned", "expected"),
    [((0.2, 0.5, 0.3), NO_KIND, (0.2, 0.5, 0.3)), ((0.2, 0.5, 0.3), 1, (0.4, 0, 0.6)), ((0, 1, 0), 1, (0.5, 0, 0.5))],
)
def test_a_mix_is_shared_out_among_what_is_allowed(shares, banned, expected):
    dice, menu = Dice(1), menu_of(1, banned=banned)
    taken = Counter(contract.choose_from_mix(dice, menu, shares) for _ in range(4000))
    assert [taken[kind] / 4000 for kind in range(3)] == [near(each, 4000) for each in expected]


def test_one_trial_game_is_no_reason_to_leave_the_tactic(doors):
    frame = balance.sweep(settings={"red.player": ["usual", "lookahead"], "choice.effort": 1}, games=200, **doors)
    assert frame.probability[frame.outcome == "red"].nunique() == 1


def test_each_player_does_as_well_as_its_doors(doors):
    frame = balance.sweep(settings={"red.player": ["usual", "random", "lookahead"]}, games=2000, **doors)
    assert list(frame.probability[frame.outcome == "red"]) == [near(0.1, 2000), near(0.5, 2000), near(0.9, 2000)]


def test_lookahead_cannot_see_a_secret_choice(doors):
    frame = balance.sweep(settings={"players": "lookahead", "pennies": True}, games=2000, **doors)
    assert frame.probability[0] == near(0.5, 2000)


def test_choices_counts_and_bans_the_doors(doors):
    frame = balance.choices(settings={"red.leftness": -1}, games=4000, **doors).query("choice == 'door'")
    assert frame[["option", "offered", "taken", "remark"]].values.tolist() == [
        ["left", 1, 0, "unused"],
        ["middle", 1, 0, "unused"],
        ["right", 1, 1, "earns its place"],
        ["locked", 0, 0, "never offered"],
    ]
    assert frame.loss_if_banned.iloc[2] == near(0.4, 4000)
    assert set(frame.player) == {"red"}


def test_skill_climbs_the_ladder_of_a_whole_game(doors):
    scores = balance.skill(games=2000, **doors).set_index(["player", "opponent"]).score
    assert set(scores.index.get_level_values(0)) == {"random", "usual", "lookahead"}
    # Only red chooses, so each player has its own chance in one seat, and the rest of the other's in the other.
    assert scores["lookahead", "usual"] == near((0.9 + 1 - 0.1) / 2, 1000)
    assert scores["lookahead", "random"] == near((0.9 + 1 - 0.5) / 2, 1000)


def test_a_designers_setting_keeps_its_name(doors):
    assert list(balance.sweep(effort=[-1, 0], games=1, **doors).effort.unique()) == [-1, 0]
    assert len(balance.sweep(settings={"choice.effort": 5}, games=1, **doors)) == 3


def test_a_whole_game_has_no_best_player():
    with pytest.raises(balance.BadInput, match="lookahead"):
        open_subject(DUEL).play({"black.player": "best"})


def test_a_game_with_lookahead_replays_and_is_the_same_on_any_threads():
    settings = {"black.player": "lookahead", "purple.player": "random", "effort": 20}
    result = balance.run(DUEL, settings, games=6, seed=1, threads=2)
    assert [result.replay(game).row for game in range(6)] == result.games.to_dict("records")
    assert result.games.equals(balance.run(DUEL, settings, games=6, seed=1, threads=1).games)


def test_a_report_takes_more_menus_than_a_verdict_has_room_for():
    request = Request("daring_do/armoury", {}, None, None, 20, None, 1, 1)
    (section,) = choices.at_table(request, grid_at(open_subject(request.subject), {}), "Options")
    assert len(section.findings) > 3 and all(each.claim.startswith("In the choice of") for each in section.findings)
