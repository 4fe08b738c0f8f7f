"""The odds and worths that a player goes by, got before play by solving the real rules. A sure kill is worth 1."""

import statistics
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any

from balance.contract import Decision, Distribution, SetupOdds
from balance.rulesets.daring_do.rules import (
    Armour,
    Kind,
    Profile,
    Rules,
    Shot,
    Training,
    can_harm,
    clash,
    dies_in_melee,
    fights_melee,
    hits,
    melee_bonus,
    roll_at_building,
    roll_needed,
    shoot,
    skill_die,
    take_hit,
    take_hit_indoors,
)
from balance.rulesets.daring_do.tactics import Tactic
from balance.rulesets.daring_do.weapons import NO_BLAST, Effect, Weapon

WIDEST_BURST = 24  # inches, that a player weighs
COVERS = 4  # a table by cover has this many entries: add 1 if the shooter has it, and 2 if the target has
_DIGITS = 12  # so that rounding never tells equal odds apart


@dataclass(frozen=True)
class Kit:
    """A profile, with its weapons in the order of `Combatant.arms`."""

    profile: Profile
    weapons: tuple[Weapon, ...]
    has_gun: bool


@dataclass(frozen=True)
class ShotOdds:
    """Of one shot at one figure. A burst has a table by cover for each radius, and the last serves for wider ones."""

    kill: tuple[float, ...]
    pin: tuple[float, ...]
    indoors: float  # the chance that a shot at its building kills it


@dataclass(frozen=True)
class Matchup:
    """How one kit fares against another."""

    shots: tuple[ShotOdds, ...]  # by weapon
    fire: tuple[float, ...]  # its kills in a turn: a table by cover for each band of range, nearest first
    melee: float  # the chance that it kills the other in melee


@dataclass(frozen=True, eq=False)
class Rating:
    """What the players make of a kit."""

    number: int  # its place in every `versus`
    versus: tuple[Matchup, ...]
    # Flat, as they are read for every enemy in turn:
    appeal: tuple[float, ...]  # of each kit, as a quarry. Armour plays no part, or a frail figure could be a lure
    threat: tuple[float, ...]  # of each kit, at close quarters
    menace: float  # how much more it matters than a plain soldier
    firepower: float  # its kills in a turn in the open, on average over the kits on the table
    shortest_range: float


@lru_cache(maxsize=64)
def rate(
    odds: SetupOdds, rules: Rules, small_arms: Weapon, kits: tuple[Kit, ...], ranges: tuple[float, ...]
) -> dict[Profile, Rating]:
    """A band of range ends at each of the `ranges`, and one more lies beyond them."""
    matchups = [tuple(_matchup(odds, rules, small_arms, kit, it.profile, ranges) for it in kits) for kit in kits]
    return {
        kit.profile: Rating(
            number,
            versus,
            appeal=tuple(_appeal(kit, each) for each in versus),
            threat=tuple(max(*each[number].fire, 0.3 * each[number].melee) + 0.01 for each in matchups),
            menace=_menace(rules, small_arms, kit),
            firepower=statistics.fmean(each.fire[0] for each in versus),
            shortest_range=min((each.range for each in kit.weapons if each.effect != Effect.SMOKE), default=0.0),
        )
        for number, (kit, versus) in enumerate(zip(kits, matchups))
    }


def _appeal(kit: Kit, matchup: Matchup) -> float:
    """A figure with a gun does not seek out a melee that it is likely to lose."""
    if any(matchup.fire):
        return 1.0
    return 0.0 if kit.has_gun and matchup.melee < 0.5 else 0.5 * matchup.melee


@lru_cache(maxsize=256)
def weigh_harms(rating: Rating, pinning: float) -> tuple[tuple[float, ...], ...]:
    """What one shot does: a table for each weapon and the shooter's cover, by radius, kit and the target's cover."""
    tables = []
    for by_kit, own_cover in product(zip(*(each.shots for each in rating.versus)), (0, 1)):
        radii = range(0, max(len(it.kill) for it in by_kit), COVERS)
        cases = [(it, min(radius, len(it.kill) - COVERS) + own_cover) for radius in radii for it in by_kit]
        tables.append(tuple(it.kill[cover] + pinning * it.pin[cover] for it, at in cases for cover in (at, at + 2)))
    return tuple(tables)


