"""`new`: starter files that work as they are."""

import os
from pathlib import Path
from typing import Annotated, Any

from balance.errors import BadInput, choose, fold, quoted
from balance.files import destination
from balance.interface import Argument, Shell
from balance.registry import every_part, load_plugins
from balance.scenario.bundle import bundled_scenarios
from balance.starters.variant import part_named, variant_text

_HERE = Path(__file__).parent
_USUAL_NAMES = {
    "rule": "my_rule.py",
    "choice": "my_choice.py",
    "scenario": "my-scenario.toml",
    "wargame": "my-wargame.toml",
    "study": "my-study.toml",
    "ruleset": "my_game.py",
    "aims": "my-aims.toml",
    "variant": "my_variant.py",
}


def _in_shell(what: str, out: str | None, out_by_flag: str | None, part: str | None, plugin: Any) -> str:
    paths = new(
        what, out_by_flag or out, part or (out if out_by_flag and fold(what) == "variant" else None), plugin=plugin
    )
    return "\n".join(f"Wrote {path}. Its first lines say what to try." for path in paths)


@Shell(_in_shell)
def new(
    what: Annotated[
        str,
        Argument(
            "`wargame`, `rule`, `choice`, `scenario`, `study`, `aims`, `ruleset`, `variant`, or a bundled scenario."
        ),
    ] = "scenario",
    out: Annotated[str | os.PathLike[str] | None, Argument("The file to write.", "FILE")] = None,
    part: Annotated[str | None, Argument("What a variant replaces, such as `duel.shot`. It may come first.")] = None,
    *,
    plugin: Any = None,
) -> list[Path]:
    """Write a starter wargame, rule, scenario, study, file of aims, ruleset or variant. It overwrites no file.

    $ balance new wargame my-game.toml
    $ balance new rule risk.py
    $ balance new starship/pickup my-raid.toml
    $ balance new variant duel.shot mine.py
    """
    load_plugins(plugin)
    is_variant = fold(str(what)) == "variant"
    if not is_variant and part is not None:
        raise BadInput(f"new {what}: {quoted(part)} is a word too many. Give one file's name.")
    if is_variant and isinstance(out, str) and not fold(out).endswith(".py") and str(part) not in every_part():
        out, part = part, out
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

    if kind in copies and kind != "wargame":
        texts = {path: _text("scenario.toml") + copies[kind].read_text(encoding="utf-8")}
    elif kind == "variant":
        texts = {path: variant_text(part_named(part or ""))}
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
