"""Ships, fleets and a battle between two, and setting them up from a scenario."""

import math
from dataclasses import dataclass, field
from functools import cache
from statistics import NormalDist
from typing import Annotated

from balance.contract import Counter, Game, Record, Scenario, Side, setting
from balance.rulesets.starship.rules import (
    Band,
    Combat,
    Damage,
    Mission,
    Rules,
    Stat,
    System,
    defence_on,
    defence_pool,
    hull_of,
    shift,
    success_on,
)
from balance.rulesets.starship.tactics import Tactic
from balance.table import HAIR, Figure, Ground, deploy, make_ground

STATS = range(1, 7)


@dataclass(frozen=True)
class Profile:
    """What a scenario says about a unit of ships."""

    stat: Stat = 3
    hull: Annotated[int | None, setting("Hull points; by default, those of the ship's stat.", 1, 1000)] = None


@dataclass(frozen=True)
class Prospect:
    """What a player expects of an attack."""

    chance: float
    damage: float


@dataclass(eq=False, kw_only=True)
class Ship(Figure):
    stat: int
    hull: int
    most_steps: int
    reach: float  # its longest move
    hold: int  # the crates it can carry
    cargo: int = 0
    acted: bool = False
    urgency: float = 0.0  # the most urgent ship of a fleet acts next
    prospects: tuple[tuple[Prospect, ...], ...]  # of its attacks, by the enemy's stat less 1 and by band
    casualties: Counter
    kills: Counter
    crates_scored: Counter


@dataclass(frozen=True)
class Edge:
    """A table edge. A base that touches it has its centre where `x * inward_x + y * inward_y == level`."""

    inward_x: float
    inward_y: float
    level: float


@dataclass(eq=False, kw_only=True)
class Fleet:
    name: str
    tactic: Tactic
    ships: list[Ship]
    home: Edge
    ships_left: int
    waiting: int = 0  # ships yet to act this turn
    aboard: int = 0  # crates
    attacks: list[Counter]  # by band
    damage: Counter
    steps: Counter
    crates_loaded: Counter
    crates_lost: Counter
    crates_scored: Counter


@dataclass(eq=False)
class Contact:
    """An enemy as the acting ship weighs it: by band, what attacking it is worth and what it could do in return."""

    ship: Ship
    gain: list[float] = field(default_factory=lambda: [0.0] * len(Band))
    risk: list[float] = field(default_factory=lambda: [0.0] * len(Band))


@dataclass(eq=False)
class Course:
    """The move that the acting ship is planning: what draws it, and the best end found so far."""

    goal_x: float = 0.0
    goal_y: float = 0.0
    pull: float = 0.0  # for each inch nearer the goal
    hauling: bool = False
    x: float = 0.0
    y: float = 0.0
    steps: int = 0
    score: float = 0.0


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Figure]
    rules: Rules
    ground: Ground
    fleets: list[Fleet]
    base: Figure  # the asteroid base, which is on the table only in pickup
    crates: int  # still on the base
    quiet_turns: int = 0  # since the last damage or delivery
    course: Course
    contacts: list[Contact]
    contact_count: int = 0


def inches_from(edge: Edge, x: float, y: float) -> float:
    """How far a base at this point is from touching the edge."""
    return x * edge.inward_x + y * edge.inward_y - edge.level


def touches_base(battle: Battle, ship: Ship, x: float, y: float) -> bool:
    base = battle.base
    touch = base.radius + ship.radius + HAIR
    return (x - base.x) * (x - base.x) + (y - base.y) * (y - base.y) <= touch * touch


