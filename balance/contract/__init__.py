"""What a ruleset gives the engine, and what the engine gives a ruleset."""

from balance.contract.deployment import Deployment
from balance.contract.game import (
    NOBODY,
    Contest,
    Counter,
    Decision,
    Game,
    Record,
    finish,
    finish_on_lead,
    note_first,
    note_lead,
    start_turn,
)
from balance.contract.ruleset import MOST_FIGURES, Mechanic, Ruleset, Scenario, Side, Unit
from balance.contract.settings import assumed, inferred, setting, written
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
    "Game",
    "Mechanic",
    "Record",
    "Ruleset",
    "Scenario",
    "Side",
    "Unit",
    "assumed",
    "finish",
    "finish_on_lead",
    "inferred",
    "note_first",
    "note_lead",
    "play_activations",
    "play_turns",
    "roll_for_first",
    "setting",
    "start_turn",
    "written",
]
