"""What the players know, and that their short cuts change no choice."""

import math

import icepool
import pytest

from balance.contract import Counter
from balance.dice import Dice
from balance.dice.narrator import Narrator
from balance.engine.setup_odds import oddsmaker_for
from balance.rulesets.starship import RULESET
from balance.rulesets.starship.heuristics import guns_by_stat, range_finder, rough_bands
from balance.rulesets.starship.rules import Combat, Damage, Rules
from balance.subjects import open_subject
from balance.table import State, distance


def set_up(name, **settings):
    subject = open_subject(name)
    return RULESET.setup(subject.play(settings).scenario)


def test_the_players_odds_are_those_of_the_rules_in_force():
    guns = guns_by_stat(oddsmaker_for(RULESET), Combat(damage=Damage.MARGIN, extra_attack_dice=1, defence_success=6))
    for stat, enemy_stat, band in [(1, 1, 0), (6, 1, 2), (3, 5, 1)]:
        margin = (stat + 1) @ (icepool.d6 >= 4 + band) - (7 - enemy_stat) @ (icepool.d6 >= 6)
        prospect = guns[stat].prospects[enemy_stat - 1][band]
        assert prospect.chance == pytest.approx(float(margin.probability(">", 0)))
        assert prospect.damage == pytest.approx(float(margin.clip(0).mean()))


def test_the_range_finder_is_right_to_a_tenth_of_an_inch_and_never_errs_on_the_far_side():
    finder = range_finder(Rules(), 50.0, 14.0)
    for hundredths in range(0, 5000, 7):
        gap = hundredths / 100
        for found, left in zip(rough_bands(finder, 0.6 * (gap + 2), 0.8 * (gap + 2)), (gap, gap - 14)):
            nearer, true = (min(max(math.ceil(each / 6 - 1e-9) - 1, 0), 3) for each in (left - 0.1, left))
            assert nearer <= found <= true


@pytest.mark.parametrize("name", ["starship/carnage", "starship/pickup"])
@pytest.mark.parametrize("seed", range(3))
def test_skipping_hopeless_options_changes_no_game(name, seed):
    quick, thorough = set_up(name), set_up(name)
    for menu in thorough.record.menus:  # a menu that counts its options never raises its bar
        menu.offered, menu.taken = ([Counter(kind) for kind in menu.kinds] for _ in range(2))
    for game in (quick, thorough):
        RULESET.play(Dice(seed, 0), game)
    assert [(each.x, each.y, each.state) for each in quick.figures] == [
        (each.x, each.y, each.state) for each in thorough.figures
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_mark_that_is_kept_up_is_always_in_reach(seed):
    game, dice, seen = set_up("starship/carnage"), Narrator(seed), []

    def look(line):
        if " attacks " in line.text and " range" in line.text:
            for player in game.players:
                for own in player.fleet:
                    ship, mark = own.ship, player.enemies[own.mark].ship
                    if own.mark >= 0 and ship.state == mark.state == State.STANDING:
                        seen.append(distance(ship.x, ship.y, mark.x, mark.y) - 2 - ship.reach)

    dice.on_line = look
    RULESET.play(dice, game)
    assert 0 < max(seen) < 18.1
