"""Writes a function in LLVM's language, in half the instructions that numba would use."""

import operator
from functools import reduce
from typing import Any

from numba import types
from numba.core import analysis, cgutils, ir, lowering

from balance.engine.compiler.layout import fields_of
from balance.engine.compiler.structs import NUMBERS, WORD, Struct, as_word, get_field, is_index, packed, type_of


class LeanLower(lowering.Lower):
    is_own = False  # whether the function is the designer's

    def pre_lower(self) -> None:
        super().pre_lower()
        self.builder.is_own = self.is_own

    def _find_singly_assigned_variable(self) -> None:
        """These need no slot: they are set once, and read only in that block, unless it is the first."""
        home, slots = dict[str, int](), set(analysis.must_use_alloca(self.blocks))
        for label, block in sorted(self.blocks.items()):
            for statement in block.body:
                read = statement.list_vars()
                target = statement.target if isinstance(statement, ir.Assign) else None
                if target:
                    read.remove(target)
                slots.update(each.name for each in read if home.get(each.name) not in (label, self.firstblk))
                if target and (target.name in home or self._owns_memory(target.name)):
                    slots.add(target.name)
                elif target:
                    home[target.name] = label
        self._singly_assigned_vars = set() if self.generator_info else home.keys() - slots
        self._blk_local_varmap: dict[str, Any] = {}

    def _owns_memory(self, name: str) -> bool:
        return self.context.enable_nrt and self.context.data_model_manager[self.typeof(name)].contains_nrt_meminfo()

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind), name=name)

    def delvar(self, name: str) -> None:
        if self._owns_memory(name):
            super().delvar(name)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        elif self._owns_memory(name):
            super().storevar(value, name, argidx)
        else:
            self.builder.store(value, self.getvar(name))

    def lower_block(self, block: Any) -> None:
        """numba words a message for each statement, in case it fails."""
        for statement in block.body:
            self.loc = statement.loc
            self.debuginfo.mark_location(self.builder, self.loc.line)
            try:
                if isinstance(statement, ir.Assign):
                    name = statement.target.name
                    self.storevar(self.lower_assign(self.typeof(name), statement), name)
                else:
                    self.lower_inst(statement)
            except Exception:
                with lowering.new_error_context('lowering "{inst}" at {loc}', inst=statement, loc=self.loc):
                    raise

    def lower_expr(self, result_type: Any, expr: Any) -> Any:
        holder = self.typeof(expr.value.name) if expr.op == "getattr" else None
        if isinstance(holder, Struct) and expr.attr in fields_of(holder.group):
            value = get_field(self.context, self.builder, holder, self.loadvar(expr.value.name), expr.attr)
            return self.context.cast(self.builder, value, type_of(fields_of(holder.group)[expr.attr]), result_type)
        if expr.op not in ("getiter", "iternext", "pair_first", "pair_second") or self._owns_memory(expr.value.name):
            return super().lower_expr(result_type, expr)
        builder, kind, value = self.builder, self.typeof(expr.value.name), self.loadvar(expr.value.name)
        if isinstance(kind, types.Pair):
            return builder.extract_value(value, int(expr.op == "pair_second"))
        if expr.op == "getiter" and kind == types.range_state64_type and self._counts_up(expr.value):
            start, stop, step = cgutils.unpack_tuple(builder, value, 3)
            at, left = (cgutils.alloca_once_value(builder, each) for each in (start, builder.sub(stop, start)))
            return packed(builder, at, stop, step, left)
        if expr.op == "iternext" and kind == types.range_iter64_type:
            at, _, step, left = cgutils.unpack_tuple(builder, value, 4)
            number, count = builder.load(at), builder.load(left)
            builder.store(builder.add(number, step), at)
            builder.store(builder.sub(count, WORD(1), flags=["nsw"]), left)
            return packed(builder, number, builder.icmp_signed(">", count, WORD(0)))
        return super().lower_expr(result_type, expr)

    def lower_binop(self, result_type: Any, expr: Any, op: Any) -> Any:
        """numba first tries three ways that only a power has, and looks for an item of a tuple in a loop."""
        builder, context, call = self.builder, self.context, self.fndesc.calltypes[expr]
        if op is operator.contains and _is_short_tuple(call.args[0]) and is_index(call.args[1]):
            items, wanted = map(self._cast_var, (expr.lhs, expr.rhs), call.args)
            word, kind = as_word(context, builder, call.args[1], wanted), call.args[0].dtype
            words = (as_word(context, builder, kind, each) for each in cgutils.unpack_tuple(builder, items))
            result = reduce(builder.or_, (builder.icmp_signed("==", each, word) for each in words))
        elif op not in (operator.pow, operator.ipow) and all(isinstance(each, NUMBERS) for each in call.args):
            function = context.typing_context.resolve_value_type(op)
            emit = context.get_function(function, function.get_call_type(context.typing_context, call.args, {}))
            result = emit(builder, tuple(map(self._cast_var, (expr.lhs, expr.rhs), call.args)))
        else:
            return super().lower_binop(result_type, expr, op)
        return context.cast(builder, result, call.return_type, result_type)

    def _counts_up(self, span: Any) -> bool:
        """Whether it comes straight from `range`, with no step."""
        call, *others = self.func_ir._definitions[span.name]
        if others or getattr(call, "op", "") != "call" or len(call.args) > 2 or call.vararg:
            return False
        return getattr(self.typeof(call.func.name), "typing_key", None) is range


def _is_short_tuple(kind: Any) -> bool:
    return isinstance(kind, types.UniTuple) and is_index(kind.dtype) and 0 < len(kind) <= 8
