"""A player's choices of which squad acts, and of what a figure attacks with which weapon."""

from enum import IntEnum

from balance.contract import Option, choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.dice.inlining import inline, never_inline
from balance.rulesets.wargame.heuristics import expected_wounds
from balance.rulesets.wargame.rolls import MOVED, mean_up_to
from balance.rulesets.wargame.rulebook import UNLIMITED, Attack
from balance.rulesets.wargame.sighting import nearest_seen, nearest_to, sees
from balance.rulesets.wargame.state import (
    NONE,
    Battle,
    Commander,
    Soldier,
    Squad,
    attack_entry,
    has_ammo,
    has_cover,
    measured,
)
from balance.rulesets.wargame.victory import is_near
from balance.table import HAIR, gap, within

TIE = 0.02  # how far chance settles close choices


class Urge(IntEnum):
    IDLE = 0
    IN_ACTION = 1  # it attacked when it last acted


class Aim(IntEnum):
    IN_THE_OPEN = 0
    IN_COVER = 1
    WOUNDED = 2
    WITH_A_BLAST = 3
    IN_MELEE = 4


def strike_off_fallen(game: Battle, player: Commander, side: int) -> None:
    left, kept = game.armies[1 - side].left, 0
    if player.enemy_figures != left:
        for place in range(player.enemy_squads):
            player.enemies[kept] = player.enemies[place]
            kept += player.enemies[kept].left > 0
        player.enemy_squads, player.enemy_figures = kept, left


def choose_squad(dice: Dice, game: Battle, side: int) -> Squad | None:
    player, squads = game.players[side], game.armies[side].squads
    maybe_at_random(dice, player.order, player.tactic.randomness)
    for squad in squads:
        if squad.left > 0 and not squad.acted:
            prospect = player.intents[squad.number].prospect
            worth = weigh(player.tactic, urgency=prospect * squad.left) + TIE * dice.whim()
            offer(dice, player.order, worth, Urge.IN_ACTION if prospect > 0.0 else Urge.IDLE, squad.number)
    option = choose(dice, player.order)
    return None if option is None else squads[option.target]


def choose_shot(dice: Dice, game: Battle, figure: Soldier, first: int, end: int, only: int) -> Option | None:
    """With one of the guns from `first` up to `end`, and at any enemy squad unless there is `only` one.

    The option's `target` is the squad, its `x` the figure's place in that, and its `amount` the gun's place.
    """
    player, squad = game.players[figure.side], figure.squad
    maybe_at_random(dice, player.targets, player.tactic.randomness)
    strike_off_fallen(game, player, figure.side)
    for number in range(first, end):
        gun = squad.kind.guns[number]
        if has_ammo(figure, gun) and not (gun.move_or_fire and squad.status & MOVED):
            offer_targets(dice, game, figure, number, only)
    option, intent = choose(dice, player.targets), player.intents[squad.number]
    intent.prospect = 0.0
    if option is not None:
        intent.mark, intent.prospect = option.target, option.worth
    return option


def offer_targets(dice: Dice, game: Battle, figure: Soldier, number: int, only: int) -> None:
    """Whether a lone figure is in sight is tested last, as most are not worth the shot anyway."""
    player, gun = game.players[figure.side], figure.squad.kind.guns[number]
    into_melee, is_rooted = game.book.rules.shoot_into_melee, figure.squad.kind.move == 0.0
    for index in range(player.enemy_squads):
        enemy = player.enemies[index]
        is_open = (enemy.wounds > 0) & ((enemy.foe == NONE) | into_melee) & ((only == NONE) | (only == enemy.number))
        is_lone = len(enemy.figures) == 1
        place = NONE if not is_open else 0 if is_lone else nearest_seen(figure, enemy, gun.range)
        if place == NONE:
            continue
        target = enemy.figures[place]
        apart = gap(figure, target)
        if apart <= gun.range + HAIR:
            cover = has_cover(target, figure.x, figure.y)
            worth = attack_worth(game, figure, gun, target, measured(apart), cover)
            worth += TIE * abs(worth) * dice.whim()
            pays = (worth > player.targets.bar) & ((gun.blast == 0.0) | (worth > 0.0) | is_rooted)
            if pays and (not is_lone or sees(figure, target)):
                offer(dice, player.targets, worth, aim_of(gun, enemy, cover), enemy.number, place, 0.0, number)


