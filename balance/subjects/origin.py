"""Lets an error name the rows of the sheets that a point's values came from."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from balance.contract.settings import REQUIRED
from balance.engine.play import Play
from balance.errors import BadInput
from balance.subjects.base import Subject

S = TypeVar("S", bound=Subject)


class RowValues(dict[str, Any]):
    """Values by full name, which keep their `origin` when `|` changes some of them."""

    def __init__(self, values: Mapping[str, Any], origin: str) -> None:
        super().__init__(values)
        self.origin = origin

    def __or__(self, other: Any) -> "RowValues":  # type: ignore[override]
        return RowValues({**self, **other}, self.origin)

    def __ror__(self, other: Any) -> "RowValues":  # type: ignore[override]
        return RowValues({**other, **self}, self.origin)


def naming_rows(at: Callable[[S, Mapping[str, Any]], Play]) -> Callable[[S, Mapping[str, Any]], Play]:
    """For a subject's `at`."""

    @functools.wraps(at)
    def named(subject: S, values: Mapping[str, Any]) -> Play:
        if not isinstance(values, RowValues):
            return at(subject, values)
        try:
            return dataclasses.replace(at(subject, values), origin=values.origin)
        except BadInput as error:
            if any(each.default is REQUIRED and name not in values for name, each in subject.settings.items()):
                raise  # no row is to blame
            raise BadInput(f"{values.origin}: {error}") from error

    return named
