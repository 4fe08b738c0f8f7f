"""The table against an oracle that knows no shortcut: every piece, every corner, and other formulas."""

import heapq
import itertools
import math
import random

import pytest

from balance.dice.narrator import Narrator
from balance.errors import BadInput
from balance.table import (
    CLEAR_SHOT,
    COMPASS,
    EXPOSED,
    NO_ROUTE,
    NOWHERE,
    SEEN,
    VIEW_BITS,
    Figure,
    Piece,
    State,
    Terrain,
    building_at,
    gap,
    in_cover,
    in_sight,
    is_clear,
    is_free,
    is_sheltered,
    make_ground,
    make_spot_map,
    on_foot,
    path_is_clear,
    route_length,
    section_at,
    shelter_at,
    spot_near,
    toward,
    view,
    views,
    walk,
    walk_among,
)
from balance.table.spatial_index import MOST_PIECES

WIDTH, DEPTH, RADIUS = 48, 36, 0.5
WALL = Piece("Wall", Terrain.OBSTACLE, 24, 18, 2, 10)
BARN = Piece("Barn", Terrain.BUILDING, 24, 18, 9, 4, sections=3)
HEDGE = Piece("Hedge", Terrain.COVER, 24, 18, 1, 6)


def ground_of(*pieces, **options):
    return make_ground(WIDTH, DEPTH, pieces, RADIUS, **options)


def figure_at(x, y, side=0, state=State.STANDING):
    return Figure(name="Scout", side=side, x=x, y=y, radius=RADIUS, state=state)


def turned(x, y):
    return WIDTH - x, DEPTH - y


def scattered(seed, pairs, largest=7):
    """Mirrored terrain on whole inches, which makes ties and grazing lines common."""
    luck, pieces = random.Random(seed), []
    for _ in range(pairs):
        at, size = (luck.randint(1, WIDTH - 1), luck.randint(1, DEPTH - 1)), luck.choices(range(1, largest), k=2)
        kind, is_round = luck.choice(list(Terrain)), luck.random() < 0.3
        pieces += [Piece("Piece", kind, *place, *size, is_round, 2) for place in (at, turned(*at))]
    return pieces


def anywhere(luck):
    return luck.uniform(0, WIDTH), luck.uniform(0, DEPTH)


def meets(piece, a, b, margin):
    """By the nearest point of the line for a circle, and by clipping the line for a rectangle."""
    (x, y), (dx, dy) = (a[0] - piece.x, a[1] - piece.y), (b[0] - a[0], b[1] - a[1])
    if piece.round:
        share = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
        return math.hypot(x + share * dx, y + share * dy) < piece.width / 2 + margin
    enters, leaves = 0, 1
    for start, step, half in ((x, dx, piece.width / 2 + margin), (y, dy, piece.depth / 2 + margin)):
        if step:
            low, high = sorted(((-half - start) / step, (half - start) / step))
            enters, leaves = max(enters, low), min(leaves, high)
        elif abs(start) >= half:
            return False
    return enters < leaves


def walkable(pieces, a, b, radius=RADIUS):
    return not any(meets(piece, a, b, radius - 1e-7) for piece in pieces if piece.kind != Terrain.COVER)


@pytest.mark.parametrize(("seed", "pairs", "largest"), [(1, 4, 9), (2, 8, 7), (3, 40, 3)])
def test_sight_cover_and_room_agree_with_the_oracle(seed, pairs, largest):
    pieces, luck = scattered(seed, pairs, largest), random.Random(seed)
    ground, answers = ground_of(*pieces), set()
    for _ in range(1200):
        a, b, radius = anywhere(luck), anywhere(luck), luck.choice([0.2, RADIUS, 2])
        homes = [each for each in pieces if each.kind == Terrain.BUILDING and meets(each, a, a, 0)]
        open_to = homes + [each for each in pieces if each.kind == Terrain.BUILDING and meets(each, b, b, 0)]
        seen = not any(meets(each, a, b, 0) for each in pieces if each.kind != Terrain.COVER and each not in open_to)
        ahead = tuple(start + (end - start) * min(1, 3 * RADIUS / math.dist(a, b)) for start, end in zip(a, b))
        covered = bool(homes) or any(meets(each, a, ahead, 0) for each in pieces if each.kind == Terrain.COVER)
        fits = radius <= b[0] <= WIDTH - radius and radius <= b[1] <= DEPTH - radius
        assert in_sight(ground, *a, *b) == in_sight(ground, *b, *a) == seen
        assert in_cover(ground, *a, *b) == is_sheltered(ground, shelter_at(ground, *a), *a, *b) == covered
        assert (building_at(ground, *a) != NOWHERE) == bool(homes)
        assert is_clear(ground, *b, radius) == (fits and walkable(pieces, b, b, radius))
        assert path_is_clear(ground, *a, *b, radius) == (fits and walkable(pieces, a, b, radius))
        answers |= {("seen", seen), ("covered", covered)}
    assert len(answers) == 4


