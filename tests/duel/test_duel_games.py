"""The bundled scenario and its players, over many games."""

import itertools
import math
from fractions import Fraction

import pytest

import balance
from balance.dice.narrator import Narrator
from balance.rulesets.duel import RULESET
from balance.rulesets.duel.player import choose_score
from balance.rulesets.duel.tactics import SITUATIONS, TACTICS, Tactic
from balance.subjects import open_subject
from balance.table import State, gap, in_cover, in_sight, path_is_clear


def games(count, settings=None):
    return balance.run("duel/treasure", settings or {}, games=count, seed=1, threads=1).games


def score(count, settings=None):
    shares = balance.sweep("duel/treasure", settings or {}, games=count, seed=1, threads=1)
    return shares.probability[shares.outcome == "black"].sum() + shares.probability[shares.outcome == "draw"].sum() / 2


def noise(count):
    """Four standard errors of a score, at most."""
    return 2 / math.sqrt(count)


def new_game(settings=None):
    return open_subject("duel/treasure").play(settings or {}).fresh_arguments()[0]


def test_the_mirror_is_fair_decisive_and_won_both_ways():
    assert score(60_000) == pytest.approx(0.5, abs=noise(60_000))
    rows = games(5000)
    assert rows.timed_out.mean() < 0.1
    assert min(rows.won_by_treasure.mean(), rows.won_by_elimination.mean()) > 0.05
    assert (rows.won_by_treasure + rows.won_by_elimination == (rows.outcome != "draw")).all()
    assert (rows.margin == rows["purple.out"] - rows["black.out"]).all()


@pytest.mark.parametrize("tactic", list(TACTICS)[:-1])
def test_no_tactic_favours_a_corner(tactic):
    assert score(8000, {"black.tactic": tactic, "purple.tactic": tactic}) == pytest.approx(0.5, abs=noise(8000))


def test_more_fighters_win_more():
    scores = [score(4000, {"black.fighters": count}) for count in (2, 3, 4, 5, 6)]
    assert all(more > fewer + noise(4000) for fewer, more in itertools.pairwise(scores))


@pytest.mark.parametrize("tactic", [name for name in TACTICS if name != "random"])
def test_every_tactic_beats_random(tactic):
    assert score(2000, {"black.tactic": tactic, "purple.tactic": "random"}) > 0.65 + noise(2000)


@pytest.mark.parametrize(("tactic", "wins"), [("cautious", 0.473), ("aggressive", 0.451), ("greedy", 0.503)])
def test_a_released_tactic_is_as_strong_as_the_first_release_measured(tactic, wins):
    won = games(6000, {"black.tactic": tactic, "purple.tactic": "balanced"}).outcome == "black"
    assert won.mean() == pytest.approx(wins, abs=math.hypot(noise(6000), noise(20_000)))


@pytest.mark.parametrize("tactic", ["balanced", "cautious", "aggressive", "greedy"])
def test_strong_beats_the_released_tactics(tactic):
    assert score(4000, {"purple.tactic": tactic}) > 0.5 + noise(4000)


def test_a_team_that_is_left_alone_still_fetches_the_treasure():
    assert games(500, {"last_team_wins": False}).timed_out.mean() < 0.1


def test_a_report_says_that_good_play_stalls():
    findings = balance.report("duel/treasure", games=1000, seed=1, quiet=True).findings
    assert any(each.startswith("Good play stalls.") and "patient" in each for each in findings)
    assert score(2000, {"black.tactic": "patient"}) > 0.53 + noise(2000)
    assert games(500, {"black.tactic": "patient", "purple.tactic": "patient"}).timed_out.mean() > 0.1 + noise(500)


def test_a_stored_scenario_keeps_its_tactics(tmp_path):
    """One that names none, and one with a tactic of its own that is called strong."""
    path = tmp_path / "stored.toml"
    path.write_text(
        'format = 1\nruleset = "duel"\n[tactics.strong]\ngrab = 50\n[sides.black]\n[sides.purple]\ntactic = "strong"\n'
    )
    black, purple = open_subject(path).play().scenario.sides
    assert (black.tactic, purple.tactic) == (Tactic(), Tactic(grab=50))


def test_the_tactics_play_as_their_names_say():
    names = ("balanced", "cautious", "aggressive", "greedy")
    played = {name: games(3000, {"black.tactic": name, "purple.tactic": "balanced"}) for name in names}
    assert max(played, key=lambda name: played[name].turns.mean()) == "cautious"
    assert max(played, key=lambda name: played[name]["black.pickups"].mean()) == "greedy"
    assert max(played, key=lambda name: played[name].won_by_elimination.mean()) == "aggressive"


