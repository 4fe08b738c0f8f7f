"""Makes it an error to read a variable that was never set, as it is in Python. numba would read a zero."""

from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import analysis, ir
from numba.extending import intrinsic

from balance.engine.compiler.structs import fail_if


@intrinsic
def _require(_context: Any, _flag: Any) -> Any:
    def generate(context: Any, builder: Any, _call: Any, arguments: Sequence[Any]) -> Any:
        fail_if(context, builder, builder.not_(arguments[0]))
        return context.get_dummy_value()

    return types.none(types.boolean), generate


def check_unset(blocks: dict[int, Any]) -> None:
    entry = blocks[min(blocks)]
    flags = {name: entry.scope.redefine(f"{name}_is_set", entry.loc) for name in _read_before_set(blocks)}
    for block in blocks.values() if flags else ():
        block.body = [each for statement in block.body for each in _checked(statement, flags, block.scope)]
    for flag in flags.values():
        entry.prepend(ir.Assign(ir.Const(False, entry.loc), flag, entry.loc))


def _read_before_set(blocks: dict[int, Any]) -> list[str]:
    """On some path. numba's own map of live variables leaves out just these."""
    used = analysis.compute_use_defs(blocks)
    live = {label: {name for name in names if not name.startswith("$")} for label, names in used.usemap.items()}
    changed = True
    while changed:
        changed = False
        for label in sorted(blocks, reverse=True):
            for onward in blocks[label].terminator.get_targets():
                if more := live[onward] - used.defmap[label] - live[label]:
                    live[label] |= more
                    changed = True
    return sorted(live[min(blocks)])


def _checked(statement: Any, flags: dict[str, Any], scope: Any) -> list[Any]:
    place, assigns = statement.loc, isinstance(statement, ir.Assign)
    read = statement.list_vars()
    if assigns:
        read.remove(statement.target)
    statements = []
    for variable in read:
        if variable.name in flags:
            function, result = (scope.redefine("$require", place) for _ in range(2))
            statements.append(ir.Assign(ir.Global("require", _require, place), function, place))
            statements.append(ir.Assign(ir.Expr.call(function, [flags[variable.name]], (), place), result, place))
    statements.append(statement)
    if assigns and statement.target.name in flags:
        statements.append(ir.Assign(ir.Const(True, place), flags[statement.target.name], place))
    return statements
