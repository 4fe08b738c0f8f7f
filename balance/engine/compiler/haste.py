"""Spares numba work that our builds have no use for. Only `_drop_unused` changes what compiles."""

import contextlib
import gc
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from importlib import import_module
from types import BuiltinFunctionType
from typing import Any, TypeVar

from llvmlite.binding import newpassmanagers
from numba import types
from numba.core import base, ir, typeinfer
from numba.core.cpu import CPUContext
from numba.core.errors import WarningsFixer, new_error_context  # type: ignore[attr-defined]
from numba.core.interpreter import Interpreter
from numba.core.lowering import BaseLower
from numba.core.runtime import rtsys
from numba.core.typing import BaseContext

from balance.engine.compiler.layout import fields_of
from balance.engine.compiler.structs import NUMBERS, Struct, type_of

T = TypeVar("T")
_SETTLED = NUMBERS | Struct | types.RangeType | types.Pair
_HOLDERS = (ir.Inst, list, tuple, dict)
_get_call_type, _resolve_call = types.Function.get_call_type, typeinfer.CallConstraint.resolve
_resolve_getattr, _resolve_value_type = BaseContext.resolve_getattr, BaseContext.resolve_value_type
load_all = CPUContext.load_additional_registries
_arithmetic: dict[Any, Any] = {}


def _call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """numba types each operation on every pass, and compiles `min` again for each set of flags."""
    if keywords or not all(isinstance(each, NUMBERS) for each in arguments):
        return _get_call_type(function, context, arguments, keywords)
    key = function, tuple(arguments)
    call = _arithmetic.get(key) or _get_call_type(function, context, arguments, keywords)
    if call and isinstance(call.return_type, NUMBERS):  # any other result may need memory management
        _arithmetic[key] = call
    return call


def _resolve(call: Any, inferer: Any, variables: Any, fnty: Any) -> None:
    """numba resolves each call again on every pass, though nothing that it is given has changed."""
    given = [fnty, *(variables[each.name].type for each in (*call.args, *dict(call.kws).values()))]
    if call.vararg or given != getattr(call, "resolved_for", None):
        _resolve_call(call, inferer, variables, fnty)
        if call.signature and isinstance(call.signature.return_type, _SETTLED):
            call.resolved_for = given


def _variables(assignment: Any) -> list[Any]:
    value = assignment.value
    read = [value] if isinstance(value, ir.Var) else value.list_vars() if isinstance(value, ir.Inst) else []
    return [*read, assignment.target]


def _operands(expression: Any) -> list[Any]:
    found = []
    for part in expression._kws.values():
        if type(part) is ir.Var:
            found.append(part)
        elif isinstance(part, _HOLDERS):
            found += expression._rec_list_vars(part)
    return found


def _field_type(context: Any, kind: Any, name: str) -> Any:
    field = fields_of(kind.group).get(name) if isinstance(kind, Struct) else None
    return type_of(field) if field else _resolve_getattr(context, kind, name)


def _value_type(context: Any, value: Any) -> Any:
    """Of an operator, numba first asks whether it is an array, a buffer or anything else."""
    known = type(value) is BuiltinFunctionType and context._lookup_global(value)
    return known or _resolve_value_type(context, value)


def _drop_unused(interpreter: Any) -> None:
    """numba would also merge each temporary into the variable that is given it, and so lose the value of a `:=`."""
    block, unused = interpreter.current_block, interpreter.assigner.unused_dests
    block.body = [
        each
        for each in block.body
        if not (type(each) is ir.Assign and each.target.is_temp and each.target.name in unused)
    ]


def _load_little(context: Any) -> None:
    """All that the toolkit's own code uses. The rest is arrays and containers, and takes in scipy."""
    for name in ("builtins", "enumimpl", "iterators", "numbers", "rangeobj", "slicing", "tupleobj", "unicode"):
        import_module(f"numba.cpython.{name}")
    import_module("numba.core.optional")
    rtsys.initialize(context)
    context.install_registry(import_module("numba.cpython.mathimpl").registry)


class _ErrorContext:
    """numba starts a generator round each step, to add to a message that is seldom needed."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self._start = partial(new_error_context, *arguments, **keywords)

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if error:
            with self._start():
                raise error


_QUICKER = (
    (type(types.Type), "__instancecheck__", type.__instancecheck__),  # none of numba's types is a virtual subclass
    (typeinfer.CallConstraint, "resolve", _resolve),
    (CPUContext, "load_additional_registries", _load_little),
    (Interpreter, "_remove_unused_temporaries", _drop_unused),
    (BaseContext, "resolve_getattr", _field_type),
    (BaseContext, "resolve_value_type", _value_type),
    (typeinfer, "new_error_context", _ErrorContext),
    (WarningsFixer, "catch_warnings", lambda *_, **__: contextlib.nullcontext()),
    (base, "_has_loc", lru_cache(1024)(base._has_loc)),
    (types.Function, "get_call_type", _call_type),
    (ir.Assign, "list_vars", _variables),
    (ir.Expr, "list_vars", _operands),
    (BaseLower, "create_cfunc_wrapper", lambda _: None),  # a second copy of each of numba's own functions, for C
    (newpassmanagers, "dump_refprune_stats", int),  # which would wait for LLVM's thread
)


@contextlib.contextmanager
def in_a_hurry() -> Iterator[None]:
    """Only while numba's lock is held, so that no other code is compiled this way. Garbage collection is put off."""
    with contextlib.ExitStack() as undo:
        for owner, name, quicker in _QUICKER:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, quicker)
        undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-4)  # LLVM's thread needs the GIL for a moment between its long jobs
        if gc.isenabled():
            undo.callback(gc.enable)
        if not gc.get_freeze_count():  # the two move all that is new to the oldest generation, unsearched
            undo.callback(gc.unfreeze)
            undo.callback(gc.freeze)
        gc.disable()
        yield


def with_room(function: Callable[..., T], *arguments: Any) -> T:
    """Python keeps its frames in small blocks, and asks the system for one each time that a deep call needs it."""
    return function(*arguments)


# The block that is made for a frame of this size has as much again to spare.
with_room.__code__ = with_room.__code__.replace(co_stacksize=2**16)
