"""What there is to ask about."""

import inspect
from typing import Annotated, Any

import pandas as pd

from balance.contract.settings import REQUIRED, Setting, form, spelled
from balance.errors import fold
from balance.files import read_toml
from balance.interface import Argument, Shell
from balance.registry import find_ruleset, is_ruleset, load_plugins, original_ruleset, ruleset_names
from balance.scenario.bundle import bundled_scenarios, bundled_studies
from balance.subjects import open_subject
from balance.variants import parts_of


@Shell(prose=True)
def list(
    *,
    parts: Annotated[bool, Argument("List the parts of each game that a variant may replace, and no more.")] = False,
    plugin: Any = None,
) -> pd.DataFrame:
    """The rulesets, mechanics, scenarios and studies."""
    load_plugins(plugin)
    rows = []
    for name in ruleset_names():
        if parts:
            rows += [(part, "part", _first_line(each)) for part, each in parts_of(original_ruleset(name, name)).items()]
            continue
        ruleset = find_ruleset(name, name)
        rows.append((name, "ruleset", ruleset.title + (f", from {ruleset.credit}" if ruleset.credit else "")))
        rows += [(each.name, "mechanic", open_subject(each.name).description) for each in ruleset.mechanics]
        for kind, files in (("scenario", bundled_scenarios()), ("study", bundled_studies())):
            own = {each: read_toml(path, kind) for each, path in files.items() if each.startswith(f"{name}/")}
            rows += [(each, kind, text.get("description", text.get("title", ""))) for each, text in own.items()]
    return pd.DataFrame(rows, columns=["name", "kind", "description"])


@Shell(prose=True)
def rules(ruleset: Annotated[Any, Argument("A ruleset, or any subject.")], *, plugin: Any = None) -> pd.DataFrame:
    """Each setting of a ruleset or a subject, with its default and mark.

    A rule is marked `written` (its author states it), `inferred` (it follows from what the author says) or `assumed`
    (our house rule for a gap).
    """
    load_plugins(plugin)
    name = ruleset.name if hasattr(ruleset, "mechanics") else ruleset
    if isinstance(name, str) and (is_ruleset(name) or fold(name).isidentifier()):
        settings = dict(form(find_ruleset(name, "rules").rules).settings)
    else:
        subject = open_subject(ruleset)
        settings = {subject.short_name(each): each for each in subject.settings.values()}
    rows = [(name, _default(each), each.mark, each.allowed, each.doc) for name, each in settings.items()]
    return pd.DataFrame(rows, columns=["setting", "default", "mark", "values", "description"])


def _first_line(part: Any) -> str:
    return (inspect.getdoc(part) or f"The function `{part.__name__}`.").partition("\n")[0]


def _default(setting: Setting) -> str:
    return "" if setting.default is None or setting.default is REQUIRED else spelled(setting.default)
