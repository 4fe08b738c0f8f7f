"""Compiled dice: the stream of `balance.dice.stream`, with its state where LLVM can keep it in a register."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_builtin, lower_getattr_generic, register_model, type_callable

from balance.dice import Dice, Roll
from balance.dice.likeness import first_alike
from balance.dice.pools import Scratch
from balance.dice.program import play_program
from balance.dice.stream import BITS, GAME_STEP, MOST_DICE, MOST_SIDES, ONE, SALT, STEP, dice_per_draw
from balance.engine.compiler import faces
from balance.engine.compiler.functions import STAND_INS, Ignored, Method, Overloaded, current_build
from balance.engine.compiler.protocol import FACES, MASK_SIDES, MASKS_PER_TARGET, OUT_OF_DRAWS, ROOM_FOR_FACES
from balance.engine.compiler.rolls import split_roll
from balance.engine.compiler.structs import POINTER, WORD, PointerModel, apart

_WIDE = ir.IntType(128)
_STATE, _LAST_STATE, _FACES_USED, _MASKS, _CONTROL, _SLOTS = range(6)
_IGNORED = ("note", "trace", "checkpoint")
INT = types.int64


class DiceType(types.Type):
    def __init__(self) -> None:
        super().__init__("Dice")


DICE = DiceType()
for _kind in (DiceType, Method, Overloaded):
    register_model(_kind)(PointerModel)


def instruction(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of an LLVM builder and values callable from compiled code. Its numbers are all int64."""

    def define(emit: Callable[..., Any]) -> Any:
        def typed(_context: Any, *given: Any) -> Any:
            widened = [INT if isinstance(each, types.Integer | types.Boolean) else each for each in given]

            def generate(context: Any, builder: Any, _call: Any, values: Sequence[Any]) -> Any:
                return emit(context, builder, *cgutils.unpack_tuple(builder, values[0]))

            return returns(types.StarArgTuple.from_types(widened)), generate

        return intrinsic(typed)

    return define


def _word_of(builder: Any, dice: Any, index: int) -> Any:
    return builder.gep(dice, [WORD(index)], inbounds=True)


def _wide_product(builder: Any, left: Any, right: Any) -> Any:
    return builder.mul(builder.zext(left, _WIDE), builder.zext(right, _WIDE))


def _scramble(builder: Any, state: Any) -> Any:
    wide = _wide_product(builder, state, builder.xor(state, WORD(SALT)))
    return builder.xor(builder.trunc(builder.lshr(wide, _WIDE(64)), WORD), builder.trunc(wide, WORD))


def _start(builder: Any, key: Any, game: Any) -> Any:
    return _scramble(builder, builder.add(key, builder.mul(game, WORD(GAME_STEP))))


def _fraction(builder: Any, state: Any) -> Any:
    return builder.lshr(_scramble(builder, state), WORD(64 - BITS))


@instruction(INT)
def first_draw(_context: Any, builder: Any, key: Any, game: Any) -> Any:
    return _fraction(builder, builder.add(_start(builder, key, game), WORD(STEP)))


@instruction(DICE)
def new_dice(_context: Any, builder: Any, masks: Any, control: Any, slots: Any) -> Any:
    carried = [builder.load(builder.gep(slots, [WORD(at)])) for at in range(current_build().slot_words)]
    dice = cgutils.alloca_once(builder, WORD, size=_SLOTS + len(carried))
    for index, word in enumerate((builder.ptrtoint(masks, WORD), builder.ptrtoint(control, WORD), *carried), _MASKS):
        builder.store(word, _word_of(builder, dice, index))
    return dice


@instruction(DICE)
def for_game(_context: Any, builder: Any, dice: Any, key: Any, game: Any, budget: Any) -> Any:
    state = _start(builder, key, game)
    builder.store(state, _word_of(builder, dice, _STATE))
    builder.store(builder.add(state, builder.mul(budget, WORD(STEP))), _word_of(builder, dice, _LAST_STATE))
    builder.store(WORD(0), _word_of(builder, dice, _FACES_USED))
    return dice


def slot_word(builder: Any, dice: Any, index: int) -> Any:
    return builder.load(_word_of(builder, dice, _SLOTS + index))


def emit_draw(context: Any, builder: Any, dice: Any) -> Any:
    state = builder.load(_word_of(builder, dice, _STATE))
    # The state only ever steps, so it counts the draws too.
    with cgutils.if_unlikely(
        builder, builder.icmp_unsigned("==", state, builder.load(_word_of(builder, dice, _LAST_STATE)))
    ):
        control = builder.inttoptr(builder.load(_word_of(builder, dice, _CONTROL)), POINTER)
        builder.store(WORD(1), _word_of(builder, control, OUT_OF_DRAWS))
        context.call_conv.return_exc(builder)
    state = builder.add(state, WORD(STEP))
    apart(builder.store(state, _word_of(builder, dice, _STATE)), "the dice")
    return _fraction(builder, state)


_draw = instruction(INT)(emit_draw)


@instruction(INT)
def _whole_part(_context: Any, builder: Any, fraction: Any, factor: Any) -> Any:
    """Of a draw times a factor of up to 2,048."""
    return builder.lshr(builder.mul(fraction, factor), WORD(BITS))


@instruction(INT)
def _wide_whole_part(_context: Any, builder: Any, fraction: Any, factor: Any) -> Any:
    return builder.trunc(builder.lshr(_wide_product(builder, fraction, factor), _WIDE(BITS)), WORD)


