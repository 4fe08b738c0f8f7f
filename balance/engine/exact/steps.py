"""Cuts a rule at its checkpoints, so that it can be stopped at one and started again from there.

The state at a checkpoint is where it stands in the code, the changing locals that will still be read, and what is
left of each enclosing `for` loop. This works on bytecode, because a rule typed at a prompt has no source.
"""

import dis
import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import CellType, CodeType, FunctionType
from typing import Any

from balance.engine.exact.assembly import Instr, assembled, instrs_of
from balance.engine.exact.odds import Unsolvable

REACHED = "a checkpoint was reached\0"
_JUMP_IF_NONE = "POP_JUMP_IF_NONE" if "POP_JUMP_IF_NONE" in dis.opmap else "POP_JUMP_FORWARD_IF_NONE"
_LOAD_LOCAL = "LOAD_FAST_CHECK" if "LOAD_FAST_CHECK" in dis.opmap else "LOAD_FAST"
# From Python 3.15 a loop keeps an index above its iterator, and walks a list or a tuple with no iterator at all.
_INDEXED = sys.version_info >= (3, 15)
_NO_STATE = CellType(None)


class Steps:
    """A rule that returns at its next checkpoint, with its state there: `(REACHED, checkpoint, *loops, *locals)`."""

    def __init__(self, function: FunctionType) -> None:
        self._code, self.loops = _cut(function.__code__)  # how many `for` loops enclose each checkpoint
        self._globals = function.__globals__
        self._closure = (*(function.__closure__ or ()), *(CellType() for _ in range(max(self.loops, default=0))))

    def starting_from(self, state: tuple[Any, ...] | None) -> Callable[..., Any]:
        """It takes the rule's own arguments."""
        states = [_NO_STATE] * len(self.loops)
        if state:
            states[state[1]] = CellType(state)
        return FunctionType(self._code, self._globals, None, None, (*self._closure, *states))


class _Slots:
    """Loads and stores by name. New variables are free ones, which come last and so renumber no others."""

    def __init__(self, code: CodeType, new: list[str]) -> None:
        self.constants, self.free = list(code.co_consts), (*code.co_freevars, *new)
        self._names = [*dict.fromkeys(code.co_varnames + code.co_cellvars), *self.free]
        self._in_cells = {*code.co_cellvars, *new}

    def constant(self, value: Any) -> Instr:
        self.constants.append(value)
        return Instr("LOAD_CONST", len(self.constants) - 1)

    def load(self, name: str) -> Instr:
        return Instr("LOAD_DEREF" if name in self._in_cells else _LOAD_LOCAL, self._names.index(name))

    def store(self, name: str) -> Instr:
        return Instr("STORE_DEREF" if name in self._in_cells else "STORE_FAST", self._names.index(name))

    def start_loop(self) -> list[Instr]:
        if not _INDEXED:
            return [Instr("GET_ITER")]
        call = self.constant(iter), Instr("SWAP", 2), Instr("PUSH_NULL"), Instr("SWAP", 2), Instr("CALL", 1)
        return [*call, Instr("GET_ITER", 0)]


