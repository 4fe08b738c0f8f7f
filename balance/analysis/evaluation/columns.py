"""What a point's counts mean, as text, so that a table can be made without the rules that were played."""

import json
from functools import lru_cache
from typing import NamedTuple

from balance.analysis.winners import seats_of
from balance.engine.outcomes import Field, OutcomeShape
from balance.engine.play import Play


class GameColumns(NamedTuple):
    shape: OutcomeShape
    measures: tuple[Field, ...]
    seats: int = 0  # if the outcome is the winner's number


def layout_text(play: Play) -> str:
    return _text(play.shape, tuple(play.measures), seats_of(play))


@lru_cache(64)
def _text(shape: OutcomeShape, measures: tuple[Field, ...], seats: int) -> str:
    outcome, measured = ([[each.name, list(each.labels.items())] for each in part] for part in (shape.fields, measures))
    layout = {"outcome": outcome, "is_tuple": shape.is_tuple, "measures": measured}
    return json.dumps(layout | ({"seats": seats} if seats else {}))


@lru_cache(64)
def read_layout(text: str) -> GameColumns:
    stored = json.loads(text)
    outcome, measures = (tuple(_field(*each) for each in stored[part]) for part in ("outcome", "measures"))
    return GameColumns(OutcomeShape(outcome, stored["is_tuple"]), measures, stored.get("seats", 0))


def _field(name: str, labels: list[list[object]]) -> Field:
    yes_or_no = bool(labels) and isinstance(labels[0][1], bool)
    return Field(name, bool if yes_or_no else int, dict(labels))  # type: ignore[arg-type]
