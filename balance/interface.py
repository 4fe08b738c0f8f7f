"""What a public function says of itself beyond its signature and docstring. `commands.py` and `cli` do the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Argument:
    """Describes a parameter, inside `Annotated`. One that many commands share is described in `commands.py`."""

    help: str
    metavar: str = ""  # what follows the flag; with none, only a yes-or-no parameter is offered in the shell
    repeats: bool = False
    flag: str = ""  # if it is not the parameter's name


@dataclass(frozen=True)
class Shell:
    """Decorates a function whose shell command does more than print what it returns."""

    instead: Callable[..., Any] | None = None  # takes the function's arguments, and returns what to print
    condensed: Callable[[Any], Any] | None = None  # fits its table to a terminal; data formats keep every column
    markdown: Callable[[Any], str] | None = None  # writes its result for `--format markdown`
    status: Callable[[Any], int] | None = None  # the exit status that its result calls for
    charted: bool = True  # whether its table has a chart
    prose: bool = False  # its table is mostly words, so it wraps

    def __call__(self, function: F) -> F:
        vars(function)["shell"] = self
        return function
