"""A player's rules of thumb, worked out once before play. Values are in figures: one sure kill is worth 1."""

from dataclasses import dataclass

from balance.rulesets.daring_do.rules import (
    Profile,
    Rules,
    Weapon,
    armour_die,
    can_harm,
    dies_in_melee,
    fights_melee,
    hit_on,
    melee_bonus,
    save_on,
    skill_die,
)


@dataclass(frozen=True)
class Matchup:
    """How one profile fares against another."""

    firepower: tuple[float, ...]  # its kills if every shot hit: add 1 to the index in gun range, 2 in grenade range
    melee: float  # roughly the chance that it kills the other in melee
    threat: float  # the better of the two, at close quarters
    appeal: float  # as a quarry. Armour plays no part, or a frail figure could lure the enemy out of cover


@dataclass(frozen=True)
class Rating:
    """What the players make of a profile."""

    number: int  # its place in every `versus`
    versus: tuple[Matchup, ...]
    accuracy: tuple[float, ...]  # its chance to hit: add 1 to the index if it has cover, 2 if its target has
    frailty: tuple[float, ...]  # by weapon, the chance that a hit kills it
    menace: float  # how much more it matters than a plain soldier


def rate(rules: Rules, profiles: list[Profile]) -> dict[Profile, Rating]:
    distinct = list(dict.fromkeys(profiles))
    frailties = [tuple(_frailty(rules, profile, weapon) for weapon in Weapon) for profile in distinct]
    return {
        profile: Rating(
            number,
            tuple(_matchup(rules, profile, enemy, frailty) for enemy, frailty in zip(distinct, frailties)),
            tuple(
                chance(skill_die(rules, profile.training), hit_on(rules, shooter_cover, target_cover))
                for target_cover in (False, True)
                for shooter_cover in (False, True)
            ),
            frailties[number],
            _menace(rules, profile),
        )
        for number, profile in enumerate(distinct)
    }


def chance(die: int, needed: int) -> float:
    return max(die + 1 - needed, 0) / die


def _frailty(rules: Rules, profile: Profile, weapon: Weapon) -> float:
    if weapon == Weapon.NONE or not can_harm(rules, weapon, profile.kind):
        return 0.0
    return 1.0 - chance(armour_die(rules, profile.armour), save_on(rules, weapon))


def _matchup(rules: Rules, profile: Profile, enemy: Profile, frailty: tuple[float, ...]) -> Matchup:
    firepower = []
    for in_grenade_range in (False, True):
        for in_gun_range in (False, True):
            gun = frailty[profile.weapon] * (in_grenade_range if profile.weapon == Weapon.GRENADE else in_gun_range)
            grenade = frailty[Weapon.GRENADE] * (profile.grenades and in_grenade_range)
            firepower.append(max(gun, grenade) + gun * (profile.guns - 1))
    melee = 0.0
    if fights_melee(rules, profile.kind) and fights_melee(rules, enemy.kind) and dies_in_melee(rules, enemy.kind):
        die, enemy_die = skill_die(rules, profile.training), skill_die(rules, enemy.training)
        edge = (die - enemy_die) / 2 + melee_bonus(rules, profile.kind) - melee_bonus(rules, enemy.kind)
        melee = min(max(0.5 + 2 * edge / (die + enemy_die), 0.02), 0.98)
    return Matchup(tuple(firepower), melee, max(firepower[-1], 0.5 * melee), 1.0 if firepower[-1] else 0.5 * melee)


def _menace(rules: Rules, profile: Profile) -> float:
    special = profile.grenades or profile.weapon not in (Weapon.SMALL_ARMS, Weapon.NONE)
    shielded = not can_harm(rules, Weapon.SMALL_ARMS, profile.kind)
    return 0.5 * (profile.guns - 1) + 0.4 * special + 1.5 * shielded + 0.2 * max(melee_bonus(rules, profile.kind), 0)
