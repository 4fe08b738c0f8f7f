"""The settings, stats, terrain and rules that differ between two drafts."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from balance import wording
from balance.analysis.drafts.renaming import Renaming
from balance.contract import Scenario
from balance.contract.settings import REQUIRED, values_of
from balance.engine.inspection.fingerprint import code_text, fingerprint, own_functions_in
from balance.engine.inspection.outside_names import outside_names
from balance.errors import fold
from balance.subjects import Subject
from balance.subjects.expression import ExpressionSubject
from balance.subjects.scenario import ScenarioSubject
from balance.table import Piece, Zone

_ABSENT, _MOST_SHOWN = "none", 60
_KINDS = {"sides": "force", "weapons": "weapon", "conditions": "condition", "objectives": "table", "table": "table"}


class Edit(NamedTuple):
    kind: str  # such as rule, force, table or code
    name: str
    was: str
    now: str


def edits(old: Subject, before: Mapping[str, Any], new: Subject, after: Mapping[str, Any]) -> list[Edit]:
    renamed = Renaming(old, new)
    names = [
        Edit(_KINDS.get(now.partition(".")[0], "setting"), f"Name of {_owned(now)}", *map(_own_name, (was, now)))
        for was, now in renamed.names.items()
    ]
    found = list(_settings(_values(old, before, renamed), _values(new, after), new))
    if isinstance(old, ScenarioSubject) and isinstance(new, ScenarioSubject):
        found += list(_tables(old.blueprint.scenario(before), new.blueprint.scenario(after), found, renamed))
        found += _reserves(old.blueprint.outline.forces, new.blueprint.outline.forces)
    return [*found, *_code(old, new), *names]


def _owned(path: str) -> str:
    return " ".join(path.split(".")[1:])


def _own_name(path: str) -> str:
    return path.rpartition(".")[2]


def _values(subject: Subject, given: Mapping[str, Any], renamed: Callable[[str], str] = str) -> dict[str, Any]:
    """Each name and value, by folded name."""
    values = {renamed(name): given.get(name, each.default) for name, each in subject.settings.items()}
    return {fold(name): (name, None if each is REQUIRED else each) for name, each in values.items()}


def _settings(before: dict[str, Any], after: dict[str, Any], new: Subject) -> Iterator[Edit]:
    """A side, unit or weapon that only one draft has gets one line."""
    told = set[str]()
    for key, (name, _) in (before | after).items():
        path, (was, now) = name.split("."), (each.get(key, (name, None))[1] for each in (before, after))
        kind = (
            _KINDS.get(path[0], "rule" if path[-1] in new.rules else "setting") if path[1:] or new.rules else "setting"
        )
        if key in before and key in after:
            if was != now:
                yield Edit(kind, wording.label(name.removeprefix("choice.")), wording.value(was), wording.value(now))
            continue
        other = after if key in before else before
        blocks = (fold(".".join(path[:depth])) for depth in range(2, len(path)))
        block = next((each for each in blocks if not any(name.startswith(f"{each}.") for name in other)), key)
        if block not in told and (block != key or was != now):
            told.add(block)
            count = (before | after).get(f"{block}.count")
            what = wording.counted(count[1], "figure") if count else "present"
            what = wording.value(now if was is None else was) if block == key else what
            title = wording.label(name) if block == key else _owned(".".join(path[: block.count(".") + 1]))
            yield Edit(kind, title, *((what, _ABSENT) if key in before else (_ABSENT, what)))


def _reserves(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Edit]:
    """The forces that only `matchups` and `check` play."""
    for name in [name for name in {**before, **after} if before.get(name) != after.get(name)]:
        was, now = ("present" if name in each else _ABSENT for each in (before, after))
        yield Edit("force", f"{name} (not played here)", *(("as it was", "edited") if was == now else (was, now)))


def _tables(old: Scenario, new: Scenario, known: list[Edit], renamed: Renaming) -> Iterator[Edit]:
    """What is no setting: places, orders, and the weights of a tactic that keeps its name."""
    before, after, told = _layout(old, renamed), _layout(new), {each.name for each in known}
    for key in [key for key in after if key in before and before[key] != after[key] and key[1] not in told]:
        kind, name, owner = key
        is_order = isinstance(after[key], list)
        if owner not in told and not (is_order and sorted(before[key]) != sorted(after[key])):
            yield Edit(kind, name, *(", ".join(each[key]) if is_order else each[key] for each in (before, after)))
    pieces = [Counter((each.name, _piece(each)) for each in scenario.terrain) for scenario in (old, new)]
    gone, added = (list((one - other).elements()) for one, other in (pieces, pieces[::-1]))
    for name in dict.fromkeys(name for name, _ in (*gone, *added)):
        texts = ([text for each, text in side if each == name] for side in (gone, added))
        yield from (Edit("terrain", name, *pair) for pair in zip_longest(*texts, fillvalue=_ABSENT))


def _layout(scenario: Scenario, renamed: Callable[[str], str] = str) -> dict[tuple[str, str, str], Any]:
    """By kind, name, and the setting whose change would account for it."""

    def called(*path: str) -> str:
        return _own_name(renamed(".".join(path)))

    sides = {called("sides", each.name): each for each in scenario.sides}
    found: dict[tuple[str, str, str], Any] = {("force", "Order of the sides", ""): list(sides)}
    for owner, side in sides.items():
        units = {called("sides", side.name, each.name): each for each in side.units}
        found["table", f"{owner} deploys", ""] = _zone(side.zone)
        found["force", f"Order of {owner}'s units", ""] = list(units)
        for name, unit in units.items():
            zone = "with the side" if unit.zone == side.zone else _zone(unit.zone)
            found["table", f"{owner} {name} deploy", ""] = zone
        for name, weight in values_of(side.tactic).items() if side.tactic else ():
            label, tactic = (wording.label(f"sides.{owner}.{each}") for each in (name, "tactic"))
            found["tactic", label, tactic] = wording.value(weight)
    for each in scenario.objectives:
        found["table", called("objectives", each.name), ""] = f"at ({each.x:g}, {each.y:g})"
    return found


def _zone(zone: Zone) -> str:
    return f"at ({zone.x:g}, {zone.y:g})" + f", {zone.width:g} by {zone.depth:g}" * bool(zone.width or zone.depth)


def _piece(piece: Piece) -> str:
    size = f"{piece.width:g} across" if piece.round else f"{piece.width:g} by {piece.depth:g}"
    sections = f", {piece.sections} sections" * (piece.sections > 1)
    return f"{wording.value(piece.kind)} at ({piece.x:g}, {piece.y:g}), {size}{sections}"


def _code(old: Subject, new: Subject) -> Iterator[Edit]:
    """Each is told by what it shows, and compared by what it does."""
    before, after = _rules(old), _rules(new)
    differing = [key for key in before | after if before.get(key, ("", ""))[1] != after.get(key, ("", ""))[1]]
    for kind, name in differing:
        usual = "as the game has it" if kind == "variant" else _ABSENT
        was, now = (each.get((kind, name), (usual,))[0] for each in (before, after))
        yield Edit(kind, name, *(("as it was", "edited") if was == now else (was, now)))
    if not differing and fingerprint(*old.code()) != fingerprint(*new.code()):
        yield Edit("code", "The rules' code", "as it was", "edited")


def _rules(subject: Subject) -> dict[tuple[str, str], tuple[str, str]]:
    if isinstance(subject, ExpressionSubject):
        return {("rule", "The roll"): (subject.name, fingerprint(*subject.code()))}
    found = {("variant", each.part): (each.file, fingerprint(each.replacement)) for each in subject.variants}
    if subject.ruleset:
        played = subject.ruleset.name if subject.seats.on_table else subject.name
        found["rule", "The game" if subject.seats.on_table else "The mechanic"] = played, played
    of_variants = {each.__code__ for each in own_functions_in(*(each.replacement for each in subject.variants))}
    for function in [each for each in own_functions_in(*subject.code()) if each.__code__ not in of_variants]:
        found["code", f"{function.__name__}()"] = "present", code_text(function.__code__)
        for each in outside_names(function):
            if type(value := each.look_up()) in (bool, int, float, str, tuple, list, dict):
                is_short = len(shown := repr(value)) <= _MOST_SHOWN and "<" not in shown
                found["code", each.name] = shown if is_short else "present", fingerprint(value)
    return found
