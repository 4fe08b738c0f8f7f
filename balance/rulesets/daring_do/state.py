"""Figures, armies and a battle between two, and setting them up from a scenario."""

from dataclasses import dataclass

from balance.contract import Counter, Game, Record, Scenario, Unit
from balance.rulesets.daring_do.judgement import Judgement, judge
from balance.rulesets.daring_do.rules import (
    Profile,
    Rules,
    Weapon,
    enters_buildings,
    fights_melee,
    is_large,
    move_of,
    skill_die,
)
from balance.rulesets.daring_do.tactics import Tactic
from balance.table import Figure, Ground, Shelter, State, deploy, is_sheltered, make_ground, section_at, shelter_at

NONE = -1  # in place of a figure's index
TOUCHING = 1e-6  # bases this close are in contact
WEAPONS = tuple(weapon for weapon in Weapon if weapon != Weapon.NONE)


@dataclass(eq=False, kw_only=True)
class Fighter(Figure):
    profile: Profile
    ground: Ground
    move: float
    die: int  # its skill die
    fights: bool  # in melee
    shelter: Shelter
    section: int  # of the building that it is in
    fallen: bool = False  # a casualty of this shooting phase, not yet removed
    casualties: Counter
    kills: Counter

    # What the players make of it.
    judged: Judgement
    worth: float = 1.0  # as a target, to the other side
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

    watched: list[int]  # enemies, its quarry, and one more or NONE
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


def has_cover(figure: Fighter, from_x: float, from_y: float) -> bool:
    return is_sheltered(figure.ground, figure.shelter, figure.x, figure.y, from_x, from_y)


def in_melee(figure: Fighter, enemy: Fighter) -> bool:
    dx, dy, touch = enemy.x - figure.x, enemy.y - figure.y, figure.radius + enemy.radius + TOUCHING
    return dx * dx + dy * dy <= touch * touch and enemy.state == State.STANDING and figure.fights and enemy.fights


def setup(scenario: Scenario) -> Battle:
    record = Record()
    figures: list[Fighter] = []
    judged = judge(scenario.rules, [unit.profile for side in scenario.sides for unit in side.units])
    armies = [_army(scenario, index, judged, record, figures) for index in range(2)]
    return Battle(
        record=record, figures=figures, rules=scenario.rules, armies=armies, plan=Plan([NONE, NONE]), aim=Aim()
    )


def _army(
    scenario: Scenario, index: int, judged: dict[Profile, Judgement], record: Record, placed: list[Fighter]
) -> Army:
    side = scenario.sides[index]
    for unit in side.units:
        placed += _muster(scenario, index, unit, judged[unit.profile], record, placed)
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


def _muster(
    scenario: Scenario, index: int, unit: Unit, judged: Judgement, record: Record, placed: list[Fighter]
) -> list[Fighter]:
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
            die=skill_die(rules, profile.training),
            fights=fights_melee(rules, profile.kind),
            shelter=shelter_at(ground, x, y),
            section=section_at(ground, x, y),
            casualties=casualties,
            kills=kills,
            judged=judged,
        )
        for number, (x, y) in enumerate(places, 1)
    ]
