"""Stops a compiled `while` loop that goes round without end, and any long loop once its thread is told to stop."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from llvmlite import ir as llvm_ir
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.extending import intrinsic

from balance.engine.compiler.structs import WORD, fail_if
from balance.engine.threads import SIGNAL_NAME

MOST_LAPS = 10_000_000
_ENGINE = Path(__file__).parents[1]


@intrinsic
def _lap(_context: Any) -> Any:
    def generate(context: Any, builder: Any, _call: Any, _arguments: Sequence[Any]) -> Any:
        laps = cgutils.alloca_once(builder, WORD)  # zeroed as the function is entered
        count = builder.add(builder.load(laps), WORD(1))
        builder.store(count, laps)
        fail_if(context, builder, builder.icmp_unsigned("==", count, WORD(MOST_LAPS)))
        return context.get_dummy_value()

    return types.none(), generate


class _VolatileLoad(llvm_ir.LoadInstr):
    """llvmlite has none. An atomic load would keep LLVM from holding anything else in a register."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("load", "load volatile", 1)


@intrinsic
def _heed_signal(_context: Any) -> Any:
    def generate(context: Any, builder: Any, _call: Any, _arguments: Sequence[Any]) -> Any:
        module = builder.module
        signal = module.globals.get(SIGNAL_NAME) or llvm_ir.GlobalVariable(module, WORD, SIGNAL_NAME)
        builder._insert(must_stop := _VolatileLoad(builder.block, signal))
        fail_if(context, builder, cgutils.is_not_null(builder, must_stop))
        return context.get_dummy_value()

    return types.none(), generate


def count_laps(blocks: dict[int, Any], file: str) -> None:
    path = Path(file)
    # The first's loops are as long as the graph is large, and the second's as a pool.
    if path.is_relative_to(_ENGINE / "graph") or path == _ENGINE / "compiler" / "dice.py":
        return
    # The toolkit's loops are short, but for those of `lookahead` and the built-ins that a designer calls.
    is_own = not path.is_relative_to(_ENGINE.parent) or path == _ENGINE / "compiler" / "guards.py"
    thinks = path == _ENGINE / "players" / "thinking.py"
    if all(onward > label for label, block in blocks.items() for onward in block.terminator.get_targets()):
        return  # it has no loop
    for header in compute_cfg_from_blocks(blocks).loops():
        is_while = not any(blocks[header].find_exprs("iternext"))
        if is_while:
            _call_first(blocks[header], _lap)
        if is_own or (is_while and thinks):
            _call_first(blocks[header], _heed_signal)


def _call_first(block: Any, check: Any) -> None:
    function, result = (block.scope.redefine("$lap", block.loc) for _ in range(2))
    block.prepend(ir.Assign(ir.Expr.call(function, (), (), block.loc), result, block.loc))
    block.prepend(ir.Assign(ir.Global("lap", check, block.loc), function, block.loc))
