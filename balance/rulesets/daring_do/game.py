"""A whole game: each turn is a movement phase, a shooting phase and a melee phase."""

from balance.contract import Contest, Decision, finish_on_lead, play_activations, play_turns, roll_for_first
from balance.dice import Dice, rule
from balance.dice.inlining import inline
from balance.rulesets.daring_do.commander import Move
from balance.rulesets.daring_do.figures import Combatant, in_melee, take_cover, take_in
from balance.rulesets.daring_do.moves import plan_move
from balance.rulesets.daring_do.rules import clash, dies_in_melee, melee_bonus
from balance.rulesets.daring_do.shooting import shooting_phase
from balance.rulesets.daring_do.state import Battle, is_engaged, remove
from balance.table import HAIR, NOWHERE, State, building_at, lead_in_share, walk


@rule
def play(dice: Dice, game: Battle) -> Contest:
    timed_out = play_turns(dice, game, game.rules.turn_limit, play_turn, is_over, lead)
    for army in game.armies:
        if army.left == 0:
            dice.note("{} has no figure left", army)
        elif timed_out:
            dice.note("Time is up, and {} has {} of {} figures left", army, army.left, len(army.figures))
    return finish_on_lead(game, timed_out)


def play_turn(dice: Dice, game: Battle) -> None:
    """The roll-off, then movement, shooting and melee."""
    first = roll_for_first(dice, game, game.armies)
    game.armies[0].moved = game.armies[1].moved = 0
    for figure in game.figures:  # a variant of the turn may have moved it
        take_in(figure)
    play_activations(dice, game, first, next_to_move, act, is_over, alternate=not game.rules.winner_moves_all)
    shooting_phase(dice, game, first)
    if game.has_contact and not game.rules.melee_on_contact:
        for figure in game.armies[first].figures:
            fight(dice, game, figure)


def is_over(game: Battle) -> bool:
    """The game ends when a side has no figure left."""
    return game.armies[0].left == 0 or game.armies[1].left == 0


def lead(game: Battle) -> int:
    first, second = game.armies[0], game.armies[1]
    return lead_in_share(first.left, len(first.figures), second.left, len(second.figures))


def next_to_move(dice: Dice, game: Battle, side: int) -> Combatant | None:
    """In the order of the army's list."""
    army = game.armies[side]
    if army.moved == army.left:
        return None
    army.moved += 1
    return army.standing[army.moved - 1]


def act(dice: Dice, game: Battle, figure: Combatant) -> None:
    move(dice, game, figure)
    if game.rules.melee_on_contact:
        fight(dice, game, figure)


@inline
def move(dice: Dice, game: Battle, figure: Combatant) -> None:
    army, enemies = game.armies[figure.side], game.armies[1 - figure.side]
    if figure.pinned or (game.has_contact and game.rules.locked_in_melee and is_engaged(figure, enemies)):
        return
    goal = plan_move(dice, game, figure)
    if goal is None or goal.kind == Move.STAY:
        return
    ground = figure.ground
    was_in = NOWHERE if figure.section == NOWHERE else building_at(ground, figure.x, figure.y)
    inches = walk(dice, ground, figure, goal.x, goal.y, figure.move)
    if inches <= HAIR:
        return
    take_cover(figure)
    dice.note('{} moves {:.1f}" to ({:.1f}, {:.1f})', figure, inches, figure.x, figure.y)
    if figure.section != NOWHERE and building_at(ground, figure.x, figure.y) != was_in:
        army.buildings_entered.value += 1
        dice.note("{} enters {}", figure, ground.shapes[building_at(ground, figure.x, figure.y)])
    if is_engaged(figure, enemies):
        game.has_contact = True
        army.charges.value += 1
        dice.note("{} charges into base contact", figure)


def fight(dice: Dice, game: Battle, figure: Combatant) -> None:
    """The figure fights each enemy in base contact, one after another, for as long as it lives."""
    rules, enemies = game.rules, game.armies[1 - figure.side]
    if figure.state != State.STANDING or not is_engaged(figure, enemies):
        return
    for enemy in enemies.figures:
        if in_melee(figure, enemy) and figure.state == State.STANDING:
            dice.trace("melee", figure, enemy)
            dice.note("{} fights {}", figure, enemy)
            bonus, enemy_bonus = melee_bonus(rules, figure.profile.kind), melee_bonus(rules, enemy.profile.kind)
            won = clash(dice, figure.die, bonus, enemy.die, enemy_bonus) == Decision.WIN
            winner, loser = (figure, enemy) if won else (enemy, figure)
            if dies_in_melee(rules, loser.profile.kind):
                remove(game, loser)
                winner.kills.value += 1
                game.armies[winner.side].melee_kills.value += 1
                dice.note("{} kills {}", winner, loser)
            else:
                dice.note("{} is beaten back, but cannot die in melee", loser)
