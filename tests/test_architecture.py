"""Imports go one way, and the public surface stays as it was promised."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import balance

PACKAGE = Path(balance.__file__).parent
LAYERS = [
    {"errors", "interface", "version"},
    {"files", "messages"},
    {"user_code"},
    {"dice"},
    {"table"},
    {"contract"},
    {"rulesets"},
    {"engine"},
    {"wording", "variants"},
    {"registry", "sheets"},
    {"scenario"},
    {"subjects"},
    {"analysis", "starters", "testing"},
    {"publish"},
    {"commands"},
    {"cli"},
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}
SOURCES = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or not path.name.startswith("__")]
RULESETS = [path.name for path in (PACKAGE / "rulesets").iterdir() if (path / "__init__.py").exists()]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom | ast.Import):
            for alias in node.names:
                parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if parts[0] == "balance" and len(parts) > 1 and not parts[1].startswith("_"):
                    yield parts[1:]


def test_imports_go_one_way():
    for path in SOURCES:
        own = path.relative_to(PACKAGE).with_suffix("").parts
        for parts in imports(path):
            assert parts[0] == own[0] or HEIGHT[parts[0]] < HEIGHT[own[0]], (path, parts)
            if own[0] == "rulesets":
                assert parts[0] in ("contract", "dice", "table") or tuple(parts[:2]) == own[:2], (path, parts)
            else:
                assert parts[0] != "rulesets" or own == ("registry",), (path, parts)


@pytest.mark.parametrize("name", RULESETS)
def test_the_engine_names_no_ruleset(name):
    for path in (PACKAGE / "engine").rglob("*.py"):
        assert not re.search(name.replace("_", "."), path.read_text(encoding="utf-8"), re.IGNORECASE), path


def test_a_class_name_means_one_thing():
    """The games, and the starter for one, use the same names for the same roles."""
    homes = defaultdict(set)
    for path in SOURCES:
        is_game = path.relative_to(PACKAGE).parts[0] in ("rulesets", "starters")
        for name in re.findall(r"^class (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            homes[name].add("a game" if is_game else path)
    assert {name: each for name, each in homes.items() if len(each) > 1} == {}


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(balance, name).__doc__ for name in balance.__all__)


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numpy", "pandas", "numba", "pydantic"}),
        (["tune", "--help"], {"numpy", "pandas"}),
        (["odds", "duel.shot"], {"numba", "llvmlite", "scipy", "matplotlib", "pydantic"}),
        (["odds", "starship.fight"], {"bytecode", "balance.rulesets.starship.game"}),
    ],
)
def test_a_command_imports_only_what_it_needs(words, unwanted):
    script = f"import sys, balance.cli; balance.cli.commands({words}, standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.decode(
        "utf-8", "replace"
    )
    assert "balance.cli" in loaded.split()
    assert not unwanted & set(loaded.split())
