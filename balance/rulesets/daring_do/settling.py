"""A player's options for a figure that has a target. It keeps its cover or dashes for some, and looks no further."""

from balance.contract import choose, offer
from balance.dice import Dice
from balance.rulesets.daring_do.commander import NONE, Commander, Move, Notes
from balance.rulesets.daring_do.figures import Combatant, has_cover, in_range
from balance.rulesets.daring_do.state import Battle, has_room
from balance.table import Shelter, in_cover, path_is_clear
from balance.table.ground import cell_at
from balance.table.nearby import Places

SETTLED = 1e9  # more than any place is worth to a figure that looks round


def settle(dice: Dice, game: Battle, player: Commander, own: Notes) -> None:
    """For a figure that fired last turn, or has yet to have a turn. It offers nothing if it finds no cover."""
    figure, hideouts = own.figure, own.hideouts
    if (own.mark == NONE) | (figure.shelter != Shelter.ALL_ROUND):
        enemy = game.armies[1 - figure.side].standing[0] if own.mark == NONE else game.figures[own.mark]
        if own.mark == NONE and not is_within_a_move_of_range(figure, enemy):
            return
        if figure.shelter != Shelter.ALL_ROUND and dash(dice, game, player, figure, hideouts.inside, enemy):
            return
        if not has_cover(figure, enemy.x, enemy.y):
            dash(dice, game, player, figure, hideouts.behind, enemy)
            return
    offer(dice, player.moves, SETTLED, Move.STAY, 0, figure.x, figure.y)


def is_within_a_move_of_range(figure: Combatant, enemy: Combatant) -> bool:
    return figure.has_gun and in_range(figure, enemy, figure.arms[0].weapon.range + figure.move)


def dash(dice: Dice, game: Battle, player: Commander, figure: Combatant, places: Places, enemy: Combatant) -> bool:
    """Try as many of the places within a move as `scouting` says, and offer the first that is free and covered."""
    cell, tries, menu = cell_at(figure.ground, figure.x, figure.y), player.tactic.scouting, player.hideouts
    first, count = places.starts[cell], places.starts[cell + 1] - places.starts[cell]
    start = int(dice.whim() * count)
    for step in range(start, start + count):
        if (tries <= 0.0) | (menu.bar >= 0.0):
            break
        place = first + step - count * (step >= count)
        x, y = places.x[place], places.y[place]
        if (x - figure.x) * (x - figure.x) + (y - figure.y) * (y - figure.y) <= figure.move * figure.move:
            tries -= 1.0
            if has_room(game, figure, x, y) and gives_cover(figure, x, y, enemy):
                offer(dice, menu, 0.0, places.indoors[place], 0, x, y)
    hideout = choose(dice, menu)
    if hideout is not None:
        offer(dice, player.moves, SETTLED, Move.TAKE_COVER, 0, hideout.x, hideout.y)
    return hideout is not None


def gives_cover(figure: Combatant, x: float, y: float, enemy: Combatant) -> bool:
    ground = figure.ground
    return in_cover(ground, x, y, enemy.x, enemy.y) and path_is_clear(ground, figure.x, figure.y, x, y, figure.radius)
