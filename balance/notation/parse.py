"""Reads the text of an expression, and says in words how it was read."""

import re
from collections.abc import Iterator
from functools import cache, reduce
from typing import Any

from balance.errors import BadInput, fold, quoted
from balance.notation.program import Op
from balance.notation.terms import TERM, Expression, Name, Operator, Source, Term, read_term

MOST_CHARACTERS = 500

_GRAMMAR = rf"""
?start: test
      | sum VERSUS sum                  -> operation
?test: sum
     | sum COMPARE sum                  -> operation
     | sum TARGET                       -> needing
     | TARGET _ON sum                   -> needed_on
     | TARGET                           -> needed_on
?sum: product
    | sum SIGN product                  -> operation
?product: signed
        | product TIMES signed          -> operation
?signed: atom
       | pool
       | pool COUNT atom                -> counting
       | SIGN signed                    -> sign
pool: atom? TERM
?atom: NUMBER                           -> number
     | NAME                             -> name
     | "(" test ")"                     -> brackets
     | EXTREME "(" test ("," test)+ ")" -> extreme

TERM.4: /{TERM}/i
TARGET.3: /(@\s*)?\d+\+(?=\s*($|[),]|on\b))/i
VERSUS.3: /vs\b/i
_ON.3: /on\b/i
EXTREME.3: /(max|min)(?=\s*\()/i
NUMBER.2: /\d+/
NAME: /[a-z](?=d[\d%])|[^\W\d]\w*/i
COMPARE: /[<>!=]=|[<>=≥≤≠]/
SIGN: /[+-]/
TIMES: /[*\/]/
%declare COUNT
%ignore /\s+/
"""
_LONE_POOL = re.compile(rf"(\d*)({TERM})", re.IGNORECASE)
_NOTATION = re.compile(r"^[\d(-]|(?<![a-z_])[a-z]?d(\d|%|\(|\{|f\b)|[+*<>=≥≤×]| (vs|-) |^(max|min)\(", re.IGNORECASE)
_PATH = re.compile(r"\.[a-z]|^[\w-]*[a-z]/[a-z_-]+$|\\", re.IGNORECASE)
_TYPESET = str.maketrans("−–×·÷", "--**/")
_OPERATORS = {
    "+": (Op.ADD, "plus"),
    "-": (Op.SUBTRACT, "minus"),
    "*": (Op.MULTIPLY, "times"),
    "/": (Op.DIVIDE, "divided, rounding down, by"),
    "vs": (Op.VERSUS, "against"),
    ">": (Op.MORE, "is more than"),
    "<": (Op.LESS, "is less than"),
    **dict.fromkeys((">=", "≥"), (Op.AT_LEAST, "is at least")),
    **dict.fromkeys(("<=", "≤"), (Op.AT_MOST, "is at most")),
    **dict.fromkeys(("=", "=="), (Op.EQUAL, "is exactly")),
    **dict.fromkeys(("!=", "≠"), (Op.UNEQUAL, "is not")),
}
_COUNTS = {Op.AT_LEAST: "{} or more", Op.AT_MOST: "{} or less", Op.EQUAL: "exactly {}"}
_ONE = Expression((1,), "1", "1")


def looks_like_notation(text: str) -> bool:
    """Whether a subject is meant as an expression, valid or not, and not as a name or a path."""
    start = text[: 2 * MOST_CHARACTERS].translate(_TYPESET)
    return bool(_NOTATION.search(start)) and not _PATH.search(start)


