"""What Python and the compiled drivers agree on."""

from functools import cache
from typing import Any

import numpy as np

from balance.dice import Rule
from balance.dice.stream import dice_per_draw
from balance.engine.inspection.fingerprint import reachable

# Words of the control block, which a driver and Python both read while it runs. They lie in the middle of the block
# so that no two threads write to one cache line.
STOP, AT_GAME, OUT_OF_DRAWS, FACES, RANDOM_PLAYERS, SCRIPT_LENGTH = range(8, 14)
CONTROL_WORDS = 24

# The words of compiled dice.
STATE, LAST_STATE, OWN_STATE, CHOICES_LEFT, FACES_USED, RANDOM, MASKS, CONTROL, FIRST_SLOT = range(9)

ROOM_FOR_FACES = 400_000  # of the pools of one game, at the address in `FACES`
MASK_SIDES = 20
MASKS_PER_TARGET = 2048
BIN_BITS = 11  # a draw from a subject's table is counted by this many of its leading bits
GUIDE_BITS = 9  # and one from a sub-rule's table is looked up by this many
SLOTS = 4  # how many tables one sub-rule may have at a point
MOST_ARGUMENTS = 10


def first_slots(rule: Rule[..., Any]) -> tuple[dict[Any, int], int]:
    """Where the slots of each sub-rule's function begin among the words that the dice carry, and how many there are."""
    starts, words = {}, 0
    for function in dict.fromkeys(each.function for each in reachable(rule) if isinstance(each, Rule)):
        if function is not rule.function and function.__code__.co_argcount <= MOST_ARGUMENTS + 1:
            starts[function] = words
            words += SLOTS * function.__code__.co_argcount
    return starts, words


class CompiledDice:
    """The memory of compiled dice that are a field of a dataclass."""

    def __init__(self, random_players: int) -> None:
        self._faces, self._control = np.empty(ROOM_FOR_FACES, np.int16), np.zeros(CONTROL_WORDS, np.int64)
        self._control[FACES] = self._faces.ctypes.data
        self.words = np.zeros(FIRST_SLOT, np.int64)
        self.words[[RANDOM, MASKS, CONTROL]] = random_players, success_masks().ctypes.data, self._control.ctypes.data


@cache
def success_masks() -> np.ndarray:
    """By sides, target and the digits of a draw: a bit for each die that shows the target or more."""
    masks = np.zeros((MASK_SIDES + 1, MASK_SIDES + 1, MASKS_PER_TARGET), np.uint8)
    for sides in range(1, MASK_SIDES + 1):
        group = dice_per_draw(sides)
        targets = np.arange(sides + 1, dtype=np.uint8)[:, None]
        for die, faces in enumerate(np.indices([sides] * group, np.uint8).reshape(group, -1) + 1):
            masks[sides, : sides + 1, : sides**group] |= (faces >= targets).view(np.uint8) << die
    return masks
