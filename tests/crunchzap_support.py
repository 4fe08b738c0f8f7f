"""A small table of Crunchzap, to play on scripted dice."""

from dataclasses import fields, replace

from balance.contract import Scenario, Side, Unit
from balance.dice.narrator import ScriptedDice
from balance.engine.setup_odds import oddsmaker_for
from balance.rulesets.crunchzap import RULESET
from balance.rulesets.crunchzap.rules import Profile, Rules, SideOptions
from balance.rulesets.crunchzap.squads import muster
from balance.rulesets.crunchzap.tactics import Tactic
from balance.table import Piece, Terrain, Zone

# It aims and shoots if it can, and does nothing else until a test gives it a taste for that.
IDLE = replace(
    Tactic(**{weight.name: 0.0 for weight in fields(Tactic)}),
    **dict.fromkeys(("grenade", "cool", "heal", "shields", "rally", "bail_out", "drop", "swap"), -99.0),
    fire=1.0,
    ride=99.0,
)
HIT, MISS, FINE = [10, 9], [1, 2], [7, 8]
RED_FIRST, BLUE_FIRST = [15, 5], [5, 15]
WALL = Piece("Wall", Terrain.OBSTACLE, 24, 20, 10, 1)


def squad(x=24, y=10, count=5, name="troopers", **profile):
    return Unit(name, count, Profile(**{"shields": False, "grenades": False} | profile), Zone(x, y))


class Table:
    """One turn by default, with squads that cannot walk, and blue holding its fire."""

    def __init__(self, red=None, blue=None, terrain=(), tactic=None, blue_tactic=None, armed=False, ship=True, **rules):
        red, blue = red or [squad(count=1)], blue or [squad(y=30)]
        sides = tuple(
            Side(name, SideOptions(ship), replace(IDLE, **weights or {}), Zone(24, 24), tuple(units))
            for name, units, weights in (("red", red, tactic), ("blue", blue, blue_tactic))
        )
        weapons = RULESET.weapons | rules.pop("weapons", {})
        rules = Rules(**{"turn_limit": 1, "move": 0.0, "vehicle_move": 0.0} | rules)
        odds = oddsmaker_for(RULESET)
        self.game = RULESET.setup(
            Scenario("Test", rules, 48.0, 48.0, tuple(terrain), sides, odds=odds, weapons=weapons)
        )
        self.squads = self.game.squads
        self.red, self.blue = self.squads[0], self.squads[-1]
        for each in self.squads:
            if each.side == 1 and not armed:
                self.mark(each, "overheated")

    def mark(self, squad, state, members=None, value=True):
        for number in range(len(squad.members)) if members is None else members:
            setattr(squad.members[number], state, value)
        muster(self.game, squad)

    def disarmed(self):
        for each in self.squads:
            self.mark(each, "overheated")
        return self

    def play(self, *parts, seed=0):
        dice = ScriptedDice([face for part in parts for face in part], seed=seed)
        self.outcome = RULESET.play(dice, self.game)
        assert not dice.unused
        self.story = [line.text for line in dice.lines]
        return self

    def count(self, name):
        return {counter.name: counter.value for counter in self.game.record.counters}[name]

    def order(self):
        return [line.removesuffix(" stay where they are") for line in self.story if line.endswith("where they are")]
