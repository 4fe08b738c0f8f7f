"""Lets dice stop a compiled game, and learn its state as the calls unwind.

Each call on the way out frees what it holds. While a graph is explored it also gives the dice, word by word, where it
stands and each variable that it would still have read. That is the state, wherever in the rule the dice were called.
"""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.cpython.listobj import ListInstance, ListIterInstance
from numba.np.arrayobj import load_item, make_array

from balance.engine.compiler import faces
from balance.engine.compiler.layout import Unsupported, label_of
from balance.engine.compiler.lowering import LeanLower
from balance.engine.compiler.structs import WORD, Items, Struct, apart, as_word, field_address

_PURE = ("build_tuple", "binop", "unary", "getitem", "static_getitem", "getattr", "cast")
_CONSTANTS = (ir.Const, ir.Global, ir.FreeVar)
_calls = itertools.count(1)  # through all builds, since they share translations


class UnwindingLower(LeanLower):
    """Adds nothing, unless the build is for script dice."""

    context: Any

    def pre_lower(self) -> None:
        super().pre_lower()
        if self.library.build.script_dice:
            self._needed = _needed_after_calls(self.blocks, self.fndesc.typemap)

    def lower_call(self, result_type: Any, expr: Any) -> Any:
        build, called = self.library.build, self.typeof(expr.func.name)
        dice = self._dice_of(expr, called) if build.script_dice else None
        if dice is None:
            return super().lower_call(result_type, expr)
        if called.name == "choose()" and called.receiver:
            site = WORD(build.site_at(expr.loc.filename, expr.loc.line))
            apart(self.builder.store(site, field_address(self.builder, build.script_dice, dice, "site")), "site")
        self.builder.on_failure = partial(self._unwind, expr, dice)
        try:
            return super().lower_call(result_type, expr)
        finally:
            self.builder.on_failure = None

    def _dice_of(self, call: Any, called: Any) -> Any:
        """The script dice, if this call is given them."""
        wanted = self.library.build.script_dice
        if getattr(called, "receiver", None) == wanted:
            return self.loadvar(call.func.name)
        for each in call.list_vars():
            kind = self.typeof(each.name)
            if kind == wanted:
                return self.loadvar(each.name)
            if isinstance(kind, types.BaseTuple) and wanted in kind.types:
                return self.builder.extract_value(self.loadvar(each.name), kind.types.index(wanted))
            if wanted.name in str(kind):
                raise Unsupported("compiled code can stop a game only where the dice are passed on by themselves")
        return None

    def _unwind(self, call: Any, dice: Any) -> None:
        build = self.library.build
        if build.remembers:
            state = StateWords(self.context, self.builder, build, dice, self.is_own)
            state.word(WORD(next(_calls)))
            for name in sorted(self._needed[id(call)]):
                state.add(self.typeof(name), self.loadvar(name), name.partition(".")[0] * (name[0] != "$"))
        for name, kind in self.fndesc.typemap.items():
            if not name.startswith("arg.") and self.context.data_model_manager[kind].contains_nrt_meminfo():
                self.decref(kind, self.loadvar(name))


