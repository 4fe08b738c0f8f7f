"""Reads the text of an expression, and says in words how it was read."""

import re
from functools import cache, lru_cache
from typing import Any

from balance.dice.notation.comparisons import SIGNS, Comparisons, is_count
from balance.dice.notation.terms import (
    MODIFIERS,
    TERM,
    Expression,
    Name,
    Operator,
    Source,
    Term,
    after_brackets,
    named_term,
    read_term,
    with_modifiers,
)
from balance.dice.program import Op
from balance.errors import BadInput, fold, quoted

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
       | pool CHECK atom                -> checking
       | SIGN signed                    -> sign
pool: atom? TERM
    | atom MODIFIERS                    -> modified_whole
    | pool MODIFIERS                    -> modified
?atom: NUMBER                           -> number
     | NAME                             -> name
     | "(" test ")"                     -> brackets
     | FUNCTION "(" test ("," test)* ")" -> function

MODIFIERS.5: /{MODIFIERS}/i
TERM.4: /{TERM}/i
TARGET.3: /(@\s*)?\d+\+(?=\s*($|[),*\/<>=≥≤≠]|!=|(on|vs)\b))/i
VERSUS.3: /vs\b/i
_ON.3: /on\b/i
FUNCTION.3: /(max|min|repeat)(?=\s*\()/i
NUMBER.2: /\d+/
NAME: /[a-z](?=d[\d%])|[^\W\d]\w*/i
COMPARE: /[<>!=]=|[<>=≥≤≠]/
SIGN: /[+-]/
TIMES: /[*\/]/
%declare COUNT CHECK
%ignore /\s+/
"""
_LONE_POOL = re.compile(rf"(\d*)({TERM})", re.IGNORECASE)
_NOTATION = re.compile(
    r"^[\d(-]|(?<![a-z_])[a-z]?d(\d|%|\(|\{|f\b)|[+*<>=≥≤≠!×]| (vs|-) |^(max|min|repeat)\s*\(", re.IGNORECASE
)
_PATH = re.compile(r"\.[a-z]|^[\w-]*[a-z]/[a-z_-]+$|\\", re.IGNORECASE)
_TYPESET = str.maketrans("−–×·÷", "--**/")
_WORDS = {
    Op.ADD: "plus",
    Op.SUBTRACT: "minus",
    Op.MULTIPLY: "times",
    Op.DIVIDE: "divided, rounding down, by",
    Op.VERSUS: "against",
    Op.MORE: "is more than",
    Op.LESS: "is less than",
    Op.AT_LEAST: "is at least",
    Op.AT_MOST: "is at most",
    Op.EQUAL: "is exactly",
    Op.UNEQUAL: "is not",
}
_STRAYS = {
    ".": "Use whole numbers; half is written / 2",
    "!": "To explode a die, write it straight after the die, as in d6!",
    "%": "A d100 is written d%",
    "@": "A target is written @4+ or 4+",
    **dict.fromkeys("{}", "A die's own faces are written d{0,0,1,2}"),
}
_COUNTS = {Op.AT_LEAST: "{} or more", Op.AT_MOST: "{} or less", Op.EQUAL: "exactly {}"}
_ONE = Expression((1,), "1", "1")


def looks_like_notation(text: str) -> bool:
    """Whether a subject is meant as an expression, valid or not, and not as a name or a path."""
    start = text[: 2 * MOST_CHARACTERS].translate(_TYPESET)
    return bool(_NOTATION.search(start)) and not _PATH.search(start)


@lru_cache(maxsize=1024)  # a sheet gives the same few rolls again and again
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
        comparisons = Comparisons(source, list(_parser().lex(source.text)))
        for token in comparisons.marked():
            parser.feed_token(token)
        tree = parser.feed_eof()
    except UnexpectedCharacters as error:
        cause = "cannot stand here" if error.char in "!%@{}" else "is not part of dice notation"
        source.refuse(
            error.pos_in_stream or 0, f"{quoted(error.char)} {cause}. {_STRAYS.get(error.char, 'Remove it')}."
        )
    except UnexpectedToken as error:
        at_end = error.token.type == "$END"
        source.refuse(len(text) if at_end else error.token.start_pos, _unexpected(error.token, source.text))
    read: dict[int, Expression] = {}
    for node in tree.iter_subtrees():  # children first, and with no recursion for deep brackets to exhaust
        parts = [read[id(each)] if isinstance(each, Tree) else each for each in node.children]
        read[id(node)] = getattr(reader, node.data)(*parts)
    whole = read[id(tree)]
    return whole._replace(advice=(*whole.advice, *comparisons.advice), warnings=tuple(comparisons.warnings))


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def _unexpected(token: Any, text: str) -> str:
    if token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        return "a bracket is still open. Close it." if unclosed else "it ends too soon. Add a number, a name or dice."
    before = text[: token.start_pos]
    if token in ("d", "D") or (token == "(" and re.search(r"(?<![a-z_])d$", before, re.IGNORECASE)):
        hint = "A die needs its sides as a number or one name, as in 2d6 or 2d(sides); to multiply, write *."
    elif token.type in ("COMPARE", "COUNT", "CHECK", "VERSUS", "TARGET") and re.search(r"[\w)!%}]\s*$", before):
        hint = "Put an earlier comparison in brackets; 'vs' stands outside all brackets."
    elif token.type == "NUMBER" and text[token.end_pos :].startswith("+"):
        hint = f"A target such as {token}+ must come last, as in (3d6 {token}+) + 2; or write 3d6>={token} + 2."
    elif token == "(" and re.search(r"\w$", before):
        hint = "To multiply, write *. The functions are max, min and repeat, and a modifier takes a number or a (name)."
    elif token.type in ("NAME", "NUMBER", "TERM", "LPAR", "FUNCTION", "MODIFIERS"):
        hint = "Put +, -, * or a comparison before it; a modifier follows its die with no space, as in 4d6kh3."
    else:
        hint = "Remove it, or add what is missing before it."
    return f"{quoted(token)} is not expected here. {hint}"


def _pool(count: Expression, term: Term) -> Expression:
    dice = _dice(count, term)
    several = count.items != (1,)
    written = term.written(count.written + " " * (not count.written[-1].isdigit()) if several else "")
    return Expression((*count.items, term), written, f"the total of {dice}" if several else dice, count.advice)


def _dice(count: Expression, term: Term) -> str:
    amount = "one " if count.items == (1,) else count.written + " " * (not count.written.isdigit())
    return ("" if term.named else amount) + term.die + (f" ({'; '.join(term.remarks)})" if term.remarks else "")


def _uncounted(rolled: Expression) -> Term | None:
    """The dice of an expression that is one pool, added up."""
    last = rolled.items[-1]
    return last if isinstance(last, Term) and last.comparison is None else None


class _Reader:
    """Has a method for each rule of the grammar."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._counts_of: dict[int, Expression] = {}  # by the place of each pool's term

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

    def modified(self, pool: Expression, token: Any) -> Expression:
        term = _uncounted(pool)
        assert term
        return _pool(self._counts_of[term.at], with_modifiers(self.source, term, (token.start_pos, token.end_pos)))

    def modified_whole(self, whole: Expression, token: Any) -> Expression:
        """Modifiers on a name, as in `t!`, or outside a pool's brackets."""
        term, last = _uncounted(whole), whole.items[-1]
        if isinstance(last, Name):
            term, self._counts_of[last.at] = named_term(last.at, whole.written), _ONE
        if not term:
            self.source.refuse(
                token.start_pos,
                f"{quoted(token)} needs a pool or a name before it. Put it on a die, as in 3d6!>=4, or after a "
                "target that is written with no spaces, as in 3d6>=4!.",
            )
        return _pool(self._counts_of[term.at], after_brackets(self.source, term, (token.start_pos, token.end_pos)))

    def counting(self, pool: Expression, sign: Any, target: Expression) -> Expression:
        term, op = _uncounted(pool), SIGNS[sign]
        assert term
        count, spaced = self._counts_of[term.at], f"{pool.written} {sign} {target.written}"
        shown = _COUNTS[op].format(target.written) + term.deduction
        advice = [] if term.failures else [f"To compare the total, write {spaced}."]
        if term.explosion and term.counts_each_roll(None):
            advice.insert(0, "Each extra roll counts as a die of its own, unless the target is above the top face.")
        counted = term._replace(comparison=op, target=sign + target.written.replace(" ", ""), spaced=spaced)
        return Expression(
            (*count.items, *target.items, counted),
            pool.written + counted.target,
            f"the number of dice in {_dice(count, term)} that show {shown}",
            (*pool.advice, *advice),
        )

    def checking(self, pool: Expression, sign: Any, target: Expression) -> Expression:
        return self.brackets(self.operation(pool, sign, target))

    def needing(self, rolled: Expression, token: Any) -> Expression:
        """`4+`, which is read as a tight `>=4` is."""
        target, term = int(token.strip("@+").strip()), _uncounted(rolled)
        counts = term and is_count(term, rolled.items[:-1] == (1,), Op.AT_LEAST, target)
        return (self.counting if counts else self.operation)(rolled, token.update(value=">="), self.number(str(target)))

    def needed_on(self, token: Any, rolled: Expression | None = None) -> Expression:
        return self.needing(rolled or _pool(_ONE, Term(token.start_pos, "d6", "d6", 6)), token)

    def operation(self, left: Expression, sign: Any, right: Expression) -> Expression:
        op = SIGNS[sign.lower()]
        reading = f"{left.reading} {_WORDS[op]} {right.reading}"
        if op == Op.VERSUS:
            reading += ", where the higher wins and a tie is a draw"
        elif op >= Op.AT_LEAST:
            reading = f"whether {reading}"
        items = (*left.items, *right.items, Operator(sign.start_pos, op))
        return Expression(items, f"{left.written} {sign} {right.written}", reading, left.advice + right.advice)

    def sign(self, sign: Any, value: Expression) -> Expression:
        if sign == "+":
            return value
        items = (0, *value.items, Operator(sign.start_pos, Op.SUBTRACT))
        return Expression(items, f"-{value.written}", f"minus {value.reading}", value.advice)

    def function(self, name: Any, *parts: Expression) -> Expression:
        if name.lower() == "repeat":
            if len(parts) != 2:
                self.source.refuse(name.start_pos, "'repeat' takes how often and a roll, as in repeat(3d6>=4, d3).")
            return self._repeat(name, *parts)
        if len(parts) < 2:
            self.source.refuse(name.start_pos, f"'{name}' takes two or more rolls or numbers, as in {name}(d6, 3).")
        return self._extreme(name, *parts)

    def _repeat(self, name: Any, times: Expression, rolled: Expression) -> Expression:
        written = f"{name}({times.written}, {rolled.written})"
        each, often = self.brackets(rolled).reading, self.brackets(times).reading
        items = (*times.items, *rolled.items, Operator(name.start_pos, Op.REPEAT, written))
        reading = f"the total of {often} separate rolls of {each}"
        return Expression(items, written, reading, times.advice + rolled.advice)

    def _extreme(self, name: Any, *parts: Expression) -> Expression:
        op, word = (Op.HIGHER, "highest") if name.lower() == "max" else (Op.LOWER, "lowest")
        items = parts[0].items
        for part in parts[1:]:
            items = (*items, *part.items, Operator(name.start_pos, op))
        written, reading = ", ".join(part.written for part in parts), ", ".join(part.reading for part in parts)
        advice = tuple(line for part in parts for line in part.advice)
        return Expression(items, f"{name}({written})", f"the {word} of [{reading}]", advice)
