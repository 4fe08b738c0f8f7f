"""What the players know, and that their short cuts change no choice."""

import math

import icepool
import pytest

from balance.contract import Counter
from balance.dice import Dice
from balance.dice.narrator import Narrator
from balance.engine.setup_odds import oddsmaker_for
from balance.rulesets.starship import RULESET
from balance.rulesets.starship.contacts import MOST_HEEDED, bring_forward, place_of, threat_of
from balance.rulesets.starship.heuristics import (
    BANDS,
    band_now,
    band_once_closed,
    exposures,
    range_finder,
    ring_at,
    ring_scale,
    stand_offs,
)
from balance.rulesets.starship.rules import Combat, Damage, Rules
from balance.subjects import open_subject
from balance.table import State, distance


def set_up(name, **settings):
    subject = open_subject(name)
    return RULESET.setup(subject.play(settings).scenario)


def test_the_players_odds_are_those_of_the_rules_in_force():
    combat = Combat(damage=Damage.MARGIN, extra_attack_dice=1, defence_success=6)
    for stat, enemy_stat, band in [(1, 1, 0), (6, 1, 2), (3, 5, 1)]:
        margin = (stat + 1) @ (icepool.d6 >= 4 + band) - (7 - enemy_stat) @ (icepool.d6 >= 6)
        by_hull = [row[(stat - 1) * BANDS + band] for row in exposures(oddsmaker_for(RULESET), combat, enemy_stat, 9)]
        assert by_hull[0] == pytest.approx(float(margin.probability(">", 0)))
        assert by_hull[8] == pytest.approx(float(margin.clip(0).mean()) / 9)


def test_the_range_finder_is_right_to_a_tenth_of_an_inch_and_never_errs_on_the_far_side():
    scale = ring_scale(Rules(), 50.0, 14.0)
    finder = range_finder(Rules(), scale, 14.0)
    for hundredths in range(0, 5000, 7):
        gap = hundredths / 100
        bands = finder[ring_at(scale, 0.6 * (gap + 2), 0.8 * (gap + 2))]
        for found, left in ((band_now(bands), gap), (band_once_closed(bands), gap - 14)):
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
                for own in player.fleet.by_place:
                    ship, mark = own.ship, player.enemies.by_place[place_of(own.mark)].ship
                    if threat_of(own.mark) > 1e-6 and ship.state == mark.state == State.STANDING:
                        seen.append(distance(ship.x, ship.y, mark.x, mark.y) - 2 - ship.reach)

    dice.on_line = look
    RULESET.play(dice, game)
    assert 0 < max(seen) < 18.1


def test_a_ship_stands_off_just_inside_each_band():
    rules = Rules(short_range=3, medium_range=10, long_range=21, base_size=1)
    for found, edge in zip(stand_offs(rules, ring_scale(rules, 50.0, 14.0)), (4, 11, 22), strict=True):
        assert edge - 0.2 < found <= edge + 1e-9


def test_among_many_enemies_a_ship_heeds_one_that_is_alongside():
    game = set_up("starship/carnage", **{"blue.barge.count": 9, "blue.corvette.count": 5})
    own, enemies = game.players[0].fleet.contacts[0], game.players[0].enemies
    nearest = enemies.contacts[8]
    nearest.ship.x, nearest.ship.y = own.ship.x + 2, own.ship.y
    bring_forward(enemies, own)
    assert enemies.heeded == MOST_HEEDED
    assert nearest in enemies.contacts[:MOST_HEEDED]
    assert len({id(each) for each in enemies.contacts}) == 18
