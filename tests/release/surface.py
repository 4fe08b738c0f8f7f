"""Lists the public surface, one fact to a line. Run on the release, it prints `surface.txt`."""

import dataclasses
import enum
import importlib
import inspect

import click

import balance
from balance.cli import commands

# Users are given these and never make them, so their constructors are not public.
GIVEN = {"Chart", "Explorer", "Ground", "Replay", "Report", "Result"}
GROUND = {"width", "depth", "radius", "cover_reach", "shapes", "cover_spots", "corners"}  # the rest is its own business


def facts():
    found = list(_shell())
    for name in ("balance", "balance.contract", "balance.dice", "balance.table", "balance.testing"):
        module = importlib.import_module(name)
        for each in module.__all__:
            found += [f"{name} exports {each}", *_thing(f"{name}.{each}", getattr(module, each))]
    found += _thing("balance.list", balance.list)
    result = balance.run("2d6", games=10, seed=1, quiet=True)
    given = {
        "Result": result,
        "Replay": result.replay(0),
        "Report": balance.report("2d6", seed=1, quiet=True),
        "Explorer": balance.explore("1d6 + bonus", bonus=1, quiet=True),
        "Rule": balance.rule(lambda dice: 1),
        "ScriptedDice": balance.testing.ScriptedDice([]),
    }
    for name, each in given.items():
        found += _class(name, type(each))
        found += [f"{name} has {attribute}" for attribute in vars(each) if not attribute.startswith("_")]
    return sorted(set(found))


def _thing(name, thing):
    if inspect.isclass(thing):
        yield from _class(name, thing)
    elif callable(thing):
        yield from _arguments(name, thing)
    elif isinstance(thing, int | float | tuple):
        yield f"{name} is {thing!r}"


def _class(name, cls):
    if issubclass(cls, enum.Enum):
        yield from (f"{name}.{each.name} is {each.value}" for each in cls)
        return
    if issubclass(cls, Exception):
        yield from (f"{name} is a {base.__name__}" for base in cls.__mro__)
        return
    if name.rpartition(".")[2] not in GIVEN:
        yield from _arguments(name, cls)
    if dataclasses.is_dataclass(cls):
        fields = {field.name for field in dataclasses.fields(cls)}
        yield from (f"{name} has {each}" for each in (fields & GROUND if name.endswith("Ground") else fields))
    ours = {each for base in cls.__mro__ if base.__module__.startswith("balance") for each in vars(base)}
    for each in ours:
        if not each.startswith("_") or each == "_repr_html_":
            yield f"{name} has {each}"
            if inspect.isfunction(getattr(cls, each)) and each != "pool":  # `pool` took its one argument by position
                yield from _arguments(f"{name}.{each}", getattr(cls, each))


def _arguments(name, function):
    """A wrapper's arguments count as well as those of the function in it."""
    yield f"{name} can be called"
    yield from (f"{name} takes {each} by name" for each in getattr(function, "__kwdefaults__", None) or ())
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{name} takes any {each.kind.description} argument"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{name} takes {each.name} in place {place}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{name} takes {each.name} by name"
        if each.default is each.empty:
            yield f"{name} needs {each.name}"
        else:
            default = "its own marker" if " at 0x" in repr(each.default) else repr(each.default)
            yield f"{name} defaults {each.name} to {default}"


def _shell():
    context = click.Context(commands)
    for name in commands.list_commands(context):
        command, place = commands.get_command(context, name), 0
        yield f"shell:{name} can be called"
        for each in command.params:
            if isinstance(each, click.Argument):
                yield f"shell:{name} takes {'any number of words' if each.nargs < 0 else 'a word'} in place {place}"
                place += 1
            else:
                kind = "alone" if each.is_flag else "with a value"
                yield from (f"shell:{name} takes {flag} {kind}" for flag in each.opts)
                yield from (f"shell:{name} repeats {flag}" for flag in each.opts if each.multiple)
                yield from (f"shell:{name} takes {each.opts[0]} {word}" for word in getattr(each.type, "choices", ()))
            if each.required:
                yield f"shell:{name} needs {each.name}"


if __name__ == "__main__":
    print("\n".join(facts()))
