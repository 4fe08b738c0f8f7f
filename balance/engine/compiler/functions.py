"""Compiles a plain function and all that it calls into machine code.

numba's own dispatchers optimise each function, and then optimise it again inside each of its callers. Here every
function is only translated, and LLVM optimises it once, which is several times quicker and inlines better.
"""

import inspect
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any

from numba import types
from numba.core import cgutils, compiler, errors
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.core.typing.templates import signature
from numba.core.typing.typeof import typeof, typeof_impl
from numba.extending import lower_builtin, models, register_model

from balance.contract import offer, weigh
from balance.contract.settings import annotation, is_roll
from balance.dice import Rule
from balance.engine.compiler.built_ins import IN_PLACE
from balance.engine.compiler.guards import BUILT_INS
from balance.engine.compiler.haste import in_a_hurry, load_all, with_room
from balance.engine.compiler.layout import Unsupported, WordKind
from balance.engine.compiler.linking import Translation, called_once
from balance.engine.compiler.pipeline import GuardedPipeline, Pipeline, PlainPipeline
from balance.engine.compiler.source import twin_of
from balance.engine.compiler.structs import Called, Struct, fail_if, packed, type_of
from balance.engine.compiler.weighing import Weigh
from balance.engine.inspection.outside_names import is_library, is_own
from balance.engine.players.seating import Site, site_at

_current = threading.local()
_translations: dict[Any, Translation] = {}
STAND_INS: dict[Any, Any] = {}  # what is compiled in place of some functions of the toolkit
FOR_TUPLES: dict[Any, Any] = {}  # the same, where the first argument is a tuple


class Build:
    """One program being compiled. Without `allocates`, it runs with no memory management at all.

    `shortcuts` emit the calls of some rules' functions in their own way, and need `slot_words` in the dice for it.
    """

    def __init__(
        self, allocates: bool, inline_rules: bool, shortcuts: Mapping[Any, Any] | None = None, slot_words: int = 0
    ) -> None:
        self.shortcuts, self.slot_words = shortcuts or {}, slot_words
        self.allocates, self.inline_rules = allocates, inline_rules
        self.context = cpu_target.target_context
        self.under_way: list[Translation] = []  # each waits for the next, which it calls
        self.llvm = ThreadPoolExecutor(1, "balance")  # it needs no GIL, and llvmlite lets in one thread at a time
        self.stand_ins = dict(STAND_INS)
        # For `unwinding`: the type of dice that can stop a game, and whether they are to be given its state.
        self.script_dice: Struct | None = None
        self.has_state = False  # a whole game's, which a function may be given by several ways at once
        self.remembers, self.sites = False, tuple[Site, ...]()
        self.called_once: set[FunctionType] = set()
        self.failure: Unsupported | None = None
        self.is_placed = False  # whether the failure has a line of the designer's
        self.functions: dict[tuple[Any, Any], Function] = {}

    @property
    def manner(self) -> tuple[bool, ...]:
        """All of a build that shapes a function's code. Only builds that agree in it share translations."""
        return self.allocates, self.inline_rules, self.has_state, bool(self.shortcuts)

    def function(self, source: Any, receiver: Any = None) -> "Function":
        if (source, receiver) not in self.functions:
            kind = Method if receiver else Function
            self.functions[source, receiver] = kind(self, self.stand_ins.get(source, source), receiver)
        return self.functions[source, receiver]

    def site_at(self, file: str, line: int) -> int:
        self.under_way[-1].is_general = False
        return site_at(self.sites, file, line)

    def link(self, entry: Callable[..., Any], parameters: Sequence[Any], *called: Any) -> tuple[list[bytes], bool]:
        """The object files, and whether they are valid in another process. The entry leads to what is `called`."""
        self.called_once = called_once(*called)
        with global_compiler_lock, in_a_hurry():
            _current.build = self
            try:
                parts = with_room(self.function(entry).compiled, tuple(parameters)).parts
                files = [part.object_file for part in parts if part.object_file]
                codes = [self.llvm.submit(each.code) for each in files]
                return [each.result() for each in codes], all(each.is_portable for each in files)
            except Exception as error:
                raise self.failure or Unsupported(str(error)) from error
            finally:
                _current.build = None
                self.llvm.shutdown(cancel_futures=True)


def current_build() -> Build:
    return _current.build


