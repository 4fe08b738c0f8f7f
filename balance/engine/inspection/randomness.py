"""Refuses a designer's rule that has another source of chance than its dice."""

import random
from types import FunctionType, ModuleType
from typing import Any

from balance.engine.inspection.outside_names import defaults, outside_names, place
from balance.errors import BadInput

_RANDOM_MODULES = ("random", "_random", "secrets", "numpy.random")


def refuse_other_chance(function: FunctionType) -> None:
    for name in [*outside_names(function), *defaults(function)]:
        if name.certain and _gives_chance(name.look_up()):
            raise BadInput(
                f"{place(function.__code__.co_filename, name.line)}: this draws from `random` or `np.random`, which "
                "seeds, exact odds and replays cannot follow. Use the dice: dice.roll(6), dice.chance(0.3), "
                "dice.face(options), or dice.draw(deck) and dice.shuffle(deck) for cards."
            )


def _gives_chance(thing: Any) -> bool:
    owner = getattr(thing, "__self__", None)
    if isinstance(thing, random.Random) or isinstance(owner, random.Random):
        return True
    homes = [thing.__name__] if isinstance(thing, ModuleType) else [type(owner).__module__, type(thing).__module__]
    homes += [getattr(thing, "__module__", None) or ""] if callable(thing) else []
    return any(f"{home}.".startswith(f"{module}.") for home in homes for module in _RANDOM_MODULES)
