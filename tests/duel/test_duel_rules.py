"""Each rule of Duel inside a whole game, on scripted dice. Black's initiative die is rolled before purple's."""

import math
from dataclasses import replace

import pytest

from balance.contract import Contest, Scenario, Side
from balance.dice.narrator import ScriptedDice
from balance.engine.setup_odds import oddsmaker_for
from balance.rulesets.duel import RULESET
from balance.rulesets.duel.rules import Rules, shot
from balance.rulesets.duel.tactics import SITUATIONS, Tactic
from balance.table import Piece, State, Terrain, Zone, spot_near

BLACK_FIRST, PURPLE_FIRST = [1, 6], [6, 1]
MISS, ONE_HIT, TWO_HITS = [1, 1], [6, 1], [6, 6]  # for scores up to 5
ODDS = oddsmaker_for(RULESET)
STILL = Tactic(grab=-1000, escape=-1000, whim=0.001)


def picks(*scores, **weights):
    """A tactic with one score for all situations, or one for each."""
    chosen = zip(SITUATIONS, scores * 4, strict=False)
    mixes = {f"{situation}_{score}": float(score == pick) for situation, pick in chosen for score in range(1, 7)}
    return replace(STILL, **mixes | weights)


def game_of(black, purple, tactics=None, terrain=(), moving=False, **rules):
    """A game with the fighters at these places. Unless `moving`, the players know of no move but to stay."""
    tactics = tactics or (picks(3), picks(3))
    sides = tuple(
        Side(name, RULESET.side(len(places)), tactic, Zone(corner, corner), ())
        for name, places, tactic, corner in zip(("black", "purple"), (black, purple), tactics, (2, 28), strict=True)
    )
    game = RULESET.setup(Scenario("", Rules(**{"turn_limit": 1} | rules), 30.0, 30.0, tuple(terrain), sides, ODDS))
    if not moving:
        game.spot_map = replace(game.spot_map, moves=tuple(each[:1] for each in game.spot_map.moves))
    for fighter, (x, y) in zip(game.figures, black + purple, strict=False):
        put(game, fighter, x, y)
    return game


def put(game, fighter, x, y):
    fighter.x, fighter.y, fighter.spot = x, y, spot_near(game.spot_map, x, y)


def played(game, *script):
    """The result and the narration. The game must roll exactly the script."""
    dice = ScriptedDice([face for part in script for face in part])
    result = RULESET.play(dice, game)
    assert not dice.unused
    return result, [line.text for line in dice.lines]


def shots(story):
    return [line.split(":")[0] for line in story if " shoots " in line]


def states(game):
    return [fighter.state for fighter in game.figures[:-1]]


def counted(game):
    return {counter.name: counter.value for counter in game.record.counters if counter.value}


def pair(*scores, **rules):
    return game_of([(5, 5)], [(25, 5)], tuple(map(picks, scores)), **rules)


def apart(black=1, purple=1, **options):
    """Teams that cannot see each other."""
    wall = Piece("Wall", Terrain.OBSTACLE, 20, 15, 1, 30)
    return game_of(
        [(5, 5 + 3 * n) for n in range(black)], [(25, 5 + 3 * n) for n in range(purple)], terrain=[wall], **options
    )


def knocked_down(game, index=0, shot_at=True):
    fighter = game.figures[index]
    fighter.state, fighter.hits, fighter.shot_at = State.DOWN, 1, shot_at
    return game


@pytest.mark.parametrize(
    ("score", "faces", "hits"),
    list(
        zip(
            [2, 2, 3, 2, 2, 3, 5, 2, 4, 4, 3, 5],
            [(2, 5), (4, 1), (4, 6), (3, 1), (4, 4), (4, 6), (2, 3), (2, 6), (2, 3), (4, 6), (1, 2), (3, 6)],
            [1, 0, 2, 0, 0, 2, 2, 1, 1, 2, 0, 2],
            strict=True,
        )
    ),
)
def test_the_shots_of_the_battle_report(score, faces, hits):
    assert shot(ScriptedDice(faces), score) == hits


def test_the_three_fighter_duel_of_the_battle_report():
    cover = [Piece("Crates", Terrain.COVER, x, y, 2, 2) for x, y in ((5, 5), (25, 9))]
    game = game_of([(5, 5)], [(25, 5), (25, 9)], (picks(3), picks(2, 2, 6, 6)), cover)
    result, story = played(game, BLACK_FIRST, [2, 5], [5], [3, 4], [2])
    assert [fighter.score for fighter in game.figures[:3]] == [3, 2, 6]
    assert story[-5:-1] == [
        "purple 1 shoots at black 1 in cover: 1 hit",
        "black 1 is down",
        "purple 2 shoots at black 1 in cover: 2 hits",
        "black 1 is out",
    ]
    assert len(shots(story)) == 2
    assert result == Contest.LOSS
    assert counted(game) == {
        "won_by_elimination": 1, "duels": 1, "black.downed": 1, "black.out": 1, "purple.shots": 2, "purple.hits": 3,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("script", "rules", "first"),
    [([2, 3], {}, 0), ([3, 2], {}, 1), ([4, 4, 1, 1, 6, 5], {}, 1), ([2, 3], {"lower_acts_first": False}, 1)],
)
def test_the_lower_roll_acts_first_and_ties_are_rolled_again(script, rules, first):
    game = apart(**rules)
    _, story = played(game, script)
    assert game.record.first == first
    assert story[2] == ("black 1 stays", "purple 1 stays")[first]


