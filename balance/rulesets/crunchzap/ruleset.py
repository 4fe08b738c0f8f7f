"""The whole game, as the engine sees it."""

from balance.contract import Ruleset
from balance.rulesets.crunchzap import TITLE, game, rules
from balance.rulesets.crunchzap.armoury import STANDARD
from balance.rulesets.crunchzap.game import play
from balance.rulesets.crunchzap.mechanics import MECHANICS
from balance.rulesets.crunchzap.rules import Profile, Rules, SideOptions
from balance.rulesets.crunchzap.setup import setup
from balance.rulesets.crunchzap.tactics import TACTICS
from balance.rulesets.crunchzap.weapons import WeaponProfile

RULESET = Ruleset(
    name="crunchzap",
    title=TITLE,
    credit="the Deathzap blog",
    version=2,
    rules=Rules,
    mechanics=MECHANICS,
    table=(48.0, 48.0),
    margin_unit="percentage points of members left",
    side=SideOptions,
    unit=Profile,
    weapon=WeaponProfile,
    weapons=STANDARD,
    tactics=TACTICS,
    setup=setup,
    play=play,
    parts={
        "shot": rules.roll_to_hit,
        "shot_modifier": rules.shot_modifier,
        "shield": rules.shield_holds,
        "armour": rules.armour_holds,
        "damage": rules.roll_damage,
        "morale": rules.roll_morale,
        "morale_modifier": rules.morale_modifier,
        "initiative": rules.roll_initiative,
        "turn": game.play_turn,
        "ending": game.is_over,
    },
)
