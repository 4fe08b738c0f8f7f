"""Exact odds for every row of a long stat sheet, in a fresh process."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from starting import seconds

WEAPONS = 7000
ATTACK = "repeat(repeat(repeat((A)d6>=BS, d6 >= 4 + (S < T) - (S > T)), d6 < Sv - AP), D)"
COLUMNS = {
    "A": [*range(1, 13), 16, 20, "D3", "D6", "D3+3", "D6+1", "D6+3", "2D6", "2D6+3", "3D6"],
    "BS": ["2+", "3+", "4+", "5+", "6+"],
    "S": range(2, 17),
    "AP": range(-4, 1),
    "D": [1, 2, 3, 4, "D3", "D3+1", "D6", "D6+1", "D6+2", "2D6"],
}


def measure() -> Iterator[Figure]:
    chance = random.Random(0)
    rows = [[f"Weapon {n}", *map(chance.choice, COLUMNS.values())] for n in range(WEAPONS)]
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "weapons.csv")
        sheet.write_text("\n".join(",".join(map(str, row)) for row in [["Name", *COLUMNS], *rows]), encoding="utf-8")
        taken = seconds("-m", "balance", "odds", ATTACK, "T=5", "Sv=3+", "--rows-from", str(sheet), tries=2)
    job = f"hit, wound, save and damage for {WEAPONS:,} weapons against importing numba and pandas"
    yield Figure(job, taken / seconds("-c", "import numba, pandas"), 30, None, True)
