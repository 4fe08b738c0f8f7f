"""The bundled scenarios and their players, over many games."""

import itertools
import math
from functools import cache

import pytest

import balance
import balance.testing
from balance.contract import Counter
from balance.dice.narrator import Narrator
from balance.publish.report.request import Request, grid_at
from balance.publish.report.sections import choices
from balance.rulesets.crunchzap import RULESET
from balance.rulesets.crunchzap.game import play_turn
from balance.rulesets.crunchzap.rules import Morale, Training
from balance.rulesets.crunchzap.state import Action, Place, Trigger
from balance.subjects import open_subject
from balance.table import State, distance, gap, is_clear

SKIRMISH, ASSAULT, ARMOURY = "crunchzap/skirmish", "crunchzap/drop-assault", "crunchzap/armoury"
UNITS = {
    SKIRMISH: [f"{side}.{unit}" for side in ("red", "blue") for unit in ("troopers", "veterans", "recruits")],
    ASSAULT: [
        *(f"red.{unit}" for unit in ("vanguard", "troopers", "rearguard")),
        *(f"blue.{unit}" for unit in ("veterans", "troopers", "sentries", "mechanics")),
    ],
}


def games(subject, count, settings=None):
    return balance.run(subject, settings or {}, games=count, seed=1, threads=1).games


@cache
def usual_games(subject):
    return games(subject, 2000)


def score(subject, count, settings=None):
    shares = balance.sweep(subject, settings or {}, games=count, seed=1, threads=1)
    return shares.probability[shares.outcome == "red"].sum() + shares.probability[shares.outcome == "draw"].sum() / 2


def noise(count):
    """Four standard errors of a score, at most."""
    return 2 / math.sqrt(count)


def test_the_mirror_is_fair():
    assert score(SKIRMISH, 10_000) == pytest.approx(0.5, abs=noise(10_000))


def test_the_assault_could_go_either_way():
    assert 0.35 + noise(2000) < score(ASSAULT, 2000) < 0.65 - noise(2000)


@pytest.mark.parametrize("subject", UNITS)
def test_games_are_decisive_and_skill_tells(subject):
    assert usual_games(subject).timed_out.mean() < 0.1
    assert score(subject, 500, {"blue.tactic": "random"}) > 0.65 + noise(500)


def test_every_action_weapon_trigger_and_morale_result_occurs():
    totals = usual_games(ASSAULT).sum(numeric_only=True)
    names = ["swaps", "overheats", "wrecks", "weapon.gun.casualties", "weapon.gun.routs", "weapon.psych_grenade.routs"]
    for group, kinds in (("action", Action), ("trigger", Trigger), ("morale", Morale)):
        names += [f"{group}.{kind.name.lower()}" for kind in kinds]
    assert [name for name in names if totals[f"red.{name}"] + totals[f"blue.{name}"] == 0] == []


def test_every_weapon_of_the_armoury_is_used():
    uses = games(ARMOURY, 300).filter(regex=r"weapon\..*\.uses").sum()
    assert uses.groupby(lambda column: column.split(".")[2]).sum().min() > 0


def test_a_report_says_which_actions_earn_their_place_in_a_mirror():
    def sections(name):
        request = Request(name, {}, None, None, 1000, None, 1, 1)
        return list(choices.at_table(request, grid_at(open_subject(name), {}), "Options"))

    (section,) = sections(SKIRMISH)
    remarks = section.data.set_index("option")["remark"]
    assert (remarks["teleport_down"], remarks["board"]) == ("earns its place", "never offered")
    assert "gun" not in remarks
    assert "“teleport down”" in section.findings[0].claim
    assert sections(ASSAULT) == []


def test_the_attackers_relay_through_their_starship():
    assert usual_games(ASSAULT)["red.action.teleport_down"].median() >= 3


@pytest.mark.parametrize("subject", UNITS)
def test_the_counters_add_up(subject):
    rows = usual_games(subject)
    for side, enemy in itertools.permutations(("red", "blue")):
        killed, wounds, routs = (
            rows[[f"{unit}.{what}" for unit in UNITS[subject] if unit.startswith(side)]].sum(axis=1)
            for what in ("casualties", "wounds", "routs")
        )
        assert (killed == rows[f"{enemy}.weapon.gun.casualties"]).all()
        assert (killed + wounds == rows[f"{side}.trigger.wound"]).all()
        assert (routs == rows[f"{side}.morale.routed"]).all()
        assert (routs == rows[f"{enemy}.weapon.gun.routs"] + rows[f"{enemy}.weapon.psych_grenade.routs"]).all()
        assert ((rows.outcome == side) == (rows.margin * (1 if side == "red" else -1) > 0)).all()


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("training", [training.name for training in Training]),
        ("count", [0, 2, 4, 6, 12]),
        ("shields", [False, True]),
        ("vehicle", [False, True]),
    ],
)
def test_better_squads_win_more(field, values):
    scores = [score(SKIRMISH, 2000, {f"red.troopers.{field}": value}) for value in values]
    assert all(worse < better for worse, better in itertools.pairwise(scores))


@pytest.mark.parametrize(("field", "worse", "better"), [("training", "untrained", "elite"), ("count", 2, 8)])
def test_better_squads_win_more_assaults(field, worse, better):
    low, high = (score(ASSAULT, 500, {f"red.troopers.{field}": value}) for value in (worse, better))
    assert high > low + noise(500)


