"""numba's passes and LLVM's, trimmed so that a whole game compiles sooner."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import AOTCodeLibrary
from numba.core.compiler_machinery import register_pass

from balance.engine.compiler.guards import GuardedLower
from balance.engine.compiler.laps import CountLaps
from balance.engine.compiler.unset import CheckUnset
from balance.engine.compiler.unwinding import UnwindingLower

ENTRY = "entry"
_LARGEST_INLINED = 500  # instructions before optimising; inlining more costs seconds and gains no speed

# Comprehensions, closures and arrays need these. Code that does fails without them, and is built again with all.
_SELDOM_NEEDED = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)


@register_pass(mutates_CFG=True, analysis_only=False)
class _UnwindingLowering(typed_passes.BaseNativeLowering):
    _name = "balance_unwinding_lowering"
    lowering_class = UnwindingLower


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(typed_passes.BaseNativeLowering):
    _name = "balance_guarded_lowering"
    lowering_class = GuardedLower


class Pipeline(compiler.CompilerBase):
    lowering: Any = _UnwindingLowering

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(CountLaps, untyped_passes.InlineClosureLikes)
        passes.add_pass_after(CheckUnset, CountLaps)
        if not self.state.flags.nrt:
            passes.passes = [each for each in passes.passes if each[0] not in _SELDOM_NEEDED]
        passes.passes = [
            (self.lowering if each is typed_passes.NativeLowering else each, name) for each, name in passes.passes
        ]
        passes.finalize()
        return [passes]


class GuardedPipeline(Pipeline):
    """For a designer's code. The toolkit's own is tested against Python, and spared the guards."""

    lowering = _GuardedLowering


class WholeProgram(AOTCodeLibrary):
    """Collects functions as they are translated, and optimises them together. Only `entry` can be called."""

    entry = ""
    build: Any = None

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            size = sum(len(block.instructions) for block in function.blocks)
            if size > _LARGEST_INLINED and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name == self.entry:
                function.name = ENTRY
            elif not function.is_declaration:
                function.linkage = llvm.Linkage.internal
        manager, passes = self._codegen._module_pass_manager(loop_vectorize=False)
        manager.run(self._final_module, passes)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


@contextlib.contextmanager
def in_a_hurry(typing_context: Any) -> Iterator[None]:
    """Remember the types of arithmetic, which numba works out again on every pass, and pause garbage collection."""
    resolve, known, collecting = typing_context.resolve_function_type, dict[Any, Any](), gc.isenabled()

    def remembering(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(each, types.Number | types.Boolean | types.EnumMember) for each in arguments):
            return resolve(function, arguments, keywords)
        key = function, tuple(arguments)
        if key not in known:
            known[key] = resolve(function, arguments, keywords)
        return known[key]

    typing_context.resolve_function_type = remembering
    gc.disable()
    try:
        yield
    finally:
        del typing_context.resolve_function_type
        if collecting:
            gc.enable()
