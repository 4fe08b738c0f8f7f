"""The states of one call of a rule: paths that reach a checkpoint alike go on as one."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

from balance.dice import Dice, Rule
from balance.dice.likeness import Incomparable, Likeness, Signature
from balance.engine.exact.loops import rest_of_loops
from balance.engine.exact.odds import UNDECIDED, Unsolvable
from balance.engine.inspection.distinctions import distinctions
from balance.engine.inspection.fingerprint import reachable
from balance.engine.inspection.outside_names import runs_own_code


class Unshareable(Exception):
    """A rule returned something like a list, which each path must have its own of."""


def acquaint(likeness: Likeness, rule: Rule[..., Any]) -> None:
    """Tell `likeness` what this rule can name, and how closely it looks."""
    if runs_own_code(rule.function):
        likeness.lasting |= {id(each): each for each in reachable(rule)}
        likeness.identity |= distinctions(rule).identity


class States:
    """States count up from 0, which is the start, and outcomes down from -1, which is a game that never ends."""

    def __init__(self, rule: Rule[..., Any], arguments: tuple[Any, ...], dice: Dice, likeness: Likeness) -> None:
        self._dice, self._arguments, self._likeness = dice, arguments, likeness
        self._function, self._steps = rule.function, None
        if "checkpoint" in rule.function.__code__.co_names:
            from balance.engine.exact.steps import REACHED, Steps

            self._steps = Steps(rule.function)
        self._reached = REACHED if self._steps else ""
        likeness.plain |= {type(dice), type(UNDECIDED)}
        self._given = Signature(arguments, likeness).objects
        self._fixed = self._given | {id(each): each for each in arguments}
        self._numbers: dict[Any, int] = {(type(UNDECIDED), UNDECIDED): -1}
        self.outcomes = [UNDECIDED]
        self.starts: list[Callable[[], Any]] = [self._resumed(None)]  # each plays on from its state
        self.copies = 0  # made of states that hold something changeable
        self.returns_objects = False  # whether an outcome holds one that is this call's alone, to `is` or `==`

    def number(self, result: Any) -> int:
        """Of what one of `starts` returned."""
        try:  # the key that `Signature` gives plain values, which most are
            return self._numbers[
                (result, tuple(map(type, result))) if type(result) is tuple else (type(result), result)
            ]
        except (KeyError, TypeError):
            pass
        if type(result) is tuple and result and type(result[0]) is str and result[0] == self._reached != "":
            return self._state_number(result)
        try:
            signature = Signature(result, self._likeness)
        except Incomparable:
            raise Unshareable from None
        if signature.changeable:
            raise Unshareable
        if signature.key not in self._numbers:
            self.returns_objects |= any(
                at in self._given or type(each).__eq__ is object.__eq__ for at, each in signature.objects.items()
            )
            self.outcomes.append(result)
            self._numbers[signature.key] = -len(self.outcomes)
        return self._numbers[signature.key]

    def _state_number(self, result: tuple[Any, ...]) -> int:
        assert self._steps
        end, kinds = 2 + self._steps.loops[result[1]], tuple(map(type, result))
        if end == 2 and float not in kinds and self._likeness.plain.issuperset(kinds):  # as in most `while` loops
            self._numbers[result, kinds] = len(self.starts)
            self.starts.append(self._resumed(result))
            return len(self.starts) - 1
        try:
            state = (*result[:2], *rest_of_loops(result[2:end], result[end:], self._likeness), *result[end:])
            signature = Signature(state, self._likeness, self._fixed)
        except Incomparable as error:
            raise Unsolvable(
                f"a {type(error.args[0]).__name__} is still in use after a checkpoint, and two of them cannot be "
                "compared; keep the state in numbers, tuples and lists"
            ) from None
        if signature.key not in self._numbers:
            self._numbers[signature.key] = len(self.starts)
            self.starts.append(
                partial(self._from_copy, state, _shared(state, signature))
                if signature.changeable
                else self._resumed(state)
            )
        return self._numbers[signature.key]

    def _from_copy(self, state: tuple[Any, ...], shared: dict[int, Any] | None) -> Any:
        self.copies += 1
        if shared is None:
            return self._resumed(tuple([each[:] if type(each) is list else each for each in state]))()
        return self._resumed(copy.deepcopy(state, {id(self._dice): self._dice} | shared))()

    def _resumed(self, state: tuple[Any, ...] | None) -> Callable[[], Any]:
        function = self._steps.starting_from(state) if self._steps else self._function
        return partial(function, self._dice, *self._arguments)


def _shared(state: tuple[Any, ...], signature: Signature) -> dict[int, Any] | None:
    """What a deep copy must leave as it is. None if copying some lists will do, as it does for most rules."""
    lists = [id(each) for each in state if type(each) is list and id(each) not in signature.shared]
    is_flat = len(lists) == len(signature.changeable) == sum(type(each) is list for each in state)
    return None if is_flat and signature.changeable == set(lists) else signature.shared
