"""Shooting and melee."""

from balance.dice import Dice
from balance.rulesets.wargame.aftermath import wound
from balance.rulesets.wargame.player import choose_blade, choose_shot
from balance.rulesets.wargame.rolls import hit_damage, shot, strike
from balance.rulesets.wargame.rulebook import UNLIMITED, Attack
from balance.rulesets.wargame.rules import Excess, Fired, Shock, StrikeBack, TurnOrder
from balance.rulesets.wargame.sighting import nearest_to
from balance.rulesets.wargame.state import (
    NONE,
    Battle,
    Soldier,
    Squad,
    attack_entry,
    has_ammo,
    has_cover,
    may_attack,
    measured,
)
from balance.table import State, gap, within


def attack(dice: Dice, game: Battle, squad: Squad) -> None:
    if squad.left == 0 or not may_attack(game, squad):
        return
    if squad.foe == NONE:
        shoot(dice, game, squad)
        return
    foe, rules = game.armies[1 - squad.side].squads[squad.foe], game.book.rules
    fight(dice, game, squad, foe, True)
    answers = rules.strike_back != StrikeBack.NEVER and rules.turn_order != TurnOrder.SIMULTANEOUS
    if answers and not foe.status & game.book.stop_attacks:
        fight(dice, game, foe, squad, rules.strike_back == StrikeBack.TOGETHER)


def shoot(dice: Dice, game: Battle, squad: Squad) -> None:
    """Each figure shoots in turn, and knows how the shots before it went."""
    guns, enemies, only = squad.kind.guns, game.armies[1 - squad.side].squads, NONE
    fires_all = game.book.rules.weapons_used == Fired.ALL
    for figure in squad.figures:
        if figure.state == State.STANDING or figure.state == State.DOWN:
            for first in range(len(guns) if fires_all else min(len(guns), 1)):
                option = choose_shot(dice, game, figure, first, first + 1 if fires_all else len(guns), only)
                if option is not None:
                    only = NONE if game.book.rules.split_fire else option.target
                    use(dice, game, figure, guns[int(option.amount)], enemies[option.target].figures[int(option.x)])


def fight(dice: Dice, game: Battle, squad: Squad, foe: Squad, with_the_fallen: bool) -> None:
    fights_with_all = game.book.rules.weapons_used == Fired.ALL
    for figure in squad.figures:
        if figure.state == State.STANDING or (figure.state == State.DOWN and with_the_fallen):
            chosen = NONE if fights_with_all or foe.wounds == 0 else choose_blade(dice, game, figure, foe)
            for place, blade in enumerate(squad.kind.blades):
                if (fights_with_all or place == chosen) and foe.wounds > 0 and has_ammo(figure, blade):
                    use(dice, game, figure, blade, nearest_to(figure, foe))


def use(dice: Dice, game: Battle, figure: Soldier, weapon: Attack, target: Soldier) -> None:
    """A blast attacks each figure under it separately."""
    figure.attacks.value += 1
    if weapon.ammo != UNLIMITED:
        figure.ammo[weapon.pouch] -= 1
    dice.trace("shot" if weapon.range > 0.0 else "melee", figure, target)
    if weapon.blast == 0.0:
        resolve(dice, game, figure, weapon, target, target)
        return
    dice.trace("blast", target, weapon.blast + target.radius)
    for other in game.soldiers:
        at_risk = other.side != figure.side or (game.book.rules.friendly_fire and other is not figure)
        if other.wounds > 0 and at_risk and within(target, other, weapon.blast):
            resolve(dice, game, figure, weapon, target, other)


def resolve(dice: Dice, game: Battle, figure: Soldier, weapon: Attack, aimed_at: Soldier, target: Soldier) -> None:
    book, squad, enemy, distance, cover = game.book, figure.squad, target.squad, 0, False
    if weapon.range > 0.0:
        distance, cover = measured(gap(figure, aimed_at)), has_cover(target, figure.x, figure.y)
        hits = shot(dice, attack_entry(book.shoot, weapon, squad, enemy, distance, cover).roll)
        told = "{} shoots at {}{}, {} away and in cover: {} {}" if cover else "{} shoots at {}{}, {} away: {} {}"
        dice.note(told, figure, target, weapon.told, distance, hits, book.results[int(hits != 1)])
    else:
        hits = strike(dice, attack_entry(book.melee, weapon, squad, enemy, 0, False).roll)
        dice.note("{} strikes at {}{}: {} {}", figure, target, weapon.told, hits, book.results[int(hits != 1)])
    if hits <= 0:
        return
    enemy.inflicted |= weapon.inflicts
    enemy.shock, game.unsettled = max(enemy.shock, Shock.HIT.value), True
    is_alone, carries_over = weapon.blast > 0.0, book.rules.excess == Excess.CARRIED
    before = enemy.fallen
    if book.damage.given:
        roll = attack_entry(book.damage, weapon, squad, enemy, distance, cover).roll
        while hits > 0 and (target.wounds if is_alone else enemy.wounds) > 0:
            hits, wounds = hits - 1, hit_damage(dice, roll)
            dice.note("A hit does {} wound" if wounds == 1 else "A hit does {} wounds", wounds)
            wound(dice, game, target, wounds, is_alone, carries_over)
    else:
        wound(dice, game, target, hits, is_alone, carries_over)
    figure.kills.value += (enemy.fallen - before) * (enemy.side != figure.side)
