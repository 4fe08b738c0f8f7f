"""Each kind of shot, and one melee, off the table."""

from typing import Annotated, Any, Literal

from balance.contract import Decision, Mechanic, setting
from balance.dice import Dice, rule
from balance.rulesets.daring_do.armoury import written_weapon
from balance.rulesets.daring_do.rules import (
    Armour,
    Kind,
    Rules,
    Shot,
    Training,
    clash,
    dies_in_melee,
    hits,
    melee_bonus,
    roll_at_building,
    roll_needed,
    shoot,
    skill_die,
    take_hit,
    take_hit_indoors,
)
from balance.rulesets.daring_do.weapons import Weapon, Written

Skill = Annotated[Training, setting("The shooter's training.")]
Worn = Annotated[Armour, setting("The armour of whoever is shot at.")]
ShooterCover = Annotated[bool, setting("The shooter is in cover.")]
TargetCover = Annotated[bool, setting("Whoever is shot at is in cover.")]
Gun = Literal[Written.SMALL_ARMS, Written.DESTROYER, Written.GRENADE]
Brawler = Literal[Kind.INFANTRY, Kind.BEAST, Kind.MONSTER]


def _shot(
    rules: Rules,
    training: Skill = Training.REGULAR,
    weapon: Annotated[Gun, setting("What is fired.")] = Written.SMALL_ARMS,
    armour: Worn = Armour.NONE,
    target: Annotated[Kind, setting("The kind of figure shot at.")] = Kind.INFANTRY,
    shooter_cover: ShooterCover = False,
    target_cover: TargetCover = False,
) -> tuple[Any, ...]:
    fired = written_weapon(rules, weapon)
    return rules, training, roll_needed(rules, fired, shooter_cover, target_cover, 0), fired, armour, target


@rule
def shot(dice: Dice, rules: Rules, training: Training, needed: int, weapon: Weapon, armour: Armour, kind: Kind) -> Shot:
    """One shot at one figure, and its armour save."""
    result = shoot(dice, rules, training, needed, weapon, armour, kind)
    dice.note("The shot needs {}+: {}", needed, result)
    return result


def _repeater(
    rules: Rules,
    training: Skill = Training.REGULAR,
    armour: Worn = Armour.NONE,
    radius: Annotated[int, setting("The radius that the shooter picks, in whole inches.", 0, 1000)] = 1,
    figures: Annotated[int, setting("The enemies within the radius, the target included.", 0, 500)] = 3,
    shooter_cover: ShooterCover = False,
    target_cover: TargetCover = False,
) -> tuple[Any, ...]:
    fired = written_weapon(rules, Written.REPEATER)
    return rules, training, roll_needed(rules, fired, shooter_cover, target_cover, radius), fired, armour, figures


@rule
def repeater(
    dice: Dice, rules: Rules, training: Training, needed: int, weapon: Weapon, armour: Armour, figures: int
) -> int:
    """The casualties from one burst of a repeater."""
    casualties = 0
    for figure in range(figures):
        dice.checkpoint()
        result = shoot(dice, rules, training, needed, weapon, armour, Kind.INFANTRY)
        dice.note("Figure {}, hit on {}+: {}", figure + 1, needed, result)
        casualties += int(result == Shot.CASUALTY)
    return casualties


def _grenade(
    rules: Rules,
    training: Skill = Training.REGULAR,
    armour: Worn = Armour.NONE,
    figures: Annotated[int, setting("The enemies in the blast, the target included.", 0, 500)] = 3,
    shooter_cover: ShooterCover = False,
    target_cover: TargetCover = False,
) -> tuple[Any, ...]:
    thrown = written_weapon(rules, Written.GRENADE)
    return rules, training, roll_needed(rules, thrown, shooter_cover, target_cover, 0), thrown, armour, figures


@rule
def grenade(
    dice: Dice, rules: Rules, training: Training, needed: int, weapon: Weapon, armour: Armour, figures: int
) -> int:
    """The casualties from one grenade."""
    if not hits(dice, rules, training, needed):
        dice.note("The grenade misses")
        return 0
    dice.note("The grenade hits")
    casualties = 0
    for figure in range(figures):
        dice.checkpoint()
        result = take_hit(dice, rules, weapon, armour, Kind.INFANTRY)
        dice.note("Figure {}: {}", figure + 1, result)
        casualties += int(result == Shot.CASUALTY)
    return casualties


def _building(
    rules: Rules,
    training: Skill = Training.REGULAR,
    armour: Worn = Armour.NONE,
    figures: Annotated[int, setting("The enemies inside the building, or the section shot at.", 0, 500)] = 3,
) -> tuple[Any, ...]:
    needed = roll_at_building(rules, written_weapon(rules, Written.DESTROYER))
    return rules, training, needed, written_weapon(rules, Written.SMALL_ARMS), armour, figures


@rule
def building(
    dice: Dice, rules: Rules, training: Training, needed: int, small_arms: Weapon, armour: Armour, figures: int
) -> int:
    """The casualties from one destroyer shot at a building."""
    if not hits(dice, rules, training, needed):
        dice.note("The destroyer misses the building")
        return 0
    dice.note("The destroyer hits the building")
    casualties = 0
    for figure in range(figures):
        dice.checkpoint()
        result = take_hit_indoors(dice, rules, small_arms, armour)
        dice.note("Figure {}: {}", figure + 1, result)
        casualties += int(result == Shot.CASUALTY)
    return casualties


@rule
def melee(
    dice: Dice,
    rules: Rules,
    training: Annotated[Training, setting("Our figure's training.")] = Training.REGULAR,
    kind: Annotated[Brawler, setting("Our figure's kind. Vehicles take no part in melee.")] = Kind.INFANTRY,
    enemy_training: Annotated[Training, setting("The enemy's training.")] = Training.REGULAR,
    enemy_kind: Annotated[Brawler, setting("The enemy's kind.")] = Kind.INFANTRY,
) -> Decision:
    """Two figures in base contact fight until one is killed."""
    die, enemy_die = skill_die(rules, training), skill_die(rules, enemy_training)
    while True:
        dice.checkpoint()
        result = clash(dice, die, melee_bonus(rules, kind), enemy_die, melee_bonus(rules, enemy_kind))
        if dies_in_melee(rules, enemy_kind if result == Decision.WIN else kind):
            return result


MECHANICS = (
    Mechanic(
        "daring_do.shot",
        shot,
        _shot,
        questions={
            "What does armour do against a direct hit?": "weapon armour",
            "What does cover do for the target?": "training target_cover",
        },
    ),
    Mechanic(
        "daring_do.repeater",
        repeater,
        _repeater,
        measures="number of casualties",
        questions={"How wide a burst can a repeater fire?": "radius=0..5 training"},
    ),
    Mechanic(
        "daring_do.grenade",
        grenade,
        _grenade,
        measures="number of casualties",
        questions={"What does a grenade do to a crowd?": "figures=1..6 armour"},
    ),
    Mechanic(
        "daring_do.building",
        building,
        _building,
        measures="number of casualties",
        questions={"How safe is a building from a destroyer?": "armour"},
    ),
    Mechanic(
        "daring_do.melee",
        melee,
        questions={
            "Who wins a melee?": "training enemy_training",
            "Can infantry fight beasts and monsters?": "training enemy_kind",
        },
    ),
)