def shortest(pieces, corners, a, b):
    queue, settled = [(0.0, a)], set()
    while queue:
        length, point = heapq.heappop(queue)
        if point == b:
            return length
        if point not in settled:
            settled.add(point)
            for onward in (*corners, b):
                if onward not in settled and walkable(pieces, point, onward):
                    heapq.heappush(queue, (length + math.dist(point, onward), onward))
    return NO_ROUTE


def walked(ground, start, goal, allowance):
    """The points of a walk, and its reported length."""
    dice, figure, path = Narrator(), figure_at(*start), [start]
    dice.on_trace = lambda kind, values: path.append(values[1:])
    length = walk(dice, ground, figure, *goal, allowance)
    return [*path, (figure.x, figure.y)], length


@pytest.mark.parametrize("seed", [4, 5])
def test_routes_are_legal_and_close_to_the_shortest(seed):
    pieces, luck = scattered(seed, 5, 12), random.Random(seed)
    ground = ground_of(*pieces)
    points = [point for point in (anywhere(luck) for _ in range(90)) if is_clear(ground, *point, RADIUS)]
    excess = []
    for a, b in itertools.pairwise(points):
        best = shortest(pieces, [(spot.x, spot.y) for spot in ground.corners], a, b)
        path, length = walked(ground, a, b, 1000)
        assert path[-1] == b
        assert all(walkable(pieces, *leg) for leg in itertools.pairwise(path))
        assert length == pytest.approx(sum(math.dist(*leg) for leg in itertools.pairwise(path)))
        assert length == route_length(ground, *a, *b)
        excess.append(length - best)
        part, gone = walked(ground, a, b, length / 2)
        assert part[-1] == toward(ground, *a, *b, length / 2)
        assert gone == pytest.approx(sum(math.dist(*leg) for leg in itertools.pairwise(part))) == length / 2
    assert min(excess) > -1e-6
    assert max(excess) < 2 * math.hypot(WIDTH, DEPTH) / 17
    assert sum(excess) / len(excess) < 0.1


@pytest.mark.parametrize(("seed", "pairs", "largest"), [(6, 6, 9), (7, 40, 3)])
def test_a_half_turn_of_the_table_turns_every_walk(seed, pairs, largest):
    ground, luck = ground_of(*scattered(seed, pairs, largest)), random.Random(seed)
    for _ in range(400):
        a, b = ((luck.randint(0, WIDTH), luck.randint(0, DEPTH)) for _ in range(2))
        if is_clear(ground, *a, RADIUS):
            end = toward(ground, *a, *b, 12)
            assert is_clear(ground, *end, RADIUS)
            assert toward(ground, *turned(*a), *turned(*b), 12) == pytest.approx(turned(*end))


def test_short_steps_get_there_in_the_end():
    ground, luck = ground_of(*scattered(4, 5, 12)), random.Random(8)
    points = [point for point in (anywhere(luck) for _ in range(120)) if is_clear(ground, *point, RADIUS)]
    for (a, b), step in zip(itertools.pairwise(points), itertools.cycle([0.5, 1, 3])):
        for _ in range(int(route_length(ground, *a, *b) / step) + 12):
            a = toward(ground, *a, *b, step)
        assert a == b


def test_a_tie_between_two_ways_round_favours_no_direction():
    ground = ground_of(WALL)
    assert route_length(ground, 14, 18, 34, 18) == pytest.approx(2 * math.hypot(8.5, 5.5) + 3)
    assert toward(ground, 34, 18, 14, 18, 6) == pytest.approx(turned(*toward(ground, 14, 18, 34, 18, 6)))


def test_goals_that_cannot_be_reached():
    assert toward(ground_of(WALL), 14, 18, 23.5, 18, 100) == (22.5, 18)
    assert toward(ground_of(), 14, 18, -5, 18, 100) == (RADIUS, 18)
    at_the_edge = ground_of(Piece("Cliff", Terrain.OBSTACLE, 2, 18, 4, 10))
    assert toward(at_the_edge, 14, 18, 1, 18, 100) == (4.5, 18)
    divided = ground_of(Piece("River", Terrain.OBSTACLE, 24, 18, 2, DEPTH))
    assert route_length(divided, 14, 18, 34, 18) == NO_ROUTE
    assert toward(divided, 14, 18, 34, 18, 6) == (14, 18)


