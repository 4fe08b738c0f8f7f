"""A parsed expression, and the reading of one dice term such as `d6ro1!kh3`."""

import re
from typing import NamedTuple, NoReturn

from balance.dice.pools import ENDLESS
from balance.dice.program import Op
from balance.dice.stream import MOST_SIDES
from balance.errors import BadInput, fold

Amount = int | str  # a number, or the name of a setting
Span = tuple[int, int]  # of the text

_AMOUNT = r"\d+|\([^\W\d]\w*\)"
_DIE = rf"d(?:{_AMOUNT}|%|f(?![a-z_])|\{{[^{{}}]*\}})"
# Loose on purpose: a misspelt modifier stays in the term, where the message about it can be precise.
_LOOSE = r"\w|(?:(?<=r[or])|(?<=[^d]f))(?:[<>]=?|=)|(?<=[a-z!=<>])\([^\W\d]\w*\)"
TERM = rf"{_DIE}(?:!|{_LOOSE})*"
# Modifiers that follow a target, a name or a bracket. There `!=` is always "is not".
_OPENING = r"(?:f|r[or]?)(?=[\d(<>=])|(?:min|max)(?=\d|\(\w+\))|(?:k[hl]?|d[hl])(?![a-z_])"
MODIFIERS = rf"(?:(?<=[\w)])!(?!=)|(?<=[\d)])(?:{_OPENING}))(?:!(?!=)|{_LOOSE})*"
_HEAD = re.compile(_DIE, re.IGNORECASE)
_MODIFIER = re.compile(rf"(kh|kl|k|dh|dl|ro|rr|!!?o?|max|min|f(?![a-z]))([<>]=?|=)?({_AMOUNT})?", re.IGNORECASE)
_D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
_SELECTIONS = {"kh": "keep_highest", "kl": "keep_lowest", "dh": "drop_highest", "dl": "drop_lowest"}
_KNOWN = "A die takes kh, kl, dh, dl, !, !o, ro1, rr1, min2, max5 or f1"
_MAX_EXPLODING = "on an exploding die, 'max' is the most times that it explodes. Write it after the '!', as in d6!max3."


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
    keeps_first: bool = False
    floor: Amount | None = None
    ceiling: Amount | None = None
    failures: tuple[Amount, Amount] | None = None  # from, to
    comparison: Op | None = None  # of each die with the target, to count them
    target: str = ""  # that comparison, as written
    spaced: str = ""  # the pool's total compared instead, as that is written
    named: str = ""  # the setting that gives the dice, as in `t!`
    spans: tuple[Span, ...] = ()  # of the modifiers that wait for those dice

    @property
    def names(self) -> list[str]:
        runs = [*(self.reroll or ()), *(self.explosion or ()), *(self.failures or ())]
        amounts = [self.named, self.sides, self.floor, self.ceiling, *runs, *dict(self.selections).values()]
        return [each for each in amounts if isinstance(each, str) and each]

    def written(self, count: str) -> str:
        return "(" * self.keeps_first + count + self.text + self.target

    def tells_dice_apart(self, op: Op, target: int | None) -> bool:
        """Whether a comparison is one that a single die could pass or fail. A name, as None, may be."""
        top = max(self.faces) if self.faces else self.sides
        if target is None or isinstance(top, str) or self.named or self.failures:
            return True
        return bool(self.explosion and op == Op.AT_LEAST) or target + (op == Op.AT_MOST) <= top

    def counts_each_roll(self, target: int | None) -> bool:
        """Whether the extra rolls of an explosion count as dice of their own."""
        above_top = isinstance(target, int) and isinstance(self.sides, int) and target > self.sides > 0
        return not (self.compounds or self.selections or above_top)

    @property
    def remarks(self) -> list[str]:
        """What the modifiers do, in words and in the order in which they apply."""
        rerolling, exploding = [], []
        if self.reroll:
            low, high, times = self.reroll
            rerolling = [f"rolling {_run(low, high)} again {'once' if times == 1 else 'until none shows'}"]
        ends = (("under", self.floor), ("over", self.ceiling))
        limiting = [f"taking a face {side} {end} as {end}" for side, end in ends if end is not None]
        if self.explosion:
            on, limit = self.explosion
            often = {ENDLESS: "", 1: ", once"}.get(limit, f", up to {limit} times")  # type: ignore[arg-type]
            faces = f"{on} or more" if on != self.sides else "its top face" if self.named else on
            subject = "then each of those" if self.keeps_first else "each die"
            exploding = [f"{subject} exploding on {faces}{often}, which adds a roll to that die"]
        keeping = [f"{'keeping' if how[0] == 'k' else 'dropping'} the {how[5:]} {n}" for how, n in self.selections]
        return rerolling + limiting + (keeping + exploding if self.keeps_first else exploding + keeping)

    @property
    def deduction(self) -> str:
        return f", less one for each that shows {_run(*self.failures)}" if self.failures else ""


def _run(low: Amount, high: Amount) -> str:
    return str(low) if low == high else f"{low} or more" if high == MOST_SIDES else f"{low} to {high}"


class Operator(NamedTuple):
    at: int
    op: Op
    text: str = ""  # of a repeat, for the narration


class Name(NamedTuple):
    at: int
    name: str


