"""Holds a designer's compiled code to what Python would do.

Where machine arithmetic may depart from Python's, the game fails, and Python plays that game instead. What compiled
code could get wrong with no sign at all is not compiled.
"""

import math
import operator
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.ir import Assign
from numba.core.typing import builtins
from numba.extending import intrinsic, overload

from balance.engine.compiler import arrays
from balance.engine.compiler.layout import Unsupported
from balance.engine.compiler.structs import WORD, fail_if
from balance.engine.compiler.unwinding import UnwindingLower

_FLOAT = ir.DoubleType()
_EXACT = 2**53  # floats hold every whole number up to here
_OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_ROUNDINGS = (int, round, math.floor, math.ceil, math.trunc)
_ANY_ORDER = (len, sorted, min, max, set, bool, any, all)
_COMPENSATED = sys.version_info >= (3, 12)  # `sum` then makes up for the rounding of floats


@intrinsic
def _alike(typing_context: Any, items: Any) -> Any:
    """numba goes through a tuple only if its items are of one type, so `(1, 0.5)` becomes `(1.0, 0.5)`."""
    is_mixed = isinstance(items, types.Tuple) and all(isinstance(each, types.Number | types.Boolean) for each in items)
    result = types.UniTuple(typing_context.unify_types(types.int64, *items), len(items)) if is_mixed else items

    def generate(context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        whole = context.cast(builder, given[0], items, result)
        for number in cgutils.unpack_tuple(builder, whole) if is_mixed else ():
            fail_if(context, builder, _is_inexact(builder, number))
        return impl_ret_borrowed(context, builder, result, whole)

    return result(items), generate


def _of_truths_and_numbers(function: Any, *given: Any) -> Any:
    is_packed = len(given) == 1 and isinstance(given[0], types.Tuple)
    kinds = list(given[0] if is_packed else given)
    if {isinstance(each, types.Boolean) for each in kinds} != {True, False}:
        return None
    if not all(isinstance(each, types.Number | types.Boolean) for each in kinds):
        return None
    return (lambda *given: function(_alike(given[0]))) if is_packed else lambda *given: function(_alike(given))


if hasattr(builtins, "MinMaxBase"):  # an older numba, which has no `min(True, 2)`
    overload(min)(lambda *given: _of_truths_and_numbers(min, *given))
    overload(max)(lambda *given: _of_truths_and_numbers(max, *given))


def _sum(items: Any, start: Any = 0) -> Any:
    total = start
    for item in _alike(items):
        before, total = total, total + item
        if _COMPENSATED and (total - before != item or total - item != before):
            raise ArithmeticError
    return total


def _pow(base: Any, exponent: Any) -> Any:
    return base**exponent


def _divmod(left: Any, right: Any) -> Any:
    return left // right, left % right


def _any(items: Any) -> bool:
    for item in _alike(items):
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in _alike(items):
        if not item:
            return False
    return True


# In place of those whose own arithmetic would go unguarded, and those that numba lacks.
BUILT_INS = {"sum": _sum, "pow": _pow, "divmod": _divmod, "any": _any, "all": _all}


class GuardedLower(UnwindingLower):
    is_own = True

    def pre_lower(self) -> None:
        self.context = _GuardedCasts(self.context)
        super().pre_lower()

    def lower_binop(self, result_type: Any, expr: Any, op: Any) -> Any:
        op = expr.immutable_fn if expr.op == "inplace_binop" and self._are_numbers(expr.lhs, expr.rhs) else op
        if op in (operator.is_, operator.is_not):
            self._check_identity(*(self._type(each) for each in (expr.lhs, expr.rhs)))
        if not self._are_numbers(expr.lhs, expr.rhs):
            return super().lower_binop(result_type, expr, op)
        are_truths = self._type(expr.lhs) == self._type(expr.rhs) == types.boolean
        if are_truths and op is operator.add and self._may_be_numpys & {expr.lhs.name, expr.rhs.name}:
            self._refuse("compiled code adds true to true to make 2, and NumPy to make 1. Put int(...) round each")
        builder, (left, right) = self.builder, map(self._number, (expr.lhs, expr.rhs))
        whole = left.type == right.type == WORD
        if op is operator.pow:
            power = self._power(left, right)
            if not whole:
                return self.context.cast(builder, power, types.float64, result_type)
        elif whole and op in _OVERFLOWING:
            checked = getattr(builder, f"{_OVERFLOWING[op]}_with_overflow")(left, right)
            fail_if(self.context, builder, builder.extract_value(checked, 1))
        elif whole and op in (operator.lshift, operator.rshift):
            fail_if(self.context, builder, builder.icmp_unsigned(">", right, WORD(62)))
            if op is operator.lshift:
                back = builder.ashr(builder.shl(left, right), right)
                fail_if(self.context, builder, builder.icmp_signed("!=", back, left))
        elif whole and op in (operator.floordiv, operator.mod):
            self._fail_at_lowest(left)
        elif op is operator.truediv or not whole:
            # A float may stand for a whole number of Python's, where one variable holds both.
            for number in (left, right):
                if number.type == WORD or op not in _COMPARISONS:
                    fail_if(self.context, builder, _is_inexact(builder, number))
        result = super().lower_binop(result_type, expr, op)
        for operand in map(self._type, (expr.lhs, expr.rhs)):
            if isinstance(operand, types.Integer) and operand.bitwidth < 64 and result.type == WORD:
                self.context.cast(builder, result, types.int64, operand)  # NumPy would keep to the narrow type
        return result

    def lower_expr(self, result_type: Any, expr: Any) -> Any:
        if reason := arrays.refusal(expr, result_type, self.typeof):
            self._refuse(reason)
        if expr.op == "inplace_binop":
            self._fail_at_overlap(expr.lhs, expr.rhs)
        if expr.op == "unary" and expr.fn is operator.invert and self._type(expr.value) == types.boolean:
            self._refuse("compiled code takes `~` of true or false otherwise than Python. Write `not`")
        if expr.op == "unary" and expr.fn is operator.neg and self._are_numbers(expr.value):
            self._fail_at_lowest(self._number(expr.value))
        if expr.op in ("getiter", "exhaust_iter"):
            self._check_order([expr.value])
        return super().lower_expr(result_type, expr)

    def lower_call(self, result_type: Any, expr: Any) -> Any:
        called = self.typeof(expr.func.name)
        function = getattr(called, "typing_key", None)
        if isinstance(called, types.BoundFunction) and isinstance(called.this, types.Set) and function == "set.pop":
            self._check_order([expr.func])
        if (isinstance(called, types.Function) and function not in _ANY_ORDER) or (expr.kws and function in _ANY_ORDER):
            self._check_order(expr.args)
        if getattr(called, "source", None) is _sum and isinstance(result_type, types.Float):
            self._check_order(expr.args)  # whole numbers add up the same in any order
        given = [*expr.args, *(each for _, each in expr.kws)]
        numbers = [self._number(each) for each in given] if self._are_numbers(*given) else []
        if numbers and function is abs:
            self._fail_at_lowest(numbers[0])
        elif numbers and function is round and len(numbers) == 2:
            self._check_rounding(*numbers)
        elif numbers and function in _ROUNDINGS and (numbers[0].type == _FLOAT or function is not int):
            fail_if(self.context, self.builder, _is_inexact(self.builder, numbers[0], or_endless=True))
        if arrays.adds_up_floats(expr, self.typeof):
            array = expr.func if isinstance(called, types.BoundFunction) else expr.args[0]
            size = self._array(array).nitems
            fail_if(self.context, self.builder, self.builder.icmp_signed(">=", size, WORD(arrays.ADDED_IN_PAIRS)))
        result = super().lower_call(result_type, expr)
        if getattr(function, "__module__", "") == "math" and result.type == _FLOAT:
            self._fail_unless_finite(result)  # where Python raises an error
        return result

    def _type(self, variable: Any) -> Any:
        given = types.unliteral(self.typeof(variable.name))
        return getattr(given, "type", given) if isinstance(given, types.Optional) else given

    @cached_property
    def _may_be_numpys(self) -> set[str]:
        """The variables that are worked out from an array, or that a list may have carried from one."""
        kinds = self.fndesc.typemap
        found = {name for name, kind in kinds.items() if isinstance(kind, types.Array)}
        found |= {name for name, kind in kinds.items() if found and isinstance(kind, types.List | types.Set)}
        steps = [step for block in self.blocks.values() for step in block.find_insts(Assign)]
        sources = [(step.target.name, {each.name for each in step.list_vars()}) for step in steps]
        while more := {target for target, used in sources if used & found} - found:
            found |= more
        return found

    def _are_numbers(self, *variables: Any) -> bool:
        kinds = types.Integer | types.Float | types.Boolean | types.IntEnumMember
        return all(isinstance(self._type(each), kinds) for each in variables)

    def _number(self, variable: Any) -> Any:
        given = self._type(variable)
        if given in (types.float32, types.uint64):
            self._refuse(f"compiled code reckons with {given} otherwise than Python. Keep to int64 and float64")
        wide = types.float64 if isinstance(given, types.Float) else types.int64
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), wide)

    def _power(self, base: Any, exponent: Any) -> Any:
        """By the same routine as Python, where numba would multiply over and over."""
        builder, whole = self.builder, base.type == exponent.type == WORD
        power = _call(builder, "llvm.pow", _as_float(builder, base), _as_float(builder, exponent))
        if whole:
            too_large = builder.fcmp_unordered(">=", _call(builder, "llvm.fabs", power), _FLOAT(2.0**62))
            fail_if(self.context, builder, builder.or_(too_large, builder.icmp_signed("<", exponent, WORD(0))))
        else:
            fail_if(self.context, builder, _is_inexact(builder, power, or_endless=True))
        return power

    def _check_rounding(self, number: Any, places: Any) -> None:
        """numba rounds a product, which is itself rounded, and so may tip the other way at a half."""
        builder = self.builder
        if number.type == WORD:
            self._refuse("compiled code cannot round a whole number to places. Use // and *")
        scaled = builder.fmul(number, _call(builder, "llvm.pow", _FLOAT(10), _as_float(builder, places)))
        lean = builder.fsub(builder.fsub(scaled, _call(builder, "llvm.floor", scaled)), _FLOAT(0.5))
        fail_if(self.context, builder, builder.fcmp_unordered("<", _call(builder, "llvm.fabs", lean), _FLOAT(1e-4)))
        fail_if(self.context, builder, builder.fcmp_unordered(">", _call(builder, "llvm.fabs", scaled), _FLOAT(1e11)))
        fail_if(self.context, builder, builder.icmp_unsigned(">", builder.add(places, WORD(15)), WORD(30)))

    def _check_identity(self, left: Any, right: Any) -> None:
        """A variable that holds True here and 1 there, or members of two IntEnums, is compiled as a number."""
        if types.none not in (left, right) and any(isinstance(each, types.Number) for each in (left, right)):
            self._refuse("compiled code cannot use `is` on what may be a number. Compare with ==")

    def _check_order(self, variables: Sequence[Any]) -> None:
        if self.loc.filename == __file__:  # a built-in's stand-in, which is checked where it is called
            return
        if any(isinstance(getattr(self._type(each), "this", self._type(each)), types.Set) for each in variables):
            self._refuse("compiled code goes through a set in another order than Python. Put sorted(...) round it")

    def _array(self, variable: Any) -> Any:
        """Or the one that a method is bound to."""
        kind = self.typeof(variable.name)
        return self.context.make_array(getattr(kind, "this", kind))(
            self.context, self.builder, self.loadvar(variable.name)
        )

    def _fail_at_overlap(self, *variables: Any) -> None:
        """For `a[1:] += a[:-1]`, NumPy reads the right side before it writes the left."""
        if all(isinstance(self.typeof(each.name), types.Array) for each in variables):
            owners = (self._array(each).meminfo for each in variables)
            fail_if(self.context, self.builder, self.builder.icmp_unsigned("==", *owners))

    def _fail_at_lowest(self, number: Any) -> None:
        if number.type == WORD:
            fail_if(self.context, self.builder, self.builder.icmp_signed("==", number, WORD(-(2**63))))

    def _fail_unless_finite(self, number: Any) -> None:
        size = _call(self.builder, "llvm.fabs", number)
        fail_if(self.context, self.builder, self.builder.fcmp_unordered(">=", size, _FLOAT(math.inf)))

    def _refuse(self, reason: str) -> None:
        raise Unsupported(reason, (self.loc.filename, self.loc.line))


