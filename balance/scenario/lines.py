"""Finds the line of a scenario file that gives a setting, for a message about it."""

import re
from pathlib import Path

from balance.errors import BadInput
from balance.files import MOST_TOML_BYTES, decode, read_bytes, user_path
from balance.scenario.forces import name_key

_KEYS = r"""((?:[\w .-]|"[^"]*"|'[^']*')+)"""
_HEADING_OR_KEY = re.compile(rf"\s*(?:\[+{_KEYS}\]|{_KEYS}=)")


def place_of(file: str, setting: str) -> str:
    """Such as `game.toml, line 7`, or just the file if it is not there to be read or has no such line."""
    try:
        text = decode(read_bytes(user_path(file), MOST_TOML_BYTES, "scenario file"), Path(file))
    except BadInput:
        return file
    heading: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _HEADING_OR_KEY.match(line):
            keys = [name_key(each.strip().strip("\"'")) for each in (found[1] or found[2]).split(".")]
            if found[1]:
                heading = keys
            elif [*heading, *keys] == [name_key(each) for each in setting.split(".")]:
                return f"{file}, line {number}"
    return file
