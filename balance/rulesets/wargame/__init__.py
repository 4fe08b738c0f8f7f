"""A wargame whose units, weapons and rolls are all the designer's data."""

from balance.contract import Ruleset
from balance.rulesets.wargame import aftermath, rolls, turns, victory
from balance.rulesets.wargame.comparing import outclasses
from balance.rulesets.wargame.game import play
from balance.rulesets.wargame.rules import ConditionProfile, ObjectiveProfile, Profile, Rules, WeaponProfile
from balance.rulesets.wargame.setup import in_force, setup
from balance.rulesets.wargame.tactics import TACTICS

RULESET = Ruleset(
    name="wargame",
    title="Your own wargame",
    rules=Rules,
    table=(48.0, 48.0),
    unit=Profile,
    weapon=WeaponProfile,
    condition=ConditionProfile,
    objective=ObjectiveProfile,
    tactics=TACTICS,
    setup=setup,
    play=play,
    outclasses=outclasses,
    named_rules={},
    in_force=in_force,
    parts={
        "shot": rolls.shot,
        "melee": rolls.strike,
        "damage": rolls.hit_damage,
        "morale": rolls.morale_check,
        "rout": aftermath.lose_nerve,
        "turn": turns.play_turn,
        "lead": victory.lead,
    },
)
