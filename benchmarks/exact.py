"""Exact odds of dice expressions against icepool: the first call in a fresh process, imports excluded."""

import subprocess
import sys
from collections.abc import Iterator

TARGET = 1 / 1.5  # of icepool's speed
TRIES = 3
JOBS = {
    "100d6": "100 @ icepool.d6",
    "10d10kh3": "icepool.d10.highest(10, 3)",
    "6d10!kh3": "icepool.d10.explode(depth=9).highest(6, 3)",  # the depth at which both leave under 1e-9 beyond
}


def first_call(imports: str, call: str) -> float:
    """The least processor time of a few fresh processes."""
    script = f"import time\n{imports}\nbegan = time.thread_time()\n{call}\nprint(time.thread_time() - began)"
    runs = (subprocess.run([sys.executable, "-c", script], capture_output=True, check=True) for _ in range(TRIES))
    return max(min(float(run.stdout) for run in runs), 1e-6)


def ours(expression: str) -> float:
    return first_call("from balance import odds", f"odds({expression!r})")


def measure() -> Iterator[tuple[str, float, float]]:
    """Each job, our speed as a multiple of the yardstick's, and the least that it must be."""
    for expression, theirs in JOBS.items():
        yield f"exact {expression} against icepool", first_call("import icepool", theirs) / ours(expression), TARGET
    yield "exact 1000d6 against five seconds", 5 / ours("1000d6"), 1.0


if __name__ == "__main__":
    for job, ratio, target in measure():
        print(f"{job}: {ratio:.2f}×, must reach {target:.2f}×")
