"""The stream of each game, and the Python dice that read it. Compiled dice read the same stream, bit for bit."""

import operator
from collections.abc import MutableSequence, Sequence
from typing import Any, TypeVar, overload

from balance.dice.choices import option_at, place_of_usual
from balance.dice.likeness import first_alike
from balance.dice.pools import (
    ADD_UP,
    ENDLESS,
    KEEP_ALL,
    NO_EXPLOSION,
    NO_REROLL,
    Drop,
    Explosion,
    Pool,
    Reroll,
    roll_pool,
)
from balance.dice.program import play_program
from balance.dice.roll import Roll
from balance.dice.rule import Rule

R = TypeVar("R")

# Raise this whenever a seed would give other games, so that saved results are never mixed with new ones.
STREAM_VERSION = 2
WITHOUT_WHIMS = 1  # the oldest version that gave the same games to a rule that never calls `whim`
MOST_DICE = MOST_SIDES = 1000
DRAW_BUDGET = 100_000

STEP, SALT = 0x2D358DCCAA6C78A5, 0x8BB84B93962EACC9  # Wang Yi's wyrand generator
GAME_STEP, OWN_SALT = 0x9E3779B97F4A7C15, 0x4B33A62ED433D4A3
WORD = 2**64 - 1
# A draw is a fraction of this many bits, which leaves room in a word to multiply it by up to 2,048.
BITS = 53
ONE = 2**BITS


class OutOfDraws(BaseException):
    """The game used up its budget of draws, so it is undecided. A rule's own `except Exception` must not catch it."""


def scramble(state: int) -> int:
    wide = state * (state ^ SALT)
    return (wide >> 64) ^ (wide & WORD)


def seed_key(seed: int) -> int:
    """Spread a seed over the word (SplitMix64's finaliser), so that neighbouring seeds share no games."""
    key = (seed + GAME_STEP) & WORD
    key = ((key ^ key >> 30) * 0xBF58476D1CE4E5B9) & WORD
    key = ((key ^ key >> 27) * 0x94D049BB133111EB) & WORD
    return key ^ key >> 31


def dice_per_draw(sides: int) -> int:
    """A pool takes several dice from one draw, as the leading digits of the fraction in base `sides`."""
    return 4 if sides <= 6 else 3 if sides <= 12 else 2 if sides <= 20 else 1


def check_pool(count: int, sides: int) -> None:
    if not 1 <= operator.index(sides) <= MOST_SIDES:
        raise ValueError(f"a die has from 1 to {MOST_SIDES:,} sides, not {sides:,}")
    if operator.index(count) > MOST_DICE:
        raise ValueError(f"the limit is {MOST_DICE:,} dice in one roll, not {count:,}")


def check_chance(probability: float) -> None:
    if not 0 <= probability <= 1:
        raise ValueError(f"a chance lies between 0 and 1, not {probability}")


