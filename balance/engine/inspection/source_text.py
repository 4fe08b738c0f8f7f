"""What a function's source says, in a form that every version of Python gives alike."""

import ast
import contextlib
import hashlib
import linecache
import warnings
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_TOOLKIT = Path(__file__).parents[2]
_parsed = lru_cache(16)(ast.parse)


def source_text(function: FunctionType, compiled_text: Callable[[CodeType], str]) -> str | None:
    """Of the whole statement that defines it, less comments and docstrings.

    None unless the source still compiles to this very function, since a file may be edited after it is imported.
    """
    code = function.__code__
    if Path(code.co_filename).is_relative_to(_TOOLKIT) and (digest := _digest(code.co_filename)):
        return f"{code.co_name} {code.co_firstlineno} {digest}"
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        tree = _parsed(source)
        imports = [each for each in tree.body if isinstance(each, ast.Import | ast.ImportFrom)]
        for statement in tree.body:
            first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
            if not first <= code.co_firstlineno <= (statement.end_lineno or 0):
                continue
            # Imports change how a call is compiled, and a notebook compiles each statement alone.
            for body in ([*imports, statement], [statement], tree.body):
                module = compile(ast.Module(body, []), "", "exec", dont_inherit=True)
                namesakes = [each for each in _within(module) if each.co_name == code.co_name]
                for place, each in enumerate(each for each in namesakes if each.co_firstlineno >= first):
                    counts = {"co_argcount": code.co_argcount, "co_kwonlyargcount": code.co_kwonlyargcount}
                    with contextlib.suppress(ValueError):  # a rule's keyword-only parameters are made positional
                        if compiled_text(each.replace(**counts)) == compiled_text(code):  # type: ignore[arg-type]
                            return f"{code.co_name} {place} {_plain(statement)!r}"
    return None


@cache
def _digest(file: str) -> str:
    """The toolkit's own code goes by whole files, which is far quicker."""
    text = "".join(linecache.getlines(file))
    return text and hashlib.sha256(text.encode()).hexdigest()


def _within(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from (each, *_within(each))


def _plain(node: Any) -> Any:
    """Each version adds fields, which are empty in code that the others can run."""
    if isinstance(node, list):
        return [_plain(each) for each in node if not _is_remark(each)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # some versions put empty texts in it
        return "text", [_plain(each) for each in node.values if getattr(each, "value", None) != ""]
    if isinstance(node, ast.AST):
        return type(node).__name__, [(name, _plain(part)) for name, part in ast.iter_fields(node) if part]
    return node


def _is_remark(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
