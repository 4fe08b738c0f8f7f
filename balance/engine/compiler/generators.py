"""Writes a generator that is used up on the spot, as in `sum(face >= 5 for face in faces)`, as a loop in its function.

The loop does what the built-in would, item by item, so dice are rolled in the same order, and `any` stops as early.
This works on bytecode, because a rule typed at a prompt has no source. Only numba reads the result.
"""

import dis
from collections.abc import Container
from inspect import CO_GENERATOR
from types import CodeType
from typing import Any, NamedTuple

from bytecode import Bytecode, CellVar, Compare, FreeVar, Instr, Label

_FORWARD = "_FORWARD" if "POP_JUMP_FORWARD_IF_TRUE" in dis.opmap else ""
_IF_TRUE, _IF_FALSE = f"POP_JUMP{_FORWARD}_IF_TRUE", f"POP_JUMP{_FORWARD}_IF_FALSE"
_END_LOOP = "POP_ITER" if "POP_ITER" in dis.opmap else "POP_TOP"
_LOCAL_LOADS = ("LOAD_FAST", "LOAD_FAST_BORROW")
_PLAIN_LOADS = (*_LOCAL_LOADS, "LOAD_CONST", "LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT", "LOAD_DEREF", "LOAD_GLOBAL")
_SHORTCUT = ["LOAD_GLOBAL", "COPY", "LOAD_COMMON_CONSTANT", "IS_OP", "POP_JUMP_IF_FALSE"]
# The one further argument that each may be given, by its keyword. "" is one given by position.
_TAKES = {
    "sum": ("", "start"),
    "min": ("default",),
    "max": ("default",),
    "sorted": ("reverse",),
    "list": (),
    "any": (),
    "all": (),
}


class _Site(NamedTuple):
    """A generator and what uses it up, which together take `items[start:end]`."""

    start: int
    end: int
    user: str  # the built-in, or "" for unpacking
    code: CodeType
    iterator: list[Any]  # the steps that leave what it is started with on the stack
    further: list[Any]  # the step that loads a further argument, if there is one
    call: list[Any]  # all that follows the generator


class _Fold(NamedTuple):
    """The steps before the loop, for each item, and after it."""

    before: list[Any]
    each: list[Any]
    after: list[Any]


def without_generators(original: CodeType, shadowed: Container[str]) -> CodeType:
    """`shadowed` are the names that may not be built-ins. A function that handles exceptions must not be given."""
    if not _has_generator(original):
        return original
    code = Bytecode.from_code(original)
    # What handlers there are only tidy up after a comprehension or a generator.
    items = _without_shortcuts([each for each in code if isinstance(each, Instr | Label)])
    for item in items:
        if isinstance(getattr(item, "arg", None), CodeType):
            item.arg = without_generators(item.arg, shadowed)
    outer = {name: FreeVar(name) for name in code.freevars} | {name: CellVar(name) for name in code.cellvars}
    for at in reversed(range(len(items))):
        if _name(items[at]) == "MAKE_FUNCTION" and (site := _site(items, at, shadowed)):
            prefix = f"_loop{at}_"
            items[site.start : site.end] = _loop(site, prefix, outer, items[at].location)
            code.cellvars += [prefix + name for name in site.code.co_cellvars]
    code[:] = items
    return code.to_code()


def _without_shortcuts(items: list[Any]) -> list[Any]:
    """From 3.14 Python writes `any` of a generator, and its like, twice: as a loop round it, and then as a call."""
    for at in reversed(range(len(items))):
        if [_name(each) for each in items[at : at + len(_SHORTCUT)]] == _SHORTCUT:
            call = items.index(items[at + len(_SHORTCUT) - 1].arg)
            items[at : call + 2] = [Instr("LOAD_GLOBAL", (True, items[at].arg[1]), location=items[at].location)]
    return items


def _has_generator(code: CodeType) -> bool:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return any(_is_generator(each) or _has_generator(each) for each in inner)


def _is_generator(code: CodeType) -> bool:
    return code.co_name == "<genexpr>" and bool(code.co_flags & CO_GENERATOR)


def _name(item: Any) -> str:
    return item.name if isinstance(item, Instr) else ""


def _site(items: list[Any], made: int, shadowed: Container[str]) -> _Site | None:
    code = items[made - 1].arg
    if not _is_generator(code) or _sets_outer_variable(code):
        return None
    free = len(code.co_freevars)
    start, first = made - 1 - (free and free + 1), made + 1 + (_name(items[made + 1]) == "SET_FUNCTION_ATTRIBUTE")
    if not (started := _start_of(items, first)):
        return None
    last, end = started
    if _name(items[end]) == "UNPACK_SEQUENCE":
        return _Site(start, end, "", code, items[first:last], [], [])
    is_called, user = items[start - 1].arg if _name(items[start - 1]) == "LOAD_GLOBAL" else (False, "")
    if not is_called or user not in _TAKES or user in shadowed:
        return None
    further = [items[end]] if _name(items[end]) in _PLAIN_LOADS else []
    for keyword in _TAKES[user] if further else ("",):
        wanted = [*further, *_call(1 + len(further), keyword)]
        call = items[end : end + len(wanted)]
        if [(_name(each), getattr(each, "arg", None)) for each in call] == [(each.name, each.arg) for each in wanted]:
            return _Site(start - 1, end + len(call), user, code, items[first:last], further, call)
    return None


