"""Measuring from one squad to another."""

import math

from balance.dice.inlining import inline
from balance.rulesets.wargame.state import NONE, Battle, Soldier, Squad
from balance.table import HAIR, NO_ROUTE, gap, in_sight, route_length


def nearest_to(figure: Soldier, squad: Squad) -> Soldier:
    nearest, least = squad.leader, NO_ROUTE
    for other in squad.figures:
        dx, dy = other.x - figure.x, other.y - figure.y
        if other.wounds > 0 and dx * dx + dy * dy < least:
            nearest, least = other, dx * dx + dy * dy
    return nearest


def nearest_seen(figure: Soldier, squad: Squad, reach: float) -> int:
    """The place in the squad of the nearest figure in sight and in reach, or NONE."""
    reach += figure.radius + squad.ground.radius + HAIR
    nearest = _nearest_within(figure, squad, reach, False)  # which is usually in sight
    if nearest == NONE or sees(figure, squad.figures[nearest]):
        return nearest
    return _nearest_within(figure, squad, reach, True)


@inline  # so that the first look makes no call
def _nearest_within(figure: Soldier, squad: Squad, reach: float, must_see: bool) -> int:
    nearest, least = NONE, reach * reach
    for place, other in enumerate(squad.figures):
        dx, dy = other.x - figure.x, other.y - figure.y
        squared = dx * dx + dy * dy if other.wounds > 0 else math.inf
        if must_see and squared <= least and not sees(figure, other):
            continue
        nearest, least = place if squared <= least else nearest, min(squared, least)
    return nearest


def sees(figure: Soldier, other: Soldier) -> bool:
    return in_sight(other.squad.ground, figure.x, figure.y, other.x, other.y)


def charge_length(game: Battle, squad: Squad, target: Squad) -> float:
    """How far the nearest figure must walk to be within reach."""
    ours = squad.leader
    theirs = nearest_to(ours, target)
    for figure in squad.figures:
        if figure.wounds > 0 and squad.left > 1:
            enemy = nearest_to(figure, target)
            if gap(figure, enemy) < gap(ours, theirs):
                ours, theirs = figure, enemy
    length = route_length(squad.ground, ours.x, ours.y, theirs.x, theirs.y)
    return length - ours.radius - theirs.radius - game.book.rules.reach
