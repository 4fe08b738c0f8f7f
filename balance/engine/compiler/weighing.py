"""Compiles `weigh`, whose keywords name the fields of a tactic, to a plain sum of products."""

from collections.abc import Sequence
from inspect import Parameter, Signature
from typing import Any

from numba import types
from numba.core.imputils import lower_constant
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model

from balance.engine.compiler.layout import Unsupported, fields_of
from balance.engine.compiler.structs import Called, Struct


class Weigh(Called):
    def __init__(self) -> None:
        super().__init__("weigh()")

    def get_call_type(self, _context: Any, given: Sequence[Any], keywords: Any) -> Any:
        features, tactic = dict(keywords), getattr(given[0], "type", given[0])
        if len(given) != 1 or not isinstance(tactic, Struct) or not features.keys() <= fields_of(tactic.group).keys():
            raise Unsupported("`weigh` takes a tactic, and then features with the names of its weights")
        named = Signature([Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in ("_", *features)])
        return signature(types.float64, tactic, *[types.float64] * len(features)).replace(pysig=named)


register_model(Weigh)(models.OpaqueModel)
lower_constant(Weigh)(lambda context, *_: context.get_dummy_value())


@lower_builtin(Weigh, Struct, types.VarArg(types.float64))
def _sum_of_products(context: Any, builder: Any, call: Any, values: Sequence[Any]) -> Any:
    tactic, worth = call.args[0], context.get_constant(types.float64, -0.0)  # which, unlike 0.0, LLVM can drop
    for name, amount in zip(list(call.pysig.parameters)[1:], values[1:]):
        kind = context.typing_context.resolve_getattr(tactic, name)
        weight = context.get_getattr(tactic, name)(context, builder, tactic, values[0], name)
        worth = builder.fadd(worth, builder.fmul(context.cast(builder, weight, kind, types.float64), amount))
    return worth