@instruction(INT)
def _count_mask(_context: Any, builder: Any, dice: Any, index: Any, wanted: Any) -> Any:
    masks = builder.inttoptr(builder.load(_word_of(builder, dice, _MASKS)), cgutils.voidptr_t)
    return builder.ctpop(builder.and_(builder.zext(builder.load(builder.gep(masks, [index])), WORD), wanted))


@instruction(faces.FACES)
def room_for(context: Any, builder: Any, dice: Any, count: Any) -> Any:
    """Faces that are still to be written. A game that fills the room is left to Python."""
    used = builder.load(_word_of(builder, dice, _FACES_USED))
    builder.store(builder.add(used, count), _word_of(builder, dice, _FACES_USED))
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", builder.add(used, count), WORD(ROOM_FOR_FACES))):
        context.call_conv.return_exc(builder)
    control = builder.inttoptr(builder.load(_word_of(builder, dice, _CONTROL)), POINTER)
    room = builder.inttoptr(builder.load(_word_of(builder, control, FACES)), ir.IntType(16).as_pointer())
    return faces.view(context, builder, builder.gep(room, [used]), count, WORD(1))


@type_callable(Scratch)
def _scratch_type(_context: Any) -> Any:
    return lambda size: types.CPointer(INT)


@lower_builtin(Scratch, types.Integer)
def _scratch(_context: Any, builder: Any, _call: Any, _size: Any) -> Any:
    return cgutils.alloca_once(builder, WORD, size=MOST_DICE)


def _check_pool(count: int, sides: int) -> None:
    if (sides < 1) | (sides > MOST_SIDES) | (count > MOST_DICE):
        raise ValueError


def _score_pool(dice: Any, count: int, sides: int, target: int) -> tuple[int, int]:
    """The total, and the number of dice that show `target` or more."""
    _check_pool(count, sides)
    total = hits = fraction = unread = 0
    for _ in range(count):
        if unread == 0:
            fraction, unread = _draw(dice), dice_per_draw(sides)
        fraction = (fraction & (ONE - 1)) * sides
        face = 1 + (fraction >> BITS)
        total, hits, unread = total + face, hits + (face >= target), unread - 1
    return total, hits


def _roll(dice: Any, sides: int) -> int:
    _check_pool(1, sides)
    return 1 + _whole_part(_draw(dice), sides)


def _total(dice: Any, count: int, sides: int) -> int:
    return _score_pool(dice, count, sides, 0)[0]


def _successes(dice: Any, count: int, sides: int, target: int) -> int:
    """Looks up several dice at once: the digits of a draw index a mask with a bit for each die that succeeds."""
    if (sides > MASK_SIDES) | (target < 1) | (target > sides) | (count < 1) | (count > MOST_DICE):
        return _score_pool(dice, count, sides, target)[1]
    group = dice_per_draw(sides)
    span = sides * sides * (sides if group > 2 else 1) * (sides if group > 3 else 1)
    masks = (sides * (MASK_SIDES + 1) + target) * MASKS_PER_TARGET
    hits = 0
    while count > group:
        hits += _count_mask(dice, masks + _whole_part(_draw(dice), span), -1)
        count -= group
    return hits + _count_mask(dice, masks + _whole_part(_draw(dice), span), (1 << count) - 1)


def _sorted(dice: Any, count: int, sides: int) -> Any:
    _check_pool(count, sides)
    rolled = room_for(dice, max(count, 0))
    rising, fraction, unread = rolled._first, 0, 0
    for die in range(count):
        if unread == 0:
            fraction, unread = _draw(dice), dice_per_draw(sides)
        fraction, unread = (fraction & (ONE - 1)) * sides, unread - 1
        face = 1 + (fraction >> BITS)
        for place in range(die):  # with no branch for the processor to guess wrongly
            rising[place], face = min(rising[place], face), max(rising[place], face)
        rising[die] = face
    return rolled


def _first_equal(cards: Any, at: int) -> int:
    """A compiled list holds one kind of card, so those that are equal are alike."""
    return cards.index(cards[at])


def _chance(dice: Any, probability: float) -> bool:
    if not 0.0 <= probability <= 1.0:
        raise ValueError
    return _draw(dice) < probability * ONE


def _pick(dice: Any, count: int) -> int:
    if count < 1:
        raise ValueError
    return _wide_whole_part(_draw(dice), count)


def _whim(dice: Any) -> float:
    return _draw(dice) * (1.0 / ONE)


def _result(dice: Any, roll: Roll) -> int:
    program, number = split_roll(roll)
    if len(program.steps) == 1:
        return program.lowest + number
    return play_program(dice, program, False)


_PRIMITIVES = {each.__name__[1:]: each for each in (_roll, _total, _successes, _chance, _pick, _whim, _result)}
_PRIMITIVES["_sorted"] = _sorted
STAND_INS[first_alike] = _first_equal


@infer_getattr
class _Methods(AttributeTemplate):
    key = DiceType

    def generic_resolve(self, _dice: DiceType, name: str) -> Any:
        """Any other method of `Dice` is written in terms of the primitives, and compiles as it stands."""
        if name in _IGNORED:
            return Ignored()
        if name == "pool":
            return Overloaded(*(self.generic_resolve(_dice, each) for each in ("_modified", "_sorted")))
        method = _PRIMITIVES.get(name) or getattr(Dice, name, None)
        return method and current_build().function(method, DICE)


@lower_getattr_generic(DiceType)
def _bind(context: Any, _builder: Any, _type: DiceType, dice: Any, name: str) -> Any:
    return context.get_dummy_value() if name in _IGNORED else dice
