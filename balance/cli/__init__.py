"""The `balance` command. A command imports what it needs only when it runs, so that `--help` is quick."""

import atexit
import gc
import importlib.util
import inspect
import os
import re
import sys
import threading
from typing import Any

import click

import balance
from balance import _COMMANDS
from balance.errors import BadInput, suggestion
from balance.messages import printable
from balance.version import __version__


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        name = cmd_name.lower()
        if name not in _COMMANDS:
            ctx.fail(f"Unknown command '{printable(cmd_name)}'. {suggestion(cmd_name, _COMMANDS)}")
        from balance.cli.building import declared, shell_command

        only_help = ctx.meta.get("only_help")
        return shell_command(declared(name, _source(name)) if only_help else inspect.unwrap(getattr(balance, name)))

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        ctx.meta["only_help"] = args[1:] in (["-h"], ["--help"])
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in _COMMANDS])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as error:
            _leave(ctx, 2, f"Error: {error}")
        except KeyboardInterrupt as stop:
            _leave(ctx, 130, " ".join(["Interrupted.", *getattr(stop, "__notes__", ())]))
        except BrokenPipeError:
            raise
        except (OSError, MemoryError) as error:
            _leave(ctx, 1, " ".join([f"Error: {str(error) or 'out of memory.'}", *getattr(error, "__notes__", ())]))


def _source(name: str) -> str:
    """Of a command's module. Help is read from it, since importing it would load pandas."""
    spec: Any = importlib.util.find_spec(f"balance.{_COMMANDS[name]}")
    return spec.loader.get_source(spec.name)


def _summary(name: str) -> str:
    return re.findall(rf'(?ms)^def {name}\(.*?"""([^"\n]*)', _source(name))[0]


def _leave(context: click.Context, status: int, message: str) -> None:
    click.echo(printable(message), err=True)
    context.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="balance")
def commands() -> None:
    """Exact odds, fast simulation and balance analysis for tabletop games.

    \b
    A command takes a subject and then settings:
      balance odds starship.fight stat=1..6 hull=3
      balance run duel/treasure black.fighters=5
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a pipe on Windows, or the C locale, would choke on a name like 龍
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would only slow the start
    # The collector would go through the libraries' objects again and again as they load, and once more on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        commands(prog_name="balance", windows_expand_args=False)  # the * of `2*d6` is no wildcard
    except SystemExit as leaving:
        # Python would wait for a thread that is still compiling, or is deep in one long game.
        if leaving.code == 130 and any(each.name.startswith("balance_") for each in threading.enumerate()):
            sys.stderr.flush()
            os._exit(130)
        raise
