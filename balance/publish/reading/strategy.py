"""A table of `choices --states`, cut down to the two variables that a chart can show."""

from typing import Any

import numpy as np
import pandas as pd

from balance.errors import BadInput
from balance.publish.reading import Reading

_MOST_OFFERS = 12  # more make a poor axis


class StrategySlice:
    """`frame` has one state for each `x` and `y`, with the columns in `held` at their most reached values."""

    def __init__(self, reading: Reading) -> None:
        if reading.x and reading.x == reading.y:
            raise BadInput(f"plot: x and y are both {reading.x}. Give two variables, or only one of them.")
        names, asked = list(reading.settings), [name for name in (reading.x, reading.y) if name]
        settings = names[: names.index("choice")] if "choice" in names else []
        self.frame, self.held = reading.frame.reset_index(drop=True), dict[str, Any]()
        same = [name for name in names if not self._varies(name) and self.frame[name].notna().all()]
        self.fixed = [name for name in same if name not in ("choice", "options", "player")]
        contexts = [name for name in ("choice", *settings, "player") if name in names]
        variables = [name for name in names if name not in contexts]

        # Each choice has variables of its own, so only those with none can stand side by side.
        if "choice" in names and "choice" not in asked and any(map(self._varies, set(variables) - {"options"})):
            self.frame = self.frame.dropna(subset=asked)
            if self.frame.empty:
                raise BadInput(f"plot: no choice depends on both {' and '.join(asked)}. Give one of them.")
            self._hold("choice", ["option"])
        free = [name for name in names if self._varies(name)]
        influence = {name: self._influence(name, free) for name in free}
        is_long = "options" in free and self.frame["options"].nunique() > _MOST_OFFERS
        ranked = sorted(free, key=lambda name: (name in contexts, -influence[name]))
        is_told = "options" in free and not self._splits("options", [name for name in free if name != "options"])
        is_left_out = is_told or (is_long and len(ranked) > 1)
        ranked = [name for name in ranked if name not in asked and not (name == "options" and is_left_out)]
        self.x = reading.x or next(iter(ranked), None)
        self.y = reading.y or next((name for name in ranked if self.x and self._splits(name, [self.x])), None)
        axes = [name for name in (self.x, self.y) if name]
        for name in sorted(free, key=lambda name: (name not in contexts, name == "options")):
            if self._splits(name, axes):
                self._hold(name, axes)
        self.frame = self.frame.infer_objects()
        influence = {name: self._influence(name, axes) for name in axes}
        self.causes = sorted((name for name in axes if influence[name] > 0), key=lambda name: -influence[name])

    def _varies(self, name: str) -> bool:
        return self.frame[name].nunique(dropna=False) > 1

    def _groups(self, names: list[str]) -> np.ndarray:
        if not names:
            return np.zeros(len(self.frame), int)
        return self.frame.groupby(names, sort=False, dropna=False).ngroup().to_numpy()

    def _splits(self, name: str, others: list[str]) -> bool:
        """Whether it tells apart states that the others do not."""
        return name not in others and bool(self._groups([*others, name]).max() > self._groups(others).max())

    def _weights(self) -> np.ndarray:
        """How often each row is played. A state that never comes up counts for a little."""
        return np.clip(self.frame["reached"].to_numpy(float), 1e-9, 1e9) * self.frame["probability"].to_numpy(float)

    def _influence(self, name: str, names: list[str]) -> float:
        """How much worse the option is foretold without this one of the variables, in Gini's measure."""
        weights = self._weights()

        def purity(known: list[str]) -> float:
            groups, parts = self._groups(known), self._groups([*known, "option"])
            return float(weights @ (np.bincount(parts, weights)[parts] / np.bincount(groups, weights)[groups]))

        known = [each for each in names if each != "options" or each == name]
        return round((purity(known) - purity([each for each in known if each != name])) / weights.sum(), 14)

    def _hold(self, name: str, shown: list[str]) -> None:
        """At its most reached value, of those that leave more than one cell to show."""
        if not self._varies(name):
            return
        codes = pd.factorize(self.frame[name], use_na_sentinel=False)[0]
        is_varied = pd.Series(self._groups(shown)).groupby(codes).nunique().to_numpy() > 1
        chosen = np.lexsort([-np.bincount(codes, self._weights()).round(9), ~is_varied])[0]
        self.frame = self.frame[codes == chosen]
        self.held[name] = self.frame[name].iloc[0]
