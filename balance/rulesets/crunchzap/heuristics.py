"""How a player sizes up squads and places, in wounds that it expects to deal and to take."""

from balance.rulesets.crunchzap.rules import Rules, Training, shot_modifier
from balance.rulesets.crunchzap.squads import casualties, has_cover, is_enemy, leader_down
from balance.rulesets.crunchzap.state import Battle, Place, Squad
from balance.table import gap, gap_from, in_sight


def chance_of(rules: Rules, total: int) -> float:
    """The chance of this total or more on two dice. For setting up."""
    sides = rules.die_sides
    return sum(min(max(sides + first + 1 - total, 0), sides) for first in range(1, sides + 1)) / sides**2


def accuracies(rules: Rules, training: Training) -> tuple[float, ...]:
    both = (False, True)
    return tuple(
        chance_of(rules, rules.hit_on - shot_modifier(rules, training, aimed, cover, pinned))
        for aimed in both
        for cover in both
        for pinned in both
    )


def accuracy(squad: Squad, aimed: bool, cover: bool) -> float:
    return squad.accuracy[4 * aimed + 2 * cover + squad.pinned]


def size_up(game: Battle, squad: Squad) -> None:
    """Bring the squad's softness and frailty up to date."""
    if squad.place != Place.GONE:
        squad.softness = game.armour_fails
        if squad.vehicle is None:
            squad.softness = 1.0 - (1.0 - game.shield_fails) * squad.shielded / squad.living
        squad.frailty = min(0.2 * casualties(squad), 1.0) + 0.4 * leader_down(squad) + 1.0 * squad.pinned


def grenade_worth(squad: Squad, target: Squad) -> float:
    """A volley forces one check at most, so a grenade adds less the likelier the other shots are to wound."""
    other_wounds = max(squad.shooters - 1, 0) * accuracy(squad, False, False) * target.softness
    return squad.army.tactic.grenade / (1.0 + other_wounds)


def hit_worth(game: Battle, squad: Squad, target: Squad, away: float) -> float:
    """What each of the squad's hits on the target is worth, with a grenade in place of a shot where that pays."""
    tactic = squad.army.tactic
    worth = target.softness if away <= game.rules.weapon_range else 0.0
    if squad.has_grenades and away <= game.rules.grenade_range and game.rules.grenades_per_volley > 0:
        worth += max(grenade_worth(squad, target) - worth, 0.0) / max(squad.shooters, 1)
    return worth * (1.0 + tactic.focus * target.frailty)


def outlook(game: Battle, squad: Squad, x: float, y: float) -> tuple[float, float, float]:
    """From (x, y): the worth of one shot at the best target, of one aimed shot, and the wounds that it risks there."""
    ground, reach = game.ground, max(game.rules.weapon_range, game.rules.grenade_range)
    shot = aimed = hits = 0.0
    for enemy in game.squads:
        if is_enemy(squad, enemy):
            away = gap_from(x, y, squad, enemy)
            if away <= reach and in_sight(ground, x, y, enemy.x, enemy.y):
                worth = hit_worth(game, squad, enemy, away)
                cover = has_cover(game, enemy, enemy.x, enemy.y, x, y)
                shot = max(shot, worth * accuracy(squad, False, cover))
                aimed = max(aimed, worth * accuracy(squad, True, cover))
                hits += enemy.shooters * accuracy(enemy, True, has_cover(game, squad, x, y, enemy.x, enemy.y))
    return shot, aimed, hits * squad.softness


def nearest_enemy(game: Battle, squad: Squad) -> Squad:
    """With no enemy on the table, the squad itself: there is nowhere to go."""
    nearest, least = squad, 0.0
    for enemy in game.squads:
        if is_enemy(squad, enemy):
            # Mirrored tables are full of equal distances, which rounding must not settle.
            away = gap(squad, enemy)
            if nearest is squad or away < least - 1e-6:
                nearest, least = enemy, away
    return nearest
