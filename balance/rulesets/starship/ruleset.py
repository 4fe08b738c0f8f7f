"""The whole game, as the engine sees it."""

from balance.contract import Ruleset
from balance.rulesets.starship import TITLE, game, rules
from balance.rulesets.starship.game import play
from balance.rulesets.starship.mechanics import MECHANICS
from balance.rulesets.starship.rules import Profile, Rules
from balance.rulesets.starship.setup import setup
from balance.rulesets.starship.tactics import TACTICS

RULESET = Ruleset(
    name="starship",
    title=TITLE,
    credit="Kai of CatZeyeS",
    version=2,
    rules=Rules,
    mechanics=MECHANICS,
    table=(36.0, 36.0),
    margin_unit="ships (in pickup, points)",
    unit=Profile,
    tactics=TACTICS,
    setup=setup,
    play=play,
    parts={
        "attack": rules.attack,
        "damage": game.fire,
        "range": rules.band_at,
        "movement": rules.shift,
        "turn": game.play_turn,
        "activation": game.act,
        "ending": game.is_over,
    },
)
