"""Figures, armies and a battle between two, and setting them up from a scenario."""

from dataclasses import dataclass
from typing import Annotated

from balance.contract import Counter, Game, Record, Scenario, Unit, setting
from balance.rulesets.daring_do.rules import (
    Armour,
    Kind,
    Rules,
    Training,
    Weapon,
    armour_die,
    can_harm,
    enters_buildings,
    fights_melee,
    is_large,
    melee_bonus,
    move_of,
    save_on,
    skill_die,
)
from balance.rulesets.daring_do.tactics import Tactic
from balance.table import NOWHERE, Figure, Ground, deploy, gap, make_ground, section_at

NONE = -1  # in place of a figure's index
TOUCHING = 1e-6  # bases this close are in contact
WEAPONS = tuple(weapon for weapon in Weapon if weapon != Weapon.NONE)


@dataclass(frozen=True)
class Profile:
    """What a scenario says about a unit."""

    kind: Annotated[Kind, setting("What the figure is, which gives its move.")] = Kind.INFANTRY
    training: Annotated[Training, setting("Gives the skill die, for shooting and melee.")] = Training.REGULAR
    armour: Annotated[Armour, setting("Gives the armour die.")] = Armour.NONE
    weapon: Annotated[Weapon, setting("The figure's gun.")] = Weapon.SMALL_ARMS
    guns: Annotated[int, setting("How many of that gun it fires each turn.", 1, 100)] = 1
    grenades: Annotated[bool, setting("It may throw a grenade in place of its first gun's shot.")] = False


@dataclass(eq=False, kw_only=True)
class Fighter(Figure):
    profile: Profile
    ground: Ground
    move: float
    die: int  # its skill die
    fights: bool  # in melee
    section: int = NOWHERE  # of the building that it is in
    fallen: bool = False  # a casualty of this shooting phase, not yet removed
    casualties: Counter
    kills: Counter

    # What the players make of it.
    frailty: tuple[float, ...]  # by weapon, the chance that a hit kills it
    face: float  # the chance of each face of its skill die
    prowess: float  # its mean total in melee
    menace: float  # how much more it matters than a plain soldier
    luck: float = 0.0  # drawn each turn, to settle close choices
    survival: float = 1.0  # its chance against the shots declared at it in this phase
    crowd: int = 0  # friends that a blast on it would catch
    roommates: int = 0  # friends in its section
    mark: int = NONE  # the enemy that it last shot at


@dataclass(eq=False, kw_only=True)
class Army:
    name: str
    tactic: Tactic
    figures: list[Fighter]
    left: int
    has_blasts: bool
    shots: list[Counter]  # by weapon
    kills: list[Counter]
    building_shots: Counter
    building_kills: Counter
    repeater_inches: Counter
    charges: Counter
    melee_kills: Counter
    buildings_entered: Counter


@dataclass(eq=False)
class Plan:
    """The move that a figure is planning: what it watches, what draws it, and the best goal found so far."""

    watched: list[int]  # enemies, the first of them its quarry; NONE fills the rest
    caution: float = 0.0
    pull: float = 0.0  # for each inch nearer the furthest point of its advance
    ahead_x: float = 0.0
    ahead_y: float = 0.0
    x: float = 0.0
    y: float = 0.0
    score: float = 0.0


@dataclass(eq=False)
class Aim:
    """The shot that a figure declares."""

    target: int = NONE
    weapon: Weapon = Weapon.NONE
    at_building: bool = False
    radius: int = 0


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Fighter]
    rules: Rules
    armies: list[Army]
    plan: Plan
    aim: Aim


def in_melee(figure: Fighter, enemy: Fighter) -> bool:
    return figure.fights and enemy.fights and gap(figure, enemy) <= TOUCHING


def setup(scenario: Scenario) -> Battle:
    record = Record()
    figures: list[Fighter] = []
    armies = [_army(scenario, index, record, figures) for index in range(2)]
    return Battle(record=record, figures=figures, rules=scenario.rules, armies=armies, plan=Plan([NONE] * 3), aim=Aim())


def _army(scenario: Scenario, index: int, record: Record, placed: list[Fighter]) -> Army:
    side = scenario.sides[index]
    for unit in side.units:
        placed += _muster(scenario, index, unit, record, placed)
    figures = [figure for figure in placed if figure.side == index]
    return Army(
        name=side.name,
        tactic=side.tactic,
        figures=figures,
        left=len(figures),
        has_blasts=any(
            figure.profile.grenades or figure.profile.weapon in (Weapon.REPEATER, Weapon.GRENADE) for figure in figures
        ),
        shots=[record.counter(f"{side.name}.{weapon.name.lower()}_shots") for weapon in WEAPONS],
        building_shots=record.counter(f"{side.name}.building_shots"),
        kills=[record.counter(f"{side.name}.{weapon.name.lower()}_kills") for weapon in WEAPONS],
        building_kills=record.counter(f"{side.name}.building_kills"),
        melee_kills=record.counter(f"{side.name}.melee_kills"),
        repeater_inches=record.counter(f"{side.name}.repeater_inches"),
        charges=record.counter(f"{side.name}.charges"),
        buildings_entered=record.counter(f"{side.name}.buildings_entered"),
    )


def _muster(scenario: Scenario, index: int, unit: Unit, record: Record, placed: list[Fighter]) -> list[Fighter]:
    rules: Rules = scenario.rules
    profile: Profile = unit.profile
    side = scenario.sides[index]
    casualties, kills = (record.counter(f"{side.name}.{unit.name}.{name}") for name in ("casualties", "kills"))
    radius = (rules.large_base_size if is_large(profile.kind) else rules.base_size) / 2
    ground = make_ground(
        scenario.width,
        scenario.depth,
        scenario.terrain,
        radius,
        enter_buildings=enters_buildings(rules, profile.kind),
        cover_reach=radius + rules.cover_reach,
    )
    die = skill_die(rules, profile.training)
    places = deploy(ground, unit.zone, unit.count, radius, placed, f"sides.{side.name}.{unit.name}")
    return [
        Fighter(
            name=f"{side.name} {unit.name}" + (f" {number}" if unit.count > 1 else ""),
            side=index,
            x=x,
            y=y,
            radius=radius,
            profile=profile,
            ground=ground,
            move=move_of(rules, profile.kind),
            die=die,
            fights=fights_melee(rules, profile.kind),
            section=section_at(ground, x, y),
            casualties=casualties,
            kills=kills,
            frailty=tuple(_frailty(rules, profile, weapon) for weapon in Weapon),
            face=1 / die,
            prowess=(die + 1) / 2 + melee_bonus(rules, profile.kind),
            menace=_menace(rules, profile),
        )
        for number, (x, y) in enumerate(places, 1)
    ]


def _frailty(rules: Rules, profile: Profile, weapon: Weapon) -> float:
    if weapon == Weapon.NONE or not can_harm(rules, weapon, profile.kind):
        return 0.0
    return min((save_on(rules, weapon) - 1) / armour_die(rules, profile.armour), 1.0)


def _menace(rules: Rules, profile: Profile) -> float:
    special = profile.grenades or profile.weapon not in (Weapon.SMALL_ARMS, Weapon.NONE)
    shielded = not can_harm(rules, Weapon.SMALL_ARMS, profile.kind)
    return 0.5 * (profile.guns - 1) + 0.4 * special + 1.5 * shielded + 0.2 * max(melee_bonus(rules, profile.kind), 0)