class _GuardedCasts:
    """numba's context, but a value must come through whole where numba changes its type, as when a list takes it."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def cast(self, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
        context = self._context
        result = context.cast(builder, value, given, wanted)
        if isinstance(given, types.Number) and isinstance(wanted, types.Number | types.Boolean) and given != wanted:
            if isinstance(given, types.Float) and not isinstance(wanted, types.Float):
                fail_if(context, builder, _is_inexact(builder, value, or_endless=True))
            if isinstance(given, types.Float) or value.type != result.type:
                back = context.cast(builder, result, wanted, types.unliteral(given))
                differs = builder.fcmp_ordered if isinstance(given, types.Float) else builder.icmp_signed
                fail_if(context, builder, differs("!=", back, value))
        return result


def _is_inexact(builder: Any, number: Any, or_endless: bool = False) -> Any:
    """Whether a number is too large for a float to be sure of its last digit."""
    size = _call(builder, "llvm.fabs", _as_float(builder, number))
    if or_endless:
        return builder.fcmp_unordered(">=", size, _FLOAT(_EXACT))
    return builder.and_(
        builder.fcmp_ordered(">=", size, _FLOAT(_EXACT)), builder.fcmp_ordered("<", size, _FLOAT(math.inf))
    )


def _as_float(builder: Any, number: Any) -> Any:
    if isinstance(number.type, ir.IntType):
        return builder.sitofp(number, _FLOAT)
    return number if number.type == _FLOAT else builder.fpext(number, _FLOAT)


def _call(builder: Any, name: str, *numbers: Any) -> Any:
    kind = ir.FunctionType(_FLOAT, [_FLOAT] * len(numbers))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"{name}.f64"), numbers)
