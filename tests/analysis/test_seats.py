"""What a subject says of its seats."""

from balance.contract.seats import Seated, Seats
from balance.subjects import open_subject


def test_a_rules_seats_own_the_settings_that_come_in_pairs():
    seats = Seats.of_rule(["lives", "enemy_lives", "range", "enemy_pinned"])
    assert [seats.seat_of(name) for name in ("lives", "enemy_lives", "range", "enemy_pinned")] == [0, 1, None, 1]
    assert seats.twins() == {"lives": ("lives", "enemy_lives")}
    assert not seats.on_table


def test_a_scenarios_seats_are_its_sides():
    seats = open_subject("duel/treasure").seats
    assert (seats.names, seats.on_table) == (("black", "purple"), True)
    assert seats.twins()["fighters"] == ("sides.black.fighters", "sides.purple.fighters")
    assert seats.seat_of("sides.purple.fighters", "sides.purple.tactic") == 1
    assert seats.seat_of("sides.purple.fighters", "table.width") is None


def test_there_may_be_more_than_two():
    seats = Seats(("a", "b", "c"), {f"bid_{n}": Seated(n, "bid") for n in range(3)} | {"coins": Seated(2, "coins")})
    assert seats.twins() == {"bid": ("bid_0", "bid_1", "bid_2")}