def parse(text: str) -> Expression:
    if len(text) > MOST_CHARACTERS:
        raise BadInput(
            f"The expression has {len(text):,} characters, past the limit of {MOST_CHARACTERS}. Write it as a rule."
        )
    source = Source(text.translate(_TYPESET))
    reader = _Reader(source)
    if lone := _LONE_POOL.fullmatch(source.text):  # the commonest question need not wait for the parser to be built
        return _pool(reader.number(lone[1]) if lone[1] else _ONE, read_term(source, *lone.span(2)))

    from lark import Tree, UnexpectedCharacters, UnexpectedToken

    try:
        parser = _parser().parse_interactive("")
        for token in reader.with_counts(list(_parser().lex(source.text))):
            parser.feed_token(token)
        tree = parser.feed_eof()
    except UnexpectedCharacters as error:
        hint = "Use whole numbers; half is written / 2." if error.char == "." else "Remove it."
        source.refuse(error.pos_in_stream or 0, f"{quoted(error.char)} is not part of dice notation. {hint}")
    except UnexpectedToken as error:
        at_end = error.token.type == "$END"
        source.refuse(len(text) if at_end else error.token.start_pos, _unexpected(error.token, source.text))
    read: dict[int, Expression] = {}
    for node in tree.iter_subtrees():  # children first, and with no recursion for deep brackets to exhaust
        parts = [read[id(each)] if isinstance(each, Tree) else each for each in node.children]
        read[id(node)] = getattr(reader, node.data)(*parts)
    return read[id(tree)]


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _unexpected(token: Any, text: str) -> str:
    if token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        return "a bracket is still open. Close it." if unclosed else "it ends too soon. Add a number, a name or dice."
    if token.type == "NAME" and token[0] in "dD":
        hint = "A die needs its sides, as in 2d6 or 2d(sides)."
    elif token.type in ("COMPARE", "COUNT", "VERSUS") and text[: token.start_pos].rstrip()[-1:].isalnum():
        hint = "Put an earlier comparison in brackets; 'vs' stands outside all brackets."
    elif token.type in ("NAME", "NUMBER", "TERM", "LPAR"):
        hint = "Put +, -, * or a comparison before it; a modifier follows its die with no space, as in 4d6kh3."
    else:
        hint = "Remove it, or add what is missing before it."
    return f"{quoted(token)} is not expected here. {hint}"


def _pool(count: Expression, term: Term) -> Expression:
    dice = _dice(count, term)
    several = count.items != (1,)
    written = f"{count.written if several else ''}{' ' * (not count.written[-1].isdigit())}{term.text}"
    return Expression((*count.items, term), written, f"the total of {dice}" if several else dice, count.advice)


def _dice(count: Expression, term: Term) -> str:
    amount = "one " if count.items == (1,) else count.written + " " * (not count.written.isdigit())
    return amount + term.die + (f" ({'; '.join(term.remarks)})" if term.remarks else "")


def _counts(term: Term, op: Op, target: Any) -> bool:
    """Whether a comparison is one that a single die could pass or fail, so that it is about each die."""
    top = max(term.faces) if term.faces else term.sides
    if op not in _COUNTS or not isinstance(target, int) or not isinstance(top, int):
        return op in _COUNTS
    return bool(term.explosion and op == Op.AT_LEAST) or target + (op == Op.AT_MOST) <= top


