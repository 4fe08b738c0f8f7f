"""From a scenario to the table before the first turn."""

import dataclasses
import math
from statistics import fmean
from typing import cast

from balance.contract import NOBODY, BadInput, Deployment, Objective, Scenario, Side, Unit
from balance.contract.settings import Setting
from balance.rulesets.wargame.checks import check_design
from balance.rulesets.wargame.heuristics import HARMLESS, Ratings, rate
from balance.rulesets.wargame.moving_player import Move
from balance.rulesets.wargame.player import Aim, Urge
from balance.rulesets.wargame.reading import Design, Troops, break_point, read_design, turn_limit
from balance.rulesets.wargame.rulebook import UNLIMITED, Kind, Rulebook
from balance.rulesets.wargame.rules import Victory
from balance.rulesets.wargame.state import Army, Battle, Commander, Intent, Prize, Soldier, Squad, Watched
from balance.table import HAIR, shelter_at
from balance.table.nearby import list_cover_spots
from balance.table.sides import home_edge

_MARKER = 0.4  # the radius with which an objective is drawn


def setup(scenario: Scenario) -> Battle:
    troops = _troops(scenario)
    distinct = {each[1:]: each for side in troops for unit in side for each in unit}  # whatever their names
    design = Design(
        scenario.rules,
        _victory(scenario),
        tuple(distinct.values()),
        tuple(scenario.weapons.items()),
        tuple(scenario.conditions.items()),
        tuple(scenario.named_rules.items()),
    )
    reading = read_design(scenario.odds, design)
    check_design(scenario, design, reading)
    book, deployment = reading.book, Deployment(scenario)
    kind_of = dict(zip(distinct, book.kinds))
    kinds = [[[kind_of[each[1:]] for each in unit] for unit in side] for side in troops]
    armies = [_army(deployment, book, side, own) for side, own in zip(scenario.sides, kinds)]
    prizes = [_prize(each) for each in scenario.objectives if book.victory in (Victory.OBJECTIVES, Victory.CARRY)]
    ratings = rate(book, tuple(frozenset(squad.kind.number for squad in army.squads) for army in armies))
    return Battle(
        record=deployment.record,
        figures=[*deployment.figures, *prizes],
        book=book,
        armies=armies,
        squads=[squad for army in armies for squad in army.squads],
        soldiers=deployment.figures,
        prizes=prizes,
        prize_points=fmean([each.points for each in prizes] or [1]),
        first=_first(scenario),
        players=[_player(deployment, ratings, *each) for each in zip(scenario.sides, armies, armies[::-1])],
        ratings=ratings,
    )


def _troops(scenario: Scenario) -> list[list[list[Troops]]]:
    """For each side and unit, its squads. A figure with no points has the average, or else as many as its wounds."""
    priced = [unit.points for side in scenario.sides for unit in side.units if unit.points is not None]

    def squads(unit: Unit) -> list[Troops]:
        points = unit.points if unit.points is not None else round(fmean(priced or [unit.profile.wounds]))
        size = unit.profile.squad or unit.count or 1
        sizes = [min(size, unit.count - start) for start in range(0, unit.count or 1, size)]
        return [Troops(unit.name, unit.profile, each or 1, points) for each in sizes]

    return [[squads(unit) for unit in side.units] for side in scenario.sides]


def in_force(scenario: Scenario) -> dict[str, object]:
    rules, victory = scenario.rules, _victory(scenario)
    return {"victory": victory, "turn_limit": turn_limit(rules, victory), "break_point": break_point(rules, victory)}


def _victory(scenario: Scenario) -> Victory:
    victory = scenario.rules.victory
    if victory in (Victory.OBJECTIVES, Victory.CARRY) and not scenario.objectives:
        raise BadInput(
            f"rules.victory: '{victory.name.lower()}' needs objectives. Add [[objectives]] with at = [x, y]."
        )
    return victory if victory is not None else Victory.OBJECTIVES if scenario.objectives else Victory.LAST_STANDING