class Function(Called):
    """The numba type of one plain function or rule. It is compiled when a call to it is typed."""

    def __init__(self, build: Build, source: Any, receiver: Any) -> None:
        self.build, self.receiver = build, receiver
        self.source = source.function if isinstance(source, Rule) else source
        self.shortcut = build.shortcuts.get(self.source) if isinstance(source, Rule) else None
        self._declared = inspect.signature(self.source)
        self.versions: dict[tuple[Any, ...], Any] = {}
        build.context.insert_func_defn([(self._call, self.versions.get, (types.VarArg(types.Any),))])
        super().__init__(f"{self.source.__name__}()")

    @property
    def key(self) -> int:
        return id(self.versions)

    def get_impl_key(self, _call: Any) -> Any:
        return self.versions.get

    def get_call_type(self, _context: Any, given: Sequence[Any], keywords: Any) -> Any:
        declared, own = self._declared, [self.receiver] if self.receiver else []
        try:
            bound = declared.bind(*own, *given, **dict(keywords)).arguments
        except TypeError as error:
            raise errors.TypingError(f"{self}: {error}") from None
        parameters = tuple(
            self._widened(name, bound[name] if name in bound else _type_of_default(each.default))
            for name, each in declared.parameters.items()
        )
        call = signature(self.compiled(parameters).signature.return_type, *parameters[len(own) :])
        passed = list(declared.parameters.values())[len(own) :]
        return call.replace(pysig=declared.replace(parameters=passed), recvr=self if own else None)

    def _widened(self, name: str, given: Any) -> Any:
        """The annotated type where the given one fits it, so that one version of a function serves every call."""
        hint = annotation(self.source, name)
        if is_roll(hint) and isinstance(given, types.StringLiteral):  # notation is read as it is compiled
            return given
        given = types.unliteral(given)
        is_kind = hint is int and isinstance(given, types.IntEnumMember) and self.source is offer
        if is_kind or (hint in (int, float) and isinstance(given, types.Integer | types.Boolean)):
            return type_of(WordKind(hint.__name__))
        inner = given.type if isinstance(given, types.Optional) else given
        if isinstance(inner, Struct) and isinstance(hint, type) and hasattr(hint, "__dataclass_fields__"):
            return Struct(hint) if inner.can_convert_to(None, Struct(hint)) else given
        return given

    def compiled(self, parameters: tuple[Any, ...]) -> Any:
        if parameters not in self.versions:
            self.versions[parameters] = None
            try:
                self.versions[parameters] = self._translated(parameters)
            except Exception as error:
                del self.versions[parameters]
                failure = self.build.failure or self._explained(error)
                # A fault inside the toolkit's helper is the fault of the designer's line that calls it.
                blamed = is_own(self.source) and not self.build.is_placed
                self.build.failure = Unsupported(failure.reason, self._explained(error).place) if blamed else failure
                self.build.is_placed |= blamed
                raise
        if self.versions[parameters] is None:
            raise errors.TypingError(f"{self} calls itself, and compiled code cannot: use a loop")
        for caller in self.build.under_way[-1:]:
            caller.parts |= self.versions[parameters].parts
            caller.is_general &= not self.shortcut
        return self.versions[parameters]

    def _translated(self, parameters: tuple[Any, ...]) -> Translation:
        build, source = self.build, self.source
        if source in FOR_TUPLES and isinstance(parameters[0], types.UniTuple):
            source = FOR_TUPLES[source]
        key = source, parameters, build.manner
        if key not in _translations or not _translations[key].can_serve_again():
            build.under_way.append(Translation(build, source))
            try:
                self._translate(source, parameters, build.under_way[-1])
                _translations[key] = build.under_way[-1]
            finally:
                build.under_way.pop()
        return _translations[key]

    def _translate(self, source: Any, parameters: tuple[Any, ...], into: Translation) -> None:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.boundscheck = True
        # Dice stay in registers only if no call is left that takes them.
        takes_dice = any(each.name == "Dice" for each in parameters)
        is_primitive = source.__module__ == "balance.engine.compiler.dice"
        flags.nrt, flags.forceinline = self.build.allocates, takes_dice and (is_primitive or self.build.inline_rules)
        flags.forceinline |= getattr(source, "inline", False)
        # Inlined into a loop that is given its rules, a whole game would be optimised again at each level.
        is_loop = any(type(each) is Function for each in parameters)
        into.stays_a_call = is_loop or getattr(source, "inline", None) is False
        if self.build.script_dice in parameters:  # no list overlaps them, so their counters can stay in registers
            has_lists = any(self.build.context.data_model_manager[each].contains_nrt_meminfo() for each in parameters)
            flags.noalias = not (has_lists or self.build.has_state)
        context, guarded = self.build.context, is_own(source) or source in BUILT_INS.values()
        is_plain = not (guarded or flags.nrt)
        pipeline = PlainPipeline if is_plain else GuardedPipeline if guarded else Pipeline
        if not is_plain:
            load_all(context)
        twin = twin_of(source, IN_PLACE if is_plain else BUILT_INS if is_own(source) else {})
        version = compiler.compile_extra(
            context.typing_context, context, twin, parameters, None, flags, {}, into, pipeline
        )
        into.fndesc, into.signature = version.fndesc, version.signature
        if hasattr(source, "replaces"):
            _check_result(source, version.signature.return_type)
        into.finish(len(self.build.under_way) == 1, source in self.build.called_once)
        if into.object_file:
            self.build.llvm.submit(into.object_file.code)

    def _explained(self, error: Exception) -> Unsupported:
        if isinstance(error, Unsupported) and error.place:
            return error
        code, place = self.source.__code__, getattr(error, "loc", None)
        line = place.line if place and place.filename == code.co_filename else None
        told = re.search(rf'{re.escape(Path(code.co_filename).name)}(?:", line | \()(\d+)', str(error))
        return Unsupported(str(error), (code.co_filename, line or (int(told[1]) if told else code.co_firstlineno)))

    def _call(self, context: Any, builder: Any, call: Any, arguments: Sequence[Any]) -> Any:
        version = self.versions[(self.receiver, *call.args[1:]) if self.receiver else tuple(call.args)]
        play = partial(self._finish, context, builder, version, arguments)
        return self.shortcut(context, builder, call, arguments, play=play) if self.shortcut else play()

    def _finish(self, context: Any, builder: Any, version: Any, arguments: Sequence[Any]) -> Any:
        failed, result = _attempt(context, builder, version, arguments)
        if unwind := getattr(builder, "on_failure", None):
            with cgutils.if_unlikely(builder, failed):
                unwind()
        fail_if(context, builder, failed)
        return result


