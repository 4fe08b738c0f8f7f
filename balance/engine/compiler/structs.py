"""Teaches numba to read and write the dataclasses and sequences that `layout` lays out."""

import dataclasses
import operator
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.core.typing.typeof import typeof
from numba.extending import (
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
)

from balance.engine.compiler.layout import Unsupported, WordKind, fields_of, has_int_values

WORD = ir.IntType(64)
POINTER = WORD.as_pointer()
NUMBERS = types.Number | types.Boolean | types.EnumMember


class Struct(types.Type):
    def __init__(self, group: Any) -> None:
        self.group = group
        super().__init__(group.__name__)

    @property
    def key(self) -> type:
        return self.group

    def can_convert_to(self, _context: Any, other: Any) -> Conversion | None:
        """An instance serves as one of its base class, whose fields come first."""
        if isinstance(other, Struct) and issubclass(self.group, other.group):
            names = list(fields_of(other.group))
            return Conversion.safe if list(fields_of(self.group))[: len(names)] == names else None
        return None

    def unify(self, _context: Any, other: Any) -> "Struct | None":
        """A variable that holds one kind of figure here and another there is of the class that both come from."""
        bases = (Struct(base) for base in self.group.__mro__ if dataclasses.is_dataclass(base))
        if isinstance(other, Struct):
            return next((each for each in bases if all(one.can_convert_to(None, each) for one in (self, other))), None)
        return None


class DiceType(types.Type):
    def __init__(self) -> None:
        super().__init__("Dice")


DICE = DiceType()


class Called(types.Callable):
    """Something of ours that compiled code calls, and that is lowered under its class unless it says otherwise."""

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_impl_key(self, _call: Any) -> Any:
        return type(self)


class Indexed(types.IterableType):
    """A sequence that can emit its `length` and an `item`, which gives it `len` and `for`."""

    @property
    def iterator_type(self) -> "ItemsIterator":
        return ItemsIterator(self)


class Items(Indexed):
    def __init__(self, kind: WordKind) -> None:
        self.kind = kind
        self.dtype = types.int64 if kind.tag == "bytes" else type_of(kind.of)
        super().__init__(f"{kind.tag}[{self.dtype}]")

    @property
    def key(self) -> WordKind:
        return self.kind

    def length(self, context: Any, builder: Any, pointer: Any) -> Any:
        return load(context, builder, WordKind("int"), pointer, constant=True)

    def item(self, context: Any, builder: Any, pointer: Any, index: Any) -> Any:
        first = builder.gep(pointer, [WORD(1)], inbounds=True)
        if self.kind.tag == "bytes":
            return builder.zext(builder.load(builder.gep(builder.bitcast(first, cgutils.voidptr_t), [index])), WORD)
        address = builder.gep(first, [index], inbounds=True)
        return load(context, builder, self.kind.of, address, self.kind.tag == "tuple", f"[{self.kind.of.tag}]")


class ItemsIterator(types.SimpleIteratorType):
    def __init__(self, items: Indexed) -> None:
        self.items = items
        super().__init__(f"iterator({items})", items.dtype)

    @property
    def key(self) -> Indexed:
        return self.items


@cache
def type_of(kind: WordKind) -> Any:
    match kind.tag:
        case "struct":
            return Struct(kind.of)
        case "optional":
            return types.Optional(type_of(kind.of))
        case "enum":
            return typeof(next(iter(kind.of)))
        case "array":
            return types.CPointer(getattr(types, kind.of))
        case "dice":
            return DICE
        case "list" | "tuple" | "bytes":
            return Items(kind)
    return {"int": types.int64, "float": types.float64, "bool": types.boolean, "str": types.unicode_type}[kind.tag]


@register_model(Struct)
@register_model(Items)
@register_model(DiceType)
class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(ItemsIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: ItemsIterator) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("next", types.EphemeralPointer(types.int64))])


def packed(builder: Any, *values: Any) -> Any:
    """As a struct, without the stack slot that numba's helper takes."""
    return cgutils.make_anonymous_struct(builder, values)


def fail_if(context: Any, builder: Any, condition: Any) -> None:
    """It needs no message, since Python plays the game again to explain it."""
    if not hasattr(builder, "failure"):
        builder.failure = builder.append_basic_block("failure")
        context.call_conv.return_exc(ir.IRBuilder(builder.failure))
    onward = builder.append_basic_block()
    builder.cbranch(condition, builder.failure, onward).set_weights([1, 100_000])
    builder.position_at_end(onward)