@pytest.mark.parametrize("changes", [{}, {"hit_on": 9}, {"shot_dice": 3, "die": 8}])
@pytest.mark.parametrize("situation", SITUATIONS)
def test_the_default_mixes_are_equilibria_of_the_showdown(situation, changes):
    cover, enemy_cover = divmod(SITUATIONS.index(situation), 2)
    odds = balance.odds(
        "duel.showdown",
        changes,
        score=range(1, 7),
        enemy_score=range(1, 7),
        cover=bool(cover),
        enemy_cover=bool(enemy_cover),
    )
    worth = dict.fromkeys(itertools.product(range(6), repeat=2), Fraction(0))
    for row in odds.itertuples():
        worth[row.score - 1, row.enemy_score - 1] += (
            Fraction(row.fraction) * {"win": 1, "loss": -1, "draw": 0}[row.outcome]
        )
    mixes = new_game(changes).players[0].mixes[0][0]
    ours, theirs = mixes[2 * cover + enemy_cover], mixes[2 * enemy_cover + cover]
    we_are_sure_of = min(sum(ours[row] * worth[row, column] for row in range(6)) for column in range(6))
    they_hold_us_to = max(sum(theirs[column] * worth[row, column] for column in range(6)) for row in range(6))
    assert we_are_sure_of == pytest.approx(they_hold_us_to, abs=1e-9)


@pytest.mark.parametrize(
    "changes", [{"hit_on": 9}, {"shot_dice": 1}, {"die": 10}, {"down_at": 2}, {"down_at": 5, "out_at": 5}]
)
def test_no_one_score_beats_the_default_player_under_other_rules(changes):
    for always in range(1, 7):
        assert score(1000, changes | {"purple.always_score": always}) > 0.48 - noise(1000)


def test_the_surest_score_gains_nothing_where_a_downed_fighter_takes_several_more_hits():
    assert score(20_000, {"down_at": 3, "out_at": 5, "purple.always_score": 6}) > 0.48


@pytest.mark.parametrize(
    ("settings", "shares"),
    [
        ({}, [0, 15 / 19, 0, 3 / 19, 0, 1 / 19]),
        ({"black.open_1": 19.0}, [1 / 2, 15 / 38, 0, 3 / 38, 0, 1 / 38]),
        ({"black.always_score": 5}, [0, 0, 0, 0, 1, 0]),
    ],
)
def test_scores_are_drawn_from_the_mix(settings, shares):
    player, dice = new_game(settings).players[0], Narrator(1)
    drawn = [choose_score(dice, player, 0, 0, 0) for _ in range(5000)]
    for pick, share in enumerate(shares, 1):
        assert drawn.count(pick) / 5000 == pytest.approx(share, abs=4 * math.sqrt(share * (1 - share) / 5000))


def test_figures_keep_to_the_table_and_shots_to_what_they_see():
    covers, fired = [], 0
    crowded = {"black.fighters": 7, "black.tactic": "greedy", "move": 2.5}
    for settings, number in itertools.product([{}, crowded], range(8)):
        game, dice = new_game(settings), Narrator(2, number)
        watch(game, dice, covers)
        RULESET.play(dice, game)
        fired += sum(team.shots.value for team in game.teams)
    assert len(covers) == fired
    assert set(covers) == {False, True}


def watch(game, dice, covers):
    """Checks each line, and adds to `covers` whether the target of each shot checked was in cover."""
    ground, fighters = game.spot_map.ground, game.figures[:-1]
    routes, aimed = {fighter: [(fighter.x, fighter.y)] for fighter in fighters}, []

    def on_line(line):
        for fighter in fighters:
            legs = list(itertools.pairwise([*routes[fighter], (fighter.x, fighter.y)]))
            assert sum(math.dist(*leg) for leg in legs) <= game.rules.move + 1e-6
            assert math.dist(routes[fighter][0], (fighter.x, fighter.y)) <= game.rules.move + 1e-9
            assert all(path_is_clear(ground, *start, *end, fighter.radius) for start, end in legs)
            routes[fighter] = [(fighter.x, fighter.y)]
        present = [fighter for fighter in fighters if fighter.state != State.OUT]
        assert all(gap(*pair) > -1e-6 for pair in itertools.combinations(present, 2))
        if aimed:
            shooter, target = aimed.pop()
            assert shooter.state == State.STANDING
            assert in_sight(ground, shooter.x, shooter.y, target.x, target.y)
            covers.append(in_cover(ground, target.x, target.y, shooter.x, shooter.y))
            assert covers[-1] == ("in cover" in line.text)

    def on_trace(kind, values):
        if kind == "shot":
            aimed.append(values)
        elif kind == "step":
            routes[values[0]].append(values[1:])

    dice.on_line, dice.on_trace = on_line, on_trace


def test_forty_a_side_can_deploy_and_finish():
    crowds = {
        f"{side}.{name}": it for side in ("black", "purple") for name, it in (("fighters", 40), ("tactic", "balanced"))
    }
    assert games(100, crowds).timed_out.mean() < 0.1


def test_teams_too_large_for_their_corners_still_mirror_each_other():
    black, purple = (team.fighters for team in new_game({"black.fighters": 300, "purple.fighters": 300}).teams)
    assert [(each.x, each.y) for each in black] == [(30 - each.x, 30 - each.y) for each in purple]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"black.fighters": 500, "purple.fighters": 500}, "sides.purple.fighters: the table has room for 248 more"),
        ({"base_size": 8}, r"terrain: the treasure lies at \[15, 15\]"),
        ({"purple.sheltered_2": 0, "purple.sheltered_3": 0}, "sides.purple: the weights sheltered_1 to sheltered_6"),
    ],
)
def test_a_game_that_cannot_be_set_up_is_refused(settings, message):
    with pytest.raises(balance.BadInput, match=message):
        games(1, settings)
