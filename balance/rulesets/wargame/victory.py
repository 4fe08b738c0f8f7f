"""Objectives, and who is winning."""

import math

from balance.dice import Dice
from balance.rulesets.wargame.rules import Scoring, Victory
from balance.rulesets.wargame.state import NONE, Army, Battle, Prize, Soldier, Squad
from balance.table import HAIR, State, lead_in_share
from balance.table.sides import to_edge


def is_beaten(game: Battle, side: int) -> bool:
    return game.armies[side].left <= game.armies[side].broken_at


def is_over(game: Battle) -> bool:
    if is_beaten(game, 0) or is_beaten(game, 1):
        return True
    if game.book.victory != Victory.CARRY:
        return False
    at_stake = 0
    for prize in game.prizes:
        at_stake += prize.points * (prize.state != State.AWAY)
    return at_stake == 0 or abs(game.armies[0].victory_points.value - game.armies[1].victory_points.value) > at_stake


def lead(game: Battle) -> int:
    """How far the first side is ahead, which decides a game that neither side has lost outright."""
    first, second, victory = game.armies[0], game.armies[1], game.book.victory
    if victory == Victory.POINTS:
        ahead = second.points_lost - first.points_lost
        return math.ceil(abs(ahead) - 1e-6) * (1 if ahead > 0.0 else -1)
    if victory == Victory.BREAK_POINT:
        return lead_in_share(first.left, first.size, second.left, second.size)
    if victory == Victory.LAST_STANDING:
        return lead_in_share(first.wounds, first.full_wounds, second.wounds, second.full_wounds)
    points = first.victory_points.value - second.victory_points.value
    for prize in game.prizes:
        if prize.carrier is not None:
            points += prize.points * (1 - 2 * prize.carrier.side)
    return points


def is_near(prize: Prize, x: float, y: float, radius: float) -> bool:
    dx, dy, reach = prize.x - x, prize.y - y, prize.reach + radius + HAIR
    return dx * dx + dy * dy <= reach * reach


def score_objectives(dice: Dice, game: Battle) -> None:
    """An objective is held by the side with more figures near it."""
    if game.book.victory == Victory.POINTS:
        for side, army in enumerate(game.armies):
            army.victory_points.value = int(game.armies[1 - side].points_lost + 0.5)
    if game.book.victory != Victory.OBJECTIVES:
        return
    scores = game.book.rules.scoring == Scoring.EACH_TURN or game.record.turns == game.book.turn_limit
    for prize in game.prizes:
        prize.near[0] = prize.near[1] = 0
        for figure in game.soldiers:
            prize.near[figure.side] += figure.wounds > 0 and is_near(prize, figure.x, figure.y, figure.radius)
        if scores and prize.near[0] != prize.near[1]:
            army = game.armies[int(prize.near[1] > prize.near[0])]
            army.victory_points.value += prize.points
            dice.note("{} holds {}, and has {} in all", army, prize, army.victory_points.value)


def way_home(army: Army, figure: Soldier) -> float:
    """From its base to its side's table edge."""
    return to_edge(army.home, figure.x, figure.y) - figure.radius


def carry(dice: Dice, game: Battle, squad: Squad) -> None:
    """After its move, a squad's leader picks up an objective, or takes one off the table."""
    army, leader = game.armies[squad.side], squad.leader
    for number, prize in enumerate(game.prizes):
        is_loose = prize.carrier is None and prize.state != State.AWAY
        if is_loose and squad.load == NONE and is_near(prize, leader.x, leader.y, leader.radius):
            prize.carrier, squad.load = leader, number
            dice.note("{} picks up {}", leader, prize)
    if squad.load != NONE:
        prize = game.prizes[squad.load]
        prize.x, prize.y = leader.x, leader.y
        if way_home(army, leader) <= leader.radius + HAIR:
            prize.state, prize.carrier, squad.load = State.AWAY, None, NONE
            army.victory_points.value += prize.points
            dice.note("{} carries {} off the table", leader, prize)


def drop(dice: Dice, game: Battle, figure: Soldier) -> None:
    squad = figure.squad
    if squad.load != NONE and figure is squad.leader:
        prize = game.prizes[squad.load]
        prize.carrier, squad.load = None, NONE
        dice.note("{} drops {}", figure, prize)