def setup(scenario: Scenario) -> Battle:
    rules: Rules = scenario.rules
    ground = make_ground(scenario.width, scenario.depth, scenario.terrain, rules.base_size / 2)
    record = Record()
    ships: list[Ship] = []
    fleets = [_fleet(scenario, index, ground, record, ships) for index in range(2)]
    base = Figure(
        name="the asteroid base", side=-1, x=ground.width / 2, y=ground.depth / 2, radius=rules.asteroid_base_size / 2
    )
    pickup = rules.mission == Mission.PICKUP
    return Battle(
        record=record,
        figures=[*ships, base] if pickup else [*ships],
        rules=rules,
        ground=ground,
        fleets=fleets,
        base=base,
        crates=rules.crates if pickup else 0,
        course=Course(),
        contacts=[Contact(ship) for ship in ships],
    )


def _fleet(scenario: Scenario, index: int, ground: Ground, record: Record, placed: list[Ship]) -> Fleet:
    rules, side = scenario.rules, scenario.sides[index]
    for unit in side.units:
        stat = unit.profile.stat
        counters = {
            name: record.counter(f"{side.name}.{unit.name}.{name}") for name in ("casualties", "kills", "crates_scored")
        }
        places = deploy(ground, unit.zone, unit.count, ground.radius, placed, f"sides.{side.name}.{unit.name}")
        placed += [
            Ship(
                name=f"{side.name} {unit.name}" + (f" {number}" if unit.count > 1 else ""),
                side=index,
                x=x,
                y=y,
                radius=ground.radius,
                stat=stat,
                hull=unit.profile.hull or hull_of(rules, stat),
                most_steps=stat * rules.steps_per_stat,
                reach=shift(rules, stat * rules.steps_per_stat),
                hold=max(rules.cargo_hold - stat, 0),
                prospects=_prospects(rules.combat, stat),
                casualties=counters["casualties"],
                kills=counters["kills"],
                crates_scored=counters["crates_scored"],
            )
            for number, (x, y) in enumerate(places, 1)
        ]
    ships = [ship for ship in placed if ship.side == index]
    return Fleet(
        name=side.name,
        tactic=side.tactic,
        ships=ships,
        home=_home(ground, side),
        ships_left=len(ships),
        attacks=[record.counter(f"{side.name}.{band.name.lower()}_attacks") for band in Band],
        damage=record.counter(f"{side.name}.damage"),
        steps=record.counter(f"{side.name}.steps"),
        crates_loaded=record.counter(f"{side.name}.crates_loaded"),
        crates_lost=record.counter(f"{side.name}.crates_lost"),
        crates_scored=record.counter(f"{side.name}.crates_scored"),
    )


def _home(ground: Ground, side: Side) -> Edge:
    """A side's own edge is the one nearest the middle of its zone."""
    edges = (
        Edge(0.0, 1.0, ground.radius),
        Edge(0.0, -1.0, ground.radius - ground.depth),
        Edge(1.0, 0.0, ground.radius),
        Edge(-1.0, 0.0, ground.radius - ground.width),
    )
    return min(edges, key=lambda edge: round(inches_from(edge, side.zone.x, side.zone.y), 6))


@cache
def _prospects(combat: Combat, stat: int) -> tuple[tuple[Prospect, ...], ...]:
    return tuple(tuple(_guess(combat, stat, enemy_stat, band) for band in Band) for enemy_stat in STATS)


def _guess(combat: Combat, stat: int, enemy_stat: int, band: Band) -> Prospect:
    """A player's feel for the odds: a bell curve round the expected difference in successes."""
    sides = combat.die_sides
    if combat.system == System.AUTO_HIT:
        return Prospect(min(stat / sides, 1.0), min(stat / sides, 1.0))
    hit, block = (max(sides + 1 - target, 0) / sides for target in (success_on(combat, band), defence_on(combat, band)))
    blockers = defence_pool(combat, enemy_stat)
    spread = math.sqrt(stat * hit * (1 - hit) + blockers * block * (1 - block))
    curve = NormalDist(stat * hit - blockers * block, max(spread, 0.01))
    at_least = [1 - curve.cdf(margin - 0.5) for margin in range(1, stat + 1)]
    return Prospect(at_least[0], sum(at_least) if combat.damage == Damage.MARGIN else at_least[0])