@cache
def _cut(code: CodeType) -> tuple[CodeType, tuple[int, ...]]:
    items = [item for item in instrs_of(code) if item.name != "COPY_FREE_VARS"]
    names = [item.name for item in items]
    if "PUSH_EXC_INFO" in names:
        raise Unsolvable("it has a checkpoint and also `try` or `with`; move those into a function of their own")
    body = names.index("RESUME") + 1
    cells = [item.value for item in items[:body] if item.name == "MAKE_CELL"]
    following = _successors(items)
    depths, live = _stack_depths(items, following), _live_locals(items, following)
    sites = [at for at in _checkpoints(items, names) if at in depths]
    nesting = {at: depths[at] // (1 + _INDEXED) for at in sites}
    # A parameter that is never assigned needs no saving, since each start is given the arguments again.
    changes = [item for item in items if "STORE" in item.name or "DELETE" in item.name]
    changing = {name for item in changes for name, _ in _accesses(item)} - set(cells)

    iterators = [f".loop{n}" for n in range(max(nesting.values(), default=0))]
    slots = _Slots(code, iterators + [f".state{site}" for site in range(len(sites))])
    saved = {at: [*iterators[: nesting[at]], *sorted(live[at] & changing), *cells] for at in sites}
    # A local that only some paths have set by a checkpoint must still have a value to save.
    unset = [each for at in sites for each in saved[at] if each not in code.co_varnames[: code.co_argcount]]
    entry = [step for each in unset for step in (slots.constant(None), slots.store(each))]
    for site, at in reversed(list(enumerate(sites))):
        onward, other = Instr(), Instr()
        loops, state = iterators[: nesting[at]], f".state{site}"
        items[at:at] = [
            *(step for loop in reversed(loops) for step in (*[Instr("POP_TOP")] * _INDEXED, slots.store(loop))),
            *(slots.constant(REACHED), slots.constant(site), *map(slots.load, saved[at])),
            *(Instr("BUILD_TUPLE", len(saved[at]) + 2), Instr("RETURN_VALUE"), onward),
        ]
        entry[:0] = [
            *(slots.load(state), Instr(_JUMP_IF_NONE, value=other), slots.load(state)),
            *(Instr("UNPACK_SEQUENCE", len(saved[at]) + 2), Instr("POP_TOP"), Instr("POP_TOP")),
            *map(slots.store, saved[at]),
            *(step for loop in loops for step in (slots.load(loop), *slots.start_loop())),
            *(Instr("JUMP_FORWARD", value=onward), other),
        ]
    items[body:] = entry + [step for item in items[body:] for step in _with_iterator(item, slots)]
    cut = assembled(
        [Instr("COPY_FREE_VARS", len(slots.free)), *items],
        code,
        co_consts=tuple(slots.constants),
        co_freevars=slots.free,
        co_stacksize=code.co_stacksize + max(map(len, saved.values()), default=0) + 2,
    )
    return cut, tuple(nesting.values())


def _with_iterator(item: Instr, slots: _Slots) -> list[Instr]:
    return slots.start_loop() if _INDEXED and item.name == "GET_ITER" else [item]


def _checkpoints(items: list[Instr], names: list[str]) -> Iterator[int]:
    """The position just after each statement `dice.checkpoint()`."""
    for at, name in enumerate(names):
        if name in ("LOAD_METHOD", "LOAD_ATTR") and items[at].value == "checkpoint":
            end = next(n for n in range(at + 1, len(names)) if names[n] not in ("PRECALL", "CALL"))
            if names[end] == "POP_TOP":
                yield end + 1


def _successors(items: list[Instr]) -> list[list[tuple[int, bool]]]:
    """For each item: where control may go next, and whether by a jump."""
    places = {item: at for at, item in enumerate(items)}
    following = []
    for at, item in enumerate(items):
        onward = [] if item.is_final or at + 1 == len(items) else [(at + 1, False)]
        following.append([*onward, (places[item.value], True)] if item.jumps else onward)
    return following


def _stack_depths(items: list[Instr], following: list[list[tuple[int, bool]]]) -> dict[int, int]:
    """Between statements the stack holds just the iterators of the enclosing loops."""
    depths, pending = {0: 0}, [0]
    while pending:
        at = pending.pop()
        for onward, jumps in following[at]:
            if onward not in depths:
                depths[onward] = depths[at] + items[at].stack_effect(jumps)
                pending.append(onward)
    return depths


def _live_locals(items: list[Instr], following: list[list[tuple[int, bool]]]) -> list[set[str]]:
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


def _accesses(item: Instr) -> list[tuple[str, bool]]:
    """The locals that an instruction touches, and whether it writes each. STORE_FAST_LOAD_FAST touches two."""
    if "_FAST" not in item.name:
        return []
    verbs = [word for word in item.name.split("_") if word in ("LOAD", "STORE", "DELETE")]
    names = item.value if isinstance(item.value, tuple) else (item.value,)
    return [(name, verb == "STORE") for name, verb in zip(names, verbs)]
