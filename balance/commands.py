"""Makes a function public: adds the options that all commands share, and describes every argument in its help."""

import functools
import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

from balance import messages
from balance.errors import BadInput
from balance.files import PICTURES, TABLES, destination, ending, is_stream
from balance.interface import Argument, Shell

# For a parameter of this name that does not describe itself.
_USUAL = {
    "subject": Argument("A mechanic, a scenario, a dice expression or a rule of your own."),
    "settings": Argument("A dict of names and values, or NAME=VALUES words. Several values make a grid."),
    "keywords": Argument("More settings, by name."),
    "outcome": Argument("Score the chance of this outcome, or the mean of this field.", "NAME"),
    "games": Argument("How many games to play at each point.", "N"),
    "precision": Argument("Play until each interval is within plus or minus this, such as 0.005.", "P"),
    "seed": Argument("The same seed gives the same games. Default: one is drawn and printed.", "S"),
    "threads": Argument("How many cores to use. Default: all.", "T"),
    "trained_play": Argument("Let both sides adapt to each version before it is judged. Slow.", flag="--trained"),
    "training_games": Argument("With --trained, the games of training for each version. Default: 300,000.", "N"),
    "ax": Argument("The matplotlib axes to draw on. Default: new ones."),
    "plugin": Argument("Load a ruleset, variants or rules from this Python file or package.", "FILE", repeats=True),
}
# Added to a function that returns a table, and to any that takes a subject.
_SAVING = {
    "out": Argument("Also save the table, as .csv, .parquet or .xlsx.", "FILE"),
    "plot": Argument("Also save a chart, as .png or .svg.", "FILE"),
}
_OPENING = {
    "quiet": Argument("Show no progress and no notes.", flag="--quiet -q"),
    "plugin": _USUAL["plugin"],
    "rows_from": Argument(
        "Once for each row of a sheet, whose columns are settings. Several are crossed.", "SHEET", True
    ),
}
# Each is also `sheet_NAME`, for when a subject's setting or a command's own option has the name.
SHEET_OPTIONS = {
    "missing": Argument("What an empty cell, a dash or N/A stands for in a sheet's column.", "COLUMN=VALUE", True),
    "where": Argument("Only the sheet's rows with that value, or with one of a list.", "COLUMN=VALUE", True),
    "skip_bad_rows": Argument("Leave out a sheet's rows that cannot be read or played, and list them."),
    "column": Argument("The setting that a sheet's column gives, or `label` for none.", "COLUMN=SETTING", True),
    "decimal": Argument("A sheet's decimal mark: a point or a comma.", "MARK"),
}


def gives_table(function: Callable[..., Any]) -> bool:
    return inspect.signature(function).return_annotation.__name__ in ("DataFrame", "Result")


def arguments_of(function: Callable[..., Any]) -> dict[Parameter, Argument]:
    """Every parameter of the public function, its own and the shared ones, with its description."""
    own, found = inspect.signature(function).parameters, {}
    for name, each in own.items():
        kind, said = get_args(each.annotation) if get_origin(each.annotation) is Annotated else (each.annotation, None)
        found[each.replace(annotation=kind)] = said or _USUAL[name]
    if "subject" in own:
        sheet = {f"sheet_{name}" if name in own else name: said for name, said in SHEET_OPTIONS.items()}
        for name, said in ((_SAVING if gives_table(function) else {}) | _OPENING | sheet).items():
            if name not in own:
                default, kind = (None, Any) if said.metavar else (False, bool)
                found[Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)] = said
    if "trained_play" in own:  # it goes among the keywords, where a subject's own setting comes first
        said = Argument("The same as `trained_play`, unless the subject has a setting of this name.")
        found[Parameter("trained", Parameter.KEYWORD_ONLY, default=None, annotation=Any)] = said
    return dict(sorted(found.items(), key=lambda item: item[0].kind))


@functools.cache
def public(function: Callable[..., Any]) -> Callable[..., Any]:
    arguments, signature = arguments_of(function), inspect.signature(function)
    made: Any = functools.wraps(function)(with_shared_options(function, function))
    made.__module__ = "balance"  # where pickle must look for it
    made.__signature__ = signature.replace(parameters=list(arguments))
    made.__annotations__ = {each.name: each.annotation for each in arguments} | {"return": signature.return_annotation}
    described = (f"    {each.name}: {said.help}" for each, said in arguments.items())
    made.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *described])
    return made


def with_shared_options(body: Callable[..., Any], function: Callable[..., Any]) -> Callable[..., Any]:
    """`body` is the function or its stand-in. With an `out` of its own, it gets any that is not a table's file.

    The options for plugins and sheets go on to `open_grid`, among the keywords.
    """
    from balance.registry import plugin_scope  # which `--help` need not wait for

    body = plugin_scope()(body)
    if "subject" not in inspect.signature(function).parameters:
        return body
    own_out, has_table = "out" in inspect.signature(body).parameters, gives_table(function)

    def command(*arguments: Any, quiet: bool = False, plot: Any = None, out: Any = None, **options: Any) -> Any:
        if out is not None and own_out:
            path = destination(out, "--out")
            if not (has_table and (ending(path) in TABLES or is_stream(path))):
                options["out"], out = path, None
        if not has_table and (out is not None or plot is not None):
            raise BadInput(f"`{function.__name__}` gives no table to save or chart.")
        if plot is not None and not getattr(function, "shell", Shell).charted:
            raise BadInput(f"--plot: `{function.__name__}` has no chart. Leave it out.")
        table = None if out is None else destination(out, "--out", TABLES)
        chart = None if plot is None else destination(plot, "--plot", PICTURES)
        with messages.quiet(quiet), messages.once_each():
            result = body(*arguments, **options)
            if table and not options.get("dry_run"):
                from balance.analysis.export import save_table

                save_table(result if hasattr(result, "attrs") else result.summary, table)
            if chart and not options.get("dry_run"):
                from balance.publish.charts import save_chart

                save_chart(result, chart)
        return result

    return command
