"""Lets compiled code take a `Roll` that is written in the rule, or outside it, as it takes one from its settings."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typing.typeof import typeof_impl
from numba.extending import intrinsic, lower_builtin, type_callable

from balance.dice import Roll
from balance.engine.compiler.layout import WordKind, parts_of, text_words
from balance.engine.compiler.structs import POINTER, WORD, Struct

ROLL = Struct(Roll)
typeof_impl.register(Roll)(lambda _roll, _context: ROLL)


def _word(module: Any, kind: WordKind, value: Any) -> Any:
    """As `Image` lays it out, but among the constants of the object file."""
    if kind.tag in ("int", "bool", "enum"):
        return WORD(int(value))
    if kind.tag == "str":
        words = [WORD(each) for each in text_words(value)]
    else:
        words = [_word(module, *part) for part in parts_of(kind, value)]
    return cgutils.global_constant(module, module.get_unique_name("roll"), ir.Constant.literal_array(words)).ptrtoint(
        WORD
    )


def _constant(builder: Any, roll: Roll | int | str) -> Any:
    return builder.inttoptr(_word(builder.module, WordKind("struct", Roll), Roll(roll)), POINTER)


lower_constant(Struct)(lambda _context, builder, _type, roll: _constant(builder, roll))


@type_callable(Roll)
def _roll_type(_context: Any) -> Any:
    return lambda roll: ROLL if isinstance(roll, types.StringLiteral | types.IntegerLiteral) else None


@lower_builtin(Roll, types.Literal)
def _new_roll(_context: Any, builder: Any, call: Any, _arguments: Sequence[Any]) -> Any:
    return _constant(builder, call.args[0].literal_value)


@intrinsic(prefer_literal=True)
def split_roll(_context: Any, roll: Any) -> Any:
    """What `dice.result` is given, as a `Roll` and a number to add to it."""
    is_number, is_text = isinstance(roll, types.Integer | types.Boolean), isinstance(roll, types.StringLiteral)
    if not (is_number or is_text or roll in (ROLL, types.Optional(ROLL))):
        return None
    both = types.Tuple([ROLL, types.int64])

    def generate(context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        if is_number:
            parts = _constant(builder, 0), context.cast(builder, given[0], roll, types.int64)
        else:
            whole = _constant(builder, roll.literal_value) if is_text else context.cast(builder, given[0], roll, ROLL)
            parts = whole, WORD(0)
        return context.make_tuple(builder, both, parts)

    return both(roll), generate
