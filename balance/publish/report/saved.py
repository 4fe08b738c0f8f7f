"""The folder of a saved sweep, as the subject of a report or as its old draft."""

import contextlib
import dataclasses
import os
from typing import Any

from balance.analysis.sweeps.folder import read_manifest
from balance.analysis.sweeps.manifest import Manifest
from balance.errors import BadInput, fold
from balance.files import user_path
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import Grid, Subject, open_subject
from balance.subjects.scenario import ScenarioSubject
from balance.version import __version__


def is_folder(subject: Any) -> bool:
    """A bundled scenario's name is not taken for a folder that happens to have it."""
    if not isinstance(subject, str | os.PathLike) or fold(os.fspath(subject)) in map(fold, bundled_scenarios()):
        return False
    return os.path.isdir(user_path(subject))  # noqa: PTH112 (it does not raise for odd text)


def still_at_hand(manifest: Manifest) -> Subject | None:
    """A folder is data, so it never gets a Python file loaded."""
    with contextlib.suppress(BadInput):
        if manifest.scenario:
            subject: Subject = ScenarioSubject(manifest.scenario, manifest.subject)
        elif ".py" in manifest.subject.lower():
            return None
        else:
            subject = open_subject(manifest.subject, manifest.settings())
        now = dataclasses.replace(manifest, version=__version__).with_rules(Grid(subject))
        return subject if manifest.has_rules_of(now) else None
    return None


def as_draft(given: Any) -> list[Any]:
    """A sweep's folder stands for the subject that it played, and the settings that it held fixed."""
    if not (is_folder(given) and (manifest := read_manifest(user_path(given)))):
        return [given]
    if not (subject := still_at_hand(manifest)):
        raise BadInput(
            f"--against {given}: its games cannot be played again, as they had other code, or another --plugin. "
            "Give the old draft itself: its scenario, its rule or its variant."
        )
    return [subject, {name: values[0] for name, values in manifest.settings().items() if len(set(values)) == 1}]
