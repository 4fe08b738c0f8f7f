"""The compiled loops over games. They take only pointers and numbers, and run without the GIL."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from balance.dice import Rule
from balance.dice.stream import BITS
from balance.engine.compiler.dice import first_draw, for_game, instruction, new_dice
from balance.engine.compiler.functions import Build
from balance.engine.compiler.layout import Unsupported, WordKind
from balance.engine.compiler.protocol import AT_GAME, BIN_BITS, STOP, first_slots
from balance.engine.compiler.shortcuts import call_or_draw
from balance.engine.compiler.structs import WORD, as_word, load, type_of

_WORDS, _INT = types.CPointer(types.int64), types.int64


def build_runner(rule: Rule[..., Any], kinds: Sequence[WordKind], width: int) -> tuple[list[bytes], bool]:
    """Compile the loop that plays `rule`, whose outcome has `width` fields."""
    stateful = any(kind.changes for kind in kinds)
    unpack, store = unpacker(kinds), storer(width)

    def play(
        state: Any, fresh: Any, watched: Any, columns: Any, masks: Any, control: Any, slots: Any,
        state_words: int, watched_words: int, height: int, key: int, first: int, start: int, budget: int,
    ) -> None:  # fmt: skip
        arguments, dice = unpack(state), new_dice(masks, control, slots)
        for row in range(start, height):
            if control[STOP]:
                return
            control[AT_GAME] = row
            if stateful:
                copy_words(state, fresh, state_words)
            store(columns, row, height, rule(for_game(dice, key, first + row, budget), *arguments))
            if stateful:
                for column in range(watched_words):
                    columns[(width + column) * height + row] = state[watched[column]]

    parameters = [_WORDS] * 7 + [_INT] * 7
    starts, slot_words = ({}, 0) if stateful else first_slots(rule)
    shortcuts = {function: partial(call_or_draw, first_slot=start) for function, start in starts.items()}
    try:
        return Build(False, not stateful, shortcuts, slot_words).link(play, parameters, rule)
    except Unsupported:  # perhaps only because it makes lists or arrays
        return Build(True, False, shortcuts, slot_words).link(play, parameters, rule)


@instruction(_INT)
def copy_words(_context: Any, builder: Any, target: Any, source: Any, count: Any) -> Any:
    cgutils.raw_memcpy(builder, target, source, count, 8)
    return count


def build_table_drawer() -> tuple[list[bytes], bool]:
    return Build(allocates=False, inline_rules=False).link(_draw_from_table, [_WORDS] * 5 + [_INT] * 4)


def _draw_from_table(
    bounds: Any, guide: Any, bins: Any, counts: Any, rows: Any, keep_rows: int, height: int, key: int, first: int
) -> None:
    """Draw each game's outcome in one step: the first whose bound lies above the draw.

    `guide` gives the outcome for each bin of draws, or its complement where a bound splits the bin. Counting by bin
    and not by outcome keeps successive games from waiting on one counter.
    """
    if keep_rows:
        for row in range(height):
            draw = first_draw(key, first + row)
            outcome = guide[draw >> (BITS - BIN_BITS)]
            rows[row] = outcome if outcome >= 0 else _search(bounds, ~outcome, draw)
        return
    for game in range(first, first + height):
        draw = first_draw(key, game)
        leading = draw >> (BITS - BIN_BITS)
        if guide[leading] >= 0:
            bins[leading] += 1
        else:
            counts[_search(bounds, ~guide[leading], draw)] += 1


def _search(bounds: Any, outcome: int, draw: int) -> int:
    while bounds[outcome] <= draw:
        outcome += 1
    return outcome


def unpacker(kinds: Sequence[WordKind]) -> Callable[..., Any]:
    packed = types.Tuple([type_of(kind) for kind in kinds])

    def generate(context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        values = [load(context, builder, kind, builder.gep(given[0], [WORD(at)])) for at, kind in enumerate(kinds)]
        return context.make_tuple(builder, packed, values)

    return intrinsic(lambda _context, state: (packed(state), generate))


def storer(width: int) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, call: Any, given: Sequence[Any]) -> Any:
        columns, row, height, outcome = given
        several = isinstance(call.args[3], types.BaseTuple)
        fields = (
            list(zip(call.args[3], cgutils.unpack_tuple(builder, outcome))) if several else [(call.args[3], outcome)]
        )
        plain = (types.Integer, types.Boolean, types.EnumMember)
        if len(fields) != width or not all(isinstance(field_type, plain) for field_type, _ in fields):
            raise Unsupported(f"it must return the same kind of outcome on every path, but may return {call.args[3]}")
        for column, field in enumerate(fields):
            at = builder.add(builder.mul(WORD(column), height), row)
            builder.store(as_word(context, builder, *field), builder.gep(columns, [at]))
        return context.get_dummy_value()

    return intrinsic(
        lambda _context, columns, row, height, outcome: (types.none(columns, row, height, outcome), generate)
    )
