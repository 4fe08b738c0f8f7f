"""A report's findings are true, and go away with their cause."""

import html
import re
import shlex
from enum import Enum
from pathlib import Path

import pytest
from publish.publish_support import duel_file
from support import shell

import balance
from balance.contract import Contest

STATS = range(1, 7)


def findings(subject, settings=None, **options):
    return balance.report(subject, settings, **{"seed": 1, "threads": 1} | options).findings


def says(found, pattern):
    return any(re.search(pattern, each) for each in found)


NAMED = [
    (
        "crunchzap.morale",
        {"casualties": range(4)},
        r"^With (?=[^.]*regular training)(?=[^.]*1 or more casualties)[^.]*can never be “enraged”",
        {"enraged_at": 19},
    ),
    (
        "daring_do.shot",
        {"armour": "none..heavy", "weapon": "small_arms,destroyer"},
        r"^With (?=[^.]*no armour)(?=[^.]*destroyer)[^.]*can never be “saved”",
        {"destroyer_save": 4},
    ),
    ("duel.showdown", {"score": STATS, "enemy_score": STATS}, r"^Score 1\b[^.]* never worth picking", {"hit_on": 4}),
    (
        "starship.fight",
        {"stat": STATS, "enemy_stat": STATS},
        r"^Stat 4 has the best score, not stat 6\..*medium band, hull 1 for both",
        {"hull_6": 3},
    ),
]


@pytest.mark.parametrize("scope", ["ruleset", "mechanic", "grid"])
@pytest.mark.parametrize(("mechanic", "grid", "claim", "change"), NAMED, ids=[each[0] for each in NAMED])
def test_a_known_flaw_is_found_until_its_rule_is_changed(scope, mechanic, grid, claim, change):
    subject = mechanic.partition(".")[0] if scope == "ruleset" else mechanic
    settings = grid if scope == "grid" else {}
    report = balance.report(subject, settings, games=50, seed=1, threads=1)
    assert says(report.findings[:3], claim) and len(report.findings) <= 5
    assert all(finding.advice for section in report._document.sections for finding in section.findings)
    assert not says(findings(subject, settings | change, games=50), claim)


def test_a_changed_rule_moves_the_finding():
    # 2d10 reaches 20 at most, so a total of 18 is out of reach from the third casualty.
    found = findings("crunchzap.morale", casualties=range(6), enraged_at=18)
    assert found[0].startswith("With 3 or more casualties and regular training, the result can never be “enraged”.")


def test_the_change_that_a_finding_advises_does_end_it():
    said = findings("crunchzap.morale", casualties=[1, 2])[0]
    assert said.endswith("change “enraged at” from 20 to 18. That is enough with 2 casualties.")
    assert "enraged" in balance.odds("crunchzap.morale", casualties=2, enraged_at=18)["outcome"].tolist()


def test_rolls_that_cannot_fail_or_succeed():
    found = findings("d6 + bonus >= 5", bonus=range(-4, 7))
    assert says(found, r"^With bonus -4 to -2, the roll cannot succeed")
    assert says(found, r"^With bonus 4 or more, the roll cannot fail")
    assert not says(findings("d6 + bonus >= 5", bonus=range(-1, 4)), "cannot")


def test_what_is_merely_very_unlikely_is_not_called_impossible():
    assert not says(findings("d6! >= 200"), "cannot|can never")
    assert not says(findings("100d6 >= 101"), "cannot|can never")


def test_numbers_that_a_roll_skips():
    assert says(findings("2 * d3"), "runs from 2 to 6, but can never be 3 or 5")
    assert not says(findings("2d3"), "never")


class Wound(Enum):
    GRAZE = 0
    DEEP = 1
    FATAL = 2


@balance.rule
def wound(dice, power: int = 1, blessed: bool = False) -> Wound:
    total = dice.roll(6) + power + 3 * blessed
    return Wound.FATAL if total >= 9 else Wound.DEEP if total >= 5 else Wound.GRAZE


def test_a_finding_names_a_setting_outside_the_grid_that_it_depends_on():
    assert says(
        findings(wound, power=range(4)), r"^With power 0 to 2 and “blessed” off, the result can never be “fatal”"
    )


@balance.rule
def standoff(dice, need: int = 5) -> Contest:
    while True:
        dice.checkpoint()
        if dice.roll(6) >= need:
            return Contest.WIN
        if dice.roll(6) >= need:
            return Contest.LOSS


def test_an_own_rule_is_tried_near_its_settings():
    found = findings(standoff)
    assert found[0].startswith("The game favours the first side. It scores 60%.")  # 1 / (2 - 1/3)
    assert says(found, "^With need 7 or more, a game can reach a stalemate")


def test_more_being_simply_better_is_no_finding():
    found = findings("daring_do.melee", training="basic..elite", enemy_training="basic..elite")
    assert not says(found, "worth picking|best")