class StateWords:
    """Emits the calls that give values to the dice. A labelled word is a variable that a strategy can be told by."""

    def __init__(self, context: Any, builder: Any, build: Any, dice: Any, labelled: bool = False) -> None:
        self.context, self.builder, self.build, self.dice, self.labelled = context, builder, build, dice, labelled

    def add(self, kind: Any, value: Any, name: str = "") -> None:
        context, builder, kind = self.context, self.builder, types.unliteral(kind)
        if isinstance(kind, types.Integer | types.Boolean | types.EnumMember | types.Float):
            wide = types.float64 if isinstance(kind, types.Float) else kind
            word = as_word(context, builder, wide, context.cast(builder, value, kind, wide))
            self.word(word, name and label_of(name, getattr(kind, "instance_class", str(wide))))
        elif isinstance(kind, types.BoundFunction):
            self.add(kind.this, value)
        elif isinstance(kind, types.Dummy | types.Callable) or kind == self.build.script_dice or kind.name == "Dice":
            return
        elif isinstance(kind, Struct | Items | types.CPointer) and not isinstance(kind, types.EphemeralPointer):
            self.word(builder.ptrtoint(value, WORD))  # it is one of the rule's arguments, and cannot change
        elif isinstance(kind, types.Optional):
            maybe = context.make_helper(builder, kind, value)
            self.add(types.boolean, cgutils.as_bool_bit(builder, maybe.valid))
            with builder.if_then(cgutils.as_bool_bit(builder, maybe.valid)):
                self.add(kind.type, maybe.data, name)
        elif isinstance(kind, types.BaseTuple):
            for at, (each, part) in enumerate(zip(kind, cgutils.unpack_tuple(builder, value, len(kind)))):
                self.add(each, part, name and f"{name}_{kind.fields[at] if hasattr(kind, 'fields') else at}")
        elif isinstance(kind, types.List | types.ListIter):
            self._list(kind, value, name)
        elif isinstance(kind, types.Array) and kind.layout == "C":
            self._array(kind, make_array(kind)(context, builder, value), name)
        elif kind == faces.FACES:
            item = partial(kind.item, context, builder, value)
            self._items(types.int64, kind.length(context, builder, value), item, name)
        elif kind == types.unicode_type:
            text = context.make_helper(builder, kind, value)
            size = builder.mul(text.length, builder.zext(text.kind, WORD))
            self._items(types.uint8, size, lambda at: builder.load(builder.gep(text.data, [at])), "")
        elif isinstance(kind, types.EphemeralPointer):
            self.add(kind.dtype, builder.load(value), name)
        elif isinstance(kind, types.IteratorType | types.RangeType | types.Pair | types.SliceType):
            model = context.data_model_manager[kind]
            for at, (field, each) in enumerate(zip(model._fields, model._members)):
                counts_down = isinstance(kind, types.RangeIteratorType) and field == "count"
                self.add(each, builder.extract_value(value, at), "loops_left" if counts_down else "")
        else:
            raise Unsupported(f"compiled code cannot compare two of {kind}, which is still in use after a roll")

    def word(self, word: Any, label: str = "") -> None:
        text = self.context.insert_const_string(self.builder.module, label) if label and self.labelled else None
        self._call("_remember", word, text.ptrtoint(WORD) if text else WORD(0))

    def _list(self, kind: Any, value: Any, name: str) -> None:
        is_list = isinstance(kind, types.List)
        items = (ListInstance if is_list else ListIterInstance)(self.context, self.builder, kind, value)
        holder = items.meminfo if is_list else items._iter.meminfo
        self._call("_remember_object", self.builder.ptrtoint(holder, WORD))
        with self.builder.if_then(cgutils.is_not_null(self.builder, holder)):
            if not is_list:
                self.word(items.index)
            self._items(kind.dtype if is_list else kind.yield_type, items.size, items.getitem, name * is_list)

    def _array(self, kind: Any, array: Any, name: str) -> None:
        if not kind.mutable:  # it is from outside the rule
            self.word(self.builder.ptrtoint(array.data, WORD))
            return
        for pointer in (array.meminfo, array.data):
            self._call("_remember_object", self.builder.ptrtoint(pointer, WORD))
        self.add(types.UniTuple(types.int64, kind.ndim), array.shape)
        item = partial(load_item, self.context, self.builder, kind)
        self._items(kind.dtype, array.nitems, lambda at: item(self.builder.gep(array.data, [at])), name)

    def _items(self, kind: Any, count: Any, item: Callable[[Any], Any], name: str) -> None:
        self.word(count)
        with cgutils.for_range(self.builder, count) as loop:
            self.add(kind, item(loop.index), name and f"{name}_#")

    def _call(self, method: str, *words: Any) -> None:
        dice = self.build.script_dice
        version = self.build.function(getattr(dice.group, method)).compiled((dice, *[types.int64] * len(words)))
        self.context.call_internal(self.builder, version.fndesc, version.signature, [self.dice, *words])


def _needed_after_calls(blocks: Any, typemap: Any) -> dict[int, set[str]]:
    """By the id of each call: the variables that the game will depend on after it. One that is only noted is not."""
    assignments = [each for block in blocks.values() for each in block.body if isinstance(each, ir.Assign)]
    names = [each.target.name for each in assignments]
    fixed = {each.target.name for each in assignments if isinstance(each.value, _CONSTANTS)}
    fixed = {name for name in fixed if names.count(name) == 1}
    before: dict[int, set[str]] = {label: set() for label in blocks}
    after_calls: dict[int, set[str]] = {}
    changed = True
    while changed:
        changed = False
        for label in sorted(blocks, reverse=True):
            needed = set().union(*(before[onward] for onward in blocks[label].terminator.get_targets()))
            for statement in reversed(blocks[label].body):
                read = [each.name for each in statement.list_vars()]
                if isinstance(statement, ir.Assign):
                    is_needed = statement.target.name in needed
                    needed.discard(statement.target.name)
                    read.remove(statement.target.name)
                    after_calls[id(statement.value)] = needed - fixed
                    read = read if is_needed or _has_effect(statement, typemap) else []
                needed.update(read)
            changed |= needed != before[label]
            before[label] = needed
    return after_calls


def _has_effect(statement: Any, typemap: Any) -> bool:
    value = statement.value
    if not isinstance(value, ir.Expr):
        return False
    if value.op == "call":
        return typemap[value.func.name].name != "ignored"
    if value.op == "inplace_binop":
        return not isinstance(typemap[statement.target.name], types.Number | types.Boolean)
    return value.op not in _PURE
