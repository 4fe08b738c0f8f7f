"""Prints `balance/__init__.pyi`, from which an editor learns the public functions as `help` shows them."""

import inspect
import re
import textwrap

import balance


def stub():
    functions = {name: getattr(balance, name) for name in balance._FUNCTIONS}
    signatures = {name: _signature(function) for name, function in functions.items()}
    modules = {module for each in signatures.values() for module in re.findall(r"([a-z][\w.]*)\.\w+\b(?!\.)", each)}
    lines = ["# Written by `make stub`, from the functions themselves. Do not edit.", ""]
    lines += [f"import {module}" for module in sorted(modules)]
    lines += ["from typing import Any", "", *(f"from balance import {name} as {name}" for name in balance._MODULES)]
    homes = {"__version__": "version"} | {name: home for name, home in balance._HOMES.items() if name not in functions}
    lines += [f"from balance.{home} import {name} as {name}" for name, home in homes.items()]
    lines += ["", f"__all__ = {balance.__all__}", "_COMMANDS: dict[str, str]"]
    for name, function in functions.items():
        lines += ["", f"def {name}{signatures[name]}:", textwrap.indent(f'"""{function.__doc__}\n"""', "    ")]
    return "\n".join(lines)


def _signature(function):
    """In the stub, `list` is the command."""
    return re.sub(r"\blist\[", "builtins.list[", str(inspect.signature(function)).replace("typing.Any", "Any"))


if __name__ == "__main__":
    print(stub())
