"""Whether a designer's rule can tell apart values that are equal, which limits what may be remembered of it."""

from itertools import pairwise
from typing import Any, NamedTuple

from balance.dice import Rule
from balance.engine.inspection.fingerprint import own_functions
from balance.engine.inspection.outside_names import instructions

# These tell True from 1, and 1 from 1.0.
TYPE_TESTS = {"isinstance", "type", "str", "repr", "format", "getattr", "hasattr"}


class Distinctions(NamedTuple):
    identity: bool  # it uses `is` on objects
    types: bool


def distinctions(rule: Rule[..., Any]) -> Distinctions:
    identity = types = False
    for function in own_functions(rule):
        for before, step in pairwise(instructions(function.__code__)):
            if before.opname == "LOAD_COMMON_CONSTANT":  # Python's own test that `any` or `all` is the built-in
                continue
            named = step.argval if step.opname == "LOAD_GLOBAL" else ""
            constant = step.opname == "IS_OP" and before.opname == "LOAD_CONST"
            identity |= named == "id" or (step.opname == "IS_OP" and not constant)
            types |= named in TYPE_TESTS or step.opname == "MATCH_CLASS" or (constant and before.argval is not None)
            types |= step.opname == "LOAD_ATTR" and step.argval == "__class__"
    return Distinctions(identity, types)
