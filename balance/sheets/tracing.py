"""Follows a setting through a rule's source to the dice, down every branch and call. It runs nothing.

What it cannot follow it loses, so a use that it misses leads to a refusal of `D8`, and not to a wrong reading.
"""

import ast
import dataclasses
import inspect
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from itertools import pairwise
from types import CodeType
from typing import Any

from balance.contract import Mechanic, Ruleset
from balance.dice import Dice, Rule
from balance.engine.inspection.outside_names import is_library
from balance.sheets.uses import Trace, Use

Value = Any  # a `Trace`, a `_Closure`, or a tuple of values, which keeps the items of a tuple or a list apart
Scope = dict[str, Any]  # by name: a local variable's `Value`, or an `_Outside`

_ROLES = {"sides": Trace.as_sides, "count": Trace.as_count, "target": Trace.as_target, "on": Trace.as_target}
_SILENT = ("note", "trace", "checkpoint", "call", "pick", "whim")
_ROLLS = {
    name: list(inspect.signature(method).parameters)[1:]
    for name, method in vars(Dice).items()
    if inspect.isfunction(method) and not name.startswith("_") and name not in _SILENT
}
_KEEPING = ("int", "float", "abs", "round", "list", "tuple", "array", "asarray", "int64", "copy", "replace")
_MOST_DEPTH = 4  # of tuples within tuples, which a loop could otherwise deepen for ever


def traced(name: str, mechanic: Mechanic | None, ruleset: Ruleset | None) -> Use:
    """The uses of a mechanic's parameter, or else of a field with this name, in the mechanic and the whole game."""
    tracer = _Tracer()
    entry = mechanic and (mechanic.arguments or mechanic.rule.function)
    is_parameter = entry and name in inspect.signature(entry).parameters
    if not is_parameter:
        tracer.fields[name] = Trace.SETTING
    for group in (ruleset.rules, ruleset.side, ruleset.unit) if ruleset else ():
        tracer.meet(group)
    before = None
    while before != (before := (dict(tracer.fields), len(tracer.methods))):  # a field may be read before it is set
        tracer.results.clear()
        if mechanic and entry:
            result = tracer.call(entry, [], {name: Trace.SETTING} if is_parameter else {})
            if mechanic.arguments and isinstance(result, tuple):
                tracer.call(mechanic.rule, [Trace.NONE, *result], {})
        for function in (ruleset.setup, ruleset.play) if ruleset and not is_parameter else ():
            tracer.call(function, [], {})
    return tracer.uses


@dataclasses.dataclass(frozen=True, eq=False)
class _Outside:
    """What a name means outside the function."""

    thing: Any


@dataclasses.dataclass(frozen=True)
class _Closure:
    """A function as a value: one from outside, or the tree of a local one with the scope that it was made in."""

    code: Any
    scope: Scope = dataclasses.field(default_factory=dict, compare=False)


def _flat(value: Value, depth: int = 0) -> Any:
    if not isinstance(value, tuple):
        return value if depth or isinstance(value, Trace) else Trace.NONE
    if depth:
        return tuple(_flat(each, depth - 1) for each in value)
    return reduce(operator.or_, map(_flat, value), Trace.NONE)


def _joined(values: Iterable[Any]) -> Value:
    """What may be any one of these."""
    some: list[Any] = [each for each in values if isinstance(each, Trace | tuple | _Closure) and each]
    if some and isinstance(some[0], _Closure):
        return some[0]
    if some and all(isinstance(each, tuple) and len(each) == len(some[0]) for each in some):
        return tuple(map(_joined, zip(*some)))
    if some and all(isinstance(each, tuple) for each in some):
        return (_joined(item for each in some for item in each),)
    return _flat(tuple(some))


def _item(value: Value, index: Any = None) -> Value:
    if not isinstance(value, tuple):
        return value
    if index is not None and len(value) == 1 and isinstance(value[0], Trace):
        return Trace.NONE.plus(value[0])  # one of several items that were not kept apart, so perhaps not the setting
    return value[index] if isinstance(index, int) and -len(value) <= index < len(value) else _joined(value)


