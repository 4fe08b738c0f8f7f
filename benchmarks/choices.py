"""Rules with choices: solving Pig, the cost of `choose`, and the strength and cost of `lookahead`."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path

import baselines
from figures import Figure
from playing import best_of_rounds, ours

import balance
from balance import Contest

LOOKAHEAD_GAMES = 1500  # in each seat
SOLVE = """
import resource, time
from balance import odds
from choices import pig
began = time.perf_counter()
odds(pig, players="best", quiet=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6)
"""


@balance.rule
def pig(dice: balance.Dice, goal: int = 100, hold: int = 20) -> Contest:
    scores = [0, 0]
    player = total = 0
    while True:
        dice.checkpoint()
        face = dice.roll(6)
        total = 0 if face == 1 else total + face
        if scores[player] + total >= goal:
            return Contest.WIN if player == 0 else Contest.LOSS
        if face == 1 or dice.choose(player, (False, True), usual=total >= hold):
            scores[player] += total
            player, total = 1 - player, 0


@balance.rule
def pig_with_if(dice: balance.Dice, goal: int = 100, hold: int = 20) -> Contest:
    scores = [0, 0]
    player = total = 0
    while True:
        dice.checkpoint()
        face = dice.roll(6)
        total = 0 if face == 1 else total + face
        if scores[player] + total >= goal:
            return Contest.WIN if player == 0 else Contest.LOSS
        if face == 1 or total >= hold:
            scores[player] += total
            player, total = 1 - player, 0


def solving() -> Iterator[Figure]:
    """Each in a fresh process, after `import balance`: with nothing kept, then the machine code, then the solution."""
    with tempfile.TemporaryDirectory() as cache:

        def solved(keeping: bool = False) -> list[float]:
            for path in [] if keeping else Path(cache).glob("*.solution"):
                path.unlink()
            surroundings = {"cwd": Path(__file__).parent, "env": os.environ | {"BALANCE_CACHE_DIR": cache}}
            done = subprocess.run([sys.executable, "-c", SOLVE], capture_output=True, check=True, **surroundings)
            return [float(each) for each in done.stdout.split()]

        cold, (warm, gigabytes), kept = solved()[0], min(solved() for _ in range(3)), solved(keeping=True)[0]
    by_hand = min(timeit.repeat(baselines.pig_python, number=1, repeat=3))
    yield Figure("Pig to 100 solved against pig_python", by_hand / warm, 3, 10)
    yield Figure("the same the first time, compiling included", by_hand / cold)
    yield Figure("the same once it is kept", by_hand / kept)
    yield Figure("Pig to 100 solved", warm, unit=" s")
    yield Figure("its memory", gigabytes, 1, lower_is_better=True, unit=" GB")


def playing() -> Iterator[Figure]:
    rate = best_of_rounds(choose=lambda: ours(pig, {}, 500_000), plain=lambda: ours(pig_with_if, {}, 500_000))
    yield Figure("Pig with usual players against the same with an if", rate.choose / rate.plain, 0.9)
    for hold, must in ((10, 60), (20, 49)):
        began, score = time.process_time(), 0.0
        for seat, outcome in enumerate(("win", "loss")):
            ask = {f"player_{seat}": "lookahead", "hold": hold}
            summary = balance.run(pig, ask, games=LOOKAHEAD_GAMES, seed=1, quiet=True).summary
            score += summary.set_index("outcome")["probability"][outcome] / 2
        margin = 196 * (score * (1 - score) / (2 * LOOKAHEAD_GAMES)) ** 0.5
        yield Figure(f"lookahead against holding at {hold} (±{margin:.1f})", 100 * score, must, unit="%")
        yield Figure("one of those games", 500 * (time.process_time() - began) / LOOKAHEAD_GAMES, unit=" ms")


def measure() -> Iterator[Figure]:
    yield from solving()
    yield from playing()
