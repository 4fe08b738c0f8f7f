"""numba's passes, trimmed so that a whole game compiles sooner."""

from typing import Any

from numba.core import compiler, ir, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.rewrites.static_getitem import RewriteConstGetitems
from numba.core.rewrites.static_raise import RewriteConstRaises

from balance.engine.compiler.guards import GuardedLower
from balance.engine.compiler.laps import count_laps
from balance.engine.compiler.layout import Unsupported
from balance.engine.compiler.unset import check_unset
from balance.engine.compiler.unwinding import UnwindingLower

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


class _Pass(FunctionPass):
    def __init__(self) -> None:  # numba's is abstract
        super().__init__()


@register_pass(mutates_CFG=False, analysis_only=False)
class _Checks(_Pass):
    _name = "balance_checks"

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        if not state.flags.nrt:
            _refuse_lists(blocks)
        count_laps(blocks, state.func_id.code.co_filename)
        check_unset(blocks)
        return True


def _refuse_lists(blocks: dict[int, Any]) -> None:
    """A build with no memory management would fail at a list only after translating all that the function calls."""
    for value in (each.value for block in blocks.values() for each in block.find_insts(ir.Assign)):
        if getattr(value, "op", "") == "build_list" or (isinstance(value, ir.Global) and value.value is sorted):
            raise Unsupported("it makes a list")


@register_pass(mutates_CFG=False, analysis_only=True)
class _Legalization(typed_passes.IRLegalization):
    """It marks where each variable dies, which makes much code, and matters only if one of them owns memory."""

    _name = "balance_legalization"

    def run_pass(self, state: Any) -> bool:
        models, kinds = state.targetctx.data_model_manager, set(state.typemap.values())
        owns_memory = state.flags.nrt and any(models[each].contains_nrt_meminfo() for each in kinds)
        return super().run_pass(state) if owns_memory else False


class Pipeline(compiler.CompilerBase):
    lowering: Any = _UnwindingLowering

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Checks, untyped_passes.InlineClosureLikes)
        if not self.state.flags.nrt:
            passes.passes = [each for each in passes.passes if each[0] not in _SELDOM_NEEDED]
        ours = {typed_passes.IRLegalization: _Legalization, typed_passes.NativeLowering: self.lowering}
        passes.passes = [(ours.get(each, each), name) for each, name in passes.passes]
        passes.finalize()
        return [passes]


class GuardedPipeline(Pipeline):
    """For a designer's code. The toolkit's own is tested against Python, and spared the guards."""

    lowering = _GuardedLowering


@register_pass(mutates_CFG=False, analysis_only=False)
class _Constants(_Pass):
    """numba must know which item of a tuple is meant, and which exception."""

    _name = "balance_constants"

    def run_pass(self, state: Any) -> bool:
        for rewrite in (RewriteConstGetitems(state), RewriteConstRaises(state)):
            for label, block in state.func_ir.blocks.items():
                if rewrite.match(state.func_ir, block, None, None):
                    state.func_ir.blocks[label] = rewrite.apply()
        return True


class PlainPipeline(compiler.CompilerBase):
    """For the toolkit's own code, with no memory to manage. Each of its variables keeps to one type."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("nopython")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            _Checks,
            _Constants,
            typed_passes.NopythonTypeInference,
            _UnwindingLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]
