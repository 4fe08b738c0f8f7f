"""Compiles a function of the engine's own, which may play a rule with script dice."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from balance.dice.inlining import inline
from balance.engine.compiler import faces
from balance.engine.compiler.dice import instruction, room_for
from balance.engine.compiler.drivers import copy_words, storer, unpacker
from balance.engine.compiler.functions import Build, Caught, current_build
from balance.engine.compiler.layout import Unsupported, WordKind, kind_of
from balance.engine.compiler.structs import POINTER, Struct
from balance.engine.compiler.unwinding import StateWords
from balance.engine.graph.compiled_search import prefetch
from balance.engine.graph.probing import remember
from balance.engine.play import Play
from balance.engine.players.script import ENDLESS, FINISHED, STOPPED, ScriptDice, extended

_WORDS = types.CPointer(types.int64)


def build_routine(
    function: Callable[..., int], kinds: Sequence[WordKind], play: Play | None
) -> tuple[list[bytes], bool]:
    """With a `play`, the function's first argument is script dice for its rule."""
    unpack = unpacker(kinds)

    def entry(arguments: Any, result: Any) -> None:
        result[0] = function(*unpack(arguments))

    def built(allocates: bool) -> tuple[list[bytes], bool]:
        build = Build(allocates, inline_rules=False)
        build.stand_ins[prefetch] = _prefetch
        if play:
            build.script_dice, build.sites = Struct(kinds[0].of), play.players.sites
            build.remembers, build.has_state = hasattr(kinds[0].of, "_remember"), bool(play.scenario)
            build.stand_ins |= _stand_ins(play, build)
        return build.link(entry, [_WORDS] * 2, function, play and play.rule)

    try:
        return built(allocates=False)
    except Unsupported:  # perhaps only because the rule makes lists or arrays
        return built(allocates=True)


def _stand_ins(play: Play, build: Build) -> dict[Any, Any]:
    rule, store = play.rule, storer(len(play.shape.fields))
    unpack = unpacker([kind_of(type(each)) for each in play.arguments])

    def play_as_given(dice: Any) -> None:
        store(dice.outcome, 0, 1, rule(dice, *unpack(_as_words(dice.arguments))))

    def play_afresh(dice: Any) -> None:
        copy_words(dice.state, dice.fresh, dice.state_words)
        store(dice.outcome, 0, 1, rule(dice, *unpack(dice.state)))
        for column in range(len(dice.watched)):
            dice.outcome[1 + column] = dice.state[dice.watched[column]]

    play_once: Any = play_afresh if play.scenario else play_as_given

    def attempt(dice: Any) -> int:
        if play_once(dice):
            return FINISHED
        if dice.stopped:
            return STOPPED
        if not dice.stream._has_run_out():
            raise ValueError
        return ENDLESS

    build.functions[play_once, None] = Caught(build, play_once, None)
    methods: dict[Any, Any] = {ScriptDice._attempt: attempt, ScriptDice._find_site: _nothing, ScriptDice._stop: _stop}
    return methods | {extended: _extended, remember: _remember}


def _stop(dice: Any) -> None:
    dice.stopped = True
    raise ValueError


def _nothing(_dice: Any) -> None:
    """The caller of `choose` has set the site."""


def _extended(room: Any, pool: Any, face: int, count: int) -> Any:
    """Nothing else has taken room since the pool did."""
    more = room_for(room, count)
    for at in range(count):
        more._first[at] = face
    return _with_those_before(more, len(pool))


@inline
def _remember(dice: Any, value: Any) -> None:
    _remember_any(dice, value)


def _prefetch(array: Any, at: int) -> None:
    _fetch_ahead(array, at)


@instruction(types.int64)
def _fetch_ahead(_context: Any, builder: Any, array: Any, at: Any) -> Any:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.bitcast(builder.gep(array, [at]), cgutils.voidptr_t)
    builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, soon, as data
    return at


@instruction(_WORDS)
def _as_words(_context: Any, builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, POINTER)


@instruction(faces.FACES)
def _with_those_before(context: Any, builder: Any, pool: Any, count: Any) -> Any:
    last = context.make_helper(builder, faces.FACES, pool)
    first = builder.gep(last.first, [builder.neg(count)])
    return faces.view(context, builder, first, builder.add(last.length, count), last.step)


@intrinsic
def _remember_any(_context: Any, dice: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        StateWords(context, builder, current_build(), given[0]).add(value, given[1])
        return context.get_dummy_value()

    return types.none(dice, value), generate