def apart(access: Any, name: str) -> Any:
    """Tell LLVM that a load or store touches no word that one of another name does, so that it can skip reloads."""
    access.set_metadata("tbaa", _tag(access.parent.module, name))
    return access


@lru_cache(64)
def _tag(module: Any, name: str) -> Any:
    kind = module.add_metadata([name, module.add_metadata(["words"]), WORD(0)])
    return module.add_metadata([kind, kind, WORD(0)])


def load(context: Any, builder: Any, kind: WordKind, address: Any, constant: bool = False, name: str = "") -> Any:
    """The value in the word at `address`. Saying that it is constant lets LLVM lift the load out of loops."""
    is_plain = kind.tag in ("float", "struct", "array", "list", "tuple", "bytes", "dice")
    word = builder.load(address, typ=context.get_value_type(type_of(kind)) if is_plain else WORD)
    if constant:
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
    elif name:
        apart(word, name)
    match kind.tag:
        case "bool":
            return builder.icmp_unsigned("!=", word, WORD(0))
        case "str":
            return _text_at(context, builder, builder.inttoptr(word, POINTER))
        case "enum":
            return word if has_int_values(kind.of) else _member_at(context, builder, type_of(kind), word)
        case "optional":
            return packed(builder, builder.inttoptr(word, POINTER), builder.icmp_unsigned("!=", word, WORD(0)))
    return word


def _text_at(context: Any, builder: Any, pointer: Any) -> Any:
    """One of numba's strings, which owns no memory."""
    text = cgutils.create_struct_proxy(types.unicode_type)(context, builder)
    length, letter_bytes, is_ascii = (builder.load(builder.gep(pointer, [WORD(at)])) for at in range(3))
    text.data = builder.bitcast(builder.gep(pointer, [WORD(3)]), text.data.type)
    text.length, text.hash = length, WORD(-1)
    text.kind, text.is_ascii = builder.trunc(letter_bytes, text.kind.type), builder.trunc(is_ascii, text.is_ascii.type)
    return text._getvalue()


def _member_at(context: Any, builder: Any, member_type: Any, position: Any) -> Any:
    first, *others = (context.get_constant_generic(builder, member_type, each) for each in member_type.instance_class)
    for at, other in enumerate(others, 1):
        first = builder.select(builder.icmp_unsigned("==", position, WORD(at)), other, first)
    return first


def as_word(context: Any, builder: Any, value_type: Any, value: Any) -> Any:
    """The inverse of `load`."""
    if isinstance(value_type, types.Optional):
        maybe = context.make_helper(builder, value_type, value)
        return builder.select(cgutils.as_bool_bit(builder, maybe.valid), builder.ptrtoint(maybe.data, WORD), WORD(0))
    if isinstance(value_type, Struct | Items | DiceType):
        return builder.ptrtoint(value, WORD)
    if isinstance(value_type, types.Float):
        return builder.bitcast(value, WORD)
    if isinstance(value_type, types.EnumMember):
        if has_int_values(value_type.instance_class):
            return value
        position = WORD(0)
        for at, each in enumerate(value_type.instance_class):
            member = context.get_constant_generic(builder, value_type, each)
            same = context.generic_compare(builder, operator.eq, (value_type.dtype,) * 2, (value, member))
            position = builder.select(same, WORD(at), position)
        return position
    return context.cast(builder, value, value_type, types.int64)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        kind = fields_of(struct.group).get(name)
        return kind and type_of(kind)


