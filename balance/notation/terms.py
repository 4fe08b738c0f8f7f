"""A parsed expression, and the reading of one dice term such as `d6ro1!kh3`."""

import re
from typing import NamedTuple, NoReturn

from balance.contract import Contest
from balance.dice.pools import ENDLESS
from balance.dice.stream import MOST_SIDES
from balance.errors import BadInput, fold
from balance.notation.program import Op

Amount = int | str  # a number, or the name of a setting

_AMOUNT = r"\d+|\([^\W\d]\w*\)"
_DIE = rf"d(?:{_AMOUNT}|%|f(?![a-z_])|\{{[^{{}}]*\}})"
# Loose on purpose: a misspelt modifier stays in the term, where the message about it can be precise.
TERM = rf"{_DIE}(?:[\w!]|(?<=r[or])(?:[<>]=?|=)|(?<=[a-z!=<>])\([^\W\d]\w*\))*"
_HEAD = re.compile(_DIE, re.IGNORECASE)
_MODIFIER = re.compile(rf"(kh|kl|k|dh|dl|ro|rr|!!?o?|max)([<>]=?|=)?({_AMOUNT})?", re.IGNORECASE)
_D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
_SELECTIONS = {"kh": "keep_highest", "kl": "keep_lowest", "dh": "drop_highest", "dl": "drop_lowest"}
_MODIFIERS = "A die takes kh, kl, dh, dl, !, !o, ro1 or rr1"


class Source(NamedTuple):
    text: str

    def refuse(self, at: int, cause: str) -> NoReturn:
        """The message shows the expression with a mark under the place."""
        start = max(at - 60, 0)
        shown = "".join(each if each.isprintable() else " " for each in self.text[start : at + 40])
        raise BadInput(f"Dice expression, character {at + 1}: {cause}\n  {shown}\n  {' ' * (at - start)}^")


class Term(NamedTuple):
    """A kind of die with its modifiers. It takes its number of dice, and its target if it has one, from the stack."""

    at: int
    text: str
    die: str  # as the reading names it
    sides: Amount
    faces: tuple[int, ...] = ()
    reroll: tuple[Amount, Amount, int] | None = None  # from, to, times
    explosion: tuple[Amount, Amount] | None = None  # on, times
    compounds: bool = False
    selections: tuple[tuple[str, Amount], ...] = ()
    comparison: Op | None = None  # of each die with the target, to count them

    @property
    def names(self) -> list[str]:
        amounts = [self.sides, *(self.reroll or ()), *(self.explosion or ()), *dict(self.selections).values()]
        return [each for each in amounts if isinstance(each, str)]

    @property
    def remarks(self) -> list[str]:
        """What the modifiers do, in words and in the order in which they apply."""
        remarks = []
        if self.reroll:
            low, high, times = self.reroll
            faces = low if low == high else f"{low} or more" if high == MOST_SIDES else f"{low} to {high}"
            remarks.append(f"rolling {faces} again {'once' if times == 1 else 'until none shows'}")
        if self.explosion:
            on, limit = self.explosion
            often = {ENDLESS: "", 1: ", once"}.get(limit, f", up to {limit} times")  # type: ignore[arg-type]
            faces = on if on == self.sides else f"{on} or more"
            remarks.append(f"each die exploding on {faces}{often}, which adds a roll to that die")
        for name, amount in self.selections:
            remarks.append(f"{'keeping' if name[0] == 'k' else 'dropping'} the {name[5:]} {amount}")
        return remarks


class Operator(NamedTuple):
    at: int
    op: Op


class Name(NamedTuple):
    at: int
    name: str


class Expression(NamedTuple):
    items: tuple[int | Name | Term | Operator, ...]  # operands before their operator
    written: str  # a short form, for use inside the reading of a larger one
    reading: str
    advice: tuple[str, ...] = ()  # how to get another reading

    @property
    def kind(self) -> type:
        last = self.items[-1]
        if not isinstance(last, Operator) or last.op < Op.AT_LEAST:
            return int
        return Contest if last.op == Op.VERSUS else bool

    @property
    def names(self) -> list[str]:
        """Each use of a setting."""
        uses = [[item.name] if isinstance(item, Name) else getattr(item, "names", []) for item in self.items]
        return [name for each in uses for name in each]


