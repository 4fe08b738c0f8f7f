"""What a subject says of its seats."""

from balance.contract.seats import Seated, Seats
from balance.subjects import open_subject


def test_a_rules_seats_own_the_settings_that_come_in_pairs():
    seats = Seats.of_rule(["lives", "enemy_lives", "range", "enemy_pinned"])
    assert [seats.seat_of(name) for name in ("lives", "enemy_lives", "range", "enemy_pinned")] == [0, 1, None, 1]
    assert seats.twins() == {"lives": ("lives", "enemy_lives")}
    assert (seats.twin("enemy_lives", 0), seats.twin("enemy_pinned", 0), seats.on_table) == ("lives", None, False)


def test_a_scenarios_seats_are_its_sides():
    seats = open_subject("duel/treasure").seats
    assert (seats.names, seats.on_table) == (("black", "purple"), True)
    assert seats.twin("sides.black.fighters", 1) == "sides.purple.fighters"
    assert seats.seat_of("sides.purple.fighters", "sides.purple.tactic") == 1
    assert seats.seat_of("sides.purple.fighters", "table.width") is None


def test_there_may_be_more_than_two():
    seats = Seats(("a", "b", "c"), {f"bid_{n}": Seated(n, "bid") for n in range(3)} | {"coins": Seated(2, "coins")})
    assert seats.twins() == {"bid": ("bid_0", "bid_1", "bid_2")}
