"""The four written weapons, and a scenario's own, which are built on them."""

from dataclasses import replace
from functools import lru_cache

from balance.contract import BadInput
from balance.rulesets.daring_do.rules import Rules
from balance.rulesets.daring_do.weapons import NO_BLAST, Effect, Weapon, WeaponProfile, Written

WRITTEN = {each.name.lower(): WeaponProfile(follows=each) for each in Written}
_COUNTED_APART = ("building", "melee")


def written_weapon(rules: Rules, which: Written) -> Weapon:
    reach, radius = rules.gun_range, rules.grenade_radius
    repeater_save = rules.destroyer_save if rules.repeater_as_destroyer else rules.small_arms_save
    return (
        Weapon("small arms", reach, rules.small_arms_save),
        Weapon("repeater", reach, repeater_save, burst=True),
        Weapon("grenade", rules.grenade_range, rules.grenade_save, blast=radius, harms_vehicles=True, thrown=True),
        Weapon("destroyer", reach, rules.destroyer_save, harms_vehicles=True, shells_buildings=True),
    )[which]


@lru_cache(maxsize=1024)
def weapon_of(rules: Rules, name: str, profile: WeaponProfile) -> Weapon:
    given = {field: value for field, value in vars(profile).items() if value is not None and field != "follows"}
    if profile.blast == 0:
        given["blast"] = NO_BLAST
    weapon = replace(written_weapon(rules, profile.follows), name=name.replace("_", " "), **given)
    if fault := _fault(name, profile, weapon):
        raise BadInput(f"weapons.{name}: {fault}")
    return weapon


def _fault(name: str, profile: WeaponProfile, weapon: Weapon) -> str:
    if name.casefold() in _COUNTED_APART:
        return f"the name is taken by the column `{name.casefold()}_kills`. Choose another."
    if profile.range == 0:
        return "Daring-Do's melee uses no weapons. Give a range in inches, or change the unit's `training` or `kind`."
    if weapon.burst and weapon.blast != NO_BLAST:
        return "it cannot have both a burst and a blast. Write `burst = false` or `blast = 0`."
    if weapon.effect != Effect.SMOKE:
        return ""
    if weapon.blast <= 0:
        return "smoke needs a `blast`, which is the radius of its cloud. Give one."
    for field in ("shots", "dice", "accuracy", "save", "shells_buildings"):
        if getattr(profile, field) not in (getattr(WeaponProfile, field), False):
            return f"smoke makes one cloud, with no roll and no harm, so `{field}` would change nothing. Remove it."
    return ""
