"""The turn orders, and a squad's activation."""

from balance.contract import NOBODY, note_first, play_activations, roll_for_first
from balance.dice import Dice
from balance.rulesets.wargame.aftermath import settle, start_conditions, wear_off
from balance.rulesets.wargame.attacks import attack
from balance.rulesets.wargame.movement import move
from balance.rulesets.wargame.player import choose_squad
from balance.rulesets.wargame.rolls import CHARGED, MOVED, rolled
from balance.rulesets.wargame.rules import TurnOrder
from balance.rulesets.wargame.state import Battle, Squad, squad_entry
from balance.rulesets.wargame.victory import is_over


def play_turn(dice: Dice, game: Battle) -> None:
    """Who acts when in one turn."""
    order = game.book.rules.turn_order
    if order == TurnOrder.BAG:
        draw_from_bag(dice, game)
    elif order == TurnOrder.INITIATIVE and game.book.initiative.given:
        act_by_initiative(dice, game)
    elif order == TurnOrder.SIMULTANEOUS:
        act_together(dice, game)
    else:
        if game.first == NOBODY or (order == TurnOrder.INITIATIVE and game.record.turns > 1):
            game.first = roll_for_first(dice, game, game.armies)
        play_activations(dice, game, game.first, next_to_act, activate, is_over, order == TurnOrder.UNITS)


def next_to_act(dice: Dice, game: Battle, side: int) -> Squad | None:
    """When a whole side acts at once, its squads go in the order of its list."""
    if game.book.rules.turn_order == TurnOrder.UNITS or game.book.rules.turn_order == TurnOrder.BAG:
        return choose_squad(dice, game, side)
    for squad in game.armies[side].squads:
        if is_ready(squad):
            return squad
    return None


def is_ready(squad: Squad) -> bool:
    return squad.left > 0 and not squad.acted


def named_to_start(game: Battle) -> int:
    """The side that `first` names, until somebody has acted."""
    return game.first if game.record.first == NOBODY else NOBODY


def draw_from_bag(dice: Dice, game: Battle) -> None:
    """The bag has a token for each squad that is yet to act."""
    while not is_over(game):
        first, both = 0, 0
        for each in game.squads:
            first += is_ready(each) and each.side == 0
            both += is_ready(each)
        if both == 0:
            return
        side = named_to_start(game)
        if side == NOBODY:
            side = int(dice.pick(both) >= first)
            dice.note("A token of {} is drawn", game.armies[side])
        note_first(game, side)
        squad = next_to_act(dice, game, side)
        if squad is not None:
            activate(dice, game, squad)


def act_by_initiative(dice: Dice, game: Battle) -> None:
    """Each squad rolls, and the highest acts first. Each turn, ties go to one side or the other by chance."""
    favoured = named_to_start(game)
    if favoured == NOBODY:
        favoured = dice.pick(2)
    for squad in game.squads:
        if squad.left > 0:
            squad.initiative = rolled(dice, squad_entry(game.book.initiative, squad).roll)
            dice.note("{} rolls {} for initiative", squad, squad.initiative)
    while not is_over(game):
        quickest, found = game.squads[0], False
        for side in (favoured, 1 - favoured):
            for squad in game.armies[side].squads:
                may_start = named_to_start(game) != 1 - side
                if is_ready(squad) and may_start and (not found or squad.initiative > quickest.initiative):
                    quickest, found = squad, True
        if not found:
            return
        note_first(game, quickest.side)
        activate(dice, game, quickest)


def act_together(dice: Dice, game: Battle) -> None:
    """Squads move alternately, and then all attack before any casualty is removed or any condition ends."""
    if game.first == NOBODY or game.record.turns > 1:
        game.first = roll_for_first(dice, game, game.armies)
    play_activations(dice, game, game.first, next_to_act, start_activation, is_over, True)
    if is_over(game):
        return
    for side in (game.first, 1 - game.first):
        for squad in game.armies[side].squads:
            attack(dice, game, squad)
    for squad in game.squads:
        wear_off(dice, game, squad)
    settle(dice, game)
    for squad in game.squads:
        squad.status &= ~CHARGED


def activate(dice: Dice, game: Battle, squad: Squad) -> None:
    start_activation(dice, game, squad)
    if not is_over(game):
        attack(dice, game, squad)
        wear_off(dice, game, squad)
        settle(dice, game)
        squad.status &= ~CHARGED


def start_activation(dice: Dice, game: Battle, squad: Squad) -> None:
    squad.acted, squad.spent = True, False
    squad.status &= ~MOVED
    start_conditions(dice, game, squad)
    if squad.left > 0:
        move(dice, game, squad)
