"""`report`: a page to publish, which opens with its findings."""

import os
from collections.abc import Iterator
from typing import Annotated, Any

from balance import messages
from balance.analysis import trained
from balance.analysis.sweeps.study import read_study
from balance.contract.settings import Setting, class_form, several
from balance.errors import BadInput
from balance.files import destination, ending, is_stdout
from balance.interface import Argument, Shell
from balance.publish.report import assembly
from balance.publish.report.request import Request
from balance.publish.report.saved import is_folder
from balance.publish.report.writing import ENDINGS, Report
from balance.registry import load_plugins
from balance.sheets import SheetOptions
from balance.subjects import Settings, open_subject
from balance.subjects.grid import named
from balance.subjects.mechanic import MechanicSubject

__all__ = ["Report", "report"]


def _in_shell(out: str | os.PathLike[str] | None = None, **given: Any) -> None:
    flags = {f"report_{name}": given.pop(name) for name in ("card", "against")}  # a flag is never a setting
    made = report(out=out, **flags, **given)
    path = out or made.save()
    if not is_stdout(path):
        print(made, flush=True)
    messages.note(f"Wrote {path}")


@Shell(_in_shell)
def report(
    subject: Any,
    settings: Settings = None,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Annotated[
        str | os.PathLike[str] | None,
        Argument("Save a page (.html) or Markdown (.md). The shell's default is NAME-report.html.", "FILE"),
    ] = None,
    card: Annotated[
        bool | None,
        Argument("Only the odds tables, for one sheet. Beside a setting named card, Python takes report_card."),
    ] = None,
    against: Annotated[
        Any,
        Argument(
            "Open with what changed since this draft: a subject, a variant or NAME=VALUE. "
            "Beside a setting named against, Python takes report_against.",
            "OLD",
            repeats=True,
        ),
    ] = None,
    trained_play: bool = False,
    training_games: int | None = None,
    **keywords: Any,
) -> Report:
    """A page to publish, on a subject, a grid, a study, a saved sweep or a ruleset.

    It holds findings, charts and tables, and needs no network. A notebook shows it in place.

    $ balance report duel/treasure black.fighters=5
    $ balance report starship.fight stat=1..6 enemy_stat=1..6 --out fight.md
    $ balance report crunchzap enraged_at=18
    $ balance report daring_do --card
    $ balance report draft-2.toml --against draft-1.toml

    >>> balance.report("duel/treasure", {"black.fighters": 5}, seed=1, out="five-fighters.html")
    """
    has_page = out is None or ending(destination(out, "--out", ENDINGS)) != ".md"
    load_plugins(plugin := keywords.pop("plugin", None))
    takes_no_sheet = assembly.named_ruleset(subject) or is_folder(subject)
    sheet = SheetOptions.taken_from(keywords, lambda name: takes_no_sheet or _has_setting(subject, name)) or None
    is_card = Setting("card", bool).read(_option(subject, "card", card, keywords) or False, "--card")
    old = several(_option(subject, "against", against, keywords))
    if old and (is_card or is_folder(subject)):
        fix = "Leave out --card, which has only the odds" if is_card else "Give the saved sweep's scenario or study"
        raise BadInput(f"--against: this report plays no games to compare. {fix}.")
    is_ours = trained.OPTION in keywords and not _has_setting(subject, trained.OPTION)
    is_trained = trained.is_asked(keywords.pop(trained.OPTION) if is_ours else None, trained_play, training_games)
    if old and is_trained:
        raise BadInput(
            "--against plays both drafts with the tactics that they name, so it cannot take --trained. "
            "Leave one out, or ask `balance compare OLD --with NEW --trained`."
        )
    request = Request(subject, _by_name(settings, keywords), sheet, plugin, games, precision, seed, threads)
    request.card, request.has_page, request.against = is_card, has_page, old
    request.trained, request.training_games = is_trained, training_games
    if ruleset := assembly.named_ruleset(subject):
        document = assembly.of_ruleset(request, ruleset)
    elif study := read_study(subject):
        document = assembly.of_study(request, study)
    elif is_folder(subject):
        document = assembly.of_folder(request)
    else:
        document = assembly.of_subject(request)
    made = Report(document)
    if out is not None:
        made.save(out)
    return made


def _option(subject: Any, name: str, given: Any, keywords: dict[str, Any]) -> Any:
    """If the subject has a setting of this name, that goes among the `keywords`, and the option is `report_NAME`."""
    second = keywords.pop(f"report_{name}", None)
    if given is not None and _has_setting(subject, name):
        keywords[name], given = given, None
    return second or given


def _has_setting(subject: Any, name: str) -> bool:
    if ruleset := assembly.named_ruleset(subject):
        is_rule = name in class_form(ruleset.rules).settings
        return is_rule or any(MechanicSubject(each, ruleset).matches(name) for each in ruleset.mechanics)
    if is_folder(subject):
        return False
    study = read_study(subject)
    with messages.quiet():
        return bool(open_subject(study.subject if study else subject, [name]).matches(name))


def _by_name(settings: Settings, keywords: dict[str, Any]) -> dict[str, Any]:
    """The values are read more than once, so an iterator's are kept."""
    found = {}
    for name, given in (*named(settings), *keywords.items()):
        if name in found:
            raise BadInput(f"{name}: this setting is already given. Give it once; several values are written a,b.")
        found[name] = list(given) if isinstance(given, Iterator) else given
    return found
