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


@pytest.mark.parametrize(
    ("zone", "message"),
    [
        (Zone(50, 4), r"sides.red: figures at \[50, 4\] would be off the table"),
        (Zone(4, 4, 10, 2), r"sides.red: figures at \[4, 4\] with size \[10, 2\] would be off the table"),
        (Zone(4, 4, 2, 2), "sides.red: there is room for 9 figures here, not 10"),
        (Zone(20, 6, 2, 2), "sides.red: there is room for 0 figures"),
    ],
)
def test_a_zone_that_will_not_do_is_refused(zone, message):
    with pytest.raises(BadInput, match=message):
        deploy(GROUND, zone, 10, 0.5, [], "sides.red")
