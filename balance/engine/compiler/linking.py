"""Functions translated to LLVM's language, and the object files that are made of them.

A large function, with the small ones that it may inline, is an object file of its own. So LLVM can make it on another
core while numba translates the next. A translation of the toolkit's own code serves later builds in the process too,
with its object file. A designer's is never used twice.
"""

import itertools
import re
from collections import Counter
from collections.abc import Collection
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

from balance.dice import Rule
from balance.engine.inspection.fingerprint import functions_in
from balance.engine.inspection.outside_names import Meanings, instructions

ENTRY = "entry"
# Instructions before optimising, with those of all that it may inline. More costs seconds and gains no speed.
_LARGEST_INLINED, _LARGEST_INLINED_ONCE = 200, 1200
_REFERENCE = re.compile(r'@?"[^"]*"|!\d+')
_OF_THIS_PROCESS = "numba.dynamic.globals"  # how numba names an address
_IN_LIBRARIES = ("_ZN", "NRT_", "nrt_")  # and how the functions in its libraries begin
_serials = itertools.count()


def called_once(*things: Any) -> set[FunctionType]:
    """Of the functions that these can reach, those that are named in only one place."""
    named = (
        function.__globals__.get(step.argval)
        for function in functions_in(*things)
        for step in instructions(function.__code__)
        if step.opname == "LOAD_GLOBAL"
    )
    counts = Counter(
        each.function if isinstance(each, Rule) else each for each in named if isinstance(each, FunctionType | Rule)
    )
    return {each for each, count in counts.items() if count == 1}


@cache
def _target() -> Any:
    """An empty module for this system."""
    return cpu_target.target_context.codegen()._create_empty_module("rule")


class Translation:
    """Of one function for one set of argument types. numba writes into it, as into one of its own libraries."""

    fndesc: Any
    signature: Any
    stays_a_call = False  # however small it is, unless it must be inlined
    object_file: "ObjectFile | None" = None  # unless it lies in those of its callers
    recorded_timings = None  # numba reads this, and `_reload_init`

    def __init__(self, build: Any, source: FunctionType) -> None:
        self.build = build
        self.parts = {self: None}  # with all that it calls, however indirectly
        self.held = {self: None}  # with all of those that it may inline
        self.libraries: list[Any] = []  # numba's own, which it may call
        self._reload_init: set[Any] = set()
        self._meanings = Meanings(source)
        self.is_general = not source.__closure__  # whether it suits another build

    def can_serve_again(self) -> bool:
        """Whether every name in it, and in all that it calls, still means what it did."""
        return all(part.is_general and part._meanings.hold() for part in self.parts)

    def create_ir_module(self, name: str) -> Any:
        self._module = ir.Module(name)
        self._module.triple, self._module.data_layout = _target().triple, _target().data_layout
        return self._module

    def add_ir_module(self, _module: Any) -> None:
        """It is read by `finish`."""

    def add_linking_library(self, library: Any) -> None:
        self.libraries.append(library._get_module_for_linking())

    def finish(self, is_entry: bool, is_called_once: bool) -> None:
        """Once numba has written it, settle whether it lies in its callers' object files or in its own."""
        module = vars(self).pop("_module")
        function = module.globals[self.fndesc.mangled_name]
        ours = {each.fndesc.mangled_name: each for each in self.parts}
        steps = [step for block in function.blocks for step in block.instructions]
        called = [ours.get(step.callee.name) for step in steps if isinstance(step, ir.CallInstr)]
        inlined = [each for each in called if each and not each.object_file]
        self.function_type = function.ftype
        self.size: int = len(steps) + sum(each.size for each in inlined)
        self.held |= {part: None for each in inlined for part in each.held}
        if not any(each.name.startswith(_IN_LIBRARIES) and each.name not in ours for each in module.functions):
            self.libraries = []
        is_large = self.size > (_LARGEST_INLINED_ONCE if is_called_once else _LARGEST_INLINED)
        is_apart = is_entry or ((self.stays_a_call or is_large) and "alwaysinline" not in function.attributes)
        function.linkage = "" if is_apart else "internal"
        name = ENTRY if is_entry else function.name
        self.declared, self.defined = _as_text(module, function, name)
        self.object_file = ObjectFile(name, self.held) if is_apart else None


def _as_text(module: Any, function: Any, name: str) -> tuple[dict[str, str], dict[str, str]]:
    """What a module declares and what it defines, by name. All but the function get names that no other has."""
    declared, defined, renamed = {}, {name: function}, {function.get_reference(): f'@"{name}"'}
    for each in module.globals.values():
        if not each.blocks if isinstance(each, ir.Function) else each.initializer is None:
            declared[each.name] = str(each)
        elif each is not function:
            each.linkage, serial = "internal", next(_serials)
            defined[f"{serial}"], renamed[each.get_reference()] = each, f'{each.get_reference()[:-1]}.{serial}"'
    for each in module.metadata:
        serial = next(_serials)
        defined[f"{serial}"], renamed[each.get_reference()] = each, f"!{serial}"
    return declared, {
        key: _REFERENCE.sub(lambda found: renamed.get(found[0], found[0]), str(each)) for key, each in defined.items()
    }


class ObjectFile:
    """Of some translations. Only the function with this `name` can be called from outside."""

    def __init__(self, name: str, held: Collection[Translation]) -> None:
        texts = {key: text for each in held for key, text in each.declared.items()}
        texts |= {key: text for each in held for key, text in each.defined.items()}
        self._name, self._text, self._code = name, "\n".join([str(_target()), *texts.values()]), b""
        self._libraries = dict.fromkeys(library for each in held for library in each.libraries)
        if not self._libraries:  # tuned for this very processor, it takes a tenth longer to make, and is no quicker
            self._text = self._text.replace("\n{\n", ' "tune-cpu"="generic"\n{\n')
        self.is_portable = _OF_THIS_PROCESS not in self._text

    def code(self) -> bytes:
        """It calls llvmlite seldom, since the GIL must be won back each time."""
        if not self._code:
            module = llvm.parse_assembly(cgutils.normalize_ir_text(self._text))
            for library in self._libraries:
                module.link_in(library, preserve=True)
            for each in (*module.functions, *module.global_variables) if self._libraries else ():
                self.is_portable &= not each.name.startswith(_OF_THIS_PROCESS)
                if not each.is_declaration and each.name != self._name:
                    each.linkage = llvm.Linkage.internal
            module.verify()
            codegen = cpu_target.target_context.codegen()
            manager, passes = codegen._module_pass_manager(loop_vectorize=False)
            manager.run(module, passes)
            self._code, self._text = codegen._tm.emit_object(module), ""
        return self._code
