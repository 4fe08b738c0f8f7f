"""The mark on a function that replaces a part of a game."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from balance.errors import BadInput

F = TypeVar("F", bound=Callable[..., Any])
DECLARED = "__variants__"  # in a module: all that it marked, as a later import may take one's name


def variant(part: str) -> Callable[[F], F]:
    """Mark a function as the replacement of a part, such as "duel.shot", in any command that has it as a plugin.

    It takes the part's own parameters. `balance list --parts` shows them, and `balance new variant` writes one out.
    """
    if not isinstance(part, str):
        raise BadInput('@variant needs the name of a part, as in @variant("duel.shot")')

    def mark(marked: F) -> F:
        function = getattr(marked, "function", marked)
        if not inspect.isfunction(function) or function.__module__.startswith("balance."):
            raise BadInput("@variant goes above a `def` of your own")
        vars(marked)["replaces"] = vars(function)["replaces"] = part
        function.__globals__.setdefault(DECLARED, []).append(marked)
        return marked

    return mark
