"""What is left of the `for` loops round a checkpoint, as part of the state there."""

import gc
import itertools
from collections.abc import Iterator
from typing import Any

from balance.dice.likeness import RANGE_ITERATOR, RESUMABLE, Likeness, Signature
from balance.engine.exact.odds import Unsolvable

_LONGEST_LOOP = 10_000
_DICT_ITERATORS = {type(walk(view)) for walk in (iter, reversed) for view in ({}.values(), {}.items())}  # type: ignore[var-annotated]


def rest_of_loops(iterators: tuple[Any, ...], variables: tuple[Any, ...], likeness: Likeness) -> list[Any]:
    """What each `for` loop has still to visit; or the loop itself, where the rule can still change what it reads."""
    if all(isinstance(each, RANGE_ITERATOR) for each in iterators):
        return list(map(_rest, iterators))
    changeable = Signature(variables, likeness).changeable
    rests = []
    for iterator in iterators:
        parts = list(_workings(iterator))
        if any(hasattr(each, "gi_frame") or (callable(each) and not isinstance(each, type)) for each in parts):
            raise Unsolvable("a checkpoint lies in a loop over a generator, map or filter; loop over a range or a list")
        reads = [each for each in parts if id(each) in changeable]
        kinds = {type(each) for each in parts if isinstance(each, Iterator)}
        # A dict's keys cannot change during a loop over it, but its values can.
        if not reads or (kinds.isdisjoint(_DICT_ITERATORS) and all(isinstance(each, dict | set) for each in reads)):
            rests.append(_rest(iterator))
        elif kinds <= RESUMABLE:
            rests.append(iterator)
        else:
            raise Unsolvable(
                f"a checkpoint lies in a loop over the contents of a {type(reads[0]).__name__} that may change on the "
                "way; loop over its keys, or over range(len(...))"
            )
    return rests


def _workings(iterator: Any) -> Iterator[Any]:
    """An iterator, those that it draws on, and what they read and call."""
    yield iterator
    if isinstance(iterator, Iterator) and not hasattr(iterator, "gi_frame"):
        for each in gc.get_referents(iterator):
            inner = [part for part in each if isinstance(part, Iterator)] if isinstance(each, tuple) else [each]
            for part in inner:
                yield from _workings(part)


def _rest(iterator: Any) -> Any:
    if isinstance(iterator, RANGE_ITERATOR):
        reduced: Any = iterator.__reduce__()
        _, (whole,), *position = reduced
        return whole[(position and position[0]) or 0 :]
    rest = tuple(itertools.islice(iterator, _LONGEST_LOOP + 1))
    if len(rest) > _LONGEST_LOOP:
        raise Unsolvable("a checkpoint lies in a `for` loop that has no end; use `while`")
    return rest
