"""Writes trained tactics into a TOML file, and changes nothing else in it."""

import contextlib
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import webencodings

from balance import files, messages
from balance.errors import BadInput, fold, quoted, spelling_in

MARK = "# Trained by balance"


def block_text(name: str, weights: Mapping[str, Any], remarks: Sequence[str]) -> str:
    """The first remark follows the `MARK`, by which a later training knows that it may replace the block."""
    comments = (f"# {line}" for remark in remarks[1:] for line in messages.printable(remark).splitlines())
    values = (f"{_key(key)} = {json.dumps(value, ensure_ascii=False)}" for key, value in weights.items())
    return "\n".join([f"[tactics.{_key(name)}]", f"{MARK} {remarks[0]}", *comments, *values]) + "\n"


def with_blocks(path: Path, ruleset: str, blocks: Mapping[str, str]) -> bytes:
    """The file's content with these blocks, by name. It refuses what would lose anything, so try it before training."""
    if not path.is_file() or files.is_stream(path):
        return "\n".join(blocks.values()).encode()
    document, content = files.read_toml(path, "scenario file"), path.read_bytes()
    if fold(other := str(document.get(spelling_in(document, "ruleset"), ruleset))) != fold(ruleset):
        raise BadInput(f"--out {path}: this is a scenario of {other}, not of {ruleset}. Give another file.")
    if document.keys() and not {"ruleset", "tactics"} & set(map(fold, document)):
        raise BadInput(f"--out {path}: this file is neither a scenario nor a list of tactics. Give another.")
    encoding = _encoding(content)
    text = content.decode(encoding)
    newline, had = "\r\n" if "\r\n" in text else "\n", document.get(spelling_in(document, "tactics"), {})
    expected = dict(had) if isinstance(had, dict) else {}
    for name, block in blocks.items():
        old = spelling_in(expected, name)
        heading = rf"^\[tactics\.{re.escape(_key(old))}\]\r?\n{MARK}.*(?:\n(?!\s*\[).*)*?"
        found = re.search(heading + r"(?:\n|\Z)(?=(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*(?:\[|(?:#.*)?\Z))", text, re.MULTILINE)
        if old in expected and not found:
            raise BadInput(
                f"--out {path}: it has a tactic {quoted(old)} that `train` did not write. Give another --name."
            )
        start, end = found.span() if found else (len(text),) * 2
        gap = "" if found or not text.strip() else newline * (1 if text.endswith("\n") else 2)
        text = text[:start] + gap + block.replace("\n", newline) + text[end:]
        expected.pop(old, None)
        expected |= tomllib.loads(block)["tactics"]
    with contextlib.suppress(ValueError):
        made = text.encode(encoding)
        rest = {key: value for key, value in document.items() if key != "tactics"}
        if tomllib.loads(files.decode(made, path).replace("\xa0", " ")) == rest | {"tactics": expected}:
            return made
    raise BadInput(f"--out {path}: a [tactics] block cannot be added to it as it is written. Give a new file.")


def _encoding(content: bytes) -> str:
    """One that gives the same bytes back, with any byte order mark."""
    try:
        return webencodings.decode(content, "utf-8", "strict")[1].codec_info.name
    except UnicodeDecodeError:
        return "cp1252"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
