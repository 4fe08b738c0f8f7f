"""Calls a sub-rule by way of its table, where the dice carry one for these arguments.

The dice hold a few slots for each sub-rule: arguments, then a table. When the arguments stay the same all through a
loop, as in most fights, LLVM lifts the search of the slots out of it, and the call is one draw and one lookup.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from balance.dice.stream import BITS
from balance.engine.compiler.dice import DICE, emit_draw, slot_word
from balance.engine.compiler.layout import WordKind, enum_mark
from balance.engine.compiler.protocol import GUIDE_BITS, SLOTS
from balance.engine.compiler.structs import NUMBERS, POINTER, WORD, Struct, as_word, load

_FLOAT = ir.DoubleType()


def call_or_draw(
    context: Any, builder: Any, call: Any, arguments: Sequence[Any], first_slot: int, play: Callable[[], Any]
) -> Any:
    """`play` emits the ordinary call."""
    returns = types.unliteral(getattr(call.return_type, "type", call.return_type))
    keys = [_key(context, builder, *each) for each in zip(call.args[1:], arguments[1:])]
    if call.args[0] != DICE or None in keys or not isinstance(returns, NUMBERS):
        return play()
    dice, table = arguments[0], WORD(0)
    for slot in range(SLOTS):
        *wanted, found = (
            slot_word(builder, dice, first_slot + slot * (len(keys) + 1) + n) for n in range(len(keys) + 1)
        )
        for key, word in zip(keys, wanted):
            found = builder.select(builder.icmp_unsigned("==", builder.bitcast(key, WORD), word), found, WORD(0))
        table = builder.or_(table, found)

    result = cgutils.alloca_once(builder, context.get_value_type(call.return_type))
    with builder.if_else(builder.icmp_unsigned("!=", table, WORD(0)), likely=True) as (drawn, played):
        with drawn:
            word = _look_up(builder, builder.inttoptr(table, POINTER), emit_draw(context, builder, dice))
            is_enum = isinstance(returns, types.EnumMember)
            value = load(
                context, builder, WordKind("enum", returns.instance_class) if is_enum else WordKind("int"), word
            )
            builder.store(context.cast(builder, value, returns if is_enum else types.int64, call.return_type), result)
        with played:
            builder.store(play(), result)
    return builder.load(result)


def _key(context: Any, builder: Any, given: Any, value: Any) -> Any:
    """The argument as a float, like `lookup.call_key`; None if it is of a kind that never has a table."""
    if isinstance(given, types.Optional):
        maybe = context.make_helper(builder, given, value)
        inner = _key(context, builder, given.type, maybe.data)
        return inner and builder.select(cgutils.as_bool_bit(builder, maybe.valid), inner, _FLOAT(float("nan")))
    if isinstance(given, types.Float):
        return builder.fadd(context.cast(builder, value, given, types.float64), _FLOAT(0))  # makes -0.0 into 0.0
    if isinstance(given, types.EnumMember):
        word = builder.and_(as_word(context, builder, given, value), WORD(2**32 - 1))
        return builder.bitcast(builder.or_(word, WORD(enum_mark(given.instance_class))), _FLOAT)
    if isinstance(given, types.Integer | types.Boolean | Struct):
        return builder.sitofp(as_word(context, builder, given, value), _FLOAT)
    return None


def _look_up(builder: Any, table: Any, draw: Any) -> Any:
    """A stack slot with the outcome that `draw` picks from `Lookup.words`."""
    entry = builder.load(builder.gep(table, [builder.lshr(draw, WORD(BITS - GUIDE_BITS))]))
    word = cgutils.alloca_once_value(builder, builder.ashr(entry, WORD(1)))
    with cgutils.if_unlikely(builder, builder.trunc(entry, ir.IntType(1))):
        search, found = builder.append_basic_block("search"), builder.append_basic_block("found")
        builder.branch(search)
        builder.position_at_end(search)
        at = builder.load(word)
        builder.store(builder.add(at, WORD(2)), word)
        builder.cbranch(builder.icmp_signed("<=", builder.load(builder.gep(table, [at])), draw), search, found)
        builder.position_at_end(found)
        builder.store(builder.load(builder.gep(table, [builder.add(at, WORD(1))])), word)
    return word