@lru_cache(maxsize=8192)
def _solved(odds: SetupOdds, roll: Any, *arguments: Any) -> Distribution:
    return odds(roll, *arguments)


def _matchup(
    odds: SetupOdds, rules: Rules, small_arms: Weapon, kit: Kit, enemy: Profile, ranges: tuple[float, ...]
) -> Matchup:
    own = kit.profile
    shots = [_shot_odds(odds, rules, small_arms, own.training, each, enemy.armour, enemy.kind) for each in kit.weapons]
    fire = []
    for nearer, cover in product((-1.0, *ranges), range(COVERS)):
        harm = [
            weapon.shots * (shot.kill[cover] + Tactic.pinning * shot.pin[cover]) * (weapon.range > nearer)
            for weapon, shot in zip(kit.weapons, shots)
        ]
        fire.append(max(harm, default=0.0) + (harm[0] * (own.guns - 1) if kit.has_gun else 0.0))
    melee = 0.0
    if fights_melee(rules, own.kind) and fights_melee(rules, enemy.kind) and dies_in_melee(rules, enemy.kind):
        sides = [(skill_die(rules, each.training), melee_bonus(rules, each.kind)) for each in (own, enemy)]
        melee = _solved(odds, clash, *sides[0], *sides[1])[Decision.WIN]
    return Matchup(tuple(shots), tuple(fire), melee)


@lru_cache(maxsize=2048)
def _shot_odds(
    odds: SetupOdds, rules: Rules, small_arms: Weapon, training: Training, weapon: Weapon, armour: Armour, kind: Kind
) -> ShotOdds:
    kill: list[float] = []
    pin: list[float] = []
    for radius in range(WIDEST_BURST + 2 if weapon.burst and rules.repeater_penalty else 1):
        for target_cover, shooter_cover in product((False, True), repeat=2):
            needed = roll_needed(rules, weapon, shooter_cover, target_cover, radius)
            hit, killed = (
                _on_any_die(weapon, each) for each in _one_die(odds, rules, training, needed, weapon, armour, kind)
            )
            kill.append(killed)
            pin.append(hit - killed if weapon.effect == Effect.PIN and can_harm(rules, weapon, kind) else 0.0)
        if not any(kill[-COVERS:] + pin[-COVERS:]):
            break
    indoors = 0.0
    if weapon.shells_buildings and weapon.effect != Effect.SMOKE:
        indoors = _solved(odds, hits, rules, training, roll_at_building(rules, weapon))[True]
        indoors *= _solved(odds, take_hit_indoors, rules, small_arms, armour)[Shot.CASUALTY]
    return ShotOdds(tuple(kill), tuple(pin), _on_any_die(weapon, indoors))


def _one_die(
    odds: SetupOdds, rules: Rules, training: Training, needed: int, weapon: Weapon, armour: Armour, kind: Kind
) -> tuple[float, float]:
    """The chances of a hit and of a kill."""
    if weapon.effect == Effect.SMOKE:
        return 0.0, 0.0
    if weapon.blast == NO_BLAST:
        shot = _solved(odds, shoot, rules, training, needed, weapon, armour, kind)
        return shot[Shot.SAVED] + shot[Shot.CASUALTY], shot[Shot.CASUALTY]
    hit = _solved(odds, hits, rules, training, needed)[True]
    return hit, hit * _solved(odds, take_hit, rules, weapon, armour, kind)[Shot.CASUALTY]


def _on_any_die(weapon: Weapon, on_each: float) -> float:
    return round(1.0 - (1.0 - on_each) ** weapon.dice, _DIGITS)


def _menace(rules: Rules, small_arms: Weapon, kit: Kit) -> float:
    def is_special(weapon: Weapon) -> bool:
        plain = replace(small_arms, name=weapon.name, range=weapon.range, thrown=weapon.thrown, shots=weapon.shots)
        return weapon != plain and (weapon.save >= small_arms.save or weapon.effect != Effect.NONE)

    kind, shots = kit.profile.kind, kit.profile.guns * (kit.weapons[0].shots if kit.has_gun else 1)
    special, shielded = any(map(is_special, kit.weapons)), not can_harm(rules, small_arms, kind)
    return 0.5 * (shots - 1) + 0.4 * special + 1.5 * shielded + 0.2 * max(melee_bonus(rules, kind), 0)