class _Tracer:
    """A function is read again for each set of arguments. Fields are known by name alone, whatever holds them."""

    def __init__(self) -> None:
        self.uses, self.rolls = Use.NONE, 0
        self.fields: dict[str, Value] = {}
        self.methods: dict[str, set[Any]] = defaultdict(set)  # and properties, of the classes met so far
        self.results: dict[Any, tuple[Value, int]] = {}  # of each call, with the rolls in it
        self._trees: dict[Any, Any] = {}

    def meet(self, kind: Any) -> None:
        for parent in kind.__mro__ if isinstance(kind, type) else ():
            for name, member in {} if _is_opaque(parent) else vars(parent).items():
                if inspect.isfunction(member) or isinstance(member, property):
                    self.methods[name].add(member)

    def call(self, function: Any, given: list[Value], named: dict[str, Value]) -> Value:
        function = function.function if isinstance(function, Rule) else inspect.unwrap(function)
        if not inspect.isfunction(function) or _is_opaque(function):
            return _flat((*given, *named.values())).changed()
        if function not in self._trees:
            self._trees[function] = _tree(function)
            for hint in function.__annotations__.values():
                self.meet(function.__globals__.get(hint) if isinstance(hint, str) else hint)
        tree, outer = self._trees[function]
        if not tree:
            self.uses |= Use.UNSEEN
            return _flat((*given, *named.values())).changed()
        return self._enter(tree, outer, given, named)

    def _enter(self, tree: Any, outer: Scope, given: list[Value], named: dict[str, Value]) -> Value:
        names = [each.arg for each in (*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs)]
        for field in named.keys() - set(names):  # `**fields` are on their way into some object
            self._set(field, named[field])
        passed = dict.fromkeys(names, Trace.NONE) | dict(zip(names, given)) | named
        scope = outer | {name: _flat(value, _MOST_DEPTH) for name, value in passed.items()} | {"return": Trace.NONE}
        closures = [each.scope for each in passed.values() if isinstance(each, _Closure)]
        key = (tree, *(each for known in (scope, *closures) for each in known.values() if type(each) is not _Outside))
        if key not in self.results:
            self.results[key], rolls = (Trace.NONE, 0), self.rolls  # for a function that calls itself
            self._run([ast.Return(tree.body)] if isinstance(tree, ast.Lambda) else tree.body, scope)
            self.results[key] = scope["return"], self.rolls - rolls
        self.rolls += bool(self.results[key][1])
        return self.results[key][0]

    def _run(self, statements: list[Any], scope: Scope) -> None:
        for statement in statements:
            match statement:
                case ast.FunctionDef(name=name):
                    scope[name] = _Closure(statement, scope)
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assign(target, self._value(value, scope), scope)
                case ast.AnnAssign(target, _, value) if value:
                    self._assign(target, self._value(value, scope), scope)
                case ast.AugAssign(target, op, value):
                    self._assign(target, self._value(ast.BinOp(target, op, value), scope), scope)
                case ast.Return(value) if value:
                    scope["return"] = _joined([scope["return"], self._value(value, scope)])
                case ast.For(target, over, body, after):
                    self._loop(target, over, body, scope)
                    self._run(after, scope)
                case ast.While(test, body, after):
                    self._loop(None, test, body, scope)
                    self._run(after, scope)
                case ast.If(test, body, otherwise):
                    self._value(test, scope)
                    self._either([body, otherwise], scope)
                case ast.Match(_, cases):
                    self._either([[], *(case.body for case in cases)], scope)
                case ast.Try(body, handlers, otherwise, last):
                    self._either([body + otherwise, *(handler.body for handler in handlers)], scope)
                    self._run(last, scope)
                case ast.With(_, body):
                    self._run(body, scope)
                case ast.Expr(value):
                    self._value(value, scope)

    def _either(self, branches: list[list[Any]], scope: Scope) -> None:
        ends = [dict(scope) for _ in branches]
        for branch, end in zip(branches, ends):
            self._run(branch, end)
        for name in {name for end in ends for name, value in end.items() if value is not scope.get(name)}:
            scope[name] = _joined(end.get(name) for end in ends)

    def _loop(self, target: Any, over: Any, body: list[Any], scope: Scope) -> None:
        """Twice, so that the top sees what the bottom sets. With no `target`, `over` is the test of a `while`."""
        rolls = self.rolls
        for _ in range(2):
            item = _item(self._value(over, scope))
            if target:
                self._assign(target, item, scope)
            self._either([[], body], scope)
        for node in ast.walk(over) if self.rolls > rolls else ():
            match node:
                case ast.Call(ast.Name("range"), limits):
                    self.uses = self._all(limits, scope).as_count() | self.uses
                case ast.Compare(left, _, others) if not (both := self._all([left, *others], scope)) & Trace.ROLLED:
                    self.uses |= both.as_count()

    def _assign(self, target: Any, value: Value, scope: Scope, adding: bool = False) -> None:
        match target:
            case ast.Name(name):
                scope[name] = _joined([scope.get(name), value]) if adding else value
            case ast.Attribute(_, name):
                self._set(name, value)
            case ast.Subscript(holder):
                self._assign(holder, (value,), scope, adding=True)
            case ast.Tuple(parts) | ast.List(parts):
                fits = isinstance(value, tuple) and len(value) == len(parts)
                for index, part in enumerate(parts):
                    self._assign(part, _item(value, index) if fits else _flat(value).changed(), scope)

    def _set(self, field: str, value: Value) -> None:
        self.fields[field] = _flat(_joined([self.fields.get(field), value]), _MOST_DEPTH)

    def _all(self, nodes: Iterable[Any], scope: Scope) -> Trace:
        return _flat(tuple(self._value(node, scope) for node in nodes))

    def _value(self, node: Any, scope: Scope) -> Value:
        match node:
            case ast.Name() | ast.Attribute() if _is_followed(thing := _outside(node, scope)):
                return _Closure(thing)
            case ast.Lambda():
                return _Closure(node, scope)
            case ast.Name(name):
                return _joined([scope.get(name)])
            case ast.Attribute(holder, name):
                self._value(holder, scope)
                getters = [each.fget for each in self.methods.get(name, ()) if isinstance(each, property)]
                return _joined([self.fields.get(name), *(self.call(each, [], {}) for each in getters)])
            case ast.Subscript(holder, index):
                self._value(index, scope)
                value = self._value(holder, scope)
                for each in () if isinstance(index, ast.Slice) else getattr(index, "elts", [index]):
                    value = _item(value, each.value if isinstance(each, ast.Constant) else _outside(each, scope))
                return value
            case ast.Tuple(parts) | ast.List(parts) | ast.Dict(_, parts):
                items = tuple(self._value(part, scope) for part in parts)
                return (_joined(items),) if isinstance(node, ast.Dict) else items
            case ast.BinOp(left, op, right):
                return _operated(op, self._value(left, scope), self._value(right, scope))
            case ast.Compare(left, ops, others):
                sides = [self._all([each], scope) for each in (left, *others)]
                for sign, (first, second) in zip(ops, pairwise(sides)):
                    self.uses |= Use.NONE if isinstance(sign, ast.Eq | ast.NotEq) else first.compared(second)
                return _flat(tuple(sides)) & Trace.ROLLED
            case ast.BoolOp(_, parts):
                return _joined([self._value(part, scope) for part in parts])
            case ast.IfExp(test, first, second):
                self._value(test, scope)
                return _joined([self._value(first, scope), self._value(second, scope)])
            case ast.NamedExpr(target, value):
                self._assign(target, self._value(value, scope), scope)
                return scope[target.id]
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.DictComp(_, item, loops):
                body: list[Any] = [ast.Return(item)]
                for loop in reversed(loops):
                    body = [ast.For(loop.target, loop.iter, [*map(ast.Expr, loop.ifs), *body], [])]
                self._run(body, inner := scope | {"return": Trace.NONE})
                return (inner["return"],)
            case ast.Call(callee, arguments, keywords):
                named = {each.arg: self._value(each.value, scope) for each in keywords if each.arg}
                return self._called(callee, [self._value(each, scope) for each in arguments], named, scope)
        return self._all((each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)), scope).changed()

    def _called(self, callee: Any, given: list[Value], named: dict[str, Value], scope: Scope) -> Value:
        name, thing = getattr(callee, "attr", getattr(callee, "id", "")), _outside(callee, scope)
        if isinstance(function := self._value(callee, scope), _Closure):
            if isinstance(function.code, ast.AST):
                return self._enter(function.code, function.scope, given, named)
            return self.call(function.code, given, named)
        if isinstance(thing, type) and not _is_opaque(thing):
            return self._built(thing, given, named)
        if isinstance(callee, ast.Attribute) and thing is None:
            return self._method_called(callee, given, named, scope)
        for field, value in named.items() if name == "replace" else ():
            self._set(field, value)
        if name in ("min", "max") and given:
            return _joined(given) if len(given) > 1 else _item(given[0])
        if name in ("sorted", "reversed") and given:
            return (_item(given[0]),)
        if name in ("zip", "enumerate"):
            return ((Trace.NONE, *map(_item, given[:1])) if name == "enumerate" else tuple(map(_item, given)),)
        return given[0] if name in _KEEPING and given else _flat((*given, *named.values())).changed()

    def _method_called(self, callee: ast.Attribute, given: list[Value], named: dict[str, Value], scope: Scope) -> Value:
        name, holder = callee.attr, self._value(callee.value, scope)
        methods = [each for each in self.methods.get(name, ()) if inspect.isfunction(each)]
        if methods and getattr(callee.value, "id", "") != "dice":
            return _joined([self.call(each, [holder, *given], named) for each in methods])
        if name in _ROLLS:
            self.rolls += 1
            for role, value in (dict(zip(_ROLLS[name], given)) | named).items():
                self.uses |= _ROLES[role](_flat(value)) if role in _ROLES else Use.NONE
            return Trace.ROLLED
        if name in ("append", "insert", "extend") and given:
            self._assign(callee.value, given[-1] if name == "extend" else (given[-1],), scope, adding=True)
        return _item(holder) if name in ("pop", "get") else _flat((holder, *given)).changed()

    def _built(self, kind: type, given: list[Value], named: dict[str, Value]) -> Value:
        self.meet(kind)
        if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
            passed = dict(zip(inspect.signature(kind).parameters, given)) | named
            for field, value in passed.items():
                self._set(field, value)
            return tuple(passed.get(field, Trace.NONE) for field in getattr(kind, "_fields", ()))
        self.call(inspect.getattr_static(kind, "__init__"), [Trace.NONE, *given], named)
        return Trace.NONE