def _sets_outer_variable(code: CodeType) -> bool:
    return any(step.opname == "STORE_DEREF" and step.argval in code.co_freevars for step in dis.get_instructions(code))


def _start_of(items: list[Any], first: int) -> tuple[int, int] | None:
    """The bounds of the call that starts a generator, whose iterable begins at `first` and may hold comprehensions."""
    wanted, depths = list(map(_name, _call(0))), {first: 0}
    for at in range(first, len(items)):
        if at not in depths:
            continue
        if depths[at] == 1 and [_name(each) for each in items[at : at + len(wanted)]] == wanted:
            return at, at + len(wanted)
        item, is_label = items[at], isinstance(items[at], Label)
        if not is_label and item.has_jump():
            depths[items.index(item.arg)] = depths[at] + item.stack_effect(True)
        if is_label or not item.is_final():
            depths[at + 1] = depths[at] + (0 if is_label else item.stack_effect(False))
    return None


def _call(count: int, keyword: str = "") -> list[Any]:
    names: Any = (keyword,)
    if keyword and "KW_NAMES" not in dis.opmap:
        return [_constant(names), Instr("CALL_KW", count)]
    named = [Instr("KW_NAMES", names)] if keyword else []
    return [*named, *([Instr("PRECALL", count)] if "PRECALL" in dis.opmap else []), Instr("CALL", count)]


def _loop(site: _Site, prefix: str, outer: dict[str, Any], location: Any) -> list[Any]:
    """The generator's own variables take the `prefix`. `outer` are those that it may share with its function."""
    body: list[Any] = [each for each in Bytecode.from_code(site.code) if isinstance(each, Instr | Label)]
    body = body[next(at for at, each in enumerate(body) if _name(each) in _LOCAL_LOADS and each.arg == ".0") + 1 :]
    if _name(body[1]) == "RETURN_GENERATOR":  # which comes before that load until 3.15
        del body[1:3]
    done = Label()
    steps: list[Any] = []
    ends: list[Label] = []  # of the loops that are open
    for item in body:
        name = _name(item)
        if name == "YIELD_VALUE":
            leave = [*(Instr(_END_LOOP) for _ in ends), Instr("JUMP_FORWARD", done)]
            # The generator would be sent None, and drop it.
            steps += [Instr("STORE_FAST", f"item{prefix}"), *_fold(site, prefix, leave).each, _constant(None)]
        elif name in ("RETURN_VALUE", "RETURN_CONST"):
            steps += [*([Instr("POP_TOP")] if name == "RETURN_VALUE" else []), Instr("JUMP_FORWARD", done)]
        elif name != "RESUME":
            ends = [*ends, item.arg] if name == "FOR_ITER" else [each for each in ends if each is not item]
            if name and (item.opcode in dis.haslocal or item.opcode in dis.hasfree):
                item.arg = _renamed(item.arg, prefix, outer)
            steps.append(item)
    fold = _fold(site, prefix, [])
    steps = [*site.iterator, *fold.before, *steps, done, *fold.after]
    for step in steps:
        if isinstance(step, Instr) and step.location is None:
            step.location = location
    return steps


def _renamed(variable: Any, prefix: str, outer: dict[str, Any]) -> Any:
    if isinstance(variable, tuple):
        return tuple(_renamed(each, prefix, outer) for each in variable)
    if isinstance(variable, FreeVar):
        return outer[variable.name]
    return CellVar(prefix + variable.name) if isinstance(variable, CellVar) else prefix + variable


def _constant(value: Any) -> Instr:
    return Instr("LOAD_CONST", value)


def _fold(site: _Site, prefix: str, leave: list[Any]) -> _Fold:
    """`leave` are the steps that break out of the loop."""
    item, result, seen = (Instr("LOAD_FAST", f"{name}{prefix}") for name in ("item", "result", "seen"))
    keep, mark = (Instr("STORE_FAST", f"{name}{prefix}") for name in ("result", "seen"))
    built_in, onward = Instr("LOAD_GLOBAL", (True, site.user)), Label()
    if site.user == "sum":
        add = [built_in, item, Instr("BUILD_TUPLE", 1), result, *_call(2), keep]
        return _Fold([*(site.further or [_constant(0)]), keep], add, [result])
    if site.user in ("any", "all"):
        settled, undecided = (True, _IF_FALSE) if site.user == "any" else (False, _IF_TRUE)
        test = [item, Instr(undecided, onward), _constant(settled), keep, *leave, onward]
        return _Fold([_constant(not settled), keep], test, [result])
    if site.user in ("min", "max"):
        later, found = Label(), Label()
        beats = Instr("COMPARE_OP", Compare.LT if site.user == "min" else Compare.GT)
        test = [seen, Instr(_IF_TRUE, later), item, keep, _constant(True), mark, Instr("JUMP_FORWARD", onward)]
        test += [later, item, result, beats, Instr(_IF_FALSE, onward), item, keep, onward]
        if site.further:
            return _Fold([*site.further, keep, _constant(False), mark], test, [result])
        fail = [Instr("LOAD_GLOBAL", (False, "ValueError")), Instr("RAISE_VARARGS", 1)]
        return _Fold([_constant(False), mark], test, [seen, Instr(_IF_TRUE, found), *fail, found, result])
    append = [result, item, Instr("LIST_APPEND", 1), Instr("POP_TOP")]
    after = [built_in, result, *site.call] if site.user == "sorted" else [result]
    return _Fold([Instr("BUILD_LIST", 0), keep], append, after)
