"""Makes a shell command from a public function's signature and docstring."""

import ast
import builtins
import inspect
import os
import re
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Annotated, Any

import click

from balance import messages
from balance.commands import SHEET_OPTIONS, arguments_of, gives_table, with_shared_options
from balance.files import is_stdout
from balance.interface import Argument, Shell


def _format(shell: Shell) -> click.Option:
    formats = click.Choice(["table", "csv", "json", *(["markdown"] if shell.markdown else [])], case_sensitive=False)
    return click.Option(
        ["--format"], type=formats, default="table", help="A table for people, or data at full precision."
    )


class _StandIns(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return getattr(builtins, name, None) or type(name, (), {})


def declared(name: str, source: str) -> Any:
    """A function's signature and docstring alone, for help. Its module is not run, so its types are stand-ins."""
    (function,) = (each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef) and each.name == name)
    has_markdown = any("markdown=" in ast.unparse(each) for each in function.decorator_list)
    function.decorator_list, function.body = [], function.body[:1]
    pandas = SimpleNamespace(DataFrame=type("DataFrame", (), {}))
    names = _StandIns(Annotated=Annotated, Argument=Argument, os=os, pd=pandas)
    exec(ast.unparse(function), names)  # as globals, since from Python 3.14 annotations are read later
    return Shell(markdown=str if has_markdown else None)(names[name])


def shell_command(function: Callable[..., Any]) -> click.Command:
    shell = getattr(function, "shell", Shell())

    def answer(format: str = "", **given: Any) -> None:
        result = with_shared_options(shell.instead or function, function)(**given)
        write(result, format, given)
        if shell.status and (status := shell.status(result)):
            raise click.exceptions.Exit(status)

    def write(result: Any, format: str, given: dict[str, Any]) -> None:
        saved = [] if given.get("dry_run") else [given[name] for name in ("out", "plot", "rows") if given.get(name)]
        if result is None or any(map(is_stdout, saved)):
            return
        if not format:
            click.echo(messages.printable(result))
            return
        if format == "markdown" and shell.markdown:
            click.echo(shell.markdown(result), nl=False)
            return
        from balance.cli.output import show

        with messages.quiet(given.get("quiet", False)):
            show(shell.condensed(result) if shell.condensed and format == "table" else result, format, shell.prose)

    parameters = [*_parameters(function), *([_format(shell)] if gives_table(function) else [])]
    return click.Command(function.__name__, callback=answer, params=parameters, help=_help(function))


def _parameters(function: Callable[..., Any]) -> Iterator[click.Parameter]:
    for each, said in arguments_of(function).items():
        # A flag is never a setting, so a sheet's options take their second names, which no setting can hide.
        name = f"sheet_{each.name}" if said is SHEET_OPTIONS.get(each.name) else each.name
        flags = (said.flag or f"--{each.name.replace('_', '-')}").split()
        if name == "settings":
            yield click.Argument([name], nargs=-1, metavar="[NAME=VALUES]...")
        elif each.kind is each.POSITIONAL_OR_KEYWORD:
            optional = {} if each.default is each.empty else {"default": each.default, "required": False}
            yield click.Argument([name], **optional)
            if said.metavar:  # it may be given by its flag instead
                yield click.Option([*flags, f"{name}_by_flag"], metavar=said.metavar, help=said.help)
        elif each.annotation in (bool, bool | None):
            yield click.Option([*flags, name], is_flag=True, help=said.help)
        elif said.metavar:
            yield click.Option(
                [*flags, name], metavar=said.metavar, multiple=said.repeats, default=each.default, help=said.help
            )


def _help(function: Callable[..., Any]) -> str:
    """The docstring with its `$` examples, which click must not wrap, and without its `>>>` ones."""
    paragraphs = [each for each in (inspect.getdoc(function) or "").split("\n\n") if not each.startswith(">>>")]
    return "\n\n".join(f"\b\n{re.sub(r'(?m)^[$] ', '', each)}" if each[0] == "$" else each for each in paragraphs)