class _Reader:
    """Has a method for each rule of the grammar."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._counts_of: dict[int, Expression] = {}  # by the place of each pool's term

    def with_counts(self, tokens: list[Any]) -> Iterator[Any]:
        """Marks the comparisons that count dice, which bind more tightly than those of a total."""
        kinds = [token.type for token in tokens]
        for n, token in enumerate(tokens):
            if token.type == "TARGET" and n and tokens[n - 1] in (">=", "≥"):
                yield token.update("NUMBER", token.strip("@+ "))
            elif token.type == "COMPARE" and 0 < n < len(tokens) - 1 and kinds[n - 1] == "TERM":
                yield token.update("COUNT") if self._is_count(tokens, kinds, n) else token
            else:
                yield token

    def _is_count(self, tokens: list[Any], kinds: list[str], n: int) -> bool:
        pool, sign, target = tokens[n - 1 : n + 2]
        touches = pool.end_pos == sign.start_pos
        if touches and pool.endswith("!") and sign == "=":
            self.source.refuse(pool.end_pos - 1, "'!=' could explode the die. Write ' != ' or '! = ', with spaces.")
        opposed = "TERM" in kinds[n + 1 : n + 3]
        if not touches or sign.end_pos != target.start_pos or opposed:
            return False
        if sign in ("<", ">"):
            number = int(target) if target.type == "NUMBER" else None
            strict = (
                f"{sign}={number + (1 if sign == '>' else -1)}"
                if number is not None
                else f"{sign}=(n{'-+'[sign == '>']}1)"
            )
            self.source.refuse(
                sign.start_pos,
                f"tools disagree about whether '{sign}' after a pool includes the number. Write "
                f"{sign}={'n' if number is None else number} to include it, or {strict} to leave it out.",
            )
        if n < 2 or kinds[n - 2] not in ("NUMBER", "NAME", "RPAR") or tokens[n - 2] == "1" or target.type == "SIGN":
            return False
        ends_a_sum = n > 3 and kinds[n - 3] == "SIGN" and kinds.count("COMPARE") == 1
        term = read_term(self.source, pool.start_pos, pool.end_pos)
        number = int(target.strip("@+ ")) if target.type in ("NUMBER", "TARGET") else None
        return not ends_a_sum and _counts(term, _OPERATORS[sign][0], number)

    def number(self, digits: str) -> Expression:
        return Expression((int(digits),), str(int(digits)), str(int(digits)))

    def name(self, token: Any) -> Expression:
        return Expression((Name(token.start_pos, fold(token)),), str(token), str(token))

    def brackets(self, inner: Expression) -> Expression:
        if len(inner.items) == 1:
            return inner
        return inner._replace(written=f"({inner.written})", reading=f"[{inner.reading}]")

    def pool(self, *parts: Any) -> Expression:
        count, token = parts[0] if len(parts) == 2 else _ONE, parts[-1]
        self._counts_of[token.start_pos] = count
        return _pool(count, read_term(self.source, token.start_pos, token.end_pos))

    def counting(self, pool: Expression, sign: Any, target: Expression) -> Expression:
        return self._counted(pool, _OPERATORS[sign][0], target, str(sign))

    def _counted(self, pool: Expression, op: Op, target: Expression, sign: str) -> Expression:
        term = pool.items[-1]
        assert isinstance(term, Term)
        count, tail = self._counts_of[term.at], sign + target.written
        reading = f"the number of dice in {_dice(count, term)} that show {_COUNTS[op].format(target.written)}"
        advice = [f"To compare the total, write {pool.written} {sign} {target.written}."]
        if term.explosion and not term.compounds and not term.selections:
            advice.insert(0, "Each extra roll counts as a die of its own, unless the target is above the top face.")
        items = (*count.items, *target.items, term._replace(comparison=op, text=term.text + tail))
        return Expression(items, pool.written + tail, reading, (*pool.advice, *advice))

    def needing(self, rolled: Expression, token: Any) -> Expression:
        """`4+`, which is read as a tight `>=4` is."""
        target, last = self.number(token.strip("@+").strip()), rolled.items[-1]
        pool = isinstance(last, Term) and last.comparison is None and rolled.items[:-1] != (1,)
        if pool and isinstance(last, Term) and _counts(last, Op.AT_LEAST, target.items[0]):
            return self._counted(rolled, Op.AT_LEAST, target, ">=")
        return self.operation(rolled, token.update(value=">="), target)

    def needed_on(self, token: Any, rolled: Expression | None = None) -> Expression:
        return self.needing(rolled or _pool(_ONE, Term(token.start_pos, "d6", "d6", 6)), token)

    def operation(self, left: Expression, sign: Any, right: Expression) -> Expression:
        op, words = _OPERATORS[sign.lower()]
        reading = f"{left.reading} {words} {right.reading}"
        if op >= Op.AT_LEAST:
            reading = (
                f"{reading}, where the higher wins and a tie is a draw" if op == Op.VERSUS else f"whether {reading}"
            )
        items = (*left.items, *right.items, Operator(sign.start_pos, op))
        return Expression(items, f"{left.written} {sign} {right.written}", reading, left.advice + right.advice)

    def sign(self, sign: Any, value: Expression) -> Expression:
        if sign == "+":
            return value
        items = (0, *value.items, Operator(sign.start_pos, Op.SUBTRACT))
        return Expression(items, f"-{value.written}", f"minus {value.reading}", value.advice)

    def extreme(self, name: Any, *parts: Expression) -> Expression:
        op, word = (Op.HIGHER, "highest") if name.lower() == "max" else (Op.LOWER, "lowest")
        items = reduce(
            lambda so_far, part: (*so_far, *part.items, Operator(name.start_pos, op)), parts[1:], parts[0].items
        )
        written, reading = (", ".join(each) for each in zip(*((part.written, part.reading) for part in parts)))
        advice = tuple(line for part in parts for line in part.advice)
        return Expression(items, f"{name}({written})", f"the {word} of [{reading}]", advice)
