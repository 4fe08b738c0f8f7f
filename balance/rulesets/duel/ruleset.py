"""The whole game, as the engine sees it."""

from balance.contract import Ruleset
from balance.rulesets.duel import TITLE, game, rules, shooting
from balance.rulesets.duel.game import play
from balance.rulesets.duel.mechanics import MECHANICS
from balance.rulesets.duel.rules import Rules, SideOptions
from balance.rulesets.duel.setup import setup
from balance.rulesets.duel.tactics import TACTICS

RULESET = Ruleset(
    name="duel",
    title=TITLE,
    credit="Kai of CatZeyeS",
    version=2,
    rules=Rules,
    mechanics=MECHANICS,
    table=(30.0, 30.0),
    length_unit="cm",
    margin_unit="fighters",
    side=SideOptions,
    tactics=TACTICS,
    setup=setup,
    play=play,
    parts={
        "shot": rules.shot,
        "recovery": rules.recovery,
        "damage": shooting._take_hits,
        "initiative": game.roll_initiative,
        "turn": game.play_turn,
        "activation": game.act,
        "ending": game.is_over,
    },
)
