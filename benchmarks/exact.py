"""Exact odds against icepool: the first call in a fresh process, imports excluded, since both remember answers."""

import subprocess
import sys
from collections.abc import Iterator

from figures import Figure

TRIES = 3
EXPRESSIONS = {
    "100d6": "100 @ icepool.d6",
    "10d10kh3": "icepool.d10.highest(10, 3)",
    "6d10!kh3": "icepool.d10.explode(depth=9).highest(6, 3)",  # the depth at which both leave under 1e-9 beyond
}
ICEPOOL_FIGHTS = """
success = icepool.Die([0, 0, 0, 0, 1, 1])
for stat in range(1, 7):
    for enemy in range(1, 7):
        dealt, taken = stat @ success > (7 - enemy) @ success, enemy @ success > (7 - stat) @ success
        def round(hulls, dealt, taken):
            return hulls if min(hulls) == 0 else (hulls[0] - taken, hulls[1] - dealt)
        ends = icepool.map(round, icepool.Die([(3, 3)]), dealt, taken, star=False, repeat="inf")
        ends.map(lambda ours, theirs: (ours > 0) - (theirs > 0), star=True)
"""
ARMIES = """
from balance import odds, rule

@rule
def battle(dice, army: int = 30, enemy: int = 30) -> bool:
    while army > 0 and enemy > 0:
        dice.checkpoint()
        dealt, taken = dice.successes(army, 6, 5), dice.successes(enemy, 6, 5)
        army, enemy = army - taken, enemy - dealt
    return army > 0
"""


def first_call(imports: str, call: str) -> float:
    """The least processor time of a few fresh processes."""
    script = f"import time\n{imports}\nbegan = time.thread_time()\n{call}\nprint(time.thread_time() - began)"
    runs = (subprocess.run([sys.executable, "-c", script], capture_output=True, check=True) for _ in range(TRIES))
    return max(min(float(run.stdout) for run in runs), 1e-6)


def ours(arguments: str) -> float:
    return first_call("from balance import odds", f"odds({arguments})")


def measure() -> Iterator[Figure]:
    fights = ours("'starship.fight', stat='1..6', enemy_stat='1..6', hull=3, enemy_hull=3")
    yield Figure(
        "all 36 fights at hull 3 against icepool", first_call("import icepool", ICEPOOL_FIGHTS) / fights, 4, 10
    )
    for expression, theirs in EXPRESSIONS.items():
        yield Figure(
            f"{expression} against icepool", first_call("import icepool", theirs) / ours(repr(expression)), 2 / 3
        )
    yield Figure("1000d6", ours("'1000d6'"), 5, None, True, " s")
    yield Figure("armies of 30, every figure firing at once", first_call(ARMIES, "odds(battle)"), 2, None, True, " s")