def test_a_building_hides_what_is_behind_it_and_covers_what_is_in_it():
    ground = ground_of(BARN, enter_buildings=True)
    assert not in_sight(ground, 24, 10, 24, 26)
    assert in_sight(ground, 24, 10, 24, 18)
    assert in_cover(ground, 24, 18, 24, 10)
    assert not in_cover(ground, 24, 10, 24, 18)
    assert toward(ground, 24, 10, 24, 18, 100) == (24, 18)
    assert toward(ground_of(BARN), 24, 10, 24, 17, 100) == (24, 15.5)


def test_sections_are_equal_slices_with_a_spot_in_each():
    ground = ground_of(BARN, Piece("Shed", Terrain.BUILDING, 5, 5, 2, 4, sections=2), enter_buildings=True)
    sections = [section_at(ground, x, 18) for x in (19.4, 19.6, 22.4, 22.6, 25.4, 25.6, 28.4)]
    assert [len(list(run)) for _, run in itertools.groupby(sections)] == [1, 2, 2, 2]
    assert sections[0] == NOWHERE
    assert len({section_at(ground, spot.x, spot.y) for spot in ground.cover_spots} - {NOWHERE}) == 5


def test_cover_protects_only_from_its_far_side_and_only_close_by():
    ground = ground_of(HEDGE)
    assert in_sight(ground, 22, 18, 40, 18)
    assert in_cover(ground, 22, 18, 40, 18)
    assert not in_cover(ground, 21.9, 18, 40, 18)
    assert not in_cover(ground, 22, 18, 10, 18)
    assert in_cover(ground, 24, 18, 10, 18)
    assert in_cover(ground_of(HEDGE, cover_reach=3), 21, 18, 40, 18)


def test_a_walk_among_figures_stops_short_of_their_bases():
    scout, other = figure_at(10, 10), figure_at(16, 10, side=1)
    assert walk_among(Narrator(), ground_of(), [scout, other], scout, 20, 10, 6) == pytest.approx(5)
    assert gap(scout, other) == pytest.approx(0)
    assert not is_free([scout, other], scout, 15.1, 10)
    assert is_free([scout, figure_at(16, 10, state=State.OUT), figure_at(16, 10, side=-1)], scout, 16, 10)


def test_the_compass_is_its_own_opposite():
    assert [(-x, -y) for x, y in COMPASS[:8]] == list(COMPASS[8:])
    for step, direction in enumerate(COMPASS):
        assert direction == pytest.approx((math.cos(step * math.pi / 8), math.sin(step * math.pi / 8)))


def test_too_much_terrain_is_refused():
    with pytest.raises(BadInput, match=f"terrain: the limit is {MOST_PIECES}"):
        ground_of(*[WALL] * (MOST_PIECES + 1))


@pytest.mark.parametrize("enter_buildings", [False, True])
def test_the_chart_agrees_with_the_ground(enter_buildings):
    ground, luck = ground_of(*scattered(2, 8), enter_buildings=enter_buildings), random.Random(9)
    spot_map = make_spot_map(ground, 8)
    places = [(spot.x, spot.y) for spot in spot_map.spots]
    for _ in range(150):
        here, enemy = luck.sample(range(len(places)), 2)
        assert spot_map.moves[here][0] == here
        for option, spot in enumerate(spot_map.moves[here]):
            seen = in_sight(ground, *places[spot], *places[enemy])
            exposed = seen and not in_cover(ground, *places[spot], *places[enemy])
            clear = seen and not in_cover(ground, *places[enemy], *places[spot])
            assert (
                views(spot_map, here, enemy) >> VIEW_BITS * option & 7
                == SEEN * seen + EXPOSED * exposed + CLEAR_SHOT * clear
            )
            figure, other = figure_at(*places[spot]), figure_at(*places[enemy])
            assert view(spot_map, figure, spot, other, enemy) == view(spot_map, figure, enemy, other, spot)
            assert on_foot(spot_map, here, spot) <= min(8, route_length(ground, *places[here], *places[spot])) + 1e-5
        twin = spot_near(spot_map, *turned(*places[here]))
        mine = spot_near(spot_map, *places[here])
        assert places[twin] == pytest.approx(turned(*places[mine]))
        assert {tuple(round(each, 6) for each in places[spot]) for spot in spot_map.moves[twin]} == {
            tuple(round(each, 6) for each in turned(*places[spot])) for spot in spot_map.moves[mine]
        }
