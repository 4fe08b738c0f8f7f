"""Smoke, against the distance from a point to a line."""

import math
import random

from balance.table import Cloud, add_smoke, smoke_between, thin_smoke


def test_a_cloud_blocks_the_lines_that_come_within_its_radius():
    draw, clouds, blocked = random.Random(1), [Cloud()], 0
    for _ in range(500):
        a, b, centre = (complex(draw.uniform(0, 20), draw.uniform(0, 20)) for _ in range(3))
        add_smoke(clouds, centre.real, centre.imag, radius := draw.uniform(1, 6), 1)
        nearest = a + (b - a) * min(max(((centre - a) / (b - a)).real, 0), 1)
        assert smoke_between(clouds, a.real, a.imag, b.real, b.imag) == (abs(centre - nearest) < radius)
        blocked += abs(centre - nearest) < radius
    assert 100 < blocked < 400


def test_a_line_that_grazes_a_cloud_is_open():
    assert not smoke_between([Cloud(0, 0, math.sqrt(2), 1)], 2, 0, 0, 2)


def test_clouds_clear_in_their_time_and_a_new_one_replaces_the_thinnest():
    clouds = [Cloud(), Cloud()]

    def hidden():
        return [x for x in (0, 10, 20) if smoke_between(clouds, x, -5, x, 5)]

    add_smoke(clouds, 0, 0, 2, 2)
    add_smoke(clouds, 10, 0, 2, 1)
    assert hidden() == [0, 10]
    add_smoke(clouds, 20, 0, 2, 1)
    assert hidden() == [0, 20]
    thin_smoke(clouds)
    assert hidden() == [0]
    thin_smoke(clouds)
    assert hidden() == []
