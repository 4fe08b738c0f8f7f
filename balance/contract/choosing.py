"""The one way in which the players of a whole game choose: options are offered, weighed, and one is taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.contract.counter import Counter
from balance.dice import Dice
from balance.dice.inlining import inline, never_inline

MOST_KINDS = 62  # a bit for each, in one word
NO_KIND = -1
NO_BAR = -1e308
_LAST_RESORT = -1e307
_WHOLE = 1 - 1e-9


@dataclass(eq=False)
class Option:
    """Only `kind` means anything to the engine. The rest say what the ruleset is to do."""

    worth: float = 0.0
    kind: int = 0
    target: int = 0
    x: float = 0.0
    y: float = 0.0
    amount: float = 0.0


@dataclass(eq=False, kw_only=True)
class Menu:
    """One side's options at one sort of choice, such as where to move. `Deployment.menu` makes it.

    An option worth `bar` or less cannot be taken, so a ruleset may skip the costly tests of whether it is legal.
    """

    name: str
    kinds: tuple[str, ...]  # of option: what `choices` counts and bans
    side: int
    shortlist: list[Option]  # the best so far, in order. Only `lookahead` has room for more than one
    secret: bool = False
    is_random: bool = False  # its player is
    bar: float = NO_BAR
    is_plain: bool = False  # only the best option matters, which is far quicker. Each choice works it out for the next
    spare: Option = field(default_factory=Option)  # holds that one
    count: int = 0
    by_chance: bool = False  # the present choice is made at random
    # For `choices`:
    banned: int = NO_KIND
    on_offer: int = 0  # a bit for each kind
    offered: list[Counter] = field(default_factory=list)  # by kind, if they are being counted
    taken: list[Counter] = field(default_factory=list)


def weigh(tactic: Any, **features: float) -> float:
    """What an option is worth: each feature times the tactic's weight of the same name, added up in order."""
    worth = 0.0
    for name, amount in features.items():
        worth += getattr(tactic, name) * amount
    return worth


def leave_to_chance(menu: Menu) -> None:
    """Take any one of the options that are offered next."""
    menu.by_chance, menu.is_plain = True, False


def maybe_at_random(dice: Dice, menu: Menu, chance: float) -> None:
    """`leave_to_chance`, this often. With a chance of 0 it takes no whim."""
    if chance > 0.0 and dice.whim() < chance:
        leave_to_chance(menu)


@inline
def offer(
    dice: Dice,
    menu: Menu,
    worth: float,
    kind: int = 0,
    target: int = 0,
    x: float = 0.0,
    y: float = 0.0,
    amount: float = 0.0,
) -> None:
    """Add a legal option. Of two that are worth the same, the earlier is preferred."""
    if worth > menu.bar:
        option = menu.spare
        if menu.is_plain:
            menu.bar = worth
        else:
            option = _place_for(dice, menu, worth, kind)
        option.kind, option.target, option.x, option.y, option.amount = kind, target, x, y, amount


@never_inline
def _place_for(dice: Dice, menu: Menu, worth: float, kind: int) -> Option:
    shortlist, by_chance = menu.shortlist, menu.is_random or menu.by_chance
    menu.on_offer |= 1 << kind
    if by_chance:
        worth = dice.whim()
    if kind == menu.banned:
        worth = _LAST_RESORT
    last = len(shortlist) - 1
    if menu.count > last and worth <= shortlist[last].worth:
        return menu.spare
    place = min(menu.count, last)
    option, menu.count = shortlist[place], place + 1
    while place > 0 and shortlist[place - 1].worth < worth:
        shortlist[place] = shortlist[place - 1]
        place -= 1
    shortlist[place], option.worth = option, worth
    if menu.count > last and not by_chance and len(menu.offered) == 0:
        menu.bar = shortlist[last].worth
    return option


def favourite(menu: Menu) -> Option:
    """The best of the options so far, once one has been offered."""
    return menu.spare if menu.is_plain else menu.shortlist[0]


@inline
def choose(dice: Dice, menu: Menu) -> Option | None:
    """The option that the side's player takes, or None if none was offered. It is good until the next offer."""
    best, menu.bar = menu.bar, NO_BAR
    if not menu.is_plain:
        return _from_shortlist(dice, menu)
    if best == NO_BAR:
        return None
    dice.choose(menu.side, range(1), 0, menu.secret)
    menu.spare.worth = best
    return menu.spare


@never_inline
def _from_shortlist(dice: Dice, menu: Menu) -> Option | None:
    count, on_offer = menu.count, menu.on_offer
    menu.count = menu.on_offer = 0
    menu.by_chance = False
    menu.is_plain = (
        len(menu.shortlist) == 1 and len(menu.offered) == 0 and menu.banned == NO_KIND and not menu.is_random
    )
    if count == 0:
        return None
    while count > 1 and menu.shortlist[count - 1].kind == menu.banned:
        count -= 1
    option = menu.shortlist[dice.choose(menu.side, range(count), 0, menu.secret)]
    _count(menu, on_offer, option.kind)
    return option


def choose_from_mix(dice: Dice, menu: Menu, shares: Sequence[float]) -> int:
    """One of the first `len(shares)` kinds, each as often as its share says. The shares add up to 1."""
    count, banned, luck = len(shares), menu.banned, dice.whim()
    usual = _drawn(shares, luck) if banned == NO_KIND or banned >= count else _drawn_without(shares, luck, banned)
    kind = dice.choose(menu.side, range(count), usual, menu.secret)
    kind = usual if kind == banned else kind
    _count(menu, (1 << count) - 1, kind)
    return kind


def _drawn(shares: Sequence[float], luck: float) -> int:
    kind = 0
    for lower in range(len(shares) - 1):
        luck -= shares[lower]
        kind += luck >= 0.0
    return kind


def _drawn_without(shares: Sequence[float], luck: float, banned: int) -> int:
    """If the banned kind had the whole mix, one of its neighbours stands in."""
    if shares[banned] > _WHOLE:
        upwards = banned == 0 or (banned + 1 < len(shares) and luck < 0.5)
        return min(banned + 1, len(shares) - 1) if upwards else banned - 1
    luck *= 1.0 - shares[banned]
    return _drawn(shares, luck + shares[banned] * (_drawn(shares, luck) >= banned))


def _count(menu: Menu, on_offer: int, taken: int) -> None:
    for kind in range(len(menu.offered)):
        menu.offered[kind].value += on_offer >> kind & 1
        menu.taken[kind].value += kind == taken