def _operated(op: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(left, tuple):  # lists, joined or repeated
        return (_joined([*left, *(right if isinstance(right, tuple) else ())]),)
    left, right = _flat(left), _flat(right)
    if isinstance(op, ast.Add | ast.Sub):
        return left.plus(right) if isinstance(op, ast.Add) else left.minus(right)
    return (left | right).changed()


def _is_opaque(thing: Any) -> bool:
    return is_library(thing) or (thing.__module__ or "").startswith(("balance.dice", "balance.table"))


def _is_followed(thing: Any) -> bool:
    return isinstance(thing, Rule) or (inspect.isfunction(thing) and not _is_opaque(thing))


def _outside(node: Any, scope: Scope) -> Any:
    """What a name, or a name in a module or a class, stands for. None for anything local."""
    if isinstance(node, ast.Attribute):
        holder = _outside(node.value, scope)
        return getattr(holder, node.attr, None) if inspect.ismodule(holder) or isinstance(holder, type) else None
    found = scope.get(node.id) if isinstance(node, ast.Name) else None
    return found.thing if isinstance(found, _Outside) else None


@lru_cache(1000)
def _parsed(code: CodeType) -> ast.FunctionDef | None:
    source = inspect.getsource(code)
    nodes = ast.walk(ast.parse("if True:\n" * source[0].isspace() + source))  # a nested function is indented
    return next((node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == code.co_name), None)


def _tree(function: Callable[..., Any]) -> tuple[ast.FunctionDef | None, Scope]:
    """No tree if it has no source, as when it was typed at Python's prompt."""
    try:
        tree = _parsed(function.__code__)
        known = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    except (OSError, SyntaxError, ValueError):
        return None, {}
    return tree, {name: _Outside(thing) for name, thing in known.items()}
