"""The starship skirmish's rules: its settings, and the rolls that mechanics and whole games share."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance.contract import assumed, inferred, setting, written
from balance.dice import Dice, rule
from balance.table import HAIR

STATS = range(1, 7)


class Band(IntEnum):
    SHORT = 0
    MEDIUM = 1
    LONG = 2


OUT_OF_RANGE = len(Band)  # in place of a band


class System(IntEnum):
    SUCCESS_DICE = 0
    AUTO_HIT = 1


class Damage(IntEnum):
    ONE = 0
    MARGIN = 1


class Mission(IntEnum):
    CARNAGE = 0
    PICKUP = 1


@dataclass(frozen=True)
class Combat:
    """The settings that decide one attack."""

    system: Annotated[
        System, written("Opposed pools of dice, or the older system, which we play as a d6 at or under the stat.")
    ] = System.SUCCESS_DICE
    damage: Annotated[
        Damage,
        assumed("A successful attack takes one hull point, or the difference in successes: the author is silent."),
    ] = Damage.ONE
    die_sides: Annotated[int, written("The sides of each attack and defence die.", 2, 1000)] = 6
    short_success: Annotated[int, written("An attack die succeeds on this or more at short range.", 1, 1000)] = 4
    medium_success: Annotated[int, written("An attack die succeeds on this or more at medium range.", 1, 1000)] = 5
    long_success: Annotated[int, written("An attack die succeeds on this or more at long range.", 1, 1000)] = 6
    defence_dice: Annotated[int, written("The defender rolls this many dice, less its stat.", 0, 1000)] = 7
    defence_success: Annotated[int, written("A defence die succeeds on this or more.", 1, 1000)] = 5
    range_affects_defence: Annotated[
        bool, inferred("Defence dice need the attack's number. Off, as the author gives range only for the attacker.")
    ] = False
    extra_attack_dice: Annotated[
        int, assumed("Dice that every attacker adds to its stat. The author has none.", 0, 1000)
    ] = 0


def _hull(stat: int) -> object:
    return assumed(f"Hull points of a stat {stat} ship. The author wants them but gives none.", 1, 1000, (2, 3))


@dataclass(frozen=True)
class Rules:
    combat: Combat = Combat()

    hull_1: Annotated[int, _hull(1)] = 1
    hull_2: Annotated[int, _hull(2)] = 1
    hull_3: Annotated[int, _hull(3)] = 1
    hull_4: Annotated[int, _hull(4)] = 1
    hull_5: Annotated[int, _hull(5)] = 1
    hull_6: Annotated[int, _hull(6)] = 1

    base_size: Annotated[float, written("The side of a ship's square base, in inches.", 0.1, 100)] = 2.0
    step: Annotated[float, written("The length of one step, in inches.", 0.1, 100)] = 2.0
    must_move: Annotated[bool, written("Standing still is forbidden.")] = True
    steps_per_stat: Annotated[
        int, inferred("Steps a ship may take for each point of its stat, since a high stat is fast.", 1, 20, (2,))
    ] = 1
    front_to_back: Annotated[
        bool, inferred("A move runs from the base's front to its back, since one step shifts a ship 4 inches.")
    ] = True

    alternate_ships: Annotated[
        bool, assumed("After the roll-off the sides alternate ships. Off, the winner's whole fleet acts first.")
    ] = True
    short_range: Annotated[float, assumed("Short range ends here. The author names no distances.", 0, 1000, (4, 8))] = (
        6.0
    )
    medium_range: Annotated[float, assumed("Medium range ends here, in inches.", 0, 1000, (9, 15))] = 12.0
    long_range: Annotated[float, assumed("Long range ends here, and no attack goes further.", 0, 1000, (14, 24))] = 18.0
    asteroids_block_sight: Annotated[bool, assumed("No ship attacks through an asteroid.")] = True
    asteroids_block_movement: Annotated[bool, assumed("No ship flies through an asteroid or ends on one.")] = True
    turn_limit: Annotated[int, assumed("After this many turns the side that is ahead wins.", 1, 1000, (15, 60))] = 30

    mission: Annotated[Mission, written("Destroy the other fleet, or fetch cargo from the asteroid base.")] = (
        Mission.CARNAGE
    )
    crates: Annotated[
        int, assumed("Crates on the asteroid base: enough that slow ships still find some.", 0, 10_000, (21, 84))
    ] = 42
    cargo_hold: Annotated[
        int, assumed("A ship holds this many crates, less its stat, since low stats carry the cargo.", 0, 1000, (5, 9))
    ] = 7
    crate_points: Annotated[int, assumed("Victory points for each crate brought home.", 0, 1000)] = 1
    asteroid_base_size: Annotated[
        float, assumed("The diameter of the central asteroid base, in inches.", 0, 1000, (2, 8))
    ] = 4.0
    lost_crates_return: Annotated[
        bool, assumed("A destroyed ship's crates go back to the asteroid base. Off, they are lost.")
    ] = False


Stat = Annotated[int, inferred("The ship's one stat: high is fast and hits hard, low is slow and tough.", 1, 6)]
EnemyStat = Annotated[int, inferred("The enemy ship's stat.", 1, 6)]
Range = Annotated[Band, setting("The range between the ships.")]


@dataclass(frozen=True)
class Profile:
    """What a scenario says about a unit of ships."""

    stat: Stat = 3
    hull: Annotated[int | None, setting("Hull points; by default, those of the ship's stat.", 1, 1000)] = None


def hull_of(rules: Rules, stat: int) -> int:
    """For setting up: compiled code cannot look a field up by name."""
    return getattr(rules, f"hull_{stat}")


def shift(rules: Rules, steps: int) -> float:
    """How far a move of this many steps takes the ship's centre."""
    return steps * rules.step + (rules.base_size if rules.front_to_back else 0.0)


def band_at(rules: Rules, gap: float) -> Band:
    """The band of a distance from base to base that is within long range."""
    if gap <= rules.short_range + HAIR:
        return Band.SHORT
    return Band.MEDIUM if gap <= rules.medium_range + HAIR else Band.LONG


def band_or_beyond(rules: Rules, gap: float) -> int:
    return int(band_at(rules, gap)) if gap <= rules.long_range + HAIR else OUT_OF_RANGE


def success_on(combat: Combat, band: Band) -> int:
    if band == Band.SHORT:
        return combat.short_success
    return combat.long_success if band == Band.LONG else combat.medium_success


def defence_on(combat: Combat, band: Band) -> int:
    return success_on(combat, band) if combat.range_affects_defence else combat.defence_success


def defence_pool(combat: Combat, stat: int) -> int:
    return max(combat.defence_dice - stat, 0)


@rule
def attack(dice: Dice, stat: int, enemy_stat: int, band: Band, combat: Combat) -> int:
    """The damage that one attack does."""
    if combat.system == System.AUTO_HIT:
        damage = int(dice.roll(combat.die_sides) <= stat)
        dice.note("Stat {} needs its stat or less: {} damage", stat, damage)
        return damage
    hits = dice.successes(stat + combat.extra_attack_dice, combat.die_sides, success_on(combat, band))
    dice.note("Stat {} attacks on {}+ and scores {}", stat, success_on(combat, band), hits)
    blocks = dice.successes(defence_pool(combat, enemy_stat), combat.die_sides, defence_on(combat, band))
    damage = max(hits - blocks, 0) if combat.damage == Damage.MARGIN else int(hits > blocks)
    dice.note("Stat {} defends on {}+ and scores {}: {} damage", enemy_stat, defence_on(combat, band), blocks, damage)
    return damage
