"""Cuts a rule at its checkpoints, so that it can be stopped at one and started again from there.

The state at a checkpoint is where it stands in the code, the changing locals that will still be read, and what is
left of each enclosing `for` loop. This works on bytecode, because a rule typed at a prompt has no source.
"""

import dis
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from bytecode import Bytecode, CellVar, Instr, Label

from balance.engine.exact.odds import Unsolvable

REACHED = "a checkpoint was reached\0"
_JUMP_IF_NONE = "POP_JUMP_IF_NONE" if "POP_JUMP_IF_NONE" in dis.opmap else "POP_JUMP_FORWARD_IF_NONE"
# From Python 3.15 a loop keeps an index above its iterator, and walks a list or a tuple with no iterator at all.
_INDEXED = sys.version_info >= (3, 15)


@dataclass(frozen=True)
class Steps:
    """`run(dice, *arguments, *states)` takes one state for each checkpoint, all None but the one to start from.

    It returns the rule's outcome or a state: `(REACHED, checkpoint, *loops, *locals)`.
    """

    run: Callable[..., Any]
    loops: tuple[int, ...]  # how many `for` loops enclose each checkpoint


def steps_of(function: FunctionType) -> Steps:
    code, loops = _cut(function.__code__)
    return Steps(FunctionType(code, function.__globals__, None, None, function.__closure__), loops)


@cache
def _cut(original: CodeType) -> tuple[CodeType, tuple[int, ...]]:
    code = Bytecode.from_code(original)
    items: list[Any] = [step for item in code for step in _with_iterator(item)]
    names = [item.name if isinstance(item, Instr) else "" for item in items]
    if "PUSH_EXC_INFO" in names:
        raise Unsolvable("it has a checkpoint and also `try` or `with`; move those into a function of their own")
    body = names.index("RESUME") + 1
    cells = [item.arg for item, name in zip(items[:body], names) if name == "MAKE_CELL"]
    following = _successors(items)
    depths, live = _stack_depths(items, following), _live_locals(items, following)
    sites = [at for at in _checkpoints(items, names) if at in depths]
    nesting = {at: depths[at] // (1 + _INDEXED) for at in sites}
    # A parameter that is never assigned needs no saving, since each start is given the arguments again.
    changes = [item for item, name in zip(items, names) if "STORE" in name or "DELETE" in name]
    changing = {name for item in changes for name, _ in _accesses(item)} - {cell.name for cell in cells}

    saved = {at: [*(f".loop{n}" for n in range(nesting[at])), *sorted(live[at] & changing), *cells] for at in sites}
    # A local that only some paths have set by a checkpoint must still have a value to save.
    unset = [each for at in sites for each in saved[at] if getattr(each, "name", each) not in code.argnames]
    nothing: Any = None
    entry: list[Any] = [step for each in unset for step in (Instr("LOAD_CONST", nothing), _store(each))]
    for site, at in reversed(list(enumerate(sites))):
        onward, other = Label(), Label()
        loops = saved[at][: nesting[at]]
        items[at:at] = [
            *(step for loop in reversed(loops) for step in (*[Instr("POP_TOP")] * _INDEXED, _store(loop))),
            *(Instr("LOAD_CONST", REACHED), Instr("LOAD_CONST", site), *map(_load, saved[at])),
            *(Instr("BUILD_TUPLE", len(saved[at]) + 2), Instr("RETURN_VALUE"), onward),
        ]
        entry[:0] = [
            *(_load(f".state{site}"), Instr(_JUMP_IF_NONE, other), _load(f".state{site}")),
            *(Instr("UNPACK_SEQUENCE", len(saved[at]) + 2), Instr("POP_TOP"), Instr("POP_TOP")),
            *map(_store, saved[at]),
            *(step for loop in loops for step in (_load(loop), *_start_loop())),
            *(Instr("JUMP_FORWARD", onward), other),
        ]
    items[body:body] = entry
    code[:] = items
    code.argnames += [f".state{site}" for site in range(len(sites))]
    code.argcount += len(sites)
    return code.to_code(), tuple(nesting.values())


def _with_iterator(item: Any) -> list[Any]:
    return _start_loop() if _INDEXED and getattr(item, "name", "") == "GET_ITER" else [item]


def _start_loop() -> list[Instr]:
    if not _INDEXED:
        return [Instr("GET_ITER")]
    function: Any = iter
    call = Instr("LOAD_CONST", function), Instr("SWAP", 2), Instr("PUSH_NULL"), Instr("SWAP", 2), Instr("CALL", 1)
    return [*call, Instr("GET_ITER", 0)]


def _load(variable: Any) -> Instr:
    return Instr("LOAD_DEREF" if isinstance(variable, CellVar) else "LOAD_FAST", variable)


def _store(variable: Any) -> Instr:
    return Instr("STORE_DEREF" if isinstance(variable, CellVar) else "STORE_FAST", variable)


def _checkpoints(items: list[Any], names: list[str]) -> Iterator[int]:
    """The position just after each statement `dice.checkpoint()`."""
    for at, name in enumerate(names):
        if name in ("LOAD_METHOD", "LOAD_ATTR") and items[at].arg in ("checkpoint", (True, "checkpoint")):
            end = next(n for n in range(at + 1, len(names)) if names[n] not in ("PRECALL", "CALL"))
            if names[end] == "POP_TOP":
                yield end + 1


def _successors(items: list[Any]) -> list[list[tuple[int, bool]]]:
    """For each item: where control may go next, and whether by a jump."""
    labels = {item: at for at, item in enumerate(items) if isinstance(item, Label)}
    following = []
    for at, item in enumerate(items):
        real = isinstance(item, Instr)
        onward = [] if (real and item.is_final()) or at + 1 == len(items) else [(at + 1, False)]
        following.append([*onward, (labels[item.arg], True)] if real and item.has_jump() else onward)
    return following


def _stack_depths(items: list[Any], following: list[list[tuple[int, bool]]]) -> dict[int, int]:
    """Between statements the stack holds just the iterators of the enclosing loops."""
    depths, pending = {0: 0}, [0]
    while pending:
        at = pending.pop()
        for onward, jumps in following[at]:
            if onward not in depths:
                depths[onward] = depths[at] + (items[at].stack_effect(jumps) if isinstance(items[at], Instr) else 0)
                pending.append(onward)
    return depths


def _live_locals(items: list[Any], following: list[list[tuple[int, bool]]]) -> list[set[str]]:
    """Before each item: the locals that some path reads before it writes them."""
    accesses = [_accesses(item) for item in items]
    live: list[set[str]] = [set() for _ in items]
    changed = True
    while changed:
        changed = False
        for at in reversed(range(len(items))):
            names = set().union(*(live[onward] for onward, _ in following[at]))
            for name, writes in reversed(accesses[at]):
                (names.discard if writes else names.add)(name)
            changed |= names != live[at]
            live[at] = names
    return live


def _accesses(item: Any) -> list[tuple[str, bool]]:
    """The locals that an instruction touches, and whether it writes each. STORE_FAST_LOAD_FAST touches two."""
    if not isinstance(item, Instr) or "_FAST" not in item.name:
        return []
    verbs = [word for word in item.name.split("_") if word in ("LOAD", "STORE", "DELETE")]
    names = item.arg if isinstance(item.arg, tuple) else (item.arg,)
    return [(name, verb == "STORE") for name, verb in zip(names, verbs) if isinstance(name, str)]
