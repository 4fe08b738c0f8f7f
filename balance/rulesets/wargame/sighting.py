"""Measuring from one squad to another."""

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
    nearest, least = NONE, reach * reach
    for place, other in enumerate(squad.figures):
        dx, dy = other.x - figure.x, other.y - figure.y
        apart = dx * dx + dy * dy
        if other.wounds > 0 and apart <= least and in_sight(squad.ground, figure.x, figure.y, other.x, other.y):
            nearest, least = place, apart
    return nearest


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
