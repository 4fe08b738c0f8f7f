"""A designer's replacement for a part of a game: checked against the part, and put in its place."""

import hashlib
import inspect
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import EnumType
from itertools import pairwise
from pathlib import Path
from types import FunctionType, ModuleType, NoneType
from typing import Any, TypeVar

from balance.contract import Ruleset
from balance.contract.parts import DECLARED
from balance.contract.settings import annotation
from balance.dice import Rule
from balance.engine.inspection.fingerprint import reachable
from balance.engine.inspection.outside_names import disassembled, is_own, place
from balance.engine.rebinding import rebound
from balance.errors import BadInput, choose

T = TypeVar("T")
_RETURNS, _CONSTANTS = ("RETURN_VALUE", "RETURN_CONST"), ("LOAD_CONST", "RETURN_CONST")
_TESTS = ("COMPARE_OP", "UNARY_NOT", "CONTAINS_OP", "IS_OP")


def function_of(part: Any) -> FunctionType:
    """Of a rule or a plain function."""
    return getattr(part, "function", part)


def place_of(part: Any) -> str:
    """Where its `def` stands, below any decorators."""
    code = function_of(part).__code__
    try:
        lines = inspect.getsourcelines(code)[0]
    except OSError:
        lines = []
    below = next((n for n, line in enumerate(lines) if line.lstrip().startswith("def ")), 0)
    return place(code.co_filename, code.co_firstlineno + below)


def parts_of(ruleset: Ruleset) -> dict[str, Any]:
    """By full name, such as `duel.shot`."""
    return {f"{ruleset.name}.{name}": part for name, part in ruleset.parts.items()}


def marked_in(module: ModuleType) -> list[Any]:
    """The functions that a file or a package marks with `@variant` or, for other parts, imports."""
    inner = [each for name, each in sys.modules.copy().items() if name.startswith(f"{module.__name__}.")]
    own = [each for home in (module, *inner) for each in vars(home).get(DECLARED, ())]
    named = [each for each in vars(module).values() if isinstance(each, Rule | FunctionType)]
    by_code = {function_of(each).__code__: each for each in (*own, *named) if hasattr(each, "replaces")}
    codes, parts = {function_of(each).__code__ for each in own}, {each.replaces for each in own}
    return [each for code, each in by_code.items() if code in codes or each.replaces not in parts]


@dataclass(frozen=True, eq=False)
class Variant:
    part: str  # its full name
    original: Any
    replacement: Any
    place: str
    file: str
    digest: str  # of the text that it was written in

    @classmethod
    def of(cls, marked: Any, ruleset: Ruleset, text: str) -> "Variant":
        where, parts = place_of(marked), parts_of(ruleset)
        part = choose(marked.replaces, parts, where, "part")
        replacement = _fitted(marked, parts[part], f"{where}: a variant of {part}")
        vars(function_of(replacement))["replaces"] = part
        digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
        return cls(part, parts[part], replacement, where, Path(where.rpartition(", line")[0]).name, digest)

    @property
    def record(self) -> dict[str, str]:
        """What a saved result says of it."""
        return {"part": self.part, "file": self.file, "digest": self.digest}


def _fitted(marked: Any, original: Any, named: str) -> Any:
    """A copy that has the part's own annotations and defaults wherever it gives none, since they are the settings."""
    written, model = function_of(marked), function_of(original)
    wanted, given = (inspect.signature(each).parameters for each in (model, written))
    if list(given) != list(wanted) or any(each.kind is not wanted[name].kind for name, each in given.items()):
        taken = ", ".join(str(each.replace(annotation=each.empty, default=each.empty)) for each in given.values())
        raise BadInput(
            f"{named} takes ({', '.join(wanted)}), and this one takes ({taken}). "
            f"Write `def {written.__name__}({', '.join(wanted)})`."
        )
    _check_result(written, model, named)
    usual, own = model.__defaults__ or (), written.__defaults__ or ()
    defaults = (*usual[: max(0, len(usual) - len(own))], *own)
    made = FunctionType(written.__code__, written.__globals__, written.__name__, defaults or None, written.__closure__)
    made.__doc__, made.__kwdefaults__ = written.__doc__ or model.__doc__, written.__kwdefaults__ or model.__kwdefaults__
    made.__annotations__ = written.__annotations__ | {name: annotation(model, name) for name in model.__annotations__}
    vars(made).update(vars(written))
    return Rule(made) if isinstance(original, Rule) or (isinstance(marked, Rule) and "dice" in wanted) else made


def _check_result(written: FunctionType, model: FunctionType, named: str) -> None:
    """As far as its code shows. A game would take true, false or text for one of an enum's values, with no sign."""
    steps = pairwise(disassembled(written.__code__))
    ends = [step if step.opname == "RETURN_CONST" else last for last, step in steps if step.opname in _RETURNS]
    kinds = {
        type(each.argval) if each.opname in _CONSTANTS else bool if each.opname in _TESTS else object for each in ends
    }
    if model.__annotations__.get("return") not in (None, "None") and kinds <= {NoneType}:
        raise BadInput(f"{named} must give a result, and this one has no `return` with a value. Add one.")
    wanted = annotation(model, "return")
    if isinstance(wanted, EnumType) and kinds & {bool, str}:
        values = ", ".join(f"{wanted.__name__}.{name}" for name in wanted.__members__)
        given = "true or false" if bool in kinds else "text"
        raise BadInput(f"{named} cannot give {given}. Return one of {values}.")


def with_variants(root: T, variants: Sequence[Variant]) -> T:
    """A ruleset or a rule that plays the variants. The original is left as it is."""
    if variants and is_own(function_of(getattr(root, "play", root))):
        _refuse_hidden_calls(root, variants)
    return rebound(root, {each.original: each.replacement for each in variants}) if variants else root


def _refuse_hidden_calls(root: Any, variants: Iterable[Variant]) -> None:
    """Or the old rule would be played in some places, with no sign."""
    for each in variants:
        if any(thing is function_of(each.original) for thing in reachable(rebound(root, {each.original: None}))):
            raise BadInput(
                f"{each.place}: {each.part} cannot be replaced, as a method or an `import` inside a function uses it. "
                "Call it only from plain functions, and import it at the top of their file."
            )


def played_by(code: Sequence[Any], variants: Sequence[Variant]) -> list[Variant]:
    """Those that this code can reach."""
    things = reachable(*code) if variants else ()
    parts = {vars(each).get("replaces") for each in things if isinstance(each, FunctionType)}
    return [each for each in variants if each.part in parts]
