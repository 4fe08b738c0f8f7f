"""A whole game: each turn is a movement phase, a shooting phase and a melee phase."""

from balance.contract import Contest, Decision, finish_on_lead, note_first, note_lead, start_turn
from balance.dice import Dice, rule
from balance.rulesets.daring_do.moving import plan_move
from balance.rulesets.daring_do.rules import clash, dies_in_melee, melee_bonus
from balance.rulesets.daring_do.shooting import remove, shooting_phase
from balance.rulesets.daring_do.state import Army, Battle, Fighter, in_melee
from balance.table import (
    HAIR,
    NOWHERE,
    Shelter,
    State,
    building_at,
    lead_in_share,
    roll_off,
    section_at,
    shelter_at,
    walk,
)


@rule
def play(dice: Dice, battle: Battle) -> Contest:
    while not is_over(battle) and battle.record.turns < battle.rules.turn_limit:
        start_turn(dice, battle)
        first = roll_off(dice)
        dice.note("{} wins the roll-off", battle.armies[first])
        note_first(battle, first)
        for figure in battle.figures:
            figure.luck = dice.whim()
            priority = battle.armies[1 - figure.side].tactic.priority
            figure.worth = 1.0 + priority * figure.judged.menace + 0.02 * figure.luck
        movement_phase(dice, battle, first)
        shooting_phase(dice, battle, first)
        if not battle.rules.melee_on_contact:
            for figure in battle.armies[first].figures:
                fight(dice, battle, figure)
        note_lead(battle, lead(battle))
    for army in battle.armies:
        if army.left == 0:
            dice.note("{} has no figure left", army)
        elif not is_over(battle):
            dice.note("Time is up, and {} has {} of {} figures left", army, army.left, len(army.figures))
    note_lead(battle, lead(battle))
    return finish_on_lead(battle, not is_over(battle))


def is_over(battle: Battle) -> bool:
    return battle.armies[0].left == 0 or battle.armies[1].left == 0


def lead(battle: Battle) -> int:
    first, second = battle.armies[0], battle.armies[1]
    return lead_in_share(first.left, len(first.figures), second.left, len(second.figures))


def movement_phase(dice: Dice, battle: Battle, first: int) -> None:
    figures, later = battle.armies[first].figures, battle.armies[1 - first].figures
    moved, later_moved = 0, 0
    while moved < len(figures) or later_moved < len(later):
        if moved < len(figures) and (
            battle.rules.winner_moves_all or moved <= later_moved or later_moved == len(later)
        ):
            figure = figures[moved]
            moved += 1
        else:
            figure = later[later_moved]
            later_moved += 1
        if figure.state == State.STANDING and not is_over(battle):
            move(dice, battle, figure)
            if battle.rules.melee_on_contact:
                fight(dice, battle, figure)


def is_engaged(figure: Fighter, enemies: Army) -> bool:
    for enemy in enemies.figures:
        if in_melee(figure, enemy):
            return True
    return False


def move(dice: Dice, battle: Battle, figure: Fighter) -> None:
    army, enemies = battle.armies[figure.side], battle.armies[1 - figure.side]
    if battle.rules.locked_in_melee and is_engaged(figure, enemies):
        return
    plan_move(dice, battle, figure, army, enemies)
    if battle.plan.x == figure.x and battle.plan.y == figure.y:
        return
    ground = figure.ground
    was_in = NOWHERE if figure.section == NOWHERE else building_at(ground, figure.x, figure.y)
    inches = walk(dice, ground, figure, battle.plan.x, battle.plan.y, figure.move)
    if inches <= HAIR:
        return
    figure.shelter = shelter_at(ground, figure.x, figure.y)
    figure.section = section_at(ground, figure.x, figure.y) if figure.shelter == Shelter.ALL_ROUND else NOWHERE
    dice.note('{} moves {:.1f}" to ({:.1f}, {:.1f})', figure, inches, figure.x, figure.y)
    if figure.section != NOWHERE and building_at(ground, figure.x, figure.y) != was_in:
        army.buildings_entered.value += 1
        dice.note("{} enters {}", figure, ground.shapes[building_at(ground, figure.x, figure.y)])
    if is_engaged(figure, enemies):
        army.charges.value += 1
        dice.note("{} charges into base contact", figure)


def fight(dice: Dice, battle: Battle, figure: Fighter) -> None:
    """The figure fights each enemy in base contact, one after another, for as long as it lives."""
    rules = battle.rules
    for enemy in battle.armies[1 - figure.side].figures:
        if in_melee(figure, enemy) and figure.state == State.STANDING:
            dice.trace("melee", figure, enemy)
            dice.note("{} fights {}", figure, enemy)
            bonus, enemy_bonus = melee_bonus(rules, figure.profile.kind), melee_bonus(rules, enemy.profile.kind)
            won = clash(dice, figure.die, bonus, enemy.die, enemy_bonus) == Decision.WIN
            winner, loser = (figure, enemy) if won else (enemy, figure)
            if dies_in_melee(rules, loser.profile.kind):
                remove(battle, loser)
                winner.kills.value += 1
                battle.armies[winner.side].melee_kills.value += 1
                dice.note("{} kills {}", winner, loser)
            else:
                dice.note("{} is beaten back, but cannot die in melee", loser)
