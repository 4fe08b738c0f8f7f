"""A whole game in progress, and the record that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from balance.contract.choosing import Menu
from balance.contract.counter import Counter
from balance.dice import Dice
from balance.table import Figure

NOBODY = -1  # in place of a side's index, 0 or 1


class Contest(IntEnum):
    """How it ends for the first side."""

    WIN = 0
    LOSS = 1
    DRAW = 2


class Decision(IntEnum):
    """A contest that cannot be drawn."""

    WIN = 0
    LOSS = 1


@dataclass(eq=False)
class Record:
    """The columns that every whole game has, and the ruleset's own counters."""

    turns: int = 0
    first: int = NOBODY  # the side that acted first
    margin: int = 0  # the first side's lead, in the ruleset's own measure
    lead_changes: int = 0
    comeback: int = 0  # the furthest that the winner was behind
    timed_out: bool = False
    leader: int = NOBODY
    furthest_behind: list[int] = field(default_factory=lambda: [0, 0])
    counters: list[Counter] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)

    def counter(self, name: str) -> Counter:
        """The counter of this name, such as `red.troopers.casualties`. Make each one while setting up."""
        for counter in self.counters:
            if counter.name == name:
                return counter
        self.counters.append(Counter(name))
        return self.counters[-1]


@dataclass(eq=False, kw_only=True)
class Game:
    """The state of one game. Rulesets subclass it. Pictures show `figures` as they stand at each note."""

    record: Record
    figures: Sequence[Figure]


def start_turn(dice: Dice, game: Game) -> None:
    game.record.turns += 1
    dice.trace("turn", game.record.turns)
    dice.note("Turn {}", game.record.turns)


def note_first(game: Game, side: int) -> None:
    """Record the side that acts first in the game. Later calls change nothing."""
    if game.record.first == NOBODY:
        game.record.first = side


def note_lead(game: Game, lead: int) -> None:
    """Record how far the first side is ahead. Call it at the end of every turn."""
    record = game.record
    record.margin = lead
    if lead != 0:
        leader = 0 if lead > 0 else 1
        if record.leader == 1 - leader:
            record.lead_changes += 1
        record.leader = leader
        record.furthest_behind[1 - leader] = max(record.furthest_behind[1 - leader], abs(lead))


def finish(game: Game, winner: int, timed_out: bool) -> Contest:
    """Close the record. `winner` is a side's index or `NOBODY`."""
    game.record.timed_out = timed_out
    if winner == NOBODY:
        return Contest.DRAW
    game.record.comeback = game.record.furthest_behind[winner]
    return Contest.WIN if winner == 0 else Contest.LOSS


def finish_on_lead(game: Game, timed_out: bool) -> Contest:
    """Close the record with the side that led at the last `note_lead` as the winner."""
    lead = game.record.margin
    return finish(game, NOBODY if lead == 0 else 0 if lead > 0 else 1, timed_out)
