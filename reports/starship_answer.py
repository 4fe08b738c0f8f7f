"""The section that opens the starship's report: how many hull points each ship should have.

`benchmarks/starship_hulls.py` found the tables. Every figure and verdict here comes from playing them again.
"""

from functools import partial
from itertools import groupby

import pandas as pd
from starship_fleets import LEAST_WORTH, MISSIONS, MOST_TIMED_OUT, SHIPS, Version, mirror, showing, trained

import balance
from balance import wording
from balance.engine.sampling.intervals import Estimate
from balance.publish.drawing import colours, marks, style
from balance.publish.report.parts import ANSWER, PageTable, Section, Statement

TRAINING_GAMES, GAMES = 300_000, 1500
TODAY, ALONE, ADVISED = "one point each", "hull points alone", "advised"
VERSIONS = {
    TODAY: Version(),
    ALONE: Version((5, 3, 2, 2, 2, 2)),
    ADVISED: Version((4, 2, 1, 1, 1, 1), "margin", "defence_success=6"),
}
CHANGE = "let a defence die succeed only on a 6"
HEAD_STARTS = range(10)  # points
UNTRAINED = {"red.tactic": "balanced", "blue.tactic": "balanced"}
METHOD = (
    "A fleet has one ship of each stat. To weigh two stats, one side takes two ships of the first and none of the "
    "second, and the other side the opposite. A stat’s worth is its side’s mean score against the five other stats, so "
    f"50% is even. It is worth taking at {LEAST_WORTH:.0%} or more, in both missions. Both sides play a tactic that "
    "was trained for the rules and the mission. Intervals are for that tactic: another training may differ more."
)


def section(seed, threads=None):
    found, plays = {}, {}
    for name, version in VERSIONS.items():
        for mission in MISSIONS:  # the bundled tactics were trained for today's rules
            settings = {} if name == TODAY else trained(mission, version.settings, TRAINING_GAMES, seed, threads)
            found[name, mission], plays[name, mission] = showing(mission, settings, GAMES, seed, threads), settings
    untrained = mirror("pickup", UNTRAINED, 4 * GAMES, seed, threads).first_mover
    evened = head_start(plays[ADVISED, "pickup"], seed, threads)
    rows = [
        (name, mission, stat, VERSIONS[name].hulls[stat - 1], *worth)
        for (name, mission), each in found.items()
        for stat, worth in each.worth.items()
    ]
    return Section(
        "How many hull points should each ship have?",
        METHOD,
        [advice(found), hull_alone(found), first_move(found, untrained, *evened)],
        [partial(draw, found, mission) for mission in MISSIONS],
        [hull_table(found), games_table(found)],
        data=pd.DataFrame(rows, columns=["rules", "mission", "stat", "hull", "worth", "ci_low", "ci_high", "games"]),
    )


def faults(found, name):
    """What clearly or possibly keeps a version from being sound."""
    said = []
    for mission in MISSIONS:
        each = found[name, mission]
        if (worth := each.worth[each.poorest]).low < LEAST_WORTH:
            said.append(f"in {mission} stat {each.poorest} is worth only {wording.share(worth)}")
        if each.mirror.timed_out.high > MOST_TIMED_OUT:
            said.append(f"in {mission} {wording.share(each.mirror.timed_out)} of games reach the turn limit")
    return said


def extreme(found, name, pick):
    """Such as "stat 1 in pickup, at 45.0% (44.0% to 46.0%)"."""
    worth, stat, mission = pick((it, stat, each) for each in MISSIONS for stat, it in found[name, each].worth.items())
    return f"stat {stat} in {mission}, at {wording.share(worth)}"


def hulls_in_words(version):
    groups = [(hull, list(stats)) for hull, stats in groupby(SHIPS, lambda stat: version.hulls[stat - 1])]
    return wording.listed(
        f"{hull} for stats {stats[0]} to {stats[-1]}" if stats[1:] else f"{hull} for stat {stats[0]}"
        for hull, stats in groups
    )


def advice(found):
    version, wrong = VERSIONS[ADVISED], faults(found, ADVISED)
    damage = "a hull point for each success past the defender’s" if version.damage == "margin" else "one point"
    sound = f"Every stat is then worth taking: a fleet with two of it scores {LEAST_WORTH:.0%} or more."
    verdict = f"That is not enough: {wording.listed(wrong)}." if wrong else sound
    return Statement(
        f"Make hull points {hulls_in_words(version)}, and {CHANGE}.",
        f"A hit takes {damage}. {verdict} The poorest buy is {extreme(found, ADVISED, min)}, and the best is "
        f"{extreme(found, ADVISED, max)}. With one point each, the poorest is {extreme(found, TODAY, min)}.",
        ANSWER,
    )


