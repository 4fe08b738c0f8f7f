"""Marks for the toolkit's own functions, where the compiler's choice by size was measured to be the slower."""

from typing import TypeVar

F = TypeVar("F")


def inline(function: F) -> F:
    """It is compiled into each of its callers, however large it looks."""
    function.inline = True  # type: ignore[attr-defined]
    return function


def never_inline(function: F) -> F:
    """It stays a call, however small it looks."""
    function.inline = False  # type: ignore[attr-defined]
    return function
