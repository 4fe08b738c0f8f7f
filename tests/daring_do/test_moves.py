"""Where the players move."""

from dataclasses import replace

import pytest
from daring_do_support import IDLE, RED_FIRST, RUSH, at, battle, fallen, hedge, play

from balance.rulesets.daring_do.commander import Move
from balance.rulesets.daring_do.tactics import TACTICS

HOLDING = replace(RUSH, holding=1, scouting=3)
FAR = at(20, 45)


def two_turns(tactic, y=8, **changes):
    return battle([at(20, y, weapon="small_arms")], [FAR], [hedge(20, 13)], (tactic, IDLE), turn_limit=2, **changes)


def test_a_holding_figure_takes_cover_and_keeps_it_however_it_is_pulled():
    held, rushed = (play(two_turns(it), [*RED_FIRST, 1] * 2).figures[0] for it in (HOLDING, RUSH))
    assert (12.5 <= held.y <= 13.5, rushed.y) == (True, pytest.approx(20))


def test_it_dashes_behind_cover_that_it_cannot_quite_enter():
    game = play(two_turns(HOLDING, y=6), [*RED_FIRST, 1] * 2)
    assert [line.split("on ")[1] for line in game.lines if "fires" in line] == ["4+: miss"] * 2


def test_it_does_not_hold_without_a_shot():
    assert play(two_turns(HOLDING, gun_range=12), RED_FIRST * 2).figures[0].y == pytest.approx(20)


@pytest.mark.parametrize(("banned", "keeps_cover"), [(Move.STAY, False), (Move.WANDER, True)])
def test_only_a_ban_on_staying_stops_it(banned, keeps_cover):
    game = two_turns(HOLDING)
    game.players[0].moves.banned = banned
    assert (play(game, [*RED_FIRST, 1] * 2).figures[0].y <= 13.5) == keeps_cover


def test_a_gunner_does_not_march_up_to_a_monster_that_it_cannot_shoot():
    for weapon, y in (("small_arms", 5), ("destroyer", 11)):
        scene = [at(20, 5, weapon=weapon)], [at(20, 45, kind="monster")], (), (TACTICS["aggressive"], IDLE)
        assert play(battle(*scene, gun_range=12), RED_FIRST).figures[0].y == pytest.approx(y)


def test_nobody_loses_a_move_when_a_friend_falls_in_the_movement_phase():
    scene = [at(20, 10), at(40, 2), at(44, 2)], [at(20, 15), at(2, 46)], (), (RUSH, IDLE)
    game = play(battle(*scene, melee_on_contact=True), [*RED_FIRST, 1, 8])
    assert fallen(game) == ["red u0"]
    assert [line.split()[1] for line in game.lines if line.startswith("red") and "moves" in line] == ["u0", "u1", "u2"]
