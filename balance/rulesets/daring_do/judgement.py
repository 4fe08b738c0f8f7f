"""A player's rules of thumb, which moving and aiming share. Values are in figures: one sure kill is worth 1."""

from balance.dice import Dice
from balance.rulesets.daring_do.rules import Rules, Weapon, dies_in_melee, range_of
from balance.rulesets.daring_do.state import Army, Fighter
from balance.table import HAIR


def at_random(dice: Dice, army: Army) -> bool:
    return army.tactic.randomness > 0.0 and dice.whim() < army.tactic.randomness


def worth(army: Army, figure: Fighter) -> float:
    return 1.0 + army.tactic.priority * figure.menace + 0.02 * figure.luck


def accuracy(shooter: Fighter, needed: int) -> float:
    return max(shooter.die + 1 - needed, 0) * shooter.face


def bite(rules: Rules, weapon: Weapon, target: Fighter, apart: float) -> float:
    """The chance that a hit at this distance kills."""
    return target.frailty[weapon] if apart <= range_of(rules, weapon) + HAIR else 0.0


def firepower(rules: Rules, shooter: Fighter, target: Fighter, apart: float) -> float:
    """The kills to expect if every gun hit."""
    profile = shooter.profile
    gun = bite(rules, profile.weapon, target, apart)
    first = max(gun, bite(rules, Weapon.GRENADE, target, apart)) if profile.grenades else gun
    return first + gun * (profile.guns - 1)


def melee_odds(rules: Rules, figure: Fighter, enemy: Fighter) -> float:
    """Roughly the chance that the figure kills the enemy in melee."""
    if not (figure.fights and enemy.fights and dies_in_melee(rules, enemy.profile.kind)):
        return 0.0
    return min(max(0.5 + 2.0 * (figure.prowess - enemy.prowess) / (figure.die + enemy.die), 0.02), 0.98)
