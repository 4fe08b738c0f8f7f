"""`compare`, `matchups`, `equilibrium` and `assumptions`."""

from collections.abc import Iterable
from typing import Any

import click

import balance
from balance.cli import options


@click.command("compare")
@options.subject
@click.option("--with", "changes", multiple=True, metavar="NAME=VALUE", help="A change, or a second scenario file.")
@options.outcome
@click.option("--exact", is_flag=True, help="Solve a mechanic instead of sampling it.")
@options.sampling
@options.table
def compare_command(**given: Any) -> Any:
    """What a change does to the score, on the same dice.

    \b
    balance compare duel/treasure --with black.fighters=5
    balance compare old.toml new.toml
    """
    frame = balance.compare(**given)
    return _differences(frame, ["games_to_settle"] if len(frame) == 1 else []) if _for_people() else frame


@click.command("assumptions")
@options.subject
@options.outcome
@options.sampling
@options.table
def assumptions_command(**given: Any) -> Any:
    """Which house rules move the score most.

    \b
    balance assumptions duel/treasure black.fighters=5
    """
    frame = balance.assumptions(**given)
    return _differences(frame, ["verdict", "games_to_settle", "present", "turns_rank"]) if _for_people() else frame


@click.command("equilibrium")
@options.subject
@click.option("--row", multiple=True, metavar="NAME=VALUES", help="One player's choices. A bare name means all.")
@click.option("--column", multiple=True, metavar="NAME=VALUES", help="The other player's choices.")
@options.outcome
@options.sampling
@options.table
def equilibrium_command(**given: Any) -> Any:
    """How two players who choose in secret should mix.

    \b
    balance equilibrium duel.showdown --row score=1..6 --column enemy_score=1..6
    balance equilibrium duel/treasure --row black.tactic --column purple.tactic
    """
    frame = balance.equilibrium(**given)
    if not _for_people():
        return frame
    said = (
        ["unique", "value_low", "value_high", "games"]
        if frame["unique"].nunique() == frame["value"].nunique() == 1
        else []
    )
    return _without(frame, said + (["least", "most"] if frame.attrs["unique"] else []))


@click.command("matchups")
@options.subject
@click.option(
    "--force",
    "forces",
    multiple=True,
    metavar='"NAME: SETTING=VALUE ..."',
    help="A force, or the name of one in the scenario.  [default: the scenario's forces, or its two sides]",
)
@options.outcome
@options.sampling
@options.table
def matchups_command(**given: Any) -> Any:
    """How named forces fare against each other, in both seats.

    \b
    balance matchups duel/treasure --force "horde: fighters=6" --force "wary: tactic=cautious"
    """
    frame = balance.matchups(**given)
    if not _for_people():
        return frame
    return _matrix(frame) if "ranking" in frame.attrs else _without(frame, [])


def _for_people() -> bool:
    """A table for people has to fit a terminal, so it is condensed. Files and data formats hold every column."""
    return click.get_current_context().params["format"] == "table"


def _without(frame: Any, hidden: Iterable[str]) -> Any:
    """Also drops the columns that say nothing: empty ones, and the intervals of exact results."""
    blank = [name for name in ("beaten_by", "fraction", "games_to_settle") if name in frame and not frame[name].any()]
    exact = [] if "seed" in frame.attrs else ["ci_low", "ci_high", "games"]
    return frame.drop(columns=[*hidden, *blank, *exact], errors="ignore")


def _differences(frame: Any, hidden: list[str]) -> Any:
    if "turns_difference" in frame:
        ends = zip(frame["turns_difference"], frame["turns_ci_high"])
        frame["turns change"] = [f"{change:+.2f} ±{high - change:.2f}" for change, high in ends]
    frame["games_to_settle"] = [f"{games:,.0f}" if games > 0 else "" for games in frame["games_to_settle"]]
    return _without(
        frame, [*hidden, "base_turns", "changed_turns", "turns_difference", "turns_ci_low", "turns_ci_high"]
    )


def _matrix(frame: Any) -> Any:
    """A line for each force, best first, and a column for each enemy."""
    import pandas as pd

    def cell(row: Any) -> str:
        scale, unit = (100, "%") if frame.attrs["percent"] else (1, "")
        margin = max(row["ci_high"] - row["score"], row["score"] - row["ci_low"])
        return f"{row['score'] * scale:.2f}{unit}".rjust(7) + (f" ±{margin * scale:.2f}" if margin else "")

    cells = {(row["force"], row["enemy_force"]): cell(row) for row in frame.to_dict("records")}
    ranking, ranks = frame.attrs["ranking"], dict(zip(frame["force"], frame["rank"]))
    names = [each["force"] for each in ranking]
    matrix = pd.DataFrame(
        {"rank": [ranks[name] for name in names], "force": names, "overall": [cell(each) for each in ranking]}
        | {f"against {enemy}": [cells.get((name, enemy), "") for name in names] for enemy in names}
    )
    matrix.attrs = {"verdict": frame.attrs["verdict"]}
    return matrix
