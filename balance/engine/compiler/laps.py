"""Stops a compiled `while` loop that goes round without end. Nothing else could, since it takes no signal."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.extending import intrinsic

from balance.engine.compiler.structs import WORD

MOST_LAPS = 10_000_000
_GRAPH = str(Path(__file__).parents[1] / "graph")


@intrinsic
def _lap(_context: Any) -> Any:
    def generate(context: Any, builder: Any, _call: Any, _arguments: Sequence[Any]) -> Any:
        laps = cgutils.alloca_once(builder, WORD)  # zeroed as the function is entered
        count = builder.add(builder.load(laps), WORD(1))
        builder.store(count, laps)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("==", count, WORD(MOST_LAPS))):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate


def count_laps(blocks: dict[int, Any], file: str) -> None:
    if file.startswith(_GRAPH):  # whose loops are as long as the graph is large
        return
    for header in compute_cfg_from_blocks(blocks).loops():
        block = blocks[header]
        if not any(block.find_exprs("iternext")):
            function, result = (block.scope.redefine("$lap", block.loc) for _ in range(2))
            block.prepend(ir.Assign(ir.Expr.call(function, (), (), block.loc), result, block.loc))
            block.prepend(ir.Assign(ir.Global("lap", _lap, block.loc), function, block.loc))