@cache
def _packer(parameters: tuple[Any, ...]) -> Any:
    return cpu_target.target_context.get_arg_packer(parameters)


def _attempt(context: Any, builder: Any, version: Any, arguments: Sequence[Any]) -> tuple[Any, Any]:
    """Whether a call fails, and its result. numba would also find out with what, and pass that on."""
    function = cgutils.get_or_insert_function(builder.module, version.function_type, version.fndesc.mangled_name)
    returns = version.signature.return_type
    # The exception gets a slot of its own, so that LLVM drops it. Where one is kept, numba assumes that nothing is
    # freed on the way out, and `unwinding` would then free a list twice.
    slot, exception = (cgutils.alloca_once(builder, each.type.pointee) for each in function.args[:2])
    passed = _packer(version.signature.args).as_arguments(builder, arguments)
    status = builder.call(function, [slot, exception, *passed])
    failed = builder.icmp_signed("!=", status, RETCODE_OK)
    result = context.get_returned_value(builder, returns, builder.load(slot))
    if not isinstance(returns, types.Optional):
        return failed, result
    maybe = packed(builder, result, builder.not_(failed))
    return builder.and_(failed, builder.icmp_signed("!=", status, RETCODE_NONE)), maybe


def _check_result(variant: Any, result: Any) -> None:
    """The game's own code has no guards, and would cut a fraction short where Python keeps it."""
    declared = annotation(variant, "return")
    if declared and "float" not in str(declared) and "float" in str(result):
        raise Unsupported(f"it must return whole numbers, as {variant.replaces} does. Divide with //")


def _type_of_default(value: Any) -> Any:
    return types.literal(value) if type(value) is str else typeof(value)


class Caught(Function):
    """A function whose call says whether it ran without an exception."""

    def get_call_type(self, context: Any, given: Sequence[Any], keywords: Any) -> Any:
        return super().get_call_type(context, given, keywords).replace(return_type=types.boolean)

    def _finish(self, context: Any, builder: Any, version: Any, arguments: Sequence[Any]) -> Any:
        return builder.not_(_attempt(context, builder, version, arguments)[0])


class Method(Function):
    """A function bound to a receiver. At run time its value is the receiver."""


class Overloaded(Called):
    """A method that is one of several: the first if it is given one argument, and otherwise the second."""

    def __init__(self, *methods: Method) -> None:
        self.methods, self.receiver = methods, methods[0].receiver
        super().__init__(" or ".join(each.name for each in methods))

    @property
    def key(self) -> tuple[Method, ...]:
        return self.methods

    def get_call_type(self, context: Any, given: Sequence[Any], keywords: Any) -> Any:
        call = self.methods[len(given) + len(keywords) != 1].get_call_type(context, given, keywords)
        return call.replace(recvr=self)

    def get_impl_key(self, call: Any) -> Any:
        return self.methods[len(call.args[1:]) != 1].get_impl_key(call)


class Ignored(Called):
    """A method that takes anything and does nothing."""

    def __init__(self) -> None:
        super().__init__("ignored")

    def get_call_type(self, _context: Any, given: Sequence[Any], _keywords: Any) -> Any:
        return signature(types.none, *given)


register_model(Function)(register_model(Caught)(models.OpaqueModel))


@lower_constant(Function)
@lower_builtin(Ignored, types.VarArg(types.Any))
def _nothing(context: Any, *_: Any) -> Any:
    return context.get_dummy_value()


_usual_typeof = typeof_impl.dispatch(FunctionType)


@typeof_impl.register(FunctionType)
@typeof_impl.register(Rule)
def _typeof_function(source: Any, context: Any) -> Any:
    """Only while one of our builds runs on this thread, so that other numba code in the process is not affected."""
    build = getattr(_current, "build", None)
    is_overload = source.__module__ == "balance.engine.compiler.faces"
    if build and source is weigh:
        return Weigh()
    if build and (isinstance(source, Rule) or not (is_library(source) or is_overload)):
        return build.function(source)
    return _usual_typeof(source, context)