def hull_alone(found):
    table, wrong = hulls_in_words(VERSIONS[ALONE]), faults(found, ALONE)
    if not wrong:
        return Statement("Hull points alone would also do.", f"Make them {table}.", ANSWER)
    return Statement(
        "Hull points alone do not do it.",
        f"The best such table in our search has {table}. But {wording.listed(wrong)}.",
        ANSWER,
        advice="Slow ships hardly scratch each other, so what they gain in hull they must give up in defence.",
    )


def head_start(settings, seed, threads):
    """The points for the second mover that even out pickup in one set of games, and the first's score in another."""
    rows = balance.run("starship/pickup", settings, games=16 * GAMES, seed=seed, threads=threads, quiet=True).games
    leads = rows["margin"].where(rows["first"] == "red", -rows["margin"])

    def score(games, points):
        return Estimate.contest((games > points).sum(), (games == points).sum(), len(games))

    points = min(HEAD_STARTS, key=lambda points: abs(score(leads[::2], points).value - 0.5))
    return points, score(leads[1::2], points)


def first_move(found, untrained, points, evened):
    today, advised = (found[name, "pickup"].mirror.first_mover for name in (TODAY, ADVISED))
    claim = f"In pickup, give {wording.counted(points, 'victory point')} to the side that loses the first roll-off."
    return Statement(
        claim if points else "In pickup, the first move needs no remedy.",
        f"With the advised table, the side that moves first scores {wording.share(advised)}. Counting those points, "
        f"which the players did not know of, it scores {wording.share(evened)}. With one hull point each it scores "
        f"{wording.share(today)}, or {wording.share(untrained)} if both sides play the untrained tactic “balanced”.",
        ANSWER,
    )


def hull_table(found):
    rows = [
        [f"{stat}, {ship}", str(hull), *(wording.share(found[ADVISED, each].worth[stat]) for each in MISSIONS)]
        for (stat, ship), hull in zip(SHIPS.items(), VERSIONS[ADVISED].hulls)
    ]
    settings = " ".join(f"{name}={value}" for name, value in VERSIONS[ADVISED].settings.items())
    header = ["Stat", "Hull", *(f"Worth in {each}" for each in MISSIONS)]
    return PageTable("The advised table", header, rows, note=f"To play it: {settings}")


def games_table(found):
    rows = [
        [*key, wording.share(each.mirror.first_mover), wording.share(each.mirror.timed_out), f"{each.mirror.turns:.0f}"]
        for key, each in found.items()
    ]
    header = ["Rules", "Mission", "First mover’s score", "Reach the turn limit", "Mean turns"]
    return PageTable("Games between equal fleets", header, rows, labels=2)


def draw(found, mission, ax):
    with style.drawing(ax):
        lines = []
        for number, (name, colour) in enumerate(zip(VERSIONS, (colours.GREY, colours.ORANGE, colours.BLUE))):
            worth = list(found[name, mission].worth.values())
            x, y = [each.value for each in worth], [row + 0.22 * (number - 1) for row in range(len(SHIPS))]
            ax.hlines(y, [each.low for each in worth], [each.high for each in worth], colour)
            lines += ax.plot(x, y, "sDo"[number], color=colour)
            marks.mark(ax, x, y, partial(_said, name, worth))
        style.name_rows(ax, [f"stat {stat}" for stat in SHIPS])
        for row in range(1, len(SHIPS)):
            ax.axhline(row - 0.5, color=colours.FAINT, linewidth=0.8)
        style.scale(ax.xaxis, "worth", share=True)
        style.mark_fair(ax.axvline, 0.5)
        ax.set_xlim(ax.get_xlim())
        ax.axvspan(0, LEAST_WORTH, color=colours.PALE, zorder=0)
        style.legend(ax, lines, list(VERSIONS), below=True)
        least = {name: found[name, mission].worth[found[name, mission].poorest].value for name in VERSIONS}
        headline = f"In {mission}, the poorest stat’s worth goes from {least[TODAY]:.0%} to {least[ADVISED]:.0%}"
        style.heading(ax, headline, "With 95% intervals. A stat in the shaded part is not worth taking.")


def _said(name, worth, row):
    return f"Stat {row + 1}, {name}: {wording.share(worth[row])}"
