"""The standard weapons, a scenario's own, and which of them a squad carries."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from balance.contract import BadInput
from balance.rulesets.crunchzap.rules import Profile, Rules
from balance.rulesets.crunchzap.weapons import ENDLESS, Effect, Weapon, WeaponProfile

GUN, PSYCH_GRENADE = "gun", "psych_grenade"
STANDARD = {GUN: WeaponProfile(), PSYCH_GRENADE: WeaponProfile(thrown=True, damage=0, effect=Effect.MORALE_CHECK)}


@lru_cache(maxsize=1024)
def weapon_of(rules: Rules, name: str, profile: WeaponProfile) -> Weapon:
    if fault := _fault(profile):
        raise BadInput(f"weapons.{name}: {fault}")
    words = name.replace("_", " ")
    if profile.thrown:
        told = f"{'an' if words[:1].lower() in 'aeiou' else 'a'} {words}"
    else:
        told = "" if name == GUN else f" with the {words}"
    values: dict[str, Any] = {"range": rules.grenade_range if profile.thrown else rules.weapon_range}
    values |= {"ammo": ENDLESS}
    values |= {field: value for field, value in vars(profile).items() if value is not None}
    values["dice"], values["die"] = (2, rules.die_sides) if profile.dice is None else _pool(name, str(profile.dice))
    values["overheats"] &= not profile.thrown
    return Weapon(told, **values)


def _pool(name: str, dice: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9]|10)?d(\d\d?|100)", dice.replace(" ", ""))
    if not found:
        raise BadInput(
            f"weapons.{name}.dice: '{dice}' will not do. Give the plain dice that are added up to hit, such as 3d6, "
            "up to 10d100. A bonus goes in `accuracy`, and the number of rolls in `shots`."
        )
    return int(found[1] or 1), int(found[2])


def _fault(profile: WeaponProfile) -> str:
    if profile.effect != Effect.SMOKE:
        if profile.range == 0:
            return "Crunchzap has no melee. Give a range in inches, such as 1."
        return 'only smoke `lasts`. Remove that, or write effect = "smoke".' if profile.lasts > 1 else ""
    if not profile.thrown or profile.blast == 0:
        return "smoke is a grenade, and its cloud has a radius. Write thrown = true, and give a `blast` such as 3."
    for field in ("shots", "dice", "accuracy", "damage", "pierce"):
        if str(getattr(profile, field)) not in (str(getattr(WeaponProfile, field)), "0"):
            return f"smoke makes one cloud, with no roll and no harm, so `{field}` would change nothing. Remove it."
    return ""


def names_carried(profile: Profile, weapons: Mapping[str, Weapon]) -> list[str]:
    """Grenades first, as they land first. A squad that lists no gun has the standard one."""
    names = dict.fromkeys([*profile.weapons, *[PSYCH_GRENADE] * profile.grenades])
    guns = [name for name in names if not weapons[name].thrown]
    return [name for name in names if weapons[name].thrown] + (guns or [GUN] * (GUN not in names))
