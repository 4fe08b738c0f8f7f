import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.errors import BadInput
from balance.table import Figure, Piece, Terrain, Zone, deploy, is_clear, make_ground

GROUND = make_ground(48, 48, [Piece("Rock", Terrain.OBSTACLE, x, y, 5, 5, True) for x, y in ((20, 6), (28, 42))], 0.5)


def figures(places, radius):
    return [Figure(name="Trooper", side=0, x=x, y=y, radius=radius) for x, y in places]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.integers(10, 38), st.integers(0, 30), st.sampled_from([0.25, 0.5, 1.0]), st.sampled_from([(0, 0), (20, 10)]))
def test_bases_keep_clear_and_mirrored_zones_get_mirrored_places(x, count, radius, size):
    armies = []
    for zone in (Zone(x, 6, *size), Zone(48 - x, 42, *size)):
        army = figures(deploy(GROUND, zone, 3, 0.5, [], "sides.red"), 0.5)
        armies.append(army + figures(deploy(GROUND, zone, count, radius, army, "sides.red"), radius))
    near, far = armies
    assert len(near) == 3 + count
    for one, twin in zip(near, far, strict=True):
        assert is_clear(GROUND, one.x, one.y, one.radius)
        assert (twin.x, twin.y) == pytest.approx((48 - one.x, 48 - one.y))
        assert size == (0, 0) or (abs(one.x - x) <= 10 and abs(one.y - 6) <= 5)
    for one, other in itertools.combinations(near, 2):
        assert math.dist((one.x, one.y), (other.x, other.y)) >= one.radius + other.radius - 1e-9


def test_figures_close_ranks_when_they_must():
    def closest(count):
        places = deploy(GROUND, Zone(24, 24, 40, 14), count, 0.5, [], "sides.red")
        return len(set(places)), min(math.dist(*pair) for pair in itertools.combinations(places, 2))

    assert closest(20) == (20, 2)
    assert closest(500) == (500, 1)


def test_a_full_zone_spills_onto_the_nearest_free_table():
    places = deploy(GROUND, Zone(4, 4, 2, 2), 13, 0.5, [], "sides.red")
    assert set(places[:9]) == set(itertools.product((3, 4, 5), repeat=2))
    assert [max(abs(x - 4), abs(y - 4)) for x, y in places[9:]] == [2] * 4


def test_a_spill_keeps_to_its_own_half_so_that_mirrors_stay_mirrored():
    near = deploy(GROUND, Zone(20, 22, 2, 2), 300, 0.5, [], "sides.red")
    far = deploy(GROUND, Zone(28, 26, 2, 2), 300, 0.5, figures(near, 0.5), "sides.blue")
    assert far == [(48 - x, 48 - y) for x, y in near]
    assert len({*near, *far}) == 600


def test_a_zone_too_near_the_edge_for_a_base_is_no_obstacle():
    assert deploy(make_ground(40, 4, [], 1.5), Zone(20, 0.25, 40, 0.5), 1, 1.5, [], "sides.red") == [(20, 1.5)]


def test_a_full_table_is_refused():
    with pytest.raises(BadInput, match=r"sides.red: the table has room for 25 more bases of this size, not 26\. Field"):
        deploy(make_ground(5, 5, [], 0.5), Zone(1.5, 1.5, 1, 1), 26, 0.5, [], "sides.red")


@pytest.mark.parametrize(
    ("zone", "message"),
    [
        (Zone(50, 4), r"sides.red: figures at \[50, 4\] would be off the table"),
        (Zone(4, 4, 10, 2), r"sides.red: figures at \[4, 4\] with size \[10, 2\] would be off the table"),
    ],
)
def test_a_zone_off_the_table_is_refused(zone, message):
    with pytest.raises(BadInput, match=message):
        deploy(GROUND, zone, 10, 0.5, [], "sides.red")
