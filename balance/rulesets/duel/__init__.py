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
        Mechanic(
            "duel.shot",
            shot,
            measures="number of hits",
            questions={"How many hits does a shot score?": "score=1..{highest_score} cover"},
        ),
        Mechanic(
            "duel.exchange", exchange, questions={"What comes of one exchange of fire?": "score=1..{highest_score}"}
        ),
        Mechanic(
            "duel.showdown",
            showdown,
            questions={
                "Which duel score is best, one against one?": "score=1..{highest_score} enemy_score=1..{highest_score}"
            },
        ),
        Mechanic("duel.recovery", recovery, questions={"Does a downed fighter get up?": "shot_at"}),
    ),
    table=(30.0, 30.0),
    length_unit="cm",
    margin_unit="fighters",
    side=Roster,
    tactics=TACTICS,
    setup=setup,
    play=play,
)
