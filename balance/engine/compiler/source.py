"""A twin of a designer's function that numba can read, and that plays the same game."""

import dis
import inspect
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

from balance.engine.compiler.generators import without_generators
from balance.engine.compiler.layout import Unsupported
from balance.engine.inspection.distinctions import TYPE_TESTS
from balance.engine.inspection.outside_names import disassembled, instructions, is_library, is_own, line_of

_NOTHING = bytes([dis.opmap["NOP"], 0])
_DROP = bytes([dis.opmap["POP_TOP"], 0])
_HAS_SPEC = 4  # a flag of FORMAT_VALUE


def twin_of(source: Any, built_ins: dict[str, Any]) -> FunctionType:
    code = source.__code__
    for step in instructions(code):
        if refusal := _refusal(step, source):
            raise Unsupported(refusal, (code.co_filename, line_of(step) or code.co_firstlineno))
    code = without_generators(_unformatted(code), source.__globals__)
    for step in () if inspect.isgeneratorfunction(source) else instructions(code):
        if step.opname == "YIELD_VALUE":
            raise Unsupported("it has a generator", (code.co_filename, line_of(step) or code.co_firstlineno))
    names = _names(code)
    read = {name: _readable(source.__globals__[name], names) for name in names if name in source.__globals__}
    scope = built_ins | source.__globals__ | read
    twin = FunctionType(code, scope, None, source.__defaults__, source.__closure__)
    # numba imports a function's module by name, which a notebook's or a loaded file's may not allow.
    twin.__module__, twin.__kwdefaults__ = __name__, source.__kwdefaults__
    return twin


def _refusal(step: dis.Instruction, source: Any) -> str:
    built_in = step.argval if step.opname == "LOAD_GLOBAL" and step.argval not in source.__globals__ else ""
    if built_in == "print":
        return "compiled code cannot print"
    if built_in in (*TYPE_TESTS, "id", "hash") and is_own(source):
        return f"compiled code gives each variable one type, so `{built_in}` might differ from Python's. Use an enum"
    # It would catch the dice running out, and a guard's failure.
    return "it handles an exception" if step.opname == "PUSH_EXC_INFO" else ""


def _names(code: CodeType) -> set[str]:
    """With those of its comprehensions."""
    return set(code.co_names).union(*(_names(each) for each in code.co_consts if isinstance(each, CodeType)))


def _readable(value: Any, names: set[str]) -> Any:
    """numba reads no list from outside a function, but a tuple does as well for a table of numbers."""
    if type(value) in (list, tuple):
        return tuple(_readable(each, names) for each in value)
    if isinstance(value, ModuleType) and not is_library(value):
        lists = {name: each for name in names if isinstance(each := vars(value).get(name), list)}
        if lists:
            module = ModuleType(value.__name__)
            vars(module).update(vars(value) | {name: _readable(each, names) for name, each in lists.items()})
            return module
    return value


def _unformatted(code: CodeType) -> CodeType:
    """An f-string in a note becomes the tuple of its values, which may roll dice and so are still worked out."""
    patched, in_note = bytearray(code.co_code), False
    for step, following in pairwise(disassembled(code)):
        name, at = step.opname, step.offset
        if name in ("LOAD_ATTR", "LOAD_METHOD") and step.argval == "note":
            in_note = True
        elif name == "POP_TOP" or name.startswith(("STORE_", "RETURN_")) or not in_note:
            in_note = False
        elif name == "FORMAT_WITH_SPEC" or (name == "FORMAT_VALUE" and (step.arg or 0) & _HAS_SPEC):
            patched[at : at + 2] = _DROP
        elif name in ("FORMAT_VALUE", "FORMAT_SIMPLE", "CONVERT_VALUE"):
            patched[at : at + 2] = _NOTHING
        elif name == "BUILD_STRING":
            patched[at] = dis.opmap["BUILD_TUPLE"]
        elif name == "LOAD_ATTR" and step.argval == "name":
            patched[at : following.offset] = _NOTHING * ((following.offset - at) // 2)
    return code if patched == code.co_code else code.replace(co_code=bytes(patched))
