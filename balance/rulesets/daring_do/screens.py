"""A player's options for smoke. A cloud is worth the enemy's fire that it stops, less the side's own."""

from balance.contract import Menu, Option, choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.rulesets.daring_do.commander import NONE, Commander, Screen, band_of
from balance.rulesets.daring_do.figures import Combatant, in_range, seems_covered
from balance.rulesets.daring_do.state import Battle, sees
from balance.rulesets.daring_do.weapons import Effect
from balance.table import State, gap, smoke_between

MOST_PLACES = 8  # that a figure weighs for one weapon, besides its own


def survey(game: Battle, player: Commander) -> None:
    """Note the best shot that each figure has."""
    for army in game.armies:
        for place in range(army.left):
            figure = army.standing[place]
            notes = player.notes[figure.number]
            notes.best_shot, notes.best_target = best_shot(game, player, figure)


def plan_smoke(dice: Dice, game: Battle, thrower: Combatant, menu: Menu) -> Option | None:
    """A cloud round the option's `target`, from the arm whose place is its `amount`. None to keep the smoke."""
    player = game.players[thrower.side]
    maybe_at_random(dice, menu, player.tactic.randomness)
    offer(dice, menu, 0.0, Screen.NONE)
    for place, arm in enumerate(thrower.arms):
        weighed = 0
        for figure in game.figures:
            if arm.weapon.effect == Effect.SMOKE and may_screen(game, thrower, figure, arm.weapon.range):
                weighed += figure is not thrower
                if figure is thrower or weighed <= MOST_PLACES:
                    trial = player.trial[0]
                    trial.x, trial.y, trial.radius, trial.turns = figure.x, figure.y, arm.weapon.blast, 1
                    kind = Screen.ON_FRIENDS if figure.side == thrower.side else Screen.ON_ENEMIES
                    offer(dice, menu, appraise_cloud(game, player, thrower, menu), kind, figure.number, 0.0, 0.0, place)
                    trial.turns = 0
    screen = choose(dice, menu)
    return None if screen is None or screen.kind == Screen.NONE else screen


def may_screen(game: Battle, thrower: Combatant, figure: Combatant, reach: float) -> bool:
    if figure is thrower:
        return True
    return figure.state == State.STANDING and in_range(thrower, figure, reach) and sees(game, thrower, figure)


def appraise_cloud(game: Battle, player: Commander, thrower: Combatant, menu: Menu) -> float:
    """Whoever loses its best target to the trial cloud looks for another."""
    forgone = player.notes[thrower.number].best_shot / thrower.profile.guns
    worth = weigh(player.tactic, screening=fire_stopped(game, player, 1 - thrower.side, thrower)) - forgone
    return worth - fire_stopped(game, player, thrower.side, thrower) if worth > menu.bar else worth


def fire_stopped(game: Battle, player: Commander, side: int, thrower: Combatant) -> float:
    army, stopped = game.armies[side], 0.0
    for place in range(army.left):
        figure = army.standing[place]
        notes = player.notes[figure.number]
        if notes.best_target != NONE:
            target, guns = game.figures[notes.best_target], figure.profile.guns
            if smoke_between(player.trial, figure.x, figure.y, target.x, target.y):
                share = (guns - (figure is thrower)) / guns
                stopped += share * (notes.best_shot - best_shot(game, player, figure)[0])
    return stopped


def best_shot(game: Battle, player: Commander, figure: Combatant) -> tuple[float, int]:
    """What the figure's fire could be worth this turn, and at whom, with the trial cloud if there is one."""
    enemies, versus, guns = game.armies[1 - figure.side], player.notes[figure.number].rating.versus, figure.profile.guns
    most, target = 0.0, NONE
    for place in range(0 if figure.pinned else enemies.left):
        enemy = enemies.standing[place]
        notes, cover = player.notes[enemy.number], seems_covered(figure, enemy.x, enemy.y)
        entry = band_of(player, gap(figure, enemy)) + cover + 2 * seems_covered(enemy, figure.x, figure.y)
        worth = versus[notes.kit].fire[entry] * notes.worth
        if worth > most and sees_past_trial(game, player, figure, enemy):
            most, target = worth, enemy.number
    return most * (guns - figure.threw_smoke) / guns, target


def sees_past_trial(game: Battle, player: Commander, figure: Combatant, enemy: Combatant) -> bool:
    return not smoke_between(player.trial, figure.x, figure.y, enemy.x, enemy.y) and sees(game, figure, enemy)
