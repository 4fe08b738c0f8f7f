"""How often `check` is wrong on aims whose truth is known exactly, and how soon it stops."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure

import balance

RUNS = 400
# Each aim, and whether it is true. On the bound itself, any verdict but one is wrong as often as it can be.
AIMS = {
    "a share, on the bound": ('subject = "1d100 <= 55", at_most = "55%"', True),
    "a share, on a strict bound": ('subject = "1d100 <= 55", under = "55%"', False),
    "a share, 0.1 points past": ('subject = "1d1000 <= 551", at_most = "55%"', False),
    "a share, 1 point inside": ('subject = "1d100 <= 54", at_most = "55%"', True),
    "a share, 10 points inside": ('subject = "1d100 <= 45", at_most = "55%"', True),
    "a rare event, on the bound": ('subject = "1d1000 <= 1", at_least = "0.1%"', True),
    "a score with draws, on the bound": ('subject = "d6 vs d6", measure = "score of any side", at_most = "50%"', True),
    "six cases, all on the bound": (
        'subject = "1d(sides) * 2 <= sides", grid = { sides = "2..12:2" }, at_least = "50%", at_most = "50%"',
        True,
    ),
    "an unbounded mean, on the bound": ('subject = "d6!", at_least = 4.2', True),
    "a skewed mean, on a strict bound": ('subject = "(1d100 <= 1) * 100", under = 1', False),
}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "aims.toml")
        file.write_text(
            "format = 1\n[aims]\n" + "".join(f'"{name}" = {{ {aim} }}\n' for name, (aim, _) in AIMS.items())
        )
        runs = [balance.check(file, sampled=True, seed=seed, threads=1, quiet=True) for seed in range(RUNS)]
    for row, (name, (_, is_true)) in enumerate(AIMS.items()):
        verdicts, games = ([each[column][row] for each in runs] for column in ("verdict", "games"))
        told = f"{verdicts.count('too close')} too close, median {statistics.median(games):,.0f} games"
        wrong = 100 * verdicts.count("fails" if is_true else "holds") / RUNS
        yield Figure(f"wrong of {RUNS}: {name} ({told})", wrong, must=5, unit="%", lower_is_better=True)
