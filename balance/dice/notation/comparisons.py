"""Decides what each comparison that is written tight on dice is about: each die, the pool, or the whole sum."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from balance.dice.notation.terms import Source, Term, after_brackets, named_term, read_term, with_modifiers
from balance.dice.program import Op

SIGNS = {
    "+": Op.ADD,
    "-": Op.SUBTRACT,
    "*": Op.MULTIPLY,
    "/": Op.DIVIDE,
    "vs": Op.VERSUS,
    ">": Op.MORE,
    "<": Op.LESS,
    **dict.fromkeys((">=", "≥"), Op.AT_LEAST),
    **dict.fromkeys(("<=", "≤"), Op.AT_MOST),
    **dict.fromkeys(("=", "=="), Op.EQUAL),
    **dict.fromkeys(("!=", "≠"), Op.UNEQUAL),
}
_COUNTING = (Op.AT_LEAST, Op.AT_MOST, Op.EQUAL)
_DICE, _ARITHMETIC, _COMPARING = ("TERM", "MODIFIERS"), ("SIGN", "TIMES"), ("COMPARE", "VERSUS", "TARGET")


def is_count(term: Term, one_die: bool, op: Op, target: int | None) -> bool:
    """One die is counted only where the count can be other than 0 or 1."""
    if one_die and not (term.failures or (term.explosion and term.counts_each_roll(target))):
        return False
    return term.tells_dice_apart(op, target)


class Comparisons:
    """Works on the tokens, since the grammar sees no spaces."""

    def __init__(self, source: Source, tokens: list[Any]) -> None:
        self.source, self.advice, self.warnings = source, list[str](), list[str]()
        self.tokens = [
            token.update("NUMBER", token.strip("@+ "))
            if token.type == "TARGET" and n and tokens[n - 1] in (">=", "≥")
            else token
            for n, token in enumerate(tokens)
        ]
        self.kinds = [token.type for token in self.tokens] + [""] * 2  # so that a look past either end finds nothing
        opened = accumulate((kind == "LPAR") - (kind == "RPAR") for kind in self.kinds)
        self.depths = [depth - (kind == "LPAR") for depth, kind in zip(opened, self.kinds)]  # a bracket lies outside

    def marked(self) -> Iterator[Any]:
        """The tokens, with a COUNT for each comparison that counts dice, and a CHECK for each that tests one pool.

        Such a comparison's target is in brackets, and modifiers that follow it come before it instead.
        """
        tokens, n, moved_from = self.tokens, 0, 0
        while n < len(tokens):
            if self.kinds[n] != "COMPARE" or self.kinds[n - 1] not in _DICE or n == moved_from or not self._is_tight(n):
                yield tokens[n]
                n += 1
                continue
            end = self._target_end(n)
            modifiers = tokens[end : end + (self.kinds[end] == "MODIFIERS")]
            kind, target = self._kind(n, end, modifiers), tokens[n + 1 : end]
            if kind != "COMPARE":
                self._check_what_follows(n, end)
                if end > self._atom_end(n + 1):
                    target = [tokens[n].update("LPAR", "("), *target, tokens[n].update("RPAR", ")")]
            yield from (*modifiers, tokens[n].update(kind), *Comparisons(self.source, target).marked())
            n, moved_from = end + len(modifiers), end + 1 if modifiers else 0

    def _is_tight(self, n: int) -> bool:
        """Whether this comparison touches its dice and a target that is not dice."""
        pool, sign = self.tokens[n - 1 : n + 1]
        self._term(n)  # a fault in the modifiers comes first
        if self._touches(n) and pool.endswith("!") and sign == "=":
            self.source.refuse(
                pool.end_pos - 1, "'!' straight after a die is a modifier. Write ' != ' or '! = ', with spaces."
            )
        opposed = "TERM" in (self.kinds[n + 1], self.kinds[n + 2], self.kinds[self._atom_end(n + 1)])
        if not (self._touches(n) and self._touches(n + 1)) or opposed:
            return False
        if sign in ("<", ">"):
            number = self._number(n)
            step = 1 if sign == ">" else -1
            strict = f"(n{step:+})" if number is None else number + step
            self.source.refuse(
                sign.start_pos,
                f"tools disagree about whether '{sign}' straight after dice includes the number. Write "
                f"{sign}={'n' if number is None else number} to include it, {sign}={strict} to leave it out, "
                f"or ' {sign} ' with spaces to compare the total.",
            )
        return SIGNS[sign] in _COUNTING and self._atom_end(n + 1) > n + 1

    def _kind(self, n: int, end: int, modifiers: list[Any]) -> str:
        term, start = self._term(n), self._pool_start(n)
        for token in modifiers:
            term = with_modifiers(self.source, term, (token.start_pos, token.end_pos))
        one_die = self.kinds[n - 1] == "TERM" and self.tokens[start : n - 1] in ([], ["1"])
        counts = is_count(term, one_die, SIGNS[self.tokens[n]], self._number(n))
        scope, end = self._scope(n), end + len(modifiers)
        others = [at for at in scope if self.kinds[at] in _COMPARING and not start <= at < end]
        if not counts:
            if self._is_one_of_several(n, start, end, others):
                return "CHECK"
            self._check_whole_target(n, end, None if one_die else term)
            return "COMPARE"
        if others or term.failures or start < 2 or self.kinds[start - 1] != "SIGN":
            return "COUNT"
        # It ends a sum, as in `d8+2d6>=5`, which compares the total.
        set_off = self.kinds[n - 2] == "RPAR" and not self._touches(start)  # as in `1 + (shots)d6>=4`
        if one_die or (self.kinds.count("COMPARE") == 1 and not self._is_in_repeat(n) and not set_off):
            return "COMPARE"
        if self.kinds[scope.stop] == "RPAR" and self.kinds[scope.stop + 1] in ("COMPARE", "TERM"):
            return "COUNT"
        pool, sign, target = self._text(start, n), self.tokens[n], self._text(n + 1, end)
        self.source.refuse(
            sign.start_pos,
            f"this could count the dice or compare the whole sum. Write ({pool}{sign}{target}) to count them, "
            f"or {pool} {sign} {target} with spaces.",
        )

    def _is_one_of_several(self, n: int, start: int, end: int, others: list[int]) -> bool:
        """As in `d6>=4 + d8>=4`. Where the others are in brackets, spaces must set this one off."""
        if any(self.depths[at] == self.depths[n] for at in others):
            return True
        signs = [at for at in (start - 1, end) if self.kinds[at] in _ARITHMETIC]
        return bool(others and signs) and not any(self._touches(at) or self._touches(at + 1) for at in signs)

    def _target_end(self, n: int) -> int:
        """Arithmetic that is written tight on a named target belongs to it, up to the next count."""
        end = self._atom_end(n + 1)
        while self._is_named(n) and self._goes_on_tight(end):
            after = end + 1
            while self.kinds[after] == "SIGN":
                after += 1
            after = self._atom_end(after)
            after += self.kinds[after] == "TERM"
            is_counted = self.kinds[after - 1] == "TERM" and self.kinds[after] == "COMPARE" and self._touches(after)
            if self.kinds[after - 1] in _ARITHMETIC or is_counted or "COMPARE" in self.kinds[end:after]:
                break
            end = after
        return end

    def _check_what_follows(self, n: int, end: int) -> None:
        """Arithmetic after a target changes the count, which may not be what was meant."""
        if self.kinds[end] != "SIGN" or self.kinds[self._atom_end(end + 1)] in _DICE:
            return
        after = self._atom_end(end + 1)
        pool, target, more = self._text(self._pool_start(n), n + 1), self._text(n + 1, end), self._text(end, after)
        if "NAME" not in self.kinds[n:after] or "COMPARE" in self.kinds[end:after] or after == end + 1:
            return
        changed, kept = f"{pool}({target}{more.replace(' ', '')})", f"({pool}{target}){more}"
        if not self._goes_on_tight(end):
            self.advice.append(f"To change the target and not the count, write {changed}.")
        elif self.tokens[end] == "-" and "NAME" in self.kinds[end:after]:  # as in `3-AP`, which is seldom about a count
            self.source.refuse(
                self.tokens[end].start_pos, f"this could change the target or the count. Write {changed} or {kept}."
            )
        else:
            self.warnings.append(f"'{more}' changes the count, as {kept} does. To change the target, write {changed}.")

    def _check_whole_target(self, n: int, end: int, several: Term | None) -> None:
        """Where a total is compared, all that follows is the target, which may not be what was meant."""
        if self.kinds[end] not in _ARITHMETIC or self._scope(n).stop == end + 1:
            return
        pool, target = self._text(self._pool_start(n), n), self._text(n + 1, self._scope(n).stop)
        sign, first, more = self.tokens[n], self._text(n + 1, end), self._text(end, self._scope(n).stop)
        if self.tokens[end] == "*":
            spaced = f"{pool} {sign} {target}"
            fix = f"To multiply a success, write ({pool}{sign}{first}) {more}; to multiply the target, {spaced}."
            if self._is_in_repeat(n):
                self.source.refuse(self.tokens[end].start_pos, f"this could multiply the target or a success. {fix}")
            if not self._touches(end):
                self.warnings.append(f"'{more}' multiplies the target. {fix}")
        takes_off_a_name = self.tokens[end] == "-" and self.kinds[end + 1] == "NAME"  # as in `7-BS`
        if several and takes_off_a_name and several.tells_dice_apart(SIGNS[sign], int(self.tokens[n + 1]) - 1):
            self.warnings.append(f"'{sign}{target}' compares the total. To count dice, write {pool}{sign}({target}).")

    def _term(self, n: int) -> Term:
        """The dice that end before token `n`."""
        last = self.tokens[n - 1]
        if last.type == "TERM":
            return read_term(self.source, last.start_pos, last.end_pos)
        in_brackets = self.kinds[n - 2] == "RPAR" and self.kinds[n - 3] == "TERM"
        term = self._term(n - 2) if in_brackets else named_term(last.start_pos, "dice")
        return after_brackets(self.source, term, (last.start_pos, last.end_pos))

    def _pool_start(self, n: int) -> int:
        """Of the pool that ends before token `n`, with its number of dice."""
        return next((at for at in range(n - 1) if self._atom_end(at) == n - 1), n - 1)

    def _atom_end(self, n: int) -> int:
        """Past the number, name, bracket or function that starts here; `n` if none does."""
        if self.kinds[n] in ("NUMBER", "NAME"):
            return n + 1
        if self.kinds[n] not in ("LPAR", "FUNCTION"):
            return n
        closing = (at for at in range(n, len(self.tokens)) if self.kinds[at] == "RPAR")
        return next((at + 1 for at in closing if self.depths[at] == self.depths[n]), n)

    def _scope(self, n: int) -> range:
        """The bracket or the function's argument that holds token `n`."""
        depth = self.depths[n]
        edges = [
            at for at, each in enumerate(self.depths) if each < depth or (each, self.kinds[at]) == (depth, "COMMA")
        ]
        start = max((at + 1 for at in edges if at < n), default=0)
        return range(start, min([len(self.tokens), *(at for at in edges if at > n)]))

    def _is_in_repeat(self, n: int) -> bool:
        return any(self.tokens[at].lower() == "repeat" and at < n < self._atom_end(at) for at in range(n))

    def _is_named(self, n: int) -> bool:
        return self.kinds[n + 1] == "NAME" or self.kinds[n + 1 : n + 4] == ["LPAR", "NAME", "RPAR"]

    def _number(self, n: int) -> int | None:
        return int(self.tokens[n + 1]) if self.kinds[n + 1] == "NUMBER" else None

    def _goes_on_tight(self, n: int) -> bool:
        return self.kinds[n] in _ARITHMETIC and self._touches(n) and self._touches(n + 1)

    def _touches(self, n: int) -> bool:
        """Whether no space comes before token `n`."""
        return 0 < n < len(self.tokens) and self.tokens[n - 1].end_pos == self.tokens[n].start_pos

    def _text(self, start: int, end: int) -> str:
        return self.source.text[self.tokens[start].start_pos : self.tokens[max(start, end - 1)].end_pos]