class Expression(NamedTuple):
    items: tuple[int | Name | Term | Operator, ...]  # operands before their operator
    written: str  # a short form, for use inside the reading of a larger one
    reading: str
    advice: tuple[str, ...] = ()  # how to get another reading
    warnings: tuple[str, ...] = ()  # where that is as likely to be meant

    @property
    def comparison(self) -> Op | None:
        """The one that gives the outcome, if that is not a number."""
        last = self.items[-1]
        return last.op if isinstance(last, Operator) and last.op >= Op.AT_LEAST else None

    @property
    def names(self) -> list[str]:
        """Each use of a setting."""
        uses = [[item.name] if isinstance(item, Name) else getattr(item, "names", []) for item in self.items]
        return [name for each in uses for name in each]


def read_term(source: Source, start: int, end: int) -> Term:
    head = _HEAD.match(source.text, start)
    assert head
    return with_modifiers(source, _die(source, start, head[0], head[0][1:].lower()), (head.end(), end))


def named_term(at: int, name: str) -> Term:
    """Dice that a setting will give."""
    return Term(at, name, name, 0, named=fold(name))


def after_brackets(source: Source, term: Term, span: Span) -> Term:
    """Modifiers outside a pool's brackets come after those inside, so `(8d4kh4)!` explodes only the kept dice."""
    modified = with_modifiers(source, term, span)
    if not term.selections:
        return modified
    if (modified.reroll, modified.selections) != (term.reroll, term.selections):
        source.refuse(span[0], "dice that are already kept cannot be rolled again or kept again. Put this on the die.")
    if term.explosion or not modified.explosion:
        return modified
    return modified._replace(keeps_first=True, text=f"{term.text}){modified.text.removeprefix(term.text)}")


def with_modifiers(source: Source, term: Term, span: Span) -> Term:
    text, (at, end) = source.text, span
    term = term._replace(text=term.text + text[at:end], spans=(*term.spans, span) if term.named else ())
    while at < end:
        found = _MODIFIER.match(text, at, end)
        rest = text[at:end].lower()
        if term.faces:
            source.refuse(at, "d66, dF and your own faces take no modifiers. Use max(a, b) or min(a, b).")
        if not found and re.match(r"r(\d|$|\()", rest):
            face = re.match(r"r(\d*)", rest)[1] or 1  # type: ignore[index]
            source.refuse(
                at,
                f"tools disagree about a bare 'r'. Write ro{face} to reroll once, "
                f"or rr{face} to reroll until none shows.",
            )
        if not found:
            hint = {"x": "Write * to multiply, or ! to explode", "d": "Write dl or dh to drop the lowest or highest"}
            source.refuse(at, f"'{text[at:end]}' is not a modifier. {hint.get(rest[0], _KNOWN)}.")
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
    if name == "f":
        if term.failures:
            source.refuse(at, "these dice already have failures. Give one run of faces, as in f<=2.")
        return term._replace(failures=_faces(source, found, amount, "are failures"))
    if name in ("min", "max"):
        return _limited(source, term, found, amount)
    if name.startswith("!"):
        if term.explosion:
            source.refuse(at, "these dice already explode. Keep one '!'.")
        if term.ceiling is not None:
            source.refuse(at, _MAX_EXPLODING)
        explosion = (term.sides if amount is None else amount, 1 if name.endswith("o") else ENDLESS)
        return term._replace(explosion=explosion, compounds=name.startswith("!!"))
    selection = _SELECTIONS.get(name, "keep_highest")
    if term.selections and {selection, *dict(term.selections)} != {"drop_lowest", "drop_highest"}:
        source.refuse(at, "these dice are already kept or dropped. For the middle ones write, say, 5d6dl1dh1.")
    if selection in dict(term.selections):
        source.refuse(at, f"'{name}' is given twice. Keep one.")
    return term._replace(selections=(*term.selections, (selection, 1 if amount is None else amount)))


def _limited(source: Source, term: Term, found: re.Match[str], amount: Amount | None) -> Term:
    name, at = found[1].lower(), found.start()
    if amount is None:
        source.refuse(at, f"'{name}' needs a number or a (name), as in 2d6{name}3.")
    if name == "max" and term.explosion:
        if term.explosion[1] != ENDLESS:
            source.refuse(at, "how often these dice explode is already limited. Keep one limit, as in d6!max3.")
        return term._replace(explosion=(term.explosion[0], amount))
    if (term.floor if name == "min" else term.ceiling) is not None:
        source.refuse(at, f"'{name}' is given twice. Keep one.")
    return term._replace(floor=amount) if name == "min" else term._replace(ceiling=amount)


def _faces(source: Source, found: re.Match[str], face: Amount | None, what: str) -> tuple[Amount, Amount]:
    """The run of faces that a modifier names."""
    name, sign, at = found[1].lower(), found[2], found.start()
    if face is None:
        source.refuse(at, f"say which faces {what} with a number or a (name), as in {name}1 or {name}<=2.")
    if sign in ("<", ">"):
        source.refuse(at, f"tools disagree about whether '{sign}' includes the number. Write {name}{sign}=.")
    return (1 if sign == "<=" else face), (MOST_SIDES if sign == ">=" else face)


def _reroll(source: Source, term: Term, found: re.Match[str], face: Amount | None) -> tuple[Amount, Amount, int]:
    name, at = found[1].lower(), found.start()
    (low, high), times = _faces(source, found, face, "are rolled again"), 1 if name == "ro" else ENDLESS
    if not term.reroll:
        return low, high, times
    if not (isinstance(low, int) and term.reroll[1:] == (low - 1, times)):
        source.refuse(at, f"these dice already have a reroll. Give one run of faces, as in {name}<=2.")
    return term.reroll[0], high, times