def field_address(builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    return builder.gep(pointer, [WORD(list(fields_of(struct.group)).index(name))], inbounds=True)


@lower_getattr_generic(Struct)
def get_field(context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    if name not in fields_of(struct.group):  # a method of script dice, whose value is its receiver
        return pointer
    frozen = not WordKind("struct", struct.group).changes
    return load(
        context, builder, fields_of(struct.group)[name], field_address(builder, struct, pointer, name), frozen, name
    )


@lower_setattr_generic(Struct)
def _set_field(context: Any, builder: Any, call: Any, arguments: Sequence[Any], name: str) -> None:
    struct, given = call.args
    if not WordKind("struct", struct.group).changes:
        raise Unsupported(f"{struct} is frozen, so '{name}' cannot be changed")
    wanted = type_of(fields_of(struct.group)[name])
    value = context.cast(builder, arguments[1], given, wanted)
    _store(context, builder, wanted, value, field_address(builder, struct, arguments[0], name), name)


def _store(context: Any, builder: Any, value_type: Any, value: Any, address: Any, name: str) -> None:
    word = (
        value if isinstance(value_type, Struct | Items | types.Float) else as_word(context, builder, value_type, value)
    )
    apart(builder.store(word, builder.bitcast(address, word.type.as_pointer())), name)


@lower_cast(Struct, Struct)
def _as_base(_context: Any, _builder: Any, _from: Struct, _to: Struct, pointer: Any) -> Any:
    return pointer


def _same(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    if not all(isinstance(getattr(each, "type", each), Struct) for each in call.args):
        raise Unsupported("compiled code can use `is` only on dataclasses, enums and None")
    return builder.icmp_unsigned("==", *(as_word(context, builder, *each) for each in zip(call.args, arguments)))


for _left in (Struct, types.Optional):
    for _right in (Struct, types.Optional):
        lower_builtin(operator.is_, _left, _right)(_same)


@overload(int, strict=False)
def _enum_as_int(member: Any) -> Any:
    return (lambda member: member.value) if isinstance(member, types.IntEnumMember) else None


def is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.Boolean | types.IntEnumMember)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Sequence[Any], _keywords: Any) -> Any:
        return signature(types.int64, *arguments) if isinstance(arguments[0], Indexed) else None


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Sequence[Any], _keywords: Any) -> Any:
        items, index = arguments
        has_items = isinstance(items, Items) or items == types.range_state64_type
        return signature(items.dtype, items, index) if has_items and is_index(index) else None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Sequence[Any], _keywords: Any) -> Any:
        items, index, value = arguments
        if not (isinstance(items, Items) and items.kind.tag == "list" and is_index(index)):
            return None
        truncates = isinstance(value, types.Float) and items.dtype != types.float64
        return None if truncates else signature(types.none, items, index, items.dtype)


@lower_builtin(len, Indexed)
def _length(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    if isinstance(call.args[0], types.RangeType):
        return context.get_function(len, types.int64(call.args[0]))(builder, arguments[:1])
    return call.args[0].length(context, builder, arguments[0])


def checked_index(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    """For a call whose first arguments are a sequence and an index. The toolkit counts back only by constants."""
    index, length = as_word(context, builder, call.args[1], arguments[1]), _length(context, builder, call, arguments)
    if getattr(builder, "is_own", True) or (isinstance(index, ir.Constant) and index.constant < 0):
        index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
    fail_if(context, builder, builder.icmp_unsigned(">=", index, length))
    return index


@lower_builtin(operator.getitem, Items, types.Any)
def _get_item(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    return call.args[0].item(context, builder, arguments[0], checked_index(context, builder, call, arguments))


@lower_builtin(operator.getitem, types.range_state64_type, types.Any)
def _item_of_range(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    start, _, step = cgutils.unpack_tuple(builder, arguments[0], 3)
    return builder.add(start, builder.mul(step, checked_index(context, builder, call, arguments)))


@lower_builtin(operator.setitem, Items, types.Any, types.Any)
def _set_item(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    at = builder.add(checked_index(context, builder, call, arguments), WORD(1))
    address = builder.gep(arguments[0], [at], inbounds=True)
    _store(context, builder, call.args[2], arguments[2], address, f"[{call.args[0].kind.of.tag}]")
    return context.get_dummy_value()


@lower_builtin("getiter", Indexed)
def _iterate(_context: Any, builder: Any, _call: Any, arguments: Sequence[Any]) -> Any:
    return packed(builder, arguments[0], cgutils.alloca_once_value(builder, WORD(0)))


@lower_builtin("iternext", ItemsIterator)
def _advance(context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
    kind, (items, following) = call.args[0].items, cgutils.unpack_tuple(builder, arguments[0], 2)
    index, item = builder.load(following), cgutils.alloca_once(builder, context.get_value_type(kind.dtype))
    more = builder.icmp_signed("<", index, kind.length(context, builder, items))
    with builder.if_then(more):
        builder.store(kind.item(context, builder, items, index), item)
        builder.store(cgutils.increment_index(builder, index), following)
    return packed(builder, builder.load(item), more)
