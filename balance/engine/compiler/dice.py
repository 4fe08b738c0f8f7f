"""Compiled dice: the stream of `balance.dice.stream`, with its state where LLVM can keep it in a register."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, lower_builtin, lower_getattr_generic, overload, register_model, type_callable

from balance.dice import Dice, Roll
from balance.dice.choices import MOST_OPTIONS, MOST_PLAYERS, NO_USUAL, option_at, place_of_usual
from balance.dice.inlining import inline
from balance.dice.likeness import first_alike
from balance.dice.pools import Scratch
from balance.dice.program import play_program
from balance.dice.stream import BITS, GAME_STEP, MOST_DICE, MOST_SIDES, ONE, OWN_SALT, SALT, STEP, dice_per_draw
from balance.engine.compiler import faces
from balance.engine.compiler import protocol as words
from balance.engine.compiler.functions import FOR_TUPLES, STAND_INS, Ignored, Method, Overloaded, current_build
from balance.engine.compiler.layout import word_of
from balance.engine.compiler.protocol import FACES, MASK_SIDES, MASKS_PER_TARGET, OUT_OF_DRAWS, ROOM_FOR_FACES
from balance.engine.compiler.rolls import split_roll
from balance.engine.compiler.structs import DICE, POINTER, WORD, DiceType, PointerModel, Struct, apart, as_word, fail_if

_WIDE = ir.IntType(128)
_IGNORED = ("note", "trace", "checkpoint")
_FEW_OPTIONS = 8
INT = types.int64


for _kind in (Method, Overloaded, Ignored):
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


def _control_word(builder: Any, dice: Any, index: int) -> Any:
    return _word_of(builder, builder.inttoptr(builder.load(_word_of(builder, dice, words.CONTROL)), POINTER), index)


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
    dice = cgutils.alloca_once(builder, WORD, size=words.FIRST_SLOT + len(carried))
    random = builder.load(_word_of(builder, control, words.RANDOM_PLAYERS))
    fixed = random, builder.ptrtoint(masks, WORD), builder.ptrtoint(control, WORD)
    for index, word in enumerate((*fixed, *carried), words.RANDOM):
        builder.store(word, _word_of(builder, dice, index))
    return dice


@instruction(DICE)
def for_game(_context: Any, builder: Any, dice: Any, key: Any, game: Any, budget: Any) -> Any:
    state = _start(builder, key, game)
    builder.store(state, _word_of(builder, dice, words.STATE))
    builder.store(builder.add(state, builder.mul(budget, WORD(STEP))), _word_of(builder, dice, words.LAST_STATE))
    builder.store(builder.xor(state, WORD(OWN_SALT)), _word_of(builder, dice, words.OWN_STATE))
    builder.store(budget, _word_of(builder, dice, words.CHOICES_LEFT))
    builder.store(WORD(0), _word_of(builder, dice, words.FACES_USED))
    return dice


def slot_word(builder: Any, dice: Any, index: int) -> Any:
    return builder.load(_word_of(builder, dice, words.FIRST_SLOT + index))


def emit_draw(context: Any, builder: Any, dice: Any) -> Any:
    state = builder.load(_word_of(builder, dice, words.STATE))
    # The state only ever steps, so it counts the draws too.
    with cgutils.if_unlikely(
        builder, builder.icmp_unsigned("==", state, builder.load(_word_of(builder, dice, words.LAST_STATE)))
    ):
        builder.store(WORD(1), _control_word(builder, dice, OUT_OF_DRAWS))
        context.call_conv.return_exc(builder)
    state = builder.add(state, WORD(STEP))
    apart(builder.store(state, _word_of(builder, dice, words.STATE)), "the dice")
    return _fraction(builder, state)


_draw = instruction(INT)(emit_draw)


@instruction(INT)
def _add_to(_context: Any, builder: Any, dice: Any, index: Any, amount: Any) -> Any:
    """Adds to one of the dice's words, and gives the sum."""
    address = builder.gep(dice, [index], inbounds=True)
    word = builder.add(builder.load(address), amount)
    apart(builder.store(word, address), "the dice")
    return word


