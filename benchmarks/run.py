"""Prints every speed figure as a ratio to a baseline measured in the same run. Name sections to run only those.

Keep the machine otherwise idle. A missed target is marked, and does not change the exit status.
"""

import platform
import sys

import calculator
import checking
import choices
import duel_scores
import exact
import exploring
import playing
import sheets
import starting
import sweeps
import training
from figures import Figure

import balance

SECTIONS = {
    "rolls": playing.rolls,
    "games": playing.games,
    "wargames": playing.wargames,
    "exact": exact.measure,
    "sheets": sheets.measure,
    "choices": choices.measure,
    "training": training.measure,
    "lookahead": training.lookahead,
    "duel_scores": duel_scores.measure,
    "prices": training.prices,
    "checking": checking.measure,
    "start": starting.warm,
    "compile": starting.cold,
    "sweeps": sweeps.measure,
    "explore": exploring.measure,
    "calculator": calculator.measure,
}


def line(figure: Figure) -> str:
    sign = "≤" if figure.lower_is_better else "≥"
    goals = [
        f"{word} {sign} {goal:.3g}{figure.unit}: {'met' if figure.meets(goal) else 'MISSED'}"
        for word, goal in (("must", figure.must), ("aim", figure.aim))
        if goal is not None
    ]
    return f"  {figure.job:84}{figure.value:9,.2f}{figure.unit:2}  {', '.join(goals)}"


if __name__ == "__main__":
    print(f"balance {balance.__version__}, Python {platform.python_version()}, {platform.machine()}")
    for name in sys.argv[1:] or SECTIONS:
        print(name)
        for figure in SECTIONS[name]():
            print(line(figure), flush=True)
