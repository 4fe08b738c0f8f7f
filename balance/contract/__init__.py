"""What a ruleset gives the engine, and what the engine gives a ruleset."""

from balance.contract.choosing import Menu, Option, choose, choose_from_mix, favourite, leave_to_chance, offer, weigh
from balance.contract.counter import Counter
from balance.contract.deployment import Deployment
from balance.contract.game import (
    NOBODY,
    Contest,
    Decision,
    Game,
    Record,
    finish,
    finish_on_lead,
    note_first,
    note_lead,
    start_turn,
)
from balance.contract.odds import Distribution, SetupOdds
from balance.contract.parts import variant
from balance.contract.ruleset import MOST_FIGURES, Mechanic, Objective, Ruleset, Scenario, Side, Unit
from balance.contract.settings import assumed, inferred, setting, weight, written
from balance.contract.stats import OneWeapon, Range, Stats, Weapons
from balance.contract.turns import play_activations, play_turns, roll_for_first
from balance.errors import BadInput

__all__ = [
    "MOST_FIGURES",
    "NOBODY",
    "BadInput",
    "Contest",
    "Counter",
    "Decision",
    "Deployment",
    "Distribution",
    "Game",
    "Mechanic",
    "Menu",
    "Objective",
    "OneWeapon",
    "Option",
    "Range",
    "Record",
    "Ruleset",
    "Scenario",
    "SetupOdds",
    "Side",
    "Stats",
    "Unit",
    "Weapons",
    "assumed",
    "choose",
    "choose_from_mix",
    "favourite",
    "finish",
    "finish_on_lead",
    "inferred",
    "leave_to_chance",
    "note_first",
    "note_lead",
    "offer",
    "play_activations",
    "play_turns",
    "roll_for_first",
    "setting",
    "start_turn",
    "variant",
    "weigh",
    "weight",
    "written",
]
