"""What attacks leave behind: wounds, casualties, conditions and morale tests."""

from balance.dice import Dice
from balance.rulesets.wargame.rolls import FIRST_CONDITION, morale_check, rolled
from balance.rulesets.wargame.rules import Shock
from balance.rulesets.wargame.state import NONE, Battle, Soldier, Squad, squad_entry
from balance.rulesets.wargame.victory import drop
from balance.table import State, within


def wound(dice: Dice, game: Battle, target: Soldier, wounds: int, is_alone: bool, carries_over: bool) -> None:
    """Unless the target takes them alone, wounds go to the worst wounded in its squad, or else to the last."""
    squad = target.squad
    while wounds > 0 and squad.wounds > 0:
        figure = target
        if not is_alone:
            figure = squad.leader
            for other in squad.figures:
                figure = (
                    other if (other.wounds > 0) & ((other.wounds <= figure.wounds) | (figure.wounds == 0)) else figure
                )
        taken = min(wounds, figure.wounds)
        figure.wounds -= taken
        squad.wounds -= taken
        game.armies[squad.side].wounds -= taken
        squad.shock, game.unsettled, game.last_harm = max(squad.shock, Shock.WOUND.value), True, game.record.turns
        if figure.wounds == 0:
            figure.state = State.DOWN
            squad.fallen += 1
        else:
            dice.note("{} has {} of {} wounds left", figure, figure.wounds, squad.kind.wounds)
        wounds = wounds - taken if carries_over and not is_alone else 0


def settle(dice: Dice, game: Battle) -> None:
    """Remove the casualties. Then the squads that are left take their conditions, and test their morale."""
    if not game.unsettled:
        return
    game.unsettled = False
    for squad in game.squads:
        if squad.fallen > 0:
            remove_casualties(dice, game, squad)
    for squad in game.squads:
        if squad.shock != NONE:
            react(dice, game, squad)


def remove_casualties(dice: Dice, game: Battle, squad: Squad) -> None:
    panic_range = game.book.rules.panic_range
    for figure in squad.figures:
        if figure.state == State.DOWN:
            figure.casualties.value += 1
            remove(dice, game, figure, State.OUT)
            dice.note("{} falls", figure)
            if panic_range > 0.0:
                for friends in game.armies[squad.side].squads:
                    for friend in friends.figures:
                        if friend.wounds > 0 and friends is not squad and within(figure, friend, panic_range):
                            friends.shock = Shock.HALF.value
    squad.fallen = 0
    squad.shock = max(squad.shock, Shock.HALF.value if 2 * squad.left <= squad.kind.size else Shock.CASUALTY.value)


def remove(dice: Dice, game: Battle, figure: Soldier, state: State) -> None:
    squad, army = figure.squad, game.armies[figure.side]
    drop(dice, game, figure)
    squad.wounds -= figure.wounds
    army.wounds -= figure.wounds
    figure.state, figure.wounds = state, 0
    squad.left, squad.lost, army.left = squad.left - 1, squad.lost + 1, army.left - 1
    army.points_lost += squad.kind.points
    for other in squad.figures:
        if squad.leader.state != State.STANDING and squad.leader.state != State.DOWN:
            squad.leader = other
    if squad.left == 0 and squad.foe != NONE:
        end_melee(game, squad)


def end_melee(game: Battle, squad: Squad) -> None:
    """Those that fought this squad turn to another that is fighting them, or are free."""
    squad.foe = NONE
    for enemy in game.armies[1 - squad.side].squads:
        if enemy.foe == squad.number:
            enemy.foe = NONE
            for friend in game.armies[squad.side].squads:
                if friend.foe == enemy.number:
                    enemy.foe = friend.number


def react(dice: Dice, game: Battle, squad: Squad) -> None:
    book, shock, inflicted = game.book, squad.shock, squad.inflicted
    squad.shock, squad.inflicted = NONE, 0
    if squad.left == 0:
        return
    inflict(dice, game, squad, inflicted)
    if book.morale.given and shock >= book.rules.morale_when.value:
        passed = morale_check(dice, squad_entry(book.morale, squad).roll)
        dice.note("{} passes its morale test" if passed else "{} fails its morale test", squad)
        if not passed:
            game.armies[squad.side].failed_tests.value += 1
            lose_nerve(dice, game, squad)


def lose_nerve(dice: Dice, game: Battle, squad: Squad) -> None:
    """What becomes of a squad that fails its morale test."""
    if game.book.failed_morale:
        inflict(dice, game, squad, game.book.failed_morale)
        return
    for figure in squad.figures:
        if figure.state == State.STANDING:
            game.armies[squad.side].fled.value += 1
            remove(dice, game, figure, State.FLED)
    dice.note("{} flees", squad)


def inflict(dice: Dice, game: Battle, squad: Squad, conditions: int) -> None:
    """A condition that the squad has already starts afresh."""
    for number, condition in enumerate(game.book.conditions):
        if conditions & condition.bit:
            if condition.resist.given and rolled(dice, squad_entry(condition.resist, squad).roll) > 0:
                dice.note("{} avoids being {}", squad, condition)
            else:
                squad.status |= condition.bit
                squad.turns_left[number] = condition.turns
                dice.note("{} is {}", squad, condition)


def start_conditions(dice: Dice, game: Battle, squad: Squad) -> None:
    """As its activation starts, a squad tries to recover from each condition, and then takes the harm of it."""
    if squad.status < FIRST_CONDITION:
        return
    for condition in game.book.conditions:
        if squad.status & condition.bit and condition.recover.given:
            if rolled(dice, squad_entry(condition.recover, squad).roll) > 0:
                squad.status &= ~condition.bit
            dice.note("{} is still {}" if squad.status & condition.bit else "{} is no longer {}", squad, condition)
        if squad.status & condition.bit and condition.harm.given:
            wounds = max(rolled(dice, squad_entry(condition.harm, squad).roll), 0)
            dice.note("{} is {}, and takes {}", squad, condition, wounds)
            wound(dice, game, squad.leader, wounds, False, True)
    settle(dice, game)


def wear_off(dice: Dice, game: Battle, squad: Squad) -> None:
    for number, condition in enumerate(game.book.conditions):
        if squad.status & condition.bit and squad.left > 0:
            squad.turns_left[number] -= 1
            if squad.turns_left[number] <= 0:
                squad.status &= ~condition.bit
                dice.note("{} is no longer {}", squad, condition)