def test_a_scenario_says_who_is_favoured_from_the_games_that_run_plays(tmp_path):
    path = duel_file(tmp_path)  # two fighters against three
    report, result = (ask(path, games=3000, seed=6, threads=1) for ask in (balance.report, balance.run))
    assert next(iter(report.tables.values())).equals(result.summary)
    outcomes = result.games["outcome"]
    score = (outcomes == "purple").mean() + (outcomes == "draw").mean() / 2
    assert re.match(
        rf"The game (heavily )?favours purple\. Over 3,000 games, purple scores {round(100 * score, 1):g}%",
        report.findings[0],
    )
    assert says(report.findings, f"A typical game lasts {result.games['turns'].median():.0f} turns")
    assert findings("duel/treasure", games=10_000)[0].startswith("Neither side is favoured")
    assert findings("duel/treasure", games=10)[0].startswith("It is too close to call")


def test_stalemates_follow_the_turn_limit():
    assert says(findings("duel/treasure", turn_limit=2, games=300), "^Most games are not fought to a finish")
    assert not says(findings("duel/treasure", games=300), "not fought to a finish")


def test_the_first_mover_advantage_is_the_mean_over_both_sides():
    settings = {"long_range": 60, "medium_range": 50, "short_range": 40, "alternate_ships": False}
    games = balance.run("starship/carnage", settings, games=600, seed=1, threads=1).games
    scores = (games["outcome"] == games["first"]) + (games["outcome"] == "draw") / 2
    score = round(100 * scores.groupby(games["first"]).mean().mean(), 1)
    found = findings("starship/carnage", settings, games=600)
    assert says(found, rf"^There is a (large )?first-mover advantage\. The side that moves first scores {score:g}% \(")
    found = findings("starship/carnage", settings | {"alternate_ships": [False, True]}, games=600)
    assert says(found, rf"first-mover advantage\..* {score:g}% \([^)]*\) with “alternate ships” off")


def test_a_grid_of_games_names_its_fairest_point():
    assert findings("duel/treasure", {"black.fighters": "2,4,6"}, games=1000)[0].startswith(
        "The fairest game is with 4 black fighters."
    )
    assert findings("duel/treasure", {"black.fighters": "1,2"}, games=300)[0].startswith("No game here is fair.")


def test_sampled_games_prove_nothing_impossible(tmp_path):
    balance.sweep("crunchzap.morale", casualties=range(3), games=2000, seed=1, threads=1, out=tmp_path / "saved")
    found = balance.report(tmp_path / "saved").findings
    assert says(found, "1 or more casualties, the result was never “enraged”.*2,000 games, which is not proof")
    assert not says(found, "can never")


def test_a_report_takes_every_option_of_its_sheets_and_gives_them_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("guns.csv").write_text("gun,era,shots\nrifle,new,1\nlmg,new,3\nbow,old,1\ndud,new,lots\n")
    Path("foes.csv").write_text("foe,save\nguard,5\nrabble,-\n")
    sheets = {"rows_from": ["guns.csv", "foes.csv"], "where": "era=new", "missing": "save=7", "skip_bad_rows": True}
    report = balance.report("(shots)d6<=save", seed=1, **sheets)
    (table,) = report.tables.values()
    assert table.equals(balance.odds("(shots)d6<=save", **sheets))
    assert set(zip(table["shots"], table["save"])) == {(1, 5), (1, 7), (3, 5), (3, 7)}
    command = html.unescape(re.search("<code>(balance report .*?)</code>", report.html())[1])
    assert shell(*shlex.split(command)[1:], "--out", "again.html").stdout.strip() == str(report)


def test_a_result_that_only_a_switch_allows_is_no_fault():
    class Blow(Enum):
        MISS, HIT, PARRIED = range(3)

    @balance.rule
    def blow(dice, shield: bool = False) -> Blow:
        face = dice.roll(6)
        return Blow.MISS if face < 4 else Blow.PARRIED if shield and face < 6 else Blow.HIT

    found = findings(blow, {"shield": [False, True]})
    assert says(found[1:], "With “shield” off, the result can never be “parried”. Nothing needs to change")


def test_a_guessed_value_brings_no_warning(tmp_path):
    result = shell("report", "(n)d6>=need", "n=2", "need=4", "--card", f"--out={tmp_path / 'card.md'}")
    assert result.exit_code == 0 and "Warning" not in result.stderr


def test_a_step_is_told_with_its_size():
    assert says(findings("d6+b", "b=0..20:5"), "each step of 5 is worth about 5")
    assert not says(findings("d6+(b>3)+(b>1)", "b=1,2,50"), "each step")


def test_a_setting_that_a_claim_is_bounded_by_is_not_also_called_free():
    assert not says(findings("a*d6-b", {"a": "-1..2", "b": "0,1000"}), "whatever the b")