def test_a_tie_can_go_to_the_team_that_was_second():
    _, story = played(apart(reroll_ties=False, turn_limit=2), [3, 3], BLACK_FIRST, [4, 4])
    assert [line.split()[0] for line in story if "initiative" in line] == ["black", "purple"]


def test_teams_alternate_and_each_fighter_acts_once():
    _, story = played(apart(3, 1), PURPLE_FIRST)
    acted = [line.removesuffix(" stays") for line in story if line.endswith(" stays")]
    assert acted[0] == "purple 1"
    assert sorted(acted[1:]) == ["black 1", "black 2", "black 3"]
    _, story = played(apart(2, 2), BLACK_FIRST)
    assert [line.split()[0] for line in story if line.endswith(" stays")] == ["black", "purple"] * 2


@pytest.mark.parametrize(
    ("shot_at", "faces", "up"),
    [(True, [1, 5], True), (True, [4, 4], False), (False, [4, 1], True), (False, [3, 3], False)],
)
def test_getting_up_clears_the_hit_and_the_fighter_acts(shot_at, faces, up):
    game = knocked_down(apart(), shot_at=shot_at)
    _, story = played(game, BLACK_FIRST, faces)
    assert (game.figures[0].state, game.figures[0].hits) == ((State.STANDING, 0) if up else (State.DOWN, 1))
    assert ("black 1 stays" in story) == up


def test_getting_up_is_easier_after_a_turn_in_peace():
    game = knocked_down(apart(turn_limit=2))
    played(game, BLACK_FIRST, [4, 4], BLACK_FIRST, [4, 1])
    assert counted(game) == {"black.got_up": 1}


def test_a_shot_that_misses_still_makes_getting_up_harder():
    game = knocked_down(pair(3, 3, turn_limit=2, highest_score=5), shot_at=False)
    played(game, BLACK_FIRST, [1, 1], MISS, BLACK_FIRST, [4, 4], MISS)
    assert states(game)[0] == State.DOWN


def test_the_other_readings_of_getting_up():
    game = knocked_down(apart(getting_up_heals=False, acts_after_getting_up=False))
    _, story = played(game, BLACK_FIRST, [6, 6])
    assert (game.figures[0].state, game.figures[0].hits) == (State.STANDING, 1)
    assert "black 1 stays" not in story


def test_the_lower_score_fires_first_and_a_downed_fighter_cannot_answer():
    game = pair(2, 4)
    result, story = played(game, BLACK_FIRST, ONE_HIT)
    assert shots(story) == ["black 1 shoots at purple 1"]
    assert states(game) == [State.STANDING, State.DOWN]
    assert (result, game.record.timed_out) == (Contest.DRAW, True)


def test_the_higher_score_fires_if_it_is_missed():
    result, story = played(pair(4, 2), BLACK_FIRST, [4, 4], [3, 3])
    assert shots(story) == ["purple 1 shoots at black 1", "black 1 shoots at purple 1"]
    assert result == Contest.WIN


def test_equal_scores_fire_at_the_same_moment():
    game = pair(3, 3)
    result, _ = played(game, BLACK_FIRST, TWO_HITS, TWO_HITS)
    assert states(game) == [State.OUT, State.OUT]
    assert (result, game.record.timed_out) == (Contest.DRAW, False)


@pytest.mark.parametrize(("again", "state"), [(3, State.DOWN), (4, State.OUT)])
def test_cover_makes_one_hit_roll_again(again, state):
    hedge = Piece("Hedge", Terrain.COVER, 23.5, 5, 1, 4)
    game = game_of([(5, 5)], [(25, 5)], (picks(3), picks(4)), [hedge])
    played(game, BLACK_FIRST, TWO_HITS, [again])
    assert states(game)[1] == state


def test_hits_add_up_from_any_source_and_a_downed_fighter_can_be_shot():
    game = game_of([(5, 5), (5, 9)], [(25, 5)], (picks(2), picks(4)), highest_score=5)
    result, story = played(game, BLACK_FIRST, ONE_HIT, ONE_HIT)
    assert sorted(shots(story)) == ["black 1 shoots at purple 1", "black 2 shoots at purple 1"]
    assert result == Contest.WIN


