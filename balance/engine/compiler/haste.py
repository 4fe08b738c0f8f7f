"""Spares numba work that our builds have no use for. Nothing here changes the code that comes out."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.cpu import CPUContext
from numba.core.lowering import BaseLower

_NUMBERS = types.Number | types.Boolean | types.EnumMember
_HOLDERS = (ir.Inst, list, tuple, dict)
_get_call_type, _get_size = types.Function.get_call_type, CPUContext.get_abi_sizeof
_arithmetic: dict[Any, Any] = {}
_sizes: dict[Any, int] = {}


def _call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """numba types each operation on every pass, and compiles `min` again for each set of flags."""
    if keywords or not all(isinstance(each, _NUMBERS) for each in arguments):
        return _get_call_type(function, context, arguments, keywords)
    key = function, tuple(arguments)
    call = _arithmetic.get(key) or _get_call_type(function, context, arguments, keywords)
    if call and isinstance(call.return_type, _NUMBERS):  # any other result may need memory management
        _arithmetic[key] = call
    return call


def _size(context: Any, kind: Any) -> int:
    """numba has LLVM parse a module for the size of each variable."""
    if kind not in _sizes:
        _sizes[kind] = _get_size(context, kind)
    return _sizes[kind]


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


_QUICKER = (
    (types.Function, "get_call_type", _call_type),
    (CPUContext, "get_abi_sizeof", _size),
    (ir.Assign, "list_vars", _variables),
    (ir.Expr, "list_vars", _operands),
    (BaseLower, "create_cfunc_wrapper", lambda _: None),  # a second copy of each of numba's own functions, for C
)


@contextlib.contextmanager
def in_a_hurry() -> Iterator[None]:
    """Only while numba's lock is held, so that no other code is compiled this way. Garbage collection waits too."""
    with contextlib.ExitStack() as undo:
        for owner, name, quicker in _QUICKER:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, quicker)
        if gc.isenabled():
            undo.callback(gc.enable)
        gc.disable()
        yield
