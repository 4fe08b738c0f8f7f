"""Small battles of Daring-Do on scripted dice. A script starts with the roll-off, red's die first."""

from balance.contract import Scenario, Side, Unit
from balance.contract.settings import build, class_form
from balance.dice.narrator import ScriptedDice
from balance.engine.setup_odds import oddsmaker_for
from balance.rulesets.daring_do import RULESET
from balance.rulesets.daring_do.rules import Kind, Profile, Rules
from balance.rulesets.daring_do.tactics import Tactic
from balance.rulesets.daring_do.weapons import WeaponProfile
from balance.table import Piece, State, Terrain, Zone

RED_FIRST, BLUE_FIRST = [6, 1], [1, 6]
ROOTED = {f"{kind.name.lower()}_move": 0 for kind in Kind}
RUSH = Tactic(aggression=0, caution=0, advance=100, charge=100, spacing=0)
IDLE = Tactic(aggression=0, caution=0, advance=0, charge=-100, spacing=0)


def read(group, values):
    known = class_form(group).settings
    return build(group, {name: known[name].read(value, name) for name, value in values.items()})


def at(x, y, **profile):
    """A figure, unarmed unless it is given a weapon."""
    return Zone(x, y), read(Profile, {"weapon": "none"} | profile)


def battle(red, blue, terrain=(), tactics=None, weapons=None, **changes):
    """One turn, in which nobody can move unless there are `tactics`."""
    rules = Rules(**{"turn_limit": 1} | ({} if tactics else ROOTED) | changes)
    sides = tuple(
        Side(name, None, tactic, Zone(24, 24), tuple(Unit(f"u{n}", 1, who, zone) for n, (zone, who) in enumerate(army)))
        for name, army, tactic in zip(("red", "blue"), (red, blue), tactics or (IDLE, IDLE))
    )
    own = {name: read(WeaponProfile, fields) for name, fields in (weapons or {}).items()}
    return RULESET.setup(Scenario("", rules, 48, 48, tuple(terrain), sides, oddsmaker_for(RULESET), weapons=own))


def play(game, faces):
    dice = ScriptedDice(faces)
    game.result = RULESET.play(dice, game)
    assert not dice.unused
    game.lines = [line.text for line in dice.lines]
    game.dice = [die for line in dice.lines for die, _ in line.rolls][2:]
    return game


def fallen(game):
    return [figure.name for figure in game.figures if figure.state == State.OUT]


def count(game, name):
    return {counter.name: counter.value for counter in game.record.counters}[name]


def hedge(x, y):
    return Piece("hedge", Terrain.COVER, x, y, 4, 1)
