"""Duel: two small teams, secret duel scores, and a treasure in the middle of the table."""

from balance.contract import Mechanic, Ruleset
from balance.rulesets.duel.game import play
from balance.rulesets.duel.rules import Rules, exchange, recovery, shot, showdown
from balance.rulesets.duel.setup import Roster, setup
from balance.rulesets.duel.weights import TACTICS

RULESET = Ruleset(
    name="duel",
    title="Duel",
    credit="Kai of CatZeyeS",
    rules=Rules,
    mechanics=(
        Mechanic("duel.shot", shot),
        Mechanic("duel.exchange", exchange),
        Mechanic("duel.showdown", showdown),
        Mechanic("duel.recovery", recovery),
    ),
    table=(30.0, 30.0),
    length_unit="cm",
    margin_unit="fighters",
    side=Roster,
    tactics=TACTICS,
    setup=setup,
    play=play,
)
