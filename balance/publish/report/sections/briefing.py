"""What a playtester needs to set a scenario up: its map, its units and their weapons. All of it comes from settings."""

import math
from collections.abc import Container, Iterator, Mapping
from typing import Any

from balance import wording
from balance.contract.settings import REQUIRED, Setting, plain, values_of
from balance.contract.stats import RangeSetting, StatSetting
from balance.dice.stream import MOST_SIDES
from balance.publish.report.parts import PageTable, Section
from balance.publish.report.request import Request, middle_of, point_at
from balance.publish.show import show
from balance.subjects import Grid

_MOST_COLUMNS, _MOST_VALUES = 8, 6
_NOTHING = (None, 0, "", "none")
_ALWAYS = ("count", "move", "range")  # stats where 0 says something
Block = dict[str, list[Any]]  # the values that each setting takes


def sections(request: Request, grid: Grid, title: str = "The scenario", intro: str = "") -> Iterator[Section]:
    """Of a grid, the map is that of its middle point."""
    subject = grid.subject
    if request.card or not subject.seats.on_table:
        return
    middle = middle_of(grid)
    given = point_at(subject, grid.values(middle)).given()
    weapons = grid.play(middle).scenario.weapons  # type: ignore[union-attr]
    yield Section(title, intro, charts=[lambda ax: show(subject, given, ax=ax)], tables=tables(grid, weapons))


def tables(grid: Grid, weapons: Mapping[str, Any]) -> list[PageTable]:
    """`weapons` has the ruleset's standard ones, which are not settings until a file changes them."""
    given = {each.name: values for each, values in zip(grid.settings, grid.given().values()) if each}
    groups: dict[tuple[str, ...], dict[str, Block]] = {}
    for name, setting in grid.subject.settings.items():
        if name.count(".") > 1:
            *path, owner, stat = name.split(".")
            values = given.get(name, [None if setting.default is REQUIRED else plain(setting.default)])
            shown = dict.fromkeys(_as_written(setting, each) for each in values)
            groups.setdefault(tuple(path), {}).setdefault(owner, {})[stat] = list(shown)

    forces = {side: groups.pop(("sides", side), {}) for side in grid.subject.seats.names}
    stats = (value for force in forces.values() for unit in force.values() for each in unit.values() for value in each)
    carried = {name for value in stats if isinstance(value, str) for name in value.split("+")}
    for name in (name for name in weapons if name in carried):
        standard = {stat: [plain(value)] for stat, value in values_of(weapons[name]).items()}
        groups.setdefault(("weapons",), {}).setdefault(name, standard)

    for unit in (unit for force in forces.values() for unit in force.values()):
        unit |= {stat: [_spaced(value, weapons) for value in values] for stat, values in unit.items()}
    is_extra = any(any(each.get("points", [])) for each in groups.get(("weapons",), {}).values())

    own = {name.rpartition(".")[2] for name, each in grid.subject.settings.items() if isinstance(each, StatSetting)}
    first, second = forces.values()
    alike = {wording.listed(forces) + " each": first} if first == second else forces
    found = [
        _table(f"Units: {side}", "Unit", force, own, _total(force, is_extra)) for side, force in alike.items() if force
    ]
    for group, blocks in sorted(groups.items(), key=lambda each: each[0] != ("weapons",)):
        named = {wording.words(name): each for name, each in blocks.items()} if group == ("weapons",) else blocks
        found.append(_table(title := wording.label(group[-1]), title.removesuffix("s"), named, own))
    return [each for each in found if len(each.header) > 1]


def own_rules(point: Grid) -> list[PageTable]:
    """Those that a scenario sets otherwise than its ruleset, for a page that has several scenarios."""
    subject, given, rows = point.subject, point.values(point.only_point("report")), []
    usual = {f"rules.{name}": each.default for name, each in subject.rules.items()}
    for name, setting in subject.settings.items():
        if name.startswith("rules.") and (value := given.get(name, setting.default)) != usual.get(name):
            rows.append([wording.label(name), wording.value(plain(value))])
    return [PageTable("Rules of its own", ["Rule", "Value"], rows, 2)] if rows else []


def _as_written(setting: Setting, value: Any) -> Any:
    """A sheet's `Melee` is a range of 0, and its dash among targets one that no die reaches."""
    if isinstance(setting, RangeSetting) and value == 0:
        return "melee"
    return None if isinstance(setting, StatSetting) and value == MOST_SIDES + 1 else value


def _table(title: str, noun: str, blocks: Mapping[str, Block], own: Container[str], note: str = "") -> PageTable:
    """A stat that nothing has is left out. In a wide table, one that all share is said once, below it,
    unless it is the designer's `own`.
    """
    stats = dict.fromkeys(stat for block in blocks.values() for stat in block)
    always = () if noun == "Condition" else _ALWAYS  # whose stats are only added
    columns = {stat: [block.get(stat, [None]) for block in blocks.values()] for stat in stats}
    cells = {
        stat: list(map(_cell, column))
        for stat, column in columns.items()
        if any(value not in _NOTHING or (stat in always and value == 0) for values in column for value in values)
    }
    if len(cells) > _MOST_COLUMNS and len(blocks) > 1:
        alike = {stat: each[0] for stat, each in cells.items() if len(set(each)) == 1}
        shared = {stat: each for stat, each in alike.items() if stat not in ("count", "points") and stat not in own}
        said = "; ".join(f"{wording.words(stat)} {value}" for stat, value in shared.items())
        note = wording.sentences(note, f"The same for all: {said}." if shared else "")
        cells = {stat: each for stat, each in cells.items() if stat not in shared}
    header = [noun, *("Points each" if stat == "points" and noun == "Unit" else wording.label(stat) for stat in cells)]
    rows = list(zip(map(wording.words, blocks) if noun == "Unit" else blocks, *cells.values()))
    return PageTable(title, header, rows, len(header), note=note).shortened()


def _spaced(value: Any, weapons: Mapping[str, Any]) -> Any:
    """`pistol+axe` as a list."""
    names = value.split("+") if isinstance(value, str) else []
    return ", ".join(map(wording.words, names)) if names and all(each in weapons for each in names) else value


def _cell(values: list[Any]) -> str:
    said = ["–" if each is None else wording.value(each) for each in values[:_MOST_VALUES]]
    return " / ".join(said) + " / …" * (len(values) > _MOST_VALUES)


def _total(force: Mapping[str, Block], is_extra: bool) -> str:
    """Nothing if the grid varies it. With `is_extra`, weapons have points of their own."""
    if any(len(unit[stat]) > 1 for unit in force.values() for stat in ("count", "points")):
        return ""
    units = [(unit["count"][0], unit["points"][0]) for unit in force.values() if unit["count"][0]]
    figures = wording.counted(sum(count for count, _ in units), "figure")
    if any(points is None for _, points in units):
        return f"In all, {figures}."
    total = math.fsum(count * points for count, points in units)
    return f"In all, {figures} and {wording.points(f'{total:,.10g}')}{', without those of their weapons' * is_extra}."
