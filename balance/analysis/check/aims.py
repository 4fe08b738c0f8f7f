"""A file of aims. It is data, so it can name no Python file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from balance.analysis.sweeps.study import Study, names_python, settings_in
from balance.contract.settings import spelled
from balance.engine.sampling.options import Sampling
from balance.errors import FLAGS_AS_KEYS, BadInput, errors_at, fold, quoted
from balance.files import read_toml
from balance.scenario.schema import AimOutline, AimsOutline, check_format, outlined
from balance.sheets.options import READING

FORMAT = 1
MOST_AIMS = 200
_BOUNDS = {"at_least": (1, False), "over": (1, True), "at_most": (-1, False), "under": (-1, True)}
_AMOUNT = re.compile(
    r"([+-]?(?:\d{1,15}(?:\.\d{0,15})?|\.\d{1,15})(?:e[+-]?\d{1,2})?)\s*(%|points?|(?:in|/)\s*0*([1-9]\d{0,14}))?"
)


class Bound(NamedTuple):
    value: Fraction
    way: int  # 1 if the measure must lie above it, and -1 if below
    strict: bool

    def admits(self, value: Fraction | float) -> bool:
        return self.way * (value - self.value) > 0 or (value == self.value and not self.strict)


@dataclass(frozen=True)
class StatedAim:
    name: str
    place: str  # for messages
    measure: str
    given: dict[str, Any]  # the bounds, as they are written
    forces: Any
    study: Study  # its subject, its grid and its games
    has_own_subject: bool

    @property
    def wanted(self) -> str:
        """Its bounds, in the designer's own words."""
        return " and ".join(f"{key.replace('_', ' ')} {spelled(each)}" for key, each in self.given.items())

    def bounds(self, unit: str) -> list[Bound]:
        """`unit` is that of its measure: "%", "points" or none."""
        found = [Bound(_amount(each, unit, f"{self.place}: {key}"), *_BOUNDS[key]) for key, each in self.given.items()]
        if len({each.way for each in found}) < len(found):
            raise BadInput(f"{self.place}: it has two bounds the same way. Keep one.")
        if found[1:] and not (found[0].admits(found[1].value) and found[1].admits(found[0].value)):
            raise BadInput(f"{self.place}: nothing is {self.wanted}. Swap the two bounds.")
        return found


class AimsFile(NamedTuple):
    title: str
    games: Any
    seed: Any
    aims: list[StatedAim]


def read_aims(path: Path, place: str) -> AimsFile:
    document = read_toml(path, "file of aims")
    if not any(fold(key).startswith("aim") for key in document):
        raise BadInput(f"{place}: it has no [aims]. Give a file of aims first; `balance new aims` writes one.")
    check_format(document, place, FORMAT)
    file = outlined(AimsOutline, _without_code(document, place), place)
    if not 0 < len(file.aims) <= MOST_AIMS:
        raise BadInput(f"{place}: it has {len(file.aims):,} aims. Give from 1 to the limit of {MOST_AIMS}.")
    with errors_at(place, FLAGS_AS_KEYS):
        Sampling.read(file.games, None, 0 if file.seed is None else file.seed, 1)
    return AimsFile(file.title, file.games, file.seed, list(_aims(file, place, path.parent)))


def _aims(file: AimsOutline, place: str, home: Path) -> Iterator[StatedAim]:
    for name, block in file.aims.items():
        where = f"{place}: the aim {quoted(name)}"
        if not isinstance(block, dict):
            cause = (
                "It stands under [aims], so move it above that line" if fold(name) in AimsOutline.model_fields else ""
            )
            fix = cause or 'Write its name, then = { measure = "score", at_most = "55%" }'
            raise BadInput(f"{where} has no measure and no bound. {fix}.")
        aim = outlined(AimOutline, _without_code(block, where), where)
        given = {key: getattr(aim, key) for key in _BOUNDS if getattr(aim, key) is not None}
        if not given:
            raise BadInput(f'{where}: it has no bound. Add at_most, at_least, under or over, as in at_most = "55%".')
        own = dict(settings_in(aim.grid))
        shared = {} if aim.subject else {n: v for n, v in settings_in(file.grid) if fold(n) not in map(fold, own)}
        asked = {"format": 1, "subject": aim.subject or file.subject or "?", "grid": shared | aim.grid}
        study = Study(asked | aim.model_dump(include={"games", "rows_from", *READING}), where, home)
        study.subject = study.subject if aim.subject or file.subject else ""
        yield StatedAim(name.strip(), where, aim.measure, given, aim.forces, study, bool(aim.subject))


def _without_code(block: dict[str, Any], place: str) -> dict[str, Any]:
    for key, value in block.items():
        if fold(key) in ("plugin", "plugins") or (fold(key) == "subject" and names_python(str(value))):
            option = "--subject FILE.py:RULE" if fold(key) == "subject" else "--plugin FILE"
            raise BadInput(
                f"{place}: {key}: a file of aims never runs code. Remove it, and add {option} to the command."
            )
    return block


def _amount(given: Any, unit: str, place: str) -> Fraction:
    """A bare 1 or 3 may be a share or a percentage, so it is refused where it could be either."""
    example = {"%": '"55%" or "9 in 10"', "points": '"3 points"', "": "7.5"}[unit]
    found = _AMOUNT.fullmatch(spelled(given).strip().casefold().replace("−", "-"))
    if not found:
        raise BadInput(f"{place}: {quoted(spelled(given))} will not do. Give an amount such as {example}.")
    number, written = Fraction(found[1]), (found[2] or "").replace("points", "point").replace("point", "points")
    if found[3] and unit != "points":
        number /= int(found[3])
    elif written == unit:
        number /= 100 if unit else 1
    elif written or not (number == 0 or (unit == "%" and 0 < number < 1)):
        raise BadInput(f"{place}: {quoted(spelled(given))} is not in this measure's unit. Write it as in {example}.")
    if unit and not (0 <= number <= 1 if unit == "%" else abs(number) < 1):
        raise BadInput(f"{place}: {quoted(spelled(given))} is out of range. Give an amount such as {example}.")
    return number
