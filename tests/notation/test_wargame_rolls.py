"""Rolls as wargames write them: the right values, exactly and by sampling, and refusals that are true."""

import math
from fractions import Fraction

import icepool
import pytest
from icepool import d6
from support import exact, shell

import balance

GAMES = 20_000
HITS = Fraction(3, 5)  # of an exploding d6 at 4+: h = 1/2 + h/6
# A kept 4 adds an exploding d4, whose mean is 10/3.
BEST_FOUR = icepool.d4.pool(8).highest(4).expand().map(lambda kept: 3 * sum(kept) + 10 * kept.count(4), star=False)


@pytest.mark.parametrize(
    ("text", "settings", "mean"),
    [
        ("1d6!>=4", {}, HITS),
        ("(n)d6!>=4", {"n": 1}, HITS),
        ("1d6>=4!", {}, HITS),
        ("4+ on d6!", {}, HITS),
        ("t!>=skill", {"t": "d6", "skill": "4+"}, HITS),
        ("(1d6!>=4) >= 2", {}, Fraction(1, 12)),
        ("1d6!>=4 + 3d6>=4", {}, Fraction(21, 10)),
        ("d6>=4 + d8>=4", {}, Fraction(9, 8)),
        ("d6>=4+d8>=4", {}, Fraction(9, 8)),
        ("d6>=4 + (d8>=4)", {}, Fraction(9, 8)),
        ("3d6>=4 + d8>=4", {}, Fraction(17, 8)),
        ("2d6>=7 + 2d6>=7", {}, Fraction(7, 6)),
        ("10d6>=Sv-AP", {"Sv": 3, "AP": -2}, Fraction(10, 3)),
        ("10d6>=(Sv)+1-AP*2", {"Sv": 2, "AP": -1}, Fraction(10, 3)),
        ("10d6>=Sv-AP!", {"Sv": 3, "AP": -2}, 4),
        ("10d6>=Sv+2d6>=4", {"Sv": 4}, 6),
        ("10d6>=Sv - AP", {"Sv": 4, "AP": -2}, 7),
        ("10d6>=5+2", {}, Fraction(16, 3)),
        ("10d6>=5+bonus", {"bonus": 2}, Fraction(16, 3)),
        ("d8+(n)d6>=5", {"n": 2}, (icepool.d8 + 2 @ d6 >= 5).mean()),
        ("2d6>=Ld", {"Ld": "7+"}, 0),
        ("max(t!, d6!)", {"t": "d8"}, icepool.highest(icepool.d8.explode(depth=12), d6.explode(depth=12)).mean()),
        ("2d6min3", {}, 8),
        ("10d10>=6f1", {}, 4),
        ("repeat(3d6>=3, D) >= 12", {"D": "D6"}, Fraction(10, 81)),
        ("repeat(repeat(3d6!>=4, d6>=4), D)", {"D": "D3+1"}, 3 * HITS * 3 / 2),
        ("repeat(d4 - 2, d6!)", {}, Fraction(3, 4) * Fraction(21, 5)),
        ("(8d4kh4)!", {}, BEST_FOUR.mean() / 3),
        ("D", {"D": "2d6"}, 7),
        ("D/2", {"D": "max(d6,d6)"}, (d6.highest(2) // 2).mean()),
        ("d6/d6", {}, (d6 // d6).mean()),
        ("(200d6kh1)d1 + 700d1", {}, 700 + sum(1 - Fraction(face, 6) ** 200 for face in range(6))),
    ],
)
def test_the_mean_is_right_exactly_and_by_sampling(text, settings, mean):
    odds = exact(text, **settings)
    assert float(sum(value * chance for value, chance in odds.items())) == pytest.approx(float(mean), abs=1e-7)
    spread = math.sqrt(sum((value - mean) ** 2 * chance for value, chance in odds.items()))
    games = balance.run(text, settings, games=GAMES, seed=1, threads=1).games["outcome"]
    assert games.mean() == pytest.approx(float(mean), abs=4.5 * spread / math.sqrt(GAMES))


def test_keeping_first_has_its_published_mean():
    assert round(float(BEST_FOUR.mean() / 3), 4) == 19.9495


@pytest.mark.parametrize(("text", "kind"), [("d20>=11", "b"), ("d6!>=8", "b"), ("d6!>=4", "i"), ("d6>=4f1", "i")])
def test_one_die_is_counted_only_where_that_is_more_than_yes_or_no(text, kind):
    assert balance.odds(text)["outcome"].dtype.kind == kind


@pytest.mark.parametrize(
    ("words", "offer"),
    [
        (["2d6>=Ld", "Ld=7+,8,9"], "2d6 >= Ld"),
        (["2d6>=Ld", "--rows-from", "units.csv"], "2d6 >= Ld"),
        (["2d6<=Ld", "Ld=7"], "2d6 <= Ld"),
        (["2d6>=Ld", "Ld=2..6"], None),
        (["2d6>=Ld", "Ld=13"], None),
        (["10d6>=4+mod", "mod=1,2"], "10d6>=(4+mod)"),
        (["10d6>=(Sv-AP)+1", "Sv=3", "AP=0"], "10d6>=((Sv-AP)+1)"),
        (["10d6>=4 + mod", "mod=1"], None),
        (["(A)d6>=7-BS", "A=2", "BS=4"], "(A)d6>=(7-BS)"),
        (["3d6>=10-mod", "mod=1"], None),
        (["d6>=7-BS", "BS=4"], None),
        (["d6>=4 * D", "D=2"], "(d6>=4) * D; to multiply the target, d6 >= 4 * D"),
        (["d20>=5*level", "level=2"], None),
    ],
)
def test_a_reading_that_may_not_be_meant_warns_once(words, offer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "units.csv").write_text("Name,Ld\nGuard,7+\nMob,8+\nHero,5+\n")
    warnings = [line for line in shell("odds", *words).stderr.splitlines() if line.startswith("Warning")]
    assert [line.rpartition("write ")[2] for line in warnings] == ([f"{offer}."] if offer else [])


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("10d6>=3-AP", {"AP": 1}, r"Write 10d6>=\(3-AP\) or \(10d6>=3\)-AP"),
        ("repeat(3, d6>=4 * D)", {"D": "d3"}, r"write \(d6>=4\) \* D;"),
        ("3d6 4+ + 2d8 4+", {}, r"as in \(3d6 4\+\)"),
        ("10d6>=Sv+d3", {"Sv": 3}, "against a number"),
        ("1 + (n)d6>=4", {"n": 3}, "count the dice or compare the whole sum"),
        ("repeat(3, 1+2d6>=5)", {}, "count the dice or compare the whole sum"),
        ("t!", {"t": 8}, "one kind of dice"),
        ("t!", {"t": "d8+1"}, "one kind of dice"),
        ("d(t)", {"t": "d66"}, "cannot be d66"),
        ("10d10f1", {}, "Give a target"),
        ("2d6max4!", {}, "after the '!'"),
        ("(8d4kh4)ro1", {}, "already kept"),
        ("d6 !", {}, "cannot stand here"),
        ("2 damage", {}, "Put \\+"),
        ("repeat(3)", {}, "how often and a roll"),
        ("repeat(-1, d6)", {}, "0 or more"),
        ("repeat(501, 2d6)", {}, "limit of 1,000"),
        ("repeat(10, repeat(10, repeat(11, d6)))", {}, "limit of 1,000"),
        ("repeat(30, d1000rr<=999)", {}, "limit of 20,000"),
        ("(3d6!>=4)d6>=4", {}, "as in repeat"),
    ],
)
def test_a_refusal_gives_the_cause_and_the_fix(text, settings, words):
    with pytest.raises(balance.BadInput, match=words):
        balance.odds(text, settings)


def test_a_replay_rolls_damage_for_each_hit():
    result = balance.run("repeat(9d6>=2, D)", D="d6", games=3, seed=1, threads=1)
    told = [line.split("  [")[0].split(" gives ") for line in str(result.replay(0)).splitlines() if " gives " in line]
    hits, *damage, total = (int(number) for _, number in told)
    assert (len(damage), sum(damage)) == (hits, total)
    assert total == result.games["outcome"][0]


def test_a_bare_name_is_a_subject_only_if_it_has_a_value(tmp_path):
    (sheet := tmp_path / "weapons.csv").write_text("Name,Damage\nAxe,D2\n")
    assert balance.odds("damage", rows_from=sheet)["fraction"].tolist() == ["1/2", "1/2"]
    for settings in ({}, {"lives": 3}, {"rows_from": sheet}):
        with pytest.raises(balance.BadInput, match="Unknown subject 'shootot'"):
            balance.odds("shootot", **settings)
