"""A subject with other plugins than the command's, to set against it."""

import os
import re
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from balance import messages, wording
from balance.contract import Ruleset
from balance.errors import BadInput
from balance.files import user_path
from balance.registry import Plugin, games_varied, load_plugins, plugin_scope, rulesets_restored
from balance.subjects.base import Subject
from balance.subjects.lookup import open_subject
from balance.user_code import source_of
from balance.variants import played_by


def is_change_of_code(given: Any, baseline: Subject) -> bool:
    """Whether it is a plugin, and not a second subject. A file of one rule, with no variant, may be either."""
    if not isinstance(given, str | os.PathLike):
        return isinstance(given, ModuleType | Ruleset) or hasattr(given, "replaces")
    if os.path.isfile(user_path(given) / "__init__.py"):  # noqa: PTH113 (it does not raise for odd text)
        return True
    return bool(re.search(r"(?i)\.py$", str(given))) and (
        baseline.seats.on_table or bool(games_varied(source_of(given, "")))
    )


def with_plugins(
    subject: Any, given: Sequence[Any], option: str, kept: Sequence[Plugin], may_idle: bool = False
) -> Subject:
    """Opened with the `kept` plugins and the `given` ones, which take the place of any for the same part or game."""
    with plugin_scope(kept), rulesets_restored():
        plugins = load_plugins(given, option)
        opened = subject.reopened() if isinstance(subject, Subject) else open_subject(subject)
    for plugin in () if may_idle else plugins:
        ruleset = opened.ruleset
        gives_game = ruleset and any(each.name == ruleset.name for each in plugin.rulesets)
        gives_rules = ruleset and plugin.rules and ruleset.named_rules is not None
        if not (gives_game or gives_rules or any(each in opened.variants for each in plugin.variants)):
            parts = ", ".join(each.part for each in plugin.variants)
            cause = f"it replaces {parts}, which {opened.name} never plays" if parts else "it has no @variant"
            raise BadInput(
                f"{option} {plugin.name}: {cause}, so nothing is changed. `balance new variant` writes one to edit."
            )
    note_unstudied(opened)
    return opened


def note_unstudied(*subjects: Subject) -> None:
    """Players learn the rules as a game is set up, so a part that `setup` never runs is news to them."""
    for subject in [each for each in subjects if each.variants and each.seats.on_table]:
        assert subject.ruleset
        studied = played_by([subject.ruleset.setup], subject.variants)
        if parts := [each.part for each in subject.variants if each not in studied]:
            messages.note(
                f"The players do not study {wording.listed(parts)}, so they play as they would under the old rule. "
                "They adapt to it with `balance train`, or --trained."
            )
