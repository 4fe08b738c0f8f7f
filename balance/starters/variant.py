"""Writes a part of a game out as a variant, with the imports that it needs."""

import ast
import importlib.util
import inspect
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from balance.engine.inspection.outside_names import instructions
from balance.errors import BadInput, fold, quoted, suggestion
from balance.registry import every_part, original_ruleset, plugin_of
from balance.scenario.bundle import bundled_scenarios
from balance.user_code import import_name
from balance.variants import function_of, place_of

_WIDTH = 120


def part_named(typed: str) -> str:
    """The full name, which may be given by its ending if only one game has it."""
    parts, folded = list(every_part()), fold(typed).replace("/", ".")
    alike = [part for part in parts if folded in (fold(part), *fold(part).rsplit(".", 1))]
    if len(alike) == 1:
        return alike[0]
    if alike or not folded:
        raise BadInput(f"new variant: say which part to replace: {', '.join(alike or parts)}.")
    own = [part for part in parts if fold(part).partition(".")[0] == folded.partition(".")[0]]
    raise BadInput(
        f"new variant: unknown part {quoted(typed)}. {suggestion(typed, own or parts)} See `balance list --parts`."
    )


def variant_text(part: str) -> str:
    """With STARTER in place of the file's name."""
    ruleset, function = original_ruleset(part.rpartition(".")[0], "new variant"), function_of(every_part()[part])
    try:
        source = textwrap.dedent(inspect.getsource(function.__code__))
    except OSError:
        source = ""
    if not source or function.__closure__ or function.__name__ == "<lambda>":
        raise BadInput(f"{place_of(function)}: {part} cannot be written out. Make it a `def` at the top of its file.")
    scenario = next((name for name in bundled_scenarios() if name.startswith(f"{ruleset.name}/")), "SCENARIO.toml")
    home = Path(getattr(plugin_of(ruleset), "path", "")).name
    own = f" --plugin {home}" if home.replace(".", "").replace("-", "").isidentifier() else ""
    mechanics = [each.name for each in ruleset.mechanics if fold(each.name) == fold(part)]
    lines = [
        f'"""A variant of {part}, as the game has it now. Edit it, and try:\n',
        *(f"balance odds {name}{own} --plugin STARTER.py" for name in mechanics),
        f"balance compare {scenario}{own} --with STARTER.py",
        f"balance report {scenario}{own} --plugin STARTER.py\n",
        "Keep its parameters. The original can be called from here, if it is imported under another name:",
        f"from {import_name(function.__module__)} import {function.__name__} as original",
        '"""\n',
        *_imports(function, source),
        f'\n\n@variant("{part}")',
    ]
    return "\n".join([*lines, source])


def _imports(function: Any, source: str) -> Iterator[str]:
    """Each name comes from where the part's own file gets it."""
    loads = (each.id for each in ast.walk(ast.parse(source)) if isinstance(each, ast.Name))
    read = {each.argval for each in instructions(function.__code__) if each.opname == "LOAD_GLOBAL"}
    local = {function.__name__, *function.__code__.co_varnames} - read
    needed = set(loads).intersection(function.__globals__) - local
    plain, named = set(), defaultdict[str, set[str]](set, {"balance.contract": {"variant"}})
    for statement in ast.parse("".join(inspect.findsource(function.__code__)[0])).body:
        for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
            name, home = alias.asname or alias.name.partition(".")[0], getattr(statement, "module", None) or ""
            if name in needed or home == "__future__":
                if isinstance(statement, ast.ImportFrom):
                    home = importlib.util.resolve_name(
                        "." * statement.level + home, function.__globals__["__package__"]
                    )
                    named[home].add(ast.unparse(alias))
                else:
                    plain.add(f"import {ast.unparse(alias)}")
                needed.discard(name)
    named[import_name(function.__module__)] |= needed
    if future := named.pop("__future__", None):
        yield f"from __future__ import {', '.join(sorted(future))}\n"
    yield from sorted(plain)
    for home, names in sorted(named.items()):
        line = f"from {home} import {', '.join(sorted(names))}"
        if len(line) > _WIDTH:
            yield "".join([f"from {home} import (\n", *(f"    {name},\n" for name in sorted(names)), ")"])
        elif names:
            yield line
