"""The weights of a tactic that may be trained, as coordinates in which a change of 1 tells in play."""

import contextlib
from collections.abc import Container, Iterable
from typing import Any

import numpy as np

from balance.contract.settings import Setting, build, class_form, values_of

_DIGITS = 3  # of a step, that a trained weight keeps
_FURTHEST = 5.0  # about 75 steps
_RETREAT = (1, 0.9, 0.75, 0.5, 0.25)


class WeightSpace:
    """The origin is the `start` tactic. Far from it the steps grow, so that a weight can change tenfold.

    `named` tactics suggest the steps that the ruleset does not give. The `held` weights stay as they are in `start`.
    """

    def __init__(self, start: Any, named: Iterable[Any], held: Container[str] = ()) -> None:
        self.start, self._values = start, values_of(start)
        self.held = {name: value for name, value in self._values.items() if name in held}
        kind: type = type(start)
        examples = [values_of(each) for each in named]
        steps = {
            weight: _step(weight, [each[name] for each in examples if each[name] is not None])
            for name, weight in class_form(kind).settings.items()
            if weight.kind in (int, float)
            and not weight.options
            and name not in held
            and self._values[name] is not None
        }
        self.weights = [weight for weight, step in steps.items() if step]
        self.fixed = {name: self._values[name] for name in self._values.keys() - {each.name for each in self.weights}}
        self._steps = np.array([steps[each] for each in self.weights])
        self._origin = np.array([self._values[each.name] for each in self.weights], float)
        self._low, self._high = np.reshape([each.bounds for each in self.weights], (-1, 2)).T
        self._box = self._coordinates(self._low), self._coordinates(self._high)

    def __len__(self) -> int:
        return len(self.weights)

    def inside(self, point: np.ndarray) -> np.ndarray:
        """The nearest point whose weights are all allowed."""
        return np.clip(point, *self._box)

    def tactic(self, point: np.ndarray) -> Any:
        """If its class refuses these weights, the first that it accepts on the way back to the start."""
        tried = (self._built(self._moved(point * share)) for share in _RETREAT)
        return next((each for each in tried if each is not None), self.start)

    def _moved(self, point: np.ndarray) -> dict[str, Any]:
        values = self._origin + self._steps * np.sinh(self.inside(point))
        places = _DIGITS - 1 - np.floor(np.log10(self._steps)).astype(int)
        return self._values | {
            weight.name: weight.kind(min(max(round(value, int(digits) if weight.kind is float else 0) + 0, low), high))
            for weight, value, digits, low, high, step in zip(
                self.weights, values.tolist(), places, self._low, self._high, point
            )
            if step
        }

    def _built(self, values: dict[str, Any]) -> Any:
        with contextlib.suppress(Exception):  # a designer's `__post_init__` may raise anything
            return build(type(self.start), values)

    def point(self, tactic: Any) -> np.ndarray:
        given = values_of(tactic)
        values = [self._values[each.name] if given[each.name] is None else given[each.name] for each in self.weights]
        return self._coordinates(np.array(values, float))

    def leap(self, point: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """So many steps from a point, where a step is at least a fifth of its weight."""
        values = self._origin + self._steps * np.sinh(point)
        return self._coordinates(values + steps * np.maximum(self._steps, abs(values) / 5))

    def restored(self, tactic: Any, weights: Iterable[str]) -> Any:
        """With these weights as they were at the start, if its class allows."""
        return self._built(values_of(tactic) | {name: self._values[name] for name in weights}) or tactic

    def _coordinates(self, values: np.ndarray) -> np.ndarray:
        return np.arcsinh((values - self._origin) / self._steps).clip(-_FURTHEST, _FURTHEST)


def _step(weight: Setting, examples: list[float]) -> float:
    """Where none is declared: half the weight's usual size, or of the range that the named tactics cover."""
    if weight.step is not None:
        return weight.step
    low, high = weight.bounds
    size = max(abs(examples[0]), float(np.ptp(examples))) if examples else 0
    step = min(size / 2 or 1, (high - low) / 4)
    return max(step, 1) if weight.kind is int and step else step
