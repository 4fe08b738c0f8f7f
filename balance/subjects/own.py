"""A rule in the designer's own file: `risk.py:battle`."""

import inspect
from functools import partial

from balance.contract import Mechanic
from balance.dice import Rule, rule
from balance.errors import BadInput, choose
from balance.subjects.mechanic import MechanicSubject
from balance.user_code import SourceFile


class FileSubject(MechanicSubject):
    """`wanted` may be empty if the file has only one rule."""

    def __init__(self, source: SourceFile, file: str, wanted: str) -> None:
        found = vars(source.load())
        rules = {name: each for name, each in found.items() if isinstance(each, Rule)}
        if inspect.isfunction(found.get(wanted)):
            rules[wanted] = rule(found[wanted])
        if not rules:
            raise BadInput(
                f"{file}: it has no rule. Put @balance.rule above a function whose first parameter is `dice`."
            )
        if not wanted and len(rules) > 1:
            raise BadInput(f"{file}: say which of its rules: {', '.join(f'{file}:{name}' for name in rules)}.")
        name = wanted if wanted in rules else choose(wanted or next(iter(rules)), rules, file, "rule")
        super().__init__(Mechanic(f"{file}:{name}", rules[name]))
        self._recipe = partial(FileSubject, source, file, wanted)
