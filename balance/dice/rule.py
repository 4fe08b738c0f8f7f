"""The decorator that makes a function a rule."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from balance.errors import BadInput

P = ParamSpec("P")
R = TypeVar("R")


class Rule(Generic[P, R]):
    """A function of dice and settings. Calling it goes through the dice, so exact dice can solve it just once."""

    __name__: str
    table: Callable[..., Any] | None = None  # gives the exact odds of a rule that is only pools and arithmetic
    # The function as it was defined. Only if `function` cannot hold all its defaults, as a saved sweep's hash reads it.
    with_defaults: Any = None

    def __init__(self, function: Callable[P, R]) -> None:
        if not inspect.isfunction(function):
            raise BadInput(f"@rule goes directly above a `def`, but it was given {type(function).__name__}.")
        self.function: Any = function
        self.signature = inspect.signature(function)
        parameters = self.signature.parameters.values()
        if not parameters or any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
            raise BadInput(
                f"{function.__name__}: a rule takes `dice` first and then named settings, without *args or **kwargs. "
                f"Write `def {function.__name__}(dice, bonus: int = 0)`."
            )
        if any(p.kind is p.KEYWORD_ONLY for p in parameters):
            self.function = _all_positional(function)
            if len(self.function.__defaults__) < sum(p.default is not p.empty for p in parameters):
                self.with_defaults = function
        self._count = len(parameters)
        functools.update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        values: tuple[Any, ...] = args
        if kwargs or len(values) != self._count:
            bound = self.signature.bind(*args, **kwargs)
            bound.apply_defaults()
            values = tuple(bound.arguments.values())
        if not hasattr(values[0], "call"):
            raise TypeError(f"{self.__name__}() is a rule: pass it `dice` first, or ask `balance.odds` about it")
        return values[0].call(self, values[1:])

    def __repr__(self) -> str:
        return f"<rule {self.__name__}>"


def rule(function: Callable[P, R]) -> Rule[P, R]:
    """Mark a function as a rule, which gives it exact odds, compiled simulation and a narrated replay.

    A rule takes `dice` first and its settings after. It may call other rules and plain functions, and returns a bool,
    an int, an enum or a tuple of those.
    """
    return function if isinstance(function, Rule) else Rule(function)


def _all_positional(function: Any) -> Any:
    """The same function with its keyword-only parameters passed by position, as the engine passes everything."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    # Defaults are counted from the end, so those before a keyword that has none would pass to other parameters.
    defaults: tuple[Any, ...] = ()
    for each in inspect.signature(function).parameters.values():
        defaults = () if each.default is each.empty else (*defaults, each.default)
    copy = type(function)(code, function.__globals__, function.__name__, defaults, function.__closure__)
    copy.__annotations__ = function.__annotations__
    return copy
