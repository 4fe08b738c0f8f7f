"""`min`, `max` and `int` for the toolkit's own numbers, written in place. numba would compile each apart."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from numba import types
from numba.core.imputils import lower_constant
from numba.core.typing.templates import signature
from numba.core.typing.typeof import typeof_impl
from numba.extending import lower_builtin, models, register_model

from balance.engine.compiler.structs import WORD, Called, is_index


class BuiltIn(Called):
    def __init__(self, name: str, emit: Callable[..., Any]) -> None:
        super().__init__(name)
        lower_builtin(self, types.VarArg(types.Any))(lambda _context, builder, _call, given: emit(builder, *given))

    def get_impl_key(self, _call: Any) -> Any:
        return self

    def get_call_type(self, _context: Any, given: Sequence[Any], keywords: Any) -> Any:
        if keywords or not all(is_index(each) or each == types.float64 for each in given):
            return None
        kind = types.float64 if types.float64 in given else types.int64
        return signature(types.int64 if self.name == "int" else kind, *[kind] * len(given))


def _first_to_beat(comparison: str, builder: Any, *numbers: Any) -> Any:
    compare = builder.icmp_signed if numbers[0].type == WORD else builder.fcmp_ordered
    return reduce(lambda best, other: builder.select(compare(comparison, other, best), other, best), numbers)


def _whole(builder: Any, number: Any) -> Any:
    return number if number.type == WORD else builder.fptosi(number, WORD)


register_model(BuiltIn)(models.OpaqueModel)
lower_constant(BuiltIn)(lambda context, *_: context.get_dummy_value())
typeof_impl.register(BuiltIn)(lambda built_in, _context: built_in)

IN_PLACE = {
    "min": BuiltIn("min", partial(_first_to_beat, "<")),
    "max": BuiltIn("max", partial(_first_to_beat, ">")),
    "int": BuiltIn("int", _whole),
}
