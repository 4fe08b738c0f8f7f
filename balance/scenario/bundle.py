"""The scenarios and studies that come with the package."""

from pathlib import Path

_HERE = Path(__file__).parent
# A wheel holds them beside this file; a checkout has its one copy at the top.
FOLDER = _HERE / "bundled" if (_HERE / "bundled").is_dir() else _HERE.parents[1] / "scenarios"


def bundled_scenarios() -> dict[str, Path]:
    paths = sorted(path for path in FOLDER.glob("*/*.toml") if not path.name.endswith(".study.toml"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


def bundled_studies() -> dict[str, Path]:
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(FOLDER.glob("*/*.study.toml"))}
