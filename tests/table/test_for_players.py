"""The short cuts that players take: cover judged by eye, and the places within a move."""

import math
from itertools import product

import pytest

from balance.table import Piece, Terrain, in_cover, make_ground
from balance.table.cover import in_lee, lee_at
from balance.table.ground import cell_at
from balance.table.nearby import list_places

WALL = Piece("wall", Terrain.COVER, 24, 12, 20, 1)
COPSE = Piece("copse", Terrain.COVER, 24, 12, 6, 6, round=True)
HOUSE = Piece("house", Terrain.BUILDING, 24, 12, 6, 4)


def views(piece, xs):
    """By eye and by the rule, from places all about the piece, in directions all round."""
    ground = make_ground(48, 48, [piece], 0.5, enter_buildings=True)
    for x, y, turn in product(xs, (7.1 + 0.4 * step for step in range(25)), range(0, 360, 17)):
        dx, dy = 5 * math.cos(math.radians(turn)), 5 * math.sin(math.radians(turn))
        yield in_lee(*lee_at(ground, x, y), dx, dy), in_cover(ground, x, y, x + dx, y + dy)


@pytest.mark.parametrize(("piece", "xs"), [(WALL, (20, 27.3)), (HOUSE, (20.5, 22, 27.3))])
def test_the_eye_is_right_along_a_wall_and_about_a_house(piece, xs):
    assert set(views(piece, xs)) == {(True, True), (False, False)}


@pytest.mark.parametrize(("piece", "xs"), [(WALL, (13.3, 14.2)), (COPSE, (20.5, 24))])
def test_where_cover_ends_the_eye_errs_only_towards_it(piece, xs):
    assert set(views(piece, xs)) == {(True, True), (True, False), (False, False)}


def test_a_cell_lists_every_place_within_a_move_in_the_same_order_after_a_half_turn():
    ground = make_ground(48, 36, [Piece("rock", Terrain.OBSTACLE, 24, 18, 2, 2)], 0.5)
    every = list(product(range(0, 49, 3), range(0, 37, 3)))
    places = list_places(ground, 5, every)

    def near(x, y):
        listed = slice(*places.starts[cell_at(ground, x, y) :][:2])
        return list(zip(places.x[listed], places.y[listed]))

    for x, y in product((1, 10.2, 24, 26), (2, 15, 20)):  # the middle cell is its own twin, and has one order
        has_room = [it for it in every if 0 < it[0] < 48 and 0 < it[1] < 36 and it != (24, 18)]
        in_reach = {it for it in has_room if math.dist(it, (x, y)) <= 5}
        assert in_reach == {it for it in near(x, y) if math.dist(it, (x, y)) <= 5}
        assert near(x, y) == [(48 - across, 36 - up) for across, up in near(48 - x, 36 - y)]
