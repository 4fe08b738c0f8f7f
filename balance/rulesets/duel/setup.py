"""From a scenario to the table before the first turn."""

from array import array
from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache

import numpy as np

from balance.contract import BadInput, Deployment, Scenario, Side
from balance.rulesets.duel.game import at_way_out
from balance.rulesets.duel.heuristics import mixes_of, solve_duels
from balance.rulesets.duel.player import Actor, Move, Target, weigh_prospects
from balance.rulesets.duel.state import Battle, Commander, Fighter, SideState
from balance.rulesets.duel.tactics import Weights
from balance.table import MOVES, Figure, SpotMap, deploy, is_clear, make_spot_map, spot_near


def setup(scenario: Scenario) -> Battle:
    rules, radius = scenario.rules, scenario.rules.base_size / 2
    deployment = Deployment(scenario)
    ground = deployment.ground(radius, cover_reach=radius + rules.cover_reach)
    treasure = Figure(name="the treasure", side=-1, x=scenario.width / 2, y=scenario.depth / 2, radius=radius)
    if not is_clear(ground, treasure.x, treasure.y, radius):
        raise BadInput(
            f"terrain: the treasure lies at [{treasure.x:g}, {treasure.y:g}], where there is no room for a base of "
            f"{rules.base_size:g} cm. Keep obstacles and buildings clear of the table's centre, or lower `base_size`."
        )
    spot_map, counters = make_spot_map(ground, rules.move), deployment.counters(Battle, "")
    fighters: list[Fighter] = []
    teams = []
    for index, side in enumerate(scenario.sides):
        places = deploy(ground, side.zone, side.options.fighters, radius, fighters, f"sides.{side.name}.fighters")
        own = [
            Fighter(name=f"{side.name} {number}", side=index, x=x, y=y, radius=radius, spot=spot_near(spot_map, x, y))
            for number, (x, y) in enumerate(places, 1)
        ]
        fighters += own
        teams.append(_team(deployment, side, own))
    last_on = fighters[:1] * len(spot_map.spots)
    for fighter in fighters:
        last_on[fighter.spot] = fighter
    return Battle(
        record=deployment.record,
        figures=[*fighters, treasure],
        rules=rules,
        spot_map=spot_map,
        teams=teams,
        fighters=fighters,
        players=[_player(deployment, *each, spot_map) for each in zip(scenario.sides, teams, teams[::-1])],
        treasure=treasure,
        treasure_spot=spot_near(spot_map, treasure.x, treasure.y),
        last_on=last_on,
        waiting=list(fighters),
        foes=list(fighters),
        **counters,
    )


def _team(deployment: Deployment, side: Side, fighters: list[Fighter]) -> SideState:
    scenario = deployment.scenario
    # A team's own edges are those of the nearest corner. From the middle of an edge, that is the corner to its left.
    east, north = side.zone.x - scenario.width / 2, side.zone.y - scenario.depth / 2
    edge_x = scenario.width if (east, north) > (0, 0) else 0.0
    edge_y = scenario.depth if (north, -east) > (0, 0) else 0.0
    return SideState(
        name=side.name,
        fighters=fighters,
        left=len(fighters),
        edge_x=float(edge_x),
        edge_y=float(edge_y),
        **deployment.counters(SideState, side.name),
    )


def _player(deployment: Deployment, side: Side, team: SideState, enemy: SideState, spot_map: SpotMap) -> Commander:
    rules, known = deployment.scenario.rules, solve_duels(deployment.scenario.odds, deployment.scenario.rules)
    weights = Weights(**{each.name: getattr(side.tactic, each.name) for each in fields(Weights)})
    return Commander(
        team=team,
        enemy=enemy,
        weights=weights,
        prospects=tuple(weigh_prospects(weights, known.edges, carrying) for carrying in (False, True)),
        mixes=tuple(tuple(mixes_of(side, each, known.surest) for each in row) for row in known.mixes),
        unopposed=known.surest,
        way_out=_ways_out(spot_map, rules.leave_by_any_edge, team.edge_x, team.edge_y),
        worths=[0.0] * MOVES,
        fighters=deployment.menu(side, "fighter", Actor),
        moves=deployment.menu(side, "move", Move),
        scores=deployment.menu(side, "duel score", range(1, rules.highest_score + 1), secret=True),
        targets=deployment.menu(side, "target", Target),
    )


@lru_cache(maxsize=16)
def _ways_out(spot_map: SpotMap, any_edge: bool, edge_x: float, edge_y: float) -> Sequence[int]:
    spots = spot_map.spots
    exits = [
        at for at, spot in enumerate(spots) if at_way_out(spot_map.ground, any_edge, edge_x, edge_y, spot.x, spot.y)
    ]
    # Of two exits equally near the first counts, so list them in an order that turns with the table.
    exits.sort(key=lambda at: (round(abs(spots[at].x - edge_x), 6), abs(spots[at].y - edge_y)))
    if not exits:
        return array("q", range(len(spots)))
    lengths = np.reshape(spot_map.on_foot, (len(spots), len(spots)))[exits].round(5)
    return array("q", (exits[nearest] for nearest in lengths.argmin(axis=0)))