def test_the_tactics_play_differently():
    played = {
        name: games(SKIRMISH, 400, {"red.tactic": name}).mean(numeric_only=True)
        for name in ("balanced", "aggressive", "cautious", "raider")
    }

    def most(counter):
        return max(played, key=lambda name: played[name][f"red.{counter}"])

    assert most("action.move") == "aggressive"
    assert most("action.reset_shields") == "cautious"
    assert most("action.teleport_down") == "raider"


@pytest.mark.parametrize("subject", UNITS)
def test_ten_times_the_figures_deploy_and_play(subject):
    rows = games(subject, 20, {f"{unit}.count": 50 for unit in UNITS[subject]})
    assert rows["red.weapon.gun.uses"].min() >= 50


def test_a_side_with_no_squads_loses_and_keeps_its_columns():
    rows = games(SKIRMISH, 5, {f"{unit}.count": 0 for unit in UNITS[SKIRMISH][:3]})
    assert set(rows.outcome) == {"blue"}
    assert list(rows.columns) == list(usual_games(SKIRMISH).columns)


@pytest.mark.parametrize(
    "settings",
    [
        {"squad_radius": 0, "move": 0, "weapon_range": 0, "grenade_range": 0, "teleport_clearance": 0},
        {"teleport_clearance": 100, "starship_capacity": 20, "absent_turns": 1},
        {"check_per_wound": True, "grenades_per_volley": 20, "grenade_range": 40, "enraged_at": 12, "wrecked_after": 1},
        {"die_sides": 1, "initiative_sides": 2, "elite_modifier": 20},
    ],
)
def test_odd_rules_still_make_a_game(settings):
    rows = games(ASSAULT, 50, {f"rules.{name}": value for name, value in settings.items()})
    assert "undecided" not in set(rows.outcome)


def test_nobody_shoots_at_a_squad_that_a_variant_has_moved_out_of_range():
    @balance.variant("crunchzap.turn")
    def scatter(dice, game):
        for squad in game.squads:
            squad.y = (20.0, 28.0)[squad.side] if game.record.turns == 1 else (2.0, 46.0)[squad.side]
        play_turn(dice, game)

    settings = {"move": 0, "starship_capacity": 0, "turn_limit": 2}
    near, far = balance.testing.playthrough(SKIRMISH, settings, plugin=scatter).split("Turn 2")
    assert (" shoot " in near, " shoot " in far) == (True, False)


def test_players_keep_to_the_rules_of_the_table():
    checked = set()
    for tactic, number in itertools.product(["raider", "random"], range(8)):
        (game,) = open_subject(ASSAULT).play({"red.tactic": tactic, "blue.tactic": tactic}).fresh_arguments()
        dice = Narrator(1, number)
        dice.on_line = referee(game, checked)
        RULESET.play(dice, game)
    assert checked >= {"land", "move", "drive", "leave", "board"}


def referee(game, checked):
    """Checks each line, and adds to `checked` each kind of move that it has seen."""
    last = {squad.name: (squad.x, squad.y, squad.pinned) for squad in game.squads}

    def watch(line):
        standing = [base for base in game.bases if base.state == State.STANDING]
        assert all(is_clear(game.ground, base.x, base.y, base.radius) for base in standing)
        assert all(gap(one, other) > -1e-6 for one, other in itertools.combinations(standing, 2))
        for side in (0, 1):
            assert sum(squad.side == side and squad.place == Place.STARSHIP for squad in game.squads) <= 1
        for squad in game.squads:
            x, y, pinned = last[squad.name]
            last[squad.name] = squad.x, squad.y, squad.pinned
            verb = line.text.removeprefix(squad.name).split()[0]
            if line.text.startswith(f"{squad.name} teleport down"):
                enemies = [each for each in game.figures if each.side != squad.side and each.state <= State.DOWN]
                ours = [member for member in squad.members if not member.killed]
                assert all(gap(member, enemy) > 6 - 1e-6 for member in ours for enemy in enemies)
                checked.update(["land"] if ours and enemies else [])
            else:
                allowed = {"move": 6 * (not pinned), "drive": 12 * (not pinned), "leave": 3, "board": 5}.get(verb, 0)
                assert distance(x, y, squad.x, squad.y) <= allowed + 1e-6
                checked.add(verb)

    return watch


@pytest.mark.parametrize("subject", [ASSAULT, ARMOURY])
@pytest.mark.parametrize("weights", [{}, {"red.caution": -0.5, "blue.advance": -0.2, "blue.shelter": -0.3}])
def test_the_options_that_a_player_skips_could_not_have_won(subject, weights):
    def story(number, skipping):
        (game,) = open_subject(subject).play(weights | {"turn_limit": 6}).fresh_arguments()
        for menu in () if skipping else game.record.menus:  # a menu that counts its options has no bar
            menu.offered, menu.taken = ([Counter(kind) for kind in menu.kinds] for _ in range(2))
        RULESET.play(dice := Narrator(1, number), game)
        return [line.text for line in dice.lines]

    assert [story(number, True) for number in range(3)] == [story(number, False) for number in range(3)]