@pytest.mark.parametrize(
    ("rules", "fired"), [({}, 3), ({"duels_after_firing": False}, 2), ({"acts_after_duelling": False}, 2)]
)
def test_an_enemy_answers_every_duel_and_still_acts(rules, fired):
    game = game_of([(5, 5), (5, 9)], [(25, 5)], highest_score=5, **rules)
    dice = ScriptedDice(BLACK_FIRST + MISS * 9)
    RULESET.play(dice, game)
    assert counted(game)["purple.shots"] == fired


def test_an_enemy_that_may_fire_once_a_turn_fires_again_in_the_next():
    game = pair(3, 3, duels_after_firing=False, highest_score=5, turn_limit=2)
    _, story = played(game, (BLACK_FIRST + MISS * 3) * 2)
    assert [line.split()[0] for line in shots(story)] == ["black", "purple", "purple"] * 2


def test_only_enemies_in_sight_take_part():
    wall = Piece("Wall", Terrain.OBSTACLE, 22, 12, 1, 8)
    game = game_of([(5, 5)], [(25, 5), (25, 12)], (picks(4), picks(2)), [wall])
    _, story = played(game, BLACK_FIRST, TWO_HITS)
    assert [line for line in story if "purple 2" in line] == []


@pytest.mark.parametrize(("after_reveal", "target"), [(True, "purple 2 in cover"), (False, "purple 1")])
def test_the_target_is_chosen_after_the_reveal(after_reveal, target):
    crates = Piece("Crates", Terrain.COVER, 25, 9, 2, 2)
    tactics = picks(3), picks(2, 2, 5, 5)
    game = game_of([(5, 5)], [(25, 5), (25, 9)], tactics, [crates], target_after_reveal=after_reveal)
    dice = ScriptedDice(BLACK_FIRST + MISS + MISS, then_random=True)
    RULESET.play(dice, game)
    assert shots([line.text for line in dice.lines])[1] == f"black 1 shoots at {target}"


RUNNER = Tactic(advance=9, homeward=9, grab=100, whim=0.001, always_score=3)


def test_a_fighter_fetches_the_treasure_and_leaves_by_its_own_edge():
    game = apart(moving=True, tactics=(RUNNER, STILL), turn_limit=20)
    put(game, game.figures[0], 8, 15)
    result, story = played(game, BLACK_FIRST * 4)
    assert story[2:4] == ["black 1 moves 6.0 cm to (14.0, 15.0)", "black 1 picks up the treasure"]
    assert min(game.treasure.x, game.treasure.y) == 0.5
    assert (result, game.record.turns, game.record.timed_out) == (Contest.WIN, 4, False)
    assert counted(game) == {"won_by_treasure": 1, "black.pickups": 1}


@pytest.mark.parametrize("move", [6.0, 0.5])
def test_a_fighter_goes_no_further_than_its_move(move):
    game = apart(moving=True, tactics=(RUNNER, STILL), move=move)
    put(game, game.figures[0], 1, 1)
    played(game, BLACK_FIRST)
    assert 0 < math.dist((1, 1), (game.figures[0].x, game.figures[0].y)) <= move + 1e-9


@pytest.mark.parametrize(("x", "picked_up"), [(14, True), (13.99, False)])
def test_the_treasure_must_be_touched(x, picked_up):
    game = apart()
    put(game, game.figures[0], x, 15)
    played(game, BLACK_FIRST)
    assert (game.carrier is not None) == picked_up


@pytest.mark.parametrize(
    ("place", "any_edge", "result"),
    [
        ((0.5, 20), False, Contest.WIN),
        ((9, 0.5), False, Contest.WIN),
        ((9, 29.5), False, Contest.DRAW),
        ((9, 29.5), True, Contest.WIN),
        ((0.6, 20), True, Contest.DRAW),
    ],
)
def test_the_treasure_leaves_only_by_its_teams_edges(place, any_edge, result):
    game = apart(leave_by_any_edge=any_edge)
    game.carrier = game.figures[0]
    put(game, game.carrier, *place)
    assert played(game, BLACK_FIRST)[0] == result


@pytest.mark.parametrize("drops", [True, False])
def test_a_downed_carrier_drops_the_treasure_where_it_falls(drops):
    game = pair(4, 2, downed_drop_treasure=drops, highest_score=5)
    game.carrier = game.figures[0]
    played(game, BLACK_FIRST, ONE_HIT, MISS)
    assert (game.carrier is None) == drops
    assert (game.treasure.x, game.treasure.y) == (5, 5)


def test_the_last_team_can_be_made_to_fetch_the_treasure():
    game = pair(2, 4, last_team_wins=False, turn_limit=2)
    assert played(game, BLACK_FIRST, TWO_HITS, BLACK_FIRST)[0] == Contest.DRAW


def test_after_twenty_turns_the_game_is_a_draw_whoever_leads():
    game = apart(2, 1, turn_limit=Rules().turn_limit)
    assert played(game, BLACK_FIRST * 20)[0] == Contest.DRAW
    assert (game.record.turns, game.record.timed_out, game.record.margin) == (20, True, 1)