def _first(scenario: Scenario) -> int:
    names = [side.name for side in scenario.sides]
    first = Setting("first", str, options=(*names, "roll")).read(scenario.rules.first, "rules.first")
    return names.index(first) if first in names else NOBODY


def _army(deployment: Deployment, book: Rulebook, side: Side, kinds: list[list[Kind]]) -> Army:
    squads: list[Squad] = []
    for unit, own in zip(side.units, kinds):
        squads += _squads(deployment, book, side, unit, own, len(squads))
    figures, wounds = sum(each.left for each in squads), sum(each.wounds for each in squads)
    return Army(
        name=side.name,
        squads=squads,
        size=figures,
        left=figures,
        broken_at=figures - math.ceil(book.break_point * figures - HAIR),
        full_wounds=wounds,
        wounds=wounds,
        home=home_edge(deployment.scenario.width, deployment.scenario.depth, side.zone),
        **deployment.counters(Army, side.name),
    )


def _squads(
    deployment: Deployment, book: Rulebook, side: Side, unit: Unit, kinds: list[Kind], number: int
) -> list[Squad]:
    """Each squad deploys by itself, so that it stands together. Lone figures need not."""
    ground = deployment.ground(unit.profile.base / 2, enter_buildings=True)
    lots = [unit.count] if unit.profile.squad == 1 or not unit.count else [each.size for each in kinds]
    fields = {"squad": cast(Squad, None), "wounds": unit.profile.wounds, "ammo": []}
    figures = [
        figure
        for count in lots
        for figure in deployment.add(Soldier, side, dataclasses.replace(unit, count=count), ground, **fields)
    ]
    name, squads, start = f"{side.name} {unit.name}", list[Squad](), 0
    for kind in kinds if figures else ():
        own = figures[start : start + kind.size]
        squad = Squad(
            name=f"{name} {'squad ' * (kinds[0].size > 1)}{len(squads) + 1}" if len(kinds) > 1 else name,
            side=own[0].side,
            number=number + len(squads),
            kind=kind,
            ground=ground,
            figures=own,
            leader=own[0],
            left=kind.size,
            wounds=kind.size * kind.wounds,
            turns_left=[0] * len(book.conditions),
        )
        limited = sorted((each.pouch, each.ammo) for each in (*kind.guns, *kind.blades) if each.ammo != UNLIMITED)
        for count, figure in enumerate(own, start + 1):
            figure.name = f"{name} {count}" if len(figures) > 1 else name
            figure.squad, figure.ammo = squad, [ammo for _, ammo in limited]
            figure.across, figure.along = figure.x - own[0].x, figure.y - own[0].y
            figure.shelter = shelter_at(ground, figure.x, figure.y)
        squads.append(squad)
        start += kind.size
    return squads


def _prize(objective: Objective) -> Prize:
    profile = objective.profile
    return Prize(
        name=objective.name,
        side=NOBODY,
        x=objective.x,
        y=objective.y,
        radius=_MARKER,
        reach=profile.radius,
        points=profile.points,
        burden=profile.burden,
        near=[0, 0],
    )


def _player(deployment: Deployment, ratings: Ratings, side: Side, army: Army, enemies: Army) -> Commander:
    return Commander(
        tactic=side.tactic,
        order=deployment.menu(side, "order", Urge, shortlist=1),
        moves=deployment.menu(side, "move", Move),
        targets=deployment.menu(side, "target", Aim, shortlist=2),
        intents=[
            Intent(ratings.kinds[each.kind.number].versus[-1], list_cover_spots(each.ground, each.kind.move))
            for each in army.squads
        ],
        enemies=list(enemies.squads),
        enemy_squads=len(enemies.squads),
        enemy_figures=enemies.left,
        claims=[0] * len(deployment.scenario.objectives),
        watched=[Watched(HARMLESS, HARMLESS) for _ in range(2)],
        fears_blasts=any(gun.blast for squad in enemies.squads for gun in squad.kind.guns),
    )