class Dice:
    """What a rule rolls. These dice play game number `game` of the run with this `seed`."""

    random_players = 0  # a bit for each seat that ignores the usual option

    def __init__(self, seed: int = 0, game: int = 0, budget: int = DRAW_BUDGET) -> None:
        self._restart(seed_key(seed), game, budget)

    def roll(self, sides: int) -> int:
        """One die: a face from 1 to `sides`."""
        return self._faces(1, sides)[0]

    def total(self, count: int, sides: int) -> int:
        """The sum of `count` dice."""
        return sum(self._faces(count, sides))

    def successes(self, count: int, sides: int, target: int) -> int:
        """How many of `count` dice show `target` or more."""
        return sum(face >= operator.index(target) for face in self._faces(count, sides))

    @overload
    def pool(self, count: int, sides: int) -> tuple[int, ...]: ...
    @overload
    def pool(self, count: Pool) -> int: ...
    def pool(self, count: Any, sides: Any = None) -> Any:
        """The faces of `count` dice, lowest first, for a pool that is read more than once."""
        if isinstance(count, Pool):
            return self._modified(count)
        if sides is None:
            raise TypeError("a pool needs its dice and their sides, as in dice.pool(8, 6)")
        return self._sorted(count, sides)

    def keep_highest(self, count: int, sides: int, keep: int = 1) -> int:
        """The sum of the highest `keep` of `count` dice."""
        return self._modified(Pool(count, sides, NO_REROLL, NO_EXPLOSION, Drop(count - keep, 0), ADD_UP))

    def keep_lowest(self, count: int, sides: int, keep: int = 1) -> int:
        """The sum of the lowest `keep` of `count` dice."""
        return self._modified(Pool(count, sides, NO_REROLL, NO_EXPLOSION, Drop(0, count - keep), ADD_UP))

    def reroll(self, count: int, sides: int, up_to: int = 1, once: bool = True) -> int:
        """The sum of `count` dice. One that shows `up_to` or less is rolled again: once, or until it shows more."""
        return self._modified(
            Pool(count, sides, Reroll(1, up_to, 1 if once else ENDLESS), NO_EXPLOSION, KEEP_ALL, ADD_UP)
        )

    def explode(self, count: int, sides: int, on: int = 0, times: int = ENDLESS) -> int:
        """The sum of `count` dice. Each adds another roll on its top face, or on `on` or more, up to `times` times."""
        explosion = Explosion(on if on else sides, max(times, ENDLESS))
        return self._modified(Pool(count, sides, NO_REROLL, explosion, KEEP_ALL, ADD_UP))

    def result(self, roll: Roll | int | str) -> int:
        """What a `Roll`, or notation such as "2d6+3", gives this time. A plain number gives itself."""
        return play_program(self, Roll(roll), False)

    def face(self, faces: Sequence[R]) -> R:
        """One die with these faces."""
        return faces[self.roll(len(faces)) - 1]

    def face_total(self, count: int, faces: Sequence[int]) -> int:
        """The sum of `count` dice with these faces."""
        if count > MOST_DICE:
            raise ValueError("the limit is 1,000 dice in one roll")
        total = 0
        for _ in range(count):
            total += self.face(faces)
        return total

    def draw(self, deck: list[R]) -> R:
        """Take a card at random out of a list, and return it. Of cards that are alike, the first place goes."""
        if len(deck) == 0:
            raise ValueError("the deck is empty, so there is no card to draw")
        return self._take(deck, self.pick(len(deck)))

    def shuffle(self, deck: MutableSequence[Any]) -> None:
        """Put a list in a random order."""
        for last in range(len(deck) - 1, 0, -1):
            other = self.pick(last + 1)
            deck[last], deck[other] = deck[other], deck[last]

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        check_chance(probability)
        return bool(self._draw() < probability * ONE)

    def pick(self, count: int) -> int:
        """One of `count` options, from 0, each as likely. The narration does not show it."""
        if count < 1:
            raise ValueError(f"there must be something to pick from, not {count} options")
        return self._draw() * operator.index(count) >> BITS

    def choose(self, player: int, options: Sequence[R], usual: Any = None, secret: bool = False) -> R:
        """The one of `options` that this player takes. They are whole numbers or an enum's members.

        Players count from 0. `usual` is your own rule of thumb. A `secret` choice is hidden from those who choose at
        the same time.
        """
        place = place_of_usual(player, options, usual)
        return option_at(options, self._decide(player, len(options), place, secret))

    def whim(self) -> float:
        """A number from 0 up to 1, to vary a tactic's choices. It shifts no roll, and has no exact odds."""
        self._count_choice()
        return self._own_draw() / ONE

    def note(self, text: str, *values: object) -> None:
        """Add a line to the narration, with `values` in its `{}` and the dice rolled since the last line."""

    def trace(self, kind: str, *values: object) -> None:
        """Tell the replay's picture about something that leaves no mark on the table, such as a shot."""

    def checkpoint(self) -> None:
        """Say that from here on only the local variables matter, which lets exact odds solve a loop."""

    def call(self, rule: Rule[..., R], arguments: tuple[Any, ...]) -> R:
        return rule.function(self, *arguments)

    def _sorted(self, count: int, sides: int) -> tuple[int, ...]:
        return tuple(sorted(self._faces(count, sides)))

    def _modified(self, pool: Pool) -> int:
        return roll_pool(self, pool)

    def _take(self, deck: list[R], at: int) -> R:
        """The deck is left the same whichever of some like cards is drawn, so exact odds need follow only one."""
        card, first = deck[at], first_alike(deck, at)
        deck[at] = deck[first]
        deck.pop(first)
        return card

    def _decide(self, player: int, count: int, usual: int, secret: bool) -> int:
        """The place of the option that is taken."""
        self._count_choice()
        return usual if usual >= 0 and not self.random_players >> player & 1 else self._own_draw() * count >> BITS

    def _count_choice(self) -> None:
        if not self._choices_left:
            self._run_out()
        self._choices_left -= 1

    def _restart(self, key: int, game: int, budget: int) -> None:
        self._state = scramble((key + game * GAME_STEP) & WORD)
        self._own_state = self._state ^ OWN_SALT
        self._draws_left = self._choices_left = budget

    def _run_out(self) -> None:
        raise OutOfDraws

    def _own_draw(self) -> int:
        """From the players' own stream, so that a change of player shifts no roll."""
        self._own_state = (self._own_state + STEP) & WORD
        return scramble(self._own_state) >> (64 - BITS)

    def _draw(self) -> int:
        if not self._draws_left:
            raise OutOfDraws
        self._draws_left -= 1
        self._state = (self._state + STEP) & WORD
        return scramble(self._state) >> (64 - BITS)

    def _faces(self, count: int, sides: int) -> list[int]:
        check_pool(count, sides)
        sides, group = int(sides), dice_per_draw(sides)
        faces, fraction = [], 0
        for die in range(count):
            fraction = (fraction % ONE if die % group else self._draw()) * sides
            faces.append(1 + (fraction >> BITS))
        return faces
