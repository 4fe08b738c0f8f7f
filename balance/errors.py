"""The one exception for bad input, and the help its messages give with spelling."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_LISTED = 12
_MOST_QUOTED = 80
FLAGS_AS_KEYS = ("--", "")  # for `errors_at` a file, whose keys have the names of flags


class BadInput(ValueError):
    """Something the user gave cannot be used. The message names the place, the cause and the fix."""


@contextmanager
def errors_at(place: str, *reworded: tuple[str, str]) -> Iterator[None]:
    """Bad input inside this block is said to be at `place`, if any. Each pair is a term, and its name there."""
    try:
        yield
    except BadInput as error:
        said = str(error)
        for term, name in reworded:
            said = said.replace(term, name)
        raise BadInput(f"{place}: {said}" if place else said) from None


def fold(name: str) -> str:
    """The form in which names are compared: letter case is ignored, and `-` is `_`."""
    return name.strip().casefold().replace("-", "_")


def spelling_in(keys: Iterable[str], name: str) -> str:
    """The key that folds to the same as `name`, or `name` itself if there is none."""
    return next((key for key in keys if fold(key) == fold(name)), name)


def quoted(text: object) -> str:
    """A user's text, short and printable enough for a message."""
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text)[: _MOST_QUOTED + 1])
    return f"'{shown[:_MOST_QUOTED]}…'" if len(shown) > _MOST_QUOTED else f"'{shown}'"


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """A sentence with the nearest valid spelling, and the choices if they are few."""
    names = {fold(name): name for name in valid}
    close = difflib.get_close_matches(fold(typed)[:_MOST_QUOTED], names, n=1, cutoff=0.55)
    listed = ", ".join(list(names.values())[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
    choices = f"Choose from: {listed}." if names else "There is none to choose from."
    if not close:
        return choices
    return f"Did you mean '{names[close[0]]}'?" + (f" {choices}" if 1 < len(names) <= _MOST_LISTED else "")


def choose(typed: object, valid: Iterable[str], place: str, what: str) -> str:
    """The valid name that `typed` spells."""
    names = list(valid)
    if (name := spelling_in(names, str(typed))) in names:
        return name
    raise BadInput(f"{place}: unknown {what} {quoted(typed)}. {suggestion(str(typed), names)}")