def aim_of(gun: Attack, enemy: Squad, cover: bool) -> Aim:
    if gun.blast > 0.0:
        return Aim.WITH_A_BLAST
    if enemy.wounds < enemy.kind.size * enemy.kind.wounds:
        return Aim.WOUNDED
    return Aim.IN_COVER if cover else Aim.IN_THE_OPEN


def choose_blade(dice: Dice, game: Battle, figure: Soldier, foe: Squad) -> int:
    """The place of the melee weapon to use, or NONE."""
    player, target = game.players[figure.side], nearest_to(figure, foe)
    maybe_at_random(dice, player.targets, player.tactic.randomness)
    for place, blade in enumerate(figure.squad.kind.blades):
        if has_ammo(figure, blade):
            offer(dice, player.targets, attack_worth(game, figure, blade, target, 0, False), Aim.IN_MELEE, place)
    option = choose(dice, player.targets)
    if option is None:
        return NONE
    player.intents[figure.squad.number].prospect = option.worth
    return option.target


@inline
def attack_worth(game: Battle, figure: Soldier, weapon: Attack, target: Soldier, distance: int, cover: bool) -> float:
    if weapon.blast == 0.0:
        worth = hit_worth(game, figure, weapon, target, distance, cover)
    else:
        worth = blast_worth(game, figure, weapon, target, distance, cover)
    worth *= game.ratings.scale
    return worth if weapon.ammo == UNLIMITED else worth / (1.0 + game.players[figure.side].tactic.thrift)


@never_inline
def blast_worth(game: Battle, figure: Soldier, weapon: Attack, target: Soldier, distance: int, cover: bool) -> float:
    worth = 0.0
    for other in game.soldiers:
        if other.wounds > 0 and other is not figure and within(target, other, weapon.blast):
            sign = 1.0 if other.side != figure.side else -1.0 * game.book.rules.friendly_fire
            worth += sign * hit_worth(game, figure, weapon, other, distance, cover)
    return worth


@inline
def hit_worth(game: Battle, figure: Soldier, weapon: Attack, target: Soldier, distance: int, cover: bool) -> float:
    """In figures, for the rolls that would really be made."""
    book, squad, enemy = game.book, figure.squad, target.squad
    hits = attack_entry(book.shoot if weapon.range > 0.0 else book.melee, weapon, squad, enemy, distance, cover)
    damage = attack_entry(book.damage, weapon, squad, enemy, distance, cover) if book.damage.given else hits
    weakest = target.wounds
    if (weapon.blast == 0.0) & (enemy.wounds != weakest):
        weakest = (enemy.wounds - 1) % enemy.kind.wounds + 1
    wounds = expected_wounds(book, hits, damage, weakest, target.wounds if weapon.blast > 0.0 else enemy.wounds)
    figures, rating = wounds / enemy.kind.wounds, game.ratings.kinds[enemy.kind.number]
    sting = mean_up_to(hits, 1) * game.ratings.stings[weapon.number] if weapon.inflicts & ~enemy.inflicted else 0.0
    menace = rating.menace
    if distance > rating.danger_zone:  # its worst is still some turns off
        menace = rating.menace_afar + (menace - rating.menace_afar) * rating.danger_zone / distance
    return weigh(
        game.players[figure.side].tactic,
        harm=figures * rating.prize,
        menace=figures * menace,
        finishing=wounds / weakest - figures,
        readiness=figures * menace * (not enemy.acted),
        holders=figures * hold_on_prizes(game, target),
        disruption=sting * menace * (0.3 if enemy.status & weapon.inflicts else 1.0),
    )


def hold_on_prizes(game: Battle, figure: Soldier) -> float:
    if figure.squad.load != NONE:
        return 4.0
    for prize in game.prizes:
        if is_near(prize, figure.x, figure.y, figure.radius):
            return 1.0
    return 0.0
