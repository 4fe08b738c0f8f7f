"""Moves, runs and charges."""

from balance.dice import Dice
from balance.rulesets.wargame.moving_player import Move, choose_move
from balance.rulesets.wargame.rolls import CHARGED, MOVED, rolled
from balance.rulesets.wargame.rules import Victory
from balance.rulesets.wargame.sighting import charge_length, nearest_to
from balance.rulesets.wargame.state import NONE, Battle, Soldier, Squad, move_of, squad_entry
from balance.rulesets.wargame.victory import carry
from balance.table import HAIR, distance, shelter_at, walk_among


def move(dice: Dice, game: Battle, squad: Squad) -> None:
    """A squad in melee stays there until the melee is over."""
    if squad.foe != NONE:
        return
    allowance, option = move_of(game, squad), choose_move(dice, game, squad)
    if option is not None:
        if option.kind == Move.CHARGE:
            charge(dice, game, squad, game.armies[1 - squad.side].squads[option.target], allowance)
        elif option.kind != Move.STAY:
            if option.kind == Move.RUN:
                squad.spent = True
                allowance += max(rolled(dice, squad_entry(game.book.run, squad).roll), 0)
            march(dice, game, squad, option.x, option.y, allowance)
    if game.book.victory == Victory.CARRY:
        carry(dice, game, squad)


def march(dice: Dice, game: Battle, squad: Squad, x: float, y: float, allowance: float) -> None:
    """The leader makes for the point, and the others for their places beside it."""
    leader, furthest = squad.leader, 0.0
    for figure in squad.figures:
        if figure.wounds > 0:
            goal_x, goal_y = x + (figure.across - leader.across), y + (figure.along - leader.along)
            furthest = max(furthest, step(dice, game, figure, goal_x, goal_y, allowance))
    if furthest > HAIR:
        verb = "runs" if squad.spent else "moves"
        dice.note("{} {} {:.1f} to ({:.1f}, {:.1f})", squad, verb, furthest, leader.x, leader.y)


def step(dice: Dice, game: Battle, figure: Soldier, x: float, y: float, allowance: float) -> float:
    gone = walk_among(dice, figure.squad.ground, game.figures, figure, x, y, allowance)
    if gone > HAIR:
        figure.squad.status |= MOVED
        figure.shelter = shelter_at(figure.squad.ground, figure.x, figure.y)
    return gone


def charge(dice: Dice, game: Battle, squad: Squad, target: Squad, allowance: float) -> None:
    """If one figure can get within reach, the whole squads are in melee. A charge that falls short is just a move."""
    needed, extra = charge_length(game, squad, target), 0
    if needed > allowance + HAIR and allowance > 0.0:
        extra = max(rolled(dice, squad_entry(game.book.charge, squad).roll), 0)
    arrives = needed <= allowance + extra + HAIR
    for figure in squad.figures:
        if figure.wounds > 0 and allowance > 0.0:
            enemy = nearest_to(figure, target)
            share = (figure.radius + enemy.radius) / max(distance(figure.x, figure.y, enemy.x, enemy.y), HAIR)
            x, y = enemy.x + (figure.x - enemy.x) * share, enemy.y + (figure.y - enemy.y) * share
            step(dice, game, figure, x, y, allowance + extra * arrives)
    if not arrives:
        squad.spent = True
        dice.note("{} charges {}, and falls short of the {:.1f} needed", squad, target, needed)
        return
    squad.foe = target.number
    if target.foe == NONE:
        target.foe = squad.number
    if squad.status & MOVED:
        squad.status |= CHARGED
        game.armies[squad.side].charges.value += 1
    dice.note("{} charges {}" if squad.status & MOVED else "{} engages {}", squad, target)