def read_term(source: Source, start: int, end: int) -> Term:
    text = source.text
    head = _HEAD.match(text, start)
    assert head
    term, at = _die(source, start, text[start:end], head[0][1:].lower()), head.end()
    while at < end:
        found = _MODIFIER.match(text, at, end)
        rest = text[at:end].lower()
        if term.faces:
            source.refuse(at, f"{head[0]} has its own faces and takes no modifiers. Use max(a, b) or min(a, b).")
        if not found and re.match(r"r(\d|$|\()", rest):
            face = re.match(r"r(\d*)", rest)[1] or 1  # type: ignore[index]
            source.refuse(
                at,
                f"tools disagree about a bare 'r'. Write ro{face} to reroll once, "
                f"or rr{face} to reroll until none shows.",
            )
        if not found:
            hint = {"x": "Write * to multiply, or ! to explode", "d": "Write dl or dh to drop the lowest or highest"}
            source.refuse(at, f"'{text[at:end]}' is not a modifier. {hint.get(rest[0], _MODIFIERS)}.")
        term, at = _modified(source, term, found), found.end()
    return term


def _die(source: Source, at: int, text: str, kind: str) -> Term:
    if kind == "66":
        return Term(at, text, "d66 (a d6 for the tens and a d6 for the units)", 36, _D66)
    if kind == "f":
        return Term(at, text, "dF (faces -1, 0 and 1)", 3, (-1, 0, 1))
    if kind.startswith("{"):
        if not all(re.fullmatch(r"\s*[+-]?\d{1,9}\s*", face) for face in kind[1:-1].split(",")):
            source.refuse(at, "a die's faces are whole numbers of up to nine digits, as in d{0,0,1,1,2}.")
        faces = tuple(int(face.strip()) for face in kind[1:-1].split(","))
        return Term(at, text, f"d{kind}", len(faces), faces)
    return Term(at, text, "d100" if kind == "%" else f"d{kind}", 100 if kind == "%" else _amount(kind))


def _amount(text: str) -> Amount:
    return fold(text[1:-1]) if text.startswith("(") else int(text)


def _modified(source: Source, term: Term, found: re.Match[str]) -> Term:
    name, at, amount = found[1].lower(), found.start(), _amount(found[3]) if found[3] else None
    if name in ("ro", "rr"):
        return term._replace(reroll=_reroll(source, term, found, amount))
    if name == "max":
        if not term.explosion or term.explosion[1] != ENDLESS or amount is None:
            source.refuse(at, "'max' limits how often a die explodes. Write it as in d6!max3.")
        return term._replace(explosion=(term.explosion[0], amount))
    if name.startswith("!"):
        if term.explosion:
            source.refuse(at, "these dice already explode. Keep one '!'.")
        explosion = (term.sides if amount is None else amount, 1 if name.endswith("o") else ENDLESS)
        return term._replace(explosion=explosion, compounds=name.startswith("!!"))
    selection = _SELECTIONS.get(name, "keep_highest")
    if term.selections and {selection, *dict(term.selections)} != {"drop_lowest", "drop_highest"}:
        source.refuse(at, "these dice are already kept or dropped. For the middle ones write, say, 5d6dl1dh1.")
    if selection in dict(term.selections):
        source.refuse(at, f"'{name}' is given twice. Keep one.")
    return term._replace(selections=(*term.selections, (selection, 1 if amount is None else amount)))


def _reroll(source: Source, term: Term, found: re.Match[str], face: Amount | None) -> tuple[Amount, Amount, int]:
    name, sign, at = found[1].lower(), found[2], found.start()
    if face is None:
        source.refuse(at, f"say which faces are rolled again, as in {name}1 or {name}<=2.")
    if sign in ("<", ">"):
        source.refuse(at, f"tools disagree about whether '{sign}' includes the number. Write {name}{sign}=.")
    low, high = (1 if sign == "<=" else face), (MOST_SIDES if sign == ">=" else face)
    times = 1 if name == "ro" else ENDLESS
    if not term.reroll:
        return low, high, times
    if not (isinstance(low, int) and term.reroll[1:] == (low - 1, times)):
        source.refuse(at, f"these dice already have a reroll. Give one run of faces, as in {name}<=2.")
    return term.reroll[0], high, times
