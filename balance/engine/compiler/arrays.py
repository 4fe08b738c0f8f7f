"""Finds the arithmetic on whole arrays, and the NumPy functions, that numba works out otherwise than NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import ir

ADDED_IN_PAIRS = 8  # NumPy adds up this many floats or more in another order, and so rounds otherwise

_WIDE = (types.boolean, types.int64, types.float64)
_COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge", "equal", "not_equal", "less", "less_equal", "greater"}
_COMPARISONS |= {"greater_equal", "logical_and", "logical_or", "logical_xor", "logical_not"}
_BITWISE = {"and_", "or_", "xor", "invert", "bitwise_and", "bitwise_or", "bitwise_xor", "minimum", "maximum"}
_SHIFTS = {"lshift", "rshift", "left_shift", "right_shift"}
_POWERS = {"pow", "power"}
_DIVISIONS = {"truediv", "divide"}
_FILLS = {"array", "asarray", "full", "full_like", "fill"}
_SUMS = {"sum", "nansum", "mean", "nanmean", "average", "var", "std"}

TypeOf = Callable[[str], Any]


class _Departs(Exception):
    pass


def refusal(expr: Any, result: Any, type_of: TypeOf) -> str:
    """Why an expression of numba's must not be compiled, if it must not."""
    try:
        _check(expr, type_of)
        if expr.op == "call":
            _check_narrowing(expr, result, type_of)
    except _Departs as error:
        return f"compiled code {error}"
    return ""


def adds_up_floats(call: Any, type_of: TypeOf) -> bool:
    name, given = _numpys(call, type_of)
    return name in _SUMS and isinstance(given[0], types.Array) and isinstance(given[0].dtype, types.Float)


def _check(expr: Any, type_of: TypeOf) -> None:
    if expr.op == "arrayexpr":
        _fused(expr.expr, type_of)
    elif expr.op in ("binop", "inplace_binop", "unary"):
        given = [type_of(each.name) for each in ([expr.value] if expr.op == "unary" else [expr.lhs, expr.rhs])]
        if any(isinstance(each, types.Array) for each in given):
            in_place = expr.op == "inplace_binop"
            result = _result((expr.immutable_fn if in_place else expr.fn).__name__, given)
            if in_place and isinstance(given[0], types.Array) and result != given[0].dtype:
                raise _Departs("would cut the result down to the array's type, which NumPy refuses. Write a = a + b")
    elif expr.op == "call":
        name, given = _numpys(expr, type_of)
        function = getattr(type_of(expr.func.name), "typing_key", None)
        if isinstance(function, np.ufunc):
            if len(given) > function.nin:
                raise _Departs("may write into an array otherwise than NumPy. Assign the result instead")
            _result(name, given)
        elif name in ("argsort", "argpartition", "partition") and "kind" not in dict(expr.kws):
            raise _Departs("orders equal items otherwise than NumPy. Use np.argsort(..., kind='mergesort')")
        elif name and any(_item(each) == types.float32 for each in given):
            raise _Departs("reckons with float32 otherwise than NumPy. Keep to int64 and float64")


def _check_narrowing(call: Any, result: Any, type_of: TypeOf) -> None:
    """NumPy refuses a number that is too large for a narrow type, where numba wraps it round."""
    name, given = _numpys(call, type_of)
    if name in _FILLS or isinstance(type_of(call.func.name), types.NumberClass):
        item = _item(given[0] if name == "fill" else result)
        if isinstance(item, types.Integer) and item != types.int64:
            raise _Departs(f"fits numbers into {item} otherwise than NumPy. Keep to int64 and float64")


def _numpys(call: Any, type_of: TypeOf) -> tuple[str, list[Any]]:
    """The name of the NumPy function or array's method that is called, and the types that it is given."""
    called, given = type_of(call.func.name), [type_of(each.name) for each in call.args]
    function = getattr(called, "typing_key", None)
    if isinstance(called, types.BoundFunction) and isinstance(called.this, types.Array):
        name = function[1] if isinstance(function, tuple) else str(function)
        return name.rpartition(".")[2], [called.this, *given]
    if given and (isinstance(function, np.ufunc) or getattr(function, "__module__", "") == "numpy"):
        return getattr(function, "__name__", ""), given
    return "", given


def _fused(tree: Any, type_of: TypeOf) -> Any:
    """numba joins operations on arrays into one on their items, and then reckons by its rules for numbers."""
    if isinstance(tree, ir.Var):
        return type_of(tree.name)
    if isinstance(tree, ir.Const):
        return types.maybe_literal(tree.value) or types.float64
    operation, parts = tree
    return _result(operation.__name__, [_fused(each, type_of) for each in parts])


def _item(given: Any) -> Any:
    return types.unliteral(given.dtype if isinstance(given, types.Array) else given)


def _result(name: str, given: list[Any]) -> Any:
    """The type of the items that an operation gives."""
    items = [_item(each) for each in given]
    if name == "contains" or (name in _COMPARISONS and not {types.float32, types.uint64} & {*items}):
        return types.boolean
    if narrow := [each for each in items if isinstance(each, types.Number) and each not in _WIDE]:
        raise _Departs(f"reckons with {narrow[0]} otherwise than NumPy. Keep to int64 and float64")
    if all(each == types.boolean for each in items):
        if name in _BITWISE:
            return types.boolean
        raise _Departs("reckons with arrays of true and false otherwise than NumPy. Use & and |, or .astype(np.int64)")
    whole = types.float64 not in items
    if name in _SHIFTS or (name in _POWERS and whole):
        if not (isinstance(given[1], types.IntegerLiteral) and 0 <= given[1].literal_value < 63):
            raise _Departs("takes a shift or a power of a whole array otherwise than NumPy. Do it item by item")
    elif (name in _POWERS and getattr(given[1], "literal_value", None) != 2) or (name == "reciprocal" and whole):
        raise _Departs("takes a power of a whole array otherwise than NumPy. Do it item by item")
    return types.int64 if whole and name not in _DIVISIONS else types.float64