@instruction(INT)
def _random_players(_context: Any, builder: Any, dice: Any) -> Any:
    return builder.load(_word_of(builder, dice, words.RANDOM))


@instruction(INT)
def _swap_out_of_draws(_context: Any, builder: Any, dice: Any, flag: Any) -> Any:
    before = builder.load(_control_word(builder, dice, OUT_OF_DRAWS))
    builder.store(flag, _control_word(builder, dice, OUT_OF_DRAWS))
    return before


@instruction(INT)
def _fraction_of(_context: Any, builder: Any, state: Any) -> Any:
    return _fraction(builder, state)


@intrinsic
def _as_word(_context: Any, option: Any) -> Any:
    """And whether it is given, since `usual` may be None."""
    inner, both = getattr(option, "type", option), types.Tuple([INT, types.boolean])
    if not isinstance(inner, types.Integer | types.Boolean | types.EnumMember | types.NoneType):
        return None

    def generate(context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        value, is_given = given[0], cgutils.true_bit
        if isinstance(option, types.Optional):
            maybe = context.make_helper(builder, option, value)
            value, is_given = maybe.data, cgutils.as_bool_bit(builder, maybe.valid)
        parts = (
            (WORD(0), cgutils.false_bit) if inner == types.none else (as_word(context, builder, inner, value), is_given)
        )
        return context.make_tuple(builder, both, parts)

    return both(option), generate


@overload(tuple, strict=False)
@overload(list, strict=False)
def _members(group: Any) -> Any:
    members = tuple(getattr(group, "instance_class", ()) if isinstance(group, types.EnumClass) else ())
    return (lambda group: members) if members else None


@instruction(INT)
def _whole_part(_context: Any, builder: Any, fraction: Any, factor: Any) -> Any:
    """Of a draw times a factor of up to 2,048."""
    return builder.lshr(builder.mul(fraction, factor), WORD(BITS))


@instruction(INT)
def _wide_whole_part(_context: Any, builder: Any, fraction: Any, factor: Any) -> Any:
    return builder.trunc(builder.lshr(_wide_product(builder, fraction, factor), _WIDE(BITS)), WORD)


@instruction(INT)
def _count_mask(_context: Any, builder: Any, dice: Any, index: Any, wanted: Any) -> Any:
    masks = builder.inttoptr(builder.load(_word_of(builder, dice, words.MASKS)), cgutils.voidptr_t)
    return builder.ctpop(builder.and_(builder.zext(builder.load(builder.gep(masks, [index])), WORD), wanted))


@instruction(faces.FACES)
def room_for(context: Any, builder: Any, dice: Any, count: Any) -> Any:
    """Faces that are still to be written. A game that fills the room is left to Python."""
    used = builder.load(_word_of(builder, dice, words.FACES_USED))
    builder.store(builder.add(used, count), _word_of(builder, dice, words.FACES_USED))
    fail_if(context, builder, builder.icmp_signed(">", builder.add(used, count), WORD(ROOM_FOR_FACES)))
    room = builder.inttoptr(builder.load(_control_word(builder, dice, FACES)), ir.IntType(16).as_pointer())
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
    _count_choice(dice)
    return dice._own_draw() * (1.0 / ONE)


def _result(dice: Any, roll: Roll) -> int:
    program, number = split_roll(roll)
    if len(program.steps) == 1:
        return program.lowest + number
    return play_program(dice, program, False)


def _count_choice(dice: Any) -> None:
    if _add_to(dice, words.CHOICES_LEFT, -1) < 0:
        dice._run_out()


def _decide(dice: Any, player: int, count: int, usual: int, secret: bool) -> int:
    _count_choice(dice)
    if usual >= 0 and not _random_players(dice) >> player & 1:
        return usual
    return _whole_part(dice._own_draw(), count)


def _own_draw(dice: Any) -> int:
    return _fraction_of(_add_to(dice, words.OWN_STATE, STEP))


def _restart(dice: Any, key: int, game: int, budget: int) -> None:
    for_game(dice, key, game, budget)


def _run_out(dice: Any) -> None:
    _swap_out_of_draws(dice, 1)
    raise ValueError


def _has_run_out(dice: Any) -> bool:
    return _swap_out_of_draws(dice, 0) == 1


@intrinsic
def _item_of_tuple(_context: Any, options: Any, _place: Any) -> Any:
    """numba would jump to each item, which the processor cannot foresee."""

    def generate(_context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        if len(options) > _FEW_OPTIONS:
            return builder.load(builder.gep(cgutils.alloca_once_value(builder, given[0]), [WORD(0), given[1]]))
        taken, *others = cgutils.unpack_tuple(builder, given[0])
        for place, other in enumerate(others, 1):
            taken = builder.select(builder.icmp_signed("==", given[1], WORD(place)), other, taken)
        return taken

    return options.dtype(options, INT), generate


@inline
def _option_of_tuple(options: Any, place: int) -> Any:
    return _item_of_tuple(options, place)


def _word(option: Any) -> int:
    return _as_word(option)[0]


@intrinsic
def _counts_from_zero(_context: Any, options: Any) -> Any:
    def generate(context: Any, builder: Any, _call: Any, given: Sequence[Any]) -> Any:
        if not isinstance(options, types.RangeType):
            return cgutils.false_bit
        span = context.make_helper(builder, options, given[0])
        return builder.and_(
            cgutils.is_null(builder, span.start), builder.icmp_signed("==", span.step, span.step.type(1))
        )

    return types.boolean(options), generate


@inline
def _place_of_usual(player: int, options: Any, usual: Any) -> int:
    if (player < 0) | (player >= MOST_PLAYERS) | (len(options) < 1) | (len(options) > MOST_OPTIONS):
        raise ValueError
    wanted, is_given = _as_word(usual)
    if is_given and _counts_from_zero(options) and 0 <= wanted < len(options):
        return wanted
    place = NO_USUAL
    for at in range(len(options) - 1, -1, -1):  # with no branch for the processor to guess wrongly
        place = at if _as_word(option_at(options, at))[0] == wanted else place
    if is_given and place < 0:
        raise ValueError
    return place if is_given else NO_USUAL


_PUBLIC: Any = _roll, _total, _successes, _chance, _pick, _whim, _result
_PRIVATE: Any = _sorted, _decide, _own_draw, _restart, _run_out, _has_run_out
_PRIMITIVES = {each.__name__[1:]: each for each in _PUBLIC} | {each.__name__: each for each in _PRIVATE}
inline(Dice.choose)  # so that a usual choice comes down to the designer's own test
FOR_TUPLES[option_at] = _option_of_tuple
STAND_INS.update({first_alike: _first_equal, word_of: _word, place_of_usual: _place_of_usual})


@infer_getattr
class _Methods(AttributeTemplate):
    key: Any = DiceType

    def generic_resolve(self, dice: Any, name: str) -> Any:
        """Any other method of `Dice` is written in terms of the primitives, and compiles as it stands."""
        group = getattr(dice, "group", Dice)
        method = (dice == DICE and _PRIMITIVES.get(name)) or (issubclass(group, Dice) and getattr(group, name, None))
        if not callable(method):
            return None
        if name in _IGNORED and method is getattr(Dice, name):
            return Ignored()
        if name == "pool":
            return Overloaded(*(self.generic_resolve(dice, each) for each in ("_modified", "_sorted")))
        return current_build().function(method, dice)


@infer_getattr
class _MethodsOfScriptDice(_Methods):
    key = Struct


lower_getattr_generic(DiceType)(lambda _context, _builder, _type, dice, _name: dice)
