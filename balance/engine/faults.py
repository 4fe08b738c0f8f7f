"""Says in plain words what went wrong in a rule."""

import linecache
import re
import traceback
from pathlib import Path
from typing import Any

from balance.dice import Dice, Rule
from balance.engine.compiler.kernel import NoCompiler
from balance.engine.compiler.layout import Unsupported
from balance.engine.inspection.fingerprint import own_functions
from balance.engine.inspection.outside_names import is_library, is_own, place
from balance.engine.inspection.watchdog import EndlessLoop
from balance.engine.play import Play
from balance.errors import BadInput, quoted, suggestion

_TOOLKIT = tuple(f"balance.{each}" for each in ("errors", "dice.", "engine.", "subjects.", "table.", "contract."))
_IN_GAME = " It happens in game "
_NUMBERS = "Keep to numbers, enums, tuples, lists of numbers and loops"
_LOOK_UP = "Use a tuple, or a function with an `if` for each key"
_OWN_COPY = "a tuple, or a list from outside the rule, is read-only. Make a copy to work on with list(...)"

# What numba says, and what that means to a designer. The first that matches is given.
_ADVICE = (
    (r"compiled code cannot print", "compiled code cannot print. Use dice.note(...), which shows in a replay"),
    (r"calls itself", "compiled code cannot call itself. Use a `while` loop"),
    (r"Untyped global name '(\w+)'.*'(dict|set)'", "`{0}` is a {1}, which compiled code cannot read. " + _LOOK_UP),
    (r"Untyped global name '(\w+)'", "compiled code cannot use `{0}`. " + _NUMBERS),
    (r"Unknown attribute '(\w+)' of type Dice", "the dice have no `{0}`"),
    (r"'(copy|pop|remove|append|sort)' of type (Uni)?Tuple|setitem\((Uni)?Tuple", _OWN_COPY),
    (r"Unknown attribute 'format'", "compiled code has no `.format`. Write an f-string, or dice.note(text, value)"),
    (r"Unknown attribute '(\w+)'", "compiled code has no `.{0}` here. " + _NUMBERS),
    (r"\b(yield|generator)\b(?!\.py)", "this generator does not compile. Put [square brackets] round it"),
    (r"unify (Uni)?Tuple.* and (Uni)?Tuple", "a variable holds tuples of different lengths or types. Use lists"),
    (r"unify", "a variable or the result is of one type here and another elsewhere. Keep each to one type"),
    (r"IMPORT_NAME", "compiled code cannot import. Move the import to the top of the file"),
    (r"STORE_GLOBAL|STORE_DEREF", "it changes a variable outside the rule. Keep it in a local variable"),
    (r"[Ee]xception|'with'|context manager", "compiled code cannot do this `try` or `with`. Test with `if` first"),
    (r"undefined|imprecise", "an empty list or dict does not say what it holds. Start it with items, as in [0] * 5"),
    (r"No implementation of [^<]*<[a-z -]+ '?(\w+)", "compiled code cannot do `{0}` on these values. " + _NUMBERS),
    (r"^(compiled code .*|it must return .*|.* is frozen.*|\w+\.\w+: .*)", "{0}"),
)  # fmt: skip


def rule_failed(play: Play, error: BaseException, seed: int | None = None, game: int | None = None) -> BadInput:
    """The error for an exception inside a rule, with its line and, if it was sampled, the game to replay."""
    replay = "" if game is None else f"{_IN_GAME}{game}; `replay` with --seed {seed} --game {game} shows it."
    return BadInput(play.placed(f"{code_failed(play.name, error, play.rule)}{replay}"))


def without_replay(message: str) -> str:
    """That of `rule_failed`, for a game that `replay` would not play."""
    return message.partition(_IN_GAME)[0]


def code_failed(where: str, error: BaseException, rule: Rule[..., Any] | None = None) -> BadInput:
    """The error for an exception in the designer's code, placed at its innermost line there, or else at `where`.

    If none of their code was running, a variant that `rule` plays has left something that the game cannot use.
    """
    own = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "")
        if not module.startswith(_TOOLKIT) and not is_library(module):
            where = f"{place(frame.f_code.co_filename, line)}, in {frame.f_code.co_name}"
            own = where if is_own(module or "__main__") else own
    variants = [
        each.__code__ for each in (own_functions(rule) if rule and not own else ()) if hasattr(each, "replaces")
    ]
    if variants:
        places = " or ".join(f"{place(each.co_filename, each.co_firstlineno)}, in {each.co_name}" for each in variants)
        own = f"{places}: the game cannot use what this variant returns or changes. At {where}"
    where = own or where
    cause = str(error) if isinstance(error, BadInput | EndlessLoop) else f"{type(error).__name__}: {error}"
    if "'float' object cannot be interpreted as an integer" in cause:
        cause += ". Divide with // or round with int(...), to get a whole number"
    if isinstance(error, AttributeError) and isinstance(error.obj, Dice):
        methods = [name for name in vars(Dice) if not name.startswith("_") and name != "call"]
        cause = f"the dice have no `{error.name}`. {suggestion(error.name or '', methods)}"
    return BadInput(f"{where}: {cause}{'' if cause.endswith(('.', '?')) else '.'}")


def why_not_compiled(play: Play, error: Unsupported) -> str:
    """The line at fault, and what to change."""
    if isinstance(error, NoCompiler):
        return "the compiler fails on this installation"
    code = play.rule.function.__code__
    file, line = error.place or (code.co_filename, code.co_firstlineno)
    if any(Path(file).is_relative_to(Path(__file__).parents[1] / package) for package in ("engine", "dice")):
        file, line = code.co_filename, code.co_firstlineno
    source = linecache.getline(file, line).strip()
    advice = f"compiled code cannot do this. {_NUMBERS}"
    for pattern, words in _ADVICE:
        if found := re.search(pattern, error.reason, re.DOTALL):
            advice = words.format(*found.groups())
            break
    return f"{place(file, line)}{f' ({quoted(source)})' if source else ''}: {advice}"


def not_compiled(play: Play, error: Unsupported, tabled: bool) -> str:
    """The note for a rule that runs in Python."""
    if isinstance(error, NoCompiler):
        return error.reason
    cost = "It runs in Python instead, hundreds or thousands of times slower."
    if tabled:
        cost = (
            "It runs in Python instead. That costs no speed here, where its few paths are drawn from a table; "
            "with more dice it would be hundreds of times slower."
        )
    return f"{why_not_compiled(play, error)}. {cost}"
