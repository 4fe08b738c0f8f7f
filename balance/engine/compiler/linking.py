"""Functions translated to LLVM's language, and the program that is made of them.

A translation of the toolkit's own code serves later builds in the process too. A designer's is never used twice.
"""

from functools import partial
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba.core.codegen import AOTCodeLibrary

from balance.engine.inspection.outside_names import is_own, outside_names

ENTRY = "entry"
_LARGEST_INLINED = 500  # instructions before optimising; inlining more costs seconds and gains no speed


class Translation(AOTCodeLibrary):
    """Of one function for one set of argument types. numba writes into it, and nothing is optimised yet."""

    fndesc: Any
    signature: Any
    stays_a_call = False  # however small it is, unless it must be inlined

    def __init__(self, build: Any, source: FunctionType) -> None:
        super().__init__(build.context.codegen(), source.__name__)
        self.build = build
        self.parts = {self: None}  # with all that it calls, however indirectly
        look_ups = [each.look_up for each in outside_names(source)]
        look_ups += [partial(getattr, source, name) for name in ("__code__", "__defaults__", "__kwdefaults__")]
        self._read = [(look_up, look_up()) for look_up in look_ups]
        can_change = any(isinstance(value, list | np.ndarray) for _, value in self._read)
        self.is_general = not (is_own(source) or source.__closure__ or can_change)  # whether it suits another build

    def can_serve_again(self) -> bool:
        """Whether every name in it, and in all that it calls, still means what it did."""
        return all(part.is_general and all(look_up() is value for look_up, value in part._read) for part in self.parts)

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            size = sum(len(block.instructions) for block in function.blocks)
            is_itself = size > 0 and not function.linkage  # and not one of numba's helpers
            stays = size > _LARGEST_INLINED or (is_itself and self.stays_a_call)
            if stays and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def add_llvm_module(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._final_module = module


class WholeProgram(AOTCodeLibrary):
    """A function and all that it calls, optimised together. Only it can be called, as `ENTRY`."""

    def __init__(self, entry: Translation) -> None:
        super().__init__(entry.codegen, "rule")
        self._entry = entry.fndesc.mangled_name
        for part in entry.parts:
            self._final_module.link_in(part._final_module, preserve=True)
            self._linking_libraries += part._linking_libraries

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name == self._entry:
                function.name = ENTRY
            elif not function.is_declaration:
                function.linkage = llvm.Linkage.internal
        manager, passes = self._codegen._module_pass_manager(loop_vectorize=False)
        manager.run(self._final_module, passes)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
