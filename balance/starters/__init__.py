"""`new`: starter files that work as they are."""

import os
from pathlib import Path
from typing import Annotated

from balance.errors import BadInput, choose, fold
from balance.files import destination
from balance.interface import Argument, Shell
from balance.scenario.bundle import bundled_scenarios

_HERE = Path(__file__).parent
_USUAL_NAMES = {
    "rule": "my_rule.py",
    "choice": "my_choice.py",
    "scenario": "my-scenario.toml",
    "study": "my-study.toml",
    "ruleset": "my_game.py",
}


def _in_shell(what: str, out: str | None, out_by_flag: str | None) -> str:
    return "\n".join(f"Wrote {path}. Its first lines say what to try." for path in new(what, out_by_flag or out))


@Shell(_in_shell)
def new(
    what: Annotated[
        str, Argument("`rule`, `choice`, `scenario`, `study`, `ruleset`, or a bundled scenario to copy.")
    ] = "scenario",
    out: Annotated[str | os.PathLike[str] | None, Argument("The file to write.", "FILE")] = None,
) -> list[Path]:
    """Write a starter rule, rule with a choice, scenario, study or ruleset. No file is ever overwritten.

    $ balance new rule risk.py
    $ balance new starship/pickup my-raid.toml
    """
    if out is None and Path(what).suffix in (".toml", ".py"):
        what, out = "rule" if what.endswith(".py") else "scenario", what
    bundled = bundled_scenarios()
    # A ruleset's name stands for its shortest scenario, and `scenario` for the shortest of all.
    by_size = sorted(bundled.items(), key=lambda item: -item[1].stat().st_size)
    copies = {name.partition("/")[0]: path for name, path in by_size} | {"scenario": by_size[-1][1]} | bundled
    kind = choose(what, dict.fromkeys([*_USUAL_NAMES, *sorted(copies)]), "new", "starter")
    usual = Path(_USUAL_NAMES.get(kind) or f"my-{copies[kind].stem}.toml")
    path = destination(out, "--out") if out else usual
    path = path / usual if path.is_dir() else path if path.suffix else path.with_suffix(usual.suffix)
    if fold(path.suffix) != usual.suffix:
        raise BadInput(f"{path}: this starter is a {usual.suffix} file. Name it {path.with_suffix(usual.suffix).name}.")

    if kind in copies:
        texts = {path: _text("scenario.toml") + copies[kind].read_text(encoding="utf-8")}
    else:
        texts = {path: _text(kind + usual.suffix)}
    if kind == "ruleset":
        texts[path.with_suffix(".toml")] = _text("ruleset.toml")
    for each in texts:
        if destination(each, "--out").exists():
            raise BadInput(f"{each}: this file exists, and `new` overwrites nothing. Give another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    stem = path.with_suffix("").as_posix()
    for each, text in texts.items():
        each.write_text(
            text.replace("STARTER", stem if stem.isprintable() and '"' not in stem else "FILE"), encoding="utf-8"
        )
    return list(texts)


def _text(name: str) -> str:
    return (_HERE / "files" / name).read_text(encoding="utf-8")
