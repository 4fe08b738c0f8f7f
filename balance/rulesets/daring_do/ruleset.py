"""The whole game, as the engine sees it."""

from balance.contract import Ruleset
from balance.rulesets.daring_do import TITLE, game, rules
from balance.rulesets.daring_do.armoury import WRITTEN
from balance.rulesets.daring_do.game import play
from balance.rulesets.daring_do.mechanics import MECHANICS
from balance.rulesets.daring_do.rules import Profile, Rules
from balance.rulesets.daring_do.setup import setup
from balance.rulesets.daring_do.tactics import TACTICS
from balance.rulesets.daring_do.weapons import WeaponProfile

RULESET = Ruleset(
    name="daring_do",
    title=TITLE,
    credit="the Deathzap blog",
    version=2,
    rules=Rules,
    mechanics=MECHANICS,
    table=(48.0, 48.0),
    margin_unit="percentage points of force left",
    unit=Profile,
    weapon=WeaponProfile,
    weapons=WRITTEN,
    tactics=TACTICS,
    setup=setup,
    play=play,
    parts={
        "shot": rules.shoot,
        "to_hit": rules.hits,
        "save": rules.take_hit,
        "melee": rules.clash,
        "turn": game.play_turn,
        "ending": game.is_over,
    },
)
