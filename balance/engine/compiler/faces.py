"""The faces of a pool in compiled code, where they behave as Python's tuple does.

They are a view of the dice's own room for faces, which each game fills from its start, so nothing is allocated.
"""

import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.cpython import slicing
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    type_callable,
)

from balance.engine.compiler.structs import WORD, as_word, checked_index, is_index

FACE = types.int16


class Faces(types.IterableType):
    dtype = types.int64

    @property
    def iterator_type(self) -> Any:
        return _ITERATOR


class _Iterator(types.SimpleIteratorType):
    pass


FACES, _ITERATOR = Faces("Faces"), _Iterator("iterator(Faces)", types.int64)


@register_model(Faces)
class _FacesModel(models.StructModel):
    def __init__(self, manager: Any, kind: Faces) -> None:
        members = [("first", types.CPointer(FACE)), ("length", types.int64), ("step", types.int64)]
        super().__init__(manager, kind, members)


@register_model(_Iterator)
class _FacesIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Iterator) -> None:
        super().__init__(manager, kind, [("faces", FACES), ("next", types.EphemeralPointer(types.int64))])


make_attribute_wrapper(Faces, "first", "_first")


def view(context: Any, builder: Any, first: Any, length: Any, step: Any) -> Any:
    faces = context.make_helper(builder, FACES)
    faces.first, faces.length, faces.step = first, length, step
    return faces._getvalue()


def face_at(builder: Any, faces: Any, index: Any) -> Any:
    return builder.sext(builder.load(builder.gep(faces.first, [builder.mul(index, faces.step)])), WORD)


@type_callable(len)
def _length_type(_context: Any) -> Any:
    return lambda faces: types.int64 if faces == FACES else None


@lower_builtin(len, Faces)
def _length(context: Any, builder: Any, _call: Any, arguments: Sequence[Any]) -> Any:
    return context.make_helper(builder, FACES, arguments[0]).length


@intrinsic
def _part(_context: Any, faces: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
        whole = context.make_helper(builder, FACES, arguments[0])
        if is_index(index):
            at = checked_index(context, builder, whole.length, as_word(context, builder, index, arguments[1]))
            return face_at(builder, whole, at)
        part = context.make_helper(builder, index, arguments[1])
        slicing.guard_invalid_slice(context, builder, index, part)
        slicing.fix_slice(builder, part, whole.length)
        first = builder.gep(whole.first, [builder.mul(part.start, whole.step)])
        return view(
            context, builder, first, slicing.get_slice_length(builder, part), builder.mul(whole.step, part.step)
        )

    return (types.int64 if is_index(index) else FACES)(faces, index), generate


@overload(operator.getitem, strict=False)
def _get_item(faces: Any, index: Any) -> Any:
    if faces == FACES and (is_index(index) or isinstance(index, types.SliceType)):
        return lambda faces, index: _part(faces, index)
    return None


@lower_builtin("getiter", Faces)
def _iterate(context: Any, builder: Any, _call: Any, arguments: Sequence[Any]) -> Any:
    iterator = context.make_helper(builder, _ITERATOR)
    iterator.faces, iterator.next = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", _Iterator)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, _call: Any, arguments: Sequence[Any], result: Any) -> None:
    iterator = context.make_helper(builder, _ITERATOR, arguments[0])
    faces, index = context.make_helper(builder, FACES, iterator.faces), builder.load(iterator.next)
    more = builder.icmp_signed("<", index, faces.length)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(face_at(builder, faces, index))
        builder.store(cgutils.increment_index(builder, index), iterator.next)


@overload_method(Faces, "count", strict=False)
def _count(faces: Any, wanted: Any) -> Any:
    def count(faces: Any, wanted: Any) -> int:
        found = 0
        for face in faces:
            found += face == wanted
        return found

    return count


@overload_method(Faces, "index", strict=False)
def _index(faces: Any, wanted: Any) -> Any:
    def index(faces: Any, wanted: Any) -> int:
        for at, face in enumerate(faces):
            if face == wanted:
                return at
        raise ValueError

    return index


@overload(operator.contains, strict=False)
def _contains(faces: Any, wanted: Any) -> Any:
    return (lambda faces, wanted: faces.count(wanted) > 0) if faces == FACES else None


@overload(reversed, strict=False)
def _reversed(faces: Any) -> Any:
    return (lambda faces: faces[::-1]) if faces == FACES else None


@overload(bool, strict=False)
def _any(faces: Any) -> Any:
    return (lambda faces: len(faces) > 0) if faces == FACES else None


def _compare_with(operation: Any) -> None:
    def compared(left: Any, right: Any) -> bool:
        for one, other in zip(left, right):
            if one != other:
                return operation(one, other)
        return operation(len(left), len(right))

    @overload(operation, strict=False)
    def typed(left: Any, right: Any) -> Any:
        tuples = all(isinstance(each, Faces | types.UniTuple) for each in (left, right))
        return compared if tuples and FACES in (left, right) else None


for _operation in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
    _compare_with(_operation)
