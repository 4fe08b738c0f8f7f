"""One measured figure, with the least that it must reach and what is hoped for."""

from typing import NamedTuple


class Figure(NamedTuple):
    job: str
    value: float
    must: float | None = None
    aim: float | None = None
    lower_is_better: bool = False
    unit: str = "×"

    def meets(self, goal: float) -> bool:
        return self.value <= goal if self.lower_is_better else self.value >= goal
