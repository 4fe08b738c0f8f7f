"""The faces of a pool in compiled code, where they behave as Python's tuple does.

They are a view of the dice's own room for faces, which each game fills from its start, so nothing is allocated.
"""

import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.cpython import slicing
from numba.extending import intrinsic, make_attribute_wrapper, models, overload, overload_method, register_model

from balance.engine.compiler.structs import WORD, Indexed, checked_index, is_index

FACE = types.int16


class Faces(Indexed):
    dtype = types.int64

    def length(self, context: Any, builder: Any, value: Any) -> Any:
        return context.make_helper(builder, self, value).length

    def item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        faces = context.make_helper(builder, self, value)
        return builder.sext(builder.load(builder.gep(faces.first, [builder.mul(index, faces.step)])), WORD)


FACES = Faces("Faces")


@register_model(Faces)
class _FacesModel(models.StructModel):
    def __init__(self, manager: Any, kind: Faces) -> None:
        members = [("first", types.CPointer(FACE)), ("length", types.int64), ("step", types.int64)]
        super().__init__(manager, kind, members)


make_attribute_wrapper(Faces, "first", "_first")


def view(context: Any, builder: Any, first: Any, length: Any, step: Any) -> Any:
    faces = context.make_helper(builder, FACES)
    faces.first, faces.length, faces.step = first, length, step
    return faces._getvalue()


@intrinsic
def _part(_context: Any, faces: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
        if is_index(index):
            return FACES.item(context, builder, arguments[0], checked_index(context, builder, call, arguments))
        whole, part = (context.make_helper(builder, *each) for each in zip(call.args, arguments))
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
