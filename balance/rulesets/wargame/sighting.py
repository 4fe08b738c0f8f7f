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
    nearest = NONE
    for checks_sight in (False, True):  # the nearest of all is usually in sight
        nearest, least = NONE, reach * reach
        for place, other in enumerate(squad.figures):
            dx, dy = other.x - figure.x, other.y - figure.y
            is_nearer = (other.wounds > 0) & (dx * dx + dy * dy <= least)
            if checks_sight and is_nearer:
                is_nearer = in_sight(squad.ground, figure.x, figure.y, other.x, other.y)
            nearest, least = (place, dx * dx + dy * dy) if is_nearer else (nearest, least)
        if nearest == NONE or checks_sight:
            break
        if in_sight(squad.ground, figure.x, figure.y, squad.figures[nearest].x, squad.figures[nearest].y):
            break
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
