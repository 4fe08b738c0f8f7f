"""Each kind of shot, and one melee, off the table."""

from typing import Annotated, Literal

from balance.contract import Decision, Mechanic, setting
from balance.dice import Dice, rule
from balance.rulesets.daring_do.rules import (
    Armour,
    Kind,
    Rules,
    Shot,
    Training,
    Weapon,
    clash,
    dies_in_melee,
    hit_on,
    hits,
    melee_bonus,
    repeater_hit_on,
    shoot,
    skill_die,
    take_hit,
    take_hit_indoors,
)

Skill = Annotated[Training, setting("The shooter's training.")]
Worn = Annotated[Armour, setting("The armour of whoever is shot at.")]
ShooterCover = Annotated[bool, setting("The shooter is in cover.")]
TargetCover = Annotated[bool, setting("Whoever is shot at is in cover.")]
Gun = Literal[Weapon.SMALL_ARMS, Weapon.DESTROYER, Weapon.GRENADE]
Brawler = Literal[Kind.INFANTRY, Kind.BEAST, Kind.MONSTER]


@rule
def shot(
    dice: Dice,
    rules: Rules,
    training: Skill = Training.REGULAR,
    weapon: Annotated[Gun, setting("What is fired.")] = Weapon.SMALL_ARMS,
    armour: Worn = Armour.NONE,
    target: Annotated[Kind, setting("The kind of figure shot at.")] = Kind.INFANTRY,
    shooter_cover: ShooterCover = False,
    target_cover: TargetCover = False,
) -> Shot:
    """One shot at one figure, and its armour save."""
    needed = hit_on(rules, shooter_cover, target_cover)
    result = shoot(dice, rules, training, needed, weapon, armour, target)
    dice.note("The shot needs {}+: {}", needed, result)
    return result


@rule
def repeater(
    dice: Dice,
    rules: Rules,
    training: Skill = Training.REGULAR,
    armour: Worn = Armour.NONE,
    radius: Annotated[int, setting("The radius that the shooter picks, in whole inches.", 0, 1000)] = 1,
    figures: Annotated[int, setting("The enemies within the radius, the target included.", 0, 500)] = 3,
    shooter_cover: ShooterCover = False,
    target_cover: TargetCover = False,
) -> int:
    """The casualties from one burst of a repeater."""
    needed = repeater_hit_on(rules, shooter_cover, target_cover, radius)
    casualties = 0
    for figure in range(figures):
        dice.checkpoint()
        result = shoot(dice, rules, training, needed, Weapon.REPEATER, armour, Kind.INFANTRY)
        dice.note("Figure {}, hit on {}+: {}", figure + 1, needed, result)
        casualties += int(result == Shot.CASUALTY)
    return casualties


@rule
def grenade(
    dice: Dice,
    rules: Rules,
    training: Skill = Training.REGULAR,
    armour: Worn = Armour.NONE,
    figures: Annotated[int, setting("The enemies in the blast, the target included.", 0, 500)] = 3,
    shooter_cover: ShooterCover = False,
    target_cover: TargetCover = False,
) -> int:
    """The casualties from one grenade."""
    if not hits(dice, rules, training, hit_on(rules, shooter_cover, target_cover)):
        dice.note("The grenade misses")
        return 0
    dice.note("The grenade hits")
    casualties = 0
    for figure in range(figures):
        dice.checkpoint()
        result = take_hit(dice, rules, Weapon.GRENADE, armour, Kind.INFANTRY)
        dice.note("Figure {}: {}", figure + 1, result)
        casualties += int(result == Shot.CASUALTY)
    return casualties


@rule
def building(
    dice: Dice,
    rules: Rules,
    training: Skill = Training.REGULAR,
    armour: Worn = Armour.NONE,
    figures: Annotated[int, setting("The enemies inside the building, or the section shot at.", 0, 500)] = 3,
) -> int:
    """The casualties from one destroyer shot at a building."""
    if not hits(dice, rules, training, rules.hit_building):
        dice.note("The destroyer misses the building")
        return 0
    dice.note("The destroyer hits the building")
    casualties = 0
    for figure in range(figures):
        dice.checkpoint()
        result = take_hit_indoors(dice, rules, armour)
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
        questions={
            "What does armour do against a direct hit?": "weapon armour",
            "What does cover do for the target?": "training target_cover",
        },
    ),
    Mechanic(
        "daring_do.repeater",
        repeater,
        measures="number of casualties",
        questions={"How wide a burst can a repeater fire?": "radius=0..5 training"},
    ),
    Mechanic(
        "daring_do.grenade",
        grenade,
        measures="number of casualties",
        questions={"What does a grenade do to a crowd?": "figures=1..6 armour"},
    ),
    Mechanic(
        "daring_do.building",
        building,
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
